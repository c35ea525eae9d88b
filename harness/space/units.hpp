#pragma once

#include "harness/level/level.hpp"

namespace snag {

/// The scale and the up axis that a level's proportions suggest, where they differ from how it
/// was read.
struct UnitGuess {
  std::optional<double> metres_per_unit;
  bool certain = false;  ///< No level in metres looks like this.
  bool z_up = false;
};

[[nodiscard]] UnitGuess guess_units(const Level& level);

/// Adds a warning for each guess that the user has not overruled; a certain one is `wrong_units`.
void doubt_units(Level& level, bool scale_is_given, bool up_is_given);

}  // namespace snag
