#include <fmt/format.h>

#include "checks/props.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double graze_m = 0.002;

/// One triangle of a wall, turned to face the room.
struct Facet {
  const Part* part;
  Triangle triangle;
  Vec3 normal;
  Box bounds;
};

struct Reach {
  double depth_m = 0;  ///< Of the prop behind the facet, and within its outline.
  Vec3 deepest{0};
  std::optional<Vec3> crossing;  ///< Where the prop's surface passes through the facet.
};

/// A prop against the walls near it. Its lowest few centimetres are left out: they may be bedded
/// in a floor, whose tiles have upright edges too.
class Fit {
 public:
  explicit Fit(const Thing& prop)
      : prop_(prop), bed_y_(prop.bounds.min.y + std::min(0.12, prop.bounds.size().y / 2)) {}

  [[nodiscard]] Reach reach(const Facet& facet, const Vec3& shift, bool crossing_only) const {
    Reach result;
    const Triangle wall = facet.triangle.moved(-shift);
    const Box wall_bounds = wall.bounds();
    if (crossing_only && !wall_bounds.overlaps(prop_.bounds)) return result;
    for (const Triangle& triangle : prop_.triangles) {
      if (crossing_only && !triangle.bounds().overlaps(wall_bounds)) continue;
      // Behind an arc, a corner may lie in the wedge between two facets' outlines.
      for (int i = 0; i < 3 && !crossing_only; ++i) {
        const Vec3 off = wall.closest_to(triangle[i]) - triangle[i];
        const double depth_m = glm::dot(off, facet.normal);
        if (triangle[i].y > bed_y_ && depth_m > std::max(result.depth_m, 0.98 * glm::length(off)))
          result = {depth_m, triangle[i], result.crossing};
      }
      Polygon piece(triangle);
      piece.keep(up * bed_y_, up);
      piece.keep_over(wall, 1e-4);
      double front_m = 0;
      double back_m = 0;
      for (const Vec3& point : piece) {
        const double depth_m = glm::dot(wall[0] - point, facet.normal);
        front_m = std::max(front_m, -depth_m);
        back_m = std::max(back_m, depth_m);
        if (depth_m > result.depth_m) result = {depth_m, point, result.crossing};
      }
      if (front_m <= 0 || back_m <= graze_m) continue;
      result.crossing =
          piece.centre() + facet.normal * glm::dot(wall[0] - piece.centre(), facet.normal);
      if (crossing_only) break;
    }
    return result;
  }

  /// The least move along `way` that frees the prop from all of `facets`.
  [[nodiscard]] double clearing_m(const std::vector<Facet>& facets, const Vec3& way,
                                  double most_m) const {
    const auto is_caught = [&](double move_m) {
      return std::ranges::any_of(facets, [&](const Facet& facet) {
        return reach(facet, way * move_m, true).crossing.has_value();
      });
    };
    double low_m = 0;
    double high_m = 0.02;
    for (; is_caught(high_m); high_m *= 1.5) {
      if (high_m > most_m) return infinity;
      low_m = high_m;
    }
    while (high_m - low_m > 2e-4)
      (is_caught((low_m + high_m) / 2) ? low_m : high_m) = (low_m + high_m) / 2;
    return high_m + graze_m;
  }

 private:
  const Thing& prop_;
  double bed_y_;
};

std::vector<Facet> facets_near(const Survey& survey, const Box& box) {
  std::vector<const Face*> faces;
  survey.drawn().for_each_in(box, [&](const Face& face) {
    if (survey.things().is_fixed(face) && is_steep(face.triangle().normal()))
      faces.push_back(&face);
  });
  std::ranges::sort(faces);
  std::vector<Facet> facets;
  for (const Face* face : faces) {
    const Triangle triangle = face->triangle();
    facets.push_back({face->part, triangle, triangle.normal(), triangle.bounds()});
    if (face->two_sided)
      facets.push_back({face->part,
                        {{triangle[0], triangle[2], triangle[1]}},
                        -triangle.normal(),
                        triangle.bounds()});
  }
  return facets;
}

bool is_on_view(const Survey& survey, const Facet& facet, const Vec3& point) {
  return survey.eye_on(facet.triangle.closest_to(point), facet.normal, fixed_faces(survey))
      .has_value();
}

