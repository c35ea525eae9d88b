#include "harness/pipeline/album.hpp"

#include <fmt/format.h>

#include "harness/render/floor_plan.hpp"
#include "harness/render/pictures.hpp"
#include "harness/render/tour.hpp"

namespace snag {
namespace {

constexpr size_t most_close_ups = 100;

}  // namespace

const Studio& Album::studio() { return studio_ ? *studio_ : studio_.emplace(survey_); }

const std::vector<Image>& Album::shoot(const std::vector<Camera>& cameras) {
  std::vector<Image> frames;
  for (const Camera& camera : cameras) {
    frames.push_back(studio().photograph(camera));
    if (is_blank(frames.back()))
      throw std::runtime_error(
          fmt::format("shot {} ({}) is a blank frame", frames.size(), camera.caption));
  }
  cameras_ = cameras;
  return frames_ = std::move(frames);
}

Vec3 Album::start() const {
  const Level& level = survey_.level();
  if (level.ground && level.start) return *level.start;
  const auto& stand = survey_.start().stand;
  return stand ? stand->position : survey_.ground().spots.front().position;
}

std::string Album::file(const std::string& name, Image image) {
  if (unwritten_.size() >= 16) flush();
  return unwritten_.emplace_back(folder_ / (name + ".png"), std::move(image)).first.string();
}

void Album::flush() {
  parallel_for(unwritten_.size(), [&](size_t i) {
    write_file(out_ / unwritten_[i].first, encode_png(unwritten_[i].second));
  });
  unwritten_.clear();
}

void Album::illustrate(Verdict& verdict) {
  SceneResult sketch = verdict.result;  // Kept only once every file that it names is written.
  if (survey_.drawn().empty()) return;
  if (frames_.empty()) shoot(tour_of(survey_));
  sketch.renderer = canvas().renderer();
  sketch.sheet = file("sheet", contact_sheet(cameras_, frames_));

  std::vector<const std::vector<Vec3>*> routes;
  for (const Evidence& evidence : verdict.evidence) {
    for (const Defect& defect : evidence.defects) routes.push_back(&defect.route);
  }
  const FloorPlan plan(survey_);
  for (size_t storey = 0; storey < plan.storeys(); ++storey) {
    const auto [low_y, high_y] = plan.heights_y(storey);
    const double origin_y = survey_.level().space.origin_m.y;
    sketch.floor_plans.push_back(
        {file(fmt::format("floor-{}", storey + 1), plan.draw(storey, routes)),
         (high_y - low_y < 0.1
              ? fmt::format("North up; the floor is at {:.1f} m", low_y + origin_y + 0.001)
              : fmt::format("North up; floors from {:.1f} to {:.1f} m, the lower darker",
                            low_y + origin_y + 0.001, high_y + origin_y + 0.001)) +
             ". Green takes a jump, pink is cut off, and orange lines are routes"});
  }
  if (sketch.start) sketch.start->pin = plan.pin(start());

  size_t number = 0;
  for (size_t c = 0; c < sketch.checks.size(); ++c) {
    CheckResult& check = sketch.checks[c];
    const Evidence& evidence = verdict.evidence[c];
    for (size_t i = 0; i < evidence.defects.size(); ++i) {
      Finding& finding = check.findings[i];
      if (plan.storeys() > 0) finding.pin = plan.pin(evidence.defects[i].position);
      if (i < most_close_ups)
        finding.picture =
            file(finding.id,
                 close_up(survey_, studio(), evidence.defects[i],
                          fmt::format("{}  {}", number + i + 1,
                                      finding.message.substr(0, finding.message.find(';')))));
    }
    number += check.findings.size();
    for (const Figure& figure : evidence.figures) {
      const std::string name = fmt::format("figure-{}-{}", c + 1, check.figures.size() + 1);
      const auto images = figure.draw();
      check.figures.push_back({file(name, images.at(0)), figure.caption,
                               images.size() == 3 ? file(name + "-before", images[1]) : "",
                               images.size() == 3 ? file(name + "-after", images[2]) : "",
                               figure.shot});
    }
  }
  flush();
  verdict.result = std::move(sketch);
}

}  // namespace snag
