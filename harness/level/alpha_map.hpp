#pragma once

#include <array>

#include "harness/image/image.hpp"

namespace snag {

/// The least and the most alpha among some pixels; the wrong way round for none.
struct AlphaRange {
  uint8_t least = 255;
  uint8_t most = 0;
};

/// The exact alpha of a picture. Only the tiles in which it varies keep their pixels, so a large
/// cut-out takes a small share of the memory that its picture does.
class AlphaMap {
 public:
  explicit AlphaMap(const Image& image);

  [[nodiscard]] const glm::ivec2& size() const { return size_; }
  [[nodiscard]] uint8_t at(const glm::ivec2& pixel) const;
  /// Over the pixels from `first` to `last`, both included.
  [[nodiscard]] AlphaRange range(const glm::ivec2& first, const glm::ivec2& last) const;
  [[nodiscard]] AlphaRange range() const { return grids_.back()[0]; }

 private:
  static constexpr int tile_shift = 3;
  static constexpr int tile_side = 1 << tile_shift;
  using Tile = std::array<std::array<uint8_t, tile_side>, tile_side>;

  [[nodiscard]] glm::ivec2 grid_size(int depth) const;
  void widen_by_block(AlphaRange& range, int depth, const glm::ivec2& block,
                      const glm::ivec2& first, const glm::ivec2& last) const;

  glm::ivec2 size_;
  /// Grids of ever larger square blocks, from tiles up to one that holds them all.
  std::vector<std::vector<AlphaRange>> grids_;
  std::vector<uint32_t> varied_index_;  ///< For each tile, its place in `varied_` if it has one.
  std::vector<Tile> varied_;
};

}  // namespace snag
