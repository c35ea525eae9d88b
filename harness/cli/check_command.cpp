#include <fmt/format.h>

#include <set>
#include <thread>

#include "harness/cli/commands.hpp"
#include "harness/cli/printing.hpp"
#include "harness/core/text.hpp"
#include "reports/phrases.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

Results check_once(const std::vector<Path>& paths, const RunOptions& options) {
  const auto previous =
      options.previous.empty() ? std::nullopt : std::optional(read_results(options.previous));
  std::vector<Path> unnamed;
  const std::vector<SceneFile> scenes = find_scenes(paths, &unnamed);
  if (!unnamed.empty())
    fmt::print(stderr, "{}\n",
               options.quiet ? fmt::format("passed over {} that snag.toml does not name",
                                           counted(unnamed.size(), "file"))
                             : unnamed_text(unnamed));
  if (scenes.empty()) throw InputError("there is nothing else to check");
  Results results = run_batch(batch_of(scenes, options), options, printer(options, Shown::all));
  if (previous) hold_against(results, *previous);
  finish_run(results, options);
  return results;
}

/// Changes whenever a scene, or a file that one read, is saved, added or removed.
std::string state_of(const std::vector<Path>& paths, const std::set<std::string>& inputs) {
  std::set<std::string> files = inputs;
  try {
    for (const SceneFile& scene : find_scenes(paths))
      files.insert({scene.path.string(), nearest_settings(scene.path).value_or("").string()});
  } catch (const std::exception& error) {
    return error.what();
  }
  std::string state;
  for (const std::string& file : files) {
    std::error_code absent;
    state += fmt::format("{} {}\n", file,
                         std::filesystem::last_write_time(file, absent).time_since_epoch().count());
  }
  return state;
}

[[noreturn]] void watch_for_saves(const std::vector<Path>& paths, const RunOptions& options) {
  for (std::set<std::string> inputs;;) {
    std::map<std::string, std::string> hashes;
    const std::string scenes_before = state_of(paths, {});
    try {
      for (const SceneResult& scene : check_once(paths, options).scenes)
        hashes.insert(scene.inputs.begin(), scene.inputs.end());
    } catch (const InputError& error) {
      fmt::print(stderr, "error: {}\n", printable(error.what()));
    }
    for (const auto& [file, hash] : hashes) inputs.insert(file);
    fmt::print(stderr, "watching for changes; Ctrl-C ends\n");
    const std::string state = state_of(paths, inputs);
    const bool saved_meanwhile =
        scenes_before != state_of(paths, {}) || std::ranges::any_of(hashes, [](const auto& input) {
          return file_hash(input.first) != input.second;
        });
    do std::this_thread::sleep_for(std::chrono::milliseconds(200));
    while (!saved_meanwhile && state_of(paths, inputs) == state);
  }
}

}  // namespace

int check_command(const std::vector<Path>& paths, const RunOptions& options, bool watch) {
  if (watch) watch_for_saves(paths, options);
  return check_once(paths, options).exit_status();
}

int merge_command(const std::vector<Path>& folders, const RunOptions& options) {
  std::map<size_t, std::pair<Path, Results>> shards;
  Shard first;
  for (const Path& folder : folders) {
    Results results = read_results(folder);
    const Shard shard = results.shard.value_or(Shard());
    if (shards.empty()) first = shard;
    if (shard.count != first.count || shard.run != first.run)
      throw InputError({folder.string()}, "this is not a shard of the same run as " +
                                              folders[0].string() +
                                              ": their scenes or flags differ");
    if (!shards.try_emplace(shard.index, folder, std::move(results)).second)
      throw InputError({folder.string()},
                       fmt::format("shard {}/{} is repeated", shard.index, shard.count));
  }
  for (size_t index = 1; index <= first.count; ++index) {
    if (!shards.contains(index))
      throw InputError(fmt::format("shard {}/{} is missing", index, first.count));
  }
  for (const auto& [index, shard] : shards)
    claim_output(options.out, report_files, scene_names(shard.second));
  Results merged;
  for (auto& [index, shard] : shards) {
    auto& [folder, results] = shard;
    for (const SceneResult& scene : results.scenes) copy_files(scene, folder, options.out);
    std::ranges::move(results.scenes, std::back_inserter(merged.scenes));
    merged.summaries.merge(results.summaries);
    merged.explanations.merge(results.explanations);
    merged.date = results.date;
    merged.seconds = std::max(merged.seconds, results.seconds);
  }
  std::ranges::sort(merged.scenes, {}, &SceneResult::order);
  if (!options.previous.empty()) hold_against(merged, read_results(options.previous));
  for (const SceneResult& scene : merged.scenes) {
    if (options.format == "text" && scene.status != Status::pass)
      fmt::print("{}", terminal_scene(scene, wants_colour()));
  }
  return finish_run(merged, options);
}

}  // namespace snag
