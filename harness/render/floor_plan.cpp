#include "harness/render/floor_plan.hpp"

#include <map>

#include "harness/core/groups.hpp"
#include "harness/render/trail.hpp"

namespace snag {
namespace {

constexpr Pixel rock{38, 42, 50, 255};
constexpr double waist_m = 1.1;

Vec3 colour_of(const Hit& hit, double height_share) {
  if (hit.face->part->role == Role::prop) return {0.78, 0.58, 0.33};
  const Vec3 floor = glm::mix(Vec3(0.55, 0.66, 0.76), Vec3(0.93, 0.93, 0.9), height_share);
  return floor * (0.55 + 0.45 * hit.normal.y);
}

/// Floor of some breadth, no higher than `top_y`, and not the roof of floor that is reached.
bool is_cut_off_floor(const Survey& survey, uint32_t id, double top_y) {
  const Walkable& walkable = survey.walkable();
  const Walkable::Region& region = walkable.regions[id];
  if (survey.is_sealed() || survey.sites()[id].place != Place::outdoors ||
      3 * region.area_m2 < 2 * region.footing_m2)
    return false;
  return std::ranges::none_of(region.samples, [&](const Stand& stand) {
    return stand.position.y > top_y ||
           survey.ground().nearest(on_ground(stand.position), 0, -infinity, stand.position.y);
  });
}

}  // namespace

FloorPlan::FloorPlan(const Survey& survey) : survey_(survey) {
  constexpr size_t most_storeys = 6;
  const Ground& ground = survey.ground();
  if (ground.spots.empty()) return;
  const Box box = bounds_of(ground.spots).grown(1.5);
  for (uint32_t id = 0; id < survey.moves().first_feature; ++id)
    is_shown_.push_back(survey.territory().reached[id] || is_cut_off_floor(survey, id, box.max.y));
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

Vec3 FloorPlan::tint_at(const Vec3& floor) const {
  const Walkable& walkable = survey_.walkable();
  const auto tread = walkable.nearest(on_ground(floor), 0, floor.y - 0.2, floor.y + 0.2);
  if (!tread) return Vec3(1);
  const std::array tints{Vec3(1), Vec3(0.6, 0.95, 0.66), Vec3(1, 0.62, 0.66)};
  return tints[static_cast<size_t>(access_to(walkable.region_of[*tread]))];
}

FloorPlan::Access FloorPlan::access_to(uint32_t region) const {
  if (!survey_.territory().reached[region]) return Access::cut_off;
  return survey_.territory().on_foot[region] ? Access::on_foot : Access::by_jumping;
}

std::vector<FloorPlan::Patch> FloorPlan::patches_at(int stride) const {
  const Walkable& walkable = survey_.walkable();
  const Raster& raster = walkable.grid.raster;
  const auto corner = [&](int column, int row) {
    return glm::vec2(raster.origin + Vec2(column, row) * raster.cell_m);
  };
  std::vector<Patch> patches;
  std::map<std::tuple<float, float, float, Access>, size_t> above;
  for (int row = 0; row < raster.rows; row += stride) {
    // Cells join into strips along the row, and a strip joins one just like it in the row above.
    std::vector<Patch> strips;
    std::map<std::pair<float, Access>, size_t> last;
    for (int column = 0; column < raster.columns; column += stride) {
      const size_t cell = static_cast<size_t>(row) * raster.columns + column;
      walkable.for_each_over(raster.centre(cell), [&](uint32_t tread, size_t) {
        const uint32_t region = walkable.region_of[tread];
        if (!is_shown_[region]) return;
        const Patch own{corner(column, row), corner(column + stride, row + stride),
                        static_cast<float>(walkable.stand(tread, cell).position.y),
                        access_to(region)};
        const auto [strip, is_first] = last.try_emplace({own.y, own.access});
        if (!is_first && strips[strip->second].max.x == own.min.x) {
          strips[strip->second].max = own.max;
          return;
        }
        strip->second = strips.size();
        strips.push_back(own);
      });
    }
    const auto before = std::exchange(above, {});
    for (const Patch& strip : strips) {
      const std::tuple key{strip.min.x, strip.max.x, strip.y, strip.access};
      if (!before.contains(key)) patches.push_back(strip);
      const size_t patch = above[key] = before.contains(key) ? before.at(key) : patches.size() - 1;
      patches[patch].max = strip.max;
    }
  }
  return patches;
}

std::vector<FloorPlan::Patch> FloorPlan::patches() const {
  constexpr size_t most_patches = 100'000;
  if (is_shown_.empty()) return {};
  for (int stride = 1;; stride *= 2) {
    if (auto all = patches_at(stride); all.size() <= most_patches) return all;
  }
}

std::optional<Stand> FloorPlan::stand_near(const Vec2& point, size_t storey) const {
  const double low_y = storey == 0 ? -infinity : tops_y_[storey - 1];
  const Walkable& walkable = survey_.walkable();
  std::optional<Stand> over;
  walkable.for_each_over(point, [&](uint32_t tread, size_t cell) {
    const uint32_t region = walkable.region_of[tread];
    const Stand stand = walkable.stand(tread, cell);
    if (!over && is_shown_[region] && stand.position.y >= low_y &&
        stand.position.y < tops_y_[storey])
      over = stand;
  });
  return over ? over
              : survey_.ground().nearest(point, std::max(0.9, 1.5 * raster_.cell_m), low_y,
                                         tops_y_[storey]);
}

Image FloorPlan::draw(size_t storey, const std::vector<const std::vector<Vec3>*>& routes) const {
  const auto heights = heights_y(storey);

  Image image(raster_.columns, raster_.rows, rock);
  // The nearest place to stand is looked up once for each block of pixels.
  const int block = std::max(1, floor_to_int(0.2 / raster_.cell_m));
  parallel_for((raster_.rows + block - 1) / block, [&](size_t band) {
    const int top = static_cast<int>(band) * block;
    for (int left = 0; left < raster_.columns; left += block) {
      const Vec2 middle = raster_.origin + (Vec2(left, top) + block / 2.0) * raster_.cell_m;
      const auto stand = stand_near(middle, storey);
      const Vec3 tint = stand ? tint_at(stand->position) : Vec3(1);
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
          image.at(x, y) = to_pixel(
              tint * colour_of(*hit, span_m < 0.05
                                         ? 1
                                         : std::clamp((hit->position.y - heights.first) / span_m,
                                                      0.0, 1.05)));
      }
    }
  });
  for (const auto* route : routes)
    draw_trail(image, *route, 2.5, [&](const Vec3& point) {
      return TrailPoint{(on_ground(point) - raster_.origin) / raster_.cell_m,
                        storey_at(point.y) != storey};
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
