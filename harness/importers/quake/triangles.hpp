#pragma once

#include "harness/importers/quake/solid.hpp"
#include "harness/level/mesh.hpp"

namespace snag::quake {

/// Every corner is kept, even one on a straight edge, and in a triangle that has area.
void add_winding(const Winding& winding, MaterialId material, Mesh& mesh);

/// Throws InputError for one of over a million points.
[[nodiscard]] Mesh mesh_of(const Patch& patch, MaterialId material);

}  // namespace snag::quake
