#pragma once

#include "harness/render/paint.hpp"
#include "harness/render/studio.hpp"

namespace snag {

/// Frames four to a row, each with its number and its camera's caption.
[[nodiscard]] Image contact_sheet(const std::vector<Camera>& cameras,
                                  const std::vector<Image>& frames);

[[nodiscard]] Camera close_up_camera(const Survey& survey, const Defect& defect);

/// A picture of a defect, painted. One that is small is ringed too, and one that is too small to
/// see gets a magnified inset.
[[nodiscard]] Image close_up(const Survey& survey, const Studio& studio, const Defect& defect,
                             Camera camera, const Paint& paint, const std::string& caption);

}  // namespace snag
