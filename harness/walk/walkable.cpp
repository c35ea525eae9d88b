#include "harness/walk/walkable.hpp"

#include <recastnavigation/Recast.h>

#include <set>

#include "harness/core/groups.hpp"

namespace snag {
namespace {

constexpr double most_cells = 24e6;
constexpr size_t samples_a_region = 24;
constexpr uint32_t no_region = ~0U;

void require(bool done) {
  if (!done) throw std::runtime_error("Recast ran out of memory");
}

template <typename Visit>
void for_each_obstacle(const Level& level, const Visit& visit) {
  const bool collision = has_collision(level);
  for (const Part& part : level.parts) {
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      if (stops_player(part, level.materials[part.mesh.materials[i]], collision))
        visit(part.mesh.triangle(i));
    }
  }
}

/// Where the level is, leaving out the far reaches of sky boxes and ground planes.
Box play_bounds(const Level& level) {
  constexpr double backdrop_m = 150;
  constexpr double surround_m = 20;
  Box all;
  Box detail;
  for_each_obstacle(level, [&](const Triangle& triangle) {
    const Box box = triangle.bounds();
    all.add(box);
    if (glm::length(box.size()) < backdrop_m) detail.add(box);
  });
  if (detail.empty()) return all;
  if (level.start) detail.add(*level.start);
  return {glm::max(all.min, detail.min - surround_m), glm::min(all.max, detail.max + surround_m)};
}

/// The level as columns of solid spans, and the floors between them.
class Voxels {
 public:
  Voxels(const Level& level, const Box& bounds) {
    const Player& player = level.player;
    const Vec3 size = bounds.size();
    const double cell_m = std::max(std::clamp(player.radius_m / 3, 0.03, 0.1),
                                   std::sqrt(size.x * size.z / most_cells));
    layer_m_ = std::max(0.025, (size.y + 1) / (RC_SPAN_MAX_HEIGHT - 200));
    // An odd margin keeps walls on round numbers off the boundaries between cells.
    const glm::vec3 low = bounds.min - Vec3(2.37 * cell_m, 2.37 * layer_m_, 2.37 * cell_m);
    const glm::vec3 high = bounds.max + 1.0;
    raster = {on_ground(low), cell_m, ceil_to_int(size.x / cell_m) + 5,
              ceil_to_int(size.z / cell_m) + 5};
    // Voxels only ever add to what is solid, so each limit is eased by as much as they can add.
    height_ = std::max(3, floor_to_int(player.height_m / layer_m_) - 1);
    climb_ = ceil_to_int(player.step_m / layer_m_);
    radius_ = std::max(0, floor_to_int(player.radius_m / cell_m + 0.01) - 1);

    rcContext context(false);
    require(rcCreateHeightfield(&context, solid_, raster.columns, raster.rows, &low.x, &high.x,
                                static_cast<float>(cell_m), static_cast<float>(layer_m_)));
    const double least_up = std::cos(player.slope) - 1e-4;
    for_each_obstacle(level, [&](const Triangle& triangle) {
      // Either way up: a floor that is wound backwards must not remove its own witnesses.
      const Vec3 normal = triangle.area_vector();
      const bool gentle = std::abs(normal.y) > least_up * glm::length(normal);
      const std::array<glm::vec3, 3> corners{triangle[0], triangle[1], triangle[2]};
      require(rcRasterizeTriangle(&context, &corners[0].x, &corners[1].x, &corners[2].x,
                                  gentle ? RC_WALKABLE_AREA : RC_NULL_AREA, solid_, climb_));
    });
    rcFilterLowHangingWalkableObstacles(&context, climb_, solid_);
    rcFilterWalkableLowHeightSpans(&context, height_, solid_);
    require(rcBuildCompactHeightfield(&context, height_, climb_, solid_, open));
    if (open.spanCount >= 1 << 24)
      throw std::runtime_error("the level has too much floor to search");
    require(rcErodeWalkableArea(&context, radius_, open));
  }

  /// Calls `visit` with the index of each span in a column on which the player fits.
  template <typename Visit>
  void for_each_floor(const glm::ivec2& column, const Visit& visit) const {
    if (!holds(column)) return;
    const rcCompactCell& cell = open.cells[column.y * raster.columns + column.x];
    for (unsigned i = cell.index, end = i + cell.count; i < end; ++i) {
      if (open.areas[i] != RC_NULL_AREA) visit(i);
    }
  }

  [[nodiscard]] Ground::Storey storey(unsigned span) const {
    return {static_cast<float>(open.bmin[1] + (open.spans[span].y - 0.5) * layer_m_),
            static_cast<float>((open.spans[span].h + 0.5) * layer_m_)};
  }

  [[nodiscard]] std::optional<unsigned> neighbour(const glm::ivec2& column, unsigned span,
                                                  int way) const {
    const int layer = rcGetCon(open.spans[span], way);
    if (layer == RC_NOT_CONNECTED) return std::nullopt;
    const glm::ivec2 next = column + offset(way);
    const unsigned index = open.cells[next.y * raster.columns + next.x].index + layer;
    return open.areas[index] != RC_NULL_AREA ? std::optional(index) : std::nullopt;
  }

