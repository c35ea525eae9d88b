#pragma once

#include "harness/sight/seams.hpp"
#include "harness/walk/survey.hpp"

namespace snag {

/// A line of sight from an eye out of the level.
struct Leak {
  Ray ray;
  /// The edge whose sweep found it, and about where the ray passes that. Null for the fan's.
  const FreeEdge* edge = nullptr;
  Vec3 passing{0};
  /// Set where the ray does meet a drawn face, but only after passing rock at this distance.
  std::optional<double> rock_m;
};

inline bool escapes(const Survey& survey, const Ray& ray) {
  return !survey.sight().first_shown(ray);
}

/// The least distance that single-precision rays can be trusted to tell apart in this level.
inline double resolution_m(const Survey& survey) {
  const Box& box = survey.sight().bounds();
  const double extent_m =
      std::min(1000.0, glm::length(glm::max(glm::abs(box.min), glm::abs(box.max))));
  return std::max({5e-5, 2e-7 * extent_m, survey.level().rounding_m});
}

}  // namespace snag
