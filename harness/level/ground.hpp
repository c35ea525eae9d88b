#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "harness/core/math.hpp"

namespace snag {

/// Who walks the level.
struct Player {
  double radius_m = 0.3;
  double height_m = 1.8;
  double step_m = 0.4;  ///< The highest step taken without a ramp.
  double slope = radians(45);
  int spots = 5;        ///< Places to look from in each plan square, or each 4 m² of other floor.
  double jump_m = 0;    ///< Up. One who cannot jump cannot leap either.
  double leap_m = 4.5;  ///< Across, on the level.
  double crouch_m = 0;  ///< The player's height when crouching; 0 for one who cannot.
  bool is_assumed = false;  ///< Nobody has said how this player jumps.

  [[nodiscard]] bool jumps() const { return jump_m > 0; }
  [[nodiscard]] double least_height_m() const {
    return crouch_m > 0 ? std::min(crouch_m, height_m) : height_m;
  }
};

/// A place to stand.
struct Stand {
  Vec3 position;  ///< On the floor.
  double headroom_m;

  /// An eye `height_m` up, or as high as the ceiling allows.
  [[nodiscard]] Vec3 eye(double height_m) const {
    return position + up * std::min(height_m, headroom_m - 0.1);
  }
};

/// Square cells laid over the ground plane.
struct Raster {
  Vec2 origin{0};
  double cell_m = 1;
  int columns = 0;
  int rows = 0;

  [[nodiscard]] size_t size() const { return static_cast<size_t>(columns) * rows; }
  [[nodiscard]] std::optional<size_t> index(const Vec2& point) const {
    const Vec2 cell = (point - origin) / cell_m;
    if (!(cell.x >= 0 && cell.y >= 0 && cell.x < columns && cell.y < rows)) return std::nullopt;
    return static_cast<size_t>(cell.y) * columns + static_cast<size_t>(cell.x);
  }
  [[nodiscard]] Vec2 centre(size_t cell) const {
    const size_t row = cell / columns;
    return origin + (Vec2(cell % columns, row) + 0.5) * cell_m;
  }
};

/// Everywhere a player can stand: a raster with any number of storeys in each cell.
struct Ground {
  struct Storey {
    float floor_y;
    float headroom_m;
  };

  Raster raster;
  std::vector<uint32_t> first{0};  ///< Each cell's first storey, and one past the last cell's.
  std::vector<Storey> storeys;
  std::vector<Stand> spots;  ///< An even scatter to look from; neighbours follow each other.

  /// Cells are filled in order: add to `storeys`, then call this.
  void finish_cell() { first.push_back(storeys.size()); }

  [[nodiscard]] std::span<const Storey> in_cell(size_t cell) const {
    return {storeys.data() + first[cell], storeys.data() + first[cell + 1]};
  }
  [[nodiscard]] std::span<const Storey> over(const Vec2& point) const {
    const auto cell = raster.index(point);
    return cell ? in_cell(*cell) : std::span<const Storey>{};
  }
  [[nodiscard]] double area_m2() const {
    return static_cast<double>(storeys.size()) * raster.cell_m * raster.cell_m;
  }
  /// The nearest cell within `reach_m` across whose floor is from `low_y` to `high_y`.
  [[nodiscard]] std::optional<Stand> nearest(const Vec2& point, double reach_m, double low_y,
                                             double high_y) const;
};

}  // namespace snag
