#pragma once

#include "harness/level/level.hpp"

namespace snag {

/// A named point to show in an editor.
struct Marker {
  std::string name;
  Vec3 position;
};

/// The level as a plain binary glTF in its file's own space, with its roles, collision and start.
/// Reading it back gives the same level; markers are ignored then.
[[nodiscard]] std::string encode_glb(const Level& level, const std::vector<Marker>& markers = {});

}  // namespace snag
