#include "checks/escape_gap.hpp"

#include <fmt/format.h>

#include <set>

#include "checks/movement.hpp"
#include "harness/core/text.hpp"
#include "harness/walk/paths.hpp"
#include "harness/walk/route.hpp"

namespace snag {
namespace {

/// What is wider is a gateway, or a road.
constexpr double widest_gap_m = 2;
constexpr double least_yard_m2 = 16;
constexpr double largest_yard_m2 = 3000;
constexpr double widest_yard_m = 120;

/// For each tread in `box`, how many cells it is from where a wall stops the player, up to `most`.
std::vector<uint8_t> cells_from_walls(const Walkable& walkable, const Box& box, int most) {
  std::vector<uint8_t> cells(walkable.treads.all.size(), most);
  std::vector<std::pair<uint32_t, size_t>> pending;
  walkable.for_each_in(box, [&](uint32_t tread, size_t cell) {
    if (walkable.treads.all[tread].to_wall > 2 * walkable.grid.radius) return;
    cells[tread] = 0;
    pending.emplace_back(tread, cell);
  });
  for (size_t done = 0; done != pending.size();) {
    const auto [tread, cell] = pending[done++];
    const int further = cells[tread] + 1;
    for (int way = 0; way < 4; ++way) {
      const size_t beside = walkable.grid.beside(cell, way);
      walkable.treads.for_each_next(tread, beside, [&](uint32_t next) {
        if (cells[next] <= further) return;
        cells[next] = further;
        pending.emplace_back(next, beside);
      });
    }
  }
  return cells;
}

/// Whether a level goes on outside `yard`: it has a marker there, or as many parts as within.
bool goes_on_beyond(const Level& level, const Box& yard) {
  const Box round{at_height(on_ground(yard.min) - 3.0, -infinity),
                  at_height(on_ground(yard.max) + 3.0, infinity)};
  int beyond = 0;
  int within = 0;
  for (const Part& part : level.parts) {
    if (part.drawn()) ++(round.contains(part.mesh.bounds().centre()) ? within : beyond);
  }
  return 2 * beyond > within || std::ranges::any_of(level.features, [&](const Feature& feature) {
           return !round.contains(feature.position);
         });
}

}  // namespace

std::optional<Defect> gap_in_the_yard(const Survey& survey) {
  const Level& level = survey.level();
  const Walkable& walkable = survey.walkable();
  const Paths paths(walkable);
  const double cell_m = walkable.grid.raster.cell_m;
  const uint32_t start = survey.start().treads.at(0);
  const Box near = box_around(paths.position(start), widest_yard_m);
  const int wide =
      std::clamp(ceil_to_int((widest_gap_m / 2 - level.player.radius_m) / cell_m), 1, 100);
  const std::vector<uint8_t> room = cells_from_walls(walkable, near, wide);
  std::set<size_t> edge;
  for (const Brink& brink : survey.moves().brinks) {
    if (brink.leads_to == survey.moves().the_void)
      edge.insert(paths.node_at(brink.launch.from).value_or(0));
  }

  std::optional<size_t> middle;
  std::ignore = paths.search(start, [&](size_t tread) {
    if (room[tread] == wide) middle = tread;
    return middle ? std::nullopt : std::optional(1.0);
  });
  if (!middle || survey.space().at(paths.position(*middle) + up) != Place::outdoors)
    return std::nullopt;
  // Narrow places are so dear that all of the yard is seen before any of them is passed.
  constexpr double narrow_toll = 1e4;
  Box yard;
  double yard_m2 = 0;
  bool is_in_the_yard = true;
  std::optional<size_t> end;
  const Paths::Tree tree = paths.search(*middle, [&](size_t tread) -> std::optional<double> {
    if (edge.contains(tread)) end = tread;
    if (end) return std::nullopt;
    if (is_in_the_yard && room[tread] == wide - 2) {
      is_in_the_yard = false;
      if (yard_m2 < least_yard_m2 || goes_on_beyond(level, yard)) return std::nullopt;
    }
    if (is_in_the_yard) {
      yard.add(paths.position(tread));
      yard_m2 += cell_m * cell_m;
      if (yard_m2 > largest_yard_m2 || !near.contains(paths.position(tread))) return std::nullopt;
    }
    return room[tread] < wide ? narrow_toll : 1;
  });
  if (!end || is_in_the_yard) return std::nullopt;
  const size_t neck =
      std::ranges::min(tree.way_to(*end), {}, [&](size_t tread) { return room[tread]; });
  const Vec3 place = paths.position(neck);
  // A lintel or a door says that it was meant to be gone through.
  if (room[neck] >= wide - 1 || survey.space().roof_over(place + up) ||
      has_a_way_on(level, box_around(place + up, 1)))
    return std::nullopt;
  const double width_m = 2 * (room[neck] * cell_m + level.player.radius_m);
  const Part* wall = part_at(survey, place + up * (width_m / 2 + level.player.step_m));
  return Defect{.message = fmt::format("a player walks out of the level through a gap of about {} "
                                       "beside {}; close it, or put a blocker in it",
                                       length_text(width_m), wall->name),
                .position = place,
                .parts = {wall},
                .measured = width_m,
                .limit = 2 * level.player.radius_m,
                .route = route_to(survey, walkable.region_of[neck], place)};
}

}  // namespace snag
