#pragma once

#include "harness/level/level.hpp"
#include "harness/scorecard/roster.hpp"

namespace snag::scorecard {

/// A copy of a level's file, with faults in it that lie well apart.
struct Copy {
  Path file;
  std::vector<Fault> faults;
};

[[nodiscard]] Level read_level(const Entry& entry, const Path& file);

/// Plants about a dozen faults at random in copies of `file`, which it writes under `folder`. Each
/// is then proved on its copy, as read back.
[[nodiscard]] std::vector<Copy> plant(const Entry& entry, const Path& file, uint64_t seed,
                                      const Path& folder);

using Planting = std::function<std::vector<Copy>(const Entry&, const Path&, uint64_t, const Path&)>;

/// As `how`, but takes what is in `folder` if this program made it from the same inputs.
[[nodiscard]] std::vector<Copy> plant_once(const Entry& entry, const Path& file, uint64_t seed,
                                           const Path& folder, const Planting& how = plant);

}  // namespace snag::scorecard
