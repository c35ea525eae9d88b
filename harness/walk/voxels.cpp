#include "harness/walk/voxels.hpp"

#include <recastnavigation/Recast.h>

#include <numeric>

#include "harness/core/parallel.hpp"
#include "harness/level/cover.hpp"

namespace snag {
namespace {

constexpr double most_cells = 12e6;
constexpr double most_cells_a_side = 5e4;
/// Strips share nothing, so they go to different threads, and each stays in the processor's cache.
constexpr int rows_in_a_strip = 64;

struct Obstacle {
  const Mesh* mesh;
  size_t index;
};

template <typename Visit>
void for_each_obstacle(const Level& level, const Visit& visit) {
  const bool collision = has_collision(level);
  for (const Part& part : level.parts) {
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      if (stops_player(part, i, level.materials[part.mesh.materials[i]], collision))
        visit(Obstacle{&part.mesh, i}, part.mesh.triangle(i).bounds());
    }
  }
}

void require(bool done) {
  if (!done) throw std::runtime_error("Recast ran out of memory");
}

/// Where voxels begin. They lie on one lattice whatever the level's bounds, so that moving one part
/// changes no floor elsewhere; the odd margin keeps faces on round numbers off their boundaries.
double lattice_before(double least, double voxel_m, int margin) {
  return (std::floor(least / voxel_m) - margin - 0.37) * voxel_m;
}

void rasterize(const VoxelGrid& grid, int first_row, int rows,
               const std::vector<Obstacle>& obstacles, rcHeightfield& field) {
  const Raster& raster = grid.raster;
  const glm::vec3 low = at_height(raster.origin + Vec2(0, first_row) * raster.cell_m, grid.low_y);
  const glm::vec3 high = at_height(
      raster.origin + Vec2(raster.columns, first_row + rows) * raster.cell_m, grid.high_y);
  rcContext context(false);
  require(rcCreateHeightfield(&context, field, raster.columns, rows, &low.x, &high.x,
                              static_cast<float>(raster.cell_m), static_cast<float>(grid.layer_m)));
  for (const auto& [mesh, index] : obstacles) {
    const Triangle triangle = mesh->triangle(index);
    // Either way up: a floor that is wound backwards must not remove its own witnesses.
    const Vec3 normal = triangle.area_vector();
    const bool gentle = std::abs(normal.y) > grid.least_up * glm::length(normal);
    const std::array<glm::vec3, 3> corners{triangle[0], triangle[1], triangle[2]};
    require(rcRasterizeTriangle(&context, &corners[0].x, &corners[1].x, &corners[2].x,
                                gentle ? RC_WALKABLE_AREA : RC_NULL_AREA, field, grid.climb));
  }
  rcFilterLowHangingWalkableObstacles(&context, grid.climb, field);
}

}  // namespace

VoxelGrid::VoxelGrid(const Player& player, const Box& bounds)
    : layer_m(std::max(0.025, (bounds.size().y + 1) / (RC_SPAN_MAX_HEIGHT - 200))),
      low_y(lattice_before(bounds.min.y, layer_m, 2)),
      high_y(bounds.max.y + 1),
      least_up(std::cos(player.slope) - 1e-4),
      // Voxels only ever add to what is solid, so each limit is eased by as much as they can add.
      height(std::max(3, floor_to_int(player.least_height_m() / layer_m) - 1)),
      climb(ceil_to_int(player.step_m / layer_m)) {
  const Vec3 size = bounds.size();
  const double cell_m =
      std::max({std::clamp(player.radius_m / 3, 0.03, 0.1), std::sqrt(size.x * size.z / most_cells),
                std::max(size.x, size.z) / most_cells_a_side});
  radius = std::max(0, floor_to_int(player.radius_m / cell_m + 0.01) - 1);
  const int margin = radius + 3;
  raster = {
      {lattice_before(bounds.min.x, cell_m, margin), lattice_before(bounds.min.z, cell_m, margin)},
      cell_m,
      ceil_to_int(size.x / cell_m) + 2 * margin + 2,
      ceil_to_int(size.z / cell_m) + 2 * margin + 2};
}

Solids::Solids(const Level& level, const VoxelGrid& grid) {
  const Raster& raster = grid.raster;
  std::vector<std::vector<Obstacle>> obstacles((raster.rows - 1) / rows_in_a_strip + 1);
  const auto strip_at = [&](double z) {
    const double row = (z - raster.origin.y) / raster.cell_m;
    return static_cast<size_t>(std::clamp(row, 0.0, raster.rows - 1.0) / rows_in_a_strip);
  };
  for_each_obstacle(level, [&](const Obstacle& obstacle, const Box& box) {
    const size_t last = strip_at(box.max.z);
    for (size_t i = strip_at(box.min.z); i <= last; ++i) obstacles[i].push_back(obstacle);
  });
  first_.resize(raster.size() + 1);
  spans_ = parallel_gather<Span>(obstacles.size(), [&](size_t strip, std::vector<Span>& out) {
    const int first_row = static_cast<int>(strip) * rows_in_a_strip;
    const int rows = std::min(rows_in_a_strip, raster.rows - first_row);
    // Recast heaps all that lies before a field into its first row, so that is a spare.
    rcHeightfield field;
    rasterize(grid, first_row - 1, rows + 1, std::exchange(obstacles[strip], {}), field);
    uint32_t* counts = &first_[static_cast<size_t>(first_row) * raster.columns + 1];
    for (int i = 0; i < field.width * rows; ++i) {
      for (const rcSpan* span = field.spans[field.width + i]; span != nullptr;
           span = span->next, ++counts[i])
        out.push_back({static_cast<uint16_t>(span->smin), static_cast<uint16_t>(span->smax),
                       static_cast<uint16_t>(span->area != RC_NULL_AREA)});
    }
  });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
}

bool has_collision(const Level& level) {
  return std::ranges::any_of(level.parts, [](const Part& part) {
    return part.role == Role::collision || (part.role == Role::structure && part.solid);
  });
}

bool stops_player(const Part& part, size_t triangle, const Material& material,
                  bool level_has_collision) {
  if (part.role == Role::door || part.kind == "door" || part.gives_way) return false;
  if (part.collides()) return true;
  if (part.role == Role::prop) return !level_has_collision;
  return part.role == Role::structure &&
         (!level_has_collision || cover_of(material, part.mesh, triangle) == Cover::opaque);
}

Box play_bounds(const Level& level) {
  constexpr double backdrop_m = 150;
  constexpr double surround_m = 20;
  Box all;
  Box detail;
  for_each_obstacle(level, [&](const Obstacle&, const Box& box) {
    all.add(box);
    if (glm::length(box.size()) < backdrop_m) detail.add(box);
  });
  if (detail.empty()) return all;
  if (level.start) detail.add(*level.start);
  for (const Feature& feature : level.features) {
    if (all.grown(surround_m).contains(feature.position)) detail.add(feature.position);
  }
  return {glm::max(all.min, detail.min - surround_m), glm::min(all.max, detail.max + surround_m)};
}

}  // namespace snag
