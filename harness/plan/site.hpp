#pragma once

// The steps of building a plan, and what they share.

#include "harness/geometry/doorway.hpp"
#include "harness/plan/build.hpp"
#include "harness/plan/outline.hpp"
#include "harness/plan/theme.hpp"

namespace snag {

/// A rectangle on the ground, at any angle.
struct Footprint {
  Vec2 centre{0};
  Vec2 half_m{0};
  double yaw = 0;

  /// Its own X (0) or Z (1) direction.
  [[nodiscard]] Vec2 axis(int index) const {
    return index == 0 ? heading(-yaw) : facing_of(heading(-yaw));
  }
  [[nodiscard]] Vec2 at(double x, double z) const {
    return centre + axis(0) * (x * half_m.x) + axis(1) * (z * half_m.y);
  }
  /// How far it reaches from its centre along `direction`.
  [[nodiscard]] double reach_m(const Vec2& direction) const {
    return std::abs(glm::dot(axis(0), direction)) * half_m.x +
           std::abs(glm::dot(axis(1), direction)) * half_m.y;
  }
  [[nodiscard]] bool overlaps(const Footprint& other) const {
    return std::ranges::all_of(
        std::array{axis(0), axis(1), other.axis(0), other.axis(1)}, [&](const Vec2& way) {
          return std::abs(glm::dot(centre - other.centre, way)) < reach_m(way) + other.reach_m(way);
        });
  }
};

struct Site {
  const Plan& plan;
  const BuildOptions& options;
  Layout layout;
  Level level;
  std::vector<Mesh> rock;                         ///< By square.
  std::vector<std::vector<Footprint>> furniture;  ///< By square: whatever stands in or near it.

  /// Adds the part "kind/column,row/detail", unless `mesh` is empty. Structure gets rock behind it.
  void add(const Square& square, const std::string& kind, const std::string& detail, Mesh mesh,
           Role role = Role::structure);
  /// The open squares within `reach_m` of `point`, along either axis.
  [[nodiscard]] std::vector<const Square*> squares_near(const Vec2& point, double reach_m) const;
  /// The folder that files which the plan names must lie under.
  [[nodiscard]] Path project() const;
};

/// Floor, wedges and ceiling, and the faces between this square's and its neighbours'.
void build_surfaces(Site& site, const Square& square);
/// Walls and the doorway, with their edging.
void build_walls(Site& site, const Square& square);
/// The faces and kerbs of the ledges that look down on this square.
void build_ledges(Site& site, const Square& square);
/// Restyles the theme's materials, and adds the plan's own.
void mix_materials(Site& site);
void hang_lamps(Site& site);
void hang_signs(Site& site);
void place_parts(Site& site);
void furnish(Site& site);
/// Where a player can stand, as the plan has it: a missing floor does not remove its own witnesses.
[[nodiscard]] Ground lay_ground(const Site& site);
[[nodiscard]] std::vector<Landmark> find_landmarks(const Site& site);
void do_damage(const Damage& damage, Level& level);

[[nodiscard]] DoorwaySpec doorway_of(const Site& site, const Square& square);
/// Warns of any character of `text` that the font lacks.
[[nodiscard]] const Font& font_for(Site& site, const std::string& name, const std::string& text,
                                   const Source& source);
[[nodiscard]] MaterialId sign_face_material(Site& site, const SignSpec& spec,
                                            const std::string& theme, const Source& source);

/// Throws InputError at `source` where `level` has no such material.
[[nodiscard]] MaterialId material_named(const Level& level, const std::string& name,
                                        const Source& source);

}  // namespace snag
