#include "harness/render/trail.hpp"

namespace snag {

void draw_trail(Image& image, const std::vector<Vec3>& route, double width_px,
                const std::function<std::optional<TrailPoint>(const Vec3&)>& place) {
  constexpr double piece_m = 0.1;
  constexpr double hidden_share = 0.3;
  constexpr Pixel colour{255, 120, 0, 255};
  // Each pixel is covered once, however many pieces pass over it.
  std::vector<float> cover(image.pixels.size());
  const auto add_piece = [&](const TrailPoint& a, const TrailPoint& b) {
    const Vec2 size(image.width, image.height);
    const glm::ivec2 low(glm::clamp(glm::min(a.pixel, b.pixel) - width_px, Vec2(0), size));
    const glm::ivec2 high(glm::clamp(glm::max(a.pixel, b.pixel) + width_px + 1.0, Vec2(0), size));
    const Vec2 along = b.pixel - a.pixel;
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const Vec2 off = Vec2(x, y) + 0.5 - a.pixel;
        const double share =
            std::clamp(glm::dot(off, along) / (glm::dot(along, along) + 1e-9), 0.0, 1.0);
        const double covered =
            std::clamp(width_px / 2 + 0.5 - glm::length(off - along * share), 0.0, 1.0);
        float& own = cover[static_cast<size_t>(y) * image.width + x];
        own = std::max(own, static_cast<float>(covered * (b.is_hidden ? hidden_share : 1)));
      }
    }
  };
  for (size_t i = 1; i < route.size(); ++i) {
    const int pieces = std::max(1, ceil_to_int(glm::distance(route[i - 1], route[i]) / piece_m));
    auto last = place(route[i - 1]);
    for (int n = 1; n <= pieces; ++n) {
      const auto next = place(glm::mix(route[i - 1], route[i], static_cast<double>(n) / pieces));
      if (last && next) add_piece(*last, *next);
      last = next;
    }
  }
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (const float own = cover[static_cast<size_t>(y) * image.width + x]; own > 0)
        image.blend(x, y, colour, own);
    }
  }
}

}  // namespace snag
