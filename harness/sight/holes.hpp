#pragma once

#include "harness/sight/crossing.hpp"

namespace snag {

struct Hole {
  Vec3 position{0};
  Box bounds;
  double width_m = 0;
  double length_m = 0;
  bool thin = false;
  bool flipped = false;
  bool past_rock = false;  ///< Rock stands in it.
  bool shows_void = false;
  std::vector<const Part*> parts;  ///< Flipped ones first, then those round it.
  Ray sight_line;                  ///< From an eye, through it.
  double floor_share = 0;          ///< Of the spots that see through it.
};

/// Gathers leaks into one hole each, and measures them. The most widely seen comes first.
[[nodiscard]] std::vector<Hole> find_holes(const Survey& survey, const std::vector<Leak>& leaks);

/// The hole that these crossings, and these stretches of its rim, belong to.
[[nodiscard]] Hole measure_hole(const Survey& survey, const std::vector<Crossing>& crossings,
                                const std::vector<Leak::Rim>& rims);

}  // namespace snag
