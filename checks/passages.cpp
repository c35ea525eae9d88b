#include "checks/passages.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double longest_passage_m = 7;
/// A step above this is not one that the author meant to be walked up.
constexpr double highest_step_m = 1.2;

bool is_open(const Survey& survey, const Passage& passage) {
  const double high_y = std::max(passage.from.y, passage.to.y) + 0.5;
  for (const Vec3& end : {passage.from, passage.to}) {
    if (survey.drawn().first_hit({end + up * 0.2, up, high_y - end.y - 0.2}, is_structure))
      return false;
  }
  // A band of rays, so that a hairline crack is no passage.
  return std::ranges::any_of(std::array{0.5, 0.25, 0.95, 1.4}, [&](double height_m) {
    return std::ranges::none_of(std::array{-0.05, 0.05}, [&](double aside_m) {
      return survey.drawn().first_hit(passage.ray(height_m, aside_m), is_structure).has_value();
    });
  });
}

/// The first thing along a passage that would stop a player, at one height and offset.
std::optional<Hit> obstacle(const Survey& survey, const Ray& ray) {
  const bool collision = has_collision(survey.level());
  const auto stops = [&](const Face& face) {
    return stops_player(*face.part, face.index, *face.material, collision);
  };
  const auto solid = survey.collision().first_hit(ray, stops);
  // A collider is named only where nothing is drawn for it.
  const auto drawn = survey.drawn().first_hit(ray, [&](const Face& face) {
    return stops(face) || (solid && face.part->role == Role::prop);
  });
  return drawn ? drawn : solid;
}

/// The first obstacle that a passage's ray meets as it is shifted by `ray_at`, and the shift.
std::optional<std::pair<double, Hit>> first_across(const Survey& survey, double most_m,
                                                   const std::function<Ray(double)>& ray_at) {
  constexpr double stride_m = 0.01;
  for (int i = 0; i * stride_m < most_m; ++i) {
    if (const auto hit = obstacle(survey, ray_at(i * stride_m)))
      return std::pair(i * stride_m, *hit);
  }
  return std::nullopt;
}

bool has_floor(const Survey& survey, const Passage& passage) {
  const double drop_m = std::abs(passage.to.y - passage.from.y) + 1;
  const Ray way = passage.ray(0.5);
  for (int i = 0; i * 0.1 < way.length; ++i) {
    if (!obstacle(survey, {way.at(i * 0.1), -up, drop_m})) return false;
  }
  return true;
}

}  // namespace

std::vector<Passage> passages_to(const Survey& survey, const std::vector<bool>& rooms,
                                 const std::vector<bool>& reached) {
  constexpr int headings = 24;
  const Walkable& walkable = survey.walkable();
  const Ground& floors = walkable.floors;
  const double cell_m = floors.raster.cell_m;
  const auto has = [&](const Vec2& place, uint32_t id) {
    return std::ranges::any_of(floors.over(place),
                               [&](const auto& storey) { return walkable.region(storey) == id; });
  };
  auto found =
      parallel_gather<Passage>(floors.raster.size(), [&](size_t cell, std::vector<Passage>& out) {
        for (const Ground::Storey& storey : floors.in_cell(cell)) {
          const uint32_t room = walkable.region(storey);
          if (!rooms[room] || reached[room]) continue;
          const Vec2 centre = floors.raster.centre(cell);
          for (int h = 0; h < headings; ++h) {
            const Vec2 stride = heading(2 * pi * h / headings) * cell_m;
            bool met = false;
            for (int n = 1;
                 n * cell_m < longest_passage_m && !met && !has(centre + stride * (1.0 * n), room);
                 ++n) {
              for (const Ground::Storey& other : floors.over(centre + stride * (1.0 * n))) {
                if (!reached[walkable.region(other)] || n < 2 ||
                    storey.floor_y - other.floor_y > highest_step_m)
                  continue;
                met = true;
                const Passage passage{at_height(centre + stride * (1.0 * n), other.floor_y),
                                      at_height(centre, storey.floor_y), room};
                if (is_open(survey, passage)) out.push_back(passage);
              }
            }
          }
        }
      });
  std::ranges::stable_sort(
      found, {}, [](const Passage& passage) { return std::round(passage.cost_m() * 1e4); });
  std::vector<bool> seen(rooms.size());
  std::vector<Passage> shortest;
  for (const Passage& passage : found) {
    if (!seen[passage.room]) shortest.push_back(passage);
    seen[passage.room] = true;
  }
  return shortest;
}

