#pragma once

// Upright surfaces. A line of points faces the way that facing_of() gives for each of its segments.

#include "harness/geometry/floors.hpp"

namespace snag {

inline constexpr double band_height_m = 0.5;
/// The height of wall that one wall picture covers. The band is along its foot.
inline constexpr double wall_picture_m = 4.0;

/// The points of a quarter circle about `centre`, from `centre + first` to `centre + last`.
[[nodiscard]] std::vector<Vec2> quarter_arc(const Vec2& centre, const Vec2& first, const Vec2& last,
                                            int facets);

/// For each point of a wall's line, its place along the wall's picture, in metres. It is laid from
/// the grid, so that stripes carry on from one piece to the next, round arcs too.
[[nodiscard]] std::vector<double> picture_offsets(const std::vector<Vec2>& line);

struct WallSpec {
  std::vector<Vec2> line;
  HeightAt bottom_y;
  HeightAt top_y;
  double foot_y = 0;  ///< Where the foot of the picture lies; not above `bottom_y`.
  MaterialId material = 0;
  MaterialId upper_material = 0;  ///< Above the first picture, on a wall that is taller.
};

/// A run of wall, straight or faceted.
[[nodiscard]] Mesh make_wall(const WallSpec& spec);

/// The face that closes the difference between two heights along from-to, where `high_y` is above
/// `low_y`. Both are linear between neighbouring `cuts`, which are shares of the way from 0 to 1.
[[nodiscard]] Mesh make_riser(const Vec2& from, const Vec2& to, const std::vector<double>& cuts,
                              const HeightAt& low_y, const HeightAt& high_y, MaterialId material);

struct StripPoint {
  Vec2 front;
  Vec2 back;  ///< On the wall behind.
  double floor_y;
  double top_y;
  double offset_m;  ///< Along the picture.
};

/// A band standing proud of a wall, with its top and ends closed, reaching 1 cm under `floor_y`.
/// Two points at one place make it step.
[[nodiscard]] Mesh make_strip(const std::vector<StripPoint>& points, MaterialId band,
                              MaterialId rim);

}  // namespace snag
