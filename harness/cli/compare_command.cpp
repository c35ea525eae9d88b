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
  bool was_checked = false;  ///< Just now, and not as a finished run.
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
  return {out, run_batch(batch, options, printer(options, Shown::none)), true};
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
  // A side that was checked just now has a close-up of each change.
  const auto drawn = std::ranges::find(now.checks, reference_id, &CheckResult::id);
  for (size_t i = 0; after.was_checked && drawn != now.checks.end() && i < check.findings.size();
       ++i) {
    Finding& finding = check.findings[i];
    const auto same = std::ranges::find(drawn->findings, finding.message, &Finding::message);
    if (same != drawn->findings.end())
      std::tie(finding.id, finding.picture, finding.change, finding.pin) =
          std::tie(same->id, same->picture, same->change, same->pin);
  }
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

/// Calls what was written under `folder` for a revision as git does: "REVISION:PATH".
void name_by_revision(const Path& folder, const std::string& given, SceneResult& scene) {
  const std::string prefix = folder.string() + "/";
  const auto rename = [&](std::string& text) {
    if (const size_t at = text.find(prefix); at != std::string::npos)
      text.replace(at, prefix.size(), given.substr(0, given.find(':') + 1));
  };
  rename(scene.source);
  rename(scene.reason);
  for (CheckResult& check : scene.checks) {
    for (Finding& finding : check.findings) rename(finding.source.file);
  }
}

void drop_references(Results& results) {
  for (SceneResult& scene : results.scenes)
    std::erase_if(scene.checks, [](const CheckResult& check) { return check.id == reference_id; });
}

/// Only what is introduced fails.
void settle_states(SceneResult& scene) {
  for (CheckResult& check : scene.checks) {
    for (Finding& finding : check.findings) {
      if (finding.introduced && finding.state == State::expected) finding.state = State::fresh;
      if (!finding.introduced && finding.state == State::fresh) finding.state = State::known;
    }
  }
}

std::string command_for(const std::string& before, const std::string& after,
                        const RunOptions& options) {
  const auto word = [](const std::string& side) {
    return shell_word(side.starts_with('-') ? "./" + side : side);
  };
  return fmt::format("snag compare {} {}{}", word(before), word(after), verdict_flags(options));
}

}  // namespace

int compare_command(const std::string& before, const std::string& after, const RunOptions& given) {
  RunOptions options = given;
  // The earlier run must still be there to compare again.
  if (std::error_code absent; is_run(before) && fs::equivalent(before, options.out, absent))
    options.out /= "compare";
  claim_output(options.out, report_files, {});
  const Scratch scratch;
  const Path after_path = path_of(after, scratch.path() / "after");
  Side old = side_of(path_of(before, scratch.path() / "before"), scratch.path() / "before-run",
                     options, nullptr);
  const Side now = side_of(after_path, scratch.path() / "after-run", options, &old);
  Results results = now.results;
  results.sides = {before, after, after_path != after};
  claim_output(options.out, report_files, scene_names(results));
  if (old.results.scenes.size() == 1 && results.scenes.size() == 1)
    old.results.scenes[0].name = results.scenes[0].name;
  drop_references(old.results);
  drop_references(results);
  hold_against(results, old.results);

  for (size_t i = 0; i < results.scenes.size(); ++i) {
    SceneResult& scene = results.scenes[i];
    const auto twin = std::ranges::find(old.results.scenes, scene.name, &SceneResult::name);
    settle_states(scene);
    copy_files(now.results.scenes[i], now.folder, options.out);
    if (twin != old.results.scenes.end()) {
      scene.checks.push_back(changes_between(old, *twin, now, now.results.scenes[i], options));
      name_by_revision(scratch.path() / "before", before, *twin);
      if (twin->status == Status::error && scene.status != Status::error)
        std::tie(scene.status, scene.reason) = std::pair(Status::error, "before: " + twin->reason);
    }
    // In a finished run, a model's earlier version is its reference, and not the other side.
    scene.model_has_earlier = scene.model_has_earlier && now.was_checked;
    scene.command = command_for(before, after, options);
    name_by_revision(scratch.path() / "after", after, scene);
    if (scene.status != Status::error) settle_status(scene);
    printer(options, Shown::all).ready(scene);
  }
  return finish_run(results, options);
}

}  // namespace snag
