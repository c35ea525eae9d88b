#include "harness/walk/voxels.hpp"

#include <recastnavigation/Recast.h>

#include "harness/core/groups.hpp"

namespace snag {
namespace {

constexpr double most_cells = 24e6;
constexpr double most_cells_a_side = 5e4;

void require(bool done) {
  if (!done) throw std::runtime_error("Recast ran out of memory");
}

glm::ivec2 offset(int way) { return {rcGetDirOffsetX(way), rcGetDirOffsetY(way)}; }

/// Some rows of the level as columns of solid spans, and the floors between them.
class Voxels {
 public:
  Voxels(const VoxelGrid& grid, int first_row, int rows, const std::vector<Obstacle>& obstacles)
      : grid_(grid) {
    const Raster& raster = grid.raster;
    const glm::vec3 low = at_height(raster.origin + Vec2(0, first_row) * raster.cell_m, grid.low_y);
    const glm::vec3 high = at_height(
        raster.origin + Vec2(raster.columns, first_row + rows) * raster.cell_m, grid.high_y);
    rcContext context(false);
    require(rcCreateHeightfield(&context, solid_, raster.columns, rows, &low.x, &high.x,
                                static_cast<float>(raster.cell_m),
                                static_cast<float>(grid.layer_m)));
    for (const auto& [mesh, index] : obstacles) {
      const Triangle triangle = mesh->triangle(index);
      // Either way up: a floor that is wound backwards must not remove its own witnesses.
      const Vec3 normal = triangle.area_vector();
      const bool gentle = std::abs(normal.y) > grid.least_up * glm::length(normal);
      const std::array<glm::vec3, 3> corners{triangle[0], triangle[1], triangle[2]};
      require(rcRasterizeTriangle(&context, &corners[0].x, &corners[1].x, &corners[2].x,
                                  gentle ? RC_WALKABLE_AREA : RC_NULL_AREA, solid_, grid.climb));
    }
    rcFilterLowHangingWalkableObstacles(&context, grid.climb, solid_);
    rcFilterWalkableLowHeightSpans(&context, grid.height, solid_);
    require(rcBuildCompactHeightfield(&context, grid.height, grid.climb, solid_, open));
    if (open.spanCount >= 1 << 24)
      throw std::runtime_error("the level has too much floor to search");
    require(rcErodeWalkableArea(&context, grid.radius, open));
  }

  /// Calls `visit` with the index of each span in a column on which the player fits.
  template <typename Visit>
  void for_each_floor(const glm::ivec2& column, const Visit& visit) const {
    if (!holds(column)) return;
    const rcCompactCell& cell = open.cells[column.y * open.width + column.x];
    for (unsigned i = cell.index, end = i + cell.count; i < end; ++i) {
      if (open.areas[i] != RC_NULL_AREA) visit(i);
    }
  }

  [[nodiscard]] Ground::Storey storey(unsigned span) const {
    return {static_cast<float>(open.bmin[1] + (open.spans[span].y - 0.5) * grid_.layer_m),
            static_cast<float>((open.spans[span].h + 0.5) * grid_.layer_m)};
  }

  [[nodiscard]] std::optional<unsigned> neighbour(const glm::ivec2& column, unsigned span,
                                                  int way) const {
    const int layer = rcGetCon(open.spans[span], way);
    if (layer == RC_NOT_CONNECTED) return std::nullopt;
    const glm::ivec2 next = column + offset(way);
    const unsigned index = open.cells[next.y * open.width + next.x].index + layer;
    return open.areas[index] != RC_NULL_AREA ? std::optional(index) : std::nullopt;
  }

  /// The column and span where a player lands who walks off `span` and keeps going.
  [[nodiscard]] std::optional<std::pair<glm::ivec2, unsigned>> landing(glm::ivec2 column,
                                                                       unsigned span,
                                                                       int way) const {
    const int feet = open.spans[span].y;
    for (int stride = 0; stride < grid_.stride_off_edge(); ++stride) {
      column += offset(way);
      for (int aside = -grid_.radius; aside <= grid_.radius; ++aside) {
        if (!is_air(column + offset((way + 1) % 4) * aside, feet + grid_.climb,
                    feet + grid_.height))
          return std::nullopt;
      }
      std::optional<unsigned> below;
      for_each_floor(column, [&](unsigned other) {
        if (open.spans[other].y < feet - grid_.climb) below = other;
      });
      if (below && is_air(column, open.spans[*below].y, feet + grid_.height))
        return std::pair(column, *below);
    }
    return std::nullopt;
  }

