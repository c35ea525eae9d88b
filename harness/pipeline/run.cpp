#include "harness/pipeline/run.hpp"

#include <fmt/chrono.h>
#include <sched.h>

#include <sstream>

#include "harness/core/scratch.hpp"
#include "harness/core/text.hpp"
#include "harness/pipeline/cache.hpp"
#include "harness/pipeline/selection.hpp"
#include "harness/project/known.hpp"
#include "harness/results/json.hpp"
#include "harness/results/standing.hpp"

namespace snag {
namespace {

size_t core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::optional<Shard> shard_of(const std::string& text, const std::string& identity) {
  if (text.empty()) return std::nullopt;
  std::istringstream fields(text);
  int index = 0;
  int count = 0;
  char slash = 0;
  if (!(fields >> index >> slash >> count) || !fields.eof() || slash != '/' || index < 1 ||
      index > count)
    throw InputError(fmt::format("--shard: expected I/N with I from 1 to N, not '{}'", text));
  return Shard{static_cast<size_t>(index), static_cast<size_t>(count),
               fmt::format("{:016x}", stable_hash(identity))};
}

/// A note is each failed step and its cause, a line each.
FailedSteps steps_in(const std::string& note) {
  FailedSteps steps;
  std::istringstream lines(note);
  for (std::string step; std::getline(lines, step);) std::getline(lines, steps[step]);
  return steps;
}

/// Applies what the scene's project knows, and notes what its checks are for.
void settle(SceneResult& scene, const RunOptions& options, Baselines& baselines, Results& results) {
  if (scene.checks.empty()) return;
  try {
    const SceneFile file{scene.source, scene.name, scene.variant};
    const Config config = config_for(file.path, options.overrides, file.variant);
    const auto standing = baselines.apply(baselines.home_of(file, config), config, scene);
    // In a comparison, the other side is what a scene is held to.
    hold_to_standing(options.cameras_from.empty() ? standing : std::nullopt, scene);
    apply_waivers(config.waivers, results.date, scene);
    if (scene.status != Status::error) settle_status(scene);
    for (const Check* check : checks_for(options.built_in, config)) {
      if (std::ranges::count(scene.checks, check->id, &CheckResult::id) == 0) continue;
      results.summaries[check->id] = check->summary;
      results.explanations[check->id] = check->explanation;
    }
    if (scene.checks.back().id == coverage_id) results.summaries[coverage_id] = coverage_summary;
  } catch (const InputError& error) {
    scene.status = Status::error;
    scene.reason = error.what();
  }
}

}  // namespace

std::string today() { return fmt::format("{:%F}", fmt::gmtime(std::time(nullptr))); }

void apply_process_options(const RunOptions& options) {
  choose_backend(options.backend);
  if (options.jobs == 0) return;
  limit_threads(options.jobs);
  setenv("LP_NUM_THREADS", std::to_string(options.jobs == 1 ? 0 : options.jobs).c_str(), 0);
}

Batch batch_of(const std::vector<SceneFile>& scenes, const RunOptions& options) {
  Batch batch;
  for (const SceneFile& scene : scenes) {
    batch.names.push_back(scene.name);
    batch.identity += scene.name + "\n";
    batch.starts_engines = batch.starts_engines || is_played(scene.path);
  }
  batch.inspect = [scenes, options](size_t i, const StepReporter& step, const FailedSteps& failed) {
    return inspect_or_recall(scenes[i], options, step, failed);
  };
  return batch;
}

Results run_batch(const Batch& batch, const RunOptions& options, const Watcher& watcher) {
  const auto began = std::chrono::steady_clock::now();
  Results results{.folder = options.out.string(),
                  .date = today(),
                  .shard = shard_of(options.shard, batch.identity + verdict_flags(options))};
  const Shard shard = results.shard.value_or(Shard());
  const size_t count = (batch.names.size() + shard.count - shard.index) / shard.count;
  const auto order_of = [&](size_t job) { return job * shard.count + shard.index - 1; };
  std::vector<std::string> names(count);
  for (size_t job = 0; job < count; ++job) names[job] = batch.names[order_of(job)];
  claim_output(options.out, report_files, names);
  results.scenes.resize(count);

  // Many scenes get a core each; a few share them all.
  const size_t jobs = options.jobs > 0 ? options.jobs : core_count();
  RunOptions in_worker = options;
  const size_t workers = count >= 4 * jobs ? jobs : std::min<size_t>(jobs, 2);
  if (count >= 4 * jobs) in_worker.jobs = 1;

  std::map<size_t, std::string> notes;
  Baselines baselines;
  std::vector<bool> ready(count);
  size_t done = 0;
  size_t told = 0;
  if (watcher.progress) watcher.progress(0, count);
  // A worker is killed with its engine still running, so cannot clear up after it.
  std::optional<Scratch> temporary;
  if (batch.starts_engines) temporary.emplace();
  const auto work = [&](size_t job, const std::string& note, const StepReporter& step) {
    [[maybe_unused]] static const bool once = (apply_process_options(in_worker), true);
    if (temporary) setenv("TMPDIR", temporary->path().c_str(), 1);
    try {
      return to_json({.scenes = {batch.inspect(order_of(job), step, steps_in(note))}}, false);
    } catch (const std::exception& failure) {
      return to_json({.scenes = {{.status = Status::error, .reason = failure.what()}}}, false);
    }
  };
  const auto finished = [&](const JobEnd& end) -> std::optional<std::string> {
    SceneResult& scene = results.scenes[end.index];
    if (end.failure.empty()) {
      scene = std::move(results_from_json(end.answer, "a worker's answer").scenes.at(0));
    } else if (!steps_in(notes[end.index]).contains(end.step)) {
      return notes[end.index] += end.step + "\n" + end.failure + "\n";
    } else {
      scene = {
          .name = names[end.index], .status = Status::error, .reason = "its worker " + end.failure};
    }
    scene.order = order_of(end.index);
    settle(scene, options, baselines, results);
    ready[end.index] = true;
    for (; told < count && ready[told]; ++told) {
      if (watcher.ready) watcher.ready(results.scenes[told]);
    }
    if (watcher.progress) watcher.progress(++done, count);
    return std::nullopt;
  };
  WorkerPool{workers, options.timeout_s, work, finished}.run(count);
  results.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return results;
}

Results read_results(const Path& run) {
  const Path file = std::filesystem::is_regular_file(run) ? run : run / "results.json";
  return results_from_json(read_file(file), file.string());
}

std::vector<std::string> scene_names(const Results& results) {
  std::vector<std::string> names;
  names.reserve(results.scenes.size());
  for (const SceneResult& scene : results.scenes) names.push_back(scene.name);
  return names;
}

void copy_files(const SceneResult& scene, const Path& from, const Path& to) {
  namespace fs = std::filesystem;
  if (fs::exists(to) && fs::equivalent(from, to)) return;
  for (const std::string& name : files_of(scene)) {
    const Path source = named_file(from / "results.json", name, from);
    const Path target = named_file(to / "results.json", name, to);
    if (!Path(name).lexically_normal().string().starts_with(scene_folder(scene.name).string() +
                                                            "/"))
      throw InputError({(from / "results.json").string()},
                       fmt::format("'{}' is not in the folder of its scene", name));
    fs::create_directories(target.parent_path());
    fs::copy(source, target,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing |
                 fs::copy_options::skip_symlinks);
  }
}

}  // namespace snag
