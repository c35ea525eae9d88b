// The moves of real levels, held to Godot and to the authors of shipped maps.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "harness/core/scratch.hpp"
#include "harness/importers/import.hpp"
#include "harness/scorecard/trapper.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/replay.hpp"
#include "harness/testing/stopwatch.hpp"

namespace snag {
namespace {

std::vector<scorecard::Entry> files() {
  auto entries = scorecard::read_roster(fixtures::source_folder() / "harness/scorecard").entries;
  std::erase_if(entries, [](const scorecard::Entry& entry) { return entry.is_in_a_project; });
  return entries;
}

/// Each is the least of three tries, on the same triangles. The start is found beforehand.
void moves_and_bake(benchmark::State& state) {
  const auto folder = fixtures::shared_levels();
  if (!folder) return state.SkipWithError("../shared/levels is not there");
  const scorecard::Entry entry = files().at(state.range(0));
  state.SetLabel(entry.file);
  const Level level = fixtures::classified(scorecard::read_level(entry, *folder / entry.file));
  double least_s = infinity;
  for ([[maybe_unused]] auto iteration : state) {
    const Survey survey(level);
    const double voxels_s = seconds_of([&] { std::ignore = survey.walkable(); });
    std::ignore = survey.start();
    least_s = std::min(least_s, voxels_s + seconds_of([&] { std::ignore = survey.moves(); }));
  }
  state.counters["graph_ms"] = 1e3 * least_s;
  try {
    state.counters["bake_ms"] = 1e3 * fixtures::bake_seconds(level);
  } catch (const InputError& error) {
    state.SkipWithError(error.what());
  }
}

BENCHMARK(moves_and_bake)
    ->DenseRange(0, static_cast<int>(files().size()) - 1)
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

/// Every finding of `escape` and error of `stuck` in the copies that the scorecard plants, but for
/// maps, whose player is not Godot's.
void routes_replayed(benchmark::State& state) {
  const auto folder = fixtures::shared_levels();
  if (!folder) return state.SkipWithError("../shared/levels is not there");
  const auto count = [&](const Level& level, const std::string& id) {
    auto findings = fixtures::run_check(id, level).findings;
    std::erase_if(findings,
                  [&](const Finding& finding) { return id == "stuck" && !finding.fails(); });
    if (findings.empty()) return;
    for (size_t i = 0; const fixtures::Replay& replay : fixtures::replay(level, findings)) {
      if (!replay.arrived)
        fmt::print("{}: Godot's character did not get there: {}\n", level.file,
                   findings[i].message);
      ++i;
      ++state.counters[id].value;
      state.counters[id + "_arrived"].value += replay.arrived ? 1 : 0;
      if (id == "stuck") state.counters["stuck_stayed"].value += replay.stayed ? 1 : 0;
    }
  };
  for ([[maybe_unused]] auto iteration : state) {
    for (const scorecard::Entry& entry : files()) {
      if (entry.file.ends_with(".map")) continue;
      const Scratch scratch;
      for (const auto& copy :
           scorecard::lay_traps(entry, *folder / entry.file, 1, scratch.path())) {
        const Level level = scorecard::read_level(entry, copy.file);
        count(level, "escape");
        count(level, "stuck");
      }
    }
  }
}

BENCHMARK(routes_replayed)->Iterations(1)->Unit(benchmark::kSecond);

/// Over the maps in the folder that `$SNAG_MAPS` names: the spawns and pickups that can be reached
/// from each map's first spawn alone.
void markers_reached(benchmark::State& state) {
  const char* folder = std::getenv("SNAG_MAPS");
  if (folder == nullptr) return state.SkipWithError("$SNAG_MAPS names no folder of maps");
  for ([[maybe_unused]] auto iteration : state) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() != ".map") continue;
      const Level level = import_level(file.path(), {});
      const Survey survey(level);
      const std::vector<uint32_t> spawns = survey.start_regions();
      const std::vector<bool> reached = survey.moves().flood({spawns.at(0)});
      for (size_t i = 0; i < level.features.size(); ++i) {
        const Feature& feature = level.features[i];
        if (feature.kind != Feature::Kind::goal && feature.kind != Feature::Kind::start) continue;
        const auto tread =
            find_spawn(level, survey.walkable(), survey.drawn(), feature.position).tread;
        ++state.counters["markers"].value;
        if (feature.kind == Feature::Kind::goal
                ? reached[survey.moves().first_feature + i]
                : tread && reached[survey.walkable().region_of[*tread]])
          ++state.counters["reached"].value;
      }
    }
  }
}

BENCHMARK(markers_reached)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace snag
