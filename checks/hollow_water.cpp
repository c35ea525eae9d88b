#include "checks/hollow_water.hpp"

#include <fmt/format.h>

#include "checks/props.hpp"
#include "harness/core/groups.hpp"

namespace snag {
namespace {

constexpr double spacing_m = 0.25;
constexpr int most_points = 4000;

struct Margin {
  Vec3 position;
  Vec3 out;  ///< Level, and away from the water.
  Hit bed;
};

std::optional<Margin> margin_at(const Survey& survey, const Piece& surface, const Vec3& point,
                                const Piece::Edge& edge, double limit_m) {
  const auto [from, to] = surface.ends_of(edge);
  const Vec3 out = glm::normalize(glm::cross(to - from, up));
  const Vec3 past = point + out * limit_m;
  const RayScene& drawn = survey.drawn();
  // A wall, more water, or a fall.
  if (drawn.first_hit({point - out * limit_m - up * 0.01, out, 2 * limit_m},
                      [&](const Face& face) { return face.part != surface.part; }))
    return std::nullopt;
  const auto is_more_water = [&](const Face& face) {
    return face.part != surface.part &&
           (face.part->role == Role::water || face.material->alpha == Alpha::blended ||
            face.material->shader);
  };
  if (drawn.nearest(point, limit_m, is_more_water)) return std::nullopt;
  // With nothing below it, this is the edge of the world.
  const auto bed = drawn.first_hit({past + up * limit_m, -up});
  if (!bed || bed->behind || bed->face->part->role == Role::water ||
      point.y - bed->position.y <= limit_m ||
      survey.space().burial(past, is_structure) == Space::Burial::by_one_sided)
    return std::nullopt;
  return Margin{point, out, *bed};
}

/// One that is out of the water, and near enough to make out its edge.
std::optional<Vec3> eye_over(const Survey& survey, const Margin& margin) {
  constexpr double farthest_m = 25;
  std::optional<Vec3> found;
  for_each_eye(
      survey.ground(), margin.position + margin.out * 2.0, margin.out, {}, {},
      [&](const Vec3& eye) {
        if (eye.y > margin.position.y && glm::distance(eye, margin.position) < farthest_m &&
            !survey.sight().first_shown(ray_between(eye, margin.position + margin.out * 0.01)))
          found = eye;
        return found.has_value();
      });
  return found;
}

}  // namespace

std::vector<Defect> bare_water_edges(const Survey& survey, const Part& part, double limit_m) {
  // A map's liquids have a kind. They are volumes, which may well have a side in the air.
  if (part.role != Role::water || part.kind == "liquid" || part.kind == "illusion") return {};
  const auto is_on_top = [&](size_t i) {
    return part.mesh.triangle(i).has_area() && part.mesh.triangle(i).normal().y > 0.9;
  };
  std::vector<Defect> defects;
  for (const Piece& surface : pieces_of(part, is_on_top)) {
    std::vector<Margin> margins;
    surface.along_rim(spacing_m, most_points, [&](const Vec3& point, const Piece::Edge& edge) {
      if (const auto margin = margin_at(survey, surface, point, edge, limit_m))
        margins.push_back(*margin);
    });
    const double step_m = std::max(spacing_m, surface.rim_m() / most_points);
    for (std::vector<Margin>& run : cluster_items(margins, 3 * step_m)) {
      const Vec3 middle = bounds_of(run).centre();
      std::ranges::stable_sort(run, {}, [&](const Margin& margin) {
        return std::pair(-std::round(margin.bed.distance_m * 200),
                         glm::distance(margin.position, middle));
      });
      for (size_t i = 0; run.size() > 1 && i < run.size(); i += run.size() / 16 + 1) {
        const Margin& margin = run[i];
        const auto eye = eye_over(survey, margin);
        if (!eye) continue;
        const auto under = survey.drawn().first_shown(
            {margin.position, -up}, [&](const Face& face) { return face.part != &part; });
        const double drop_m = margin.position.y - under.value_or(margin.bed).position.y;
        const double length_m = step_m * static_cast<double>(run.size());
        const auto bank = survey.drawn().first_shown({margin.position, margin.out});
        defects.push_back(
            {.message = fmt::format("the surface of {} ends {} above its bed, along {} of its "
                                    "edge; extend it {}along {}, into its bank",
                                    part.name, length_text(drop_m), length_text(length_m),
                                    bank ? length_text(bank->distance_m) + " " : "",
                                    direction_text(survey.level().space, margin.out)),
             .position = margin.position,
             .parts = {&part, margin.bed.face->part},
             .measured = drop_m,
             .limit = limit_m,
             .bounds = bounds_of(run),
             .eye = eye,
             .details = {{"length", length_m}}});
        break;
      }
    }
  }
  return defects;
}

}  // namespace snag
