#include "harness/sight/outline.hpp"

namespace snag {
namespace {

Level fins_of(const std::vector<Rim>& rims) {
  constexpr double half_height_m = 0.02;
  Level level{.parts = {{}}, .materials = {{}}};
  Mesh& mesh = level.parts[0].mesh;
  for (const Rim& rim : rims) {
    const Vec3 rise = rim.face->triangle().normal() * half_height_m;
    const auto first = static_cast<unsigned>(mesh.positions.size());
    for (const Vec3& corner : {rim.from - rise, rim.to - rise, rim.to + rise, rim.from + rise})
      mesh.positions.emplace_back(corner);
    mesh.triangles.emplace_back(first, first + 1, first + 2);
    mesh.triangles.emplace_back(first, first + 2, first + 3);
  }
  mesh.materials.resize(mesh.triangles.size());
  return level;
}

/// Goes round a point, and looks between neighbouring rays for the corners that they miss.
class Sweep {
 public:
  Sweep(const Feeler& feeler, const Vec3& point, const Vec3& normal, const Vec3& along)
      : feeler_(feeler), point_(point), normal_(normal), along_(along) {}

  std::optional<Outline> run() {
    constexpr int rays = 16;
    constexpr double most_open_share = 0.42;  // Beside a free edge, half of all ways are open.
    // Most are seen to be too open before any corner is looked for.
    std::array<Reading, rays + 1> readings{read(0)};
    int open = 0;
    for (int i = 1; i <= rays; ++i) {
      readings[i] = i < rays ? read(2 * pi * i / rays) : Reading{2 * pi, readings[0].stop};
      if (!readings[i - 1].stop && !readings[i].stop && ++open > most_open_share * rays)
        return std::nullopt;
    }
    for (int i = 1; i <= rays; ++i) {
      fill_in(readings[i - 1], readings[i], 0);
      if (outline_.open_share > most_open_share) return std::nullopt;
      keep(readings[i]);
    }
    outline_.corners = without_straight_corners(std::move(outline_.corners));
    return std::move(outline_);
  }

 private:
  struct Reading {
    double angle;
    std::optional<Stop> stop;
  };

  [[nodiscard]] Reading read(double angle) const {
    const Vec3 way = along_ * std::cos(angle) + glm::cross(normal_, along_) * std::sin(angle);
    return {angle, feeler_.feel({point_, way, widest_hole_m}, normal_)};
  }

  void keep(const Reading& reading) {
    if (!reading.stop) return;
    outline_.corners.push_back(reading.stop->position);
    outline_.sides.push_back(reading.stop->face);
  }

  /// Where the sides at `a` and `b` meet, if that is between them and in plain view.
  [[nodiscard]] std::optional<Vec3> corner_of(const Stop& a, const Stop& b) const {
    const Vec3 side = glm::cross(a.normal, normal_);
    const Vec3 corner = a.position + side * (glm::dot(b.position - a.position, b.normal) /
                                             glm::dot(side, b.normal));
    const auto turn = [&](const Vec3& from, const Vec3& to) {
      return glm::dot(glm::cross(from - point_, to - point_), normal_);
    };
    if (!(turn(a.position, corner) > 0 && turn(corner, b.position) > 0)) return std::nullopt;
    Ray ray = ray_between(point_, corner);
    const double corner_m = std::exchange(ray.length, widest_hole_m);
    const auto stop = feeler_.feel(ray, normal_);
    const bool meets = stop && std::abs(stop->distance_m - corner_m) < 0.01 * corner_m + 1e-3;
    return meets ? std::optional(corner) : std::nullopt;
  }

  void fill_in(const Reading& a, const Reading& b, int depth) {
    constexpr int deepest = 8;  // A tenth of a degree.
    if (a.stop && b.stop) {
      const Vec3 between = b.stop->position - a.stop->position;
      const double slack_m = 2e-3 * glm::length(between) + feeler_.clearance_m();
      if (std::abs(glm::dot(between, a.stop->normal)) < slack_m &&
          std::abs(glm::dot(between, b.stop->normal)) < slack_m)
        return;
      if (const auto corner = corner_of(*a.stop, *b.stop))
        return outline_.corners.push_back(*corner);
    }
    if ((!a.stop && !b.stop) || depth == deepest || --budget_ < 0) {
      outline_.open_share += a.stop && b.stop ? 0 : (b.angle - a.angle) / (2 * pi);
      return;
    }
    const Reading middle = read((a.angle + b.angle) / 2);
    fill_in(a, middle, depth + 1);
    keep(middle);
    fill_in(middle, b, depth + 1);
  }

  const Feeler& feeler_;
  Vec3 point_;
  Vec3 normal_;
  Vec3 along_;
  int budget_ = 150;  ///< Of rays; an outline that needs more is rough anyway.
  Outline outline_;
};

}  // namespace

Feeler::Feeler(const Survey& survey, const std::vector<Rim>& rims)
    : sight_(survey.sight()),
      rims_(rims),
      clearance_m_(resolution_m(survey)),
      fins_(fins_of(rims)),
      fin_scene_(fins_, [](const Face&) { return true; }) {}

std::optional<Stop> Feeler::feel(const Ray& ray, const Vec3& normal) const {
  std::optional<Stop> nearest;
  const auto try_scene = [&](const RayScene& scene, double off_m) {
    const auto hit = scene.first_hit(
        {ray.origin + normal * off_m, ray.direction, nearest ? nearest->distance_m : ray.length});
    if (!hit || glm::length(without(hit->normal, normal)) < 1e-3) return;
    nearest = {ray.at(hit->distance_m), hit->distance_m,
               glm::normalize(without(hit->normal, normal)),
               &scene == &sight_ ? hit->face : rims_[hit->face->index / 2].face, &scene != &sight_};
  };
  try_scene(fin_scene_, 0);
  try_scene(sight_, clearance_m_);
  try_scene(sight_, -clearance_m_);
  return nearest;
}

std::optional<Outline> Feeler::outline(const Vec3& point, const Vec3& normal,
                                       const Vec3& along) const {
  return Sweep(*this, point, normal, along).run();
}

std::vector<Vec3> without_straight_corners(std::vector<Vec3> corners) {
  for (size_t i = 0; i < corners.size() && corners.size() > 3;) {
    const Vec3& before = corners[(i + corners.size() - 1) % corners.size()];
    const Vec3& after = corners[(i + 1) % corners.size()];
    const double off_m = glm::distance(closest_on_segment(before, after, corners[i]), corners[i]);
    if (off_m <
        2e-4 + 5e-3 * std::min(glm::distance(before, corners[i]), glm::distance(after, corners[i])))
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(i));
    else
      ++i;
  }
  return corners;
}

}  // namespace snag
