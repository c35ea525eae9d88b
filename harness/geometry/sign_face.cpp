#include <stb_perlin.h>

#include <sstream>

#include "harness/core/parallel.hpp"
#include "harness/geometry/sign.hpp"

namespace snag {
namespace {

constexpr Pixel white{255, 255, 255, 255};

// Pictograms are distances to shapes on a unit grid: X from -0.5 to 0.5, Y from 0 up to 1.

double stroke(const Vec2& point, const Vec2& from, const Vec2& to, double radius) {
  return glm::distance(Vec3(point, 0), closest_on_segment({from, 0}, {to, 0}, {point, 0})) - radius;
}

/// Symmetrical about X = 0, with these half widths at its bottom and top.
double taper(const Vec2& point, double low_y, double high_y, double low_half, double high_half) {
  const Vec2 side = glm::normalize(Vec2(high_y - low_y, low_half - high_half));
  return std::max({low_y - point.y, point.y - high_y,
                   glm::dot(Vec2(std::abs(point.x) - low_half, point.y - low_y), side)});
}

double figure(Vec2 point, bool skirt) {
  point.x = std::abs(point.x);
  const double head = glm::distance(point, Vec2(0, 0.905)) - 0.09;
  const double shoulders = stroke(point, {0, 0.735}, {0.1, 0.735}, 0.055);
  if (skirt)
    return std::min({head, shoulders, taper(point, 0.3, 0.74, 0.18, 0.07),
                     stroke(point, {0.125, 0.73}, {0.21, 0.48}, 0.033),
                     stroke(point, {0.055, 0.04}, {0.055, 0.32}, 0.04)});
  return std::min({head, shoulders, taper(point, 0.42, 0.76, 0.108, 0.108),
                   stroke(point, {0.16, 0.73}, {0.16, 0.45}, 0.035),
                   stroke(point, {0.06, 0.05}, {0.06, 0.45}, 0.048)});
}

double pictogram(Pictogram which, const Vec2& point) {
  if (which == Pictogram::both)
    return std::min({figure((point - Vec2(0.27, 0.05)) / 0.9, false),
                     figure((point - Vec2(-0.28, 0.05)) / 0.9, true),
                     stroke(point, {0.01, 0.03}, {0.01, 0.97}, 0.009)});
  if (which != Pictogram::lift) return figure(point, which == Pictogram::woman);
  const double car = std::abs(taper(point - Vec2(-0.16, 0), 0.04, 0.96, 0.3, 0.3)) - 0.022;
  return std::min({car, figure((point - Vec2(-0.16, 0.14)) / 0.72, false) * 0.72,
                   taper(point - Vec2(0.36, 0), 0.56, 0.84, 0.14, 0),
                   taper(point - Vec2(0.36, 0), 0.16, 0.44, 0, 0.14)});
}

std::vector<std::string> wrapped(const std::string& text, const Font& font, double width_em) {
  std::vector<std::string> lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (!lines.empty() && font.ink(lines.back() + " " + word).size().x <= width_em)
      lines.back() += " " + word;
    else
      lines.push_back(word);
  }
  return lines;
}

/// Wraps, and shrinks until everything fits.
void draw_words(Image& mask, const SignSpec& spec, const Vec2& centre, const Vec2& room) {
  constexpr double leading = 1.12;
  const Font& font = Font::named(spec.theme.font);
  const double capital = font.ink("H").size().y;
  for (int tries = 0; tries < 80; ++tries) {
    const double em_px = std::min(0.62 * room.y, 0.34 * room.x) * std::pow(0.95, tries);
    const auto lines = wrapped(spec.words, font, room.x / em_px);
    const double height_em = (static_cast<double>(lines.size()) - 1) * leading + capital;
    const auto too_wide = [&](const std::string& line) {
      return font.ink(line).size().x * em_px > room.x;
    };
    if ((height_em + 0.25) * em_px > room.y || std::ranges::any_of(lines, too_wide)) continue;
    double baseline_em = capital - height_em / 2;
    for (const std::string& line : lines) {
      font.draw(mask, line, em_px, centre + Vec2(-font.ink(line).centre().x, baseline_em) * em_px,
                white);
      baseline_em += leading;
    }
    return;
  }
}

/// Where the ink is.
Image ink_mask(const SignSpec& spec) {
  const Vec2 size = spec.size_m * sign_pixels_a_metre;
  Image mask(round_to_int(size.x), round_to_int(size.y));
  const double margin = 0.024 * sign_pixels_a_metre;
  const bool is_long = size.x > 1.5 * size.y;
  const double side = spec.pictogram == Pictogram::none ? 0
                      : is_long                         ? size.y - 2.8 * margin
                                : std::min(0.47 * size.y, size.x - 2.8 * margin);
  const Vec2 foot = is_long ? Vec2(2.4 * margin + side / 2, (size.y + side) / 2)
                            : Vec2(size.x / 2, 1.4 * margin + side);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      const Vec2 point(x + 0.5, y + 0.5);
      const Vec2 unit = (point - foot) * Vec2(1, -1) / std::max(side, 1.0);
      if (side > 0 && std::abs(unit.x) < 0.6 && std::abs(unit.y - 0.5) < 0.6)
        mask.blend(x, y, white, 0.5 - side * pictogram(spec.pictogram, unit));
      const Vec2 edge = glm::abs(point - size / 2.0) - (size / 2.0 - 1.25 * margin);
      const double off_line =
          glm::length(glm::max(edge, 0.0)) + std::min(std::max(edge.x, edge.y), 0.0) - 0.4 * margin;
      const bool is_gap =
          spec.theme.border == Border::broken && point.x > 0.68 * size.x && point.y < 0.22 * size.y;
      if (spec.theme.border != Border::none && !is_gap)
        mask.blend(x, y, white, 3 - std::abs(off_line));
    }
  }
  const Vec2 low = side == 0 ? Vec2(1.3 * margin)
                   : is_long ? Vec2(foot.x + side / 2 + margin, 1.3 * margin)
                             : Vec2(1.3 * margin, foot.y + 0.25 * margin);
  draw_words(mask, spec, (low + size - 1.3 * margin) / 2.0, size - 1.3 * margin - low);
  return mask;
}

