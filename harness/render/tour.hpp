#pragma once

#include "harness/walk/survey.hpp"

namespace snag {

inline constexpr size_t frames_a_sheet = 8;
inline constexpr size_t most_own_cameras = 32;

/// The level's own cameras, made up to a sheet's worth with views of its landmarks and then of its
/// most open places. A level with nowhere to stand is circled from outside.
[[nodiscard]] std::vector<Camera> tour_of(const Survey& survey);

/// An eye that sees `target`, as near as may be to `wanted` and not nearer to it than `least_m`.
[[nodiscard]] std::optional<Vec3> vantage(const Survey& survey, const Vec3& target,
                                          const Vec3& wanted, double least_m);

}  // namespace snag
