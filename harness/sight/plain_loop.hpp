#pragma once

// The obvious way to cast the fan, to test and time the tuned one against.

#include "harness/rays/tree.hpp"
#include "harness/sight/fan.hpp"

namespace snag {

/// One `rtcIntersect1` for each ray at the faces, and one at the rock, on all threads. Its
/// trees are built as the tuned fan's are.
class PlainLoop {
 public:
  explicit PlainLoop(const Survey& survey)
      : survey_(survey),
        drawn_(embree::tree_over(survey.sight().faces())),
        rock_(embree::tree_over(RayScene(survey.level(), [](const Face& face) {
                                  return face.part->role == Role::collision;
                                }).faces())) {}

  [[nodiscard]] std::vector<FanMiss> cast(const FanSpec& spec, bool with_rock = true) const {
    const auto& spots = survey_.ground().spots;
    const auto directions = spec.directions();
    return parallel_gather<FanMiss>(spots.size(), [&](size_t spot, std::vector<FanMiss>& misses) {
      for (size_t height = 0; height < spec.eye_heights_m.size(); ++height) {
        const Vec3 eye = spots[spot].eye(spec.eye_heights_m[height]);
        for (uint32_t d = 0; d < directions.size(); ++d) {
          const float face_m = first_front(drawn_->scene(), {eye, directions[d]});
          const float rock_m =
              with_rock ? first_front(rock_->scene(), {eye, directions[d]}) : face_m;
          if (!std::isfinite(face_m) || face_m > rock_m + spec.slack_m)
            misses.push_back({static_cast<uint32_t>(spot), d, static_cast<uint16_t>(height),
                              std::isfinite(face_m)});
        }
      }
    });
  }

 private:
  static float first_front(RTCScene scene, const Ray& ray) {
    for (float near_m = 0;;) {
      RTCRayHit query = embree::query_for(ray);
      query.ray.tnear = near_m;
      embree::Context context{};
      embree::intersect(scene, context, nullptr, query);
      if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID ||
          glm::dot(Vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z), ray.direction) <= 0)
        return query.ray.tfar;
      near_m = query.ray.tfar * 1.000001F + 1e-6F;
    }
  }

  const Survey& survey_;
  std::shared_ptr<const embree::Tree> drawn_;
  std::shared_ptr<const embree::Tree> rock_;
};

}  // namespace snag
