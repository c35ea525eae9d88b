#include "harness/scorecard/sites.hpp"

namespace snag::scorecard {

std::optional<Site> Sites::first(const std::function<std::optional<Site>(const Site&)>& fit) {
  constexpr int most_tries = 2000;
  constexpr double apart_m = 3;
  const auto& stands = floor_.stands();
  for (int i = 0; i < most_tries && !stands.empty(); ++i) {
    const Vec3 stand = stands[random_.whole(0, static_cast<int>(stands.size()) - 1)];
    const auto under = body_.first({stand + up * 0.5, -up, 1});
    if (!under) continue;
    const auto site = fit({stand + up * (0.5 - under->distance_m),
                           at_height(heading(random_.between(0, 2 * pi)), 0)});
    const auto is_near = [&](const Vec3& other) {
      return glm::distance(other, site->foot) < apart_m;
    };
    if (!site || std::ranges::any_of(taken_, is_near)) continue;
    taken_.push_back(site->foot);
    return site;
  }
  return std::nullopt;
}

bool Sites::is_flat(const Ray& ray, double half_m) const {
  constexpr double slack_m = 0.003;
  const Vec3 side = perpendicular(ray.direction) * (half_m / 2);
  for (int i = 0; i < 25; ++i) {
    const int row = i / 5;
    const auto strike = body_.first(
        {ray.origin + side * (i % 5 - 2.0) + glm::cross(ray.direction, side) * (row - 2.0),
         ray.direction});
    if (!strike || std::abs(strike->distance_m - ray.length) > slack_m ||
        !is_ground_(*strike->facet))
      return false;
  }
  return true;
}

bool Sites::is_clear(const Vec3& middle, double radius_m, double floor_y) const {
  return std::ranges::none_of(body_.within(box_around(middle, radius_m)), [&](const Facet* facet) {
    return facet->corners.bounds().max.y > floor_y + 0.005 &&
           glm::distance(facet->corners.closest_to(middle), middle) < radius_m;
  });
}

std::optional<Site> Sites::open() {
  return first([&](const Site& site) {
    return is_flat({site.foot + up, -up, 1}, 1) && is_clear(site.foot + up * 0.6, 1.4, site.foot.y)
               ? std::optional(site)
               : std::nullopt;
  });
}

std::optional<Site> Sites::at_a_wall() {
  return first([&](const Site& from) -> std::optional<Site> {
    const Ray ray{from.foot + up * 0.65, from.out, 4};
    const auto wall = body_.first(ray);
    if (!wall || std::abs(wall->normal.y) > 1e-3) return std::nullopt;
    const Site site{ray.at(wall->distance_m) - up * 0.65, wall->normal};
    const Vec3 before = site.foot + site.out * 0.9;
    return is_flat({before + up * 0.65, -site.out, 0.9}, 0.6) &&
                   is_flat({before + up, -up, 1}, 0.6) &&
                   is_clear(before + up * 0.6, 0.85, site.foot.y)
               ? std::optional(site)
               : std::nullopt;
  });
}

std::optional<Site> Sites::on_a_slope() {
  return first([&](const Site& from) -> std::optional<Site> {
    const auto ground = body_.first({from.foot + up, -up});
    if (!ground || !is_ground_(*ground->facet) || ground->normal.y > std::cos(radians(10)) ||
        !is_clear(from.foot + up * 1.2, 0.8, from.foot.y))
      return std::nullopt;
    return Site{from.foot, glm::normalize(without(ground->normal, up))};
  });
}

}  // namespace snag::scorecard
