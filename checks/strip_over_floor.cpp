#include <fmt/format.h>

#include "checks/band.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double every_m = 0.1;
constexpr double highest_m = 0.6;

struct Sample {
  Vec3 position;
  const Part* band;
  const Part* floor = nullptr;  ///< Set where the band is out on a walking surface.
  double from_wall_m = 0;
};

/// Whether a low face is a kerb's, with lower floor just behind it, rather than a riser's.
bool is_kerb(const Survey& survey, const Hit& face) {
  const auto top = floor_under(survey, face.position - face.normal * 0.02 + up * 0.5, 0.5);
  if (!top) return false;
  const auto beyond = floor_under(survey, top->position - face.normal * 0.4 + up * 0.5, 0.55);
  return !beyond &&
         !survey.drawn().first_hit({top->position + up * 0.5, -face.normal, 0.4}, is_structure);
}

/// The distance across the floor to the nearest wall or kerb, or `reach_m` if none is that near.
/// Kerbs are looked for `low_m` up. Stops looking once it is known to be within `enough_m`.
double wall_distance_m(const Survey& survey, const Vec3& floor, const Vec3& first_way, double low_m,
                       double enough_m, double reach_m) {
  constexpr int headings = 32;
  const double first = std::atan2(first_way.z, first_way.x);
  double nearest_m = reach_m;
  for (int i = 0; i < headings && nearest_m > enough_m; ++i) {
    // Steps of 13 visit every heading, and spread the first few widely.
    const Vec3 way = at_height(heading(first + 2 * pi * (i * 13 % headings) / headings), 0);
    for (const double height_m : {0.45, low_m}) {
      const auto hit =
          survey.drawn().first_hit({floor + up * height_m, way, nearest_m}, is_structure);
      if (!hit || !is_steep(hit->normal) ||
          survey.level().footing(*hit->face->part) == Footing::walked)
        continue;

      const bool is_declared = survey.level().kinds.footings.contains(hit->face->part->kind);
      if (height_m > 0.1 || is_declared || is_kerb(survey, *hit)) nearest_m = hit->distance_m;
    }
  }
  return nearest_m;
}

Sample read(const Survey& survey, const Face& face, const Vec3& point, double margin_m) {
  Sample sample{point, face.part};
  const Vec3 normal = face.triangle().normal();
  const Vec3 outside = point + normal * 0.005 + up * 0.005;
  const auto floor = floor_under(survey, outside, highest_m);
  if (!floor) return sample;
  const auto cover = survey.drawn().first_hit({outside, up, highest_m}, is_structure);
  if (cover && !cover->shows()) return sample;  // Buried in a kerb or a wedge.
  const double y = floor->position.y;
  // From two places, as rays from the very foot of a riser run along it and meet nothing else.
  double distance_m = 3;
  for (const Vec3& shift : {Vec3(0.0013, 0, 0.0007), Vec3(-0.0013, 0, -0.0007)})
    distance_m = wall_distance_m(survey, floor->position + shift, -normal,
                                 std::clamp(point.y - y, 0.002, 0.07), margin_m, distance_m);
  if (distance_m > margin_m && survey.ground().nearest(on_ground(point), 1, y - 0.6, y + 0.6)) {
    sample.floor = floor->face->part;
    sample.from_wall_m = distance_m;
  }
  return sample;
}

Defect defect_of(const Survey& survey, const std::vector<Sample>& samples, double margin_m) {
  const Sample& worst = *std::ranges::max_element(samples, {}, &Sample::from_wall_m);
  Defect defect{.position = worst.position,
                .parts = {worst.band},
                .measured = worst.from_wall_m,
                .limit = margin_m,
                .bounds = bounds_of(samples),
                .eye = survey.eye_on(worst.position + up * 0.3, up)};
  add_once(defect.parts, worst.floor);
  for (const Sample& sample : samples) add_once(defect.parts, sample.band);
  defect.message = fmt::format("{} lies across the walking surface of {}, {} from any wall or kerb",
                               worst.band->name, worst.floor->name, length_text(worst.from_wall_m));
  return defect;
}

Outcome run(const Survey& survey, const Settings& settings) {
  const auto faces = survey.drawn().faces();
  if (std::ranges::none_of(faces, carries_band)) return skipped(no_band_reason);
  require_ground(survey);
  const double margin_m = settings.number("margin");
  auto samples = parallel_gather<Sample>(faces.size(), [&](size_t i, std::vector<Sample>& out) {
    const Face& face = faces[i];
    if (!carries_band(face)) return;
    if (const auto& painted = face.material->band; painted && face.part->role != Role::edging) {
      // Paint high on a tall wall is plainly on the wall; elsewhere each point is judged.
      const Triangle triangle = face.triangle();
      const bool on_wall = is_steep(triangle.normal()) && triangle.bounds().size().y > 1 &&
                           survey.level().footing(*face.part) != Footing::walked;
      for_each_sample(triangle, on_wall ? 100 : every_m, [&](const Vec3& point) {
        const double share = painted_share(face, *painted, point);
        if (on_wall) out.push_back({point, face.part});
        if (!on_wall && share <= 1) out.push_back(read(survey, face, point, margin_m));
      });
      return;
    }
    for_each_sample(face.triangle(), 2 * every_m,
                    [&](const Vec3& point) { out.push_back(read(survey, face, point, margin_m)); });
  });
  Outcome outcome{.samples = samples.size()};
  std::erase_if(samples, [](const Sample& sample) { return sample.floor == nullptr; });
  const auto joined = [](const Sample& a, const Sample& b) {
    return a.band == b.band || glm::distance(a.position, b.position) < 0.4;
  };
  for (const auto& group : cluster_items<Sample>(samples, 1, joined))
    outcome.defects.push_back(defect_of(survey, group, margin_m));
  return outcome;
}

}  // namespace

Check strip_over_floor_check() {
  return {.id = "strip-over-floor",
          .summary = "No edging lies on or across a walking surface",
          .explanation =
              "Edging belongs at the foot of a wall or a kerb. Every part of it that is on, or up "
              "to 0.6 m above, reachable floor must be within `margin` of one. Risers and the "
              "sides of stairs and ramps are not walls, so a band across a stair, or along the "
              "face of a ramp, is a finding.",
          .sample_noun = "point",
          .settings =
              {{"margin", {0.3}, {0, 2}, "Metres from a wall or kerb within which edging belongs"}},
          .yields_to = {"sky"},
          .run = run};
}

}  // namespace snag
