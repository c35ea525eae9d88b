#pragma once

#include <vector>

#include "harness/core/triangle.hpp"

namespace snag {

/// The triangles of least area that close a loop, however it bends, as a soap film would. They wind
/// as the loop runs. A loop of very many corners is first thinned.
[[nodiscard]] std::vector<Triangle> least_span(std::vector<Vec3> loop);

[[nodiscard]] double area_of(const std::vector<Triangle>& span);

}  // namespace snag
