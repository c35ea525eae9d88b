#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/sight/holes.hpp"

namespace snag {
namespace {

FanSpec fan_spec(const Settings& settings, const Player& player) {
  const auto heights_of = [](const EyeRange& range) {
    return std::vector{range.crouching_m, range.standing_m};
  };
  const std::vector<double>& heights_m = settings.list("eye_heights");
  return {heights_m == heights_of({}) ? heights_of(EyeRange::of(player)) : heights_m,
          settings.whole("headings"),
          settings.whole("pitches"),
          radians(settings.number("lowest_pitch")),
          radians(settings.number("highest_pitch")),
          settings.number("slack")};
}

std::string places_text(const Level& level, const std::vector<Vec3>& places) {
  std::vector<std::string> texts;
  for (const Vec3& place : places) {
    const Vec3 point = glm::round(level.space.to_file(place) * 10.0) / 10.0 + 0.0;
    texts.push_back(fmt::format("({}, {}, {})", point.x, point.y, point.z));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string describe(const Level& level, const Hole& hole) {
  using enum Hole::Kind;
  const std::string size =
      fmt::format("{} by {}", length_text(hole.width_m), length_text(hole.length_m));
  const char* shown = hole.shows_void ? "the void" : "what lies beyond";
  const std::string beside =
      hole.parts.empty()
          ? ""
          : (hole.kind != missing && hole.parts.size() > 1 ? " between " : " beside ") +
                part_list(hole.parts);
  if (hole.kind == flipped)
    return fmt::format("a face of {} is flipped, which {}; reverse its winding",
                       hole.parts[0]->name,
                       hole.shows_void ? fmt::format("opens {} to the void", size)
                                       : fmt::format("leaves {} undrawn", size));
  if (hole.doorway && !hole.others.empty())
    return fmt::format(
        "the void shows through a doorway of {}{}, and through {} like it, at {}; close them, or "
        "mark them as openings",
        size, beside, hole.others.size(), places_text(level, hole.others));
  if (hole.rough && !hole.others.empty())
    return fmt::format(
        "the void shows through a hole with no clear outline{}, and in {}, which the same lost "
        "piece may explain; close it, or mark it as an opening",
        beside, counted(hole.others.size(), "other place"));
  if (!hole.others.empty())
    return fmt::format("{} shows through a gap of {}{}, and in {} like it; weld their borders",
                       shown, size, beside, counted(hole.others.size(), "other place"));
  if (hole.kind == crack)
    return fmt::format("{} shows through a gap of {}{}; close the seam", shown, size, beside);
  if (hole.kind == glazed)
    return fmt::format(
        "the void shows through {} of {}, as its material '{}' is see-through; put something "
        "behind it, or mark it as an opening",
        size, hole.parts[0]->name, hole.material->name);
  if (hole.past_rock)
    return fmt::format("a face is missing{}: its collision still stands, but {} shows through {}",
                       beside, shown, size);
  if (hole.kind == gap)
    return fmt::format("the void shows through a hole of {}{}; close it, or mark it as an opening",
                       size, beside);
  return fmt::format(
      "a face is missing{}: {} shows through a hole of {}; close it, or mark it as an opening",
      beside, shown, size);
}

Defect defect_of(const Survey& survey, const Hole& hole, double least_gap_m) {
  Defect defect{.message = describe(survey.level(), hole),
                .position = hole.position,
                .parts = hole.parts,
                .measured = hole.width_m,
                .limit = least_gap_m,
                .bounds = hole.bounds(),
                .eye = hole.best_eye.value_or(hole.sight_line.origin),
                .details = {{"width", hole.width_m},
                            {"length", hole.length_m},
                            {"flipped", hole.kind == Hole::Kind::flipped ? 1 : 0},
                            {"floor_share", hole.floor_share}}};
  if (!hole.others.empty()) defect.details["places"] = static_cast<double>(hole.others.size() + 1);
  defect.patch = hole.span;
  defect.extent = {hole.width_m, hole.length_m};
  if (hole.kind == Hole::Kind::crack) defect.zoom = {hole.sight_line.direction, hole.width_m};
  if (hole.may_be_meant ||
      (survey.is_cut_off(hole.sight_line.origin) && survey.has_rooms_for_show()))
    defect.severity = Severity::warning;
  return defect;
}

Defect defect_of(const WorldsEdge& edge) {
  const Part* part = edge.last_ground.face->part;
  const double dip = degrees(std::asin(-edge.sight_line.direction.y));
  return {
      .message = edge.within_reach
                     ? fmt::format("the world ends at the edge of {}, which a player can walk "
                                   "up to; unless that is meant, wall it off",
                                   part->name)
                     : fmt::format("the far edge of {} is in view, {:.0f} degrees or more below "
                                   "the horizon; extend it, or hide it with fog or scenery",
                                   part->name, dip),
      .position = edge.last_ground.position,
      .parts = {part},
      .measured = dip,
      .unit = "degrees",
      .severity = Severity::warning,
      .eye = edge.sight_line.origin,
      .cause = edge_of_the_world};
}

Outcome look_for_holes(const Survey& survey, const Settings& settings) {
  const bool aimed = settings.whole("search") == 1;
  const HoleSearch search = find_holes(survey, fan_spec(settings, survey.level().player), aimed);
  Outcome outcome{.samples = search.samples};
  if (search.aimed_rays > 0)
    outcome.measurements = {{"", "aimed rays", static_cast<double>(search.aimed_rays)}};
  // A gap's width is read to about a tenth, and the file's own rounding opens cracks of its own.
  const double least_m =
      std::max(0.85 * settings.number("least_gap"), 3 * survey.level().rounding_m);
  for (const Hole& hole : search.holes) {
    if (hole.width_m < least_m) continue;
    outcome.defects.push_back(defect_of(survey, hole, settings.number("least_gap")));
    if (hole.width_m < 1.01 * settings.number("least_gap"))
      outcome.defects.back().details["fails_from"] = least_m;
  }
  if (search.worlds_edge) outcome.defects.push_back(defect_of(*search.worlds_edge));
  return outcome;
}

/// One finding for the whole, and then those that the level would have if it were put right.
Outcome look_inside_out(const Survey& survey, const Settings& settings) {
  const Level& level = survey.level();
  const Vec3 eye = middle_of(survey.ground().spots).eye(1);
  Level mended = level;
  for (Part& part : mended.parts) part.mesh.flip();
  mended.start = middle_of(survey.ground().spots).position;
  Outcome outcome = look_for_holes(Survey(mended), settings);
  for (Defect& defect : outcome.defects) {
    for (const Part*& part : defect.parts) part = &level.parts[part - mended.parts.data()];
  }
  Defect whole{.message =
                   "the level is inside out: the faces round its floor are all flipped, as "
                   "when a mirror is baked into positions; reverse their winding",
               .position = eye,
               .measured = 1,
               .unit = "share",
               .eye = eye,
               .details = {{"flipped", 1}}};
  if (const auto nearest = survey.sight().nearest(eye, infinity))
    whole.parts = {nearest->face->part};
  outcome.defects.insert(outcome.defects.begin(), whole);
  return outcome;
}

Outcome run(const Survey& survey, const Settings& settings) {
  require_ground(survey);
  return survey.is_inside_out() ? look_inside_out(survey, settings)
                                : look_for_holes(survey, settings);
}

}  // namespace

Check sky_check() {
  using enum Setting::Type;
  return {
      .id = "sky",
      .summary = "No eye can see the void through a wall, floor or ceiling",
      .explanation =
          "Eyes stand all over the floor that the level is played on. Cracks, flipped faces, faces "
          "that are missing from a surface and holes in the ground are errors, indoors and out. "
          "Each is one finding, with its place and size, and they are ranked by how much of the "
          "floor sees them.\n\n"
          "A level is sealed if it is a plan, says `sealed = true`, or has no outdoors. There, "
          "every ray must meet the front of an opaque, drawn face, no further than `slack` beyond "
          "the collision. Glass and cut-outs hide nothing, and sky that is meant needs a part "
          "with the role `opening`, or an `[[opening]]` box in snag.toml. A door with nothing "
          "behind it seals; one that leads to a room is looked through.\n\n"
          "In any other level, or with `--open-sky`, sky is meant over outdoor floor, through "
          "doors and windows, and between trees, rails, planks and islands. The edge of the "
          "world is one warning, and so is a window on to nothing.",
      .sample_noun = "ray",
      .settings = {{"eye_heights",
                    {0.9, 1.6},
                    {0.05, 20},
                    "Metres above the floor; the search looks from all between. The default is in "
                    "proportion to the player's height",
                    list},
                   {"headings", {32}, {1, 1024}, "Directions round each eye", whole},
                   {"pitches", {8}, {1, 256}, "Directions up and down at each heading", whole},
                   {"lowest_pitch", {-60}, {-90, 90}, "Degrees"},
                   {"highest_pitch", {75}, {-90, 90}, "Degrees"},
                   {"slack", {0.15}, {0, 10}, "Metres that a drawn face may lie beyond the rock"},
                   {"least_gap", {0.001}, {0.0005, 0.25}, "Metres; narrower gaps are not reported"},
                   {"search", {1}, {0, 1}, "0 leaves the fan to work alone", whole}},
      .yields_to = {"hollow"},
      .run = run};
}

}  // namespace snag
