#pragma once

#include "harness/walk/survey.hpp"

namespace snag {

/// A move that one thing stops, and that is so nearly possible that it may have been meant.
struct Blocked {
  enum class Cause { furniture, lintel, headroom, narrow, ramp, step, gap };

  Cause cause;
  const Part* part;
  Vec3 position;
  double measured = 0;  ///< In metres, or for a ramp in degrees; 0 if there is no figure to mend.
  double limit = 0;
  Vec3 from{0};  ///< On floor that is reached.
  Vec3 to{0};
  uint32_t from_region = 0;

  /// "the ramp Cube.004 is 60 degrees, and the limit 45".
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double length_m() const { return glm::distance(from, to); }
};

/// The shortest blocked move into a region from those that are `reached`, of those that are wanted.
[[nodiscard]] std::optional<Blocked> find_blocked(
    const Survey& survey, uint32_t region, const std::vector<bool>& reached,
    const std::function<bool(const Blocked&)>& wanted = {});

}  // namespace snag
