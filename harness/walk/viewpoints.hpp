#pragma once

#include "harness/level/ground.hpp"

namespace snag {

/// How high above the floor an eye can be.
struct EyeRange {
  double crouching_m = 0.9;
  double standing_m = 1.6;

  /// In proportion to the player's height, and lower for one who crouches lower.
  [[nodiscard]] static EyeRange of(const Player& player) {
    const double scale = player.height_m / Player().height_m;
    const EyeRange usual;
    return {std::min(usual.crouching_m * scale,
                     usual.standing_m * player.least_height_m() / Player().height_m),
            usual.standing_m * scale};
  }
};

struct Rings {
  int headings = 12;
  double growth = 2.6;  ///< From the radius of one ring to the next.
};

/// Offers eyes on rings round a point of a surface, from the nearest outwards. Headings start along
/// the surface, a little in front of it, so that a corridor is followed to its end.
/// `look(eye)` returns true to stop, and so does this function.
template <typename Look>
bool for_each_eye(const Ground& ground, const Vec3& point, const Vec3& normal,
                  const EyeRange& range, const Rings& rings, const Look& look) {
  constexpr double nearest_m = 0.5;
  constexpr double furthest_m = 80;
  constexpr double out_m = 0.45;
  const Vec2 out = on_ground(normal);
  const Vec2 centre = on_ground(point) + out * out_m;
  const Vec2 turn = heading(2 * pi / rings.headings);
  const auto look_from = [&](const Vec2& place, bool crouch) {
    return std::ranges::any_of(ground.over(place), [&](const Ground::Storey& storey) {
      const Stand stand{at_height(place, storey.floor_y), storey.headroom_m};
      return look(stand.eye(crouch ? range.crouching_m : range.standing_m));
    });
  };
  if (look_from(centre, false)) return true;
  const int count = ceil_to_int(std::log(furthest_m / nearest_m) / std::log(rings.growth));
  double radius_m = nearest_m;
  for (int ring = 0; ring < count; ++ring, radius_m *= rings.growth) {
    Vec2 way = glm::length(out) > 0.1 ? facing_of(glm::normalize(out)) : Vec2(1, 0);
    for (int i = 0; i < rings.headings; ++i, way = way * turn.x + facing_of(way) * turn.y) {
      if (look_from(centre + way * radius_m, (i + ring) % 2 == 0)) return true;
    }
  }
  // Floor that the rings pass by, such as a balcony far from the point.
  constexpr size_t strays = 3;
  const auto seed =
      static_cast<size_t>(std::abs(point.x * 7919 + point.y * 104729 + point.z * 1299709));
  for (size_t i = 0; i < strays && !ground.spots.empty(); ++i) {
    if (look(ground.spots[(seed + i * ground.spots.size() / strays) % ground.spots.size()].eye(
            range.standing_m)))
      return true;
  }
  return false;
}

/// A point on `ray` at which an eye can be, a little way from both of its ends.
[[nodiscard]] std::optional<Vec3> eye_along(const Ground& ground, const Ray& ray,
                                            const EyeRange& range);

}  // namespace snag
