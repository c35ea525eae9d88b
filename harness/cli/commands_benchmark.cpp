#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <array>

#include "harness/testing/workloads.hpp"

namespace snag::workloads {
namespace {

Words check(const std::string& name, const Words& flags) { return check_of(input(name), flags); }

Words command_for(const std::string& command, const std::string& name) {
  const std::string out = output("report");
  if (command == "check") return check(name, {});
  if (command == "check-no-pictures") return check(name, {"--no-pictures"});
  if (command == "info") return {"snag", "info", input(name)};
  if (command == "build") return {"snag", "build", input(name), "-o", output("built.glb")};
  if (command == "compare") return {"snag", "compare", input(name), input(name), "--out", out};
  if (command == "sweep") return {"snag", "sweep", "--seeds", name, "--out", out};
  if (command == "approve") {
    std::ignore = cost_of(check(name, {}));
    return {"snag", "approve", "--from", out};
  }
  if (command != "merge") return {"snag", command, input(name), "--out", out};
  for (const std::string shard : {"1", "2"})
    std::ignore = cost_of({"snag", "check", input(name), "--no-pictures", "--shard", shard + "/2",
                           "--out", out + shard});
  return {"snag", "merge", out + "1", out + "2", "--out", out};
}

/// One command, from start to exit.
void command(benchmark::State& state, const std::string& which, const std::string& name) {
  const Words words = command_for(which, name);
  while (state.KeepRunning()) {
    const Cost cost = cost_of(words);
    std::filesystem::remove_all(output("inputs") / "references");
    state.SetIterationTime(cost.seconds);
    state.counters["MB"] = cost.megabytes;
  }
}

/// How the time and the memory of one check compare with another's, run by turns.
void ratio(benchmark::State& state, const std::string& first, const Words& first_flags,
           const std::string& second, const Words& second_flags) {
  const std::array commands{check(first, first_flags), check(second, second_flags)};
  std::array<Cost, 2> sums{};
  while (state.KeepRunning()) {
    for (size_t i = 0; i < 2; ++i) {
      const Cost cost = cost_of(commands[i]);
      sums[i] = {sums[i].seconds + cost.seconds, cost.megabytes};
    }
  }
  state.counters = {{"time_ratio", sums[0].seconds / sums[1].seconds},
                    {"memory_ratio", sums[0].megabytes / sums[1].megabytes}};
}

int register_all() {
  const Words levels{"room", "small", "large", "dense-5M"};
  Words everything = levels;
  everything.emplace_back("scenes-1000");
  for (const auto& [which, names] : std::vector<std::pair<std::string, Words>>{
           {"check-no-pictures", everything},
           {"check", {"room", "small", "large", "dense-5M", "scenes-100"}},
           {"info", levels},
           {"build", {"room", "small", "large"}},
           {"sheet", levels},
           {"compare", {"small", "large"}},
           {"approve", {"small", "large"}},
           {"sweep", {"1..1000"}},
           {"merge", {"scenes-1000"}}}) {
    for (const std::string& name : names)
      benchmark::RegisterBenchmark(fmt::format("{}/{}", which, name).c_str(), command, which, name)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
  }
  const Words plain{"--no-pictures"};
  for (const char* name : {"large", "dense-5M", "scenes-100"})
    benchmark::RegisterBenchmark(fmt::format("one_thread_over_two/{}", name).c_str(), ratio, name,
                                 Words{"--no-pictures", "-j1"}, name, Words{"--no-pictures", "-j2"})
        ->Iterations(3)
        ->Unit(benchmark::kSecond);
  for (const auto& [more, less] :
       {std::pair{"large", "medium"}, {"dense-5M", "dense-0.5M"}, {"scenes-1000", "scenes-100"}})
    benchmark::RegisterBenchmark(fmt::format("ten_times/{}", less).c_str(), ratio, more, plain,
                                 less, plain)
        ->Iterations(3)
        ->Unit(benchmark::kSecond);
  return 0;
}

[[maybe_unused]] const int registered = register_all();

}  // namespace
}  // namespace snag::workloads
