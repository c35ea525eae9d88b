#pragma once

#include "harness/check/check.hpp"
#include "harness/render/studio.hpp"

namespace snag {

/// Frames four to a row, each with its number and its camera's caption.
[[nodiscard]] Image contact_sheet(const std::vector<Camera>& cameras,
                                  const std::vector<Image>& frames);

/// A picture of a defect, ringed. One that is too small to see gets a magnified inset.
[[nodiscard]] Image close_up(const Survey& survey, const Studio& studio, const Defect& defect,
                             const std::string& caption);

}  // namespace snag
