#pragma once

// What a plan places freely, with or without a map.

#include "harness/core/toml.hpp"
#include "harness/geometry/sign.hpp"
#include "harness/level/level.hpp"
#include "harness/plan/grid.hpp"

namespace snag {

/// Named colours, in sRGB.
using Palette = std::map<std::string, Vec3>;

enum class Shape { box, board, rod, die, plane, text, layered_text, flat_text };

/// In the order of Shape.
inline const std::vector<std::string> shape_names{"box",   "board", "rod",          "die",
                                                  "plane", "text",  "layered-text", "flat-text"};

/// One part; `repeat` has already been unrolled.
struct PartSpec {
  Source source;
  Shape shape = Shape::box;
  std::string name;
  std::string kind;
  Role role = Role::prop;
  Mat4 level_from_part{1};
  Vec3 size_m{1};  ///< For text: the widest it may be, a capital's height, and its depth.
  double bevel_m = 0;
  std::string material;
  std::string second_material;  ///< A box's top, a die's pips, the sides of letters.
  std::string text;
  std::string font;
  uint64_t seed = 0;
};

struct MaterialSpec {
  Source source;
  std::string name;
  std::optional<Vec3> colour;  ///< Linear.
  std::optional<double> roughness;
  std::optional<double> glow;
  std::optional<double> opacity;
  std::string shader;
  std::string defines;  ///< GLSL.
};

/// A plate on a wall, other than a door's.
struct WallSignSpec {
  Source source;
  std::string words;
  std::string theme;
  bool worn = false;
  Cell at;
  int against = 0;
  Vec2 offset_m{0};  ///< Rightward and upward from the middle of the wall, 1.45 m up.
};

struct Showcase {
  std::vector<PartSpec> parts;
  std::vector<MaterialSpec> materials;
  std::vector<Light> lights;
  Atmosphere atmosphere;
  std::vector<WallSignSpec> signs;
  std::map<std::string, SignTheme> sign_themes;
};

inline const std::vector<std::string> showcase_keys{"palette", "material", "part",      "light",
                                                    "air",     "sign",     "sign_theme"};

/// Reads the keys above from a plan's root. Throws InputError.
[[nodiscard]] Showcase read_showcase(const Toml& root, const std::string& theme);

[[nodiscard]] Cell read_cell(const Toml& value);
[[nodiscard]] Vec2 read_pair(const Toml& value, Range range);

}  // namespace snag
