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

/// Where voxels begin. They lie on one lattice whatever the level's bounds, so that moving one part
/// changes no floor elsewhere; the odd margin keeps faces on round numbers off their boundaries.
double lattice_before(double least, double voxel_m) {
  return (std::floor(least / voxel_m) - 2.37) * voxel_m;
}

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
    list_floors();
    link_floors();
    keep_clear_of_edges();
  }

  [[nodiscard]] size_t floor_count() const { return floors_.size(); }

  /// Calls `visit` with the index of each floor in a column on which the player fits.
  template <typename Visit>
  void for_each_floor(const glm::ivec2& column, const Visit& visit) const {
    if (!holds(column)) return;
    for (unsigned i = first_[index_of(column)]; i < first_[index_of(column) + 1]; ++i) {
      if (fits(i)) visit(i);
    }
  }

  [[nodiscard]] Ground::Storey storey(unsigned span) const {
    const Floor& floor = floors_[span];
    return {static_cast<float>(grid_.low_y + (floor.y - 0.5) * grid_.layer_m),
            static_cast<float>((floor.ceiling_y - floor.y + 0.5) * grid_.layer_m)};
  }

  [[nodiscard]] std::optional<unsigned> neighbour(unsigned span, int way) const {
    const unsigned next = floors_[span].next[way];
    return next != none && fits(next) ? std::optional(next) : std::nullopt;
  }

  /// The column and span where a player lands who walks off `span` and keeps going.
  [[nodiscard]] std::optional<std::pair<glm::ivec2, unsigned>> landing(glm::ivec2 column,
                                                                       unsigned span,
                                                                       int way) const {
    const int feet = floors_[span].y;
    for (int stride = 0; stride < grid_.stride_off_edge(); ++stride) {
      column += offset(way);
      for (int aside = -grid_.radius; aside <= grid_.radius; ++aside) {
        if (!is_air(column + offset((way + 1) % 4) * aside, feet + grid_.climb,
                    feet + grid_.height))
          return std::nullopt;
      }
      std::optional<unsigned> below;
      for_each_floor(column, [&](unsigned other) {
        if (floors_[other].y < feet - grid_.climb) below = other;
      });
      if (below && is_air(column, floors_[*below].y, feet + grid_.height))
        return std::pair(column, *below);
    }
    return std::nullopt;
  }

 private:
  static constexpr unsigned none = ~0U;

  /// The top of a span that can be stood on. Heights are in layers.
  struct Floor {
    uint16_t y;
    uint16_t ceiling_y;
    /// To the nearest edge or wall, at 2 for a step along the grid and 3 for a diagonal one.
    uint16_t clearance = std::numeric_limits<uint16_t>::max();
    std::array<unsigned, 4> next{none, none, none, none};
  };

  // Recast's own list of floors links no more than 63 in a column, which a tower outgrows.
  void list_floors() {
    for (int i = 0; i < solid_.width * solid_.height; ++i) {
      for (const rcSpan* span = solid_.spans[i]; span != nullptr; span = span->next) {
        if (span->area == RC_NULL_AREA) continue;
        const unsigned top = span->next != nullptr ? span->next->smin : 2 * RC_SPAN_MAX_HEIGHT;
        floors_.push_back({static_cast<uint16_t>(span->smax), static_cast<uint16_t>(top)});
      }
      first_.push_back(floors_.size());
    }
  }

  void link_floors() {
    const auto link = [&](size_t column, size_t beside, int way) {
      for (unsigned i = first_[column]; i < first_[column + 1]; ++i) {
        for (unsigned j = first_[beside]; j < first_[beside + 1]; ++j) {
          Floor& a = floors_[i];
          Floor& b = floors_[j];
          if (std::abs(a.y - b.y) > grid_.climb ||
              std::min(a.ceiling_y, b.ceiling_y) - std::max(a.y, b.y) < grid_.height)
            continue;
          a.next[way] = j;
          b.next[(way + 2) % 4] = i;
        }
      }
    };
    for (int row = 0; row < solid_.height; ++row) {
      for (int x = 0; x < solid_.width; ++x) {
        for (int way = 0; way < 2; ++way) {
          const glm::ivec2 beside = glm::ivec2(x, row) + offset(way);
          if (holds(beside)) link(index_of({x, row}), index_of(beside), way);
        }
      }
    }
  }

  void keep_clear_of_edges() {
    std::vector<unsigned> pending;
    const auto narrow = [&](unsigned floor, int clearance) {
      if (floor == none || clearance >= std::min<int>(floors_[floor].clearance, 2 * grid_.radius))
        return;
      floors_[floor].clearance = clearance;
      pending.push_back(floor);
    };
    for (unsigned i = 0; i < floors_.size(); ++i) {
      if (std::ranges::count(floors_[i].next, none) > 0) narrow(i, 0);
    }
    for (size_t done = 0; done != pending.size();) {
      const Floor floor = floors_[pending[done++]];
      for (int way = 0; way < 4; ++way) {
        if (floor.next[way] == none) continue;
        narrow(floor.next[way], floor.clearance + 2);
        narrow(floors_[floor.next[way]].next[(way + 1) % 4], floor.clearance + 3);
      }
    }
  }

  [[nodiscard]] bool fits(unsigned floor) const {
    return floors_[floor].clearance >= 2 * grid_.radius;
  }

  [[nodiscard]] size_t index_of(const glm::ivec2& column) const {
    return column.y * solid_.width + column.x;
  }

  [[nodiscard]] bool holds(const glm::ivec2& column) const {
    return column.x >= 0 && column.y >= 0 && column.x < solid_.width && column.y < solid_.height;
  }

  [[nodiscard]] bool is_air(const glm::ivec2& column, int low, int high) const {
    if (!holds(column)) return false;
    for (const rcSpan* span = solid_.spans[index_of(column)]; span != nullptr; span = span->next) {
      if (static_cast<int>(span->smax) > low && static_cast<int>(span->smin) < high) return false;
    }
    return true;
  }

  const VoxelGrid& grid_;
  rcHeightfield solid_;
  std::vector<Floor> floors_;
  std::vector<unsigned> first_{0};  ///< Each column's first floor, and one past the last column's.
};

}  // namespace

