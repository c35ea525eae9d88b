#include "harness/walk/treads.hpp"

#include <numeric>

#include "harness/core/parallel.hpp"

namespace snag {
namespace {

/// A feature's volume, in cells and layers.
struct Volume {
  Feature::Kind kind;
  glm::ivec3 low;
  glm::ivec3 high;
  int top;  ///< The layer to which it is known to reach.
  /// Set where its height is unknown: it fills the air that holds this layer.
  std::optional<int> anchor;
};

/// Those that bear a player or kill one, from the lowest.
std::vector<Volume> volumes_of(const Level& level, const VoxelGrid& grid) {
  using enum Feature::Kind;
  const auto voxel_at = [&](const Vec3& point) {
    const Vec2 cell = (on_ground(point) - grid.raster.origin) / grid.raster.cell_m;
    const double layer = std::clamp(grid.layer_of(point.y), -1e4, 1e4);
    return glm::ivec3(glm::floor(at_height(glm::clamp(cell, -1e6, 1e6), layer + 0.5)));
  };
  std::vector<Volume> volumes;
  for (const Feature& feature : level.features) {
    const Feature::Kind kind = feature.kind;
    if (feature.bounds.empty() ||
        (kind != water && kind != ladder && kind != mover && kind != kill))
      continue;
    // A player hangs beside a ladder, and steps over the gap round a lift.
    const double reach_m =
        kind == water || kind == kill ? 0 : level.player.radius_m + 1.5 * grid.raster.cell_m;
    const Vec3 reach{reach_m, 0, reach_m};
    volumes.push_back({kind, voxel_at(feature.bounds.min - reach),
                       voxel_at(feature.bounds.max + reach), voxel_at(feature.bounds.max).y});
    if (!feature.is_open_ended) continue;
    volumes.back().anchor = voxel_at(feature.position).y;
    volumes.back().low.y = Air::bottomless;
    if (kind == mover) volumes.back().high.y = voxel_at(up * grid.high_y).y;
  }
  std::ranges::stable_sort(volumes, {}, [](const Volume& volume) { return volume.low.y; });
  return volumes;
}

/// The treads in some air: on its floor, and wherever one of `volumes` bears a player.
void add_treads(const VoxelGrid& grid, const Air& air, const std::vector<const Volume*>& volumes,
                std::vector<Tread>& out) {
  const size_t first = out.size();
  const auto add = [&](int y) -> Tread& {
    return out.emplace_back(Tread{static_cast<int16_t>(y), static_cast<int16_t>(air.ceiling),
                                  static_cast<int16_t>(y + grid.climb), static_cast<int16_t>(y)});
  };
  if (air.gentle) add(air.floor);
  for (const Volume* volume : volumes) {
    const int low = std::max({air.floor, volume->low.y, volume->anchor ? -grid.height : -10000});
    const int high = std::min(air.ceiling - grid.height, volume->high.y);
    if (volume->kind == Feature::Kind::kill || low > high ||
        (volume->anchor && (*volume->anchor + 2 < air.floor || *volume->anchor > air.ceiling)))
      continue;
    const int grasp = volume->kind == Feature::Kind::ladder ? grid.height : 0;
    if (out.size() == first || low > out.back().rise + grasp) add(low).borne = true;
    Tread& tread = out.back();
    tread.rise = static_cast<int16_t>(std::max<int>(tread.rise, high + grid.climb));
    tread.top = static_cast<int16_t>(std::max<int>(tread.top, std::min(high, volume->top)));
    tread.doubtful = tread.doubtful || volume->kind != Feature::Kind::ladder;
  }
  for (const Volume* volume : volumes) {
    for (size_t i = first; i < out.size() && volume->kind == Feature::Kind::kill; ++i)
      out[i].deadly = out[i].deadly ||
                      (volume->low.y < out[i].y + grid.height && volume->high.y >= out[i].y - 1);
  }
}

void list_treads(const Level& level, const VoxelGrid& grid, const Solids& solids, Treads& treads) {
  const Raster& raster = grid.raster;
  const std::vector<Volume> volumes = volumes_of(level, grid);
  treads.first.assign(raster.size() + 1, 0);
  treads.all = parallel_gather<Tread>(raster.rows, [&](size_t index, std::vector<Tread>& out) {
    const int row = static_cast<int>(index);
    std::vector<const Volume*> in_row;
    for (const Volume& volume : volumes) {
      if (volume.low.z <= row && row <= volume.high.z) in_row.push_back(&volume);
    }
    std::vector<const Volume*> here;
    for (int x = 0; x < raster.columns; ++x) {
      if (!grid.holds(x, row)) continue;
      here.clear();
      for (const Volume* volume : in_row) {
        if (volume->low.x <= x && x <= volume->high.x) here.push_back(volume);
      }
      const size_t cell = index * raster.columns + x;
      const size_t before = out.size();
      solids.for_each_air(cell, [&](const Air& air) {
        if (air.ceiling - air.floor >= grid.height) add_treads(grid, air, here, out);
      });
      treads.first[cell + 1] = out.size() - before;
    }
  });
  std::partial_sum(treads.first.begin(), treads.first.end(), treads.first.begin());
}

struct Placed {
  uint32_t tread;
  uint32_t cell;
};

/// Counts outwards from treads whose `distance` is 0, over the floor and not through the air, so
/// that stairs are no wall.
void spread(const VoxelGrid& grid, std::vector<Placed> pending, uint8_t Tread::*distance,
            Treads& treads) {
  const auto narrow = [&](uint32_t tread, size_t cell, int to) {
    if (to >= std::min<int>(treads.all[tread].*distance, 2 * grid.radius + 1)) return;
    treads.all[tread].*distance = to;
    pending.push_back({tread, static_cast<uint32_t>(cell)});
  };
  for (size_t done = 0; done != pending.size();) {
    const Placed from = pending[done++];
    const int so_far = treads.all[from.tread].*distance;
    for (int way = 0; way < 4 && so_far + 2 <= 2 * grid.radius; ++way) {
      const size_t cell = grid.beside(from.cell, way);
      const size_t corner = grid.beside(cell, way + 1);
      treads.for_each_next(from.tread, cell, [&](uint32_t next) {
        narrow(next, cell, so_far + 2);
        treads.for_each_next(next, corner, [&](uint32_t far) { narrow(far, corner, so_far + 3); });
      });
    }
  }
}

void measure_room(const VoxelGrid& grid, const Solids& solids, Treads& treads) {
  const size_t columns = grid.raster.columns;
  const auto rim = parallel_gather<Placed>(grid.raster.rows, [&](size_t row, auto& out) {
    for (size_t cell = row * columns; cell < (row + 1) * columns; ++cell) {
      for (uint32_t i = treads.first[cell]; i < treads.first[cell + 1]; ++i) {
        Tread& tread = treads.all[i];
        for (int way = 0; way < 4; ++way) {
          const size_t beside = grid.beside(cell, way);
          if (treads.has_next(i, beside)) continue;
          tread.to_edge = 0;
          if (!solids.air_round(beside, tread.y + grid.climb, tread.y + grid.height))
            tread.to_wall = 0;
        }
        if (tread.to_edge == 0) out.push_back({i, static_cast<uint32_t>(cell)});
      }
    }
  });
  std::vector<Placed> by_walls = rim;
  std::erase_if(by_walls, [&](const Placed& one) { return treads.all[one.tread].to_wall > 0; });
  parallel_for(2, [&](size_t which) {
    spread(grid, which == 0 ? rim : by_walls, which == 0 ? &Tread::to_edge : &Tread::to_wall,
           treads);
  });
}

}  // namespace

Treads::Treads(const Level& level, const VoxelGrid& grid, const Solids& solids)
    : height(grid.height) {
  list_treads(level, grid, solids, *this);
  measure_room(grid, solids, *this);
  uint32_t kept = 0;
  uint32_t i = 0;
  for (uint32_t& end : std::span(first).subspan(1)) {
    for (; i < end; ++i) {
      if (all[i].to_wall >= 2 * grid.radius) all[kept++] = all[i];
    }
    end = kept;
  }
  all.resize(kept);
}

}  // namespace snag
