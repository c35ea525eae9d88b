#pragma once

#include <map>

#include "harness/level/level.hpp"

namespace snag {

/// What a level is made of, compactly. Places and sizes are in the level file's own space.
struct Record {
  struct PartLine {
    std::string role;
    Vec3 centre{0};
    Vec3 size{0};
    std::string materials;
    std::string geometry;  ///< A hash that moving the part leaves alone.
  };
  struct Shot {
    bool automatic = false;
    Camera camera;
  };
  /// Named aspects of a material, or of the lighting, each as text.
  using Look = std::map<std::string, std::string>;

  std::string scene;  ///< Its key in the project.
  std::string renderer;
  double metres_per_unit = 1;
  std::vector<Shot> shots;
  std::map<std::string, Look> looks;
  std::map<std::string, PartLine> parts;
};

/// Everything but the scene's key, its renderer and its shots.
[[nodiscard]] Record record_of(const Level& level);

/// One line for each thing, with tabs between its fields.
[[nodiscard]] std::string to_text(const Record& record);
/// Throws InputError with the file and line.
[[nodiscard]] Record record_from_text(const std::string& text, const std::string& file);

/// A name as a record holds it: with no tab or line break.
[[nodiscard]] std::string record_name(std::string name);

[[nodiscard]] Camera camera_to_file(const FileSpace& space, Camera camera);
[[nodiscard]] Camera camera_from_file(const FileSpace& space, Camera camera);

}  // namespace snag
