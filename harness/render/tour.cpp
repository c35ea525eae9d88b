#include "harness/render/tour.hpp"

#include <fmt/format.h>

#include <set>

namespace snag {
namespace {

constexpr double eye_m = 1.6;

/// High for a view that is deep, varied and not pressed against a wall.
double interest(const Survey& survey, const Camera& camera) {
  double depth = 0;
  double cramped = 0;
  std::set<std::pair<const Part*, int>> surfaces;
  for (const double y : {-0.5, 0.0, 0.4}) {
    for (const double x : {-0.8, -0.4, 0.0, 0.4, 0.8}) {
      const auto hit = survey.drawn().first_shown(camera.ray({x, y}));
      if (!hit) continue;
      depth += std::sqrt(std::min(hit->distance_m, 16.0));
      cramped += std::max(0.0, 1.3 - hit->distance_m);
      surfaces.emplace(hit->face->part, round_to_int(2 * glm::dot(hit->position, hit->normal)));
    }
  }
  return (depth + static_cast<double>(surfaces.size())) / (1 + cramped);
}

/// From 0 for the same view to 1 for one that has nothing in common with any of `tour`.
double novelty(const Camera& camera, const std::vector<Camera>& tour, double far_m) {
  double least = 1;
  for (const Camera& other : tour)
    least = std::min(least, glm::distance(camera.position, other.position) / far_m +
                                0.3 * (1 - glm::dot(camera.forward, other.forward)));
  return least;
}

void add_best_view(const Survey& survey, const Vec3& eye,
                   std::vector<std::pair<double, Camera>>& views) {
  constexpr int headings = 16;
  for (int i = 0; i < headings; ++i) {
    const Camera camera =
        camera_towards("", eye, eye + at_height(heading(2 * pi * (i + 0.3) / headings), -0.1));
    views.emplace_back(interest(survey, camera), camera);
  }
}

std::string place_text(const Level& level, const Camera& camera) {
  static constexpr std::array compass{"east", "south-east", "south", "south-west",
                                      "west", "north-west", "north", "north-east"};
  const Vec3 at = glm::round(level.space.to_file(camera.position)) + 0.0;
  return fmt::format(
      "({}, {}, {}), looking {}", at.x, at.y, at.z,
      compass[(round_to_int(std::atan2(camera.forward.z, camera.forward.x) / (pi / 4)) + 8) % 8]);
}

void add_open_views(const Survey& survey, std::vector<Camera>& tour) {
  constexpr size_t most_spots = 100;
  const auto& spots = survey.ground().spots;
  const size_t stride = spots.size() / most_spots + 1;
  auto views = parallel_gather<std::pair<double, Camera>>(
      (spots.size() + stride - 1) / stride,
      [&](size_t i, auto& out) { add_best_view(survey, spots[i * stride].eye(eye_m), out); });
  const double far_m = std::max(4.0, 0.7 * std::sqrt(survey.ground().area_m2()));
  while (tour.size() < frames_a_sheet) {
    Camera best = std::ranges::max_element(views, {}, [&](const auto& view) {
                    return view.first * novelty(view.second, tour, far_m);
                  })->second;
    best.caption = "From " + place_text(survey.level(), best);
    tour.push_back(best);
  }
}

void add_orbit(const Survey& survey, std::vector<Camera>& tour) {
  const Box& box = survey.drawn().bounds();
  if (box.empty()) return;
  for (size_t i = 0; tour.size() < frames_a_sheet; ++i) {
    const Vec3 out =
        glm::normalize(at_height(heading(pi / 2 + 0.3 + static_cast<double>(i) * pi / 4), 0.5));
    Camera camera = camera_towards("", box.centre() + out * glm::length(box.size()), box.centre());
    camera.caption = "From outside, at " + place_text(survey.level(), camera);
    tour.push_back(camera);
  }
}

}  // namespace

std::optional<Vec3> vantage(const Survey& survey, const Vec3& target, const Vec3& wanted,
                            double least_m) {
  constexpr size_t most_tried = 300;
  std::vector<std::pair<double, Vec3>> eyes;
  for (const Stand& spot : survey.ground().spots) {
    const Vec3 eye = spot.eye(eye_m);
    eyes.emplace_back(
        glm::distance(eye, wanted) + 3 * std::max(0.0, least_m - glm::distance(eye, target)), eye);
  }
  std::ranges::stable_sort(eyes, {}, &std::pair<double, Vec3>::first);
  std::optional<std::pair<double, Vec3>> best;
  for (const auto& [cost, eye] : std::span(eyes).first(std::min(eyes.size(), most_tried))) {
    if (best && cost > best->first) break;
    if (eye == target) continue;
    Ray ray = ray_between(eye, target);
    ray.length = std::max(0.0, ray.length - 0.35);
    if (survey.sight().first_hit(ray,
                                 [](const Face& face) { return face.part->role != Role::prop; }))
      continue;
    const double total = cost + 60 / (1 + interest(survey, camera_towards("", eye, target)));
    if (!best || total < best->first) best = {total, eye};
  }
  return best ? std::optional(best->second) : std::nullopt;
}

std::vector<Camera> tour_of(const Survey& survey) {
  const Level& level = survey.level();
  std::vector<Camera> tour = level.cameras;
  tour.resize(std::min(tour.size(), most_own_cameras));
  if (tour.size() >= frames_a_sheet || (!level.walked && !tour.empty())) return tour;
  if (survey.ground().spots.empty()) {
    add_orbit(survey, tour);
    return tour;
  }
  const auto start = level.start ? survey.ground().nearest(on_ground(*level.start), 1, -infinity,
                                                           level.start->y + 0.5)
                                 : std::nullopt;
  if (start && tour.empty()) {
    std::vector<std::pair<double, Camera>> views;
    add_best_view(survey, start->eye(eye_m), views);
    tour.push_back(std::ranges::max_element(views, {}, &std::pair<double, Camera>::first)->second);
    tour.back().caption = "From the start";
  }
  for (const Landmark& landmark : level.landmarks) {
    const auto eye = tour.size() < frames_a_sheet
                         ? vantage(survey, landmark.position, landmark.best_from + up * eye_m, 3)
                         : std::nullopt;
    if (!eye) continue;
    const Camera camera = camera_towards(landmark.caption, *eye, landmark.position);
    if (novelty(camera, tour, 20) > 0.1) tour.push_back(camera);
  }
  if (tour.size() < frames_a_sheet) add_open_views(survey, tour);
  return tour;
}

}  // namespace snag
