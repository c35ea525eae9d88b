#pragma once

#include "harness/walk/start.hpp"
#include "harness/walk/viewpoints.hpp"

namespace snag {

/// A level with everything that is worked out from it, each on first use and then shared by all the
/// checks and the renderer. It refers to the level.
class Survey {
 public:
  explicit Survey(const Level& level) : level_(level) {}

  [[nodiscard]] const Level& level() const { return level_; }
  /// Every drawn face.
  [[nodiscard]] const RayScene& drawn() const;
  /// What keeps the void from view: opaque drawn faces, and openings.
  [[nodiscard]] const RayScene& sight() const;
  /// Every face that collides, blockers included.
  [[nodiscard]] const RayScene& collision() const;
  /// Collision that is not also drawn, corner for corner. Blockers are left out.
  [[nodiscard]] const RayScene& bare_rock() const;
  /// Whether a face of a collision part has the same corners as this drawn one.
  [[nodiscard]] bool is_twinned(const Face& drawn_face) const;
  [[nodiscard]] const Walkable& walkable() const;
  [[nodiscard]] const Start& start() const;
  /// Where eyes are: as the level declares, or else the floor within reach of the start.
  [[nodiscard]] const Ground& ground() const;

  /// An eye that sees `point` on a surface that faces along `normal`. Only `screens` can hide it.
  [[nodiscard]] std::optional<Vec3> eye_on(const Vec3& point, const Vec3& normal,
                                           const FaceFilter& screens = {}) const;

 private:
  const Level& level_;
  Lazy<RayScene> drawn_;
  Lazy<std::optional<RayScene>> sight_;
  Lazy<RayScene> collision_;
  Lazy<RayScene> bare_rock_;
  Lazy<std::vector<uint64_t>> collision_hashes_;
  Lazy<Walkable> walkable_;
  Lazy<Start> start_;
  Lazy<Ground> ground_;
};

inline bool is_structure(const Face& face) { return face.part->role == Role::structure; }

/// Within 30 degrees of upright.
inline bool is_steep(const Vec3& normal) { return std::abs(normal.y) < 0.5; }

/// The same for triangles with the same corners and the same winding.
[[nodiscard]] uint64_t corner_hash(const Triangle& triangle);

}  // namespace snag
