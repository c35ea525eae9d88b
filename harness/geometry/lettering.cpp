#include "harness/geometry/lettering.hpp"

#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

constexpr double cut_out_margin_em = 0.05;

using Loops = std::vector<std::vector<Vec2>>;

Vec2 metres_per_em(const LetteringSpec& spec) {
  const double scale = spec.height_m / spec.font->ink("H").size().y;
  return {std::min(scale, spec.widest_m / spec.font->ink(spec.text).size().x), scale};
}

/// Fills the loops by the non-zero rule, as trapezoids between the heights of their points.
void add_front(Mesh& mesh, const Loops& loops, double z, MaterialId material) {
  std::vector<double> heights;
  for (const auto& loop : loops) {
    for (const Vec2& point : loop) heights.push_back(point.y);
  }
  std::ranges::sort(heights);
  heights.erase(std::unique(heights.begin(), heights.end()), heights.end());
  for (size_t h = 0; h + 1 < heights.size(); ++h) {
    const double low = heights[h];
    const double high = heights[h + 1];
    std::vector<std::tuple<double, double, double, int>>
        crossings;  // Middle, bottom and top X; winding.
    for (const auto& loop : loops) {
      for (size_t i = 0; i + 1 < loop.size(); ++i) {
        const Vec2& a = loop[i];
        const Vec2& b = loop[i + 1];
        if (std::min(a.y, b.y) > low || std::max(a.y, b.y) < high) continue;
        const auto x_at = [&](double y) { return std::lerp(a.x, b.x, (y - a.y) / (b.y - a.y)); };
        crossings.emplace_back(x_at((low + high) / 2), x_at(low), x_at(high), b.y > a.y ? 1 : -1);
      }
    }
    std::ranges::sort(crossings);
    int winding = 0;
    Vec2 left{0};
    for (const auto& [middle, bottom, top, turn] : crossings) {
      if (winding == 0) left = {bottom, top};
      winding += turn;
      if (winding == 0)
        add_face(mesh, {{left.x, low, z}, {bottom, low, z}, {top, high, z}, {left.y, high, z}},
                 material);
    }
  }
}

/// Loops whose spans of X overlap, so that each letter is cut into its own few trapezoids.
std::vector<Loops> letters_of(Loops loops) {
  const auto extent = [](const std::vector<Vec2>& loop) {
    return std::ranges::minmax(loop, {}, [](const Vec2& point) { return point.x; });
  };
  std::ranges::stable_sort(loops, {}, [&](const auto& loop) { return extent(loop).min.x; });
  std::vector<Loops> letters;
  double right = -infinity;
  for (const auto& loop : loops) {
    if (extent(loop).min.x > right) letters.emplace_back();
    letters.back().push_back(loop);
    right = std::max(right, extent(loop).max.x);
  }
  return letters;
}

}  // namespace

Mesh make_extruded_lettering(const LetteringSpec& spec) {
  Loops loops = spec.font->outlines(spec.text);
  const Vec2 scale = metres_per_em(spec);
  for (auto& loop : loops) {
    for (Vec2& point : loop) point *= scale;
  }
  Mesh mesh;
  for (const Loops& letter : letters_of(loops)) add_front(mesh, letter, spec.depth_m, spec.front);
  if (mesh.size() == 0) return mesh;
  double moment = 0;
  for (size_t i = 0; i < mesh.size(); ++i)
    moment += mesh.triangle(i).centre().x * mesh.triangle(i).area();
  const Vec3 middle{(mesh.bounds().centre().x + moment / mesh.area()) / 2, mesh.bounds().centre().y,
                    0};
  for (const auto& loop : loops) {
    for (size_t i = 0; i + 1 < loop.size(); ++i)
      add_face(
          mesh,
          {{loop[i + 1], 0}, {loop[i], 0}, {loop[i], spec.depth_m}, {loop[i + 1], spec.depth_m}},
          spec.sides);
  }
  mesh.transform(placement(-middle));
  return mesh;
}

Mesh make_layered_lettering(const LetteringSpec& spec, double slant_m) {
  const Vec2 half =
      (Vec2(spec.font->ink(spec.text).size()) / 2.0 + cut_out_margin_em) * metres_per_em(spec);
  Mesh mesh;
  for (int layer = 1; layer <= lettering_layers; ++layer) {
    const double share = 1.0 * layer / lettering_layers;
    const Vec3 centre{Vec2(1, -1) * (slant_m * (1 - share)), spec.depth_m * share};
    add_face(mesh,
             {centre + Vec3(-half, 0), centre + Vec3(half.x, -half.y, 0), centre + Vec3(half, 0),
              centre + Vec3(-half.x, half.y, 0)},
             layer == lettering_layers ? spec.front : spec.sides,
             std::array<Vec2, 4>{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}});
  }
  return mesh;
}

Image lettering_cut_out(const std::string& text, const Font& font) {
  const Box ink = font.ink(text).grown(cut_out_margin_em);
  const double em_px = std::min(256.0, 4096 / ink.size().x);
  Image image(ceil_to_int(ink.size().x * em_px), ceil_to_int(ink.size().y * em_px));
  font.draw(image, text, em_px, Vec2(-ink.min.x, ink.max.y) * em_px, {255, 255, 255, 255});
  for (Pixel& pixel : image.pixels) pixel = {255, 255, 255, pixel.r};
  return image;
}

}  // namespace snag
