#pragma once

// Brute force decides whether something that was done to a level is a fault that can be seen.

#include "harness/scorecard/floor.hpp"

namespace snag::scorecard {

using RayTest = std::function<bool(const Ray&)>;
using FacetTest = std::function<bool(const Facet&)>;

/// Where to look for the void from.
struct Looking {
  double farthest_m = infinity;
  size_t most_eyes = 400;  ///< Spread evenly over the floor that is near enough.
  /// A slit through a thick wall shows only to an eye in its plane. These ways are followed out of
  /// each target until they come to an eye, standing or crouched.
  std::vector<Vec3> ways_out;
};

struct Witness {
  Vec3 eye{0};
  Vec3 through{0};         ///< The target that it sees the void through.
  std::vector<Vec3> seen;  ///< The targets that any eye sees the void through.
};

/// Looks through each of `targets` from eyes on `floor`. A ray counts if it `was_stopped` before
/// the fault and now `meets_nothing`, as do four more beside it: one ray alone can slip through a
/// seam.
[[nodiscard]] std::optional<Witness> void_witness(const Floor& floor,
                                                  const std::vector<Vec3>& targets,
                                                  const Looking& looking,
                                                  const RayTest& was_stopped,
                                                  const RayTest& meets_nothing);

/// An eye on `floor` from which nothing hides `point`, unless it is of the thing looked at.
[[nodiscard]] std::optional<Vec3> eye_on(const Floor& floor, const Tracer& sight, const Vec3& point,
                                         const FacetTest& is_of_it);

/// How near the facets of a thing, once raised by `lift_m`, come to any other; `reach_m` at most.
[[nodiscard]] double clearance_m(const Tracer& sight, const FacetTest& is_of_it, double lift_m,
                                 double reach_m);

/// Whether each edge of `facet` meets another face, or runs on into one. Taking away a triangle
/// that has a free edge only gives its sheet another outline.
[[nodiscard]] bool is_hemmed_in(const Tracer& sight, const Facet& facet);

}  // namespace snag::scorecard
