#include "harness/scorecard/oracle.hpp"

namespace snag::scorecard {
namespace {

std::vector<Vec3> eyes_near(const Floor& floor, const Box& box, const Looking& looking) {
  std::vector<Vec3> near;
  for (const Vec3& stand : floor.stands()) {
    const Vec3 eye = stand + up * standing_eye_m;
    if (glm::distance(eye, glm::clamp(eye, box.min, box.max)) <= looking.farthest_m)
      near.push_back(eye);
  }
  std::vector<Vec3> eyes;
  const size_t count = std::min(near.size(), looking.most_eyes);
  for (size_t i = 0; i < count; ++i) eyes.push_back(near[i * near.size() / count]);
  return eyes;
}

std::optional<Vec3> first_eye_along(const Floor& floor, const Ray& ray) {
  constexpr double crouched_eye_m = 0.9;
  constexpr double step_m = 0.05;
  constexpr int steps = 400;
  for (int step = 1; step <= steps; ++step) {
    if (floor.has_eye_at(ray.at(step * step_m), crouched_eye_m)) return ray.at(step * step_m);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Witness> void_witness(const Floor& floor, const std::vector<Vec3>& targets,
                                    const Looking& looking, const RayTest& was_stopped,
                                    const RayTest& meets_nothing) {
  constexpr double beside_m = 1.5e-4;
  Box box;
  for (const Vec3& target : targets) box.add(target);
  const auto standing = eyes_near(floor, box, looking);
  Witness witness;
  double nearest_m = infinity;
  for (const Vec3& target : targets) {
    const auto sees = [&](const Vec3& eye) {
      const double distance_m = glm::distance(eye, target);
      if (distance_m > looking.farthest_m) return false;
      const Vec3 way = (target - eye) / distance_m;
      const Vec3 side = perpendicular(way) * beside_m;
      for (const Vec3& off : {Vec3(0), side, -side, glm::cross(way, side), glm::cross(side, way)}) {
        if (!meets_nothing({eye + off, way}) || !was_stopped({eye + off, way})) return false;
      }
      if (distance_m < nearest_m) std::tie(witness.eye, witness.through) = std::pair(eye, target);
      nearest_m = std::min(nearest_m, distance_m);
      return true;
    };
    const auto leads_to_an_eye = [&](const Vec3& way) {
      const auto eye = first_eye_along(floor, {target, way});
      return eye && sees(*eye);
    };
    if (std::ranges::any_of(looking.ways_out, leads_to_an_eye) ||
        std::ranges::any_of(standing, sees))
      witness.seen.push_back(target);
  }
  return witness.seen.empty() ? std::nullopt : std::optional(witness);
}

std::optional<Vec3> eye_on(const Floor& floor, const Tracer& sight, const Vec3& point,
                           const FacetTest& is_of_it) {
  constexpr double across_a_room_m = 10;
  for (const Vec3& eye : eyes_near(floor, {point, point}, {.farthest_m = across_a_room_m})) {
    const auto strike = sight.first(ray_between(eye, point));
    if (!strike || is_of_it(*strike->facet)) return eye;
  }
  return std::nullopt;
}

double clearance_m(const Tracer& sight, const FacetTest& is_of_it, double lift_m, double reach_m) {
  std::vector<Triangle> own;
  Box box;
  for (const Facet& facet : sight.facets()) {
    if (!is_of_it(facet)) continue;
    own.push_back(facet.corners.moved(up * lift_m));
    box.add(own.back().bounds());
  }
  double least_m = reach_m;
  for (const Facet* other : sight.within(box.grown(reach_m))) {
    if (is_of_it(*other)) continue;
    const Box bounds = other->corners.bounds();
    for (const Triangle& triangle : own) {
      if (!triangle.bounds().grown(least_m).overlaps(bounds)) continue;
      const auto [here, there] = closest_between(triangle, other->corners);
      least_m = std::min(least_m, glm::distance(here, there));
      if (least_m == 0) return 0;
    }
  }
  return least_m;
}

bool is_hemmed_in(const Tracer& sight, const Facet& facet) {
  constexpr double touch_m = 1e-3;
  const Triangle& triangle = facet.corners;
  const auto others = sight.within(triangle.bounds().grown(touch_m));
  const auto is_met = [&](const Vec3& point) {
    const auto touches = [&](const Facet* other) {
      return other != &facet && glm::distance(other->corners.closest_to(point), point) < touch_m;
    };
    // From the middle outward, so that the face that it runs into is met from the front.
    const auto is_buried = [&](double side) {
      const Vec3 off = triangle.normal() * (side * touch_m);
      return sight.first(ray_between(triangle.centre() + off, point + off), &facet).has_value();
    };
    return std::ranges::any_of(others, touches) || (is_buried(1) && is_buried(-1));
  };
  for (int edge = 0; edge < 3; ++edge) {
    for (const double share : {0.2, 0.5, 0.8}) {
      if (!is_met(glm::mix(triangle[edge], triangle[edge + 1], share))) return false;
    }
  }
  return true;
}

}  // namespace snag::scorecard
