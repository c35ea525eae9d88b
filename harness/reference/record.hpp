#pragma once

#include <map>

#include "harness/level/level.hpp"
#include "harness/results/results.hpp"

namespace snag {

inline constexpr const char* lights_aspect = "set of lights";
/// The look that holds the lights and the air.
inline constexpr const char* lighting_look = "scene";

/// What a level is made of, compactly. Places and sizes are in the level file's own space.
struct Record {
  struct PartLine {
    std::string role;
    Vec3 centre{0};
    Vec3 size{0};
    std::string materials;
    std::string geometry;  ///< A hash that moving the part leaves alone.
    std::string basis;     ///< What its role rests on; empty in format 1.
  };
  struct Shot {
    bool automatic = false;
    Camera camera;
  };
  /// Named aspects of a material, or of the lighting, each as text.
  using Look = std::map<std::string, std::string>;

  std::string scene;  ///< Its key in the project.
  std::string renderer;
  int studio = 1;                    ///< The edition of snag's own drawing, beside `renderer`.
  std::optional<Standing> standing;  ///< Set once it is approved.
  std::string lights;  ///< A hash that reordering them leaves alone; empty in format 1.
  double metres_per_unit = 1;
  std::vector<Shot> shots;
  std::map<std::string, Look> looks;
  std::map<std::string, PartLine> parts;
};

/// Everything but the scene's key, its renderer, its standing and its shots.
[[nodiscard]] Record record_of(const Level& level);

/// One line for each thing, with tabs between its fields.
[[nodiscard]] std::string to_text(const Record& record);
/// The first lines of that: how the scene was checked and drawn, and not what it is made of.
[[nodiscard]] std::string preamble_of(const Record& record);
/// Throws InputError with the file and line.
[[nodiscard]] Record record_from_text(const std::string& text, const std::string& file);

/// What each of a level's parts is called in its record; nothing, for one with no triangles.
[[nodiscard]] std::vector<std::string> record_names(const Level& level);

/// A name as a record holds it: with no tab or line break.
[[nodiscard]] std::string record_name(std::string name);

[[nodiscard]] Camera camera_to_file(const FileSpace& space, Camera camera);
[[nodiscard]] Camera camera_from_file(const FileSpace& space, Camera camera);

}  // namespace snag
