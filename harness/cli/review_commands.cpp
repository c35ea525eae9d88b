#include <fmt/format.h>

#include <set>

#include "harness/cli/commands.hpp"
#include "harness/core/text.hpp"
#include "harness/pipeline/run.hpp"
#include "harness/project/known.hpp"
#include "harness/reference/changes.hpp"
#include "harness/reference/store.hpp"
#include "harness/results/json.hpp"
#include "reports/phrases.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

/// A scene of a finished run, found again in this checkout. Nothing is taken from the run about
/// where to write: it may have been downloaded.
struct Reviewed {
  SceneResult result;
  Config config;
  std::string key;
};

std::vector<Reviewed> scenes_to_review(const ReviewOptions& options) {
  Results results = read_results(options.from);
  std::vector<std::string> names;
  for (const SceneResult& scene : results.scenes) names.push_back(scene.name);
  for (const std::string& wanted : options.scenes) {
    if (std::ranges::count(names, wanted) == 0)
      throw InputError({options.from.string()}, fmt::format("the run has no scene '{}'; {}", wanted,
                                                            suggestion(wanted, names)));
  }
  std::vector<Reviewed> scenes;
  for (SceneResult& scene : results.scenes) {
    if (!options.scenes.empty() && std::ranges::count(options.scenes, scene.name) == 0) continue;
    if (scene.checks.empty()) {
      fmt::print("left alone: {}, which could not be checked\n", printable(scene.name));
      continue;
    }
    const SceneFile file{scene.source, scene.name, scene.variant};
    if (!fs::is_regular_file(file.path) || !(is_plan_file(file.path) || is_level_file(file.path)) ||
        file.variant.find('/') != std::string::npos)
      throw InputError(
          {scene.source},
          "there is no such level; run this from the folder that the check was run from");
    Config config = config_for(file.path, {}, file.variant);
    std::string key = scene_key(file, config);
    scenes.push_back({std::move(scene), std::move(config), std::move(key)});
  }
  return scenes;
}

/// The reference once the run's snapshot is accepted, whole or for one shot.
Snapshot approved(const ReviewOptions& options, const Reviewed& scene,
                  const std::optional<Snapshot>& old) {
  auto seen = read_snapshot(
      named_file(options.from / "results.json", scene.result.snapshot, options.from), true);
  if (!seen)
    throw InputError({options.from.string()},
                     fmt::format("the snapshot of '{}' is missing", scene.result.name));
  seen->record.scene = scene.key;
  if (options.shot > 0) {
    const size_t shot = options.shot - 1;
    if (!old || shot >= std::min(old->exposures.size(), seen->exposures.size()))
      throw InputError(fmt::format("'{}' has no shot {} in both the run and its reference",
                                   scene.result.name, options.shot));
    Snapshot mixed = *old;
    mixed.record.shots[shot] = seen->record.shots[shot];
    mixed.exposures[shot] = seen->exposures[shot];
    return mixed;
  }
  if (old && seen->exposures.empty()) {  // A run without pictures leaves the approved ones be.
    seen->record.shots = old->record.shots;
    seen->record.renderer = old->record.renderer;
    seen->exposures = old->exposures;
  }
  return *seen;
}

/// None where there is none, or where it is damaged and so is to be replaced.
std::optional<Snapshot> stored(const Path& folder) {
  try {
    return read_snapshot(folder, true);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void prune(const std::vector<Reviewed>& scenes) {
  std::set<std::pair<Path, Path>> projects;
  for (const Reviewed& scene : scenes) projects.emplace(scene.config.root, scene.config.references);
  for (const auto& [root, references] : projects) {
    for (const Path& folder : stored_references(references)) {
      const auto snapshot = read_snapshot(folder, false);
      if (!snapshot || scene_exists(root / snapshot->record.scene)) continue;
      remove_reference(folder);
      fmt::print("removed: {}\n", printable(folder.string()));
    }
  }
}

}  // namespace

int approve_command(const ReviewOptions& options) {
  if (options.shot > 0 && options.scenes.size() != 1) throw InputError("--shot needs one --scene");
  const auto scenes = scenes_to_review(options);
  std::vector<Path> folders;
  std::vector<const Reviewed*> changed;
  std::string summary;
  for (const Reviewed& scene : scenes) {
    if (scene.result.snapshot.empty()) {
      summary += fmt::format("left alone: {}, which 'reference' did not run on\n",
                             printable(scene.result.name));
      continue;
    }
    const Path folder = reference_folder(scene.config.references, scene.key);
    const auto old = stored(folder);
    const Comparison comparison =
        old ? compare_snapshots(*old, approved(options, scene, old)) : Comparison();
    if (old && comparison.changes.empty()) continue;
    summary += fmt::format("{}: {}\n", old ? "updated" : "added", printable(folder.string()));
    for (const Change& change : comparison.changes)
      summary += "    " + printable(change.message) + "\n";
    if (old && !old->exposures.empty() && scene.result.sheet.empty())
      summary += "    its pictures are as they were: check with pictures, and approve those too\n";
    folders.push_back(folder);
    changed.push_back(&scene);
  }
  store_references(folders,
                   [&](size_t i) { return approved(options, *changed[i], stored(folders[i])); });
  fmt::print("{}{} changed\n", summary, counted(folders.size(), "reference"));
  if (options.prune) prune(scenes);
  return 0;
}

int baseline_command(const ReviewOptions& options) {
  std::map<Path, Results> baselines;
  for (const Reviewed& scene : scenes_to_review(options)) {
    if (!baselines.contains(scene.config.baseline))
      baselines.emplace(scene.config.baseline, read_baseline(scene.config.baseline));
    put_in_baseline(baselines[scene.config.baseline], scene.key, scene.result);
  }
  for (const auto& [file, baseline] : baselines) {
    size_t count = 0;
    for (const SceneResult& scene : baseline.scenes) {
      for (const CheckResult& check : scene.checks) count += check.findings.size();
    }
    write_file(file, to_json(baseline));
    fmt::print("{} now holds {}\n", printable(file.string()), counted(count, "known finding"));
  }
  return 0;
}

int waive_command(const ReviewOptions& options) {
  for (const Reviewed& scene : scenes_to_review(options)) {
    for (const CheckResult& check : scene.result.checks) {
      if (std::ranges::count(check.findings, options.id, &Finding::id) == 0) continue;
      const Path file = scene.config.root / "snag.toml";
      std::string text = (scene.config.file ? read_file(file) : "format = 1\n") +
                         fmt::format("\n[[waive]]\npath = {}\ncheck = {}\nid = {}\nreason = {}\n",
                                     toml_string(scene.key), toml_string(check.id),
                                     toml_string(options.id), toml_string(options.reason));
      if (!options.expires.empty())
        text += fmt::format("expires = {}\n", printable(options.expires));
      std::ignore = read_waiver(Toml::parse(text, file.string()).list("waive").back());
      write_file(file, text);
      fmt::print("waived {} in {}\n", printable(options.id), printable(file.string()));
      return 0;
    }
  }
  throw InputError({options.from.string()},
                   fmt::format("the run has no finding with the id '{}'", options.id));
}

}  // namespace snag
