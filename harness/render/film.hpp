#pragma once

#include "harness/core/files.hpp"
#include "harness/render/studio.hpp"

namespace snag {

inline constexpr int film_rate = 24;

/// A camera for each frame of a first-person walk past the tour's places. It keeps to the reachable
/// floor, so it meets no wall; it does pass through doors. Throws where there is no floor.
[[nodiscard]] std::vector<Camera> walk_through(const Survey& survey, double seconds);

/// A swing to either side of the front of `part`, which turns back well before it is side-on.
[[nodiscard]] std::vector<Camera> swing_round(const Part& part, double seconds);

/// Draws and captions each frame, and has ffmpeg encode them as WebM.
void write_film(const Studio& studio, const std::vector<Camera>& frames, const Path& file);

}  // namespace snag
