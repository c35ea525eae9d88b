#pragma once

#include "harness/results/results.hpp"
#include "harness/walk/survey.hpp"

namespace snag {

/// The floor from above, north up, with one picture for each storey that lies over another.
class FloorPlan {
 public:
  explicit FloorPlan(const Survey& survey);

  /// None where the level has no floor.
  [[nodiscard]] size_t storeys() const { return tops_y_.size(); }
  [[nodiscard]] Image draw(size_t storey) const;
  [[nodiscard]] Pin pin(const Vec3& point) const;
  /// The lowest and highest floor of a storey.
  [[nodiscard]] std::pair<double, double> heights_y(size_t storey) const;

 private:
  [[nodiscard]] size_t storey_at(double floor_y) const;

  const Survey& survey_;
  Raster raster_;
  std::vector<double> tops_y_;  ///< A floor belongs to the first storey whose top is above it.
};

}  // namespace snag
