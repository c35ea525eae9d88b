#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double longest_passage_m = 7;
/// A step above this is not one that the author meant to be walked up.
constexpr double highest_step_m = 1.2;

/// Whether a region is a room's floor, and not a roof, a table top or the inside of something.
bool is_room(const Survey& survey, const Walkable::Region& region, double least_m2) {
  if (region.area_m2 < least_m2) return false;
  const auto on_structure = std::ranges::count_if(region.samples, [&](const Stand& stand) {
    const auto floor = survey.drawn().first_hit({stand.position + up * 0.3, -up, 0.7});
    return floor && floor->shows() && is_structure(*floor->face);
  });
  const Enclosure around = enclosure_of(survey.drawn(), region);
  return 2 * static_cast<size_t>(on_structure) > region.samples.size() && around.fronts > 0.82 &&
         around.backs < 0.1;
}

/// A straight way from floor that is reached to floor that is not, with no wall across it.
struct Passage {
  Vec3 from;
  Vec3 to;
  uint32_t room;

  [[nodiscard]] double length_m() const { return glm::distance(on_ground(from), on_ground(to)); }
  [[nodiscard]] double cost_m() const { return length_m() + 0.5 * std::abs(to.y - from.y); }
  [[nodiscard]] Ray ray(double height_m, double aside_m = 0) const {
    const double y = std::max(from.y, to.y) + height_m;
    Ray result = ray_between(at_height(on_ground(from), y), at_height(on_ground(to), y));
    result.origin += perpendicular(result.direction) * aside_m;
    return result;
  }
};

bool is_open(const Survey& survey, const Passage& passage) {
  const double high_y = std::max(passage.from.y, passage.to.y) + 0.5;
  const auto is_wall = [&](const Face& face) { return is_structure(face); };
  for (const Vec3& end : {passage.from, passage.to}) {
    if (survey.drawn().first_hit({end + up * 0.2, up, high_y - end.y - 0.2}, is_wall)) return false;
  }
  // A band of rays, so that a hairline crack is no passage.
  return std::ranges::any_of(std::array{0.5, 0.25, 0.95, 1.4}, [&](double height_m) {
    return std::ranges::none_of(std::array{-0.05, 0.05}, [&](double aside_m) {
      return survey.drawn().first_hit(passage.ray(height_m, aside_m), is_wall).has_value();
    });
  });
}

/// For each of `rooms` that has one, its shortest passage from reached floor; the shortest first.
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
                if (!reached[walkable.region(other)] || n < 2) continue;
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

