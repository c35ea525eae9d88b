#pragma once

// Feels out the shape of an opening, with rays that run in its plane.

#include "harness/sight/leak.hpp"

namespace snag {

/// The largest hall that can have lost its ceiling.
inline constexpr double widest_hole_m = 100;

/// What a ray in a plane came to.
struct Stop {
  Vec3 position;
  double distance_m;
  Vec3 normal;  ///< Of the side that stopped it.
  const Face* face;
  bool on_a_rim;
};

/// As much of an opening as shows from one point in it.
struct Outline {
  std::vector<Vec3> corners;       ///< In order round it.
  std::vector<const Face*> sides;  ///< One for each ray that was stopped.
  double open_share = 0;  ///< Of all the ways from the point: 0 for a hole, more for a notch.
};

class Feeler {
 public:
  /// Both must outlive it.
  Feeler(const Survey& survey, const std::vector<Rim>& rims);

  /// The first side along `ray`, which runs in the plane with this normal: a face that crosses the
  /// plane or ends on it, or the rim of one that lies in it.
  [[nodiscard]] std::optional<Stop> feel(const Ray& ray, const Vec3& normal) const;

  /// `along` is a way in the plane that one of the sides runs. None if it is too open to be a hole
  /// or a notch.
  [[nodiscard]] std::optional<Outline> outline(const Vec3& point, const Vec3& normal,
                                               const Vec3& along) const;

  [[nodiscard]] bool is_on_a_rim(const Vec3& point, double within_m = infinity) const {
    return fin_scene_.nearest(point, std::min(within_m, 10 * clearance_m_)).has_value();
  }

  /// How far from a face a ray must keep, so as to be sure of its side.
  [[nodiscard]] double clearance_m() const { return clearance_m_; }

 private:
  const RayScene& sight_;
  const std::vector<Rim>& rims_;
  double clearance_m_;
  Level fins_;  ///< A ray cannot meet a face that it runs along, so each rim is given a fin.
  RayScene fin_scene_;
};

/// Leaves out the corners that lie on the line between their neighbours.
[[nodiscard]] std::vector<Vec3> without_straight_corners(std::vector<Vec3> corners);

}  // namespace snag
