#pragma once

#include "harness/reference/snapshot.hpp"

namespace snag {

struct Tolerance {
  int shades = 10;        ///< Of 255, beyond the range of the other picture's nine nearest pixels.
  int broad_shades = 4;   ///< For a shift over most of a block of 16 by 16.
  int least_pixels = 10;  ///< Touching each other; fewer are the renderer's noise.
};

/// The indices of the pixels that really differ between two exposures of one size.
/// An edge that has moved by less than a pixel differs nowhere; a new line one pixel wide does.
[[nodiscard]] std::vector<uint32_t> changed_pixels(const Exposure& before, const Exposure& after,
                                                   const Tolerance& tolerance = {});

/// `picture`, dimmed, with the changed pixels picked out.
[[nodiscard]] Image heat_map(const Image& picture, const std::vector<uint32_t>& changed);

}  // namespace snag
