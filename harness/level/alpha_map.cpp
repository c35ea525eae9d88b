#include "harness/level/alpha_map.hpp"

namespace snag {
namespace {

void widen(AlphaRange& range, const AlphaRange& by) {
  range = {std::min(range.least, by.least), std::max(range.most, by.most)};
}

}  // namespace

AlphaMap::AlphaMap(const Image& image) : size_(image.width, image.height), grids_(1) {
  const glm::ivec2 tiles = grid_size(0);
  for (int i = 0; i < tiles.x * tiles.y; ++i) {
    const glm::ivec2 corner = glm::ivec2(i % tiles.x, i / tiles.x) * tile_side;
    const glm::ivec2 own = glm::min(size_ - corner, tile_side);
    Tile tile{};
    AlphaRange range;
    for (int y = 0; y < own.y; ++y) {
      for (int x = 0; x < own.x; ++x) {
        const uint8_t alpha = tile[y][x] = image.at(corner.x + x, corner.y + y).a;
        widen(range, {alpha, alpha});
      }
    }
    grids_[0].push_back(range);
    varied_index_.push_back(varied_.size());
    if (range.least != range.most) varied_.push_back(tile);
  }
  varied_.shrink_to_fit();
  if (varied_.empty()) varied_index_ = std::vector<uint32_t>();
  for (int depth = 1; grids_.back().size() > 1; ++depth) {
    const glm::ivec2 size = grid_size(depth);
    const glm::ivec2 finer = grid_size(depth - 1);
    std::vector<AlphaRange> grid(size.x * size.y);
    for (int y = 0; y < finer.y; ++y) {
      for (int x = 0; x < finer.x; ++x)
        widen(grid[y / 2 * size.x + x / 2], grids_.back()[y * finer.x + x]);
    }
    grids_.push_back(std::move(grid));
  }
}

glm::ivec2 AlphaMap::grid_size(int depth) const {
  return ((size_ - 1) >> (tile_shift + depth)) + 1;
}

uint8_t AlphaMap::at(const glm::ivec2& pixel) const {
  const int tile = (pixel.y >> tile_shift) * grid_size(0).x + (pixel.x >> tile_shift);
  const AlphaRange own = grids_[0][tile];
  if (own.least == own.most) return own.least;
  return varied_[varied_index_[tile]][pixel.y % tile_side][pixel.x % tile_side];
}

// Descends only into blocks that straddle the rectangle and could still widen the range.
void AlphaMap::widen_by_block(AlphaRange& range, int depth, const glm::ivec2& block,
                              const glm::ivec2& first, const glm::ivec2& last) const {
  const int shift = tile_shift + depth;
  const glm::ivec2 own_first = block << shift;
  const glm::ivec2 own_last = glm::min((block + 1) << shift, size_) - 1;
  const glm::ivec2 from = glm::max(own_first, first);
  const glm::ivec2 to = glm::min(own_last, last);
  if (from.x > to.x || from.y > to.y) return;
  const AlphaRange own = grids_[depth][block.y * grid_size(depth).x + block.x];
  if (own.least >= range.least && own.most <= range.most) return;
  if (own.least == own.most || (from == own_first && to == own_last)) {
    widen(range, own);
  } else if (depth > 0) {
    for (int i = 0; i < 4; ++i)
      widen_by_block(range, depth - 1, block * 2 + glm::ivec2(i % 2, i / 2), first, last);
  } else {
    for (int y = from.y; y <= to.y; ++y) {
      for (int x = from.x; x <= to.x; ++x) widen(range, {at({x, y}), at({x, y})});
    }
  }
}

AlphaRange AlphaMap::range(const glm::ivec2& first, const glm::ivec2& last) const {
  AlphaRange result;
  widen_by_block(result, static_cast<int>(grids_.size()) - 1, {0, 0}, first, last);
  return result;
}

}  // namespace snag
