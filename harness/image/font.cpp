#include "harness/image/font.hpp"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <hb-ft.h>

#include <map>
#include <mutex>

#include "harness/core/error.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr int curve_pieces = 5;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::mutex& library_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::string property(const FcPattern* pattern, const char* name) {
  FcChar8* value = nullptr;
  return pattern != nullptr && FcPatternGetString(pattern, name, 0, &value) == FcResultMatch
             ? reinterpret_cast<const char*>(value)
             : "";
}

std::string file_of(const std::string& name) {
  const Owned<FcPattern> wanted(FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str())),
                                FcPatternDestroy);
  const std::string family = property(wanted.get(), FC_FAMILY);
  if (family.empty()) throw InputError("expected the name of a font, not '" + name + "'");
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Owned<FcPattern> found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  if (strcasecmp(property(found.get(), FC_FAMILY).c_str(), family.c_str()) != 0)
    throw InputError("the font '" + family + "' is not installed" +
                     (family.starts_with("DejaVu") ? " (Debian: fonts-dejavu-core)" : ""));
  return property(found.get(), FC_FILE);
}

struct Glyph {
  unsigned index;
  unsigned cluster;
  Vec2 pen;  ///< In the font's units.
};

/// Flattens FreeType's curves into loops of points.
struct Tracer {
  std::vector<std::vector<Vec2>>& loops;
  Vec2 pen;
  double em;

  static int add(void* self, std::initializer_list<const FT_Vector*> controls) {
    auto& tracer = *static_cast<Tracer*>(self);
    std::vector<Vec2>& loop = tracer.loops.back();
    std::vector<Vec2> hull{loop.empty() ? Vec2(0) : loop.back()};
    for (const FT_Vector* point : controls)
      hull.push_back((tracer.pen + Vec2(point->x, point->y)) / tracer.em);
    for (int i = 1; i < curve_pieces && hull.size() > 2; ++i) {
      std::vector<Vec2> points = hull;
      for (size_t level = points.size() - 1; level > 0; --level) {
        for (size_t j = 0; j < level; ++j)
          points[j] = glm::mix(points[j], points[j + 1], 1.0 * i / curve_pieces);
      }
      loop.push_back(points[0]);
    }
    loop.push_back(hull.back());
    return 0;
  }
};

}  // namespace

struct Font::Face {
  FT_Face face = nullptr;
  hb_font_t* shaper = nullptr;

  [[nodiscard]] std::vector<Glyph> shape(const std::string& text) const {
    const Owned<hb_buffer_t> buffer(hb_buffer_create(), hb_buffer_destroy);
    hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
    hb_buffer_guess_segment_properties(buffer.get());
    hb_shape(shaper, buffer.get(), nullptr, 0);
    unsigned count = 0;
    const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer.get(), &count);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
    std::vector<Glyph> glyphs;
    double pen = 0;
    for (unsigned i = 0; i < count; pen += places[i++].x_advance)
      glyphs.push_back(
          {infos[i].codepoint, infos[i].cluster, {pen + places[i].x_offset, places[i].y_offset}});
    return glyphs;
  }
};

const Font& Font::named(const std::string& name) {
  static std::map<std::string, Font> fonts;
  const std::scoped_lock lock(library_mutex());
  return fonts.try_emplace(name, name).first->second;
}

Font::Font(const std::string& name) : face_(std::make_unique<Face>()) {
  static FT_Library library = nullptr;
  if ((library == nullptr && FT_Init_FreeType(&library) != 0) ||
      FT_New_Face(library, file_of(name).c_str(), 0, &face_->face) != 0 ||
      !FT_IS_SCALABLE(face_->face))
    throw InputError("cannot open the font '" + name + "'");
  const Owned<hb_face_t> tables(hb_ft_face_create_referenced(face_->face), hb_face_destroy);
  face_->shaper = hb_font_create(tables.get());
}

Font::~Font() {
  hb_font_destroy(face_->shaper);
  FT_Done_Face(face_->face);
}

std::string Font::missing(const std::string& text) const {
  const std::scoped_lock lock(library_mutex());
  std::string characters;
  for (const Glyph& glyph : face_->shape(text)) {
    if (glyph.index == 0) characters += characters_of(text.substr(glyph.cluster)).at(0);
  }
  return characters;
}

std::vector<std::vector<Vec2>> Font::outlines(const std::string& text) const {
  using Point = const FT_Vector*;
  static constexpr FT_Outline_Funcs steps{
      [](Point to, void* self) {
        static_cast<Tracer*>(self)->loops.emplace_back();
        return Tracer::add(self, {to});
      },
      [](Point to, void* self) { return Tracer::add(self, {to}); },
      [](Point a, Point to, void* self) {
        return Tracer::add(self, {a, to});
      },
      [](Point a, Point b, Point to, void* self) {
        return Tracer::add(self, {a, b, to});
      }};
  const std::scoped_lock lock(library_mutex());
  std::vector<std::vector<Vec2>> loops;
  for (const Glyph& glyph : face_->shape(text)) {
    if (FT_Load_Glyph(face_->face, glyph.index, FT_LOAD_NO_SCALE) != 0) continue;
    FT_Outline* outline = &face_->face->glyph->outline;
    const size_t first = loops.size();
    Tracer tracer{loops, glyph.pen, static_cast<double>(face_->face->units_per_EM)};
    FT_Outline_Decompose(outline, &steps, &tracer);
    for (size_t i = first;
         i < loops.size() && FT_Outline_Get_Orientation(outline) == FT_ORIENTATION_POSTSCRIPT; ++i)
      std::ranges::reverse(loops[i]);
  }
  return loops;
}

Box Font::ink(const std::string& text) const {
  Box box;
  for (const auto& loop : outlines(text)) {
    for (const Vec2& point : loop) box.add(Vec3(point, 0));
  }
  return box.empty() ? Box{Vec3(0), Vec3(1e-3, 1e-3, 0)} : box;
}

void Font::draw(Image& image, const std::string& text, double em_px, const Vec2& pen,
                Pixel colour) const {
  const std::scoped_lock lock(library_mutex());
  FT_Face face = face_->face;
  FT_Set_Char_Size(face, 0, std::max(64, round_to_int(64 * em_px)), 72, 72);
  for (const Glyph& glyph : face_->shape(text)) {
    const glm::ivec2 at(glm::round(pen + glyph.pen * Vec2(1, -1) * (em_px / face->units_per_EM)));
    if (at.x > image.width ||
        FT_Load_Glyph(face, glyph.index, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) !=
            0)
      continue;
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    for (int y = 0; y < static_cast<int>(bitmap.rows); ++y) {
      for (int x = 0; x < static_cast<int>(bitmap.width); ++x)
        image.blend(at.x + face->glyph->bitmap_left + x, at.y - face->glyph->bitmap_top + y, colour,
                    bitmap.buffer[y * bitmap.pitch + x] / 255.0);
    }
  }
}

}  // namespace snag
