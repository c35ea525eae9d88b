#include "checks/z_fighting_overlaps.hpp"

#include <glm/gtc/color_space.hpp>
#include <map>
#include <utility>

#include "checks/z_fighting_pairs.hpp"
#include "harness/level/cover.hpp"

namespace snag {
namespace {

/// Two colours that are this near in sRGB, 3 steps of 255, cannot be told apart as they alternate.
constexpr double one_shade = 3.0 / 255;

/// What a point of a face shows under white light, in sRGB; nothing where it is cut out.
std::optional<Vec3> colour_at(const Face& face, const Vec3& point) {
  const Material& material = *face.material;
  const Mesh& mesh = face.part->mesh;
  if (material.alpha == Alpha::masked &&
      is_clear_at(material, mesh, face.index, face.triangle().weights(point)))
    return std::nullopt;
  Vec3 colour = material.colour * mesh.colour_at(face.index, point);
  if (material.texture)
    colour *=
        glm::convertSRGBToLinear(Vec3(texel_at(material, mesh.uv_at(face.index, point))) / 255.0);
  return glm::convertLinearToSRGB(colour * (1 + material.self_light) + material.glow);
}

/// Whether they differ in something that snag does not work out point by point.
bool differ_throughout(const Material& a, const Material& b) {
  constexpr double same_gloss = 0.1;
  return a.shader != b.shader || a.lost_texture != b.lost_texture ||
         std::abs(a.roughness - b.roughness) > same_gloss;
}

/// How unlike they look at a point: the most that a channel differs, from 0 to 1.
double contrast_at(const Face& a, const Face& b, const Vec3& point) {
  const auto first = colour_at(a, point);
  const auto second = colour_at(b, point);
  if (!first || !second) return 0;
  const Vec3 change = glm::abs(*first - *second);
  return differ_throughout(*a.material, *b.material) ? 1 : std::max({change.x, change.y, change.z});
}

/// Such a face is drawn last and leaves the depth buffer alone.
bool is_blended(const Face& face) {
  return face.material->alpha == Alpha::blended &&
         (face.part->role == Role::lettering ||
          cover_of(*face.material, face.part->mesh, face.index) == Cover::clear);
}

/// Whether `eye` sees `point` only by looking into a solid: through the back of a face that is
/// flipped, which is that face's fault, or through a pane to the edge by which it meets its frame.
bool looks_inside(const Survey& survey, const Vec3& eye, const Vec3& point,
                  const std::array<const Face*, 2>& faces) {
  constexpr double short_m = 1e-3;
  Ray ray = ray_between(eye, point);
  ray.length -= short_m;
  const auto is_back = [&](const Face& face) {
    return glm::dot(face.triangle().area_vector(), ray.direction) > 0;
  };
  const auto is_skin = [&](const Face& other) {
    if (&other == faces[0] || &other == faces[1]) return false;
    if (!other.two_sided && is_back(other))
      return cover_of(*other.material, other.part->mesh, other.index) == Cover::opaque;
    return is_blended(other) && std::ranges::any_of(faces, [&](const Face* face) {
             return face->material == other.material && is_back(*face);
           });
  };
  return survey.drawn().first_hit(ray, is_skin).has_value();
}

std::optional<Vec3> eye_on(const Survey& survey, const Vec3& point, const Vec3& normal,
                           const std::array<const Face*, 2>& faces) {
  // Faces back to back with a third, as under a crate, are sealed away however they are approached.
  if (survey.sight().first_hit({point + normal * 3e-4, normal, 2e-3})) return std::nullopt;
  const auto eye = survey.eye_on(point, normal);
  return eye && !looks_inside(survey, *eye, point + normal * 3e-4, faces) ? eye : std::nullopt;
}

struct Sighting {
  double share;     ///< Of the overlap, that some eye sees.
  Vec3 middle;      ///< Of that.
  Vec3 eye;         ///< The nearest that sees the faces differ.
  double contrast;  ///< The mean, over what is seen.
};

/// Judged at a few points.
std::optional<Sighting> sighting_of(const Survey& survey, const Polygon& shared, const Vec3& normal,
                                    const std::array<const Face*, 2>& faces) {
  std::vector<Vec3> points;
  const Vec3* corner = shared.begin();
  const double spacing_m = std::max(0.15, std::sqrt(shared.area()) / 5);
  for (const Vec3* next = corner + 2; next != shared.end(); ++next) {
    const Triangle piece{{*corner, *(next - 1), *next}};
    if (piece.area() > 1e-8)
      for_each_sample(piece, spacing_m, [&](const Vec3& point) { points.push_back(point); });
  }
  // Two patterns may happen to agree at one point, so it is tried with some round it.
  const auto contrast_near = [&](const Vec3& point) {
    double most = contrast_at(*faces[0], *faces[1], point);
    for (const Vec3& towards : shared)
      most = std::max(most, contrast_at(*faces[0], *faces[1], glm::mix(point, towards, 0.7)));
    return most;
  };
  if (std::ranges::none_of(points,
                           [&](const Vec3& point) { return contrast_near(point) > one_shade; }))
    return std::nullopt;
  std::optional<Vec3> nearest;
  double nearest_m = infinity;
  size_t seen = 0;
  Vec3 sum{0};
  double contrasts = 0;
  for (const Vec3& point : points) {
    auto eye = eye_on(survey, point, normal, faces);
    if (!eye && faces[0]->two_sided && faces[1]->two_sided)
      eye = eye_on(survey, point, -normal, faces);
    if (!eye) continue;
    ++seen;
    sum += point;
    const double contrast = contrast_near(point);
    contrasts += contrast;
    if (glm::distance(*eye, point) >= nearest_m || contrast <= one_shade) continue;
    nearest = eye;
    nearest_m = glm::distance(*eye, point);
  }
  if (!nearest) return std::nullopt;
  const auto count = static_cast<double>(seen);
  return Sighting{count / static_cast<double>(points.size()),
                  seen == points.size() ? shared.centre() : sum / count, *nearest,
                  contrasts / count};
}

/// Whether `other` is wholly outside an edge of `triangle`, as nearly all its neighbours are.
bool is_beside(const Triangle& triangle, const Triangle& other, const Vec3& normal) {
  for (int i = 0; i < 3; ++i) {
    const Vec3 inward = glm::cross(normal, triangle[i + 1] - triangle[i]);
    const auto is_out = [&](const Vec3& point) {
      return glm::dot(point - triangle[i], inward) < 1e-12;
    };
    if (std::ranges::all_of(other.corners, is_out)) return true;
  }
  return false;
}

/// Between the nearest two parallel lines that hold it.
double width_of(const Polygon& polygon, const Vec3& normal) {
  double least_m = infinity;
  Vec3 last = *(polygon.end() - 1);
  for (const Vec3& corner : polygon) {
    const Vec3 across = glm::cross(normal, corner - std::exchange(last, corner));
    if (glm::length(across) < 1e-9) continue;
    double most = 0;
    for (const Vec3& point : polygon)
      most = std::max(most, std::abs(glm::dot(point - corner, across)));
    least_m = std::min(least_m, most / glm::length(across));
  }
  return least_m;
}

std::optional<Overlap> overlap_of(const Survey& survey, const Face& face, const Face& other,
                                  double apart_m) {
  const Triangle triangle = face.triangle();
  const Triangle second = other.triangle();
  const Vec3 normal = triangle.normal();
  if (is_beside(triangle, second, normal)) return std::nullopt;
  Polygon shared(second);
  shared.keep_over(triangle);
  // A sliver along a shared edge is rounding, and too thin to flicker.
  if (shared.empty() || 2 * shared.area() <= std::max(1e-3, 2 * apart_m) * shared.perimeter())
    return std::nullopt;
  const auto is_apart = [&](const Vec3& point) {
    return std::abs(glm::dot(point - triangle[0], normal)) > apart_m;
  };
  if (std::ranges::any_of(shared, is_apart) || (is_blended(face) && is_blended(other)))
    return std::nullopt;
  const bool opposed = glm::dot(second.normal(), normal) < 0;
  const Vec3 shown = opposed && face.two_sided && !other.two_sided ? -normal : normal;
  // Its very edge can be seen even where it is buried, as the top of a wall is under a slab.
  Polygon inner(second);
  inner.keep_over(triangle, 4e-4);
  inner.keep_over(second, 4e-4);
  if (inner.empty()) return std::nullopt;
  const auto seen = sighting_of(survey, inner, shown, {&face, &other});
  if (!seen) return std::nullopt;
  Box bounds;
  for (const Vec3& point : shared) bounds.add(point);
  return Overlap{seen->middle,
                 {face.part, other.part},
                 std::minmax(face.material, other.material),
                 shared.area() * seen->share,
                 width_of(shared, normal),
                 seen->contrast,
                 bounds,
                 seen->eye,
                 shared};
}

}  // namespace

std::vector<Overlap> find_overlaps(const Survey& survey, double apart_m) {
  std::mutex mutex;
  std::map<std::pair<const Face*, const Face*>, Overlap> found;
  for_each_parallel_pair(survey.drawn().faces(), apart_m, [&](const Face& face, const Face& other) {
    if (const auto overlap = overlap_of(survey, face, other, apart_m)) {
      const std::lock_guard lock(mutex);
      found.emplace(std::pair(&face, &other), *overlap);
    }
  });
  std::vector<Overlap> overlaps;
  overlaps.reserve(found.size());
  for (const auto& [faces, overlap] : found) overlaps.push_back(overlap);
  return overlaps;
}

}  // namespace snag
