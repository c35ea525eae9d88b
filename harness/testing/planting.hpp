#pragma once

// Plants faults in sound levels, to measure how many the checks find. Each planted gap comes with
// a witness, found by brute force: an eye that does see the void through it.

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
  Vec3 position{0};
  double reach_m = 0;  ///< A finding this near `position` is of the planted fault.
};

/// The seed picks the base, the fault and its size.
[[nodiscard]] Planting plant(uint64_t seed, bool with_maps);

[[nodiscard]] bool is_gap(Fault fault);

struct Score {
  bool found = false;
  int extra = 0;  ///< Errors beyond the one finding that is due.
  std::string notes;
};

/// `settings` are for the check that should find the fault.
[[nodiscard]] Score score(const Planting& planting, const std::string& settings = "");

}  // namespace snag::planting
