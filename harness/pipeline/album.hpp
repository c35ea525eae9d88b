#pragma once

#include "harness/check/runner.hpp"
#include "harness/core/files.hpp"
#include "harness/pipeline/model.hpp"
#include "harness/render/studio.hpp"

namespace snag {

/// Takes and files the pictures of one scene.
class Album {
 public:
  /// Files go to `out / folder`, and results name them from `out`.
  Album(const Survey& survey, Path out, Path folder)
      : survey_(survey), out_(std::move(out)), folder_(std::move(folder)) {}

  /// Draws the frames of the contact sheet. Throws if one is blank.
  const std::vector<Image>& shoot(const std::vector<Camera>& cameras);
  /// Files the sheet, the floor plans, close-ups, figures and the 3D model, and names them in the
  /// verdict. With an `earlier` level, each change also gets a picture of it as it was.
  void illustrate(Verdict& verdict, const std::optional<Earlier>& earlier = std::nullopt);
  /// Where the player starts. The level must have some floor.
  [[nodiscard]] Vec3 start() const;
  [[nodiscard]] const Studio& studio();

 private:
  void file_frames(SceneResult& scene);
  void file_plans(const FloorPlan& plan, const std::vector<Evidence>& evidence, SceneResult& scene);
  void file_figures(const std::vector<Figure>& figures, size_t number, CheckResult& check);
  /// This takes the studio for the earlier level, so it comes last.
  void file_changes(const Earlier& earlier,
                    const std::vector<std::pair<Finding*, Camera>>& changes);
  /// Returns the path that the picture will have once flush() has been called.
  std::string file(const std::string& name, Image image);
  void flush();

  const Survey& survey_;
  Path out_;
  Path folder_;
  std::optional<Studio> studio_;
  std::vector<Camera> cameras_;
  std::vector<Image> frames_;
  std::vector<std::pair<Path, Image>> unwritten_;
};

}  // namespace snag
