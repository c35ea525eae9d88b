#pragma once

// Small made things. Each is centred on the origin.

#include "harness/level/mesh.hpp"

namespace snag {

struct RoundedBoxSpec {
  Vec3 size_m{1};
  double radius_m = 0;  ///< Of the edges; at most half of the least side.
  int steps = 1;        ///< Facets from a face to the middle of an edge; 1 makes a chamfer.
  MaterialId material = 0;
  MaterialId top = 0;
};

[[nodiscard]] Mesh make_rounded_box(const RoundedBoxSpec& spec);

/// A cube with rounded edges and sunken pips, whose opposite faces add up to 7. The 1 is on top.
[[nodiscard]] Mesh make_die(double side_m, MaterialId body, MaterialId pips);

/// A smooth cylinder along X.
[[nodiscard]] Mesh make_rod(double length_m, double radius_m, MaterialId material);

/// Saws `mesh` from a trunk of its own, along its longest side. Equal seeds give equal trunks.
void cut_from_trunk(Mesh& mesh, uint64_t seed);

}  // namespace snag