  /// Where a player lands who walks off `span` and keeps going.
  [[nodiscard]] std::optional<unsigned> landing(glm::ivec2 column, unsigned span, int way) const {
    const int feet = open.spans[span].y;
    for (int stride = 0; stride < 2 * radius_ + 6; ++stride) {
      column += offset(way);
      for (int aside = -radius_; aside <= radius_; ++aside) {
        if (!is_air(column + offset((way + 1) % 4) * aside, feet + climb_, feet + height_))
          return std::nullopt;
      }
      std::optional<unsigned> below;
      for_each_floor(column, [&](unsigned other) {
        if (open.spans[other].y < feet - climb_) below = other;
      });
      if (below && is_air(column, open.spans[*below].y, feet + height_)) return below;
    }
    return std::nullopt;
  }

  Raster raster;
  rcCompactHeightfield open;

 private:
  static glm::ivec2 offset(int way) { return {rcGetDirOffsetX(way), rcGetDirOffsetY(way)}; }

  [[nodiscard]] bool holds(const glm::ivec2& column) const {
    return column.x >= 0 && column.y >= 0 && column.x < raster.columns && column.y < raster.rows;
  }

  [[nodiscard]] bool is_air(const glm::ivec2& column, int low, int high) const {
    if (!holds(column)) return false;
    for (const rcSpan* span = solid_.spans[column.y * raster.columns + column.x]; span != nullptr;
         span = span->next) {
      if (static_cast<int>(span->smax) > low && static_cast<int>(span->smin) < high) return false;
    }
    return true;
  }

  rcHeightfield solid_;
  double layer_m_;
  int height_;
  int climb_;
  int radius_;
};

void sample_regions(Walkable& walkable) {
  const Ground& floors = walkable.floors;
  const double cell_m2 = floors.raster.cell_m * floors.raster.cell_m;
  std::vector<size_t> counts(walkable.regions.size());
  for (const uint32_t region : walkable.region_of) ++counts[region];
  std::vector<size_t> seen(counts.size());
  for (size_t cell = 0; cell < floors.raster.size(); ++cell) {
    for (const Ground::Storey& storey : floors.in_cell(cell)) {
      const uint32_t id = walkable.region(storey);
      Walkable::Region& region = walkable.regions[id];
      region.area_m2 += cell_m2;
      // Golden-ratio jitter keeps the samples from lining up along one edge.
      const auto taken = static_cast<double>(region.samples.size());
      const double due = (taken + std::fmod((taken + 1) * std::numbers::phi, 1)) / samples_a_region;
      if (static_cast<double>(++seen[id]) >= due * static_cast<double>(counts[id]))
        region.samples.push_back(
            {at_height(floors.raster.centre(cell), storey.floor_y), storey.headroom_m});
    }
  }
}

}  // namespace

uint32_t Walkable::region(const Stand& stand) const {
  return region(*std::ranges::min_element(
      floors.over(on_ground(stand.position)), {},
      [&](const Ground::Storey& storey) { return std::abs(storey.floor_y - stand.position.y); }));
}

void Walkable::flood(uint32_t from, std::vector<bool>& reached) const {
  for (std::vector pending{from}; !pending.empty();) {
    const uint32_t id = pending.back();
    pending.pop_back();
    if (reached[id]) continue;
    reached[id] = true;
    pending.insert(pending.end(), regions[id].drops_to.begin(), regions[id].drops_to.end());
  }
}

bool has_collision(const Level& level) {
  return std::ranges::any_of(level.parts, [](const Part& part) {
    return part.role == Role::collision || (part.role == Role::structure && part.solid);
  });
}

bool stops_player(const Part& part, const Material& material, bool level_has_collision) {
  if (part.role == Role::door || part.kind == "door") return false;
  if (part.collides()) return true;
  if (part.role == Role::prop) return !level_has_collision;
  return part.role == Role::structure && (material.alpha == Alpha::opaque || !level_has_collision);
}

Walkable find_walkable(const Level& level) {
  const Box bounds = play_bounds(level);
  if (bounds.empty()) return {};
  const Voxels voxels(level, bounds);
  Walkable walkable{.floors = {.raster = voxels.raster}};
  Groups connected(voxels.open.spanCount);
  std::vector<unsigned> spans;
  std::vector<std::pair<unsigned, unsigned>> drops;
  for (size_t cell = 0; cell < voxels.raster.size(); ++cell) {
    const glm::ivec2 column(cell % voxels.raster.columns, cell / voxels.raster.columns);
    voxels.for_each_floor(column, [&](unsigned span) {
      spans.push_back(span);
      walkable.floors.storeys.push_back(voxels.storey(span));
      for (int way = 0; way < 4; ++way) {
        if (const auto next = voxels.neighbour(column, span, way))
          connected.join(span, *next);
        else if (const auto below = voxels.landing(column, span, way))
          drops.emplace_back(span, *below);
      }
    });
    walkable.floors.finish_cell();
  }
  std::vector<uint32_t> by_root(voxels.open.spanCount, no_region);
  for (const unsigned span : spans) {
    uint32_t& id = by_root[connected.root(span)];
    if (id == no_region) {
      id = walkable.regions.size();
      walkable.regions.emplace_back();
    }
    walkable.region_of.push_back(id);
  }
  std::set<std::pair<uint32_t, uint32_t>> links;
  for (const auto& [from, to] : drops)
    links.emplace(by_root[connected.root(from)], by_root[connected.root(to)]);
  for (const auto& [from, to] : links) walkable.regions[from].drops_to.push_back(to);
  sample_regions(walkable);
  return walkable;
}

}  // namespace snag
