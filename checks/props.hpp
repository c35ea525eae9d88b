#pragma once

// What the checks on furniture share.

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"

namespace snag {

inline const std::string no_props_reason = "no part has the role 'prop'";

struct Prop {
  const Part* part;
  std::vector<Triangle> triangles;
  Box bounds;
};

inline bool is_prop(const Part& part) { return part.role == Role::prop; }

inline std::vector<Prop> props_of(const Survey& survey,
                                  const std::function<bool(const Part&)>& wanted = is_prop) {
  std::vector<Prop> props;
  for (const Part& part : survey.level().parts) {
    if (!part.drawn() || !wanted(part)) continue;
    Prop prop{&part};
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      const Triangle triangle = part.mesh.triangle(i);
      if (!triangle.has_area()) continue;
      prop.triangles.push_back(triangle);
      prop.bounds.add(triangle.bounds());
    }
    if (!prop.triangles.empty()) props.push_back(std::move(prop));
  }
  return props;
}

/// The corners that a prop would stand on.
inline std::vector<Vec3> feet_of(const Prop& prop) {
  constexpr size_t most = 64;
  std::vector<Vec3> feet;
  for (const Triangle& triangle : prop.triangles) {
    for (const Vec3& corner : triangle.corners) {
      if (corner.y < prop.bounds.min.y + 0.005 && std::ranges::find(feet, corner) == feet.end() &&
          feet.size() < most)
        feet.push_back(corner);
    }
  }
  return feet;
}

/// The upward face of another part that is under `foot`, or that it is sunk a little into.
inline std::optional<Hit> support_under(const Survey& survey, const Prop& prop, const Vec3& foot) {
  const double sunk_m = std::min(0.15, prop.bounds.size().y / 2);
  const auto hit = survey.drawn().first_shown(
      {foot + up * sunk_m, -up}, [&](const Face& face) { return face.part != prop.part; });
  return hit && !is_steep(hit->normal) ? hit : std::nullopt;
}

}  // namespace snag
