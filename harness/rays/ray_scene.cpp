#include "harness/rays/ray_scene.hpp"

#include "harness/level/cover.hpp"
#include "harness/rays/tree.hpp"

namespace snag {

struct RayScene::Embree {
  std::shared_ptr<const embree::Tree> tree;
};

struct RayScene::Context : embree::Context {
  const Face* faces;
  Side side;
  const FaceFilter* wanted;

  [[nodiscard]] bool accepts(const RTCRay& ray, const RTCHit& hit) const {
    const Face& face = faces[hit.primID];
    const bool behind = ray.dir_x * hit.Ng_x + ray.dir_y * hit.Ng_y + ray.dir_z * hit.Ng_z > 0;
    return (side == Side::either || face.two_sided || behind == (side == Side::back)) &&
           (!*wanted || (*wanted)(face)) &&
           (!face.patchy || !is_clear_at(*face.material, face.part->mesh, face.index,
                                         {1 - hit.u - hit.v, hit.u, hit.v}));
  }

  static void filter(const RTCFilterFunctionNArguments* query) {
    if (!static_cast<const Context*>(query->context)
             ->accepts(rtcGetRayFromRayN(query->ray, query->N, 0),
                       rtcGetHitFromHitN(query->hit, query->N, 0)))
      query->valid[0] = 0;
  }
};

RayScene::RayScene(const Level& level, const FaceFilter& wanted, SeeThrough see_through) {
  std::vector<Box> bounds(level.parts.size());
  faces_ = parallel_gather<Face>(level.parts.size(), [&](size_t p, std::vector<Face>& out) {
    const Part& part = level.parts[p];
    for (uint32_t i = 0; i < part.mesh.size(); ++i) {
      const Material& material = level.materials[part.mesh.materials[i]];
      Face face{&part, &material, i,
                part.drawn() ? material.double_sided : part.role == Role::opening};
      if (!wanted(face)) continue;
      const Triangle triangle = face.triangle();
      if (!triangle.has_area()) continue;
      if (see_through == SeeThrough::passes && part.drawn()) {
        const Cover cover = cover_of(material, part.mesh, i);
        if (cover == Cover::clear) continue;
        face.patchy = cover == Cover::patchy;
      }
      out.push_back(face);
      bounds[p].add(triangle.bounds());
    }
  });
  for (const Box& box : bounds) bounds_.add(box);
  has_patchy_ = see_through == SeeThrough::passes && std::ranges::any_of(faces_, &Face::patchy);
  embree_ = std::make_unique<Embree>(Embree{embree::tree_over(faces_)});
}

RayScene::~RayScene() = default;
RayScene::RayScene(RayScene&&) noexcept = default;
RayScene& RayScene::operator=(RayScene&&) noexcept = default;

std::optional<Hit> RayScene::cast(const Ray& ray, Side side, const FaceFilter& wanted) const {
  Context context{{}, faces_.data(), side, &wanted};
  RTCRayHit query = embree::query_for(ray);
  if (!embree::is_valid(query.ray)) return std::nullopt;
  // Most rays meet an acceptable face first, and a cast with no filter is the quicker.
  embree::intersect(embree_->tree->scene(), context, nullptr, query);
  if (query.hit.geomID != RTC_INVALID_GEOMETRY_ID && !context.accepts(query.ray, query.hit)) {
    query = embree::query_for(ray);
    embree::intersect(embree_->tree->scene(), context, Context::filter, query);
  }
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  const Vec3 normal = glm::normalize(Vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z));
  const bool behind = glm::dot(normal, ray.direction) > 0;
  return Hit{&faces_[query.hit.primID], query.ray.tfar, ray.at(query.ray.tfar),
             behind ? -normal : normal, behind};
}

std::optional<Hit> RayScene::first_hit(const Ray& ray, const FaceFilter& wanted) const {
  return cast(ray, Side::either, wanted);
}

std::optional<Hit> RayScene::first_shown(const Ray& ray, const FaceFilter& wanted) const {
  return cast(ray, Side::front, wanted);
}

std::optional<Hit> RayScene::first_hiding(const Ray& ray) const {
  return cast(ray, Side::back, {});
}

