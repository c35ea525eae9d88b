#pragma once

// The openings that a level's own edges bound, whether they are faults, windows or nothing at all.

#include "harness/sight/lips.hpp"

namespace snag {

/// What the rims bound: every loop that a face would fill, and the `shapes` that lie beside the
/// other rims of the faces that are `wanted`.
[[nodiscard]] std::vector<Opening> torn_openings(const Survey& survey, const Seams& seams,
                                                 const Feeler& feeler, Shapes shapes,
                                                 const FaceFilter& wanted = {});

/// What would close each loop of rims that runs along a face that is `wanted`, if it bends too much
/// for a plane to fit it.
[[nodiscard]] std::vector<Hole> bent_tears(const Survey& survey, const Seams& seams,
                                           const FaceFilter& wanted);

/// What a convex edge borders, in the planes of its two faces.
[[nodiscard]] std::vector<Opening> openings_beside(const Survey& survey, const FreeEdge& edge,
                                                   const Feeler& feeler);

}  // namespace snag
