#pragma once

#include "harness/walk/floors.hpp"
#include "harness/walk/territory.hpp"
#include "harness/walk/viewpoints.hpp"

namespace snag {

class Things;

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
  [[nodiscard]] Space space() const { return Space(drawn()); }
  /// The props, those in merged meshes included: see harness/parts/things.hpp.
  [[nodiscard]] const Things& things() const;
  [[nodiscard]] const Walkable& walkable() const;
  /// What each region of the walkable floor lies in.
  [[nodiscard]] const std::vector<Site>& sites() const;
  [[nodiscard]] const Start& start() const;
  [[nodiscard]] std::vector<uint32_t> start_regions() const;
  /// Every move that a player can make, from all the starts.
  [[nodiscard]] const Moves& moves() const;
  /// How far those lead within the level, and which of them leave it.
  [[nodiscard]] const Territory& territory() const;
  /// Where eyes are: as the level declares, or else the floor that it is played on.
  [[nodiscard]] const Ground& ground() const;
  /// The share of that which a player can get to, less the props and perches that only a jump
  /// leads on to.
  [[nodiscard]] const Ground& reached_ground() const;
  /// In a level with an outdoors, every floor of some size: a lift, a jump pad or a ladder may lead
  /// to any. Only what is a fault wherever it is should be looked for from there.
  [[nodiscard]] const Ground& any_ground() const;
  /// Whether every opening to the void is a fault: in a plan, in a level that says so, and in one
  /// that has no outdoors.
  [[nodiscard]] bool is_sealed() const;
  [[nodiscard]] bool is_inside_out() const;
  /// Whether a region's floor is reached, or can be seen from floor that is.
  [[nodiscard]] bool adjoins_play(uint32_t region) const { return play().adjoining[region]; }
  /// Whether a room that nothing leads to may be there by design. It may if nothing says where the
  /// player starts, or if the level has an outdoors, where houses are often only for show.
  [[nodiscard]] bool has_rooms_for_show() const;
  /// Whether an eye is in a sealed level, in a room that nothing leads to.
  [[nodiscard]] bool is_cut_off(const Vec3& eye) const;

  /// An eye that sees `point` on a surface that faces along `normal`. Only `screens` can hide it.
  [[nodiscard]] std::optional<Vec3> eye_on(const Vec3& point, const Vec3& normal,
                                           const FaceFilter& screens = {}) const;

 private:
  [[nodiscard]] const Play& play() const;

  [[nodiscard]] std::vector<bool> reached_regions() const;

  const Level& level_;
  Lazy<RayScene> drawn_;
  Lazy<std::optional<RayScene>> sight_;
  Lazy<RayScene> collision_;
  Lazy<RayScene> bare_rock_;
  Lazy<std::shared_ptr<const Things>> things_;
  Lazy<std::vector<uint64_t>> collision_hashes_;
  Lazy<Walkable> walkable_;
  Lazy<std::vector<Site>> sites_;
  Lazy<Start> start_;
  Lazy<Moves> moves_;
  Lazy<Territory> territory_;
  Lazy<Play> play_;
  Lazy<std::optional<Ground>> reached_ground_;
  Lazy<Ground> any_ground_;
};

/// The same for triangles with the same corners and the same winding.
[[nodiscard]] uint64_t corner_hash(const Triangle& triangle);

}  // namespace snag
