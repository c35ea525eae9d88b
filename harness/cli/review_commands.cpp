#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <set>

#include "checks/catalogue.hpp"
#include "harness/cli/commands.hpp"
#include "harness/core/text.hpp"
#include "harness/core/update.hpp"
#include "harness/pipeline/accepted.hpp"
#include "harness/pipeline/run.hpp"
#include "harness/project/known.hpp"
#include "harness/project/waive.hpp"
#include "harness/reference/accept.hpp"
#include "harness/reference/store.hpp"
#include "harness/results/json.hpp"
#include "harness/results/standing.hpp"
#include "reports/phrases.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

/// A scene of a finished run, found again in this checkout. Nothing is taken from the run about
/// where to write: it may have been downloaded.
struct Reviewed {
  SceneResult result;
  Config config;
  SceneFile file;
};

std::vector<Reviewed> scenes_to_review(const ReviewOptions& options) {
  Results results = read_results(options.from);
  const auto names = scene_names(results);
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
    scenes.push_back({std::move(scene), config_for(file.path, {}, file.variant), file});
  }
  return scenes;
}

Settings reference_settings(const Reviewed& scene) {
  Settings settings(std::ranges::find(catalogue(), reference_id, &Check::id)->settings);
  for (const auto& [id, table] : scene.config.checks) {
    if (id == reference_id) settings.read(table);
  }
  return settings;
}

const Finding* change_with_id(const SceneResult& scene, const std::string& id) {
  const auto check = std::ranges::find(scene.checks, reference_id, &CheckResult::id);
  if (check == scene.checks.end()) return nullptr;
  const auto finding = std::ranges::find(check->findings, id, &Finding::id);
  return finding == check->findings.end() ? nullptr : &*finding;
}

Snapshot with_finding(const std::string& id, const Reviewed& scene, const Snapshot& old,
                      const Snapshot& seen) {
  const Settings settings = reference_settings(scene);
  const auto changes = compare_snapshots(old, seen, settings).changes;
  const std::string& message = change_with_id(scene.result, id)->message;
  const auto change = std::ranges::find(changes, message, &Change::message);
  if (change == changes.end())
    throw InputError(fmt::format(
        "the reference of '{}' has changed since this run, which found \"{}\"; check it again",
        scene.result.name, message));
  return with_change(old, seen, *change, settings);
}

Snapshot with_shot(size_t number, const Reviewed& scene, const std::optional<Snapshot>& old,
                   const Snapshot& seen) {
  if (!old || number > std::min(old->exposures.size(), seen.exposures.size()))
    throw InputError(fmt::format("'{}' has no shot {} in both the run and its reference",
                                 scene.result.name, number));
  for (const Change& change : compare_snapshots(*old, seen, reference_settings(scene)).changes) {
    if (change.is_of_the_record() && !change.harmless)
      throw InputError(
          fmt::format("a picture alone would not accept that {}; approve that with --change, or "
                      "the whole scene",
                      change.message));
  }
  Snapshot mixed = *old;
  take_shot(mixed, seen, number - 1);
  return mixed;
}

/// Asks whoever is at the terminal.
std::string reason_for(const Finding& finding) {
  std::string reason;
  if (isatty(STDIN_FILENO) != 0) {
    fmt::print(stderr, "{}\nWhy may this stay? ", printable(finding.message));
    std::getline(std::cin, reason);
  }
  if (reason.find_first_not_of(" \t") == std::string::npos)
    throw InputError("a waiver needs a reason: add --reason TEXT");
  return reason;
}

