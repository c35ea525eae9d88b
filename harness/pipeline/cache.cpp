#include "harness/pipeline/cache.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/importers/godot/engine.hpp"
#include "harness/pipeline/accepted.hpp"
#include "harness/reference/store.hpp"
#include "harness/results/json.hpp"

extern char** environ;

namespace snag {
namespace {

namespace fs = std::filesystem;

/// Everything but the files that were read.
std::string key_of(const SceneFile& scene, const RunOptions& options) {
  const Config config = config_for(scene.path, options.overrides, scene.variant);
  const Home home = reference_home(scene, config);
  const Path reference = reference_folder(home.store, home.key) / record_file;
  std::string key = fmt::format(
      "{}|{}|{}|{}|{}|{} {} {}|{} {} {} {}", fs::current_path().string(), scene.path.string(),
      scene.variant, config.file.value_or("").string(), verdict_flags(options), options.pictures,
      options.markers, static_cast<int>(options.backend), reference.string(), fs::exists(reference),
      has_references(home.store), is_sealed_in_baseline(scene, config));
  for (const Path& plugin : config.plugins) key += file_hash(plugin);
  if (is_played(scene.path)) key += godot::version();
  // The loader's cache is rewritten whenever a library, such as Mesa, is installed.
  const Path program = fs::read_symlink("/proc/self/exe");
  for (const Path& file :
       {program, program.parent_path() / "libsnag-gl.so", Path("/etc/ld.so.cache")}) {
    std::error_code absent;
    key += fmt::format("|{}", fs::last_write_time(file, absent).time_since_epoch().count());
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (matches_any(
            {"GALLI*", "LP_*", "MESA_*", "LIBGL_*", "LD_*", "SNAG_*", "GLIBC_*", "BLENDER=*"},
            *variable))
      key += *variable;
  }
  return fmt::format("{:016x}", stable_hash(key));
}

std::optional<SceneResult> recall(const Path& file, const std::string& key, const Path& out) {
  if (!fs::exists(file)) return std::nullopt;
  Results kept = results_from_json(read_file(file), file.string());
  if (kept.folder != key || kept.scenes.size() != 1) return std::nullopt;
  SceneResult& scene = kept.scenes[0];
  scene.cached =
      std::ranges::all_of(
          scene.inputs, [](const auto& input) { return file_hash(input.first) == input.second; }) &&
      std::ranges::all_of(files_of(scene),
                          [&](const std::string& name) { return fs::exists(out / name); });
  return scene.cached ? std::optional(std::move(scene)) : std::nullopt;
}

}  // namespace

std::vector<std::string> files_of(const SceneResult& scene) {
  std::vector<std::string> files{scene.sheet, scene.markers, scene.film, scene.snapshot,
                                 scene.level, scene.shrunk,  scene.model};
  for (const Picture& frame : scene.frames) files.push_back(frame.path);
  for (const Picture& plan : scene.floor_plans) files.push_back(plan.path);
  for (const CheckResult& check : scene.checks) {
    for (const Finding& finding : check.findings) {
      files.push_back(finding.picture);
      if (const auto& change = finding.change)
        files.insert(files.end(), {change->path, change->before, change->after});
    }
    for (const Picture& figure : check.figures)
      files.insert(files.end(), {figure.path, figure.before, figure.after});
  }
  std::erase(files, "");
  return files;
}

SceneResult inspect_or_recall(const SceneFile& scene, const RunOptions& options,
                              const StepReporter& step, const FailedSteps& failed) {
  const Path file = options.out / scene_folder(scene.name) / "cache.json";
  std::string key;
  try {
    key = key_of(scene, options);
    if (auto kept = options.cache ? recall(file, key, options.out) : std::nullopt) return *kept;
  } catch (
      const std::exception&) {  // A damaged entry is made again; bad settings are reported below.
  }
  std::error_code absent;
  fs::remove(file, absent);  // The pictures that it names are about to change.
  SceneResult result = inspect(scene, options, step, failed);
  if (options.cache && result.status != Status::error)
    write_file(file, to_json({.scenes = {result}, .folder = key}, false));
  return result;
}

}  // namespace snag