  rcCompactHeightfield open;

 private:
  [[nodiscard]] bool holds(const glm::ivec2& column) const {
    return column.x >= 0 && column.y >= 0 && column.x < open.width && column.y < open.height;
  }

  [[nodiscard]] bool is_air(const glm::ivec2& column, int low, int high) const {
    if (!holds(column)) return false;
    for (const rcSpan* span = solid_.spans[column.y * open.width + column.x]; span != nullptr;
         span = span->next) {
      if (static_cast<int>(span->smax) > low && static_cast<int>(span->smin) < high) return false;
    }
    return true;
  }

  const VoxelGrid& grid_;
  rcHeightfield solid_;
};

}  // namespace

VoxelGrid::VoxelGrid(const Player& player, const Box& bounds)
    : layer_m(std::max(0.025, (bounds.size().y + 1) / (RC_SPAN_MAX_HEIGHT - 200))),
      // An odd margin keeps faces on round numbers off the boundaries between voxels.
      low_y(bounds.min.y - 2.37 * layer_m),
      high_y(bounds.max.y + 1),
      least_up(std::cos(player.slope) - 1e-4),
      // Voxels only ever add to what is solid, so each limit is eased by as much as they can add.
      height(std::max(3, floor_to_int(player.height_m / layer_m) - 1)),
      climb(ceil_to_int(player.step_m / layer_m)) {
  const Vec3 size = bounds.size();
  const double cell_m =
      std::max({std::clamp(player.radius_m / 3, 0.03, 0.1), std::sqrt(size.x * size.z / most_cells),
                std::max(size.x, size.z) / most_cells_a_side});
  raster = {on_ground(bounds.min) - 2.37 * cell_m, cell_m, ceil_to_int(size.x / cell_m) + 5,
            ceil_to_int(size.z / cell_m) + 5};
  radius = std::max(0, floor_to_int(player.radius_m / cell_m + 0.01) - 1);
}

FloorStrip find_floors(const VoxelGrid& grid, int first_row, int rows,
                       const std::vector<Obstacle>& obstacles) {
  const int border = std::min(grid.border(), first_row);
  const int end_row = std::min(grid.raster.rows, first_row + rows + grid.border());
  const Voxels voxels(grid, first_row - border, end_row - first_row + border, obstacles);
  FloorStrip strip;
  Groups connected(voxels.open.spanCount);
  const auto link = [&](unsigned from, const glm::ivec2& column, unsigned to, bool is_drop) {
    const size_t row = column.y + first_row - border;
    strip.links.push_back(
        {from, row * grid.raster.columns + column.x, voxels.storey(to).floor_y, is_drop});
  };
  const auto add_floor = [&](const glm::ivec2& column, unsigned span) {
    strip.piece_of.push_back(span);
    strip.floors.storeys.push_back(voxels.storey(span));
    for (int way = 0; way < 4; ++way) {
      const glm::ivec2 beside = column + offset(way);
      const auto next = voxels.neighbour(column, span, way);
      if (next && beside.y >= border && beside.y < border + rows)
        connected.join(span, *next);
      else if (next)
        link(span, beside, *next, false);
      else if (const auto below = voxels.landing(column, span, way))
        link(span, below->first, below->second, true);
    }
  };
  for (int row = border; row < border + rows; ++row) {
    for (int x = 0; x < grid.raster.columns; ++x) {
      voxels.for_each_floor({x, row}, [&](unsigned span) { add_floor({x, row}, span); });
      strip.floors.finish_cell();
    }
  }
  // So far spans have stood in for their pieces. A root comes before the rest of its set.
  std::vector<uint32_t> by_root(voxels.open.spanCount);
  for (uint32_t& piece : strip.piece_of) {
    if (connected.root(piece) == piece) by_root[piece] = strip.pieces++;
    piece = by_root[connected.root(piece)];
  }
  for (FloorStrip::Link& way : strip.links) way.piece = by_root[connected.root(way.piece)];
  return strip;
}

}  // namespace snag