std::optional<Defect> diagnose(const Survey& survey, const Passage& passage) {
  const Player& player = survey.level().player;
  // Rays go along the passage, shifted up or aside a little at a time. The causes are tried from
  // the plainest to the least plain, as the first that fits is the one to put right.
  constexpr double stride_m = 0.05;
  // Voxels add up to this much to what is solid, so a lintel just over the head may still block.
  constexpr double voxel_slack_m = 0.06;
  const double body_m = 2 * player.radius_m;
  const auto blame = [](const Hit& hit, std::string phrase, double measured, double limit) {
    return Defect{std::move(phrase), hit.position, {hit.face->part}, measured, limit};
  };
  // Furniture, anywhere from the knee to the head.
  for (int i = 0; player.step_m + i * stride_m < player.height_m; ++i) {
    const auto hit = obstacle(survey, passage.ray(player.step_m + i * stride_m));
    if (hit && !is_structure(*hit->face))
      return blame(*hit, hit->face->part->name + " blocks the way", 0, body_m);
  }
  // A step, measured between the drawn floors as the voxels round it.
  const double rise_m = passage.to.y - passage.from.y;
  const auto edge = obstacle(
      survey, ray_between(passage.from + up * (player.step_m / 2),
                          at_height(on_ground(passage.to), passage.from.y + player.step_m / 2)));
  if (rise_m > player.step_m && edge) {
    const auto below = survey.drawn().first_shown({passage.from + up * 0.2, -up});
    const auto above = survey.drawn().first_shown({passage.to + up * 0.2, -up});
    const double step_m = below && above ? above->position.y - below->position.y : rise_m;
    return blame(
        *edge,
        fmt::format("the step up at {} is {} high", edge->face->part->name, length_text(step_m)),
        step_m, player.step_m);
  }
  // Something overhead; or if it comes down to the knee, a low wall.
  const auto lintel = first_across(survey, player.height_m - player.step_m + voxel_slack_m,
                                   [&](double by_m) { return passage.ray(player.step_m + by_m); });
  if (lintel && lintel->first > 0) {
    const double room_m = player.step_m + lintel->first;
    return blame(lintel->second,
                 fmt::format("the lintel {} leaves only {} of headroom",
                             lintel->second.face->part->name, length_text(room_m)),
                 room_m, player.height_m);
  }
  if (lintel)
    return blame(lintel->second, lintel->second.face->part->name + " blocks the way", 0, body_m);
  if (!has_floor(survey, passage)) return std::nullopt;
  // Two sides that are too near each other, at the knee, the hip or the shoulder.
  const auto side = [&](double sign) {
    std::optional<std::pair<double, Hit>> nearest;
    for (const double share : {0.0, 0.3, 0.7}) {
      const auto found =
          first_across(survey, nearest ? nearest->first : 1.5 * body_m, [&](double by_m) {
            return passage.ray(std::lerp(player.step_m, player.height_m, share), sign * by_m);
          });
      if (found) nearest = found;
    }
    return nearest;
  };
  const auto left = side(1);
  const auto right = side(-1);
  if (left && right && left->first + right->first < 1.5 * body_m) {
    const Hit& hit = (right->second.face->part->role == Role::prop ? right : left)->second;
    const double width_m = left->first + right->first;
    // A straight way may be wider than the narrowest bend in it.
    if (width_m > 0.95 * body_m)
      return blame(hit, hit.face->part->name + " leaves too little room to pass", 0, body_m);
    return blame(
        hit,
        fmt::format("the way past {} is only {} wide", hit.face->part->name, length_text(width_m)),
        width_m, body_m);
  }
  return std::nullopt;
}

}  // namespace snag
