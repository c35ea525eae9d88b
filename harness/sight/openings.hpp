#pragma once

// The openings that a level's own edges bound, whether they are faults, windows or nothing at all.

#include "harness/sight/hole.hpp"
#include "harness/sight/outline.hpp"

namespace snag {

/// A polygon that a builder might lose has no more.
inline constexpr size_t most_plain_corners = 8;

struct Opening {
  Hole hole;    ///< With no line of sight yet.
  Vec3 normal;  ///< Out of the front of the surface round it.
  std::vector<const Face*> sides;
  bool closed = true;  ///< It has sides all round; a notch has not.
  bool inset = true;   ///< A surface lies round it in its plane; round the end of a tube none does.
  bool triangle = false;  ///< Nobody builds a door or a window so.
  double torn_share = 0;  ///< Of its outline, that runs along open edges.
  size_t corners = 4;
  Vec3 across{0};  ///< For a crack: from one side to the other.
};

/// Every lip of a hole finds that hole again.
[[nodiscard]] std::vector<Opening> without_repeats(std::vector<Opening> openings);

/// Feeling all round a wide opening takes hundreds of rays, and most rims have one behind a wall.
enum class Shapes { all, cracks_and_triangles };

/// What the rims bound: every loop that a face would fill, and the `shapes` that lie beside the
/// other rims of the faces that are `wanted`.
[[nodiscard]] std::vector<Opening> torn_openings(const Survey& survey, const Seams& seams,
                                                 const Feeler& feeler, Shapes shapes,
                                                 const FaceFilter& wanted = {});

/// What would close each loop of rims that runs along a face that is `wanted`, if it bends too much
/// for a plane to fit it.
[[nodiscard]] std::vector<Hole> bent_tears(const Survey& survey, const Seams& seams,
                                           const FaceFilter& wanted);

/// No loop of rims closes it, and it is no crack or triangle, so it may be any slice of a room.
[[nodiscard]] inline bool is_a_wide_guess(const Opening& opening) {
  return !opening.hole.certain && opening.hole.kind != Hole::Kind::crack && !opening.triangle;
}

/// What a convex edge borders, in the planes of its two faces.
[[nodiscard]] std::vector<Opening> openings_beside(const Survey& survey, const FreeEdge& edge,
                                                   const Feeler& feeler);

/// The opening round a point, in the plane with this normal; none if it is no hole or notch.
[[nodiscard]] std::optional<Opening> opening_round(const Feeler& feeler, const Vec3& point,
                                                   const Vec3& normal, const Vec3& along);

}  // namespace snag
