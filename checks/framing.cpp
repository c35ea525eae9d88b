#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// The share of a part's facing side, in frame, that parts outside the framed set hide.
std::pair<double, const Part*> hidden_share(const Survey& survey, const Camera& camera,
                                            const Part& part,
                                            const std::vector<const Part*>& framed) {
  const double spacing_m = glm::length(part.mesh.bounds().size()) / 24;
  std::map<const Part*, double> screens;
  double all = 0;
  double hidden = 0;
  for (size_t i = 0; i < part.mesh.size(); ++i) {
    const Triangle triangle = part.mesh.triangle(i);
    const double facing =
        glm::dot(triangle.area_vector(), glm::normalize(camera.position - triangle.centre()));
    if (facing <= 0) continue;
    std::vector<Vec3> points;
    for_each_sample(triangle, spacing_m, [&](const Vec3& point) { points.push_back(point); });
    for (const Vec3& point : points) {
      const double weight = facing / static_cast<double>(points.size());
      Ray ray = ray_between(camera.position, point);
      ray.length -= 0.02;  // What is on the part, such as its numeral, does not hide it.
      const auto hit = survey.sight().first_shown(ray);
      all += weight;
      if (!hit || std::ranges::count(framed, hit->face->part) > 0) continue;
      hidden += weight;
      screens[hit->face->part] += weight;
    }
  }
  if (screens.empty()) return {0, nullptr};
  return {
      hidden / all,
      std::ranges::max_element(screens, {}, &std::pair<const Part* const, double>::second)->first};
}

/// The box that a part fills in the picture, which runs from -1 to 1.
Box picture_box(const Camera& camera, const Part& part) {
  Box box;
  for (const Vec3 point : part.mesh.positions)
    box.add(Vec3(camera.project(point).value_or(Vec2(3)), 0));
  return box;
}

void judge_frame(const Framing& framing, const Camera& camera,
                 const std::vector<const Part*>& parts, Outcome& outcome) {
  const std::string shot =
      fmt::format("the shot '{}' at {:.3g}:1", camera.caption, camera.aspect());
  Defect defect{.unit = "share", .eye = camera.position, .source = framing.source};
  Box filled;
  for (const Part* part : parts) {
    const Box box = picture_box(camera, *part);
    filled.add(box);
    const double over = (std::max({-box.min.x, -box.min.y, box.max.x, box.max.y}) - 1) / 2;
    if (over <= 0) continue;
    defect.parts.push_back(part);
    defect.bounds.add(part->mesh.bounds());
    defect.measured = std::max(defect.measured, over);
  }
  const double empty = 1 - filled.size().x * filled.size().y / 4;
  if (!defect.parts.empty()) {
    defect.message = fmt::format("{} cuts off {}, by up to {:.0f}% of the frame", shot,
                                 part_list(defect.parts), 100 * defect.measured);
  } else if (empty > framing.most_empty) {
    defect = {fmt::format("{} leaves {:.0f}% of the frame empty round {}", shot, 100 * empty,
                          part_list(parts)),
              {},
              parts,
              empty,
              framing.most_empty,
              "share"};
    defect.source = framing.source;
    for (const Part* part : parts) defect.bounds.add(part->mesh.bounds());
  } else {
    return;
  }
  defect.position = defect.bounds.centre();
  outcome.defects.push_back(defect);
}

void judge_cover(const Survey& survey, const Framing& framing, const Camera& camera,
                 const std::vector<const Part*>& parts, double limit, Outcome& outcome) {
  std::map<const Part*, Defect> by_screen;
  for (const Part* part : parts) {
    const auto [share, screen] = hidden_share(survey, camera, *part, parts);
    if (share <= limit) continue;
    Defect& defect = by_screen[screen];
    defect.parts.push_back(part);
    defect.bounds.add(part->mesh.bounds());
    defect.measured = std::max(defect.measured, share);
  }
  for (auto& [screen, hidden] : by_screen) {
    outcome.defects.push_back(
        {.message = fmt::format("in the shot '{}', {} hides up to {:.0f}% of {}", camera.caption,
                                screen->name, 100 * hidden.measured, part_list(hidden.parts)),
         .position = hidden.bounds.centre(),
         .parts = hidden.parts,
         .measured = hidden.measured,
         .limit = limit,
         .unit = "share",
         .bounds = hidden.bounds,
         .eye = camera.position,
         .source = framing.source});
    outcome.defects.back().parts.push_back(screen);
  }
}

Outcome run(const Survey& survey, const Settings& settings) {
  const Level& level = survey.level();
  Outcome outcome{.skip_reason = "there is no [[frame]] table"};
  for (const Framing& framing : level.framings) {
    std::vector<std::string> captions;
    for (const Camera& camera : level.cameras) captions.push_back(camera.caption);
    const auto camera = std::ranges::find(level.cameras, framing.shot, &Camera::caption);
    if (camera == level.cameras.end())
      throw InputError(framing.source, fmt::format("unknown shot '{}'; {}", framing.shot,
                                                   suggestion(framing.shot, captions)));
    std::vector<const Part*> parts;
    for (const Part& part : level.parts) {
      if (part.drawn() && matches_any(framing.parts, part.name)) parts.push_back(&part);
    }
    if (parts.empty())
      throw InputError(framing.source, "no drawn part matches " + listed(framing.parts, "or"));
    for (const double aspect :
         framing.aspects.empty() ? std::vector{camera->aspect()} : framing.aspects) {
      Camera shaped = *camera;
      shaped.height_px = 3600;
      shaped.width_px = round_to_int(aspect * shaped.height_px);
      judge_frame(framing, shaped, parts, outcome);
      outcome.samples += parts.size();
    }
    judge_cover(survey, framing, *camera, parts, settings.number("hidden"), outcome);
  }
  return outcome;
}

}  // namespace

Check framing_check() {
  return {.id = "framing",
          .summary = "Each shot shows whole the parts that it must",
          .explanation =
              "A `[[frame]]` table, in a plan or in snag.toml, names a `shot`, the `parts` that "
              "it must show, the `aspects` to try, such as `[[16, 9], [9, 16]]`, and optionally "
              "the share of the frame that may be left empty round them, `most_empty`. The camera "
              "keeps its vertical angle at every aspect. The parts must be wholly in frame, and "
              "not hidden by others.",
          .sample_noun = "view",
          .settings = {{"hidden", {0.15}, {0, 1}, "The share of a part that others may hide"}},
          .run = run};
}

}  // namespace snag
