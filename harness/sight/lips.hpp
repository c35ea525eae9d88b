#pragma once

// Openings that are found by feeling across from one of their edges.

#include "harness/sight/opening.hpp"

namespace snag {

/// An edge, and a plane through it in which to look for its other side.
struct Lip {
  const Face* face;
  Vec3 from;
  Vec3 to;
  Vec3 normal;
  Vec3 out;  ///< In the plane, away from the edge.
  bool torn;
};

/// In the plane of its own face.
[[nodiscard]] Lip lip_of(const Face& face, const Vec3& from, const Vec3& to, bool torn);

/// The lip of a rim in the plane of the corner that it makes with the next, if they turn towards
/// each other round an opening and that is not the plane of its own face.
[[nodiscard]] std::optional<Lip> corner_lip(const Rim& rim, const Rim& next);

/// Feeling all round a wide opening takes hundreds of rays, and most rims have one behind a wall.
enum class Shapes { all, cracks_and_triangles };

void add_openings_along(const Survey& survey, const Feeler& feeler, const Lip& lip, Shapes shapes,
                        std::vector<Opening>& out);

}  // namespace snag
