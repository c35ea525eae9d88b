#pragma once

#include "harness/sight/hole.hpp"

namespace snag {

/// A crack that a ray passes through, between any two faces, however they lie.
struct Pinch {
  Hole hole;
  Vec3 outer_end;
  Vec3 through;
};

/// The narrowest that `ray` passes near `distance_m`. Its place and size come from the faces alone,
/// and not from the ray.
[[nodiscard]] std::optional<Pinch> find_pinch(const Survey& survey, const Ray& ray,
                                              double distance_m);

}  // namespace snag
