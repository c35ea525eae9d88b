#include "harness/space/space.hpp"

namespace snag {
namespace {

/// A room may lack one of its four walls, which from near by fills well over a quarter of the view.
constexpr double least_walled_share = 0.6;
/// From an opening, flat ground fills half of what lies ahead, and a room nearly all.
constexpr double least_built_share = 0.7;
/// Faces nearer than this along a ray are back to back, as where two blocks touch.
constexpr double coincident_m = 1e-3;

/// Spread evenly over the sphere from the top down, and turned off the axes, along which seams run.
template <size_t count>
const std::array<Vec3, count>& directions() {
  static const auto all = [] {
    std::array<Vec3, count> result{};
    for (size_t i = 0; i < count; ++i)
      result[i] = transformed(placement(Vec3(0), 0.37), sphere_direction(i, count));
    return result;
  }();
  return all;
}

bool is_built(const Face& face) { return face.part->role != Role::prop; }

/// A ray that starts in the air enters each thing before it leaves it. So one that has ever left
/// more than it has entered began inside, however many blocks overlap along the way. None
/// where it only starts at faces back to back: a thin wall, or a block against a sheet.
std::optional<Space::Burial> burial_along(const RayScene& drawn, const Ray& ray,
                                          const FaceFilter& wanted) {
  std::vector<std::pair<double, const Face*>> met;
  std::ignore = drawn.first_hit(ray, [&](const Face& face) {
    const Triangle triangle = face.triangle();
    const Vec3 normal = triangle.area_vector();
    if (!wanted || wanted(face))
      met.emplace_back(glm::dot(triangle[0] - ray.origin, normal) / glm::dot(ray.direction, normal),
                       &face);
    return false;
  });
  std::erase_if(met, [](const auto& hit) { return !std::isfinite(hit.first); });
  std::ranges::sort(met);
  met.erase(std::unique(met.begin(), met.end()), met.end());
  int depth = 0;
  bool one_sided = false;
  for (size_t i = 0; i < met.size(); ++i) {
    const bool leaves = glm::dot(met[i].second->triangle().area_vector(), ray.direction) > 0;
    depth += leaves ? -1 : 1;
    if (leaves) one_sided = !met[i].second->two_sided;
    if (depth < 0 && (i + 1 == met.size() || met[i + 1].first > met[i].first + coincident_m))
      return one_sided ? Space::Burial::by_one_sided : Space::Burial::by_double_sided;
  }
  const auto is_left = [&](const auto& hit) {
    return hit.first < met[0].first + coincident_m &&
           glm::dot(hit.second->triangle().area_vector(), ray.direction) > 0;
  };
  return std::ranges::any_of(met, is_left) ? std::nullopt : std::optional(Space::Burial::none);
}

/// What the rays from a point meet first, as shares of them all.
struct Outlook {
  double faces = 0;               ///< That are drawn on this side.
  double backs = 0;               ///< That are not.
  double double_sided_backs = 0;  ///< Among `faces`.
};

template <typename Wanted>
Outlook outlook(const RayScene& drawn, const Vec3& point, const Wanted& wanted) {
  Outlook sum;
  double count = 0;
  for (const Vec3& direction : directions<96>()) {
    if (!wanted(direction)) continue;
    ++count;
    const auto hit = drawn.first_hit({point, direction}, is_built);
    if (!hit) continue;
    const bool shows =
        hit->shows() || drawn.first_shown({point, direction, hit->distance_m + coincident_m});
    ++(shows ? sum.faces : sum.backs);
    sum.double_sided_backs += hit->behind && hit->shows() ? 1 : 0;
  }
  return {sum.faces / count, sum.backs / count, sum.double_sided_backs / count};
}

std::optional<Hit> floor_under(const RayScene& drawn, const Vec3& point) {
  return drawn.first_hit({point, -up}, is_built);
}

}  // namespace

Space::Burial Space::burial(const Vec3& point, const FaceFilter& wanted) const {
  // Upwards only: ground that runs on under a block is a front like any other.
  constexpr size_t votes = 9;
  size_t clear = 0;
  size_t buried = 0;
  size_t one_sided = 0;
  for (size_t i = 0; i < votes && 2 * std::max(clear, buried) < votes; ++i) {
    const auto vote = burial_along(drawn_, {point, directions<2 * votes>()[i]}, wanted);
    if (!vote) continue;
    ++(vote == Burial::none ? clear : buried);
    one_sided += vote == Burial::by_one_sided ? 1 : 0;
  }
  if (clear >= buried) return Burial::none;
  return 2 * one_sided > buried ? Burial::by_one_sided : Burial::by_double_sided;
}

bool Space::is_in_an_open_block(const Vec3& point) const {
  constexpr int headings = 12;
  const auto meets_a_back = [&](const Vec3& way) {
    const auto hit = drawn_.first_hit({point, way}, is_built);
    return hit && !hit->shows() &&
           !drawn_.first_shown({point, way, hit->distance_m + coincident_m});
  };
  if (!meets_a_back(up) && !meets_a_back(-up)) return false;
  // Round a floor or a ceiling that is only flipped, the walls still face in.
  int backs = 0;
  for (int i = 0; i < headings; ++i)
    backs += meets_a_back(at_height(heading(2 * pi * (i + 0.37) / headings), 0)) ? 1 : 0;
  return 3 * backs >= headings;
}

double Space::enclosure(const Vec3& point) const {
  constexpr int headings = 48;
  const auto meets = [&](const Vec3& way) { return drawn_.first_hit({point, way}).has_value(); };
  double all_round = 0;
  double level = 0;
  for (int i = 0; i < headings; ++i) {
    all_round += meets(directions<headings>()[i]) ? 1 : 0;
    level += meets(at_height(heading(2 * pi * (i + 0.37) / headings), 0)) ? 1 : 0;
  }
  return std::min(all_round, level) / headings;
}

std::optional<Hit> Space::roof_over(const Vec3& point) const {
  return drawn_.first_hit({point, up}, is_built);
}

Place Space::at(const Vec3& point) const {
  const auto floor = floor_under(drawn_, point);
  const Burial buried = burial(
      point, [](const Face& face) { return is_built(face) && face.part->role != Role::water; });
  if (buried == Burial::by_one_sided) return Place::solid;
  // A double-sided house may well face outwards, but it has a floor that faces up and a way in.
  if (buried == Burial::by_double_sided && (!floor || floor->behind || enclosure(point) == 1))
    return Place::solid;
  const auto is_sideways = [](const Vec3& way) { return way.y > -0.1 && way.y < 0.5; };
  if (roof_over(point)) {
    const Outlook walls = outlook(drawn_, point, is_sideways);
    if (walls.faces >= least_walled_share) return Place::room;
  }
  return floor ? Place::outdoors : Place::nothing;
}

Place Space::beyond(const Vec3& opening, const Vec3& way) const {
  // Far enough out to be clear of a sill, or of a floor that runs on under the wall.
  constexpr double stride_m = 0.8;
  const Vec3 point = opening + way * (2 * coincident_m);
  const Outlook ahead =
      outlook(drawn_, point, [&](const Vec3& direction) { return glm::dot(direction, way) > 0.2; });
  const auto far_side = drawn_.first_hit({point, way, 2 * stride_m}, is_built);
  const Vec3 out = point + way * (far_side ? far_side->distance_m / 2 : stride_m);
  const auto floor = floor_under(drawn_, out);
  const double backs = ahead.backs + (floor && !floor->behind ? 0 : ahead.double_sided_backs);
  if (backs > 0.5) return Place::solid;
  // In a block among blocks, each back has a neighbour's front on it.
  if (ahead.faces >= least_built_share && burial(out, is_built) == Burial::by_one_sided)
    return Place::solid;
  if (ahead.faces >= least_built_share && (way.y < -0.5 || roof_over(out))) return Place::room;
  return floor && floor->shows() ? Place::outdoors : Place::nothing;
}

}  // namespace snag
