#pragma once

#include <span>
#include <vector>

#include "harness/core/math.hpp"

namespace snag {

/// Cuts a polygon of three or more corners into two fewer triangles, wound as it is. It may be
/// concave, a little out of flat, and have holes that a doubled edge joins to its outline.
[[nodiscard]] std::vector<glm::uvec3> triangulate(std::span<const Vec3> corners);

}  // namespace snag
