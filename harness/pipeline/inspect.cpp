#include "harness/pipeline/inspect.hpp"

#include <fmt/format.h>

#include "harness/check/coverage.hpp"
#include "harness/core/text.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/pipeline/accepted.hpp"
#include "harness/pipeline/album.hpp"
#include "harness/pipeline/selection.hpp"
#include "harness/reference/store.hpp"
#include "harness/results/standing.hpp"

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
  Inspection(const SceneFile& scene, std::optional<Home> home, const Level& level,
             const RunOptions& options, bool pictures)
      : home_(std::move(home)),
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
    const RunContext run = context(snapshot);
    Verdict verdict = run_checks(survey_, checks, step, run);
    SceneResult& result = verdict.result;
    if (std::filesystem::exists(options_.out / snapshot / record_file))
      result.snapshot = snapshot.string();
    if (step) step(drawing_step);
    try {
      if (const auto failure = failed.find(drawing_step); failure != failed.end())
        throw std::runtime_error("the renderer " + failure->second);
      const Level& level = survey_.level();
      result.coverage = floor_coverage(survey_);
      result.sealed = is_sealed(survey_);
      if (!survey_.ground().spots.empty()) {
        const bool chosen = !level.ground && survey_.start().origin != Start::Origin::given;
        result.start = {file_point(level, album_.start()), chosen,
                        std::round(survey_.ground().area_m2())};
      }
      if (pictures_) album_.illustrate(verdict, earlier(result, run));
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
  /// The level as it was, where it has changed.
  [[nodiscard]] std::optional<Earlier> earlier(const SceneResult& result,
                                               const RunContext& run) const {
    const auto check = std::ranges::find(result.checks, reference_id, &CheckResult::id);
    if (check == result.checks.end() || check->findings.empty()) return std::nullopt;
    const auto approved = read_snapshot(run.approved_folder, false);
    return approved ? std::optional(earlier_level(survey_.level(), approved->record))
                    : std::nullopt;
  }

  RunContext context(const Path& snapshot) {
    RunContext context{
        .approved_folder = options_.cameras_from,
        .needs_approval = !options_.cameras_from.empty() &&
                          std::filesystem::exists(options_.cameras_from / record_file),
        .same_cameras = !options_.cameras_from.empty(),
        .snapshot_folder = options_.out / snapshot};
    if (home_) {
      context.scene = home_->key;
      context.approved_folder = reference_folder(home_->store, home_->key);
      context.needs_approval = has_references(home_->store);
    }
    if (pictures_)
      context.shoot = [this](const std::vector<Camera>& cameras) { return album_.shoot(cameras); };
    return context;
  }

  std::optional<Home> home_;  ///< Of its reference.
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
  if (given.allows_script_errors) flags += " --allow-script-errors";
  if (!options.only.empty())
    flags += " --only " + shell_word(fmt::format("{}", fmt::join(options.only, ",")));
  if (!options.skip.empty())
    flags += " --skip " + shell_word(fmt::format("{}", fmt::join(options.skip, ",")));
  return flags;
}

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
    const auto required = required_checks(config, options);
    Level level = load_level(scene, config);
    // A generated level is of no project, and a comparison has its other side for a reference.
    const bool is_kept = options.overrides.settings_from.empty() && options.cameras_from.empty();
    const auto home = is_kept ? std::optional(reference_home(scene, config)) : std::nullopt;
    const auto approved = home ? approved_standing(*home) : std::nullopt;
    if (is_kept && !config.sealed && !level.open_sky)
      level.sealed =
          level.sealed || (approved && approved->sealed) || is_sealed_in_baseline(scene, config);
    census = take_census(level);
    for (const Expectation& expected : level.expectations)
      std::ignore =
          check_named(checks_for(options.built_in, config), expected.check, expected.source);
    if (level.wrong_units) {
      census->warnings.pop_back();
      throw InputError({level.file}, *level.wrong_units);
    }
    result =
        Inspection(scene, home, level, options, options.pictures && !failed.contains(drawing_step))
            .run(std::move(checks), step, failed);
    if (!is_left_out(reference_id, config, options)) result.accepted = approved;
    hold_to_required(required, result);
    if (result.status != Status::error) settle_status(result);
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
