#include "harness/pipeline/album.hpp"

#include <fmt/format.h>

#include "harness/reference/difference.hpp"
#include "harness/render/pictures.hpp"
#include "harness/render/tour.hpp"

namespace snag {
namespace {

constexpr size_t most_close_ups = 100;
/// Each is held in memory until the earlier level has been drawn.
constexpr size_t most_changes_drawn = 40;

/// A change takes in where its parts were, as well as where they are.
Defect with_earlier_bounds(Defect change, const Earlier& earlier) {
  for (const Part& part : earlier.level.parts) {
    if (!change.part_names.empty() && part.name == change.part_names[0] && part.mesh.size() > 0)
      change.bounds.add(part.mesh.bounds());
  }
  change.position = change.bounds.centre();
  return change;
}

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

void Album::file_frames(SceneResult& scene) {
  scene.sheet = file("sheet", contact_sheet(cameras_, frames_));
  for (size_t i = 0; i < frames_.size(); ++i)
    scene.frames.push_back({scene.snapshot.empty()
                                ? file(fmt::format("frame-{}", i + 1), frames_[i])
                                : (Path(scene.snapshot) / picture_file(i)).string(),
                            cameras_[i].caption, "", "", static_cast<int>(i) + 1});
}

void Album::file_plans(const FloorPlan& plan, const std::vector<Evidence>& evidence,
                       SceneResult& scene) {
  std::vector<const std::vector<Vec3>*> routes;
  for (const Evidence& own : evidence) {
    for (const Defect& defect : own.defects) routes.push_back(&defect.route);
  }
  for (size_t storey = 0; storey < plan.storeys(); ++storey) {
    const auto [low_y, high_y] = plan.heights_y(storey);
    const double origin_y = survey_.level().space.origin_m.y;
    scene.floor_plans.push_back(
        {file(fmt::format("floor-{}", storey + 1), plan.draw(storey, routes)),
         (high_y - low_y < 0.1
              ? fmt::format("North up; the floor is at {:.1f} m", low_y + origin_y + 0.001)
              : fmt::format("North up; floors from {:.1f} to {:.1f} m, the lower darker",
                            low_y + origin_y + 0.001, high_y + origin_y + 0.001)) +
             ". Green takes a jump, pink is cut off, and orange lines are routes"});
  }
  if (scene.start) scene.start->pin = plan.pin(start());
}

void Album::file_figures(const std::vector<Figure>& figures, size_t number, CheckResult& check) {
  for (const Figure& figure : figures) {
    const std::string name = fmt::format("figure-{}-{}", number, check.figures.size() + 1);
    const auto images = figure.draw();
    check.figures.push_back({file(name, images.at(0)), figure.caption,
                             images.size() == 3 ? file(name + "-before", images[1]) : "",
                             images.size() == 3 ? file(name + "-after", images[2]) : "",
                             figure.shot});
  }
}

void Album::file_changes(const Earlier& earlier,
                         const std::vector<std::pair<Finding*, Camera>>& changes) {
  if (changes.empty()) return;
  std::vector<Exposure> afters;
  afters.reserve(changes.size());
  for (const auto& [finding, camera] : changes)
    afters.push_back({studio().photograph(camera), id_and_depth_buffers(survey_, camera)});
  studio_.reset();
  const Survey old_survey(earlier.level);
  if (old_survey.drawn().empty()) return;
  const Studio old_studio(old_survey);
  for (size_t i = 0; i < changes.size(); ++i) {
    const auto& [finding, camera] = changes[i];
    const Exposure before{old_studio.photograph(camera), id_and_depth_buffers(old_survey, camera)};
    // What a record cannot bring back, such as a texture, would look the same on both sides.
    if (before.picture.pixels == afters[i].picture.pixels) continue;
    finding->change = {
        file(finding->id + "-heat", heat_map(afters[i].picture, changed_pixels(before, afters[i]))),
        "Before is rebuilt from the record, in which a shape that no part has now is a box",
        file(finding->id + "-before", before.picture),
        file(finding->id + "-after", afters[i].picture)};
  }
}

void Album::illustrate(Verdict& verdict, const std::optional<Earlier>& earlier) {
  SceneResult sketch = verdict.result;  // Kept only once every file that it names is written.
  if (survey_.drawn().empty()) return;
  if (frames_.empty()) shoot(tour_of(survey_));
  sketch.renderer = canvas().renderer();
  file_frames(sketch);
  const FloorPlan plan(survey_);
  file_plans(plan, verdict.evidence, sketch);

  std::vector<Exhibit> exhibits;
  std::vector<std::pair<Finding*, Camera>> changes;
  size_t number = 0;
  for (size_t c = 0; c < sketch.checks.size(); ++c) {
    CheckResult& check = sketch.checks[c];
    const Evidence& evidence = verdict.evidence[c];
    for (size_t i = 0; i < evidence.defects.size(); ++i) {
      Finding& finding = check.findings[i];
      const bool is_change =
          earlier && check.id == reference_id && finding.unit != "pixels" && !finding.parts.empty();
      const Defect defect =
          is_change ? with_earlier_bounds(evidence.defects[i], *earlier) : evidence.defects[i];
      if (plan.storeys() > 0) finding.pin = plan.pin(defect.position);
      Exhibit& exhibit = exhibits.emplace_back(Exhibit{finding.id,
                                                       defect.position,
                                                       {},
                                                       {.frame = defect.bounds.grown(0.1)},
                                                       defect.route,
                                                       defect.places});
      if (i >= most_close_ups) continue;
      exhibit.camera = close_up_camera(survey_, defect);
      exhibit.paint = paint_of(survey_.level(), defect);
      finding.picture = file(
          finding.id, close_up(survey_, studio(), defect, *exhibit.camera, exhibit.paint,
                               fmt::format("{}  {}", number + i + 1,
                                           finding.message.substr(0, finding.message.find(';')))));
      if (is_change && changes.size() < most_changes_drawn)
        changes.emplace_back(&finding, *exhibit.camera);
    }
    number += check.findings.size();
    file_figures(evidence.figures, c + 1, check);
  }
  if (earlier) file_changes(*earlier, changes);
  flush();
  sketch.model = (folder_ / "model.js").string();
  sketch.model_has_earlier = earlier.has_value();
  write_file(out_ / sketch.model, model_script(survey_, plan, earlier, exhibits));
  verdict.result = std::move(sketch);
}

}  // namespace snag
