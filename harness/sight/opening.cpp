#include "harness/sight/opening.hpp"

#include <map>

namespace snag {

std::vector<const Part*> parts_of(const std::vector<const Face*>& faces) {
  std::map<const Part*, int> counts;
  for (const Face* face : faces) ++counts[face->part];
  std::vector<const Part*> parts;
  parts.reserve(counts.size());
  for (const auto& [part, count] : counts) parts.push_back(part);
  std::ranges::stable_sort(parts, std::greater{}, [&](const Part* part) { return counts[part]; });
  return parts;
}

std::optional<Opening> opening_of(const std::vector<Vec3>& corners, const Vec3& normal,
                                  std::vector<const Face*> sides) {
  constexpr double margin_m = 0.005;
  if (corners.size() < 3) return std::nullopt;
  Opening opening{.hole = {.span = span_of(corners), .reach_m = margin_m, .parts = parts_of(sides)},
                  .normal = normal,
                  .triangle = corners.size() == 3,
                  .corners = corners.size()};
  opening.sides = std::move(sides);
  if (opening.hole.span.empty() || !opening.hole.span[0].has_area()) return std::nullopt;
  Hole& hole = opening.hole;
  const Vec3 along = measure_span(hole);
  if (hole.width_m > widest_crack_m || hole.length_m < 3 * hole.width_m) return opening;
  const auto [first, last] =
      std::ranges::minmax(corners, {}, [&](const Vec3& corner) { return glm::dot(corner, along); });
  const auto level_with = [&](const Vec3& end) {
    return hole.position + along * glm::dot(end - hole.position, along);
  };
  hole = crack_between(level_with(first), level_with(last), -normal * 0.002, hole.width_m);
  hole.parts = parts_of(opening.sides);
  opening.across = glm::cross(normal, along);
  opening.triangle = false;
  return opening;
}

std::optional<Opening> opening_round(const Feeler& feeler, const Vec3& point, const Vec3& normal,
                                     const Vec3& along) {
  auto outline = feeler.outline(point, normal, along);
  if (!outline) return std::nullopt;
  auto opening = opening_of(outline->corners, normal, std::move(outline->sides));
  if (!opening) return std::nullopt;
  opening->closed = outline->open_share < 0.01;
  opening->triangle = opening->triangle && opening->closed;
  double round_m = 0;
  for (size_t i = 0; i < outline->corners.size(); ++i) {
    const Vec3& from = outline->corners[i];
    const Vec3& to = outline->corners[(i + 1) % outline->corners.size()];
    round_m += glm::distance(from, to);
    if (feeler.is_on_a_rim(glm::mix(from, to, 0.3)) && feeler.is_on_a_rim(glm::mix(from, to, 0.7)))
      opening->torn_share += glm::distance(from, to);
  }
  opening->torn_share /= round_m;
  // One slice through rough stone is narrower in places than the way through is.
  if (opening->corners > most_plain_corners) opening->hole.reach_m = widest_crack_m;
  return opening;
}

std::vector<Opening> without_repeats(std::vector<Opening> openings) {
  const auto key = [](const Opening& opening) {
    const Hole& hole = opening.hole;
    const glm::ivec3 place(glm::floor(hole.position * 100.0 + 0.37));
    return std::array{place.x, place.y, place.z, round_to_int(hole.length_m * 20),
                      round_to_int(2 * glm::dot(opening.normal, Vec3(1, 2, 4)))};
  };
  std::ranges::stable_sort(openings, {}, [&](const Opening& opening) {
    return std::tuple(key(opening), !opening.hole.torn, !opening.inset);
  });
  const auto same = [&](const Opening& a, const Opening& b) { return key(a) == key(b); };
  openings.erase(std::unique(openings.begin(), openings.end(), same), openings.end());
  return openings;
}

}  // namespace snag
