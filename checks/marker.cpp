#include <fmt/format.h>

#include "checks/movement.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"
#include "harness/walk/blocked.hpp"
#include "harness/walk/route.hpp"

namespace snag {
namespace {

/// A spawn that leads to no more floor than a small room has, while another leads to much more.
std::optional<Defect> shut_in(const Survey& survey, const Feature& spawn) {
  constexpr double largest_cell_m2 = 25;
  const Walkable& walkable = survey.walkable();
  const Moves& moves = survey.moves();
  const auto tread = find_spawn(survey.level(), walkable, survey.drawn(), spawn.position).tread;
  if (!tread || walkable.regions[walkable.region_of[*tread]].footing_m2 > largest_cell_m2)
    return std::nullopt;
  const std::vector<bool> own = moves.flood({walkable.region_of[*tread]});
  double own_m2 = 0;
  double all_m2 = 0;
  for (uint32_t id = 0; id < moves.nodes(); ++id) {
    if (!moves.is_region(id) && own[id]) return std::nullopt;
    if (moves.is_region(id) && survey.territory().reached[id])
      (own[id] ? own_m2 : all_m2) += walkable.regions[id].footing_m2;
  }
  const Box round = box_around(spawn.position, std::sqrt(own_m2) + 1);
  if (own_m2 > largest_cell_m2 || all_m2 < 2 * own_m2 || has_a_way_on(survey.level(), round))
    return std::nullopt;
  return Defect{
      .message = fmt::format("the spawn {} is shut in: it leads to only {:.1f} m² of floor",
                             spawn.name, own_m2),
      .position = spawn.position,
      .parts = {part_at(survey, spawn.position)},
      .measured = own_m2,
      .unit = "m²"};
}

std::optional<Defect> buried(const Survey& survey, const Feature& goal) {
  const bool collision = has_collision(survey.level());
  const auto is_solid = [&](const Face& face) {
    return stops_player(*face.part, face.index, *face.material, collision);
  };
  const Space::Burial burial = survey.space().burial(goal.position, is_solid);
  if (burial == Space::Burial::none || survey.start().inside_out ||
      (burial == Space::Burial::by_double_sided && survey.space().at(goal.position) == Place::room))
    return std::nullopt;
  const auto skin = survey.drawn().nearest(goal.position, infinity, is_solid);
  // One that lies on a floor is as much in it as out.
  constexpr double skin_m = 0.02;
  if (!skin || skin->distance_m < skin_m) return std::nullopt;
  const Vec3 out = (skin->position - goal.position) / skin->distance_m;
  if (!goal.bounds.empty() && glm::dot(glm::abs(out), goal.bounds.size()) / 2 > skin->distance_m)
    return std::nullopt;
  return Defect{
      .message = fmt::format("{} is inside {}; the surface is {} towards {}", goal.name,
                             skin->face->part->name, length_text(skin->distance_m),
                             direction_text(survey.level().space, out)),
      .position = goal.position,
      .parts = {skin->face->part},
      .measured = skin->distance_m,
      // A crate may be there to be broken, and a chest to be opened.
      .severity = skin->face->part->role == Role::prop && !is_guessed_prop(*skin->face->part)
                      ? Severity::warning
                      : Severity::error,
      .eye = skin->position + out * 2.0};
}

struct Missed {
  const Feature* goal;
  Vec3 position;
  std::optional<uint32_t> tread;  ///< The nearest under it.
};

/// Goals that lie together, or on one floor, are out of reach for one reason.
Defect out_of_reach(const Survey& survey, const std::vector<Missed>& goals) {
  const Walkable& walkable = survey.walkable();
  const Player& player = survey.level().player;
  const Missed& first = goals[0];
  std::vector<std::string> names;
  names.reserve(goals.size());
  for (const Missed& missed : goals) names.push_back(missed.goal->name);
  Defect defect{.message = listed(names, "and", 3) + " cannot be reached",
                .position = first.position,
                .bounds = bounds_of(goals),
                .part_names = names,
                .source = first.goal->source};
  if (goals.size() > 1) {
    defect.details["places"] = static_cast<double>(goals.size());
    for (const Missed& missed : goals) defect.places.push_back(missed.position);
  }
  if (!first.tread) {
    defect.message += ": there is no floor under it that a player fits on";
    return defect;
  }
  const uint32_t region = walkable.region_of[*first.tread];
  const Vec3 under = walkable.stand(*first.tread).position;
  if (survey.territory().reached[region]) {
    defect.measured = first.goal->foot().y - under.y;
    defect.limit = player.height_m + player.jump_m;
    if (defect.measured > defect.limit)
      defect.message += fmt::format(": it is {} over the floor, and the player reaches {}",
                                    length_text(defect.measured), length_text(defect.limit));
    defect.route = route_to(survey, region, under);
  } else if (const auto blocked = find_blocked(survey, region, survey.territory().reached)) {
    defect.message += ": " + blocked->text();
    std::tie(defect.measured, defect.limit) = std::pair(blocked->measured, blocked->limit);
    // Games tune the template's jump by about this much.
    constexpr double tuning = 1.25;
    const bool is_a_jump =
        blocked->cause == Blocked::Cause::step || blocked->cause == Blocked::Cause::gap;
    if (player.is_assumed && is_a_jump && blocked->measured < tuning * blocked->limit)
      defect.severity = Severity::warning;
    if (blocked->cause == Blocked::Cause::ramp) defect.unit = "degrees";
    defect.route = route_to(survey, blocked->from_region, blocked->from);
  } else {
    defect.message += fmt::format(": no move leads to {}", part_at(survey, under)->name);
  }
  return defect;
}

void check_goals(const Survey& survey, Outcome& outcome) {
  constexpr double together_m = 3;
  const Level& level = survey.level();
  const Walkable& walkable = survey.walkable();
  std::vector<Missed> missed;
  for (size_t i = 0; i < level.features.size(); ++i) {
    const Feature& goal = level.features[i];
    if (goal.kind != Feature::Kind::goal || goal.basis == Basis::guessed) continue;
    ++outcome.samples;
    if (auto defect = buried(survey, goal)) {
      defect->source = goal.source;
      outcome.defects.push_back(*defect);
    } else if (!survey.territory().reached[survey.moves().first_feature + i]) {
      missed.push_back({&goal, goal.position,
                        walkable.nearest(on_ground(goal.position), 2 * level.player.radius_m,
                                         -infinity, goal.position.y + 0.1)});
    }
  }
  if (is_player_in_doubt(survey) && !missed.empty()) {
    Defect defect = out_of_reach(survey, missed);
    defect.message += "; if the player has other moves, set jump and leap under [player]";
    defect.severity = Severity::warning;
    return outcome.defects.push_back(std::move(defect));
  }
  const auto together = [&](const Missed& a, const Missed& b) {
    const uint32_t region = a.tread ? walkable.region_of[*a.tread] : 0;
    return glm::distance(a.position, b.position) < together_m ||
           (a.tread && b.tread && region == walkable.region_of[*b.tread] &&
            !survey.territory().reached[region]);
  };
  for (const auto& goals : cluster_items<Missed>(missed, 1e3, together))
    outcome.defects.push_back(out_of_reach(survey, goals));
}

Outcome run(const Survey& survey, const Settings& /*settings*/) {
  const Level& level = survey.level();
  const auto is_marker = [](const Feature& feature) {
    return feature.kind == Feature::Kind::start ||
           (feature.kind == Feature::Kind::goal && feature.basis != Basis::guessed);
  };
  if (!level.start && std::ranges::none_of(level.features, is_marker))
    return skipped("the level has no spawn, pickup or exit");
  require_ground(survey);
  Outcome outcome;
  bool has_the_start = !level.start;
  for (const Feature& spawn : level.features) {
    if (spawn.kind != Feature::Kind::start) continue;
    ++outcome.samples;
    has_the_start = has_the_start || spawn.position == level.start;
    auto defect = bad_spawn(survey, spawn.position, "the spawn " + spawn.name);
    if (!defect && spawn.position != level.start) defect = shut_in(survey, spawn);
    if (!defect) continue;
    defect->source = spawn.source;
    outcome.defects.push_back(*defect);
  }
  if (!has_the_start) {
    ++outcome.samples;
    if (const auto defect = bad_spawn(survey, *level.start, "the start"))
      outcome.defects.push_back(*defect);
  }
  check_goals(survey, outcome);
  for (Defect& defect : outcome.defects) {
    if (defect.route.empty()) defect.route = route_towards(survey, defect.position);
  }
  return outcome;
}

}  // namespace

Check marker_check() {
  return {.id = "marker",
          .summary = "Every spawn has room and floor, and every pickup and exit can be reached",
          .explanation =
              "A spawn must be outside the walls, over floor that the player fits on, and not shut "
              "in. A `goal`, which is a pickup or an exit, must be outside the walls, and within "
              "touch of some [move](movement.md) from a spawn.\n\n"
              "Goals that are out of reach for one reason are one finding. If more than a fifth "
              "are, and at least four, the player is taken to have other moves, and they are one "
              "warning.",
          .sample_noun = "marker",
          .run = run};
}

}  // namespace snag
