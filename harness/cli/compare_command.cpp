#include <fmt/format.h>

#include "harness/check/runner.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/printing.hpp"
#include "harness/core/process.hpp"
#include "harness/core/scratch.hpp"
#include "harness/core/text.hpp"
#include "harness/reference/changes.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

std::string git(std::vector<std::string> arguments, const std::string& what, const Path& index) {
  arguments.insert(arguments.begin(), "git");
  const ProcessResult run = run_process(
      {.command = arguments, .environment = {"GIT_INDEX_FILE=" + index.string()}, .limit_s = 600});
  std::string line = run.output.substr(0, run.output.find('\n'));
  if (!run.failure.empty())
    throw InputError({what}, fmt::format("it is no file, and git {}: {}", run.failure, line));
  return line;
}

/// For "REVISION:PATH", writes that revision's whole tree under `folder`, through an index of our
/// own, so that neither the working copy nor the repository is touched.
Path path_of(const std::string& given, const Path& folder) {
  const size_t colon = given.find(':');
  if (colon == std::string::npos || fs::exists(given) || given.starts_with('-')) return given;
  const Path index = folder.string() + ".index";
  const std::string top = git({"rev-parse", "--show-toplevel"}, given, index);
  git({"-C", top, "read-tree", given.substr(0, colon)}, given, index);
  git({"-C", top, "checkout-index", "--all", "--prefix=" + folder.string() + "/"}, given, index);
  // From this folder, as any other path is; or else from the top, as git has it.
  const std::string path = given.substr(colon + 1);
  for (const Path& base : {folder / fs::relative(fs::current_path(), top), folder}) {
    if (scene_exists(base / path) || fs::is_directory(base / path))
      return (base / path).lexically_normal();
  }
  throw InputError({given}, "that revision has no such level");
}

bool is_run(const Path& path) { return fs::exists(path / "results.json"); }

struct Side {
  Path folder;
  Results results;
};

/// Checks one side, unless it is a finished run. `other` lends its cameras, if it has been checked.
Side side_of(const Path& path, const Path& out, RunOptions options, const Side* other) {
  if (is_run(path)) return {path, read_results(path)};
  auto scenes = find_scenes({path});
  if (!fs::is_directory(path)) scenes.resize(1);
  options.out = out;
  if (!options.only.empty()) options.only.push_back(reference_id);
  options.cameras_from = out / "no cameras";
  Batch batch = batch_of(scenes, options);
  batch.inspect = [&](size_t i, const StepReporter& step, const FailedSteps& failed) {
    RunOptions own = options;
    for (size_t s = 0; other != nullptr && s < other->results.scenes.size(); ++s) {
      const SceneResult& twin = other->results.scenes[s];
      if (twin.name == scenes[i].name || scenes.size() + other->results.scenes.size() == 2)
        own.cameras_from = other->folder / twin.snapshot;
    }
    return inspect(scenes[i], own, step, failed);
  };
  return {out, run_batch(batch, options, printer(options, Shown::none))};
}

/// What changed between two scenes, as warnings with before and after pictures.
CheckResult changes_between(const Side& before, const SceneResult& old, const Side& after,
                            const SceneResult& now, const RunOptions& options) {
  const auto snapshot = [&](const Side& side, const SceneResult& scene) {
    return scene.snapshot.empty() ? std::nullopt
                                  : read_snapshot(named_file(side.folder / "results.json",
                                                             scene.snapshot, side.folder),
                                                  options.pictures);
  };
  const auto was = snapshot(before, old);
  auto is = snapshot(after, now);
  if (!was || !is)
    return {reference_id, Status::skipped, "a run that skips 'reference' keeps nothing to compare"};
  if (was->exposures.empty() || !options.pictures) is->exposures.clear();
  const Comparison comparison = compare_snapshots(*was, *is);
  CheckResult check{.id = reference_id, .samples = is->record.parts.size(), .sample_noun = "part"};
  for (const Change& change : comparison.changes)
    check.findings.push_back({.id = fmt::format("{:010x}", stable_hash(change.message) >> 24U),
                              .severity = Severity::warning,
                              .message = change.message,
                              .position = {change.position.x, change.position.y, change.position.z},
                              .parts = change.parts,
                              .measured = change.measured,
                              .unit = change.unit,
                              .source = {now.source}});
  for (const Figure& figure : comparison.figures) {
    const auto images = figure.draw();
    const auto file = [&](size_t i) {
      const Path path =
          scene_folder(now.name) /
          fmt::format("change-{}-{}.png", figure.shot, std::array{"heat", "before", "after"}[i]);
      write_file(options.out / path, encode_png(images[i]));
      return path.string();
    };
    check.figures.push_back({file(0), figure.caption, file(1), file(2), figure.shot});
  }
  return check;
}

}  // namespace

int compare_command(const std::string& before, const std::string& after,
                    const RunOptions& options) {
  claim_output(options.out, report_files, {});
  const Scratch scratch;
  Side old = side_of(path_of(before, scratch.path() / "before"), scratch.path() / "before-run",
                     options, nullptr);
  const Side now = side_of(path_of(after, scratch.path() / "after"), scratch.path() / "after-run",
                           options, &old);
  Results results = now.results;
  claim_output(options.out, report_files, scene_names(results));
  if (old.results.scenes.size() == 1 && results.scenes.size() == 1)
    old.results.scenes[0].name = results.scenes[0].name;
  const auto drop_references = [](Results& side) {
    for (SceneResult& scene : side.scenes)
      std::erase_if(scene.checks,
                    [](const CheckResult& check) { return check.id == reference_id; });
  };
  drop_references(old.results);
  drop_references(results);
  hold_against(results, old.results);

  for (SceneResult& scene : results.scenes) {
    const auto twin = std::ranges::find(old.results.scenes, scene.name, &SceneResult::name);
    for (CheckResult& check : scene.checks) {
      for (Finding& finding : check.findings) {
        if (finding.introduced && finding.state == State::expected) finding.state = State::fresh;
        if (!finding.introduced && finding.state == State::fresh) finding.state = State::known;
      }
    }
    copy_files(scene, now.folder, options.out);
    if (twin != old.results.scenes.end()) {
      scene.checks.push_back(changes_between(old, *twin, now, scene, options));
      if (twin->status == Status::error && scene.status != Status::error)
        std::tie(scene.status, scene.reason) = std::pair(Status::error, "before: " + twin->reason);
    }
    if (scene.status != Status::error) settle_status(scene);
    if (options.format == "text") fmt::print("{}", terminal_scene(scene, wants_colour()));
  }
  return finish_run(results, options);
}

}  // namespace snag
