#include "harness/sight/horizon.hpp"

namespace snag {
namespace {

/// The last ground under an escaping ray, on the way out from its eye.
std::optional<WorldsEdge> edge_passed_by(const Survey& survey, const Ray& ray) {
  constexpr double near_m = 1.5;
  const Ray track{ray.origin, glm::normalize(without(ray.direction, up))};
  const double slope = ray.direction.y / glm::length(on_ground(ray.direction));
  const auto ground_at = [&](double along_m) {
    return survey.drawn().first_hit({track.at(along_m) + up * (slope * along_m), -up});
  };
  auto last = ground_at(0);
  double edge_m = 0;
  double stride_m = 0.25;
  for (bool growing = true; last && stride_m > 0.01; stride_m *= growing ? 1.5 : 0.5) {
    const auto next = ground_at(edge_m + stride_m);
    growing = growing && next;
    if (!next) continue;
    last = next;
    edge_m += stride_m;
  }
  if (!last) return std::nullopt;
  const Vec3& place = last->position;
  return WorldsEdge{
      *last, ray,
      survey.ground().nearest(on_ground(place), near_m, place.y - 1, place.y + 1).has_value()};
}

}  // namespace

std::optional<WorldsEdge> find_worlds_edge(const Survey& survey, const KnownHoles& known,
                                           const EyeRange& range) {
  constexpr size_t most_spots = 2000;
  constexpr int headings = 16;
  const auto& spots = survey.ground().spots;
  const size_t stride = spots.size() / most_spots + 1;
  // Less than two degrees below the horizon, the end of the ground passes for the horizon itself.
  for (const double dip : {radians(45), radians(20), radians(8), radians(2)}) {
    const auto edges = parallel_gather<WorldsEdge>(spots.size() / stride, [&](size_t i, auto& out) {
      for (int h = 0; h < headings; ++h) {
        const Ray ray{
            spots[i * stride].eye(range.standing_m),
            at_height(heading(2 * pi * (h + 0.37) / headings) * std::cos(dip), -std::sin(dip))};
        if (survey.drawn().first_hit(ray) || !escapes(survey, ray) || known.let_through(ray))
          continue;
        if (const auto edge = edge_passed_by(survey, ray)) return out.push_back(*edge);
      }
    });
    if (edges.empty()) continue;
    const auto near = std::ranges::find(edges, true, &WorldsEdge::within_reach);
    return near != edges.end() ? *near : edges.front();
  }
  return std::nullopt;
}

}  // namespace snag
