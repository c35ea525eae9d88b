#pragma once

// What is coloured to show a fault, in its close-up and in the 3D view.

#include "harness/check/check.hpp"

namespace snag {

struct Paint {
  std::vector<Triangle> faces;
  Box frame;  ///< Outlined, where the fault has no faces.
};

/// The defect's own patch; or else the prop at fault, or as much of its parts as lies within its
/// bounds; or else those bounds.
[[nodiscard]] Paint paint_of(const Level& level, const Defect& defect);

/// Tints and outlines it, faintly where it is hidden. Returns how many pixels it plainly covers.
size_t draw_paint(Image& image, const Survey& survey, const Camera& camera, const Paint& paint);

}  // namespace snag
