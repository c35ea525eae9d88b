// What it costs to take a scene, beside what Godot's own export to glTF does.

#include <benchmark/benchmark.h>

#include "harness/importers/godot/engine.hpp"
#include "harness/scorecard/roster.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/stopwatch.hpp"

namespace snag {
namespace {

const std::string only_play = R"(extends "play.gd"
func describe() -> Dictionary:
	return {}
)";

const std::string play_and_export = R"(extends "play.gd"
func describe() -> Dictionary:
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	document.append_from_scene(tree.current_scene, state)
	document.write_to_filesystem(state, "user://level.glb")
	return {}
)";

std::vector<scorecard::Entry> scenes() {
  auto entries = scorecard::read_roster(fixtures::source_folder() / "harness/scorecard").entries;
  std::erase_if(entries, [](const scorecard::Entry& entry) { return !entry.is_in_a_project; });
  return entries;
}

/// Each figure is the least of its tries, from the engine's start, and the last two are beyond the
/// first.
void godot_take_and_export(benchmark::State& state) {
  const auto folder = scorecard::projects_folder();
  if (!folder) return state.SkipWithError("$SNAG_GODOT_PROJECTS names no folder of projects");
  const scorecard::Entry entry = scenes().at(state.range(0));
  const Path scene = *folder / entry.file;
  const ImportOptions options = entry.import_options();
  state.SetLabel(entry.file);
  std::array<double, 3> least_ms{infinity, infinity, infinity};
  const auto play = [&](const std::string& script) {
    std::ignore = godot::Engine(scene, options.play, script).take(std::nullopt);
  };
  try {
    for ([[maybe_unused]] auto iteration : state) {
      least_ms[0] = std::min(least_ms[0], 1e3 * seconds_of([&] { play(only_play); }));
      least_ms[1] = std::min(least_ms[1],
                             1e3 * seconds_of([&] { std::ignore = import_level(scene, options); }));
      least_ms[2] = std::min(least_ms[2], 1e3 * seconds_of([&] { play(play_and_export); }));
    }
  } catch (const InputError& error) {
    return state.SkipWithError(error.what());
  }
  state.counters["play_ms"] = least_ms[0];
  state.counters["take_ms"] = least_ms[1] - least_ms[0];
  state.counters["export_ms"] = least_ms[2] - least_ms[0];
}

BENCHMARK(godot_take_and_export)
    ->DenseRange(0, static_cast<int>(scenes().size()) - 1)
    ->Iterations(7)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace snag
