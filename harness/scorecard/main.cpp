// Scores snag on other people's levels. docs/scorecard.md says how.

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/scorecard/card.hpp"

namespace snag::scorecard {
namespace {

std::vector<Entry> chosen(const Roster& roster, const std::vector<std::string>& names, bool quick) {
  const auto is_named = [](const Entry& entry, const std::string& name) {
    return entry.file.find(name) != std::string::npos;
  };
  for (const std::string& name : names) {
    if (std::ranges::none_of(roster.entries, [&](const Entry& one) { return is_named(one, name); }))
      throw InputError(fmt::format("no level in levels.toml has '{}' in its path", name));
  }
  std::vector<Entry> entries = roster.entries;
  std::erase_if(entries, [&](const Entry& entry) {
    const auto names_it = [&](const std::string& name) { return is_named(entry, name); };
    return (quick && !entry.quick) || (!names.empty() && std::ranges::none_of(names, names_it));
  });
  return entries;
}

int run(int count, char** words) {
  const Path build = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  Options options{build / "snag", build.parent_path().parent_path() / "shared" / "levels",
                  build / "planted"};
  std::vector<std::string> names;
  bool quick = false;
  bool list = false;
  CLI::App app("Scores snag on real levels, and on faults planted in them", "snag-scorecard");
  auto* named = app.add_option("LEVEL", names, "Only the levels with one of these in their path");
  auto* seed = app.add_option("--seed", options.seed, "Picks the plantings (1)");
  app.add_flag("--quick", quick, "The small levels, held to the figures in levels.toml")
      ->excludes(named, seed);
  app.add_flag_callback(
      "--labels", [&] { options.plantings = false; }, "Plant nothing");
  app.add_flag_callback(
         "--plantings", [&] { options.labels = false; }, "Plantings alone")
      ->excludes("--labels");
  app.add_flag_callback(
      "--gaps", [&] { options.dressing = options.traps = false; },
      "Of the plantings, only gaps and lifted props");
  app.add_flag_callback(
         "--dressing", [&] { options.gaps = options.traps = false; },
         "Of the plantings, only the dressing")
      ->excludes("--gaps");
  app.add_flag_callback(
         "--traps", [&] { options.gaps = options.dressing = false; },
         "Of the plantings, only those of movement")
      ->excludes("--gaps", "--dressing");
  app.add_flag("--list", list, "Describe each finding that is not real, and each fault not found");
  app.add_option("--snag", options.snag, "The program to score (the one beside this)")
      ->check(CLI::ExistingFile);
  app.add_option("--planted", options.planted, "Where planted levels are kept (build/planted)");
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  options.snag = std::filesystem::absolute(options.snag);
  const Roster roster = read_roster(build.parent_path() / "harness" / "scorecard");
  auto entries = chosen(roster, names, quick);
  if (!projects_folder()) {
    if (const size_t count = std::erase_if(entries, std::mem_fn(&Entry::is_in_a_project)))
      fmt::print("SKIPPED: {} Godot scenes, as $SNAG_GODOT_PROJECTS names no folder of projects\n",
                 count);
    if (entries.empty()) return 2;
  }
  if (!std::filesystem::is_directory(options.levels)) {
    fmt::print("SKIPPED: the scorecard measured nothing, as {} is absent\n",
               options.levels.string());
    return quick ? 0 : 2;
  }
  fmt::print("{}", heading(options));
  std::vector<Score> scores;
  for (const Entry& entry : entries) {
    scores.push_back(score(entry, options));
    fmt::print("{}{}", row(entry.file, scores.back(), options), list ? scores.back().notes : "");
    std::fflush(stdout);
  }
  const Totals result = totals(scores, options, quick ? std::optional(roster.quick) : std::nullopt);
  fmt::print("{}", result.text);
  return result.met ? 0 : 1;
}

}  // namespace
}  // namespace snag::scorecard

int main(int count, char** words) {
  try {
    return snag::scorecard::run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
