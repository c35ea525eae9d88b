#include <benchmark/benchmark.h>

#include "harness/plan/random_plan.hpp"
#include "harness/sight/gap_search.hpp"
#include "harness/sight/plain_loop.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/stopwatch.hpp"

namespace snag {
namespace {

/// The tuned fan and the gap search beside the plain loop, in turn, on a plan of N by N rooms. With
/// a second argument of 1 a wall is missing, so that the rock has to be cast at too.
void fan_against_plain_loop(benchmark::State& state) {
  const int rooms = static_cast<int>(state.range(0));
  Level level = fixtures::plan_level(random_plan(11, rooms, rooms));
  if (state.range(1) == 1) level.parts.erase(std::ranges::find(level.parts, "wall", &Part::kind));
  const Survey survey(level);
  const PlainLoop loop(survey);
  auto tuned = cast_fan(survey, {});
  std::vector<FanMiss> plain;
  std::array<double, 4> seconds{};
  while (state.KeepRunning()) {
    seconds[0] += seconds_of([&] { tuned = cast_fan(survey, {}); });
    seconds[1] += seconds_of([&] { plain = loop.cast({}); });
    seconds[2] += seconds_of([&] { benchmark::DoNotOptimize(loop.cast({}, false)); });
    seconds[3] += seconds_of([&] {
      benchmark::DoNotOptimize(
          search_for_gaps(survey, find_seams(survey.sight(), 2e-4).free_edges, {}));
    });
  }
  const auto leaks = [&](std::vector<FanMiss> misses) {
    std::ranges::sort(misses);
    std::vector<Vec3> directions;
    for (const Leak& leak : confirm_leaks(survey, {}, misses))
      directions.push_back(leak.ray.origin + leak.ray.direction);
    return directions;
  };
  if (leaks(tuned) != leaks(plain)) state.SkipWithError("the verdicts differ");
  const auto runs = static_cast<double>(state.iterations());
  const auto spots = static_cast<double>(survey.ground().spots.size());
  state.counters = {{"squares", spots / 5},
                    {"rays_per_s", spots * 512 * runs / seconds[0]},
                    {"plain_s", seconds[1] / runs},
                    {"times_plain", seconds[1] / seconds[0]},
                    {"times_faces_only", seconds[2] / seconds[0]},
                    {"search_over_plain", seconds[3] / seconds[1]}};
}
BENCHMARK(fan_against_plain_loop)
    ->Args({3, 0})
    ->Args({3, 1})
    ->Args({15, 0})
    ->Args({15, 1})
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

}  // namespace
}  // namespace snag
