#include <fmt/format.h>

#include "checks/band.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// A face counts as a wall where it stands this high above the floor at its foot.
constexpr double wall_height_m = 0.45;
constexpr double band_reach_m = 0.3;

struct Reading {
  Vec3 position;  ///< On the floor's line.
  Vec3 normal;
  Vec3 eye;
  const Part* wall;
  const Part* band = nullptr;  ///< Null where the wall has none.
  double off_m = 0;            ///< How far the band's lower line is above the floor's.
};

/// A band's section at one station.
struct Span {
  const Part* part;
  Vec3 low;
  double high_y;
};

/// The band on the wall at `foot` that is nearest the floor, with all that joins it from below.
std::optional<Span> band_at(const Survey& survey, const Vec3& foot, const Vec3& normal) {
  constexpr double look_m = 1.5;
  const Vec3 along = perpendicular(normal);
  std::vector<Span> spans;
  const auto add = [&](const Face& face) {
    if (!carries_band(face)) return;
    const Triangle triangle = face.triangle();
    const double facing = glm::dot(triangle.normal(), normal);
    const auto ends = (face.two_sided ? std::abs(facing) : facing) > 0.5
                          ? section(triangle, along, glm::dot(foot, along))
                          : std::nullopt;
    if (!ends) return;
    const auto [low, high] = *ends;
    const double out_m = glm::dot(low - foot, normal);
    if (out_m < -0.005 || out_m > band_reach_m) return;
    if (face.part->role == Role::edging) {
      spans.push_back({face.part, low, high.y});
    } else if (const auto& band = face.material->band; band && out_m < 0.005) {
      // The picture carries on past the triangle, so its lines are found by extending them.
      const double at_low = painted_share(face, *band, low);
      const double per_m = painted_share(face, *band, low + up) - at_low;
      if (per_m > 0)
        spans.push_back({face.part, low - up * (at_low / per_m), low.y + (1 - at_low) / per_m});
    }
  };
  Box near = box_around(foot, 0.01);
  near.add(foot + normal * band_reach_m + up * 0.3);
  survey.drawn().for_each_in(near, add);
  if (spans.empty())
    survey.drawn().for_each_in({near.min - up * look_m, near.max + up * look_m}, add);
  if (spans.empty()) return std::nullopt;

  std::ranges::sort(spans, std::greater{}, [](const Span& span) {
    return std::tuple(span.low.y, span.high_y, span.part);
  });
  Span best = *std::ranges::min_element(spans, {}, [&](const Span& span) {
    // A strip in front of a painted wall is the band that is seen.
    return std::pair(std::max({span.low.y - foot.y, foot.y - span.high_y, 0.0}),
                     span.part->role != Role::edging);
  });
  for (const Span& span : spans) {
    if (span.part->role == best.part->role && span.low.y < best.low.y &&
        span.high_y > best.low.y - 0.03)
      best.low = span.low;
  }
  return best;
}

/// The foot of the nearest riser that faces `downhill`, within `reach_m` uphill of `from`.
std::optional<Vec3> riser_foot(const Survey& survey, const Vec3& from, const Vec3& downhill,
                               double reach_m) {
  const auto riser =
      survey.drawn().first_shown({from + up * 0.01, -downhill, reach_m}, is_structure);
  if (!riser || glm::dot(riser->normal, downhill) < 0.7) return std::nullopt;
  const auto top = floor_under(survey, riser->position - downhill * 0.01 + up * 0.45, 0.45);
  return top ? std::optional(at_height(on_ground(riser->position), from.y)) : std::nullopt;
}

/// The foot of the riser that the tread at `tread` stands on.
std::optional<Vec3> riser_below(const Survey& survey, const Vec3& tread, const Vec3& downhill) {
  constexpr double stride_m = 0.04;
  for (int stride = 1; stride * stride_m < 1.2; ++stride) {
    const auto lower = floor_under(survey, tread + downhill * (stride * stride_m) + up * 0.01, 0.5);
    if (!lower) return std::nullopt;
    if (lower->position.y < tread.y - 0.011)
      return riser_foot(survey, lower->position, downhill, 0.15);
  }
  return std::nullopt;
}

