#pragma once

#include <functional>
#include <optional>

#include "harness/image/image.hpp"

namespace snag {

/// Where a point of a route falls in a picture, in pixels, and whether something hides it there.
struct TrailPoint {
  Vec2 pixel;
  bool is_hidden = false;
};

/// Draws a route as a line that is faint where it is hidden.
void draw_trail(Image& image, const std::vector<Vec3>& route, double width_px,
                const std::function<std::optional<TrailPoint>(const Vec3&)>& place);

}  // namespace snag