/// The first thing along a passage that would stop a player, at one height and offset.
std::optional<Hit> obstacle(const Survey& survey, const Ray& ray) {
  const bool collision = has_collision(survey.level());
  const auto stops = [&](const Face& face) {
    return stops_player(*face.part, *face.material, collision);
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

/// What blocks a passage, with a phrase such as "wardrobe blocks the way" for its message. None
/// where the floor is missing or too steep.
std::optional<Defect> diagnose(const Survey& survey, const Passage& passage) {
  const Player& player = survey.level().player;
  const auto blame = [](const Hit& hit, std::string phrase, double measured, double limit) {
    return Defect{std::move(phrase), hit.position, {hit.face->part}, measured, limit};
  };
  for (int i = 0; player.step_m + i * 0.05 < player.height_m; ++i) {
    const auto hit = obstacle(survey, passage.ray(player.step_m + i * 0.05));
    if (hit && !is_structure(*hit->face))
      return blame(*hit, hit->face->part->name + " blocks the way", 0, 2 * player.radius_m);
  }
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
  const auto lintel = first_across(survey, player.height_m - player.step_m,
                                   [&](double by_m) { return passage.ray(player.step_m + by_m); });
  if (lintel && lintel->first > 0) {
    const double room_m = player.step_m + lintel->first;
    return blame(lintel->second,
                 fmt::format("the lintel {} leaves only {} of headroom",
                             lintel->second.face->part->name, length_text(room_m)),
                 room_m, player.height_m);
  }
  if (lintel)
    return blame(lintel->second, lintel->second.face->part->name + " blocks the way", 0,
                 2 * player.radius_m);
  const auto side = [&](double sign) {
    std::optional<std::pair<double, Hit>> nearest;
    for (const double share : {0.0, 0.3, 0.7}) {
      const auto found =
          first_across(survey, nearest ? nearest->first : 3 * player.radius_m, [&](double by_m) {
            return passage.ray(std::lerp(player.step_m, player.height_m, share), sign * by_m);
          });
      if (found) nearest = found;
    }
    return nearest;
  };
  const auto left = side(1);
  const auto right = side(-1);
  if (left && right && left->first + right->first < 3 * player.radius_m) {
    const Hit& hit = (right->second.face->part->role == Role::prop ? right : left)->second;
    const double width_m = left->first + right->first;
    return blame(
        hit,
        fmt::format("the way past {} is only {} wide", hit.face->part->name, length_text(width_m)),
        width_m, 2 * player.radius_m);
  }
  return std::nullopt;
}

Defect blocked(const Survey& survey, const Passage& passage, Defect defect) {
  const double area_m2 = survey.walkable().regions[passage.room].area_m2;
  defect.message = fmt::format("{:.0f} m² of floor cannot be reached: {}", area_m2, defect.message);
  defect.details = {{"area", area_m2}};
  defect.bounds = box_around(defect.position, 0.5);
  defect.eye = passage.from + up * 1.6;
  return defect;
}

/// One warning for all the floor that only a jump, a lift or a ladder could lead to.
Defect out_of_step(const Survey& survey, const std::vector<uint32_t>& ids) {
  const auto& regions = survey.walkable().regions;
  const Walkable::Region& largest =
      regions[std::ranges::max(ids, {}, [&](uint32_t id) { return regions[id].area_m2; })];
  Defect defect{.position = middle_of(largest.samples).position,
                .unit = "m²",
                .severity = Severity::warning,
                .bounds = bounds_of(largest.samples)};
  for (const uint32_t id : ids) defect.measured += regions[id].area_m2;
  defect.message = fmt::format(
      "{:.0f} m² of floor, in {}, is too high a step or too far to walk to; it is scenery unless "
      "players jump or climb",
      defect.measured, counted(ids.size(), "place"));
  if (const auto floor = survey.drawn().nearest(defect.position, 0.5))
    defect.parts = {floor->face->part};
  return defect;
}

Defect sealed_off(const Survey& survey, const Walkable::Region& room) {
  const Vec3 middle = middle_of(room.samples).position;
  Defect defect{.message = fmt::format(
                    "a room of {:.0f} m² cannot be reached: no opening leads to it", room.area_m2),
                .position = middle,
                .measured = room.area_m2,
                .unit = "m²",
                // With no start to go by, this may be where the player really is.
                .severity = survey.start().origin == Start::Origin::given ? Severity::error
                                                                          : Severity::warning,
                .bounds = bounds_of(room.samples),
                .eye = room.samples.front().eye(1.6),
                .details = {{"area", room.area_m2}}};
  if (const auto floor = survey.drawn().nearest(middle, 0.5)) defect.parts = {floor->face->part};
  return defect;
}

std::optional<Defect> bad_start(const Survey& survey) {
  const Level& level = survey.level();
  if (!level.start) return std::nullopt;
  Defect defect{.position = *level.start};
  const bool buried = survey.start().origin == Start::Origin::buried;
  const Vec3 body = *level.start + up * (level.player.step_m + 0.2);
  const auto wall = survey.drawn().nearest(body, 2, [&](const Face& face) {
    const Triangle triangle = face.triangle();
    return is_structure(face) && is_steep(triangle.normal()) &&
           (!buried || glm::dot(body - triangle[0], triangle.normal()) < 0);
  });
  if (wall) defect.parts = {wall->face->part};
  if (wall && (buried || wall->distance_m < 0.06))
    defect.message = fmt::format("the start is inside the wall {}", wall->face->part->name);
  else if (buried || survey.start().origin == Start::Origin::floorless)
    defect.message =
        "the start has no floor under it that a player fits on: it is inside a wall, or outside "
        "the level";
  else
    return std::nullopt;
  return defect;
}

/// Whether there is a clear line to this floor from any that is reached.
bool is_in_view(const Survey& survey, uint32_t id, const std::vector<bool>& reached) {
  const Walkable& walkable = survey.walkable();
  for (const Stand& stand : walkable.regions[id].samples) {
    const auto sees = [&](const Vec3& eye) {
      return !survey.drawn().first_hit(ray_between(stand.eye(1.55), eye));
    };
    const auto sees_if_reached = [&](const Vec3& eye) {
      return reached[walkable.region(Stand{eye - up * 1.25})] && sees(eye);
    };
    if (for_each_eye(walkable.floors, stand.position, up, {}, {}, sees_if_reached)) return true;
    for (size_t other = 0; other < walkable.regions.size(); ++other) {
      if (other != id && reached[other] && sees(walkable.regions[other].samples.at(0).eye(1.5)))
        return true;
    }
  }
  return false;
}

Outcome run(const Survey& survey, const Settings& settings) {
  require_ground(survey);
  const Walkable& walkable = survey.walkable();
  Outcome outcome{.samples = walkable.regions.size()};
  if (const auto defect = bad_start(survey)) outcome.defects.push_back(*defect);
  std::vector<bool> reached = survey.start().reached;
  std::vector<bool> rooms(reached.size());
  for (size_t id = 0; id < rooms.size(); ++id)
    rooms[id] =
        !reached[id] && is_room(survey, walkable.regions[id], settings.number("least_area"));

  const auto left_over = [&] {
    std::vector<uint32_t> ids;
    for (uint32_t id = 0; id < rooms.size(); ++id) {
      if (rooms[id] && !reached[id]) ids.push_back(id);
    }
    std::ranges::stable_sort(ids, std::greater{},
                             [&](uint32_t id) { return walkable.regions[id].area_m2; });
    return ids;
  };
  // Each obstacle is reported and then taken as mended, so that what lies behind it is judged too.
  for (bool opened = true; opened && !left_over().empty();) {
    opened = false;
    double furthest_m = infinity;
    for (const Passage& passage : passages_to(survey, rooms, reached)) {
      // A long way round may only lead through a room that a shorter passage has just opened.
      if (reached[passage.room] || passage.cost_m() > furthest_m ||
          passage.to.y - passage.from.y > highest_step_m)
        continue;
      const auto cause = diagnose(survey, passage);
      if (!cause) continue;
      if (cause->parts[0]->role != Role::blocker)
        outcome.defects.push_back(blocked(survey, passage, *cause));
      walkable.flood(passage.room, reached);
      furthest_m = std::min(furthest_m, passage.cost_m() + 1);
      opened = true;
    }
  }
  std::vector<uint32_t> aloft;
  for (const uint32_t id : left_over()) {
    if (reached[id]) continue;
    if (is_in_view(survey, id, reached))
      aloft.push_back(id);
    else
      outcome.defects.push_back(sealed_off(survey, walkable.regions[id]));
    walkable.flood(id, reached);
  }
  if (!aloft.empty()) outcome.defects.push_back(out_of_step(survey, aloft));
  return outcome;
}

}  // namespace

Check reach_check() {
  return {.id = "reach",
          .summary = "A player can get from the start to every room",
          .explanation =
              "The player, whose size is set under `[player]`, walks from the start, through doors "
              "and down drops. Each "
              "roofed room that is left over is a finding that names what blocks the way: "
              "furniture, a low lintel, a "
              "narrow gap or a high step. So is a start inside a wall.\n\n"
              "A room behind a `blocker` passes. All the floor that is in view but over 1.2 m up, "
              "or across a gap, makes one "
              "warning, as it may be scenery or meant for a jump. So does a sealed room in a level "
              "that names no start.",
          .sample_noun = "region",
          .settings = {{"least_area",
                        {2.5},
                        {0.1, 1e6},
                        "Square metres of standing room that make a room"}},
          .yields_to = {"sky", "collision"},
          .run = run};
}

}  // namespace snag
