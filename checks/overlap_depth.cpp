#include "checks/overlap_depth.hpp"

namespace snag {
namespace {

constexpr double graze_m = 0.002;

using Span = std::pair<double, double>;

Span span_of(const Model& model, const Vec3& way) {
  Span span{infinity, -infinity};
  for (const Thing* thing : model.things) {
    for (const Triangle& triangle : thing->triangles) {
      for (const Vec3& corner : triangle.corners)
        span = {std::min(span.first, glm::dot(corner, way)),
                std::max(span.second, glm::dot(corner, way))};
    }
  }
  return span;
}

/// Where a ray is inside each of two models: from a front to the back that answers it.
std::array<std::vector<Span>, 2> solids_along(const Survey& survey, const Ray& ray,
                                              const std::array<size_t, 2>& models) {
  std::array<std::vector<std::tuple<double, bool, const Face*>>, 2> met;
  const Things& things = survey.things();
  std::ignore = survey.drawn().first_hit(ray, [&](const Face& face) {
    const Thing* thing = things.of(face);
    if (thing == nullptr || (thing->model != models[0] && thing->model != models[1])) return false;
    const Triangle triangle = face.triangle();
    const double closing = glm::dot(ray.direction, triangle.area_vector());
    if (closing != 0)
      met[thing->model == models[0] ? 0 : 1].emplace_back(
          glm::dot(triangle[0] - ray.origin, triangle.area_vector()) / closing, closing > 0, &face);
    return false;
  });
  std::array<std::vector<Span>, 2> solids;
  for (size_t i = 0; i < 2; ++i) {
    std::ranges::sort(met[i]);
    met[i].erase(std::unique(met[i].begin(), met[i].end()), met[i].end());
    std::vector<double> entries;
    for (const auto& [distance_m, leaves, face] : met[i]) {
      if (!leaves) {
        entries.push_back(distance_m);
      } else if (!entries.empty()) {
        solids[i].emplace_back(entries.back(), distance_m);
        entries.pop_back();
      }
    }
  }
  return solids;
}

/// Sliding along `way`, or against it.
std::optional<Parting> parting_along(const Survey& survey, const Model& first, const Model& second,
                                     const Vec3& way, const Vec3& side) {
  constexpr int rows = 24;
  const std::array axes{side, glm::cross(way, side), way};
  std::array<Span, 3> both;
  for (size_t i = 0; i < 3; ++i) {
    const Span a = span_of(first, axes[i]);
    const Span b = span_of(second, axes[i]);
    both[i] = {std::max(a.first, b.first), std::min(a.second, b.second)};
    if (both[i].second < both[i].first + graze_m) return Parting{};
    if (i == 2) both[i] = {std::min(a.first, b.first) - 0.01, std::max(a.second, b.second) + 0.01};
  }
  std::vector<Span> caught;  // The slides that leave them in each other.
  std::vector<Vec3> shared;
  for (int cell = 0; cell < rows * rows; ++cell) {
    const int row = cell / rows;
    const Ray ray{axes[0] * std::lerp(both[0].first, both[0].second, (cell % rows + 0.47) / rows) +
                      axes[1] * std::lerp(both[1].first, both[1].second, (row + 0.53) / rows) +
                      way * both[2].first,
                  way, both[2].second - both[2].first};
    const auto [own, others] =
        solids_along(survey, ray, {first.things[0]->model, second.things[0]->model});
    for (const Span& a : own) {
      for (const Span& b : others) {
        caught.emplace_back(b.first - a.second, b.second - a.first);
        const Span common{std::max(a.first, b.first), std::min(a.second, b.second)};
        if (common.second > common.first + graze_m)
          shared.push_back(ray.at((common.first + common.second) / 2));
      }
    }
  }
  if (shared.empty()) return std::nullopt;
  std::ranges::sort(caught);
  Span run = caught[0];
  for (const Span& span : caught) {
    if (span.first <= run.second)
      run.second = std::max(run.second, span.second);
    else if (run.second <= 0)
      run = span;
  }
  Box box;
  for (const Vec3& point : shared) box.add(point);
  return Parting{way * (run.second < -run.first ? run.second : run.first),
                 std::ranges::min(shared, {}, [&](const Vec3& point) {
                   return glm::distance(point, box.centre());
                 })};
}

/// The level way that its largest upright face looks.
Vec3 facing(const Model& model) {
  Vec3 widest{1e-9, 0, 0};
  for (const Triangle& triangle : model.things[0]->triangles) {
    const Vec3 level = without(triangle.area_vector(), up);
    if (glm::length(level) > 1.001 * glm::length(widest)) widest = level;
  }
  return glm::normalize(widest);
}

}  // namespace

std::optional<Parting> parting_of(const Survey& survey, const Model& first, const Model& second) {
  std::vector<Vec3> ways;
  const Vec3 apart = without(first.bounds.centre() - second.bounds.centre(), up);
  for (const Vec3& way :
       {facing(first), facing(second), glm::normalize(apart + Vec3(1e-9, 0, 0))}) {
    for (const Vec3& turned : {way, glm::cross(up, way)}) {
      if (std::ranges::none_of(
              ways, [&](const Vec3& other) { return std::abs(glm::dot(other, turned)) > 0.999; }))
        ways.push_back(turned);
    }
  }
  ways.push_back(up);
  std::optional<Parting> best;
  for (const Vec3& way : ways) {
    // Along a way in which either is open, such as up through a crate with no bottom, none is
    // found.
    const auto parting = parting_along(survey, first, second, way, way == up ? ways[0] : up);
    if (parting && parting->move == Vec3(0)) return std::nullopt;
    if (parting && (!best || glm::length(parting->move) < glm::length(best->move) - 1e-4))
      best = parting;
  }
  return best;
}

}  // namespace snag
