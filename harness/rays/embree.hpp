#pragma once

// Embree 3 and 4 differ only in how a query is given its options.

#if SNAG_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <limits>

#include "harness/core/math.hpp"

namespace snag::embree {

#if SNAG_EMBREE_MAJOR >= 4
using Context = RTCRayQueryContext;
inline constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

inline RTCIntersectArguments arguments(Context& context, RTCFilterFunctionN filter) {
  rtcInitRayQueryContext(&context);
  RTCIntersectArguments result;
  rtcInitIntersectArguments(&result);
  result.context = &context;
  result.filter = filter;
  if (filter != nullptr) result.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  return result;
}
inline void intersect(RTCScene scene, Context& context, RTCFilterFunctionN filter,
                      RTCRayHit& query) {
  auto options = arguments(context, filter);
  rtcIntersect1(scene, &query, &options);
}
inline void intersect(RTCScene scene, const int* valid, RTCRayHit16& query) {
  Context context;
  auto options = arguments(context, nullptr);
  options.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &query, &options);
}
#else
using Context = RTCIntersectContext;
inline constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

inline void intersect(RTCScene scene, Context& context, RTCFilterFunctionN filter,
                      RTCRayHit& query) {
  rtcInitIntersectContext(&context);
  context.filter = filter;
  rtcIntersect1(scene, &context, &query);
}
inline void intersect(RTCScene scene, const int* valid, RTCRayHit16& query) {
  Context context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &context, &query);
}
#endif

inline RTCRayHit query_for(const Ray& ray) {
  const glm::vec3 origin(ray.origin);
  const glm::vec3 direction(ray.direction);
  return {.ray = {.org_x = origin.x,
                  .org_y = origin.y,
                  .org_z = origin.z,
                  .dir_x = direction.x,
                  .dir_y = direction.y,
                  .dir_z = direction.z,
                  .tfar = static_cast<float>(ray.length),
                  .mask = ~0U},
          .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
}

/// Embree asserts that a ray's numbers are within its range. The comparisons are false for a NaN.
inline bool is_valid(const RTCRay& ray) {
  constexpr float largest = 1.8e18F;
  const float size = std::abs(ray.org_x) + std::abs(ray.org_y) + std::abs(ray.org_z) +
                     std::abs(ray.dir_x) + std::abs(ray.dir_y) + std::abs(ray.dir_z);
  return size < largest && ray.tfar >= 0;
}

}  // namespace snag::embree
