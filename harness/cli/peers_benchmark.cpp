#include <benchmark/benchmark.h>

#include "harness/core/process.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/render/tour.hpp"
#include "harness/sight/plain_loop.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/stopwatch.hpp"
#include "harness/testing/workloads.hpp"

namespace snag::workloads {
namespace {

Level level_of(const char* name) { return fixtures::plan_level(read_file(input(name))); }

std::string peer_script(const char* name) { return fixtures::source_folder() / "ci/peers" / name; }

/// The whole command, gap search and reports included, beside the plain loop's fan alone.
void sky_command_against_plain_loop(benchmark::State& state) {
  const Level level = level_of("large");
  const Survey survey(level);
  const PlainLoop loop(survey);
  std::array<double, 2> seconds{};
  while (state.KeepRunning()) {
    seconds[0] += cost_of(check_of(input("large"), {"--only=sky", "--no-pictures"})).seconds;
    seconds[1] += seconds_of([&] { benchmark::DoNotOptimize(loop.cast({})); });
  }
  state.counters = {{"squares", static_cast<double>(survey.ground().spots.size()) / 5},
                    {"snag_s", seconds[0] / static_cast<double>(state.iterations())},
                    {"times_plain", seconds[1] / seconds[0]}};
}
BENCHMARK(sky_command_against_plain_loop)->Iterations(5)->Unit(benchmark::kSecond)->UseRealTime();

/// The same rays at the same faces. Godot times its own loop, without its start or set-up.
void fan_against_godot(benchmark::State& state) {
  const char* godot = std::getenv("GODOT");
  if (godot == nullptr) return state.SkipWithError("$GODOT is not set");
  const Level level = level_of("small");
  const Survey survey(level);
  std::array<std::vector<glm::vec3>, 3> lists{{{}, {}, FanSpec().directions()}};
  for (const Face& face : survey.sight().faces()) {
    for (const int corner : {0, 2, 1})
      lists[0].emplace_back(face.triangle()[corner]);  // Clockwise.
  }
  for (const Stand& spot : survey.ground().spots) {
    for (const double height_m : FanSpec().eye_heights_m) lists[1].emplace_back(spot.eye(height_m));
  }
  std::string bytes;
  for (const auto& list : lists) {
    const auto count = static_cast<uint32_t>(list.size());
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count)
        .append(reinterpret_cast<const char*>(list.data()), count * sizeof list[0]);
  }
  write_file(output("fan.bin"), bytes);
  write_file(output("godot/project.godot"),
             "config_version=5\n[physics]\n3d/physics_engine=\"Jolt Physics\"\n");
  std::ignore = survey.bare_rock();
  std::array<double, 2> seconds{};
  while (state.KeepRunning()) {
    seconds[0] += seconds_of([&] { benchmark::DoNotOptimize(cast_fan(survey, {})); });
    const ProcessResult run = run_process(
        {.command = {godot, "--headless", "--path", output("godot"), "-s", peer_script("fan.gd")},
         .environment = {"FAN=" + output("fan.bin").string()},
         .limit_s = 300});
    const size_t answer = run.output.find("seconds ");
    if (answer == std::string::npos)
      return state.SkipWithError(("Godot: " + run.failure + run.output).c_str());
    seconds[1] += std::stod(run.output.substr(answer + 8));
  }
  state.counters = {
      {"godot_rays_per_s",
       static_cast<double>(lists[1].size() * lists[2].size() * state.iterations()) / seconds[1]},
      {"times_godot", seconds[1] / seconds[0]}};
}
BENCHMARK(fan_against_godot)->Iterations(3)->Unit(benchmark::kSecond)->UseRealTime();

/// Eight frames of one GLB from its own cameras, start to exit, beside Blender's Workbench.
void sheet_against_blender(benchmark::State& state, const char* name) {
  Level level = level_of(name);
  level.cameras = tour_of(Survey(level));
  std::erase_if(level.parts, [](const Part& part) { return !part.drawn(); });
  for (Part& part : level.parts) part.solid = false;
  const std::string file = output("sheet.glb");
  write_file(file, encode_glb(level));
  std::array<double, 2> seconds{};
  const auto run_both = [&] {
    seconds[0] += cost_of({"snag", "sheet", file, "--out", output("report")}).seconds;
    seconds[1] +=
        cost_of({"xvfb-run", "-a", "blender", "--factory-startup", "-b", "--python-exit-code", "2",
                 "-P", peer_script("sheet.py"), "--", file, output("blender")})
            .seconds;
  };
  run_both();  // Both keep compiled shaders in Mesa's cache.
  seconds = {};
  while (state.KeepRunning()) run_both();
  state.counters = {{"snag_s", seconds[0] / static_cast<double>(state.iterations())},
                    {"times_blender", seconds[1] / seconds[0]}};
}
BENCHMARK_CAPTURE(sheet_against_blender, room, "room")
    ->Iterations(3)
    ->Unit(benchmark::kSecond)
    ->UseRealTime();
BENCHMARK_CAPTURE(sheet_against_blender, small, "small")
    ->Iterations(3)
    ->Unit(benchmark::kSecond)
    ->UseRealTime();
BENCHMARK_CAPTURE(sheet_against_blender, medium, "medium")
    ->Iterations(3)
    ->Unit(benchmark::kSecond)
    ->UseRealTime();

}  // namespace
}  // namespace snag::workloads
