#pragma once

// Plants faults in generated levels, to measure how many the checks find. The scorecard's oracle
// proves each, and its marking says whether it was found.

#include "harness/scorecard/fault.hpp"
#include "harness/testing/fixtures.hpp"

namespace snag::planting {

enum class Base { plan, kit, map };
enum class Fault {
  slit,
  pinhole,
  short_wall,
  missed_arc,
  missing_face,
  flipped_face,
  overlap,
  floating_prop,
  poking_prop,
  lost_collision
};

inline const std::vector<std::string> base_names{"random plans", "closed blocks", "sealed maps"};
inline const std::vector<std::string> fault_names{
    "slit",         "pinhole", "short wall",    "missed arc",  "missing face",
    "flipped face", "overlap", "floating prop", "poking prop", "lost collision"};

/// A sound level, turned and moved at random. `Base::map` needs the shared levels.
[[nodiscard]] Level sound_level(Base base, uint64_t seed);

struct Planting {
  Base base;
  Fault fault;
  double size_m;
  Level level;
  scorecard::Fault truth;
};

/// The seed picks the base, the fault and its size.
[[nodiscard]] Planting plant(uint64_t seed, bool with_maps);

[[nodiscard]] bool is_gap(Fault fault);

struct Score {
  bool found = false;  ///< As an error, at its place.
  bool sized = false;  ///< And at its size.
  int extra = 0;       ///< Findings beyond the one that is due.
  std::string notes;
};

/// `settings` are for the check that should find the fault.
[[nodiscard]] Score score(const Planting& planting, const std::string& settings = "");

}  // namespace snag::planting
