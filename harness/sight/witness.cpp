#include "harness/sight/witness.hpp"

namespace snag {
namespace {

/// A surface that is seen within two degrees of edge on is only a line.
bool is_before(const Vec3& eye, const Vec3& point, const Vec3& normal) {
  constexpr double least_cosine = 0.03;
  return glm::dot(eye - point, normal) > least_cosine * glm::distance(eye, point);
}

/// Points to aim at, spread over a hole, and the most central first.
std::vector<Vec3> targets_in(const Hole& hole, const Ground& ground) {
  constexpr size_t most_triangles = 6;
  std::vector<Vec3> targets;
  if (hole.kind == Hole::Kind::crack) {
    const int count = std::clamp(ceil_to_int(hole.length_m / 0.5), 3, 21) | 1;
    for (int i = 0; i < count; ++i)
      targets.push_back(
          glm::mix(hole.span[0][0], hole.span[0][1], ((i + count / 2) % count + 0.5) / count));
    return targets;
  }
  for (size_t i = 0; i < hole.span.size(); i += hole.span.size() / most_triangles + 1) {
    const auto own = targets_on(hole.span[i], ground, hole.span.size() == 1);
    targets.insert(targets.end(), own.begin(), own.end());
  }
  return targets;
}

/// A slit between thick blocks shows nothing but to an eye in its plane.
void for_each_eye_in_plane(const Survey& survey, const Ground& ground, const Vec3& point,
                           const Vec3& normal, const Vec3& along, const EyeRange& range,
                           const std::function<bool(const Vec3&)>& look) {
  constexpr int angles = 45;
  constexpr double furthest_m = 40;
  for (int i = 0; i < angles; ++i) {
    const Vec2 share = heading(pi * ((i * 17 + angles / 2) % angles + 0.5) / angles);
    Ray back{point, along * share.x + normal * share.y, furthest_m};
    if (view_along(survey, {point, -back.direction}) == View::front) continue;
    if (const auto screen = survey.sight().first_hit(back)) back.length = screen->distance_m;
    if (const auto eye = eye_along(ground, back, range); eye && look(*eye)) return;
  }
}

}  // namespace

std::vector<Vec3> targets_on(const Triangle& triangle, const Ground& ground, bool corners_too) {
  constexpr double vast_m = 20;
  constexpr size_t most_spots = 6;
  std::vector<Vec3> targets{triangle.centre()};
  for (int corner = 0; corner < 3 && corners_too; ++corner)
    targets.push_back(glm::mix(triangle.centre(), triangle[corner], 0.7));
  if (glm::length(triangle.bounds().size()) < vast_m) return targets;
  for (size_t i = 0; i < ground.spots.size(); i += ground.spots.size() / most_spots + 1) {
    const Vec3 near = triangle.closest_to(ground.spots[i].position);
    targets.push_back(glm::mix(near, triangle.centre(),
                               std::min(0.5, 1 / glm::distance(near, triangle.centre()))));
  }
  return targets;
}

View view_along(const Survey& survey, const Ray& ray) {
  constexpr double back_to_back_m = 1e-3;
  const auto shown = survey.sight().first_shown(ray);
  if (!shown) return ray.direction.y < -1e-3 ? View::abyss : View::sky;
  if (shown->face->part->role == Role::opening) return View::front;
  const bool passes_a_back =
      shown->distance_m > back_to_back_m &&
      survey.sight().first_hit({ray.origin, ray.direction, shown->distance_m - back_to_back_m});
  return passes_a_back || shown->behind ? View::inside : View::front;
}

bool is_mostly_clear(const Survey& survey, const std::vector<Triangle>& span,
                     const std::optional<Vec3>& normal) {
  constexpr double least_share = 0.7;
  double all_m2 = 0;
  for (const Triangle& triangle : span) all_m2 += triangle.area();
  double clear_m2 = 0;
  double blocked_m2 = 0;
  for (const Triangle& triangle : span) {
    const Vec3 out = normal.value_or(triangle.normal());
    for (int i = 0; i < 3; ++i) {
      // The middles of the nine triangles that it can be cut into.
      for (const Vec3& weights : {Vec3(7, 1, 1), Vec3(4, 4, 1), Vec3(5, 2, 2)}) {
        const Vec3 point =
            (triangle[i] * weights.x + triangle[i + 1] * weights.y + triangle[i + 2] * weights.z) /
                9.0 +
            out * 1e-3;
        const auto is_air_before = [&] {
          const auto before = survey.sight().first_hit({point, out});
          return !before || before->shows() || view_along(survey, {point, out}) == View::front;
        };
        const bool is_clear = view_along(survey, {point, -out}) != View::front && is_air_before();
        (is_clear ? clear_m2 : blocked_m2) += triangle.area() / 9;
        if (clear_m2 > least_share * all_m2) return true;
        if (blocked_m2 > (1 - least_share) * all_m2) return false;
      }
    }
  }
  return false;
}

void for_each_eye_before(const Survey& survey, const Ground& ground, const Vec3& point,
                         const Vec3& normal, const EyeRange& range,
                         const std::function<bool(const Vec3&)>& look) {
  constexpr int directions = 48;
  constexpr double furthest_m = 60;

  const auto look_if_before = [&](const Vec3& eye) {
    return is_before(eye, point, normal) && look(eye);
  };
  if (for_each_eye(ground, point, normal, range, {}, look_if_before)) return;
  // Rings pass by some floor. Whatever floor the point itself can see has an eye over it.
  for (int i = 0; i < 2 * directions; ++i) {
    const Ray ray{point + normal * 1e-3, sphere_direction(i, 2 * directions), furthest_m};
    if (glm::dot(ray.direction, normal) < 0) continue;
    const auto hit = survey.sight().first_hit(ray);
    if (!hit || !hit->shows()) continue;
    const Vec3 near = hit->position + hit->normal * 0.4;
    const auto stand = ground.nearest(on_ground(near), 0.3, near.y - 3, near.y);
    if (stand && look_if_before(stand->eye(range.standing_m))) return;
  }
}

std::optional<Sighting> find_sighting(const Survey& survey, const Ground& ground, const Hole& hole,
                                      const Vec3& normal, const EyeRange& range, View enough,
                                      const std::function<bool(const Ray&)>& wanted) {
  const double clear_m = 4 * resolution_m(survey);
  constexpr double least_angle = radians(0.02);  // Half a pixel.
  size_t turn = 0;
  std::optional<Sighting> worst;
  const auto is_done = [&] { return worst && worst->view >= enough; };
  for (const Vec3& target : targets_in(hole, ground)) {
    const auto look = [&](const Vec3& eye) {
      Ray ray = ray_between(eye, target);
      ray.length -= clear_m;
      if (survey.sight().first_hit(ray)) return false;
      const View view = view_along(survey, {eye, ray.direction});
      if (view == View::front || (worst && view <= worst->view)) return false;
      if (!wanted(ray)) return false;
      worst = {ray, view};
      return is_done();
    };
    for_each_eye_before(survey, ground, target, normal, range, look);
    if (!is_done() && hole.kind == Hole::Kind::crack && !hole.torn)
      for_each_eye_in_plane(survey, ground, target, normal,
                            glm::normalize(hole.span[0][1] - hole.span[0][0]), range, look);
    // What is certainly there is worth a wider search.
    constexpr size_t most_spots = 150;
    const auto& spots = ground.spots;
    for (size_t i = turn++ % (spots.size() / most_spots + 1);
         hole.certain && !is_done() && i < spots.size(); i += spots.size() / most_spots + 1) {
      if (const Vec3 eye = spots[i].eye(range.standing_m);
          is_before(eye, target, normal) && glm::distance(eye, target) * least_angle < hole.width_m)
        look(eye);
    }
    if (is_done()) break;
  }
  return worst;
}

}  // namespace snag
