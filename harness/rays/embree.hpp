#pragma once

// Embree 3 and 4 differ only in how a query is given its options.

#if SNAG_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <limits>

#include "harness/core/math.hpp"
#include "harness/core/parallel.hpp"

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

/// A committed, robust scene of triangles, three corners each.
template <typename Faces>
RTCScene make_scene(RTCDevice device, const Faces& faces, RTCSceneFlags flags) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  auto* corners = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), 3 * faces.size()));
  auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), faces.size()));
  parallel_for(faces.size(), [&](size_t face) {
    const auto triangle = faces[face].triangle();
    for (int corner = 0; corner < 3; ++corner) {
      corners[3 * face + corner] = triangle[corner];
      indices[3 * face + corner] = 3 * face + corner;
    }
  });
  rtcCommitGeometry(geometry);
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | flags);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene);
  return scene;
}

}  // namespace snag::embree
