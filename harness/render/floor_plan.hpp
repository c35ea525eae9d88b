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
  /// Floor that only a jump leads to is green, and floor that is cut off is pink.
  [[nodiscard]] Image draw(size_t storey,
                           const std::vector<const std::vector<Vec3>*>& routes = {}) const;
  [[nodiscard]] Pin pin(const Vec3& point) const;
  /// The lowest and highest floor of a storey.
  [[nodiscard]] std::pair<double, double> heights_y(size_t storey) const;

  enum class Access { on_foot, by_jumping, cut_off };
  /// A level rectangle of floor.
  struct Patch {
    glm::vec2 min;
    glm::vec2 max;
    float y;
    Access access;
  };
  /// The floor of every storey, more coarsely where there would be very many.
  [[nodiscard]] std::vector<Patch> patches() const;

 private:
  [[nodiscard]] Access access_to(uint32_t region) const;
  [[nodiscard]] std::vector<Patch> patches_at(int stride) const;
  [[nodiscard]] size_t storey_at(double floor_y) const;

  [[nodiscard]] Vec3 tint_at(const Vec3& floor) const;
  [[nodiscard]] std::optional<Stand> stand_near(const Vec2& point, size_t storey) const;

  const Survey& survey_;

  std::vector<bool> is_shown_;  ///< By region, whether or not eyes stand on it.
  Raster raster_;
  std::vector<double> tops_y_;  ///< A floor belongs to the first storey whose top is above it.
};

}  // namespace snag
