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

/// Each figure is the least of its tries, from the engine's start, and the last two are beyond the
/// first.
void take_and_export(benchmark::State& state, const Path& scene, const ImportOptions& options) {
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

void add(const std::string& name, const Path& scene, const ImportOptions& options) {
  benchmark::RegisterBenchmark(("godot/" + name).c_str(), take_and_export, scene, options)
      ->Iterations(7)
      ->Unit(benchmark::kMillisecond);
}

[[maybe_unused]] const bool are_added = [] {
  if (const auto folder = scorecard::projects_folder()) {
    for (const auto& entry :
         scorecard::read_roster(fixtures::source_folder() / "harness/scorecard").entries) {
      if (entry.is_in_a_project) add(entry.file, *folder / entry.file, entry.import_options());
    }
  }
  return true;
}();

}  // namespace
}  // namespace snag
