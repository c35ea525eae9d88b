#pragma once

#include "harness/sight/hole.hpp"

namespace snag {

/// The one-sided patches that turn their backs to the eyes, and their fronts to no purpose.
[[nodiscard]] std::vector<Hole> find_flipped(const Survey& survey, const Seams& seams,
                                             const EyeRange& range);

/// The hole that these faces leave, which `sight_line` passes through.
[[nodiscard]] Hole flipped_hole(const Survey& survey, const std::vector<const Face*>& faces,
                                const Ray& sight_line);

}  // namespace snag
