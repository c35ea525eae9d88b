#pragma once

// The scorecard's own rays. Nothing here is shared with the checks, so that a fault can be planted
// where they are blind. Positions are the file's own, in metres.

#include <memory>

#include "harness/level/level.hpp"

namespace snag::scorecard {

struct Facet {
  Triangle corners;
  size_t part = 0;  ///< An index into Level::parts.
  bool opaque = true;
  bool two_sided = false;  ///< A collider is, too.
};

struct Strike {
  const Facet* facet;
  double distance_m;
  Vec3 normal;  ///< Turned towards the ray's origin.
  bool behind;
};

class Tracer {
 public:
  enum class Of {
    sight,  ///< Drawn faces, glass included. A ray passes through the back of a one-sided face.
    body    ///< All that is drawn or collides, from either side, but for doors.
  };

  Tracer(const Level& level, Of of);
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  [[nodiscard]] const std::vector<Facet>& facets() const { return facets_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// The first facet that the ray meets, as if `absent` were not there.
  [[nodiscard]] std::optional<Strike> first(const Ray& ray, const Facet* absent = nullptr) const;
  /// Every facet whose bounds overlap `box`.
  [[nodiscard]] std::vector<const Facet*> within(const Box& box) const;

 private:
  struct Embree;

  Of of_;
  std::vector<Facet> facets_;
  Box bounds_;
  std::unique_ptr<Embree> embree_;
};

}  // namespace snag::scorecard
