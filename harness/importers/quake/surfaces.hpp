#pragma once

// What the names of textures, and Quake 2's flags, mean to a compiler. docs/quake.md lists them.

#include "harness/importers/quake/map_file.hpp"

namespace snag::quake {

/// Where two faces coincide, the later of these is kept.
enum class Look { unseen, see_through, sky, opaque };

/// A brush holds the last of these that any of its sides names.
enum class Contents {
  solid,
  window,  ///< Solid, but what it touches may show through it.
  mist,    ///< Drawn, and walked through.
  portal,  ///< A liquid that only marks a teleporter.
  water,
  lava,  ///< Or slime.
  clip,
  nothing,  ///< It only steers the compiler, or stops others than the player.
};

struct Surface {
  Look look = Look::opaque;
  Contents contents = Contents::solid;
  bool is_ladder = false;
  bool is_detail = false;
};

[[nodiscard]] Surface surface_of(const Side& side, Dialect dialect);

[[nodiscard]] inline bool is_liquid(Contents contents) {
  return contents >= Contents::portal && contents <= Contents::lava;
}

}  // namespace snag::quake
