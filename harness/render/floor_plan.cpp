#include "harness/render/floor_plan.hpp"

#include "harness/core/groups.hpp"

namespace snag {
namespace {

constexpr Pixel rock{38, 42, 50, 255};
constexpr double waist_m = 1.1;

Vec3 colour_of(const Hit& hit, double height_share) {
  if (hit.face->part->role == Role::prop) return {0.78, 0.58, 0.33};
  const Vec3 floor = glm::mix(Vec3(0.55, 0.66, 0.76), Vec3(0.93, 0.93, 0.9), height_share);
  return floor * (0.55 + 0.45 * hit.normal.y);
}

}  // namespace

FloorPlan::FloorPlan(const Survey& survey) : survey_(survey) {
  constexpr size_t most_storeys = 6;
  const Ground& ground = survey.ground();
  if (ground.spots.empty()) return;
  const Box box = bounds_of(ground.spots).grown(1.5);
  const double pixel_m = std::max(0.025, std::max(box.size().x, box.size().z) / 480);
  raster_ = {on_ground(box.min), pixel_m, ceil_to_int(box.size().x / pixel_m),
             ceil_to_int(box.size().z / pixel_m)};

  // Each cut goes just under the lowest floor that covers a fair piece of the storey below it.
  const double cell_m2 = ground.raster.cell_m * ground.raster.cell_m;
  for (double bottom_y = -infinity; tops_y_.size() + 1 < most_storeys; bottom_y = tops_y_.back()) {
    std::vector<float> covering_y;
    for (size_t cell = 0; cell < ground.raster.size(); ++cell) {
      const auto storeys = ground.in_cell(cell);
      const auto lowest = std::ranges::find_if(
          storeys, [&](const auto& storey) { return storey.floor_y >= bottom_y; });
      if (storeys.end() - lowest >= 2) covering_y.push_back((lowest + 1)->floor_y);
    }
    const auto fair = static_cast<size_t>(std::max(4.0, 0.01 * ground.area_m2()) / cell_m2);
    if (covering_y.size() <= fair) break;
    std::ranges::sort(covering_y);
    tops_y_.push_back(covering_y[fair] - 0.3);
  }
  tops_y_.push_back(infinity);
}

size_t FloorPlan::storey_at(double floor_y) const {
  return std::ranges::upper_bound(tops_y_, floor_y) - tops_y_.begin();
}

std::pair<double, double> FloorPlan::heights_y(size_t storey) const {
  std::pair<double, double> range{infinity, -infinity};
  for (const Stand& spot : survey_.ground().spots) {
    if (storey_at(spot.position.y) == storey)
      range = {std::min(range.first, spot.position.y), std::max(range.second, spot.position.y)};
  }
  return range.first <= range.second ? range : std::pair(0.0, 0.0);
}

Image FloorPlan::draw(size_t storey) const {
  const double low_y = storey == 0 ? -infinity : tops_y_[storey - 1];
  const auto heights = heights_y(storey);
  const double reach_m = std::max(0.9, 1.5 * raster_.cell_m);
  Image image(raster_.columns, raster_.rows, rock);
  // The nearest place to stand is looked up once for each block of pixels.
  const int block = std::max(1, floor_to_int(0.2 / raster_.cell_m));
  parallel_for((raster_.rows + block - 1) / block, [&](size_t band) {
    const int top = static_cast<int>(band) * block;
    for (int left = 0; left < raster_.columns; left += block) {
      const Vec2 middle = raster_.origin + (Vec2(left, top) + block / 2.0) * raster_.cell_m;
      const auto stand = survey_.ground().nearest(middle, reach_m, low_y, tops_y_[storey]);
      for (int n = 0; stand && n < block * block; ++n) {
        const int x = left + n % block;
        const int y = top + n / block;
        if (x >= image.width || y >= image.height) continue;
        const Vec3 eye = stand->eye(waist_m);
        const Vec3 over =
            at_height(raster_.origin + Vec2(x + 0.501, y + 0.502) * raster_.cell_m, eye.y);
        if (survey_.drawn().first_hit(ray_between(eye, over), is_structure)) continue;
        const auto hit = survey_.drawn().first_shown(
            {over + up * std::min(0.95, stand->headroom_m - waist_m - 0.1), -up},
            [&](const Face& face) {
              return face.part->role == Role::prop || face.triangle().bounds().min.y < over.y;
            });
        const double span_m = heights.second - heights.first;
        if (hit)
          image.at(x, y) = to_pixel(colour_of(
              *hit, span_m < 0.05
                        ? 1
                        : std::clamp((hit->position.y - heights.first) / span_m, 0.0, 1.05)));
      }
    }
  });
  return image;
}

Pin FloorPlan::pin(const Vec3& point) const {
  const Vec2 share = glm::clamp(
      (on_ground(point) - raster_.origin) / (Vec2(raster_.columns, raster_.rows) * raster_.cell_m),
      0.0, 1.0);
  const auto stand =
      storeys() > 1 ? survey_.ground().nearest(on_ground(point), 1.5, point.y - 3, point.y + 0.3)
                    : std::nullopt;
  return {std::round(share.x * 1e4) / 1e4, std::round(share.y * 1e4) / 1e4,
          storey_at(stand ? stand->position.y : point.y)};
}

}  // namespace snag
