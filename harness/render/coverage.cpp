#include "harness/render/coverage.hpp"

namespace snag {

Coverage coverage_of(const RayScene& scene, const Camera& camera, int step) {
  Coverage coverage{std::max(1, camera.width_px / step), std::max(1, camera.height_px / step)};
  const size_t width = coverage.width;
  coverage.faces.resize(width * coverage.height);
  coverage.depths_m.resize(coverage.faces.size());
  parallel_for(coverage.height, [&](size_t y) {
    for (size_t x = 0; x < width; ++x) {
      const Vec2 share = (Vec2(x, y) + 0.5) / Vec2(coverage.width, coverage.height);
      const auto hit = scene.first_shown(camera.ray({2 * share.x - 1, 1 - 2 * share.y}));
      if (!hit) continue;
      coverage.faces[y * width + x] = hit->face;
      coverage.depths_m[y * width + x] = static_cast<float>(hit->distance_m);
    }
  });
  return coverage;
}

}  // namespace snag
