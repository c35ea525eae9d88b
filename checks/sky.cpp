#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/sight/fan.hpp"
#include "harness/sight/gap_search.hpp"
#include "harness/sight/holes.hpp"
#include "harness/sight/horizon.hpp"

namespace snag {
namespace {

FanSpec fan_spec(const Settings& settings) {
  return {settings.list("eye_heights"),
          settings.whole("headings"),
          settings.whole("pitches"),
          radians(settings.number("lowest_pitch")),
          radians(settings.number("highest_pitch")),
          settings.number("slack")};
}

/// One finding for a level whose faces nearly all point away from the eyes.
std::optional<Defect> inside_out(const Survey& survey) {
  const auto& spots = survey.ground().spots;
  double backs = 0;
  double tried = 0;
  for (size_t i = 0; i < spots.size(); i += spots.size() / 64 + 1, ++tried)
    backs += enclosure_at(survey.sight(), spots[i].eye(1)).backs;
  if (backs / tried < 0.7) return std::nullopt;
  const Vec3 eye = middle_of(spots).eye(1);
  Defect defect{.message = fmt::format(
                    "the level is inside out: {:.0f}% of the faces in view are flipped, as when a "
                    "mirror is baked into positions; reverse their winding",
                    100 * backs / tried),
                .position = eye,
                .measured = backs / tried,
                .unit = "share",
                .bounds = survey.sight().bounds(),
                .eye = eye,
                .details = {{"flipped", 1}, {"width", survey.sight().bounds().size().x}}};
  if (const auto nearest = survey.sight().nearest(eye, infinity))
    defect.parts = {nearest->face->part};
  return defect;
}

/// One finding for a level that is out of doors, in place of one for every patch of sky.
std::optional<Defect> outdoors(const Survey& survey, const FanSpec& spec,
                               const std::vector<FanMiss>& misses) {
  constexpr double least_area_m2 = 30;
  const Ground& ground = survey.ground();
  const auto directions = spec.directions();
  const auto is_upward = [](const glm::vec3& direction) { return direction.y > 0.1F; };
  const auto heights = static_cast<double>(spec.eye_heights_m.size());
  const double upward = static_cast<double>(std::ranges::count_if(directions, is_upward)) * heights;
  std::vector<double> open_rays(ground.spots.size());
  for (const FanMiss& miss : misses)
    open_rays[miss.spot] += !miss.met_a_face && is_upward(directions[miss.direction]) ? 1 : 0;

  std::vector<Stand> open;
  double all_round = 0;
  for (size_t i = 0; i < ground.spots.size(); ++i) {
    // Rock or a flipped face overhead is a ceiling that should have been drawn.
    const Ray overhead{ground.spots[i].eye(1), up};
    if (open_rays[i] <= 0.55 * upward || survey.bare_rock().first_shown(overhead) ||
        survey.sight().first_hit(overhead))
      continue;
    open.push_back(ground.spots[i]);
    all_round += open_rays[i] > 0.95 * upward ? 1 : 0;
  }
  const auto spots = static_cast<double>(ground.spots.size());
  const double area_m2 = ground.area_m2() * static_cast<double>(open.size()) / spots;
  if (area_m2 < least_area_m2 && all_round < spots / 2) return std::nullopt;
  const Stand middle = middle_of(open);
  Defect defect{.message = fmt::format(
                    "{:.0f} m² of floor lies under open sky; if the level is outdoors, check it "
                    "with --open-sky, and otherwise a ceiling is missing",
                    area_m2),
                .position = middle.eye(2.5),
                .measured = area_m2,
                .unit = "m²",
                .eye = open.front().eye(1.6)};
  if (const auto floor = survey.drawn().nearest(middle.position, 1))
    defect.parts = {floor->face->part};
  return defect;
}

/// All ground ends somewhere. Takes out the leaks past an end that no player can get to, and makes
/// one warning of them if it lies well below the horizon.
std::optional<Defect> take_far_edge(const Survey& survey, std::vector<Leak>& leaks) {
  constexpr double least_dip = radians(2);
  std::vector<std::optional<WorldsEdge>> edges(leaks.size());
  parallel_for(leaks.size(), [&](size_t i) { edges[i] = edge_passed_by(survey, leaks[i].ray); });
  std::vector<Leak> kept;
  std::optional<Defect> lowest;
  for (size_t i = 0; i < leaks.size(); ++i) {
    const double dip = degrees(std::asin(-leaks[i].ray.direction.y));
    if (!edges[i] || edges[i]->within_reach)
      kept.push_back(leaks[i]);
    else if (dip > (lowest ? lowest->measured : degrees(least_dip)))
      lowest = {.message = fmt::format("the far edge of {} is in view, {:.1f} degrees below the "
                                       "horizon; extend it, or hide it with fog or scenery",
                                       edges[i]->last_ground.face->part->name, dip),
                .position = edges[i]->last_ground.position,
                .parts = {edges[i]->last_ground.face->part},
                .measured = dip,
                .limit = degrees(least_dip),
                .unit = "degrees",
                .severity = Severity::warning,
                .eye = leaks[i].ray.origin};
  }
  leaks = std::move(kept);
  return lowest;
}

std::string describe(const Hole& hole) {
  const std::string size =
      fmt::format("{} by {}", length_text(hole.width_m), length_text(hole.length_m));
  if (hole.flipped)
    return fmt::format("a face of {} is flipped, which opens {} to the void; reverse its winding",
                       hole.parts[0]->name, size);
  const std::string beside =
      hole.parts.empty()
          ? ""
          : (hole.thin && hole.parts.size() > 1 ? " between " : " beside ") + part_list(hole.parts);
  if (hole.thin)
    return fmt::format("the void shows through a gap of {}{}; close the seam", size, beside);
  if (hole.past_rock)
    return fmt::format("a face is missing{}: its collision still stands, but {} shows through {}",
                       beside, hole.shows_void ? "the void" : "what lies beyond", size);
  return fmt::format(
      "a face is missing{}: the void shows through a hole of {}; close it, or mark it as an "
      "opening",
      beside, size);
}

Defect defect_of(const Survey& survey, const Hole& hole, double least_gap_m) {
  Defect defect{.message = describe(hole),
                .position = hole.position,
                .parts = hole.parts,
                .measured = hole.width_m,
                .limit = least_gap_m,
                .bounds = hole.bounds,
                .eye = hole.sight_line.origin,
                .details = {{"width", hole.width_m},
                            {"length", hole.length_m},
                            {"flipped", hole.flipped ? 1 : 0},
                            {"floor_share", hole.floor_share}}};
  if (hole.thin) defect.zoom = {hole.sight_line.direction, hole.width_m};
  const bool may_be_edge =
      survey.level().open_sky && !hole.thin && !hole.flipped && !hole.past_rock;
  if (const auto edge = may_be_edge ? edge_passed_by(survey, hole.sight_line) : std::nullopt) {
    defect.position = edge->last_ground.position;
    defect.message = fmt::format(
        "the void shows past the edge of {}, which a player can walk up to; wall it off, or mark "
        "it as an opening",
        edge->last_ground.face->part->name);
  }
  return defect;
}

Outcome run(const Survey& survey, const Settings& settings) {
  const Ground& ground = require_ground(survey);
  const FanSpec spec = fan_spec(settings);
  Outcome outcome{.samples =
                      ground.spots.size() * spec.eye_heights_m.size() * spec.directions().size()};
  const auto misses = cast_fan(survey, spec);
  auto whole_level = inside_out(survey);
  if (!whole_level) whole_level = outdoors(survey, spec, misses);
  if (whole_level) {
    outcome.defects = {*whole_level};
    return outcome;
  }

  auto leaks = confirm_leaks(survey, spec, misses);
  if (settings.whole("search") == 1) {
    const auto [crouching_m, standing_m] = std::ranges::minmax(spec.eye_heights_m);
    const GapSearch search = search_for_gaps(survey, {crouching_m, standing_m});
    leaks.insert(leaks.end(), search.leaks.begin(), search.leaks.end());
    outcome.measurements = {{"", "aimed rays", static_cast<double>(search.rays)}};
  }
  // A gap's width is read to about a tenth, and the file's own rounding opens cracks of its own.
  const double least_m =
      std::max(0.85 * settings.number("least_gap"), 3 * survey.level().rounding_m);
  const auto far_edge = survey.level().open_sky ? take_far_edge(survey, leaks) : std::nullopt;
  for (const Hole& hole : find_holes(survey, leaks)) {
    if (!hole.thin || hole.width_m >= least_m)
      outcome.defects.push_back(defect_of(survey, hole, settings.number("least_gap")));
  }
  if (far_edge && outcome.defects.empty()) outcome.defects.push_back(*far_edge);
  return outcome;
}

}  // namespace

Check sky_check() {
  using enum Setting::Type;
  return {
      .id = "sky",
      .summary = "No eye can see the void through a wall, floor or ceiling",
      .explanation =
          "Eyes stand all over the reachable floor and look in every direction. Each ray must "
          "meet the front of an opaque, drawn face, and no further than `slack` beyond the "
          "collision rock. A second search aims past the level's own edges, and finds the slits "
          "and pinholes that a fan of rays steps over.\n\n"
          "All the rays through one hole make one finding, which says whether a face is missing "
          "or flipped. Findings are ranked by how much of the floor sees them.\n\n"
          "Glass and cut-outs hide nothing. Sky that is meant needs a part with the role "
          "`opening`, an `[[opening]]` box in snag.toml or, outdoors, `--open-sky`, with which "
          "only the void below the horizon counts. The far edge of the ground, out of a player's "
          "reach, is then at most a warning. A door with nothing behind it seals; one that leads "
          "to a room is looked through.",
      .sample_noun = "ray",
      .settings = {{"eye_heights",
                    {0.9, 1.6},
                    {0.05, 20},
                    "Metres above the floor; the search looks from all between",
                    list},
                   {"headings", {32}, {1, 1024}, "Directions round each eye", whole},
                   {"pitches", {8}, {1, 256}, "Directions up and down at each heading", whole},
                   {"lowest_pitch", {-60}, {-90, 90}, "Degrees"},
                   {"highest_pitch", {75}, {-90, 90}, "Degrees"},
                   {"slack", {0.15}, {0, 10}, "Metres that a drawn face may lie beyond the rock"},
                   {"least_gap", {0.001}, {0.0005, 0.25}, "Metres; narrower gaps are not reported"},
                   {"search", {1}, {0, 1}, "0 leaves the fan to work alone", whole}},
      .run = run};
}

}  // namespace snag
