#include "harness/sight/horizon.hpp"

namespace snag {

std::optional<WorldsEdge> edge_passed_by(const Survey& survey, const Ray& ray) {
  constexpr int strides = 32;
  constexpr double near_m = 5;
  const RayScene& sight = survey.sight();
  const double across = glm::length(on_ground(ray.direction));
  if (across < 1e-3 || sight.first_hit(ray)) return std::nullopt;
  const Ray track{at_height(on_ground(ray.origin), sight.bounds().max.y + 1),
                  at_height(on_ground(ray.direction) / across, 0)};
  const auto top_at = [&](double along_m) { return sight.first_hit({track.at(along_m), -up}); };
  const double stride_m = sight.bounds().grown(2).exit_m(track) / strides;
  double edge_m = stride_m * strides;
  while (edge_m > stride_m / 2 && !top_at(edge_m)) edge_m -= stride_m;
  for (int halves = 2; halves <= 256; halves *= 2)
    edge_m += top_at(edge_m + stride_m / halves) ? stride_m / halves : 0;
  const auto last = top_at(edge_m);
  if (!last || last->position.y > ray.at(edge_m / across).y + 0.05) return std::nullopt;
  WorldsEdge edge{*last, edge_m < near_m};
  for (int i = 0; i * 0.2 < near_m && !edge.within_reach; ++i)
    edge.within_reach = !survey.ground().over(on_ground(track.at(edge_m - i * 0.2))).empty();
  return edge;
}

}  // namespace snag
