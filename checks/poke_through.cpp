#include <fmt/format.h>

#include "checks/props.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/shapes.hpp"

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
  explicit Fit(const Prop& prop)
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
  const Prop& prop_;
  double bed_y_;
};

std::vector<Facet> facets_near(const Survey& survey, const Box& box) {
  std::vector<const Face*> faces;
  survey.drawn().for_each_in(box, [&](const Face& face) {
    if (is_structure(face) && is_steep(face.triangle().normal())) faces.push_back(&face);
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
  return survey.eye_on(facet.triangle.closest_to(point), facet.normal, is_structure).has_value();
}

bool stands(const Survey& survey, const Prop& prop) {
  return std::ranges::any_of(feet_of(prop), [&](const Vec3& foot) {
    const auto support = support_under(survey, prop, foot);
    return support && foot.y - support->position.y < 0.02;
  });
}

Defect defect_of(const Survey& survey, const Prop& prop, const Facet& facet, const Reach& reach,
                 const Vec3& move, bool curved) {
  const Vec3 on_wall = reach.deepest + facet.normal * reach.depth_m;
  const double move_m = glm::length(move);
  const Vec3 in_file = survey.level().space.direction_to_file(move);
  return {
      .message = fmt::format("{} pokes {} through {}; move it {} inward, along {}", prop.part->name,
                             length_text(reach.depth_m), curved ? "the curved wall" : "the wall",
                             length_text(move_m), direction_text(survey.level().space, move)),
      .position = on_wall,
      .parts = {prop.part, facet.part},
      .measured = reach.depth_m,
      .bounds = prop.bounds,
      .eye = survey.eye_on(reach.crossing.value_or(on_wall), facet.normal, is_structure),
      .details = {{"move_x", in_file.x}, {"move_y", in_file.y}, {"move_z", in_file.z}}};
}

/// A prop that touches no wall may still be wholly inside one, or behind it.
std::optional<Defect> buried(const Survey& survey, const Prop& prop) {
  const Vec3 centre = prop.bounds.centre();
  const auto wall = survey.drawn().nearest(centre, 1.5, [](const Face& face) {
    return is_structure(face) && is_steep(face.triangle().normal());
  });
  if (!wall || wall->distance_m == 0 || wall->face->two_sided) return std::nullopt;
  const Triangle triangle = wall->face->triangle();
  const Facet facet{wall->face->part, triangle, triangle.normal(), triangle.bounds()};
  if (glm::dot(wall->position - centre, facet.normal) < 0.9 * wall->distance_m ||
      !is_on_view(survey, facet, wall->position) || survey.eye_on(centre, up, is_structure) ||
      survey.eye_on(centre, -up, is_structure))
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

std::optional<Defect> poke_of(const Survey& survey, const Prop& prop) {
  constexpr size_t most_ways = 12;
  const Fit fit(prop);
  std::vector<Facet> crossed = facets_near(survey, prop.bounds);
  std::erase_if(crossed, [&](const Facet& facet) {
    const auto crossing = fit.reach(facet, Vec3(0), true).crossing;
    return !crossing || !is_on_view(survey, facet, *crossing);
  });
  if (crossed.empty()) return buried(survey, prop);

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
std::optional<Defect> through_ceiling(const Survey& survey, const Prop& prop) {
  Vec3 top = prop.bounds.min;
  for (const Triangle& triangle : prop.triangles) {
    for (const Vec3& corner : triangle.corners) top = corner.y > top.y ? corner : top;
  }
  const double half_m = prop.bounds.size().y / 2;
  const Vec3 inward = without(prop.bounds.centre() - top, up) * 0.05;
  const auto ceiling =
      survey.drawn().first_hit({top + inward - up * half_m, up, half_m}, is_structure);
  if (!ceiling || ceiling->behind || !stands(survey, prop)) return std::nullopt;
  const auto eye = survey.eye_on(ceiling->position, ceiling->normal, is_structure);
  if (!eye) return std::nullopt;
  const double depth_m = top.y - ceiling->position.y;
  return Defect{.message = fmt::format("{} pokes {} through the ceiling; lower it or shorten it",
                                       prop.part->name, length_text(depth_m)),
                .position = ceiling->position,
                .parts = {prop.part, ceiling->face->part},
                .measured = depth_m,
                .bounds = prop.bounds,
                .eye = eye};
}

Outcome run(const Survey& survey, const Settings& settings) {
  const auto props = props_of(survey, [](const Part& part) {
    // What is let into a wall, and has no name to say otherwise, is a piece of that wall.
    // Bushes and boulders are bedded in cliffs on purpose.
    return is_prop(part) && !is_guessed_prop(part) &&
           (part.basis == Basis::declared || !Shape(part.mesh).is_natural());
  });
  if (props.empty()) return skipped(no_props_reason);
  require_eyes(survey);
  Outcome outcome;
  for (const Prop& prop : props) outcome.samples += prop.triangles.size();
  outcome.defects = parallel_gather<Defect>(props.size(), [&](size_t i, std::vector<Defect>& out) {
    auto defect = poke_of(survey, props[i]);
    if (!defect) defect = through_ceiling(survey, props[i]);
    if (!defect) return;
    const bool is_fixing = !stands(survey, props[i]) &&
                           defect->measured < 0.6 * glm::length(on_ground(props[i].bounds.size()));
    defect->limit = is_fixing ? std::max(settings.number("limit"), settings.number("mounted_limit"))
                              : settings.number("limit");
    if (defect->measured > defect->limit + 1e-4) out.push_back(*defect);
  });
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
              "its floor, but one that stands may not reach through the ceiling.",
          .sample_noun = "triangle",
          .settings =
              {{"limit", {0.01}, {0.002, 10}, "Metres that a prop may reach into a wall"},
               {"mounted_limit", {0.15}, {0, 10}, "The same, for a prop that hangs on the wall"}},
          .run = run};
}

}  // namespace snag
