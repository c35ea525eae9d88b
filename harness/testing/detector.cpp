// Measures the checks on planted faults and on sound levels, and prints the table in docs/sky.md.
// Levels that it fails on are kept in snag-report/planted.
// Usage: snag-detector [PLANTINGS [SOUND_LEVELS [FIRST_SEED]]]

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/testing/planting.hpp"

namespace snag::planting {
namespace {

struct Tally {
  int planted = 0;
  int found = 0;
  int sized = 0;
  int by_fan = 0;
  int extra = 0;
};

struct Trial {
  std::vector<std::string> rows;
  Tally tally;
  std::string notes;
};

int measure_plantings(size_t count, uint64_t first, bool with_maps) {
  const auto trials = parallel_gather<Trial>(count, [&](size_t i, std::vector<Trial>& out) {
    run_isolated([&] {
      const Planting planting = plant(first + i, with_maps);
      const Score result = score(planting);
      const std::string& kind = fault_names[static_cast<size_t>(planting.fault)];
      const std::string what = kind + " in " + base_names[static_cast<size_t>(planting.base)];
      const bool gap = is_gap(planting.fault);
      const std::string kept = fmt::format("snag-report/planted/{}.glb", first + i);
      const bool is_right = result.sized && result.extra == 0;
      if (!is_right)
        write_file(kept, encode_glb(planting.level, {{"planted", planting.truth.seen}}));
      const bool by_fan =
          planting.fault <= Fault::flipped_face && score(planting, "search = 0").found;
      out.push_back(
          {gap ? std::vector<std::string>{"gap: " + what,
                                          fmt::format("gap: {:3.0f} mm", planting.size_m * 1000),
                                          "gaps, all"}
               : std::vector{"other: " + kind},
           {1, result.found ? 1 : 0, result.sized ? 1 : 0, by_fan ? 1 : 0, result.extra},
           is_right ? "" : kept + ": " + result.notes});
    });
  });
  std::map<std::string, Tally> table;
  int missed = 0;
  for (const auto& [rows, tally, notes] : trials) {
    fmt::print(stderr, "{}", notes);
    missed += 1 - tally.found;
    for (const std::string& row : rows) {
      Tally& sum = table[row];
      sum = {sum.planted + 1, sum.found + tally.found, sum.sized + tally.sized,
             sum.by_fan + tally.by_fan, sum.extra + tally.extra};
    }
  }
  fmt::print(
      "| Fault | Planted | Found | At its size | By the fan alone | Extra findings "
      "|\n|---|--:|--:|--:|--:|--:|\n");
  for (const auto& [row, sum] : table)
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", row, sum.planted, sum.found, sum.sized,
               sum.by_fan, sum.extra);
  return missed;
}

int measure_sound_levels(size_t count, uint64_t first, bool with_maps) {
  const auto alarms = parallel_gather<std::string>(count, [&](size_t i,
                                                              std::vector<std::string>& out) {
    run_isolated([&] {
      const Base base = with_maps && i % 25 == 0 ? Base::map : i % 2 == 0 ? Base::plan : Base::kit;
      const Level level = sound_level(base, first + i);
      // The maps are known to be sealed, and no more than that.
      const std::string text = base == Base::map
                                   ? fixtures::complaints(fixtures::run_check("sky", level))
                                   : fixtures::complaints(fixtures::run_all(level));
      if (!text.empty())
        out.push_back(
            fmt::format("seed {}: {}: {}", first + i, base_names[static_cast<size_t>(base)], text));
    });
  });
  for (const std::string& alarm : alarms) fmt::print(stderr, "{}", alarm);
  fmt::print("\n{} of {} had a finding.\n", alarms.size(), counted(count, "sound level"));
  return static_cast<int>(alarms.size());
}

}  // namespace
}  // namespace snag::planting

int main(int count, char** words) {
  const auto argument = [&](int i, uint64_t absent) {
    return i < count ? std::strtoull(words[i], nullptr, 10) : absent;
  };
  try {
    const bool with_maps = snag::fixtures::shared_levels().has_value();
    const int missed =
        snag::planting::measure_plantings(argument(1, 1300), argument(3, 0), with_maps);
    return missed + snag::planting::measure_sound_levels(argument(2, 1000), argument(3, 0),
                                                         with_maps) ==
                   0
               ? 0
               : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
