#pragma once

#include "harness/rays/ray_scene.hpp"

namespace snag {

/// Calls `visit`, on all threads, once for each two faces that are within a degree of parallel and
/// whose bounds come within `apart_m`. The earlier face is the first. Faces that look opposite ways
/// are left out, unless one is two-sided.
void for_each_parallel_pair(std::span<const Face> faces, double apart_m,
                            const std::function<void(const Face&, const Face&)>& visit);

}  // namespace snag
