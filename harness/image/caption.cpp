#include "harness/image/caption.hpp"

#include <sstream>

#include "harness/core/text.hpp"
#include "harness/image/font.hpp"

namespace snag {
namespace {

constexpr double em_px = 15;

const Font& caption_font() { return Font::named("DejaVu Sans"); }

}  // namespace

std::vector<std::string> caption_lines(const std::string& text, double width_px) {
  constexpr size_t most_lines = 2;
  constexpr size_t more_than_fits = 400;
  const auto fits = [&](const std::string& line) {
    return caption_font().ink(line + " …").max.x * em_px <= width_px;
  };
  if (text.size() < more_than_fits && fits(text)) return {text};
  std::vector<std::string> lines{""};
  std::istringstream words(text.substr(0, more_than_fits));
  for (std::string word; std::getline(words, word, ' ');) {
    if (!lines.back().empty() && !fits(lines.back() + word)) {
      if (lines.size() == most_lines) {
        lines.back() += "…";
        break;
      }
      lines.emplace_back();
    }
    if (!fits(word)) {  // No break can help it.
      auto characters = characters_of(word);
      for (; !characters.empty() && !fits(word); characters.pop_back())
        word.resize(word.size() - std::min(word.size(), characters.back().size()));
      word += "…";
    }
    lines.back() += word + " ";
  }
  return lines;
}

void draw_caption(Image& image, const std::string& text) {
  constexpr int line_px = 19;
  constexpr int margin_px = 9;
  const auto lines = caption_lines(text, image.width - 2 * margin_px);
  int y = image.height - margin_px - line_px * static_cast<int>(lines.size());
  image.fill(0, y, image.width, image.height - y, {10, 12, 16, 185});
  for (const std::string& line : lines)
    caption_font().draw(image, line, em_px, {margin_px + 1, y += line_px}, {240, 240, 236, 255});
}

}  // namespace snag
