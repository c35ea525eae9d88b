#include "harness/walk/viewpoints.hpp"

namespace snag {

std::optional<Vec3> eye_along(const Ground& ground, const Ray& ray, const EyeRange& range) {
  constexpr double stride_m = 0.08;
  constexpr double clear_m = 0.1;
  constexpr double furthest_m = 200;
  const int strides = floor_to_int((std::min(ray.length, furthest_m) - 2 * clear_m) / stride_m);
  for (int i = 0; i <= strides; ++i) {
    const Vec3 point = ray.at(clear_m + i * stride_m);
    for (const Ground::Storey& storey : ground.over(on_ground(point))) {
      const double height_m = point.y - storey.floor_y;
      if (height_m >= range.crouching_m &&
          height_m <= std::min(range.standing_m, storey.headroom_m - clear_m))
        return point;
    }
  }
  return std::nullopt;
}

}  // namespace snag
