#include "harness/image/caption.hpp"

#include "harness/image/font.hpp"

namespace snag {

void draw_caption(Image& image, const std::string& text) {
  constexpr int bar_px = 28;
  constexpr size_t more_than_fits = 400;
  image.fill(0, image.height - bar_px, image.width, bar_px, {10, 12, 16, 185});
  Font::named("DejaVu Sans")
      .draw(image, text.substr(0, more_than_fits), 15, {10, image.height - 9},
            {240, 240, 236, 255});
}

}  // namespace snag