/// The reference once the run's snapshot is accepted: whole, or for one change or shot.
Snapshot approved(const ReviewOptions& options, const Reviewed& scene, const std::string& key,
                  const std::optional<Snapshot>& old) {
  auto seen = read_snapshot(
      named_file(options.from / "results.json", scene.result.snapshot, options.from), true);
  if (!seen)
    throw InputError({options.from.string()},
                     fmt::format("the snapshot of '{}' is missing", scene.result.name));
  seen->record.scene = key;
  if (options.shot > 0) return with_shot(options.shot, scene, old, *seen);
  if (!options.change.empty() && old) return with_finding(options.change, scene, *old, *seen);
  Standing standing = standing_of(scene.result, old ? old->record.standing : std::nullopt);
  std::erase(standing.checks, reference_id);
  seen->record.standing = standing;
  // A run without pictures leaves the approved ones be.
  if (old && seen->exposures.empty()) take_shots(*seen, *old);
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
  for (const Reviewed& scene : scenes) {
    const Home home = reference_home(scene.file, scene.config);
    projects.insert({{home.root, home.store}, {scene.config.root, scene.config.references}});
  }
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
  auto scenes = scenes_to_review(options);
  if (!options.change.empty()) {
    std::erase_if(scenes, [&](const Reviewed& scene) {
      return change_with_id(scene.result, options.change) == nullptr;
    });
    if (scenes.size() != 1)
      throw InputError(
          {options.from.string()},
          fmt::format("expected one change with the id '{}', but the run has {}{}", options.change,
                      scenes.size(), scenes.empty() ? "" : "; add --scene"));
  }
  std::vector<Path> folders;
  std::vector<std::pair<const Reviewed*, std::string>> changed;
  std::string summary;
  for (const Reviewed& scene : scenes) {
    if (scene.result.snapshot.empty()) {
      summary += fmt::format("left alone: {}, which 'reference' did not run on\n",
                             printable(scene.result.name));
      continue;
    }
    const Home home = reference_home(scene.file, scene.config);
    const Path folder = reference_folder(home.store, home.key);
    const auto old = stored(folder);
    const Snapshot seen = approved(options, scene, home.key, old);
    const Comparison comparison = old ? compare_snapshots(*old, seen) : Comparison();
    if (old && comparison.changes.empty() && preamble_of(old->record) == preamble_of(seen.record))
      continue;
    summary += fmt::format("{}: {}\n", old ? "updated" : "added", printable(folder.string()));
    for (const Change& change : comparison.changes)
      summary += "    " + printable(change.message) + "\n";
    if (old && !old->exposures.empty() && scene.result.sheet.empty())
      summary += "    its pictures are as they were: check with pictures, and approve those too\n";
    folders.push_back(folder);
    changed.emplace_back(&scene, home.key);
  }
  const FolderLock lock(".");  // Two approvals at once would share their drafts.
  store_references(folders, [&](size_t i) {
    return approved(options, *changed[i].first, changed[i].second, stored(folders[i]));
  });
  fmt::print("{}{} changed\n", summary, counted(folders.size(), "reference"));
  if (options.prune) prune(scenes);
  return 0;
}

int baseline_command(const ReviewOptions& options) {
  const auto scenes = scenes_to_review(options);
  Baselines baselines;
  std::map<Path, std::map<std::string, const SceneResult*>> by_file;
  for (const Reviewed& scene : scenes) {
    const Home home = baselines.home_of(scene.file, scene.config);
    by_file[home.store.lexically_normal()][home.key] = &scene.result;
  }
  for (const auto& file : by_file) {
    const std::string name = file.first.string();
    size_t count = 0;
    update_file(file.first, [&](const std::optional<std::string>& text) {
      Results baseline = text ? results_from_json(*text, name) : Results();
      for (const auto& [key, scene] : file.second) put_in_baseline(baseline, key, *scene);
      for (const SceneResult& scene : baseline.scenes) {
        for (const CheckResult& check : scene.checks) count += check.findings.size();
      }
      return to_json(baseline);
    });
    fmt::print("{} now holds {}\n", printable(name), counted(count, "known finding"));
  }
  return 0;
}

int waive_command(const ReviewOptions& options) {
  for (const Reviewed& scene : scenes_to_review(options)) {
    for (const CheckResult& check : scene.result.checks) {
      const auto finding = std::ranges::find(check.findings, options.id, &Finding::id);
      if (finding == check.findings.end()) continue;
      const Path file = scene.config.root / "snag.toml";
      const NewWaiver waiver{scene_key(scene.file, scene.config), check.id, *finding,
                             options.reason.empty() ? reason_for(*finding) : options.reason,
                             options.expires};
      const bool changed = update_file(file, [&](const std::optional<std::string>& text) {
        return with_waiver(text.value_or("format = 1\n"), file.string(), waiver);
      });
      fmt::print("{}waived {} in {}\n", changed ? "" : "already ", printable(options.id),
                 printable(file.string()));
      return 0;
    }
  }
  throw InputError({options.from.string()},
                   fmt::format("the run has no finding with the id '{}'", options.id));
}

}  // namespace snag
