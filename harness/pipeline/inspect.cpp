#include "harness/pipeline/inspect.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/pipeline/album.hpp"
#include "harness/pipeline/selection.hpp"
#include "harness/reference/store.hpp"

namespace snag {
namespace {

std::string command_for(const SceneFile& scene, const RunOptions& options) {
  const std::string path = scene.path.string() + (scene.variant.empty() ? "" : "@" + scene.variant);
  return "snag check " + shell_word(path.starts_with('-') ? "./" + path : path) +
         verdict_flags(options);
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

  SceneResult run(std::vector<ConfiguredCheck> checks, const StepReporter& step,
                  const FailedSteps& failed) {
    for (ConfiguredCheck& check : checks) {
      if (const auto failure = failed.find(check.check->id); failure != failed.end())
        check.failure = failure->second;
    }
    const Path snapshot = folder_ / "snapshot";
    std::filesystem::remove(options_.out / snapshot / record_file);
    Verdict verdict = run_checks(survey_, checks, step, context(snapshot));
    SceneResult& result = verdict.result;
    if (std::filesystem::exists(options_.out / snapshot / record_file))
      result.snapshot = snapshot.string();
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
  RunContext context(const Path& snapshot) {
    const bool is_comparison = !options_.cameras_from.empty();
    RunContext context{.scene = scene_key(scene_, config_),
                       .same_cameras = is_comparison,
                       .snapshot_folder = options_.out / snapshot};
    if (options_.overrides.settings_from.empty())
      context.approved_folder = is_comparison ? options_.cameras_from
                                              : reference_folder(config_.references, context.scene);
    context.needs_approval = !is_comparison && has_references(config_.references);
    if (pictures_)
      context.shoot = [this](const std::vector<Camera>& cameras) { return album_.shoot(cameras); };
    return context;
  }

  const SceneFile& scene_;
  const Config& config_;
  const RunOptions& options_;
  bool pictures_;
  Survey survey_;
  Path folder_;
  Album album_;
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
      std::ignore =
          check_named(checks_for(options.built_in, config), expected.check, expected.source);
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
