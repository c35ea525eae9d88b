#include "harness/sight/loops.hpp"

#include <map>

#include "harness/sight/spanning.hpp"

namespace snag {
namespace {

/// How much of a span has a face that looks the same way within `near_m` of it.
double filled_share(const Survey& survey, const std::vector<Triangle>& span, const Vec3& normal,
                    double near_m) {
  double filled_m2 = 0;
  for (const Triangle& triangle : span) {
    const auto filler = survey.sight().first_hit(
        {triangle.centre() + normal * near_m, -normal, 2 * near_m},
        [&](const Face& face) { return glm::dot(face.triangle().normal(), normal) > 0.9; });
    filled_m2 += filler ? triangle.area() : 0;
  }
  return filled_m2 / area_of(span);
}

}  // namespace

std::vector<Loop> loops_of(const std::vector<Rim>& rims) {
  std::multimap<uint32_t, const Rim*> unused;
  for (const Rim& rim : rims) unused.emplace(rim.from_id, &rim);
  std::vector<Loop> loops;
  while (!unused.empty()) {
    Loop path;
    std::map<uint32_t, size_t> places;
    for (auto next = unused.begin(); next != unused.end();) {
      const Rim* rim = next->second;
      unused.erase(next);
      places.emplace(rim->from_id, path.size());
      path.push_back(rim);
      if (const auto met = places.find(rim->to_id); met != places.end()) {
        const size_t first = met->second;
        loops.emplace_back(path.begin() + static_cast<std::ptrdiff_t>(first), path.end());
        for (const Rim* done : loops.back()) places.erase(done->from_id);
        path.resize(first);
      }
      next = unused.find(rim->to_id);
    }
    if (!path.empty()) loops.push_back(path);  // Copies of a face can leave a way unclosed.
  }
  return loops;
}

std::optional<Opening> hole_in(const Survey& survey, const Loop& loop) {
  if (loop.back()->to_id != loop.front()->from_id) return std::nullopt;
  std::vector<Vec3> corners;
  std::vector<const Face*> sides;
  Vec3 area{0};
  for (const Rim* rim : loop) {
    corners.push_back(rim->from);
    sides.push_back(rim->face);
    area += glm::cross(rim->to - loop[0]->from, rim->from - loop[0]->from);
  }
  if (glm::length(area) < 1e-9) return std::nullopt;
  const Vec3 normal = glm::normalize(area);  // The face that is missing ran the other way round.
  double length_m = 0;
  double inset_m = 0;
  double folded_m = 0;
  double thickness_m = 0;
  for (const Rim* rim : loop) {
    const double own_m = glm::distance(rim->from, rim->to);
    const double cosine = glm::dot(rim->face->triangle().normal(), normal);
    length_m += own_m;
    inset_m += cosine > 0.5 ? own_m : 0;
    folded_m += cosine < -0.9 ? own_m : 0;
    thickness_m = std::max(thickness_m, std::abs(glm::dot(rim->from - loop[0]->from, normal)));
  }
  // The border of a sheet is a loop too, but what would close it is the sheet itself.
  if (folded_m > 0.4 * length_m) return std::nullopt;
  auto opening = opening_of(without_straight_corners(corners), normal, sides);
  // A crack that bends goes round much, and opens little. Its lips measure it.
  const double mean_width_m = glm::length(area) / length_m;
  if (!opening || (opening->hole.length_m > widest_hole_m && !opening->triangle) ||
      thickness_m > 0.5 * opening->hole.width_m + 1e-3 ||
      mean_width_m < 0.2 * opening->hole.width_m)
    return std::nullopt;
  opening->hole.torn = true;
  opening->torn_share = 1;
  opening->inset = inset_m > 0.2 * length_m;
  opening->hole.certain = opening->inset || opening->corners == 3;
  // Round a shrunken face, the loop's span is not all hole.
  const auto span = span_of(without_straight_corners(corners));
  const double near_m = std::min(0.02, opening->hole.width_m / 10) + thickness_m / 2;
  if (filled_share(survey, span, normal, near_m) >= 0.2) return std::nullopt;
  if (opening->hole.kind == Hole::Kind::crack) {
    // Every tenth of a millimetre counts here, so no corner is left out.
    const auto aside = [&](const Vec3& corner) { return glm::dot(corner, opening->across); };
    const auto [left, right] = std::ranges::minmax(corners, {}, aside);
    opening->hole.width_m = aside(right) - aside(left);
    return opening;
  }
  const bool is_flat_enough = area_of(span) < glm::length(area);  // `area` is twice its shadow.
  return is_flat_enough ? opening : std::nullopt;
}

std::optional<Hole> bent_hole_in(const Survey& survey, const Loop& loop) {
  constexpr size_t most_rims = 5000;  // A longer loop is the border of a whole level.
  if (loop.size() > most_rims || loop.back()->to_id != loop.front()->from_id) return std::nullopt;
  std::vector<Vec3> corners;
  std::vector<const Face*> sides;
  for (const Rim* rim : loop) {
    corners.push_back(rim->from);
    sides.push_back(rim->face);
  }
  std::ranges::reverse(corners);  // The faces that are missing ran the other way round.
  Hole hole{.span = least_span(without_straight_corners(corners)),
            .reach_m = 0.02,
            .parts = parts_of(sides),
            .torn = true};
  const double all_m2 = area_of(hole.span);
  // The border of a sheet is a loop too, but what would close it is the sheet itself.
  std::erase_if(hole.span, [&](const Triangle& one) {
    return survey.sight().nearest(one.centre(), 0.01).has_value();
  });
  const double open_m2 = area_of(hole.span);
  if (open_m2 <= 0.8 * all_m2) return std::nullopt;
  std::ranges::stable_sort(hole.span, std::greater{},
                           [](const Triangle& one) { return one.area(); });
  const Triangle& largest = hole.span[0];
  double astray_m2 = 0;
  for (const Triangle& one : hole.span) {
    if (std::abs(glm::dot(one.centre() - largest[0], largest.normal())) > widest_crack_m)
      astray_m2 += one.area();
  }
  if (astray_m2 < 0.1 * open_m2) return std::nullopt;
  double round_m = 0;
  for (const Rim* rim : loop) round_m += glm::distance(rim->from, rim->to);
  if (4 * open_m2 / round_m < widest_crack_m) return std::nullopt;  // It is a crack that bends.
  measure_span(hole);
  return hole;
}

}  // namespace snag
