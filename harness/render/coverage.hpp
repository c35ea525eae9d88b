#pragma once

#include "harness/walk/survey.hpp"

namespace snag {

/// What each pixel of a picture shows, found with rays, so the same on every renderer.
struct Coverage {
  int width = 0;
  int height = 0;
  std::vector<const Face*> faces;  ///< Row by row from the top; null for the void.
  std::vector<float> depths_m;
};

/// For the camera's view, at one pixel in `step` each way.
[[nodiscard]] Coverage coverage_of(const RayScene& scene, const Camera& camera, int step = 1);

}  // namespace snag
