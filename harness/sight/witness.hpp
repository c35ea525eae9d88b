#pragma once

// An opening that no eye can see through is no fault.

#include "harness/sight/hole.hpp"

namespace snag {

/// What an eye would see along a ray, from the least wrong to the most.
enum class View {
  front,   ///< As it should.
  inside,  ///< The back of a face: it looks into something, or out through its other side.
  sky,     ///< Nothing, above the horizon.
  abyss,   ///< Nothing, below it.
};

[[nodiscard]] View view_along(const Survey& survey, const Ray& ray);

/// Whether most of a span has air before it and nothing right behind. A slice across a whole room
/// looks on to a wall, and one that runs on into the solid has no air before it. Without a
/// `normal`, each triangle is looked at from its own front.
[[nodiscard]] bool is_mostly_clear(const Survey& survey, const std::vector<Triangle>& span,
                                   const std::optional<Vec3>& normal = {});

/// Points to look at on a triangle: its middle, and if it is vast, its nearest to some of the eyes.
[[nodiscard]] std::vector<Vec3> targets_on(const Triangle& triangle, const Ground& ground,
                                           bool corners_too);

/// Offers each eye that may see `point` from the side of `normal`, until `look` returns true.
void for_each_eye_before(const Survey& survey, const Ground& ground, const Vec3& point,
                         const Vec3& normal, const EyeRange& range,
                         const std::function<bool(const Vec3&)>& look);

struct Sighting {
  Ray line;  ///< As far as the hole.
  View view;
};

/// The line of sight through a hole, from the side of `normal`, that shows the most wrong, or the
/// first that shows `enough`. Only lines that are `wanted` count; each ends at the hole.
[[nodiscard]] std::optional<Sighting> find_sighting(const Survey& survey, const Ground& ground,
                                                    const Hole& hole, const Vec3& normal,
                                                    const EyeRange& range, View enough,
                                                    const std::function<bool(const Ray&)>& wanted);

}  // namespace snag
