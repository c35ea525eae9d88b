#pragma once

#include <string>

#include "harness/image/image.hpp"

namespace snag {

/// Writes one line of UTF-8 on a dark bar along the foot of `image`.
void draw_caption(Image& image, const std::string& text);

/// A caption in two lines at most, broken between words, with "…" for any that are left out.
[[nodiscard]] std::vector<std::string> caption_lines(const std::string& text, double width_px);

}  // namespace snag
