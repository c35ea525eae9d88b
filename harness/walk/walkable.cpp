#include "harness/walk/walkable.hpp"

#include <set>

#include "harness/core/groups.hpp"
#include "harness/level/cover.hpp"
#include "harness/walk/voxels.hpp"

namespace snag {
namespace {

constexpr size_t samples_a_region = 24;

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

/// Where the level is, leaving out the far reaches of sky boxes and ground planes.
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
  return {glm::max(all.min, detail.min - surround_m), glm::min(all.max, detail.max + surround_m)};
}

std::vector<FloorStrip> strips_of(const Level& level, const VoxelGrid& grid) {
  const Raster& raster = grid.raster;
  const int count = raster.rows / std::max(128, 8 * grid.border()) + 1;
  const int rows = (raster.rows + count - 1) / count;
  std::vector<std::vector<Obstacle>> obstacles((raster.rows + rows - 1) / rows);
  const auto strip_at = [&](double z, int beyond) {
    const double row = (z - raster.origin.y) / raster.cell_m + beyond;
    return static_cast<size_t>(std::clamp(row, 0.0, raster.rows - 1.0) / rows);
  };
  for_each_obstacle(level, [&](const Obstacle& obstacle, const Box& box) {
    const size_t last = strip_at(box.max.z, grid.border() + 1);
    for (size_t i = strip_at(box.min.z, -grid.border() - 1); i <= last; ++i)
      obstacles[i].push_back(obstacle);
  });
  std::vector<FloorStrip> strips(obstacles.size());
  parallel_for(strips.size(), [&](size_t i) {
    const int first = static_cast<int>(i) * rows;
    strips[i] = find_floors(grid, first, std::min(rows, raster.rows - first), obstacles[i]);
  });
  return strips;
}

/// Lays the strips end to end, and makes regions of the pieces that meet.
Walkable joined(std::vector<FloorStrip> strips, const Raster& raster) {
  constexpr double same_floor_m = 0.1;
  Walkable walkable{.floors = {.raster = raster}};
  Ground& floors = walkable.floors;
  floors.first.reserve(raster.size() + 1);
  std::vector<FloorStrip::Link> links;
  uint32_t pieces = 0;
  for (FloorStrip& strip : strips) {
    for (const uint32_t first : std::span(strip.floors.first).subspan(1))
      floors.first.push_back(first + floors.storeys.size());
    floors.storeys.insert(floors.storeys.end(), strip.floors.storeys.begin(),
                          strip.floors.storeys.end());
    for (const uint32_t piece : strip.piece_of) walkable.region_of.push_back(piece + pieces);
    for (const FloorStrip::Link& link : strip.links) links.emplace_back(link).piece += pieces;
    pieces += std::exchange(strip, {}).pieces;
  }
  Groups connected(pieces);
  std::set<std::pair<uint32_t, uint32_t>> drops;
  for (const FloorStrip::Link& link : links) {
    for (const Ground::Storey& storey : floors.in_cell(link.cell)) {
      if (std::abs(storey.floor_y - link.floor_y) > same_floor_m) continue;
      if (link.is_drop)
        drops.emplace(link.piece, walkable.region(storey));
      else
        connected.join(link.piece, walkable.region(storey));
    }
  }
  std::vector<uint32_t> ids(pieces);
  for (const Group& group : connected.all()) {
    for (const size_t piece : group) ids[piece] = walkable.regions.size();
    walkable.regions.emplace_back();
  }
  for (uint32_t& id : walkable.region_of) id = ids[id];
  for (const auto& [from, to] : drops) walkable.regions[ids[from]].drops_to.push_back(ids[to]);
  return walkable;
}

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
      const double due = (taken + glm::fract((taken + 1) * std::numbers::phi)) / samples_a_region;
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

bool stops_player(const Part& part, size_t triangle, const Material& material,
                  bool level_has_collision) {
  if (part.role == Role::door || part.kind == "door") return false;
  if (part.collides()) return true;
  if (part.role == Role::prop) return !level_has_collision;
  return part.role == Role::structure &&
         (!level_has_collision || cover_of(material, part.mesh, triangle) == Cover::opaque);
}

Walkable find_walkable(const Level& level) {
  const Box bounds = play_bounds(level);
  if (bounds.empty()) return {};
  const VoxelGrid grid(level.player, bounds);
  Walkable walkable = joined(strips_of(level, grid), grid.raster);
  sample_regions(walkable);
  return walkable;
}

}  // namespace snag