Defect defect_of(const Survey& survey, const Thing& prop, const Facet& facet, const Reach& reach,
                 const Vec3& move, bool curved) {
  const Vec3 on_wall = reach.deepest + facet.normal * reach.depth_m;
  const double move_m = glm::length(move);

  return {
      .message = fmt::format("{} pokes {} through {}; move it {} inward, along {}", prop.name,
                             length_text(reach.depth_m), curved ? "the curved wall" : "the wall",
                             length_text(move_m), direction_text(survey.level().space, move)),
      .position = on_wall,
      .parts = {prop.part, facet.part},
      .measured = reach.depth_m,
      .bounds = prop.bounds,
      .eye = survey.eye_on(reach.crossing.value_or(on_wall), facet.normal, fixed_faces(survey)),
      .details = move_details(survey, move)};
}

/// A prop that touches no wall may have gone right through one. Inside one, it is for `overlap`.
std::optional<Defect> gone_through(const Survey& survey, const Thing& prop) {
  const Vec3 centre = prop.bounds.centre();
  const auto wall = survey.drawn().nearest(centre, 1.5, [&](const Face& face) {
    return survey.things().is_fixed(face) && is_steep(face.triangle().normal());
  });
  if (!wall || wall->distance_m == 0 || wall->face->two_sided) return std::nullopt;
  const Triangle triangle = wall->face->triangle();
  const Facet facet{wall->face->part, triangle, triangle.normal(), triangle.bounds()};
  if (glm::dot(wall->position - centre, facet.normal) < 0.9 * wall->distance_m ||
      !is_on_view(survey, facet, wall->position) ||
      survey.eye_on(centre, up, fixed_faces(survey)) ||
      survey.eye_on(centre, -up, fixed_faces(survey)) ||
      survey.eye_on(at_height(on_ground(centre), prop.bounds.max.y), up, fixed_faces(survey)) ||
      is_buried(survey, prop))
    return std::nullopt;
  Reach reach;
  for (const Triangle& own : prop.triangles) {
    for (const Vec3& corner : own.corners) {
      if (const double depth_m = glm::dot(triangle[0] - corner, facet.normal);
          depth_m > reach.depth_m)
        reach = {depth_m, corner};
    }
  }
  return defect_of(survey, prop, facet, reach, facet.normal * reach.depth_m, false);
}

std::optional<Defect> poke_of(const Survey& survey, const Thing& prop) {
  constexpr size_t most_ways = 12;
  const Fit fit(prop);
  std::vector<Facet> crossed = facets_near(survey, prop.bounds);
  std::erase_if(crossed, [&](const Facet& facet) {
    const auto crossing = fit.reach(facet, Vec3(0), true).crossing;
    if (!crossing) return true;
    // Over the prop, as one that is merged with its level counts as solid.
    const Vec3 before =
        at_height(on_ground(*crossing + facet.normal * 0.02), prop.bounds.max.y + 0.02);
    return !is_on_view(survey, facet, *crossing) &&
           !(facet.bounds.max.y > before.y && is_in_the_open(survey, before));
  });
  if (crossed.empty()) return gone_through(survey, prop);

  // The shortest way out, among the directions that the crossed facets face.
  std::ranges::stable_sort(crossed, std::greater{},
                           [](const Facet& facet) { return facet.triangle.area(); });
  std::vector<Vec3> ways;
  Vec3 sum{0};
  for (const Facet& facet : crossed) {
    const Vec3 way = glm::normalize(without(facet.normal, up));
    if (ways.size() == most_ways ||
        std::ranges::any_of(ways, [&](const Vec3& other) { return glm::dot(way, other) > 0.9999; }))
      continue;
    ways.push_back(way);
    sum += way;
  }
  if (ways.size() > 1 && glm::length(sum) > 0.1) ways.push_back(glm::normalize(sum));
  // It must also clear the rest of the walls that it crosses, as an arc's other facets.
  const double size_m = glm::length(prop.bounds.size());
  std::vector<Facet> walls = facets_near(survey, prop.bounds.grown(0.5));
  std::erase_if(walls, [&](const Facet& facet) {
    return std::ranges::none_of(crossed, [&](const Facet& other) {
      return other.part == facet.part && glm::dot(other.normal, facet.normal) > 0.1;
    });
  });
  Vec3 move = ways[0] * size_m;
  for (const Vec3& way : ways) {
    if (const double move_m = fit.clearing_m(walls, way, glm::length(move));
        move_m < glm::length(move))
      move = way * move_m;
  }

  // At an outside corner a prop lies far behind the plane of a face that it only clips, so no
  // facet counts for more than the move takes it out by.
  const Facet* deepest = nullptr;
  Reach worst;
  int turns = 0;
  for (const Facet& facet : walls) {
    if (glm::dot(facet.normal, move) <= 0 || !facet.bounds.overlaps(prop.bounds)) continue;
    Reach reach = fit.reach(facet, Vec3(0), false);
    reach.depth_m = std::min(reach.depth_m, glm::dot(facet.normal, move));
    if (reach.depth_m <= worst.depth_m) continue;
    deepest = &facet;
    worst = reach;
  }
  if (deepest == nullptr) return std::nullopt;
  for (const Facet& facet : walls) {
    const double cosine = glm::dot(facet.normal, deepest->normal);
    turns +=
        facet.part == deepest->part && cosine > 0.85 && cosine < 0.999 && facet.bounds.size().y > 1
            ? 1
            : 0;
  }
  return defect_of(survey, prop, *deepest, worst, move, turns > 0);
}

