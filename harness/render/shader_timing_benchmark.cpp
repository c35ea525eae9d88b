#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <thread>

#include "harness/render/shader_timing.hpp"

namespace snag {
namespace {

Material with_sines(int count) {
  return {.shader =
              SurfaceShader{{"sines.glsl"},
                            fmt::format("void surface(inout Surface s) {{ float x = s.uv.x; for "
                                        "(int i = 0; i < {}; ++i) x = fract(x * x + 0.3); "
                                        "s.albedo.r *= 1.0 + 0.01 * x; }}",
                                        count)}};
}

/// How often a 3% rise in frame time, and no rise, go over a budget of 1.5% while a core is busy.
void three_percent_under_load(benchmark::State& state) {
  const Material base = with_sines(1);
  int count = 8;
  double rise = 0;
  for (int round = 0; round < 5 && std::abs(rise - 0.03) > 0.001; ++round) {
    if (round > 0)
      count = std::max(2, round_to_int(1 + (count - 1) * 0.03 / std::max(rise, 0.005)));
    rise = time_shader(base, with_sines(count), 1).extra;
  }
  const std::jthread load([](const std::stop_token& stop) {
    while (!stop.stop_requested()) benchmark::ClobberMemory();
  });
  double caught = 0;
  double alarms = 0;
  while (state.KeepRunning()) {
    caught += time_shader(base, with_sines(count), 0.5).extra_low > 0.015 ? 1 : 0;
    alarms += time_shader(base, base, 0.5).extra_low > 0.015 ? 1 : 0;
  }
  state.counters = {{"rise_percent", 100 * rise}, {"caught", caught}, {"false_alarms", alarms}};
}
BENCHMARK(three_percent_under_load)->Iterations(100)->Unit(benchmark::kSecond)->UseRealTime();

}  // namespace
}  // namespace snag
