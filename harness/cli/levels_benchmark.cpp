// Other people's levels, and open worlds.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "harness/scorecard/roster.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/workloads.hpp"

namespace snag::workloads {
namespace {

/// The scorecard's files that have one of these extensions.
std::vector<scorecard::Entry> entries_of(const std::vector<Path>& extensions) {
  auto entries = scorecard::read_roster(fixtures::source_folder() / "harness/scorecard").entries;
  std::erase_if(entries, [&](const scorecard::Entry& entry) {
    return std::ranges::count(extensions, Path(entry.file).extension()) == 0;
  });
  return entries;
}

/// All the glTF and OBJ levels. If `$SNAG_BEFORE` names another build, that runs by turns.
void real_levels(benchmark::State& state) {
  const auto folder = fixtures::shared_levels();
  if (!folder) return state.SkipWithError("../shared/levels is not there");
  const char* before = std::getenv("SNAG_BEFORE");
  while (state.KeepRunning()) {
    for (const scorecard::Entry& entry : entries_of({".glb", ".obj"})) {
      Words words = check_of(*folder / entry.file, {"--no-pictures"});
      if (entry.scale) words.push_back(fmt::format("--scale={}", *entry.scale));
      const double cpu_s = cost_of(words).cpu_seconds;
      state.counters["levels"] += 1;
      state.counters["cpu_s"] += cpu_s;
      if (before == nullptr) continue;
      words[0] = before;
      words.emplace_back("--open-sky");
      const double before_s = cost_of(words, Refusal::counts).cpu_seconds;
      state.counters["before_cpu_s"] += before_s;
      state.counters["slower"] += cpu_s > before_s ? 1 : 0;
    }
  }
}
BENCHMARK(real_levels)->Iterations(1)->Unit(benchmark::kSecond)->UseRealTime();

/// `--only sky` on each `.map`, beside the leak test of the compiler that `$QBSP` names.
void maps_against_qbsp(benchmark::State& state) {
  const auto folder = fixtures::shared_levels();
  const char* qbsp = std::getenv("QBSP");
  if (!folder || qbsp == nullptr) return state.SkipWithError("it needs ../shared/levels and $QBSP");
  while (state.KeepRunning()) {
    for (const scorecard::Entry& entry : entries_of({".map"})) {
      const Path map = output("peer.map");  // qbsp writes beside its input.
      write_file(map, read_file(*folder / entry.file));
      state.counters["cpu_s"] +=
          cost_of(check_of(map, {"--only=sky", "--no-pictures"})).cpu_seconds;
      state.counters["qbsp_cpu_s"] += cost_of({qbsp, "-leaktest", "-noclip", map}).cpu_seconds;
    }
  }
}
BENCHMARK(maps_against_qbsp)->Iterations(1)->Unit(benchmark::kSecond)->UseRealTime();

/// With pictures. A name that ends in .glb is one of ../shared/cases/speed.
void large_level(benchmark::State& state, const std::string& name) {
  const Path file = name.ends_with(".glb")
                        ? fixtures::source_folder() / "../shared/cases/speed" / name
                        : input(name);
  if (!std::filesystem::exists(file)) return state.SkipWithError("../shared/cases is not there");
  while (state.KeepRunning()) {
    const Cost cost = cost_of(check_of(file, {}));
    state.SetIterationTime(cost.seconds);
    state.counters = {{"cpu_s", cost.cpu_seconds}, {"MB", cost.megabytes}};
  }
}

void once(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->UseManualTime()->Unit(benchmark::kSecond);
}
BENCHMARK_CAPTURE(large_level, forest, "forest.glb")->Apply(once);
BENCHMARK_CAPTURE(large_level, forest_x10, "forest-x10.glb")->Apply(once);
BENCHMARK_CAPTURE(large_level, terrain, "terrain.glb")->Apply(once);
BENCHMARK_CAPTURE(large_level, slits, "200-slits.glb")->Apply(once);
BENCHMARK_CAPTURE(large_level, ground_632, "ground-632")->Apply(once);
BENCHMARK_CAPTURE(large_level, ground_2000, "ground-2000")->Apply(once);
BENCHMARK_CAPTURE(large_level, textures_8, "textures-8")->Apply(once);
BENCHMARK_CAPTURE(large_level, textures_80, "textures-80")->Apply(once);

}  // namespace
}  // namespace snag::workloads