/// Only for what stands on the floor: a lamp may be let into its ceiling.
std::optional<Defect> through_ceiling(const Survey& survey, const Thing& prop) {
  Vec3 top = prop.bounds.min;
  for (const Triangle& triangle : prop.triangles) {
    for (const Vec3& corner : triangle.corners) top = corner.y > top.y ? corner : top;
  }
  const double half_m = prop.bounds.size().y / 2;
  const Vec3 inward = without(prop.bounds.centre() - top, up) * 0.05;
  const auto ceiling =
      survey.drawn().first_hit({top + inward - up * half_m, up, half_m}, fixed_faces(survey));
  if (!ceiling || ceiling->behind || !stands(survey, prop)) return std::nullopt;
  const auto eye = survey.eye_on(ceiling->position, ceiling->normal, fixed_faces(survey));
  if (!eye) return std::nullopt;
  const double depth_m = top.y - ceiling->position.y;
  return Defect{.message = fmt::format("{} pokes {} through the ceiling; lower it or shorten it",
                                       prop.name, length_text(depth_m)),
                .position = ceiling->position,
                .parts = {prop.part, ceiling->face->part},
                .measured = depth_m,
                .bounds = prop.bounds,
                .eye = eye};
}

/// Bushes and boulders are bedded in cliffs and walls on purpose, but not so as to come out
/// indoors.
std::optional<Defect> intrusion_of(const Survey& survey, const Thing& prop) {
  const Fit fit(prop);
  std::optional<Defect> worst;
  std::optional<bool> is_outdoors;
  for (const Facet& facet : facets_near(survey, prop.bounds)) {
    if (std::abs(facet.normal.y) > 0.02 ||
        glm::dot(prop.bounds.centre() - facet.triangle[0], facet.normal) > 0)
      continue;
    const Facet outer{facet.part,
                      {{facet.triangle[0], facet.triangle[2], facet.triangle[1]}},
                      -facet.normal,
                      facet.bounds};
    if (!fit.reach(outer, Vec3(0), true).crossing) continue;
    const Reach reach = fit.reach(outer, Vec3(0), false);
    if (worst && reach.depth_m <= worst->measured) continue;
    const Vec3 crossing = reach.crossing.value_or(reach.deepest);
    const auto eye = survey.eye_on(crossing, facet.normal, fixed_faces(survey));
    if (!eye || survey.space().at(reach.deepest + facet.normal * 0.02) != Place::room) continue;
    if (!is_outdoors)
      is_outdoors = survey.space().at(at_height(on_ground(prop.bounds.centre()),
                                                prop.bounds.max.y + 0.02)) == Place::outdoors;
    if (!*is_outdoors) return std::nullopt;
    const Vec3 move = -facet.normal * reach.depth_m;
    worst = {.message = fmt::format(
                 "{0} pokes {1} through the wall, into a room; move it {1} along {2}", prop.name,
                 length_text(reach.depth_m), direction_text(survey.level().space, move)),
             .position = reach.deepest - facet.normal * reach.depth_m,
             .parts = {prop.part, facet.part},
             .measured = reach.depth_m,
             .bounds = prop.bounds,
             .eye = eye,
             .details = move_details(survey, move)};
  }
  return worst;
}

