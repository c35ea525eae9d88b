#include "harness/cli/inspect.hpp"

#include <fmt/format.h>

#include "checks/reference.hpp"
#include "harness/cli/album.hpp"
#include "harness/cli/selection.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/reference/store.hpp"
#include "harness/render/tour.hpp"
#include "reports/phrases.hpp"

namespace snag {
namespace {

std::string command_for(const SceneFile& scene, const RunOptions& options) {
  const std::string path = scene.path.string() + (scene.variant.empty() ? "" : "@" + scene.variant);
  return "snag check " + shell_word(path.starts_with('-') ? "./" + path : path) +
         verdict_flags(options);
}

/// The level's own cameras as they are now, then automatic ones as they were in `earlier`.
std::vector<Record::Shot> shots_for(const Survey& survey, const std::optional<Snapshot>& earlier,
                                    bool all_as_earlier) {
  const Level& level = survey.level();
  const size_t own = std::min(level.cameras.size(), most_own_cameras);
  const bool has_earlier = earlier && !earlier->record.shots.empty();
  if (has_earlier && all_as_earlier) return earlier->record.shots;
  const bool reuse =
      has_earlier && own == static_cast<size_t>(std::ranges::count(earlier->record.shots, false,
                                                                   &Record::Shot::automatic));
  std::vector<Record::Shot> shots = reuse ? earlier->record.shots : std::vector<Record::Shot>();
  const auto cameras = reuse ? std::vector(level.cameras.begin(),
                                           level.cameras.begin() + static_cast<std::ptrdiff_t>(own))
                             : tour_of(survey);
  shots.resize(std::max(shots.size(), cameras.size()));
  for (size_t i = 0; i < cameras.size(); ++i)
    shots[i] = {i >= own, camera_to_file(level.space, cameras[i])};
  return shots;
}

std::string markers_glb(const Level& level, const Verdict& verdict) {
  std::vector<Marker> markers;
  for (size_t c = 0; c < verdict.evidence.size(); ++c) {
    for (const Defect& defect : verdict.evidence[c].defects)
      markers.push_back({fmt::format("snag {} {}: {}", markers.size() + 1,
                                     verdict.result.checks[c].id, defect.message),
                         defect.position});
  }
  return encode_glb(level, markers);
}

/// One scene, from its loaded level to its result.
class Inspection {
 public:
  Inspection(const SceneFile& scene, const Config& config, const Level& level,
             const RunOptions& options, bool pictures)
      : scene_(scene),
        config_(config),
        options_(options),
        pictures_(pictures),
        survey_(level),
        folder_(scene_folder(scene.name)),
        album_(survey_, options.out, folder_) {}

  Outcome compare(const Settings& settings) {
    const std::string key = scene_key(scene_, config_);
    const bool is_comparison = !options_.cameras_from.empty();
    std::optional<Snapshot> earlier;
    std::exception_ptr damage;  // Held until there is a snapshot that can be approved in its place.
    try {
      earlier = is_comparison ? read_snapshot(options_.cameras_from, false)
                              : read_snapshot(reference_folder(config_.references, key), pictures_);
    } catch (const InputError&) {
      damage = std::current_exception();
    }
    Snapshot now{record_of(survey_.level())};
    now.record.scene = key;
    if (pictures_) {
      now.record.shots = shots_for(survey_, earlier, is_comparison);
      now.record.renderer = canvas().renderer();
      std::vector<Camera> cameras;
      for (const Record::Shot& shot : now.record.shots)
        cameras.push_back(camera_from_file(survey_.level().space, shot.camera));
      const auto& frames = album_.shoot(cameras);
      for (size_t i = 0; i < frames.size(); ++i)
        now.exposures.emplace_back(Exposure{frames[i], id_and_depth_buffers(survey_, cameras[i])});
    }
    write_snapshot(now, options_.out / folder_ / "snapshot", Packing::fast);
    snapshot_ = (folder_ / "snapshot").string();
    if (damage) std::rethrow_exception(damage);
    return compare_with_reference(
        survey_.level(), settings, now, earlier,
        !is_comparison && (earlier || has_references(config_.references)));
  }

