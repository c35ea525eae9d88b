// A ledge is a low wall that stands in the lower square, as thick as a wall's inset, and rises to
// the top of its kerb. Cutting a square 3 by 3 at the inset gives every such wall blocks of its
// own, and a face is needed wherever a block is higher than the one beside it.
//
//   corner 0 | side 0 | corner 1
//   side 3   | middle | side 1
//   corner 3 | side 2 | corner 2

#include "harness/geometry/walls.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

/// Blocks are counted across the whole map, three to a square.
struct Block {
  const Square* square = nullptr;  ///< Null in rock.
  bool is_rock = true;
  std::optional<double> top_y;
  Rect rect{};
};

Block block_at(const Layout& layout, Cell block) {
  if (block.column < 0 || block.row < 0) return {};
  const Square* square = layout.at({block.column / 3, block.row / 3});
  if (square == nullptr) return {};
  const std::array<int, 2> third{block.column % 3, block.row % 3};
  Block result{.square = square, .is_rock = false};
  for (int axis = 0; axis < 2; ++axis) {
    const double low_m = square->rect.min[axis];
    const double high_m = square->rect.max[axis];
    const std::array cuts{low_m, low_m + wall_inset_m, high_m - wall_inset_m, high_m};
    result.rect.min[axis] = cuts[third[axis]];
    result.rect.max[axis] = cuts[third[axis] + 1];
  }
  constexpr std::array<std::array<int, 3>, 3> number{{{0, 0, 1}, {3, -1, 1}, {3, 2, 2}}};
  const int index = number[third[1]][third[0]];
  if (index < 0) return result;
  const bool is_corner = third[0] != 1 && third[1] != 1;
  result.is_rock = is_corner ? rock_in_corner(layout, *square, index)
                             : layout.at(square->cell.beyond(index)) == nullptr;
  result.top_y = is_corner ? square->corner_ledge_y[index] : square->side_ledge_y[index];
  return result;
}

}  // namespace

void build_ledges(Site& site, const Square& square) {
  if (!square.under_ledge()) return;
  Mesh faces;
  Mesh kerb;
  for (int i = 0; i < 9; ++i) {
    const Cell cell{square.cell.column * 3 + i % 3, square.cell.row * 3 + i / 3};
    const Block block = block_at(site.layout, cell);
    if (block.is_rock || !block.top_y) continue;
    kerb.append(make_floor(block.rect, level_at(*block.top_y), paint::concrete, paint::concrete));
    for (int side = 0; side < 4; ++side) {
      const Block other = block_at(site.layout, cell.beyond(side));
      if (other.is_rock) continue;
      const auto low_y = [&](const Vec2& point) {
        return other.top_y.value_or(other.square->floor.line_y(point));
      };
      (other.square == &square ? faces : kerb)
          .append(make_riser(
              block.rect.corner(side + 1), block.rect.corner(side), {0, 1}, low_y,
              [&](const Vec2&) { return *block.top_y; }, paint::concrete));
    }
  }
  site.add(square, "ledge", "", faces);
  site.add(square, "kerb", "", kerb);
}

}  // namespace snag
