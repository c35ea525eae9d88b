#include "checks/movement.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {

const Part* part_at(const Survey& survey, const Vec3& point) {
  constexpr double near_m = 0.25;
  for (const double reach_m : {near_m, 8 * near_m}) {
    for (const RayScene* scene : {&survey.drawn(), &survey.collision()}) {
      if (const auto near = scene->nearest(point, reach_m)) return near->face->part;
    }
  }
  return &survey.level().parts.at(0);
}

bool has_a_way_on(const Level& level, const Box& box) {
  return std::ranges::any_of(level.parts, [&](const Part& part) {
    return (part.role == Role::door || part.kind == "door" ||
            (part.role == Role::opening && part.kind != "sky")) &&
           part.mesh.bounds().overlaps(box);
  });
}

bool is_player_in_doubt(const Survey& survey) {
  constexpr int fewest = 4;  // Fewer may all have been misplaced.
  const auto& features = survey.level().features;
  int goals = 0;
  int missed = 0;
  for (size_t i = 0; i < features.size(); ++i) {
    if (features[i].kind != Feature::Kind::goal || features[i].basis == Basis::guessed) continue;
    ++goals;
    missed += survey.territory().reached[survey.moves().first_feature + i] ? 0 : 1;
  }
  return missed >= fewest && 5 * missed > goals;
}

void merge_like(std::vector<Defect>& defects, const std::string& noun,
                const std::function<bool(const Defect&, const Defect&)>& alike) {
  std::vector<std::vector<Defect>> kinds;
  for (Defect& defect : std::exchange(defects, {})) {
    const auto kind =
        std::ranges::find_if(kinds, [&](const auto& known) { return alike(known[0], defect); });
    (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(std::move(defect));
  }
  for (std::vector<Defect>& kind : kinds) {
    Defect& largest = defects.emplace_back(*std::ranges::max_element(
        kind, {}, [](const Defect& defect) { return defect.details.at("area"); }));
    if (kind.size() == 1) continue;
    largest.message +=
        fmt::format("; it is much the same for {}", counted(kind.size() - 1, "other " + noun));
    for (const Defect& defect : kind) largest.places.push_back(defect.position);
    largest.details["places"] = static_cast<double>(kind.size());
  }
}

std::optional<Defect> bad_spawn(const Survey& survey, const Vec3& place, const std::string& name) {
  const Level& level = survey.level();
  const Player& player = level.player;
  const Walkable& walkable = survey.walkable();
  const Spawn spawn = find_spawn(level, walkable, survey.drawn(), place);
  const bool collision = has_collision(level);
  const auto stops = [&](const Face& face) {
    return stops_player(*face.part, face.index, *face.material, collision);
  };
  const Vec3 knee = place + up * (player.step_m + 0.05);
  const bool is_the_level = survey.start().origin == Start::Origin::given && place == level.start;
  const bool buried = spawn.origin == Start::Origin::buried
                          ? !is_the_level && !survey.start().inside_out
                          : survey.space().burial(knee, stops) == Space::Burial::by_one_sided &&
                                !survey.start().inside_out;
  Defect defect{.position = place, .bounds = {place, place + up * player.height_m}};
  const auto blame = [&](const Part* part, const std::string& words) {
    defect.parts = {part};
    defect.message = fmt::format("{} {}", name, words);
    return defect;
  };
  const auto wall = survey.drawn().nearest(knee, 2, [&](const Face& face) {
    const Triangle triangle = face.triangle();
    return stops(face) && is_steep(triangle.normal()) &&
           (!buried || glm::dot(knee - triangle[0], triangle.normal()) < 0);
  });
  if (wall && (buried || wall->distance_m < 0.06)) {
    const Part* part = wall->face->part;
    return blame(part, fmt::format("is inside {}{}", is_structure(*wall->face) ? "the wall " : "",
                                   part->name));
  }
  const auto ceiling = survey.drawn().first_hit({knee, up}, stops);
  if (buried && ceiling)
    return blame(ceiling->face->part, "is inside " + ceiling->face->part->name);
  const auto floor = survey.drawn().first_hit({knee, -up}, stops);
  constexpr double slack_m = 0.05;
  if (!buried && ceiling && floor &&
      ceiling->position.y - floor->position.y < player.least_height_m() - slack_m) {
    defect.measured = ceiling->position.y - floor->position.y;
    defect.limit = player.least_height_m();
    return blame(ceiling->face->part,
                 fmt::format("has only {} of headroom, under {}", length_text(defect.measured),
                             ceiling->face->part->name));
  }
  if (buried || !spawn.tread) {
    defect.message = name +
                     " has no floor under it that a player fits on: it is inside a wall, or "
                     "outside the level";
    return defect;
  }
  if (walkable.treads.all[*spawn.tread].deadly)
    return blame(part_at(survey, place), "is in a kill volume");
  // The body is pushed out of what it only grazes.
  const Vec3 feet = walkable.stand(*spawn.tread).position;
  const double off_m = glm::distance(on_ground(feet), on_ground(place));
  if (off_m <= player.radius_m + walkable.grid.raster.cell_m) return std::nullopt;
  defect.measured = off_m;
  return blame(part_at(survey, knee),
               fmt::format("has no floor with room for a player; the nearest is {} towards {}",
                           length_text(off_m),
                           direction_text(level.space, glm::normalize(without(feet - place, up)))));
}

}  // namespace snag
