#include "harness/render/tour.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/render/choice.hpp"

namespace snag {
namespace {

constexpr double eye_m = 1.6;

/// High for a view that is deep, varied and not pressed against a wall.
double interest(const Survey& survey, const Camera& camera) {
  double depth = 0;
  double cramped = 0;
  std::set<std::array<int, 4>> planes;
  for (const double y : {-0.5, 0.0, 0.4}) {
    for (const double x : {-0.8, -0.4, 0.0, 0.4, 0.8}) {
      const auto hit = survey.drawn().first_shown(camera.ray(Vec2(x, y) + on_ground(off_grid)));
      if (!hit) continue;
      depth += std::sqrt(std::min(hit->distance_m, 16.0));
      cramped += std::max(0.0, 1.3 - hit->distance_m);
      const glm::ivec3 facing(glm::floor(2.0 * hit->normal + 0.4137));
      planes.insert(
          {facing.x, facing.y, facing.z,
           floor_to_int(2 * glm::dot(hit->position - camera.position, hit->normal) + 0.4137)});
    }
  }
  return (depth + static_cast<double>(planes.size())) / (1 + cramped);
}

/// From 0 for the same view to 1 for one that has nothing in common with any of `tour`.
double novelty(const Camera& camera, const std::vector<Camera>& tour, double far_m) {
  double least = 1;
  for (const Camera& other : tour)
    least = std::min(least, glm::distance(camera.position, other.position) / far_m +
                                0.3 * (1 - glm::dot(camera.forward, other.forward)));
  return least;
}

void add_views_from(const Survey& survey, const Vec3& eye, std::vector<Candidate<Camera>>& views) {
  constexpr int headings = 16;
  for (int i = 0; i < headings; ++i) {
    const Camera camera =
        camera_towards("", eye, eye + at_height(heading(2 * pi * (i + 0.3) / headings), -0.1));
    views.push_back({interest(survey, camera), eye + 0.1 * camera.forward, camera});
  }
}

/// The floor's cells and heights are laid out from the bounds of the whole level, so they shift
/// when anything at its edge does. This stands on the drawn floor itself, at `place`.
std::optional<Stand> stand_at(const Survey& survey, const Vec2& place, const Stand& about) {
  constexpr double slack_m = 0.3;
  const auto floor =
      survey.drawn().first_shown({at_height(place, about.position.y + slack_m), -up, 2 * slack_m});
  return floor ? std::optional(Stand{floor->position, about.headroom_m}) : std::nullopt;
}

/// Floor with elbow room, on a lattice that is fixed in the file's own space.
std::vector<Stand> lattice_stands(const Survey& survey, double pitch_m) {
  const Level& level = survey.level();
  const Ground& ground = survey.ground();
  const Raster& raster = ground.raster;
  // Further from walls than the floor's own edge is, so that the edge's cells decide nothing.
  const double room_m = level.player.radius_m + 2 * std::min(raster.cell_m, 0.125);
  const Vec2 anchor = Vec2(0.5, 0.5) + on_ground(off_grid - level.space.origin_m);
  const Vec2 first = anchor + glm::ceil((raster.origin - anchor) / pitch_m) * pitch_m;
  const Vec2 counts = Vec2(raster.columns, raster.rows) * raster.cell_m / pitch_m;
  return parallel_gather<Stand>(ceil_to_int(counts.y), [&](size_t row, auto& out) {
    for (int column = 0; column < ceil_to_int(counts.x); ++column) {
      const Vec2 place = first + Vec2(column, row) * pitch_m;
      for (const Ground::Storey& storey : ground.over(place)) {
        const auto stand =
            stand_at(survey, place, {at_height(place, storey.floor_y), storey.headroom_m});
        if (stand && !survey.drawn().nearest(stand->position + up * (room_m + 0.05), room_m))
          out.push_back(*stand);
      }
    }
  });
}

std::string place_text(const Level& level, const Camera& camera) {
  static constexpr std::array compass{"east", "south-east", "south", "south-west",
                                      "west", "north-west", "north", "north-east"};
  const Vec3 at = glm::round(level.space.to_file(camera.position + off_grid)) + 0.0;
  return fmt::format(
      "({}, {}, {}), looking {}", at.x, at.y, at.z,
      compass[(round_to_int(std::atan2(camera.forward.z, camera.forward.x) / (pi / 4)) + 8) % 8]);
}

void add_open_views(const Survey& survey, std::vector<Camera>& tour) {
  constexpr double most_stands = 150;
  const Ground& ground = survey.ground();
  const double pitch_m = std::exp2(
      std::ceil(std::log2(std::max(0.9, std::sqrt(1.0137 * ground.area_m2() / most_stands)))));
  std::vector<Stand> stands = lattice_stands(survey, pitch_m);
  const double far_m = std::max(4.0, 0.8 * pitch_m * std::sqrt(stands.size()));
  if (stands.empty()) {  // It is all narrow passages.
    const auto stride =
        static_cast<size_t>(static_cast<double>(ground.spots.size()) / most_stands) + 1;
    for (size_t i = 0; i < ground.spots.size(); i += stride) stands.push_back(ground.spots[i]);
  }
  const auto views = parallel_gather<Candidate<Camera>>(stands.size(), [&](size_t i, auto& out) {
    add_views_from(survey, stands[i].eye(eye_m), out);
  });
  while (tour.size() < frames_a_sheet) {
    auto fresh = views;
    for (Candidate<Camera>& view : fresh) view.merit *= novelty(view.value, tour, far_m);
    Camera best = best_of(std::move(fresh), 1).at(0);
    best.caption = "From " + place_text(survey.level(), best);
    tour.push_back(best);
  }
}

/// Where the level's own start comes down on floor that is looked from.
std::optional<Stand> start_stand(const Survey& survey) {
  const auto& start = survey.level().start;
  if (!start) return std::nullopt;
  const Vec2 place = on_ground(*start + off_grid);
  const auto near = survey.ground().nearest(place, 1, -infinity, start->y + 0.5);
  if (!near || survey.ground().over(place).empty()) return near;
  return stand_at(survey, place, *near).value_or(*near);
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

/// Of the faces of a sign, the way that the largest looks.
Vec3 facing_of_sign(const Mesh& mesh) {
  Vec3 largest(0);
  for (size_t i = 0; i < mesh.size(); ++i) {
    const Vec3 area = mesh.triangle(i).area_vector();
    if (glm::length(area) > glm::length(largest)) largest = area;
  }
  return glm::length(largest) > 0 ? glm::normalize(largest) : up;
}

/// `camera`; or, if it has a sign beside `landmark` edge-on, one that shows both and can read it.
Camera reading_the_sign(const Survey& survey, const Landmark& landmark, const Camera& camera) {
  constexpr double beside_m = 1.5;
  constexpr double readable = 0.6;  // The cosine of the angle from straight on.
  const auto& parts = survey.level().parts;
  const auto sign = std::ranges::find_if(parts, [&](const Part& part) {
    return part.role == Role::sign &&
           part.mesh.bounds().grown(beside_m).contains(landmark.position);
  });
  if (sign == parts.end()) return camera;
  const Vec3 middle = sign->mesh.bounds().centre();
  const Vec3 normal = facing_of_sign(sign->mesh);
  const auto facing = [&](const Vec3& eye) {
    return std::abs(glm::dot(glm::normalize(eye - middle), normal));
  };
  const auto sees = [&](const Vec3& eye, const Vec3& point) {
    return !survey.drawn().first_hit(ray_between(eye, glm::mix(eye, point, 0.9)));
  };
  if (facing(camera.position) >= readable) return camera;
  std::vector<Candidate<Camera>> views;
  constexpr int headings = 24;
  for (int i = 0; i < 4 * headings; ++i) {
    const int ring = i / headings;
    const double away_m = 1.6 + 0.4 * ring;
    const Vec3 eye = at_height(on_ground(middle) + away_m * heading(2 * pi * (i + 0.3) / headings),
                               camera.position.y);
    if (facing(eye) < readable || !sees(eye, middle) || !sees(eye, landmark.position) ||
        !sees(camera.position, eye) || survey.drawn().nearest(eye, 0.2))
      continue;
    Camera view = camera_towards(landmark.caption, eye, (middle + landmark.position) / 2.0);
    view.fov_y = radians(72);
    views.push_back({glm::distance(eye, landmark.position), eye, view});
  }
  return views.empty() ? camera : best_of(std::move(views), 1).at(0);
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
  if (eyes.empty()) return std::nullopt;
  std::ranges::sort(eyes, {}, &std::pair<double, Vec3>::first);
  double dearest = eyes[std::min(eyes.size(), most_tried) - 1].first;
  std::vector<Candidate<Vec3>> candidates;
  for (const auto& [cost, eye] : eyes) {
    if (cost > dearest * (1 + tie_share)) break;
    if (eye == target) continue;
    Ray ray = ray_between(eye, target + off_grid);
    ray.length = std::max(0.0, ray.length - 0.35);
    if (survey.sight().first_hit(ray,
                                 [](const Face& face) { return face.part->role != Role::prop; }))
      continue;
    const double total = cost + 60 / (1 + interest(survey, camera_towards("", eye, target)));
    candidates.push_back({-total, eye, eye});
    dearest = std::min(dearest, total);
  }
  const auto best = best_of(std::move(candidates), 1);
  return best.empty() ? std::nullopt : std::optional(best[0]);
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
  if (const auto start = start_stand(survey); start && tour.empty()) {
    std::vector<Candidate<Camera>> views;
    add_views_from(survey, start->eye(eye_m), views);
    tour = best_of(std::move(views), 1);
    tour.back().caption = "From the start";
  }
  for (const Landmark& landmark : level.landmarks) {
    const auto eye = tour.size() < frames_a_sheet
                         ? vantage(survey, landmark.position, landmark.best_from + up * eye_m, 3)
                         : std::nullopt;
    if (!eye) continue;
    const Camera camera = reading_the_sign(
        survey, landmark, camera_towards(landmark.caption, *eye, landmark.position));
    if (novelty(camera, tour, 20) > 0.1 * (1 + tie_share)) tour.push_back(camera);
  }
  if (tour.size() < frames_a_sheet) add_open_views(survey, tour);
  return tour;
}

}  // namespace snag
