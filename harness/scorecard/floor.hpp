#pragma once

#include <unordered_map>

#include "harness/scorecard/tracer.hpp"

namespace snag::scorecard {

inline constexpr double standing_eye_m = 1.6;

/// The floor that can be walked to from some places, and back: a plain flood over a grid. All that
/// is drawn is in the way, as is all that collides, so it errs towards too little.
class Floor {
 public:
  /// Each place is on the floor, or up to an eye's height above it.
  Floor(const Level& level, const std::vector<Vec3>& places);

  /// Where a player's feet can be.
  [[nodiscard]] const std::vector<Vec3>& stands() const { return stands_; }
  [[nodiscard]] double area_m2() const {
    return static_cast<double>(stands_.size()) * cell_m_ * cell_m_;
  }
  /// Those of the places that have no floor under them to stand on.
  [[nodiscard]] const std::vector<Vec3>& unsupported() const { return unsupported_; }
  /// Whether `feet` is on this floor, or a stride from it with nothing in between.
  [[nodiscard]] bool holds(const Vec3& feet) const;
  /// Whether a player on this floor has an eye at `point`, when crouched no lower than `lowest_m`.
  [[nodiscard]] bool has_eye_at(const Vec3& point, double lowest_m) const;

 private:
  [[nodiscard]] glm::ivec2 cell_of(const Vec3& point) const;
  [[nodiscard]] const std::vector<Vec3>& in_cell(const glm::ivec2& cell) const;
  [[nodiscard]] bool has_stand_near(const Vec3& point, double height_m) const;
  [[nodiscard]] std::optional<Vec3> floor_under(const Vec3& point, double depth_m) const;
  [[nodiscard]] std::optional<Vec3> support_under(const Vec3& point, double depth_m) const;
  [[nodiscard]] bool has_room_at(const Vec3& feet) const;
  [[nodiscard]] std::optional<Vec3> walk(Vec3 feet, const Vec2& to) const;
  void add(const Vec3& feet);

  Tracer body_;
  Player player_;
  double cell_m_;
  std::vector<Vec3> stands_;
  std::vector<Vec3> unsupported_;
  std::unordered_map<int64_t, std::vector<Vec3>> cells_;
};

}  // namespace snag::scorecard
