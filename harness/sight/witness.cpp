#include "harness/sight/witness.hpp"

namespace snag {
namespace {

/// Points to aim at, spread over a hole, and the most central first.
std::vector<Vec3> targets_in(const Hole& hole) {
  constexpr size_t most_triangles = 6;
  std::vector<Vec3> targets;
  if (hole.kind == Hole::Kind::crack) {
    const int count = std::clamp(ceil_to_int(hole.length_m / 0.5), 3, 9) | 1;
    for (int i = 0; i < count; ++i)
      targets.push_back(
          glm::mix(hole.span[0][0], hole.span[0][1], ((i + count / 2) % count + 0.5) / count));
    return targets;
  }
  for (size_t i = 0; i < hole.span.size(); i += hole.span.size() / most_triangles + 1) {
    const Triangle& triangle = hole.span[i];
    targets.push_back(triangle.centre());
    for (int corner = 0; corner < (hole.span.size() == 1 ? 3 : 1); ++corner)
      targets.push_back(glm::mix(triangle.centre(), triangle[corner], 0.7));
  }
  return targets;
}

/// A slit between thick blocks shows nothing but to an eye in its plane.
void for_each_eye_in_plane(const Survey& survey, const Vec3& point, const Vec3& normal,
                           const Vec3& along, const EyeRange& range,
                           const std::function<bool(const Vec3&)>& look) {
  constexpr int angles = 45;
  constexpr double furthest_m = 40;
  for (int i = 0; i < angles; ++i) {
    const Vec2 share = heading(pi * ((i * 17 + angles / 2) % angles + 0.5) / angles);
    Ray back{point, along * share.x + normal * share.y, furthest_m};
    if (view_along(survey, {point, -back.direction}) == View::front) continue;
    if (const auto screen = survey.sight().first_hit(back)) back.length = screen->distance_m;
    if (const auto eye = eye_along(survey.ground(), back, range); eye && look(*eye)) return;
  }
}

}  // namespace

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

void for_each_eye_before(const Survey& survey, const Vec3& point, const Vec3& normal,
                         const EyeRange& range, const std::function<bool(const Vec3&)>& look) {
  constexpr int directions = 48;
  constexpr double least_cosine = 0.03;
  constexpr double furthest_m = 60;
  const Ground& ground = survey.ground();
  const auto look_if_before = [&](const Vec3& eye) {
    return glm::dot(eye - point, normal) > least_cosine * glm::distance(eye, point) && look(eye);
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

std::optional<Sighting> find_sighting(const Survey& survey, const Hole& hole, const Vec3& normal,
                                      const EyeRange& range, View enough,
                                      const KnownHoles* others) {
  const double clear_m = 4 * resolution_m(survey);
  std::optional<Sighting> worst;
  const auto is_done = [&] { return worst && worst->view >= enough; };
  for (const Vec3& target : targets_in(hole)) {
    const auto look = [&](const Vec3& eye) {
      Ray ray = ray_between(eye, target);
      ray.length -= clear_m;
      if (survey.sight().first_hit(ray)) return false;
      const View view = view_along(survey, {eye, ray.direction});
      if (view == View::front || (worst && view <= worst->view)) return false;
      // Stopping short leaves out the pieces that are of this same hole.
      ray.length = std::max(0.0, ray.length - 4 * hole.reach_m - 0.05);
      if (others != nullptr && others->let_through(ray, &hole)) return false;
      worst = {{eye, ray.direction}, view};
      return is_done();
    };
    for_each_eye_before(survey, target, normal, range, look);
    if (!is_done() && hole.kind == Hole::Kind::crack)
      for_each_eye_in_plane(survey, target, normal,
                            glm::normalize(hole.span[0][1] - hole.span[0][0]), range, look);
    if (is_done()) break;
  }
  return worst;
}

}  // namespace snag
