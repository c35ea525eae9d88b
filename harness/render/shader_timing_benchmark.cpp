#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <thread>

#include "harness/render/shader_timing.hpp"

namespace snag {
namespace {

/// Written out in full, as a loop's cost jumps where the compiler stops unrolling it.
Material with_steps(int count) {
  std::string code = "void surface(inout Surface s) { float x = s.uv.x;";
  for (int i = 0; i < count; ++i) code += fmt::format("x = fract(x * x + 0.3{});", i);
  return {.shader = SurfaceShader{{"steps.glsl"}, code + "s.albedo.r *= 1.0 + 0.01 * x; }"}};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// How often a 3% rise in frame time, and no rise, go over a budget of 1.5% while a core is busy.
void three_percent_under_load(benchmark::State& state) {
  const Material base = with_steps(1);
  // The fewest steps that add 3% to the frame.
  int count = 1;
  for (int stride = 64; stride > 0; stride /= 2) {
    std::vector<double> rises(5);
    for (double& rise : rises) rise = time_shader(base, with_steps(count + stride), 0.5).extra;
    if (median(rises) < 0.03) count += stride;
  }
  const Material dearer = with_steps(count + 1);
  std::vector<double> rises;
  const std::jthread load([](const std::stop_token& stop) {
    while (!stop.stop_requested()) benchmark::ClobberMemory();
  });
  double caught = 0;
  double alarms = 0;
  while (state.KeepRunning()) {
    const ShaderTiming timing = time_shader(base, dearer, 0.5);
    rises.push_back(timing.extra);
    caught += timing.extra_low > 0.015 ? 1 : 0;
    alarms += time_shader(base, base, 0.5).extra_low > 0.015 ? 1 : 0;
  }
  state.counters = {
      {"rise_percent", 100 * median(rises)}, {"caught", caught}, {"false_alarms", alarms}};
}
BENCHMARK(three_percent_under_load)->Iterations(100)->Unit(benchmark::kSecond)->UseRealTime();

}  // namespace
}  // namespace snag
