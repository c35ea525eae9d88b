#include <fmt/format.h>

#include <atomic>

#include "checks/movement.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/walk/route.hpp"

namespace snag {
namespace {

constexpr double station_m = 0.1;
constexpr double beside_m = 0.005;

struct Station {
  Vec3 position;  ///< On the edge.
  Vec3 out;       ///< Level, towards the lower side.
  const Part* part;
  double height_m;
  double crack_m;  ///< Its width; 0 for a step.
};

/// A round foot rides over what it meets no more steeply than it could walk up.
double catching_height_m(const Player& player) {
  constexpr double least_m = 0.005;
  return std::max(least_m, std::min(player.step_m, player.radius_m * (1 - std::cos(player.slope))));
}

class Feeler {
 public:
  explicit Feeler(const Survey& survey)
      : survey_(survey), player_(survey.level().player), catching_m_(catching_height_m(player_)) {}

  /// The lip at a point on the edge of a floor's collision, if there is one.
  [[nodiscard]] std::optional<Station> at(const Vec3& point, const Vec3& out,
                                          const Part* part) const {
    const double tallest_m = player_.height_m / 3;
    const auto drop_at = [&](double across_m) {
      const auto hit = survey_.collision().first_hit(
          {point + out * across_m + up * tallest_m, -up, 2 * tallest_m});
      return hit ? point.y - hit->position.y : infinity;
    };
    Station station{point, out, part, drop_at(beside_m), 0};
    if (station.height_m <= catching_m_ || std::abs(drop_at(-beside_m)) > catching_m_ / 2)
      return std::nullopt;
    if (survey_.collision().first_hit(
            {point - out * beside_m + up * catching_m_, out, player_.radius_m}))
      return std::nullopt;  // The floor runs on into a wall.
    if (survey_.collision().first_hit({point + up * catching_m_, -out, player_.radius_m / 2}))
      return std::nullopt;  // It is the foot of a wall.
    // The foot sinks into a crack only as far as its width allows.
    constexpr double stride_m = 0.01;
    const double radius_m = player_.radius_m;
    for (int i = 1; i * stride_m < 2 * radius_m && station.crack_m == 0; ++i) {
      if (drop_at(i * stride_m) > catching_m_ / 2) continue;
      station.crack_m = i * stride_m;
      const double half_m = station.crack_m / 2;
      station.height_m =
          std::min(station.height_m, radius_m - std::sqrt(radius_m * radius_m - half_m * half_m));
    }
    if (station.height_m <= catching_m_ || station.height_m > tallest_m) return std::nullopt;
    return is_drawn_smooth(station) ? std::optional(station) : std::nullopt;
  }

 private:
  /// A collider is often a little larger than its step or its crate, so nothing that is drawn may
  /// rise or fall within a body's radius.
  [[nodiscard]] bool is_drawn_smooth(const Station& station) const {
    const double reach_m = station.height_m + 0.1;
    const auto drawn_at = [&](double across_m) {
      return survey_.drawn().first_shown(
          {station.position + station.out * across_m + up * player_.height_m / 2.0, -up,
           player_.height_m / 2 + reach_m});
    };
    const auto middle = drawn_at(0);
    if (!middle || !is_structure(*middle->face) ||
        std::abs(middle->position.y - station.position.y) > reach_m)
      return false;
    return std::ranges::all_of(std::array{-1.0, -0.5, -0.2, 0.2, 0.5, 1.0}, [&](double share) {
      const auto floor = drawn_at(share * player_.radius_m);
      return floor && is_structure(*floor->face) &&
             std::abs(glm::dot(floor->position - middle->position, middle->normal)) <
                 station.height_m / 3;
    });
  }