// A back-face filter would cost a quarter of the packet's speed, so the few rays that meet a back
// face, or a patchy one, are cast again alone.
RayScene::Distances RayScene::first_shown(const Origins& origins,
                                          const glm::vec3& direction) const {
  constexpr float missed = std::numeric_limits<float>::infinity();
  alignas(64) std::array<int, packet_size> valid;
  RTCRayHit16 query;
  for (size_t i = 0; i < packet_size; ++i) {
    valid[i] = i < origins.count ? -1 : 0;
    query.ray.org_x[i] = origins.axes[0][i];
    query.ray.org_y[i] = origins.axes[1][i];
    query.ray.org_z[i] = origins.axes[2][i];
    query.ray.dir_x[i] = direction.x;
    query.ray.dir_y[i] = direction.y;
    query.ray.dir_z[i] = direction.z;
    query.ray.tnear[i] = query.ray.time[i] = 0;
    query.ray.tfar[i] = missed;
    query.ray.mask[i] = ~0U;
    query.ray.flags[i] = 0;
    query.hit.Ng_x[i] = query.hit.Ng_y[i] = query.hit.Ng_z[i] = 0;
    query.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
  }
  embree::intersect(embree_->tree->scene(), valid.data(), query);
  Distances distances;
  int backs = 0;
  const auto behind = [&](size_t i) {
    return query.hit.Ng_x[i] * direction.x + query.hit.Ng_y[i] * direction.y +
               query.hit.Ng_z[i] * direction.z >
           0;
  };
  for (size_t i = 0; i < packet_size; ++i) {
    distances[i] = query.ray.tfar[i];
    backs += behind(i) ? 1 : 0;
  }
  for (size_t i = 0; i < origins.count && (backs > 0 || has_patchy_); ++i) {
    if (query.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
    if (!behind(i) && !has_patchy_) continue;
    const Face& face = faces_[query.hit.primID[i]];
    if ((!behind(i) || face.two_sided) &&
        (!face.patchy ||
         !is_clear_at(*face.material, face.part->mesh, face.index,
                      {1 - query.hit.u[i] - query.hit.v[i], query.hit.u[i], query.hit.v[i]})))
      continue;
    const auto hit = first_shown({origins[i], direction});
    distances[i] = hit ? static_cast<float>(hit->distance_m) : missed;
  }
  return distances;
}

void RayScene::search(const Vec3& point, double radius_m,
                      const std::function<double(const Face&)>& visit) const {
  struct Search {
    const Face* faces;
    const std::function<double(const Face&)>& visit;
    float slack_m;
  };
  // The query is in single precision, so it is made a little wider than asked.
  Search state{faces_.data(), visit, static_cast<float>(1e-6 * (1 + glm::length(point)))};
  const glm::vec3 centre(point);
  RTCPointQuery query{centre.x, centre.y, centre.z, 0,
                      static_cast<float>(radius_m) + state.slack_m};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  const auto found = [](RTCPointQueryFunctionArguments* arguments) {
    const auto& search = *static_cast<Search*>(arguments->userPtr);
    const float radius =
        static_cast<float>(search.visit(search.faces[arguments->primID])) + search.slack_m;
    return std::exchange(arguments->query->radius, radius) != radius;
  };
  rtcPointQuery(embree_->tree->scene(), &query, &context, found, &state);
}

void RayScene::for_each_in(const Box& box, const std::function<void(const Face&)>& visit,
                           const Face* after) const {
  const double radius_m = glm::length(box.size()) / 2;
  search(box.centre(), radius_m, [&](const Face& face) {
    if ((after == nullptr || &face > after) && face.triangle().bounds().overlaps(box)) visit(face);
    return radius_m;
  });
}

std::optional<Nearest> RayScene::nearest(const Vec3& point, double reach_m,
                                         const FaceFilter& wanted) const {
  std::optional<Nearest> best;
  search(point, reach_m, [&](const Face& face) {
    if (wanted && !wanted(face)) return reach_m;
    const Vec3 closest = face.triangle().closest_to(point);
    const double distance_m = glm::distance(point, closest);
    if (distance_m < reach_m || (best && distance_m == reach_m && &face < best->face)) {
      best = {&face, distance_m, closest};
      reach_m = distance_m;
    }
    return reach_m;
  });
  return best;
}

}  // namespace snag
