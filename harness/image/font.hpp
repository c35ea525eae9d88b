#pragma once

#include <memory>

#include "harness/image/image.hpp"

namespace snag {

/// An installed font. Text is one line of UTF-8, shaped by HarfBuzz. Safe from any thread.
class Font {
 public:
  /// By fontconfig name, such as "DejaVu Sans:bold". Throws InputError if the family is not
  /// installed.
  [[nodiscard]] static const Font& named(const std::string& name);

  explicit Font(const std::string& name);
  ~Font();
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;

  /// The characters of `text` that the font has no glyph for.
  [[nodiscard]] std::string missing(const std::string& text) const;
  /// Closed loops of points, in ems from the start of the baseline, with Y up. Outer loops run
  /// clockwise and holes the other way.
  [[nodiscard]] std::vector<std::vector<Vec2>> outlines(const std::string& text) const;
  /// The box round the text's ink, in the same measure, with Z at 0.
  [[nodiscard]] Box ink(const std::string& text) const;
  /// `pen` is the start of the baseline, in pixels.
  void draw(Image& image, const std::string& text, double em_px, const Vec2& pen,
            Pixel colour) const;

 private:
  struct Face;
  std::unique_ptr<Face> face_;
};

}  // namespace snag
