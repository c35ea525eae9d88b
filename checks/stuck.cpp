#include <fmt/format.h>

#include "checks/movement.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/walk/route.hpp"

namespace snag {
namespace {

constexpr double surely_a_pit_m2 = 16;  ///< Less than a small room.

/// The moves, each turned round.
Moves reversed(const Moves& moves) {
  Moves back{.first_feature = moves.first_feature, .the_void = moves.the_void, .all = moves.all};
  for (Move& move : back.all) std::swap(move.from, move.to);
  std::ranges::stable_sort(back.all, {}, &Move::from);
  return back;
}

/// Sets of regions that lead to each other and to nothing else: no start, goal, kill volume or
/// other trigger, and no way out of the level.
std::vector<std::vector<uint32_t>> dead_ends(const Survey& survey) {
  const Moves& moves = survey.moves();
  const Territory& territory = survey.territory();
  std::vector<uint32_t> ways_on;
  for (const uint32_t tread : survey.start().treads)
    ways_on.push_back(survey.walkable().region_of[tread]);
  for (uint32_t id = 0; id < moves.nodes(); ++id) {
    const bool is_a_pad = !moves.is_region(id) && !moves.from(id).empty();
    if (moves.is_region(id) ? !territory.reached[id] || survey.walkable().regions[id].deadly
                            : !is_a_pad)
      ways_on.push_back(id);
  }
  const Moves back = reversed(moves);
  std::vector<bool> settled = back.flood(ways_on);
  std::vector<std::vector<uint32_t>> ends;
  for (uint32_t id = 0; id < moves.first_feature; ++id) {
    if (settled[id]) continue;
    const std::vector<bool> after = moves.flood({id});
    const std::vector<bool> before = back.flood({id});
    std::vector<uint32_t> end;
    bool leads_on = false;
    for (uint32_t other = 0; other < moves.first_feature; ++other) {
      if (after[other]) end.push_back(other);
      leads_on = leads_on || (after[other] && !before[other]);
      settled[other] = settled[other] || before[other];
    }
    if (!leads_on) ends.push_back(std::move(end));
  }
  return ends;
}

/// The gentlest of the sure moves into a dead end.
std::optional<Move> way_into(const Survey& survey, const std::vector<uint32_t>& end) {
  const auto effort = [](const Move& move) {
    return move.cost_m() + std::abs(move.launch.from.y - move.landing.y);
  };
  std::optional<Move> best;
  for (const Move& move : survey.moves().all) {
    if (move.sure && survey.territory().sure[move.from] &&
        std::ranges::binary_search(end, move.to) && !std::ranges::binary_search(end, move.from) &&
        (!best || effort(move) < effort(*best)))
      best = move;
  }
  return best;
}

std::optional<Defect> trap(const Survey& survey, const std::vector<uint32_t>& end,
                           double reached_m2, const Settings& settings) {
  const Level& level = survey.level();
  const Walkable& walkable = survey.walkable();
  double area_m2 = 0;
  Box bounds;
  for (const uint32_t id : end) {
    area_m2 += walkable.regions[id].footing_m2;
    for (const Verge& verge : survey.moves().verges_of(id))
      bounds.add(walkable.stand(verge.tread, verge.cell).position);
  }
  // One that is a third of the level is the rest of the level.
  if (3 * area_m2 > reached_m2 || has_a_way_on(level, bounds.grown(1))) return std::nullopt;
  const auto way_in = way_into(survey, end);
  if (!way_in) return std::nullopt;
  const Part* floor = part_at(survey, way_in->landing);
  // Nobody knows how a mere mesh of leaves, or of a cart, will be made to collide.
  if (floor->role == Role::prop && !has_collision(level)) return std::nullopt;
  if (survey.space().at(way_in->landing + up) == Place::solid) return std::nullopt;

  const double depth_m = way_in->launch.from.y - way_in->landing.y;
  const double limit_m = std::max(level.player.jump_m, level.player.step_m);
  const auto middle =
      walkable.nearest(on_ground(bounds.centre()), 0, bounds.min.y - 0.1, bounds.max.y + 0.1);
  const bool has_a_middle = middle && std::ranges::binary_search(end, walkable.region_of[*middle]);
  Defect defect{
      .message = fmt::format("a player who drops {} on to {} cannot get out; raise its {} m² of "
                             "floor, give it a way out, or cover it with a blocker",
                             length_text(depth_m), floor->name,
                             area_m2 < 10 ? std::round(area_m2 * 10) / 10 : std::round(area_m2)),
      .position = has_a_middle ? walkable.stand(*middle).position : way_in->landing,
      .parts = {floor},
      .measured = depth_m,
      .limit = limit_m,
      .bounds = bounds,

      .details = {{"area", area_m2}},
      .route = route_through(survey, *way_in)};
  add_once(defect.parts, part_at(survey, way_in->launch.from));
  // A level that names no start may have lost its lifts too.
  const bool has_a_start = survey.start().origin == Start::Origin::given;
  if (area_m2 > (has_a_start ? settings.number("largest_pit") : surely_a_pit_m2) ||
      is_player_in_doubt(survey))
    defect.severity = Severity::warning;
  return defect;
}

Outcome run(const Survey& survey, const Settings& settings) {
  require_ground(survey);
  Outcome outcome;
  double reached_m2 = 0;
  for (uint32_t id = 0; id < survey.moves().first_feature; ++id) {
    if (!survey.territory().reached[id]) continue;
    ++outcome.samples;
    reached_m2 += survey.walkable().regions[id].footing_m2;
  }
  for (const auto& end : dead_ends(survey)) {
    if (const auto defect = trap(survey, end, reached_m2, settings))
      outcome.defects.push_back(*defect);
  }
  // A player who is lost on a whole floor of the level is not the one that it was made for, or else
  // a lift was left out of it. Only a pit is then still surely a fault.

  const auto is_a_warning = [](const Defect& defect) {
    return defect.severity == Severity::warning;
  };
  if (std::ranges::any_of(outcome.defects, is_a_warning)) {
    for (Defect& defect : outcome.defects) {
      if (defect.details["area"] > surely_a_pit_m2) defect.severity = Severity::warning;
    }
  }
  merge_like(outcome.defects, "place",
             [&](const Defect& a, const Defect& b) { return is_a_warning(a) && is_a_warning(b); });
  return outcome;
}

}  // namespace

Check stuck_check() {
  return {
      .id = "stuck",
      .summary = "A player who gets into a place can get out of it",
      .explanation =
          "A place is a trap if any player could get into it, and no [move](movement.md) leads "
          "out. One that holds a goal, a kill volume, a door or any other trigger passes, and "
          "so does a one-way drop into a third of the level or more.",
      .sample_noun = "region",
      .settings = {{"largest_pit",
                    {100},
                    {0, 1e9},
                    "Square metres of floor beyond which a trap may be meant, so is a warning"}},
      .run = run};
}

}  // namespace snag
