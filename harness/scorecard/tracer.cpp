#include "harness/scorecard/tracer.hpp"

#if SNAG_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <numeric>

#include "harness/level/cover.hpp"

namespace snag::scorecard {
namespace {

/// A ray's `id` holds the facet that is absent, and its `flags` whether backs are culled.
void filter(const RTCFilterFunctionNArguments* query) {
  const auto* facets = static_cast<const Facet*>(query->geometryUserPtr);
  for (unsigned i = 0, count = query->N; i < count; ++i) {
    if (query->valid[i] == 0) continue;
    const unsigned index = RTCHitN_primID(query->hit, count, i);
    const Vec3 way(RTCRayN_dir_x(query->ray, count, i), RTCRayN_dir_y(query->ray, count, i),
                   RTCRayN_dir_z(query->ray, count, i));
    if (index == RTCRayN_id(query->ray, count, i) ||
        (RTCRayN_flags(query->ray, count, i) != 0 && !facets[index].two_sided &&
         glm::dot(facets[index].corners.area_vector(), way) > 0))
      query->valid[i] = 0;
  }
}

}  // namespace

struct Tracer::Embree {
  RTCDevice device = rtcNewDevice(nullptr);
  RTCScene scene = rtcNewScene(device);
};

Tracer::Tracer(const Level& level, Of of) : of_(of), embree_(std::make_unique<Embree>()) {
  for (size_t p = 0; p < level.parts.size(); ++p) {
    const Part& part = level.parts[p];
    const bool is_door = part.role == Role::door || part.kind == "door";
    if (of == Of::sight ? !part.drawn() : is_door || !(part.drawn() || part.collides())) continue;
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      const Triangle triangle = part.mesh.triangle(i).moved(level.space.origin_m);
      if (!triangle.has_area()) continue;
      const Material* look = part.drawn() ? &level.materials[part.mesh.materials[i]] : nullptr;
      facets_.push_back({triangle, p,
                         look != nullptr && cover_of(*look, part.mesh, i) == Cover::opaque,
                         look == nullptr || look->double_sided});
      bounds_.add(triangle.bounds());
    }
  }
  RTCGeometry geometry = rtcNewGeometry(embree_->device, RTC_GEOMETRY_TYPE_TRIANGLE);
  const size_t count = facets_.size();
  auto* corners = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), 3 * count));
  auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), count));
  for (const Facet& facet : facets_)
    corners = std::ranges::copy(facet.corners.corners, corners).out;
  std::iota(indices, indices + 3 * count, 0U);
  rtcSetGeometryUserData(geometry, facets_.data());
  rtcSetGeometryIntersectFilterFunction(geometry, filter);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(embree_->scene, geometry);
  rtcReleaseGeometry(geometry);
  rtcSetSceneFlags(embree_->scene, RTC_SCENE_FLAG_ROBUST);
  rtcCommitScene(embree_->scene);
}

Tracer::~Tracer() {
  rtcReleaseScene(embree_->scene);
  rtcReleaseDevice(embree_->device);
}

std::optional<Strike> Tracer::first(const Ray& ray, const Facet* absent) const {
  const glm::vec3 from(ray.origin);
  const glm::vec3 way(ray.direction);
  RTCRayHit query{
      .ray = {from.x, from.y, from.z, 0, way.x, way.y, way.z, 0, static_cast<float>(ray.length),
              ~0U, absent == nullptr ? ~0U : static_cast<unsigned>(absent - facets_.data()),
              of_ == Of::sight ? 1U : 0U},
      .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if SNAG_EMBREE_MAJOR >= 4
  rtcIntersect1(embree_->scene, &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(embree_->scene, &context, &query);
#endif
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  const Facet& facet = facets_[query.hit.primID];
  const Vec3 normal = facet.corners.normal();
  const bool behind = glm::dot(normal, ray.direction) > 0;
  return Strike{&facet, query.ray.tfar, behind ? -normal : normal, behind};
}

std::vector<const Facet*> Tracer::within(const Box& box) const {
  std::vector<const Facet*> found;
  for (const Facet& facet : facets_) {
    if (facet.corners.bounds().overlaps(box)) found.push_back(&facet);
  }
  return found;
}

}  // namespace snag::scorecard