VoxelGrid::VoxelGrid(const Player& player, const Box& bounds)
    : layer_m(std::max(0.025, (bounds.size().y + 1) / (RC_SPAN_MAX_HEIGHT - 200))),
      low_y(lattice_before(bounds.min.y, layer_m)),
      high_y(bounds.max.y + 1),
      least_up(std::cos(player.slope) - 1e-4),
      // Voxels only ever add to what is solid, so each limit is eased by as much as they can add.
      height(std::max(3, floor_to_int(player.height_m / layer_m) - 1)),
      climb(ceil_to_int(player.step_m / layer_m)) {
  const Vec3 size = bounds.size();
  const double cell_m =
      std::max({std::clamp(player.radius_m / 3, 0.03, 0.1), std::sqrt(size.x * size.z / most_cells),
                std::max(size.x, size.z) / most_cells_a_side});
  raster = {{lattice_before(bounds.min.x, cell_m), lattice_before(bounds.min.z, cell_m)},
            cell_m,
            ceil_to_int(size.x / cell_m) + 6,
            ceil_to_int(size.z / cell_m) + 6};
  radius = std::max(0, floor_to_int(player.radius_m / cell_m + 0.01) - 1);
}

FloorStrip find_floors(const VoxelGrid& grid, int first_row, int rows,
                       const std::vector<Obstacle>& obstacles) {
  const int border = std::min(grid.border(), first_row);
  const int end_row = std::min(grid.raster.rows, first_row + rows + grid.border());
  const Voxels voxels(grid, first_row - border, end_row - first_row + border, obstacles);
  FloorStrip strip;
  Groups connected(voxels.floor_count());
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
      const auto next = voxels.neighbour(span, way);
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
  std::vector<uint32_t> by_root(voxels.floor_count());
  for (uint32_t& piece : strip.piece_of) {
    if (connected.root(piece) == piece) by_root[piece] = strip.pieces++;
    piece = by_root[connected.root(piece)];
  }
  for (FloorStrip::Link& way : strip.links) way.piece = by_root[connected.root(way.piece)];
  return strip;
}

}  // namespace snag