  const Survey& survey_;
  const Player& player_;
  double catching_m_;
};

/// The edges of a collider's floor that no other of its floor faces shares.
std::vector<std::pair<const Face*, int>> free_edges(std::span<const Face> faces, double least_up) {
  const auto key = [](const Triangle& triangle, int edge) {
    const std::array ends{
        std::tuple(triangle[edge].x, triangle[edge].y, triangle[edge].z),
        std::tuple(triangle[edge + 1].x, triangle[edge + 1].y, triangle[edge + 1].z)};
    return std::pair(std::min(ends[0], ends[1]), std::max(ends[0], ends[1]));
  };
  std::vector<std::pair<decltype(key({}, 0)), std::pair<const Face*, int>>> edges;
  for (const Face& face : faces) {
    const Triangle triangle = face.triangle();
    for (int edge = 0; edge < 3 && std::abs(triangle.normal().y) > least_up; ++edge)
      edges.push_back({key(triangle, edge), {&face, edge}});
  }
  std::ranges::sort(edges);
  std::vector<std::pair<const Face*, int>> free;
  for (size_t i = 0; i < edges.size(); ++i) {
    if ((i == 0 || edges[i - 1].first != edges[i].first) &&
        (i + 1 == edges.size() || edges[i + 1].first != edges[i].first))
      free.push_back(edges[i].second);
  }
  return free;
}

Defect lip_of(const Survey& survey, const std::vector<Station>& stations) {
  const Player& player = survey.level().player;
  const Station& middle = middle_of(stations);
  const Box bounds = bounds_of(stations);
  const double length_m = std::max(bounds.size().x, bounds.size().z) + station_m;
  const Part* floor = part_at(survey, middle.position);
  Defect defect{
      .message = fmt::format("{} is drawn smooth, but {} has a {} for {}, which catches the feet",
                             floor->name, middle.part->name,
                             middle.crack_m > 0 ? "crack " + length_text(middle.crack_m) + " wide"
                                                : "lip " + length_text(middle.height_m) + " high",
                             length_text(length_m)),
      .position = middle.position,
      .parts = {middle.part},
      .measured = middle.height_m,
      .limit = std::round(catching_height_m(player) * 1e3) / 1e3,
      // Not every engine's player takes steps, though snag's does.
      .severity = middle.height_m > player.step_m ? Severity::error : Severity::warning,
      .bounds = bounds,
      .eye = middle.position + middle.out * 1.5 + up * player.height_m,
      .details = {{"length", length_m}}};
  add_once(defect.parts, floor);
  const Walkable& walkable = survey.walkable();
  const Vec3 before = middle.position + middle.out * (middle.crack_m + player.radius_m);
  if (const auto tread = walkable.nearest(on_ground(before), 1, before.y - 1, before.y + 0.1))
    defect.route = route_to(survey, walkable.region_of[*tread], walkable.stand(*tread).position);
  return defect;
}

Outcome run(const Survey& survey, const Settings& /*settings*/) {
  if (!survey.level().has(Role::collision))
    return skipped("the level has no collision apart from what is drawn");
  require_ground(survey);
  const Player& player = survey.level().player;
  const Ground& ground = survey.reached_ground();
  const auto edges = free_edges(survey.collision().faces(), survey.walkable().grid.least_up);
  const Feeler feeler(survey);
  std::atomic<uint64_t> samples = 0;
  const auto stations =
      parallel_gather<Station>(edges.size(), [&](size_t i, std::vector<Station>& out) {
        const auto [face, edge] = edges[i];
        const auto& owner = face->part->owner;
        if (face->part->role != Role::collision ||
            (owner && survey.level().parts[*owner].role == Role::prop) ||
            !stops_player(*face->part, face->index, *face->material, true))
          return;
        const Triangle triangle = face->triangle();
        const Ray along = ray_between(triangle[edge], triangle[edge + 1]);
        Vec3 side = glm::normalize(glm::cross(along.direction, up));
        if (glm::dot(side, triangle[edge + 2] - along.origin) > 0) side = -side;
        const int count = ceil_to_int(std::min(along.length, 1e4) / station_m);
        for (int n = 0; n < count; ++n) {
          const Vec3 point = along.at((n + 0.5) / count * along.length);
          if (!ground.nearest(on_ground(point + side * player.radius_m), 0.1, point.y - 1,
                              point.y + 0.1))
            continue;
          ++samples;
          if (const auto station = feeler.at(point, side, face->part)) out.push_back(*station);
        }
      });
  Outcome outcome{.samples = std::max<uint64_t>(samples, edges.size())};
  // One collider that stands proud is one fault, all round, and so are the two sides of a crack.
  const auto alike = [](const Station& a, const Station& b) {
    return std::abs(a.height_m - b.height_m) < 0.02;
  };
  for (const auto& lip : cluster_items<Station>(stations, 2 * player.radius_m + station_m, alike)) {
    // A foot slides round one that is shorter than the body is wide.
    if (glm::length(bounds_of(lip).size()) + station_m >= 2 * player.radius_m)
      outcome.defects.push_back(lip_of(survey, lip));
  }
  return outcome;
}

}  // namespace

Check lip_check() {
  return {.id = "lip",
          .summary = "A floor that is drawn smooth has nothing in its collision to catch the feet",
          .explanation =
              "Each edge of a floor's collision is felt, wherever a player gets to. A step or a "
              "crack there catches a round foot if it is met more steeply than the player's "
              "`slope`: at 9 cm, by default. That is a warning, as some engines' players take such "
              "steps and others do not. One that is higher than the player's `step` is an error.",
          .sample_noun = "point",
          .run = run};
}

}  // namespace snag
