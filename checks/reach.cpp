#include <fmt/format.h>

#include "checks/passages.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// Whether a region is a room's floor, and not a roof, a table top or the inside of something.
bool is_room(const Survey& survey, const Walkable::Region& region, double least_m2) {
  if (region.area_m2 < least_m2) return false;
  const auto on_structure = std::ranges::count_if(region.samples, [&](const Stand& stand) {
    const auto floor = survey.drawn().first_hit({stand.position + up * 0.3, -up, 0.7});
    return floor && floor->shows() && is_structure(*floor->face);
  });
  const Enclosure around = enclosure_of(survey.drawn(), region);
  return 2 * static_cast<size_t>(on_structure) > region.samples.size() && around.fronts > 0.6 &&
         around.backs < 0.1;
}

/// Whether nothing but walls can be seen from a floor, which is not so from a ledge outside the
/// level, and they are seen from the front, which is not so inside a double-sided block.
bool is_shut_in(const Survey& survey, const Walkable::Region& region) {
  constexpr int directions = 128;
  int backs = 0;
  for (const Stand& stand : region.samples) {
    for (int i = 0; i < directions; ++i) {
      const Ray ray{stand.eye(1), sphere_direction(i, directions)};
      const auto hit = survey.drawn().first_shown(ray);
      if (!hit && !survey.sight().first_shown(ray)) return false;
      backs += hit && hit->behind ? 1 : 0;
    }
  }
  return backs < 0.4 * directions * static_cast<double>(region.samples.size());
}

/// A plinth or a block, which a player can walk most of the way round.
bool stands_free(const Survey& survey, uint32_t id, const std::vector<bool>& reached) {
  constexpr int headings = 16;
  constexpr double largest_m2 = 20;
  const Walkable& walkable = survey.walkable();
  if (walkable.regions[id].area_m2 > largest_m2) return false;
  const Stand& middle = middle_of(walkable.regions[id].samples);
  int open = 0;
  for (int h = 0; h < headings; ++h) {
    Ray way{middle.eye(1), at_height(heading(2 * pi * h / headings), 0), 5};
    if (const auto wall = survey.drawn().first_hit(way, is_structure))
      way.length = wall->distance_m;
    const auto is_below = [&](const Ground::Storey& storey) {
      return reached[walkable.region(storey)] && storey.floor_y < middle.position.y - 0.3;
    };
    bool found = false;
    for (int i = 0; i * 0.1 < way.length && !found; ++i)
      found = std::ranges::any_of(walkable.floors.over(on_ground(way.at(i * 0.1))), is_below);
    open += found ? 1 : 0;
  }
  return 2 * open > headings;
}

Defect blocked(const Survey& survey, const Passage& passage, Defect defect) {
  const double area_m2 = survey.walkable().regions[passage.room].area_m2;
  defect.message = fmt::format("{:.0f} m² of floor cannot be reached: {}", area_m2, defect.message);
  // A nook behind the level's own rocks or buttresses, with no step, lintel or gap to put right.
  const bool is_nook = defect.measured == 0 && area_m2 < 0.02 * survey.ground().area_m2() &&
                       glm::length(defect.parts[0]->mesh.bounds().size()) > 20;
  if (is_nook) defect.severity = Severity::warning;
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
      "{:.0f} m² of floor, in {}, cannot be walked to; it is scenery unless players jump or climb",
      defect.measured, counted(ids.size(), "place"));
  if (const auto floor = survey.drawn().nearest(defect.position, 0.5))
    defect.parts = {floor->face->part};
  return defect;
}

Defect sealed_off(const Survey& survey, const Walkable::Region& room) {
  const Vec3 middle = middle_of(room.samples).position;
  Defect defect{
      .message = fmt::format("a room of {:.0f} m² cannot be reached: no opening leads to it",
                             room.area_m2),
      .position = middle,
      .measured = room.area_m2,
      .unit = "m²",
      // With no start to go by, this may be where the player really is. Outdoors, it may be
      // scenery.
      .severity = survey.start().origin == Start::Origin::given && !survey.level().open_sky
                      ? Severity::error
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
    rooms[id] = !reached[id] &&
                is_room(survey, walkable.regions[id], settings.number("least_area")) &&
                !stands_free(survey, id, reached);

  const auto left_over = [&] {
    std::vector<uint32_t> ids;
    for (uint32_t id = 0; id < rooms.size(); ++id) {
      if (rooms[id] && !reached[id]) ids.push_back(id);
    }
    std::ranges::stable_sort(ids, std::greater{},
                             [&](uint32_t id) { return walkable.regions[id].area_m2; });
    return ids;
  };
  std::vector<bool> has_a_way_in(rooms.size());
  // Each obstacle is reported and then taken as mended, so that what lies behind it is judged too.
  for (bool opened = true; opened && !left_over().empty();) {
    opened = false;
    double furthest_m = infinity;
    for (const Passage& passage : passages_to(survey, rooms, reached)) {
      // A long way round may only lead through a room that a shorter passage has just opened.
      has_a_way_in[passage.room] = true;
      if (reached[passage.room] || passage.cost_m() > furthest_m) continue;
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
    const Walkable::Region& region = walkable.regions[id];
    if (has_a_way_in[id] || is_in_view(survey, id, reached)) {
      if (enclosure_of(survey.drawn(), region).fronts > 0.82) aloft.push_back(id);
    } else if (is_shut_in(survey, region)) {
      outcome.defects.push_back(sealed_off(survey, region));
    }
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
              "The player, whose size is set under `[player]`, walks from the start, through "
              "doors and down drops. Each roofed room that is left over is a finding that names "
              "what blocks the way: furniture, a low lintel, a narrow gap or a high step. So is a "
              "start inside a wall.\n\n"
              "A room behind a `blocker` passes. All the floor that is in view but over 1.2 m up, "
              "or across a gap, makes one warning, as it may be scenery or meant for a jump. So "
              "does a sealed room outdoors, or in a level that names no start.",
          .sample_noun = "region",
          .settings = {{"least_area",
                        {2.5},
                        {0.1, 1e6},
                        "Square metres of standing room that make a room"}},
          .yields_to = {"sky", "collision"},
          .run = run};
}

}  // namespace snag