/// On a stair that falls towards `downhill`, the height of the line through its risers' feet.
std::optional<double> riser_line_y(const Survey& survey, const Vec3& tread, const Vec3& downhill) {
  const auto below = riser_below(survey, tread, downhill);
  if (!below) return std::nullopt;
  const double past_m = glm::dot(*below - tread, downhill);
  std::optional<double> going_m;
  if (const auto before = riser_below(survey, *below + downhill * 0.01, downhill))
    going_m = glm::dot(*before - *below, downhill);
  if (const auto above =
          riser_foot(survey, tread, downhill, going_m ? 1.5 * *going_m - past_m : 1.2))
    going_m = glm::dot(*below - *above, downhill);
  if (!going_m || past_m > *going_m) return std::nullopt;
  return std::lerp(below->y, tread.y, past_m / *going_m);
}

/// How far a band's lower line is above the floor, or above the riser feet if that is nearer.
double off_floor_m(const Survey& survey, const Span& band, const Vec3& normal, const Hit& near_wall,
                   double limit_m) {
  const Vec3 along = perpendicular(normal);
  double best_m = infinity;
  const auto consider = [&](double floor_y) {
    if (std::abs(band.low.y - floor_y) < std::abs(best_m)) best_m = band.low.y - floor_y;
    return std::abs(best_m) <= limit_m;
  };
  if (consider(plane_y(near_wall, band.low))) return best_m;
  // A little to each side as well, for a station that falls on the very edge of a step.
  for (const double aside_m : {0.0, -0.02, 0.02}) {
    const Vec3 front =
        at_height(on_ground(band.low + normal * 0.01 + along * aside_m), near_wall.position.y);
    const auto floor = floor_under(survey, front + up * wall_height_m, 2 * wall_height_m);
    if (!floor) continue;
    if (consider(plane_y(*floor, band.low))) break;
    for (const Vec3& downhill : {along, -along, normal, -normal}) {
      if (const auto line_y = riser_line_y(survey, floor->position, downhill);
          line_y && consider(*line_y))
        return best_m;
    }
  }
  return best_m;
}

/// The side of a stair or ramp has a walking surface along its top that is not level.
bool is_flank(const Survey& survey, const Vec3& foot, const Vec3& normal) {
  constexpr double highest_m = 4;
  const auto top = [&](double aside_m) {
    const Vec3 inside = foot - normal * 0.05 + perpendicular(normal) * aside_m + up * 0.1;
    const auto hit = survey.drawn().first_hit({inside, up, highest_m}, is_structure);
    return hit && hit->behind &&
                   survey.ground().nearest(on_ground(inside), 0.6, hit->position.y - 0.4,
                                           hit->position.y + 0.4)
               ? std::optional(hit->position.y)
               : std::nullopt;
  };
  const auto here = top(0);
  return here && std::ranges::any_of(std::array{-0.45, 0.45}, [&](double aside_m) {
           const auto there = top(aside_m);
           return there && std::abs(*there - *here) > 0.03;
         });
}

/// Reads one upright section of a wall's triangle, if that is where the wall meets the floor.
std::optional<Reading> read_station(const Survey& survey, const Face& wall, const Vec3& normal,
                                    const Vec3& low, const Vec3& high, double limit_m) {
  const Vec3 front = at_height(on_ground(low + normal * 0.01), high.y - wall_height_m + 1e-3);
  const auto floor = floor_under(survey, front, high.y - low.y + 1e-3);
  if (!floor || survey.level().footing(*floor->face->part) == Footing::bare) return std::nullopt;
  const Vec3 foot = at_height(on_ground(low), plane_y(*floor, low));
  if (!survey.ground().nearest(on_ground(foot + normal * 0.35), 1.5, foot.y - 1, foot.y + 1))
    return std::nullopt;
  // Something that rises from the floor here, such as a kerb or a wedge, has a floor of its own.
  for (const Vec3& point : {floor->position, foot + normal * 1e-3}) {
    if (survey.drawn().first_hit({point + up * 0.002, up, wall_height_m}, is_structure))
      return std::nullopt;
  }
  const auto eye = survey.eye_on(foot + up * wall_height_m + normal * 0.01, normal, is_structure);
  if (!eye) return std::nullopt;

  Reading reading{foot, normal, *eye, wall.part};
  if (const auto band = band_at(survey, foot, normal)) {
    reading.band = band->part;
    reading.off_m = off_floor_m(survey, *band, normal, *floor, limit_m);
  } else if (is_flank(survey, foot, normal)) {
    return std::nullopt;
  }
  return reading;
}

