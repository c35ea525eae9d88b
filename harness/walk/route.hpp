#pragma once

#include "harness/walk/survey.hpp"

namespace snag {

/// Places for the feet, from a start to `place` in a region that is reached, by sure moves if any
/// lead there. Empty if none do.
[[nodiscard]] std::vector<Vec3> route_to(const Survey& survey, uint32_t region, const Vec3& place);

/// The same, up to the end of a move.
[[nodiscard]] std::vector<Vec3> route_through(const Survey& survey, const Move& last);

/// The same, as near as a player gets to a place that no move leads to.
[[nodiscard]] std::vector<Vec3> route_towards(const Survey& survey, const Vec3& place);

/// The moves that such a route is made of.
[[nodiscard]] std::vector<Move> moves_to(const Survey& survey, uint32_t node);

}  // namespace snag