  SceneResult run(std::vector<ConfiguredCheck> checks, const StepReporter& step,
                  const FailedSteps& failed) {
    for (ConfiguredCheck& check : checks) {
      if (check.check->id == reference_id) check.instead = [&] { return compare(check.settings); };
      if (const auto failure = failed.find(check.check->id); failure != failed.end())
        check.instead = [cause = failure->second]() -> Outcome {
          throw std::runtime_error("it " + cause);
        };
    }
    Verdict verdict = run_checks(survey_, checks, step);
    SceneResult& result = verdict.result;
    result.snapshot = snapshot_;
    if (step) step(drawing_step);
    try {
      if (const auto failure = failed.find(drawing_step); failure != failed.end())
        throw std::runtime_error("the renderer " + failure->second);
      const Level& level = survey_.level();
      if (!survey_.ground().spots.empty()) {
        const bool chosen = !level.ground && survey_.start().origin != Start::Origin::given;
        result.start = {file_point(level, album_.start()), chosen,
                        std::round(survey_.ground().area_m2())};
      }
      if (pictures_) album_.illustrate(verdict);
      if (options_.markers)
        write_file(options_.out / (result.markers = (folder_ / "markers.glb").string()),
                   markers_glb(level, verdict));
    } catch (const std::exception& error) {
      if (result.status != Status::error)
        result.reason = fmt::format("{}: cannot be drawn: {}", result.source, error.what());
      result.status = Status::error;
    }
    return std::move(result);
  }

 private:
  const SceneFile& scene_;
  const Config& config_;
  const RunOptions& options_;
  bool pictures_;
  Survey survey_;
  Path folder_;
  Album album_;
  std::string snapshot_;
};

}  // namespace

std::string verdict_flags(const RunOptions& options) {
  std::string flags;
  const Overrides& given = options.overrides;
  if (given.metres_per_unit) flags += fmt::format(" --scale {}", *given.metres_per_unit);
  if (given.z_up) flags += *given.z_up ? " --up z" : " --up y";
  if (given.start)
    flags += fmt::format(" --start={},{},{}", given.start->x, given.start->y, given.start->z);
  if (given.open_sky) flags += " --open-sky";
  if (!options.only.empty())
    flags += " --only " + shell_word(fmt::format("{}", fmt::join(options.only, ",")));
  if (!options.skip.empty())
    flags += " --skip " + shell_word(fmt::format("{}", fmt::join(options.skip, ",")));
  return flags;
}

Path scene_folder(const std::string& name) { return Path("scenes") / folder_name(name); }

SceneResult inspect(const SceneFile& scene, const RunOptions& options, const StepReporter& step,
                    const FailedSteps& failed) {
  SceneResult result;
  std::optional<Census> census;
  std::ignore = take_files_read();
  try {
    if (step) step(reading_step);
    if (const auto failure = failed.find(reading_step); failure != failed.end())
      throw InputError({scene.path.string()}, "reading it " + failure->second);
    const Config config = config_for(scene.path, options.overrides, scene.variant);
    auto checks = select_checks(config, options);
    const Level level = load_level(scene, config);
    census = take_census(level);
    for (const Expectation& expected : level.expectations)
      std::ignore = check_named(checks_for(config), expected.check, expected.source);
    if (level.wrong_units) {
      census->warnings.pop_back();
      throw InputError({level.file}, *level.wrong_units);
    }
    result = Inspection(scene, config, level, options,
                        options.pictures && !failed.contains(drawing_step))
                 .run(std::move(checks), step, failed);
  } catch (const std::exception& error) {
    const bool names_a_file = dynamic_cast<const InputError*>(&error) != nullptr;
    result = {.status = Status::error,
              .reason = (names_a_file ? "" : scene.path.string() + ": ") + error.what()};
  }
  result.name = scene.name;
  result.source = scene.path.string();
  result.variant = scene.variant;
  result.command = command_for(scene, options);
  result.census = census;
  result.inputs = take_files_read();
  return result;
}

}  // namespace snag
