#include <fmt/format.h>

#include "checks/escape_gap.hpp"
#include "checks/movement.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/walk/route.hpp"

namespace snag {
namespace {

struct Exit {
  Vec3 position;  ///< Where it leaves the ground.
  Move move;
};

/// Where the drawn floor ends on the way back along a route, if the route ends over none.
std::optional<Vec3> end_of_drawn_floor(const Survey& survey, const Launch& launch) {
  constexpr double stride_m = 0.05;
  constexpr double least_m = 0.5;
  constexpr double most_m = 20;
  const double step_m = survey.level().player.step_m + 0.1;
  for (int i = 0; i * stride_m < most_m; ++i) {
    const Vec3 feet = launch.from - at_height(launch.way, 0) * (i * stride_m);
    const Ray down{feet + up * step_m, -up, 2 * step_m};
    if (survey.drawn().first_shown(down))
      return i * stride_m > least_m ? std::optional(feet) : std::nullopt;
    if (i * stride_m > least_m && !survey.collision().first_hit(down)) break;
  }
  return std::nullopt;
}

/// An edge that a player walks off.
Defect open_edge(const Survey& survey, const std::vector<Exit>& exits) {
  const Box bounds = bounds_of(exits);
  // The middle of its longest side.
  std::array<std::vector<Exit>, 4> sides;
  for (const Exit& exit : exits) {
    const Vec2& way = exit.move.launch.way;
    sides[round_to_int(std::atan2(way.y, way.x) / (pi / 2) + 4) % 4].push_back(exit);
  }
  const Move& move = middle_of(*std::ranges::max_element(sides, {}, &std::vector<Exit>::size)).move;
  const auto drawn_end = end_of_drawn_floor(survey, move.launch);
  const Vec3 place = drawn_end.value_or(move.launch.from);
  const Part* floor = part_at(survey, place);
  const double width_m =
      std::max(bounds.size().x, bounds.size().z) + 2 * survey.level().player.radius_m;
  Defect defect{.message = fmt::format(
                    "nothing stops a player from walking off {} towards {}, and out of the "
                    "level, over {}",
                    floor->name,
                    direction_text(survey.level().space, at_height(glm::round(move.launch.way), 0)),
                    length_text(width_m)),
                .position = place,
                .parts = {floor},
                .measured = width_m,
                .bounds = bounds,
                .route = route_through(survey, move)};
  if (drawn_end)
    defect.message += fmt::format(", and its collision runs on for {}",
                                  length_text(glm::distance(place, move.launch.from)));
  defect.message += "; put a wall, a blocker or a kill volume there";
  // The blockers of a level go missing on export along with its start.
  if (survey.start().origin != Start::Origin::given) {
    defect.severity = Severity::warning;
    defect.cause = edge_of_the_world;
  }
  return defect;
}

/// A wall that a player jumps on to, or over.
Defect low_wall(const Survey& survey, const std::vector<Exit>& exits) {
  const Move move = std::ranges::min(exits, {}, [](const Exit& exit) {
                      // The top of the wall, before the ground behind it.
                      return exit.move.cost_m() + (exit.move.landing.y < exit.position.y ? 2 : 0);
                    }).move;
  const Part* from = part_at(survey, move.launch.from);
  Defect defect{.position = move.landing,
                .limit = survey.level().player.jump_m,
                .route = route_through(survey, move)};
  if (move.landing.y < move.launch.from.y && !defect.route.empty())
    defect.position = defect.route[defect.route.size() - 2];
  const Part* wall = part_at(survey, defect.position);
  std::vector<Move> way = moves_to(survey, move.from);
  way.push_back(move);
  const auto jumps = static_cast<uint64_t>(std::ranges::count(way, Move::Kind::jump, &Move::kind));
  defect.parts = {wall};
  add_once(defect.parts, from);
  defect.measured = std::max(0.0, defect.position.y - move.launch.from.y);
  defect.bounds.add(move.launch.from);
  defect.message = fmt::format(
      "a player gets out of the level with {}, the last from {} {} {}; raise that, or put a "
      "blocker "
      "over it",
      counted(jumps, "jump"), from->name, defect.position == move.landing ? "on to" : "over",
      wall->name);
  return defect;
}

/// Whether there are ways out on so many sides that the level cannot be meant to hold this player.
bool is_porous(const Survey& survey, const std::vector<Exit>& exits) {
  constexpr double near_m = 4;
  std::vector<std::pair<Vec2, bool>> places;
  const auto& brinks = survey.moves().brinks;
  for (size_t i = 0; i < brinks.size(); i += brinks.size() / 2000 + 1) {
    const Vec3& place = brinks[i].launch.from;
    if (!survey.territory().sure[brinks[i].region]) continue;
    places.emplace_back(on_ground(place), std::ranges::any_of(exits, [&](const Exit& exit) {
                          return exit.move.kind == Move::Kind::jump &&
                                 exit.move.from == brinks[i].region &&
                                 glm::distance(exit.position, place) < near_m;
                        }));
  }
  return open_share(places) > 2 * most_open_share;
}

Defect open_all_round(const Survey& survey, const std::vector<Exit>& exits) {
  const Vec3 start = survey.start().stand.value_or(Stand{}).position;
  const Move move = std::ranges::min(exits, {}, [&](const Exit& exit) {
                      return glm::distance(exit.position, start) + 4 * exit.move.cost_m();
                    }).move;
  return {.message =
              "the level is open all round, and nothing catches a player who leaves it; "
              "bound it, or put a kill volume under it",
          .position = move.launch.from,
          .parts = {part_at(survey, move.launch.from)},
          .severity = Severity::warning,
          .route = route_through(survey, move),
          .cause = edge_of_the_world};
}
Outcome run(const Survey& survey, const Settings& /*settings*/) {
  require_ground(survey);
  const Level& level = survey.level();
  const Territory& territory = survey.territory();
  const Moves& moves = survey.moves();
  Outcome outcome{.samples = moves.brinks.size()};
  std::vector<Exit> exits;
  for (const Move& move : territory.exits) {
    Box way = box_around(move.launch.from + up, 1.5);
    way.add(move.landing);
    if (moves.is_region(move.from) && !has_a_way_on(level, way))
      exits.push_back({move.launch.from, move});
  }
  if (exits.empty()) return outcome;
  if (!territory.bounded || is_porous(survey, exits)) {
    // A level that names no start may be only a model of a place.
    if (survey.start().origin != Start::Origin::given) return outcome;
    const auto gap = territory.bounded ? std::nullopt : gap_in_the_yard(survey);
    outcome.defects.push_back(gap ? *gap : open_all_round(survey, exits));
    return outcome;
  }

  std::vector<Exit> edges;
  for (const Brink& brink : moves.brinks) {
    if (!territory.sure[brink.region] || territory.reached[brink.leads_to]) continue;
    const auto own = std::ranges::find_if(exits, [&](const Exit& exit) {
      return exit.move.from == brink.region && exit.move.to == brink.leads_to &&
             glm::distance(exit.position, brink.launch.from) < 6;
    });
    if (own == exits.end()) continue;
    Move move = own->move;
    move.kind = Move::Kind::drop;
    move.launch = brink.launch;
    move.landing = at_height(on_ground(brink.launch.from) + brink.launch.way, own->move.landing.y);
    edges.push_back({brink.launch.from, move});
  }
  for (const auto& edge : cluster_items<Exit>(edges, 2))
    outcome.defects.push_back(open_edge(survey, edge));
  // A jump off an edge that can be walked off is the same fault.
  std::erase_if(exits, [&](const Exit& exit) {
    return std::ranges::any_of(edges, [&](const Exit& edge) {
      return glm::distance(on_ground(edge.position), on_ground(exit.move.landing)) <
             level.player.leap_m;
    });
  });

  const auto together = [](const Exit& a, const Exit& b) {
    return glm::distance(on_ground(a.move.landing), on_ground(b.move.landing)) < 6;
  };
  for (const auto& wall : cluster_items<Exit>(exits, 2 * level.player.leap_m + 6, together))
    outcome.defects.push_back(low_wall(survey, wall));
  return outcome;
}

}  // namespace

Check escape_check() {
  return {.id = "escape",
          .summary = "A player cannot get out of a level that is meant to be bounded",
          .explanation =
              "A level is bounded if something stops the player on most sides of every start. Each "
              "[move](movement.md) that any player could make out of it is an error: off an edge, "
              "through a gap, or on to or over a wall. One through a door or an `opening`, or into "
              "a kill volume, passes.\n\n"
              "A level that is open all round gets one warning, if it names a start and nothing "
              "catches the fall.",
          .sample_noun = "edge",
          .yields_to = {"sky"},
          .run = run};
}

}  // namespace snag