double noise(const Vec2& point) {
  return stb_perlin_fbm_noise3(static_cast<float>(point.x), static_cast<float>(point.y), 0.5F, 2.3F,
                               0.55F, 3);
}

}  // namespace

Image draw_sign_face(const SignSpec& spec) {
  const SignTheme& theme = spec.theme;
  const Image mask = ink_mask(spec);
  const auto ink_at = [&](int x, int y) {
    return mask.at(std::clamp(x, 0, mask.width - 1), std::clamp(y, 0, mask.height - 1)).r / 255.0;
  };
  Image face(mask.width, mask.height);
  parallel_for(face.height, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < face.width; ++x) {
      const Vec2 point(x, y);
      double ink = ink_at(x, y);
      const double scuff =
          spec.worn ? glm::smoothstep(0.3, 0.55,
                                      noise(Vec2(x + 0.8 * y, y - 0.8 * x) * Vec2(0.008, 0.09)))
                    : 0;
      ink *= 1 - 0.55 * scuff;
      Vec3 colour =
          glm::mix(theme.field * (1 + (theme.mottle > 0 ? theme.mottle * noise(point / 45.0) : 0)),
                   theme.ink, ink);
      // Lit from the top left, as relief is read.
      colour += 0.3 * theme.relief * (ink_at(x + 2, y + 2) - ink_at(x - 2, y - 2));
      if (spec.worn)
        colour = glm::mix(colour, Vec3(0.56, 0.52, 0.44),
                          0.2 + 0.16 * noise(point / 130.0) + 0.2 * scuff);
      face.at(x, y) = to_pixel(colour);
    }
  });
  return face;
}

}  // namespace snag
