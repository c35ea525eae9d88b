#pragma once

// What the edging checks agree is a band: a part with the role `edging`, or rows of a wall's
// picture.

#include "harness/check/check.hpp"

namespace snag {

inline bool carries_band(const Face& face) {
  return face.part->role == Role::edging || face.material->band.has_value();
}

/// How far up the painted band `point` lies: 0 at its lower line, 1 at its top.
inline double painted_share(const Face& face, const PaintedBand& band, const Vec3& point) {
  return (face.part->mesh.uv_at(face.index, point).y - band.foot_v) / (band.top_v - band.foot_v);
}

inline const std::string no_band_reason =
    "no part has the role 'edging', and no wall has a painted band";

/// The first upward face of the structure under `point`, within `depth_m`.
inline std::optional<Hit> floor_under(const Survey& survey, const Vec3& point, double depth_m) {
  const auto hit = survey.drawn().first_shown({point, -up, depth_m}, is_structure);
  return hit && hit->normal.y > 0.3 ? hit : std::nullopt;
}

/// The height of the plane that `floor` lies in, at `point`.
inline double plane_y(const Hit& floor, const Vec3& point) {
  return floor.position.y -
         glm::dot(on_ground(point - floor.position), on_ground(floor.normal)) / floor.normal.y;
}

}  // namespace snag
