#include "harness/image/caption.hpp"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <hb-ft.h>

#include <memory>
#include <mutex>
#include <stdexcept>

namespace snag {
namespace {

constexpr int text_px = 15;
constexpr int bar_px = 28;
constexpr int margin_px = 10;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Opened once, and kept until the program ends.
FT_Face open_font() {
  const Owned<FcPattern> wanted(FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans")),
                                FcPatternDestroy);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Owned<FcPattern> found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  FcChar8* file = nullptr;
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &file) != FcResultMatch ||
      FT_Init_FreeType(&library) != 0 ||
      FT_New_Face(library, reinterpret_cast<const char*>(file), 0, &face) != 0)
    throw std::runtime_error("no font for captions; install DejaVu Sans (fonts-dejavu-core)");
  FT_Set_Pixel_Sizes(face, 0, text_px);
  return face;
}

void draw_glyph(Image& image, const FT_GlyphSlotRec& glyph, int pen_x, int baseline_y) {
  const FT_Bitmap& bitmap = glyph.bitmap;
  for (int y = 0; y < static_cast<int>(bitmap.rows); ++y) {
    for (int x = 0; x < static_cast<int>(bitmap.width); ++x)
      image.blend(pen_x + glyph.bitmap_left + x, baseline_y - glyph.bitmap_top + y,
                  {240, 240, 236, 255}, bitmap.buffer[y * bitmap.pitch + x] / 255.0);
  }
}

}  // namespace

void draw_caption(Image& image, const std::string& text) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static FT_Face face = open_font();
  static hb_font_t* const font = hb_ft_font_create_referenced(face);

  const Owned<hb_buffer_t> buffer(hb_buffer_create(), hb_buffer_destroy);
  hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
  hb_buffer_guess_segment_properties(buffer.get());
  hb_shape(font, buffer.get(), nullptr, 0);
  unsigned count = 0;
  const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
  const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(buffer.get(), nullptr);

  image.fill(0, image.height - bar_px, image.width, bar_px, {10, 12, 16, 185});
  int pen = margin_px * 64;  // HarfBuzz counts in 64ths of a pixel.
  for (unsigned i = 0; i < count && pen < image.width * 64; ++i) {
    if (FT_Load_Glyph(face, glyphs[i].codepoint, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) == 0)
      draw_glyph(image, *face->glyph, (pen + positions[i].x_offset + 32) / 64,
                 image.height - 9 - positions[i].y_offset / 64);
    pen += positions[i].x_advance;
  }
}

}  // namespace snag
