#pragma once

#include <string>

#include "harness/image/image.hpp"

namespace snag {

/// Writes one line of UTF-8 on a dark bar along the foot of `image`.
void draw_caption(Image& image, const std::string& text);

}  // namespace snag