std::vector<Reading> read_walls(const Survey& survey, double every_m, double limit_m) {
  const auto faces = survey.drawn().faces();
  return parallel_gather<Reading>(faces.size(), [&](size_t i, std::vector<Reading>& out) {
    const Face& face = faces[i];
    const Triangle triangle = face.triangle();
    if (!is_structure(face) || std::abs(triangle.normal().y) > 0.2 ||
        survey.level().footing(*face.part) != Footing::band)
      return;
    const Vec3 normal = glm::normalize(without(triangle.normal(), up));
    for_each_station(triangle, every_m, [&](const Vec3& low, const Vec3& high) {
      auto reading = read_station(survey, face, normal, low, high, limit_m);
      if (!reading && face.two_sided)
        reading = read_station(survey, face, -normal, low, high, limit_m);
      if (reading) out.push_back(*reading);
    });
  });
}

std::optional<Defect> defect_of(const std::vector<Reading>& stretch, const Settings& settings) {
  const double length_m = static_cast<double>(stretch.size()) * settings.number("every");
  Defect defect{.bounds = bounds_of(stretch), .details = {{"length", length_m}}};
  const Reading* shown = &middle_of(stretch);
  const Reading& worst = *std::ranges::max_element(
      stretch, {}, [](const Reading& reading) { return std::abs(reading.off_m); });
  if (worst.band != nullptr) shown = &worst;
  defect.position = shown->position;
  defect.eye = shown->eye;
  defect.parts = {shown->band != nullptr ? shown->band : shown->wall};
  for (const Reading& reading : stretch)
    add_once(defect.parts, reading.band != nullptr ? reading.band : reading.wall);
  if (worst.band != nullptr) {
    defect.measured = std::abs(worst.off_m);
    defect.limit = settings.number("limit");
    defect.message = fmt::format("the band on {} lies up to {} {} the floor's line, along {}",
                                 part_list(defect.parts), length_text(defect.measured),
                                 worst.off_m > 0 ? "above" : "below", length_text(length_m));
    return defect;
  }
  defect.measured = length_m;
  defect.limit = settings.number("least_stretch");
  defect.message =
      fmt::format("{} of wall has no band, on {}", length_text(length_m), part_list(defect.parts));
  return length_m > defect.limit ? std::optional(defect) : std::nullopt;
}

Outcome run(const Survey& survey, const Settings& settings) {
  if (std::ranges::none_of(survey.drawn().faces(), carries_band)) return skipped(no_band_reason);
  require_ground(survey);
  auto readings = read_walls(survey, settings.number("every"), settings.number("limit"));
  Outcome outcome{.samples = readings.size(), .skip_reason = "found no wall that meets the floor"};
  std::erase_if(readings, [&](const Reading& reading) {
    return reading.band != nullptr && std::abs(reading.off_m) <= settings.number("limit") + 1e-4;
  });
  // A level band that a ramp crosses is right for a moment, but is one defect on both sides of it.
  const double next_m = 3 * settings.number("every");
  const auto joined = [&](const Reading& a, const Reading& b) {
    return glm::distance(a.position, b.position) < next_m ||
           (a.band != nullptr && a.band == b.band && glm::dot(a.normal, b.normal) > 0.9);
  };
  for (const auto& stretch : cluster_items<Reading>(readings, std::max(1.0, next_m), joined)) {
    if (const auto defect = defect_of(stretch, settings)) outcome.defects.push_back(*defect);
  }
  return outcome;
}

}  // namespace

Check edging_check() {
  return {
      .id = "edging",
      .summary = "The band along each wall follows the floor",
      .explanation =
          "At stations along the foot of every wall that a player can see, the lower line of the "
          "band, painted or a strip, is held against the floor. Beside a stair it may follow "
          "either the treads or the line through the feet of the risers. Walls, floors and risers "
          "are all found from the triangles.\n\n"
          "A stretch of wall with no band is a finding too. The sides of stairs and ramps, kerbs, "
          "door frames and faces under 0.45 m tall need none. The check is skipped where a level "
          "has no edging at all.",
      .sample_noun = "station",
      .settings = {{"every", {0.1}, {0.01, 1}, "Metres between stations"},
                   {"limit", {0.02}, {0, 1}, "Metres that the lower line may be off the floor"},
                   {"least_stretch",
                    {0.35},
                    {0, 100},
                    "Metres of wall that may go without, as in a door's reveal"}},
      .yields_to = {"sky"},
      .run = run};
}

}  // namespace snag
