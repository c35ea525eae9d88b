#include <fmt/format.h>

#include <sstream>

#include "harness/cli/commands.hpp"
#include "harness/cli/printing.hpp"
#include "harness/core/process.hpp"
#include "harness/importers/godot/engine.hpp"
#include "harness/plan/random_plan.hpp"
#include "harness/plan/shrink.hpp"
#include "reports/phrases.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

std::pair<uint64_t, size_t> seed_range(const std::string& text) {
  constexpr uint64_t most_seeds = 1'000'000;
  const size_t dots = text.find("..");
  const std::array ends{text.substr(0, dots),
                        dots == std::string::npos ? text : text.substr(dots + 2)};
  if (!std::ranges::all_of(ends, is_seed) ||
      std::stoull(ends[1]) - std::stoull(ends[0]) >= most_seeds)
    throw InputError(
        fmt::format("--seeds: expected A..B, with B from A to a million more, not '{}'", text));
  return {std::stoull(ends[0]), std::stoull(ends[1]) - std::stoull(ends[0]) + 1};
}

std::string seed_name(uint64_t seed) { return fmt::format("seed-{}", seed); }

std::string filled(std::string word, const std::string& name, const std::string& value) {
  for (size_t at = word.find(name); at != std::string::npos;
       at = word.find(name, at + value.size()))
    word.replace(at, name.size(), value);
  return word;
}

void generate(const SweepOptions& sweep, uint64_t seed, const Path& file) {
  if (sweep.generator.empty())
    return write_file(file, random_plan(seed, 1 + static_cast<int>(seed % 3),
                                        1 + static_cast<int>(seed / 3 % 2)));
  fs::create_directories(file.parent_path());
  fs::remove(file);
  ProcessSpec spec;
  spec.limit_s = sweep.generator_limit_s.value_or(spec.limit_s);
  for (const std::string& word : sweep.generator)
    spec.command.push_back(
        filled(filled(word, "{seed}", std::to_string(seed)), "{out}", file.string()));
  const ProcessResult run = run_process(spec);
  const std::string said = run.output.substr(0, run.output.find_last_not_of("\r\n ") + 1);
  if (!run.failure.empty() || !fs::exists(file))
    throw InputError(fmt::format("seed {}: the generator {}{}{}", seed,
                                 run.failure.empty() ? "wrote no level to {out}" : run.failure,
                                 said.empty() ? "" : ": ",
                                 said.substr(said.size() - std::min<size_t>(said.size(), 300))));
}

/// Writes a smallest plan that still gives a finding like the scene's first.
void shrink(const SceneFile& scene, RunOptions options, const StepReporter& step,
            SceneResult& result) {
  const auto first_failure = [](const SceneResult& of) -> std::pair<std::string, std::string> {
    for (const CheckResult& check : of.checks) {
      const auto finding = std::ranges::find_if(check.findings, &Finding::fails);
      if (finding != check.findings.end()) return {check.id, likeness(check.id, *finding)};
    }
    return {};
  };
  const auto failure = first_failure(result);
  options.only = {failure.first};
  const Path file = scene.path.parent_path() / "shrunk.plan.toml";
  const std::string smallest = shrink_plan(read_file(scene.path), [&](const std::string& text) {
    step("shrinking it");
    write_file(file, text);
    return first_failure(inspect({file, scene.name}, options)) == failure;
  });
  write_file(file, smallest);
  result.shrunk = (scene_folder(scene.name) / file.filename()).string();
}

SceneResult check_seed(const SweepOptions& sweep, uint64_t seed, const RunOptions& options,
                       const StepReporter& step, const FailedSteps& failed) {
  const std::string name = seed_name(seed);
  const SceneFile scene{options.out / scene_folder(name) / fmt::format("{}.{}", name, sweep.ending),
                        name};
  std::string command = fmt::format("snag sweep --seeds {0}..{0}", seed);
  RunOptions given = options;
  std::erase(given.skip, reference_id);
  command += verdict_flags(given);
  if (!sweep.generator.empty()) command += " --ending " + shell_word(sweep.ending) + " --";
  for (const std::string& word : sweep.generator) command += " " + shell_word(word);
  try {
    step("generating it");
    generate(sweep, seed, scene.path);
  } catch (const InputError& error) {
    return {.name = name,
            .source = name,
            .status = Status::error,
            .reason = error.what(),
            .command = command};
  }
  RunOptions plain = options;
  plain.pictures = false;
  SceneResult result = inspect(scene, plain, step, failed);
  if (result.status == Status::pass) {
    std::error_code ignored;
    fs::remove(scene.path, ignored);
    fs::remove(scene.path.parent_path(), ignored);
    result.census.reset();
  } else {
    if (options.pictures) result = inspect(scene, options, step, failed);
    if (sweep.shrink && result.status == Status::fail && is_plan_file(scene.path) && failed.empty())
      shrink(scene, plain, step, result);
    result.level = (scene_folder(name) / scene.path.filename()).string();
  }
  result.inputs.clear();
  result.command = command;
  return result;
}

/// The engine stays running in each worker, and plays the scene anew for each seed.
SceneResult play_seed(const Path& path, uint64_t seed, const RunOptions& options,
                      const StepReporter& step, const FailedSteps& failed) {
  const SceneFile scene{path, seed_name(seed), std::to_string(seed)};
  RunOptions plain = options;
  plain.pictures = false;
  SceneResult result = inspect(scene, plain, step, failed);
  if (result.status == Status::pass) result.census.reset();
  if (result.status == Status::fail && options.pictures)
    result = inspect(scene, options, step, failed);
  result.inputs.clear();
  return result;
}

}  // namespace

int sweep_command(const SweepOptions& sweep, const RunOptions& options) {
  const auto range = seed_range(sweep.seeds);
  const auto names_out = [](const std::string& word) {
    return word.find("{out}") != std::string::npos;
  };
  const bool plays = sweep.generator.size() == 1 && is_played(sweep.generator[0]);
  // What no seed can mend is said once.
  if (plays) godot::prepare(sweep.generator[0], config_for(sweep.generator[0]).import.play);
  if (!plays && !sweep.generator.empty() && std::ranges::none_of(sweep.generator, names_out))
    throw InputError("expected {out} in the generator's command, for the file that it is to write");
  const auto previous =
      options.previous.empty() ? std::nullopt : std::optional(read_results(options.previous));
  RunOptions own = options;
  own.skip.push_back(reference_id);
  own.overrides.settings_from = plays ? sweep.generator[0] : "sweep";
  own.overrides.play_limit_s = sweep.generator_limit_s;
  own.overrides.keeps_engine = plays;
  std::vector<std::string> names(range.second);
  for (size_t i = 0; i < names.size(); ++i) names[i] = seed_name(range.first + i);
  const Batch batch{
      std::move(names), fmt::format("{} {}", sweep.seeds, fmt::join(sweep.generator, " ")),
      [&](size_t i, const StepReporter& step, const FailedSteps& failed) {
        return plays ? play_seed(sweep.generator[0], range.first + i, own, step, failed)
                     : check_seed(sweep, range.first + i, own, step, failed);
      },
      plays};
  Results results = run_batch(batch, own, printer(options, Shown::failures));
  if (previous) hold_against(results, *previous);
  if (options.format == "text") fmt::print("\n{}", terminal_groups(results));
  return finish_run(results, options);
}

}  // namespace snag
