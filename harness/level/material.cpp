#include "harness/level/material.hpp"

namespace snag {
namespace {

using AlphaRange = Texture::AlphaRange;
using Blocks = std::vector<std::vector<AlphaRange>>;

/// The smallest blocks are 2^3 pixels a side.
constexpr int finest_shift = 3;

void widen(AlphaRange& range, const AlphaRange& by) {
  range = {std::min(range.least, by.least), std::max(range.most, by.most)};
}

glm::ivec2 grid_size(const Image& image, int shift) {
  return ((glm::ivec2(image.width, image.height) - 1) >> shift) + 1;
}

Blocks blocks_of(const Image& image) {
  Blocks grids;
  for (int shift = finest_shift; grids.empty() || grids.back().size() > 1; ++shift) {
    const glm::ivec2 size = grid_size(image, shift);
    const int step = grids.empty() ? finest_shift : 1;
    const glm::ivec2 finer = grid_size(image, shift - step);
    std::vector<AlphaRange> grid(size.x * size.y);
    for (int y = 0; y < finer.y; ++y) {
      for (int x = 0; x < finer.x; ++x)
        widen(grid[(y >> step) * size.x + (x >> step)],
              grids.empty() ? AlphaRange{image.at(x, y).a, image.at(x, y).a}
                            : grids.back()[y * finer.x + x]);
    }
    grids.push_back(std::move(grid));
  }
  return grids;
}

/// Descends only into blocks that straddle the rectangle and could still widen the range.
struct RangeSearch {
  const Image& image;
  const Blocks& grids;
  glm::ivec2 first;
  glm::ivec2 last;
  AlphaRange range;

  void visit(int depth, const glm::ivec2& block) {
    const int shift = finest_shift + depth;
    const glm::ivec2 own_first = block << shift;
    const glm::ivec2 own_last = glm::min((block + 1) << shift, {image.width, image.height}) - 1;
    const glm::ivec2 from = glm::max(own_first, first);
    const glm::ivec2 to = glm::min(own_last, last);
    if (from.x > to.x || from.y > to.y) return;
    const AlphaRange own = grids[depth][block.y * grid_size(image, shift).x + block.x];
    if (own.least >= range.least && own.most <= range.most) return;
    if (own.least == own.most || (from == own_first && to == own_last)) {
      widen(range, own);
    } else if (depth > 0) {
      for (int i = 0; i < 4; ++i) visit(depth - 1, block * 2 + glm::ivec2(i % 2, i / 2));
    } else {
      for (int y = from.y; y <= to.y; ++y) {
        for (int x = from.x; x <= to.x; ++x) widen(range, {image.at(x, y).a, image.at(x, y).a});
      }
    }
  }
};

}  // namespace

ImageHeader Texture::header() const {
  return header_ ? *header_ : ImageHeader{image().width, image().height};
}

AlphaRange Texture::alpha_range(const glm::ivec2& first, const glm::ivec2& last) const {
  const Blocks& grids = alpha_blocks_.get([&] { return blocks_of(image()); });
  RangeSearch search{image(), grids, first, last, {}};
  search.visit(static_cast<int>(grids.size()) - 1, {0, 0});
  return search.range;
}

}  // namespace snag
