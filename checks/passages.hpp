#pragma once

// For `reach`: the ways that nearly lead into a room, and what blocks them.

#include "harness/check/check.hpp"

namespace snag {

/// A straight way from floor that is reached to floor that is not, with no wall across it.
struct Passage {
  Vec3 from;
  Vec3 to;
  uint32_t room;

  [[nodiscard]] double length_m() const { return glm::distance(on_ground(from), on_ground(to)); }
  [[nodiscard]] double cost_m() const { return length_m() + 0.5 * std::abs(to.y - from.y); }
  [[nodiscard]] Ray ray(double height_m, double aside_m = 0) const {
    const double y = std::max(from.y, to.y) + height_m;
    Ray result = ray_between(at_height(on_ground(from), y), at_height(on_ground(to), y));
    result.origin += perpendicular(result.direction) * aside_m;
    return result;
  }
};

/// For each of `rooms` that has one, its shortest passage from reached floor; the shortest first.
[[nodiscard]] std::vector<Passage> passages_to(const Survey& survey, const std::vector<bool>& rooms,
                                               const std::vector<bool>& reached);

/// What blocks a passage, with a phrase such as "wardrobe blocks the way" for its message. None
/// where the floor is missing or too steep.
[[nodiscard]] std::optional<Defect> diagnose(const Survey& survey, const Passage& passage);

}  // namespace snag
