#include <map>
#include <set>

#include "harness/core/groups.hpp"
#include "harness/sight/holes.hpp"
#include "harness/sight/missing_floor.hpp"

namespace snag {
namespace {

struct Extent {
  double low = infinity;
  double high = -infinity;

  [[nodiscard]] double size() const { return high - low; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
};

Extent extent_along(const std::vector<Vec3>& points, const Vec3& axis) {
  Extent extent;
  for (const Vec3& point : points)
    extent = {std::min(extent.low, glm::dot(point, axis)),
              std::max(extent.high, glm::dot(point, axis))};
  return extent;
}

struct Slab {
  Vec3 middle;
  double width_m, length_m, thickness_m;

  /// Least for a snug box that lies in the plane of the hole.
  [[nodiscard]] double bulk() const {
    return (width_m + 0.01) * (length_m + 0.01) *
           (thickness_m + (thickness_m > width_m ? 100 : 0.05));
  }
};

/// The flattest box that has `edge` for one of its sides.
Slab fit_slab(const std::vector<Vec3>& points, const Vec3& edge) {
  const Vec3 first = perpendicular(edge);
  const Vec3 second = glm::cross(edge, first);
  Vec3 normal = first;
  double thinnest_m = infinity;
  for (int angle = 0; angle < 180; ++angle) {
    const Vec3 tried = first * std::cos(radians(angle)) + second * std::sin(radians(angle));
    if (const double size_m = extent_along(points, tried).size(); size_m < thinnest_m - 1e-9) {
      thinnest_m = size_m;
      normal = tried;
    }
  }
  const Vec3 across = glm::cross(edge, normal);
  const Extent along_edge = extent_along(points, edge);
  const Extent along_across = extent_along(points, across);
  return {edge * along_edge.middle() + across * along_across.middle() +
              normal * extent_along(points, normal).middle(),
          std::min(along_edge.size(), along_across.size()),
          std::max(along_edge.size(), along_across.size()), thinnest_m};
}

/// The least of the boxes that lie along the commonest directions among `edges`.
Slab fit_slab(const std::vector<Vec3>& points, const std::vector<Vec3>& edges) {
  constexpr size_t most_tried = 4;
  std::vector<Vec3> ways;  // Each as long as all the edges that run that way.
  for (const Vec3& edge : edges) {
    const auto same = std::ranges::find_if(ways, [&](const Vec3& way) {
      return std::abs(glm::dot(way, edge)) > 0.999 * glm::length(way) * glm::length(edge);
    });
    if (same == ways.end())
      ways.push_back(edge);
    else
      *same += glm::normalize(*same) * glm::length(edge);
  }
  std::ranges::stable_sort(ways, std::greater{}, [](const Vec3& way) { return glm::length(way); });
  std::vector<Slab> slabs;
  for (size_t i = 0; i < std::min(ways.size(), most_tried); ++i)
    slabs.push_back(fit_slab(points, glm::normalize(ways[i])));
  return std::ranges::min(slabs, {}, &Slab::bulk);
}

/// How far a thin gap runs from its throat, until it closes or the faces beside it end.
double run_m(const Survey& survey, const Throat& throat, const Vec3& way) {
  double distance_m = 0;
  for (;;) {
    const double stride_m = std::max(throat.width_m / 8, distance_m / 200);
    const Vec3 point = throat.middle + way * (distance_m + stride_m);
    const auto nearest = survey.sight().nearest(point, throat.width_m);
    if (nearest && nearest->distance_m < 0.3 * throat.width_m)
      return distance_m + stride_m + nearest->distance_m;
    const bool has_two_sides = nearest && survey.sight().nearest(2.0 * point - nearest->position,
                                                                 1.6 * nearest->distance_m);
    if (!has_two_sides) return std::max(0.0, distance_m - 0.6 * throat.width_m);
    distance_m += stride_m;
  }
}

void measure_thin(const Survey& survey, Hole& hole, std::vector<Crossing> crossings) {
  std::ranges::stable_sort(crossings, {},
                           [](const Crossing& crossing) { return crossing.throat->width_m; });
  const Crossing& typical = crossings[crossings.size() / 2];
  const Throat& throat = *typical.throat;
  const double ahead_m = run_m(survey, throat, throat.along);
  const double behind_m = run_m(survey, throat, -throat.along);
  const double straight_m = ahead_m + behind_m;
  if (crossings.size() < 3 || straight_m > 0.8 * hole.length_m || hole.length_m < 0.3) {
    hole.length_m = straight_m;
    hole.position = typical.position + throat.along * ((ahead_m - behind_m) / 2);
  } else {  // It bends, or goes round a piece: stay on it.
    hole.position = middle_of(crossings).position;
  }
  hole.width_m = throat.width_m;
  hole.length_m = std::max(hole.length_m, hole.width_m);
  hole.thin = true;
}

double floor_share(const Survey& survey, const std::vector<Crossing>& crossings) {
  constexpr size_t most_spots = 2000;
  constexpr size_t most_targets = 6;
  const auto& spots = survey.ground().spots;
  double tried = 0;
  double seeing = 0;
  for (size_t s = 0; s < spots.size(); s += spots.size() / most_spots + 1) {
    ++tried;
    for (size_t c = 0; c < crossings.size(); c += crossings.size() / most_targets + 1) {
      Ray ray = ray_between(spots[s].eye(EyeRange().standing_m), crossings[c].position);
      if (!crossings[c].meets_a_face) ray.length = infinity;
      if (!escapes(survey, ray)) continue;
      ++seeing;
      break;
    }
  }
  return std::max(seeing, 0.5) / tried;  // Some eye does see it.
}

std::vector<const Part*> by_weight(const std::map<const Part*, double>& weights) {
  std::vector<const Part*> parts;
  parts.reserve(weights.size());
  for (const auto& [part, weight] : weights) parts.push_back(part);
  std::ranges::stable_sort(parts, std::greater{},
                           [&](const Part* part) { return weights.at(part); });
  return parts;
}

}  // namespace

Hole measure_hole(const Survey& survey, const std::vector<Crossing>& crossings,
                  const std::vector<Leak::Rim>& rims) {
  Hole hole;
  const auto most = [&](const auto& has) {
    return 2 * static_cast<size_t>(std::ranges::count_if(crossings, has)) > crossings.size();
  };
  hole.flipped = most([](const Crossing& crossing) { return crossing.flipped != nullptr; });
  hole.past_rock = most([](const Crossing& crossing) { return crossing.rock != nullptr; });
  hole.shows_void = !std::ranges::all_of(crossings, &Crossing::meets_a_face);

  std::vector<Vec3> outline;
  std::vector<Vec3> on_surface;
  std::map<const Part*, double> weights;
  std::vector<Vec3> edges;
  const auto add_edge = [&](const Vec3& from, const Vec3& to, const Part* part, double weight) {
    outline.insert(outline.end(), {from, to});
    weights[part] += weight * glm::distance(from, to);
    if (from != to) edges.push_back(to - from);
  };
  std::vector<Crossing> thin;
  std::set<const Face*> flipped;
  for (const Crossing& crossing : crossings) {
    hole.bounds.add(crossing.position);
    if (crossing.rock != nullptr && !crossing.throat) on_surface.push_back(crossing.position);
    if (hole.flipped && crossing.flipped != nullptr) flipped.insert(crossing.flipped);
    if (!crossing.throat) continue;
    thin.push_back(crossing);
    for (const Part* side : crossing.throat->sides) weights[side] += 1;
  }
  for (const Face* face : flipped) {
    const Triangle triangle = face->triangle();
    const auto side = [&](int i) { return glm::distance(triangle[i], triangle[i + 1]); };
    for (int i = 0; i < 3; ++i) {
      // A box fitted to a quad's diagonal would be too large.
      if (side(i) < std::max(side(i + 1), side(i + 2)) || side(i) == side(i + 1))
        add_edge(triangle[i], triangle[i + 1], face->part, 1e6);
    }
  }
  if (!hole.flipped) {
    for (const Leak::Rim& rim : rims) add_edge(rim.from, rim.to, rim.part, 1);
  }
  const bool has_outline = !outline.empty();
  for (const Crossing& crossing : crossings) {
    if (!has_outline || crossing.throat || crossing.rock != nullptr)
      outline.push_back(crossing.position);
    if (const auto nearest =
            has_outline ? std::nullopt : survey.sight().nearest(crossing.position, 2))
      weights[nearest->face->part] += 0.1;
  }
  if (edges.empty())
    edges = {thin.empty() ? perpendicular(crossings[0].ray.direction) : thin[0].throat->along};
  Slab slab = fit_slab(outline, edges);
  const bool is_thin = 4 * thin.size() >= 3 * crossings.size();
  if (!is_thin && !hole.flipped && !hole.past_rock) {
    const MissingFloor floor = missing_floor(survey, middle_of(crossings));
    if (floor.area_m2 > 1.5 * slab.width_m * slab.length_m + 1) {
      outline = floor.outline;
      slab = fit_slab(outline, floor.edges);
    }
  }
  hole.position = slab.middle;
  hole.width_m = slab.width_m;
  hole.length_m = slab.length_m;
  for (const Vec3& point : outline) hole.bounds.add(point);

  if (is_thin) {
    measure_thin(survey, hole, thin);
  } else if (const auto rock =
                 on_surface.empty() ? std::nullopt : survey.bare_rock().nearest(hole.position, 1)) {
    hole.position = rock->position;
  }
  hole.parts = by_weight(weights);
  const auto& witnesses = is_thin ? thin : crossings;
  hole.sight_line =
      std::ranges::min_element(witnesses, {}, [&](const Crossing& crossing) {
        // Near the middle, from a few paces away.
        return glm::distance(crossing.position, hole.position) +
               0.2 * std::abs(glm::distance(crossing.position, crossing.ray.origin) - 3);
      })->ray;
  hole.floor_share = floor_share(survey, crossings);
  return hole;
}

}  // namespace snag
