#include <fmt/format.h>

#include "checks/passages.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"

namespace snag {
namespace {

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
  // With no step, lintel or gap to put right, and nothing that is known to be furniture, it is no
  // different from a room that is walled off.
  const Part& obstacle = *defect.parts[0];
  if (defect.measured == 0 && (obstacle.role == Role::structure || is_guessed_prop(obstacle)) &&
      survey.has_rooms_for_show())
    defect.severity = Severity::warning;
  defect.details = {{"area", area_m2}};
  defect.bounds = box_around(defect.position, 0.5);
  defect.eye = passage.from + up * 1.6;
  return defect;
}

/// A flight whose steps are all too high is one fault, and so are copies of it.
void add_blockage(Defect blockage, std::vector<Defect>& defects) {
  constexpr double same_m = 0.02;
  const auto like = std::ranges::find_if(defects, [&](const Defect& other) {
    return blockage.measured > 0 && other.limit == blockage.limit && !other.parts.empty() &&
           std::abs(other.measured - blockage.measured) < same_m &&
           other.parts[0]->mesh.size() == blockage.parts[0]->mesh.size() &&
           (other.parts[0] == blockage.parts[0] ||
            other.parts[0]->mesh.size() > triangles_in_a_box);
  });
  if (like == defects.end()) return defects.push_back(std::move(blockage));
  const double places = ++like->details.try_emplace("places", 1).first->second;
  like->message = fmt::format("{}; it is the same in {}",
                              like->message.substr(0, like->message.find("; it is the same in")),
                              counted(static_cast<uint64_t>(places) - 1, "other place"));
  add_once(like->parts, blockage.parts[0]);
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
  Defect defect{.message = fmt::format(
                    "a room of {:.0f} m² cannot be reached: no opening leads to it", room.area_m2),
                .position = middle,
                .measured = room.area_m2,
                .unit = "m²",
                .severity = survey.has_rooms_for_show() ? Severity::warning : Severity::error,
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

Outcome run(const Survey& survey, const Settings& settings) {
  require_ground(survey);
  const Walkable& walkable = survey.walkable();
  const std::vector<Site>& sites = survey.sites();
  Outcome outcome{.samples = walkable.regions.size()};
  if (const auto defect = bad_start(survey)) outcome.defects.push_back(*defect);
  std::vector<bool> reached = survey.start().reached;
  std::vector<bool> rooms(reached.size());
  for (size_t id = 0; id < rooms.size(); ++id)
    rooms[id] = !reached[id] && sites[id].is_floor() && sites[id].place == Place::room &&
                walkable.regions[id].area_m2 >= settings.number("least_area") &&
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
        add_blockage(blocked(survey, passage, *cause), outcome.defects);
      walkable.flood(passage.room, reached);
      furthest_m = std::min(furthest_m, passage.cost_m() + 1);
      opened = true;
    }
  }
  std::vector<uint32_t> aloft;
  for (const uint32_t id : left_over()) {
    if (reached[id]) continue;
    if (sites[id].shut != Shut::no && (has_a_way_in[id] || survey.adjoins_play(id)))
      aloft.push_back(id);
    else if (sites[id].shut != Shut::no)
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