/// A house that is set on the ground was modelled with its doorstep let into it. A merged level has
/// its floor in it too.
bool is_of_its_building(const Survey& survey, const Thing& prop, const Part& wall) {
  return prop.part == &wall && std::ranges::none_of(feet_of(prop), [&](const Vec3& foot) {
           const auto support = support_under(survey, prop, foot);
           return support && support->face->part == &wall && foot.y - support->position.y < 0.02;
         });
}

std::optional<Defect> fault_of(const Survey& survey, const Thing& prop, const Settings& settings) {
  // What nobody has called furniture may be let this far into its wall to hide the joint.
  constexpr double joint_m = 0.05;
  const bool is_natural = prop.make == Thing::Make::natural;
  // What hangs in a wall, and has no name to say otherwise, is a piece of that wall.
  if (prop.make == Thing::Make::block || (prop.guessed && !is_natural && !stands(survey, prop)))
    return std::nullopt;
  auto defect = is_natural ? intrusion_of(survey, prop) : poke_of(survey, prop);
  if (!defect && !is_natural && !prop.guessed) defect = through_ceiling(survey, prop);
  if (!defect || is_of_its_building(survey, prop, *defect->parts[1])) return std::nullopt;
  const bool is_fixing = !is_natural && !stands(survey, prop) &&
                         defect->measured < 0.6 * glm::length(on_ground(prop.bounds.size()));
  defect->limit =
      std::max({settings.number("limit"), is_fixing ? settings.number("mounted_limit") : 0,
                prop.guessed || is_natural ? joint_m : 0});
  if (prop.guessed) defect->severity = Severity::warning;
  return defect->measured > defect->limit + 1e-4 ? defect : std::nullopt;
}

Outcome run(const Survey& survey, const Settings& settings) {
  const std::vector<Thing>& props = survey.things().all();
  Outcome outcome;
  for (const Thing& prop : props)
    outcome.samples += prop.make == Thing::Make::block ? 0 : prop.triangles.size();
  if (outcome.samples == 0) return skipped(no_props_reason);
  require_eyes(survey);
  auto faults =
      parallel_gather<PropFault>(props.size(), [&](size_t i, std::vector<PropFault>& out) {
        if (const auto defect = fault_of(survey, props[i], settings))
          out.push_back({&props[i], {*defect, {props[i].asset}, defect->measured}});
      });
  const auto is_clear = [&](const Thing& prop) {
    if (prop.make == Thing::Make::natural) return !intrusion_of(survey, prop);
    return std::ranges::none_of(facets_near(survey, prop.bounds),
                                [fit = Fit(prop)](const Facet& facet) {
                                  return fit.reach(facet, Vec3(0), true).crossing.has_value();
                                });
  };
  outcome.defects =
      gathered(judged_by_copies(survey.things(), is_clear, std::move(faults)), in_the_placing);
  return outcome;
}

}  // namespace

Check poke_through_check() {
  return {.id = "poke-through",
          .summary = "No prop reaches through a wall",
          .explanation =
              "Each prop's triangles are held against the drawn facets of the walls round it, "
              "arcs included. The finding gives how deep it reaches past the face that players "
              "see, however thin the wall, and the shortest move that frees it.\n\n"
              "A prop that hangs on a wall, and stands on nothing, may be let into it by "
              "`mounted_limit`, as a torch's bracket is in rough stone. A prop may be bedded in "
              "its floor, but one that stands may not reach through the ceiling.\n\n"
              "A rock or a plant may be bedded in any wall, unless it comes out in a room. A part "
              "or a piece of a mesh that is a prop only by its shape "
              "is judged if it stands on the floor, is over 5 cm in, and is not a block of a "
              "blockout. That is a warning. It is an error if "
              "most copies of its asset are clear, and none if most are not.",
          .sample_noun = "triangle",
          .settings =
              {{"limit", {0.01}, {0.002, 10}, "Metres that a prop may reach into a wall"},
               {"mounted_limit", {0.15}, {0, 10}, "The same, for a prop that hangs on the wall"}},
          .run = run};
}

}  // namespace snag
