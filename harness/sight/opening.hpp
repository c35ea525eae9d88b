#pragma once

// A place where the surface is open, before it is known whether that is a fault.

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

/// No loop of rims closes it, and it is no crack or triangle, so it may be any slice of a room.
[[nodiscard]] inline bool is_a_wide_guess(const Opening& opening) {
  return !opening.hole.certain && opening.hole.kind != Hole::Kind::crack && !opening.triangle;
}

/// The parts of `faces`, the commonest first.
[[nodiscard]] std::vector<const Part*> parts_of(const std::vector<const Face*>& faces);

/// The opening inside an outline that is nearly flat: a crack if it is long and thin.
[[nodiscard]] std::optional<Opening> opening_of(const std::vector<Vec3>& corners,
                                                const Vec3& normal, std::vector<const Face*> sides);

/// The opening round a point, in the plane with this normal; none if it is no hole or notch.
[[nodiscard]] std::optional<Opening> opening_round(const Feeler& feeler, const Vec3& point,
                                                   const Vec3& normal, const Vec3& along);

}  // namespace snag
