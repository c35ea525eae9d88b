#pragma once

#include "harness/walk/survey.hpp"

namespace snag {

/// A line of sight from an eye out of the level.
struct Leak {
  /// A stretch of an edge that has the void right beside it.
  struct Rim {
    Vec3 from;
    Vec3 to;
    const Part* part;
  };

  Ray ray;
  std::optional<Rim> rim;
  /// Set where the ray does meet a drawn face, but only after passing rock at this distance.
  std::optional<double> rock_m;
};

/// Whether a ray that meets nothing would show the void, rather than sky that is meant.
inline bool points_at_void(const Level& level, const Vec3& direction) {
  return !level.open_sky || direction.y < -1e-3;
}

inline bool escapes(const Survey& survey, const Ray& ray) {
  return points_at_void(survey.level(), ray.direction) && !survey.sight().first_shown(ray);
}

/// The least distance that single-precision rays can be trusted to tell apart in this level.
inline double resolution_m(const Survey& survey) {
  const Box& box = survey.sight().bounds();
  const double extent_m =
      std::min(1000.0, glm::length(glm::max(glm::abs(box.min), glm::abs(box.max))));
  return std::max({5e-5, 2e-7 * extent_m, survey.level().rounding_m});
}

}  // namespace snag
