#include "harness/walk/walkable.hpp"

#include "harness/core/groups.hpp"
#include "harness/core/parallel.hpp"

namespace snag {
namespace {

constexpr size_t samples_a_region = 24;

void find_regions(Walkable& walkable) {
  constexpr size_t rows_in_a_band = 128;
  const Treads& treads = walkable.treads;
  const size_t rows = walkable.grid.raster.rows;
  Groups connected(treads.all.size());
  const auto join = [&](size_t first_row, size_t end_row, int way) {
    walkable.for_each_in_rows(first_row, end_row, [&](uint32_t tread, size_t cell) {
      treads.for_each_next(tread, walkable.grid.beside(cell, way), [&](uint32_t next) {
        if (treads.all[tread].deadly == treads.all[next].deadly) connected.join(tread, next);
      });
    });
  };
  // No set spans two bands until they are sewn together.
  parallel_for((rows - 1) / rows_in_a_band + 1, [&](size_t band) {
    const size_t end = std::min(rows, (band + 1) * rows_in_a_band);
    join(band * rows_in_a_band, end, 0);
    join(band * rows_in_a_band, end - 1, 1);
  });
  for (size_t row = rows_in_a_band; row < rows; row += rows_in_a_band) join(row - 1, row, 1);

  const double cell_m2 = walkable.grid.raster.cell_m * walkable.grid.raster.cell_m;
  walkable.region_of.resize(treads.all.size());
  for (uint32_t i = 0; i < treads.all.size(); ++i) {
    const size_t root = connected.root(i);  // It comes before the rest of its set.
    walkable.region_of[i] = root == i ? walkable.regions.size() : walkable.region_of[root];
    if (root == i) walkable.regions.push_back({.deadly = treads.all[i].deadly});
    Walkable::Region& region = walkable.regions[walkable.region_of[i]];
    region.footing_m2 += cell_m2;
    if (walkable.is_broad(i)) region.area_m2 += cell_m2;
  }
}

void sample_regions(Walkable& walkable) {
  const double cell_m2 = walkable.grid.raster.cell_m * walkable.grid.raster.cell_m;
  std::vector<double> until_due_m2(walkable.regions.size());
  // Golden-ratio jitter keeps the samples from lining up along one edge.
  const auto due_m2 = [&](uint32_t id, size_t taken) {
    const auto count = static_cast<double>(taken);
    return walkable.regions[id].area_m2 * (count + glm::fract((count + 1) * std::numbers::phi)) /
           samples_a_region;
  };
  for (uint32_t id = 0; id < until_due_m2.size(); ++id) until_due_m2[id] = due_m2(id, 0);
  walkable.for_each([&](uint32_t tread, size_t cell) {
    const uint32_t id = walkable.region_of[tread];
    if (!walkable.is_broad(tread) || (until_due_m2[id] -= cell_m2) > 0) return;
    auto& samples = walkable.regions[id].samples;
    samples.push_back(walkable.stand(tread, cell));
    until_due_m2[id] += due_m2(id, samples.size()) - due_m2(id, samples.size() - 1);
  });
}

}  // namespace

std::optional<uint32_t> Walkable::nearest(const Vec2& point, double reach_m, double low_y,
                                          double high_y) const {
  std::optional<uint32_t> best;
  double best_m = reach_m + grid.raster.cell_m;
  for_each_in({at_height(point - best_m, low_y), at_height(point + best_m, high_y)},
              [&](uint32_t tread, size_t cell) {
                const double off_m = glm::distance(grid.raster.centre(cell), point);
                if (off_m > best_m) return;
                best = tread;
                best_m = off_m;
              });
  return best;
}

Walkable find_walkable(const Level& level) {
  const Box bounds = play_bounds(level);
  if (bounds.empty()) return {};
  Walkable walkable{VoxelGrid(level.player, bounds)};
  walkable.solids = Solids(level, walkable.grid);
  walkable.treads = Treads(level, walkable.grid, walkable.solids);
  find_regions(walkable);
  sample_regions(walkable);
  return walkable;
}

}  // namespace snag
