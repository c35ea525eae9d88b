#pragma once

// The one model of what a place is. No check decides for itself whether it is inside something.

#include "harness/rays/ray_scene.hpp"

namespace snag {

enum class Place {
  solid,     ///< In a block or under the ground: behind the faces that are drawn.
  room,      ///< Under a roof, with walls on most sides.
  outdoors,  ///< Over ground, and open to the sky or to the sides.
  nothing,   ///< The void: no ground below, and no room round it.
};

/// Tells what is at any point from the faces round it, so it holds for closed blocks, bare sheets
/// and double-sided meshes alike, at any thickness. Props make neither a roof nor a wall.
class Space {
 public:
  /// Faces that are drawn from both sides only hint at which side is solid.
  enum class Burial { none, by_double_sided, by_one_sided };

  /// `drawn` must outlive it.
  explicit Space(const RayScene& drawn) : drawn_(drawn) {}

  [[nodiscard]] Place at(const Vec3& point) const;
  /// What lies on one side of an opening, whatever is on the other. `way` leads through it.
  [[nodiscard]] Place beyond(const Vec3& opening, const Vec3& way) const;

  /// Whether `point` is inside something, counting only the faces that are `wanted`.
  [[nodiscard]] Burial burial(const Vec3& point, const FaceFilter& wanted = {}) const;
  /// Whether a point is inside a block that has lost so large a face that it is no longer buried.
  [[nodiscard]] bool is_in_an_open_block(const Vec3& point) const;
  /// The share of directions, or if that is less of the level ones, in which something is drawn.
  [[nodiscard]] double enclosure(const Vec3& point) const;
  /// The structure that is straight overhead, whichever way it faces.
  [[nodiscard]] std::optional<Hit> roof_over(const Vec3& point) const;

 private:
  const RayScene& drawn_;
};

inline bool is_structure(const Face& face) { return face.part->role == Role::structure; }

/// Within 30 degrees of upright.
inline bool is_steep(const Vec3& normal) { return std::abs(normal.y) < 0.5; }

}  // namespace snag
