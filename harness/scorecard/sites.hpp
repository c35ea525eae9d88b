#pragma once

// Places on a level's floor where the dresser can stand a prop.

#include "harness/core/random.hpp"
#include "harness/scorecard/floor.hpp"

namespace snag::scorecard {

struct Site {
  Vec3 foot{0};
  Vec3 out{1, 0, 0};  ///< Level: away from its wall, down its slope, or any way.
};

/// Each that it gives is well apart from all that it gave before. Props up to 1 m across fit.
class Sites {
 public:
  /// Only facets of which `is_ground` holds make a floor or a wall.
  Sites(const Tracer& body, const Floor& floor, std::function<bool(const Facet&)> is_ground,
        Random& random)
      : body_(body), floor_(floor), is_ground_(std::move(is_ground)), random_(random) {}

  /// Level floor, with room to walk round.
  std::optional<Site> open();
  /// At the foot of a flat, upright wall, with level floor before it.
  std::optional<Site> at_a_wall();
  /// On ground that slopes by 10 degrees or more.
  std::optional<Site> on_a_slope();
  void forget() { taken_.clear(); }

 private:
  std::optional<Site> first(const std::function<std::optional<Site>(const Site&)>& fit);
  /// Whether parallel rays from a square about `ray` all end on the ground, where it ends.
  [[nodiscard]] bool is_flat(const Ray& ray, double half_m) const;
  /// Whether nothing that rises above `floor_y` comes within `radius_m` of a point.
  [[nodiscard]] bool is_clear(const Vec3& middle, double radius_m, double floor_y) const;

  const Tracer& body_;
  const Floor& floor_;
  std::function<bool(const Facet&)> is_ground_;
  Random& random_;
  std::vector<Vec3> taken_;
};

}  // namespace snag::scorecard
