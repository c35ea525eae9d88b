#pragma once

// Where two faces lie in one plane, would look different there, and can be seen.

#include "harness/walk/survey.hpp"

namespace snag {

struct Overlap {
  Vec3 position;
  std::pair<const Part*, const Part*> parts;
  std::pair<const Material*, const Material*> materials;  ///< In the level's order.
  double area_m2;                                         ///< Of what can be seen.
  double width_m;
  double contrast;  ///< From 0 for the same colour to 1 for black on white.
  Box bounds;
  Vec3 eye;
  Polygon shared;
};

/// One for each pair of triangles that are within `apart_m` of each other wherever they overlap.
[[nodiscard]] std::vector<Overlap> find_overlaps(const Survey& survey, double apart_m);

}  // namespace snag
