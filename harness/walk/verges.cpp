#include "harness/walk/verges.hpp"

#include "harness/core/parallel.hpp"

namespace snag {
namespace {

constexpr double tile_m = 4;
constexpr double apart_m = 0.3;
constexpr double apart_in_the_open_m = 1;

/// Takes away those in the open that have no other region's edge within a tile.
void drop_the_lonely(size_t tiles_across, size_t tiles, std::vector<Verge>& verges) {
  constexpr uint32_t none = ~0U;
  constexpr uint32_t several = none - 1;
  std::vector<uint32_t> holder(tiles, none);
  for (const Verge& verge : verges) {
    uint32_t& own = holder[verge.tile];
    if (verge.way != Verge::any_way)
      own = own == none || own == verge.region ? verge.region : several;
  }
  std::erase_if(verges, [&](const Verge& verge) {
    for (size_t n = 0; n < 9 && verge.way == Verge::any_way; ++n) {
      const uint32_t other = holder[verge.tile + n / 3 * tiles_across + n % 3 - tiles_across - 1];
      if (other != none && other != verge.region) return false;
    }
    return verge.way == Verge::any_way;
  });
}

}  // namespace

std::vector<Verge> find_verges(const Walkable& walkable, const Player& player,
                               const std::vector<bool>& barred) {
  const VoxelGrid& grid = walkable.grid;
  const Treads& treads = walkable.treads;
  const auto cells_in = [&](double length_m) {
    return static_cast<size_t>(std::max(1, round_to_int(length_m / grid.raster.cell_m)));
  };
  const size_t columns = grid.raster.columns;
  const size_t tile = cells_in(tile_m);
  const size_t apart = cells_in(apart_m);
  const size_t apart_in_the_open = cells_in(apart_in_the_open_m);
  const size_t tiles_across = columns / tile + 3;
  const bool jumps_over_own_head = player.jump_m + player.step_m > player.least_height_m();
  const auto goes_on = [&](uint32_t tread, size_t cell, int way) {
    bool found = false;
    treads.for_each_next(tread, grid.beside(cell, way), [&](uint32_t next) {
      found = found || treads.all[next].deadly == treads.all[tread].deadly;
    });
    return found;
  };
  const auto slopes = [&](uint32_t tread, size_t cell) {
    bool found = false;
    for (int way = 0; way < 4; ++way)
      treads.for_each_next(tread, grid.beside(cell, way), [&](uint32_t next) {
        found = found || treads.all[next].y != treads.all[tread].y;
      });
    return found;
  };
  auto verges = parallel_gather<Verge>(grid.raster.rows, [&](size_t row, std::vector<Verge>& out) {
    walkable.for_each_in_rows(row, row + 1, [&](uint32_t tread, size_t cell) {
      const uint32_t region = walkable.region_of[tread];
      if (barred[region]) return;
      const size_t x = cell - row * columns;
      const auto add = [&](int way) {
        out.push_back({region,
                       static_cast<uint32_t>((row / tile + 1) * tiles_across + x / tile + 1), tread,
                       static_cast<uint32_t>(cell), static_cast<uint8_t>(way)});
      };
      for (int way = 0; way < 4; ++way) {
        // An edge that is shorter than they are apart still has one, at its end.
        if (!goes_on(tread, cell, way) &&
            ((way % 2 == 0 ? row : x) % apart == 0 || !goes_on(tread, cell, way + 1)))
          add(way);
      }
      const bool lofted = treads.all[tread].is_lofted();
      const size_t pitch = lofted ? apart + 1 : apart_in_the_open;
      if (row % pitch == 0 && x % pitch == 0 &&
          (lofted || jumps_over_own_head || (player.jumps() && slopes(tread, cell))))
        add(Verge::any_way);
    });
  });
  drop_the_lonely(tiles_across, tiles_across * (grid.raster.rows / tile + 3), verges);
  std::ranges::sort(verges, {}, [](const Verge& verge) {
    return std::tuple(verge.region, verge.tile, verge.tread, verge.way);
  });
  return verges;
}

}  // namespace snag
