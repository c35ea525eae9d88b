#pragma once

// A .map file as it is written: in Quake's units, with Z up.

#include <array>
#include <map>
#include <vector>

#include "harness/core/files.hpp"
#include "harness/core/math.hpp"

namespace snag::quake {

inline constexpr double widest_map = 1e6;  ///< Units from the origin, along an axis.

/// One bounding plane of a brush.
struct Side {
  std::array<Vec3, 3> points;  ///< Clockwise from outside.
  std::string texture;
  uint32_t contents = 0;  ///< Quake 2's flags.
  uint32_t flags = 0;
};

struct Brush {
  int line = 0;
  size_t number = 0;  ///< Among its entity's brushes and patches, as editors count.
  std::vector<Side> sides;
};

/// A grid of quadratic Bézier surfaces, each of three by three points.
struct Patch {
  int line = 0;
  size_t number = 0;
  std::string texture;
  std::vector<std::vector<Vec3>> rows;
};

struct Entity {
  int line = 0;
  std::map<std::string, std::string> keys;
  std::vector<Brush> brushes;
  std::vector<Patch> patches;

  /// Empty if absent.
  [[nodiscard]] std::string text(const std::string& key) const;
  /// As the game reads them: what is not a number is zero.
  [[nodiscard]] Vec3 vector(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key) const { return vector(key).x; }
};

enum class Dialect { quake, quake2, quake3 };

struct MapFile {
  std::string game;  ///< From TrenchBroom's first line; empty where there is none.
  Dialect dialect = Dialect::quake;
  std::vector<Entity> entities;
};

/// Throws InputError with the line and what was expected there.
[[nodiscard]] MapFile parse_map(std::string_view text, const std::string& file);

}  // namespace snag::quake
