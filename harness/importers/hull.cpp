#include "harness/importers/hull.hpp"

#include <libqhull_r/qhull_ra.h>

#include <cstdio>
#include <memory>

#include "harness/core/error.hpp"

namespace snag {
namespace {

/// Empty if the points span no volume.
std::vector<glm::uvec3> hull_triangles(std::vector<Vec3> points) {
  const auto close = [](FILE* file) { std::fclose(file); };
  const std::unique_ptr<FILE, decltype(close)> silence(std::fopen("/dev/null", "w"), close);
  const auto qh = std::make_unique<qhT>();
  qh_zero(qh.get(), silence.get());
  std::string options = "qhull Qt Pp";  // Triangulate, and accept thin hulls.
  std::vector<glm::uvec3> triangles;
  if (qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()), &points[0].x, False,
                   options.data(), nullptr, silence.get()) == 0) {
    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
      glm::uvec3& corners = triangles.emplace_back();
      for (int i = 0; i < 3; ++i)
        corners[i] = qh_pointid(qh.get(), static_cast<vertexT*>(facet->vertices->e[i].p)->point);
      const Triangle triangle{{points[corners.x], points[corners.y], points[corners.z]}};
      const Vec3 outward(facet->normal[0], facet->normal[1], facet->normal[2]);
      if (glm::dot(triangle.area_vector(), outward) < 0) std::swap(corners.y, corners.z);
    }
  }
  int blocks_left = 0;
  int bytes_left = 0;
  qh_freeqhull(qh.get(), False);
  qh_memfreeshort(qh.get(), &blocks_left, &bytes_left);
  return triangles;
}

/// The base of a pyramid that stands behind the mesh's largest triangle.
std::vector<glm::uvec3> flat_hull_triangles(const Mesh& mesh, std::vector<Vec3> points) {
  Triangle largest = mesh.triangle(0);
  for (size_t i = 1; i < mesh.size(); ++i) {
    if (mesh.triangle(i).area() > largest.area()) largest = mesh.triangle(i);
  }
  if (!largest.has_area()) return {};
  const size_t apex = points.size();
  points.push_back(largest.centre() - largest.normal() * glm::length(mesh.bounds().size()));
  std::vector<glm::uvec3> triangles = hull_triangles(std::move(points));
  std::erase_if(triangles, [&](const glm::uvec3& corners) {
    return std::max({corners.x, corners.y, corners.z}) == apex;
  });
  return triangles;
}

double volume_about(const Mesh& mesh, const Vec3& centre) {
  double sum = 0;
  for (size_t i = 0; i < mesh.size(); ++i)
    sum += glm::dot(mesh.triangle(i).area_vector(), mesh.triangle(i)[0] - centre) / 6;
  return sum;
}

}  // namespace

std::optional<Mesh> convex_hull(const Mesh& mesh) {
  constexpr double rounding = 1e-5;  // What single precision may do to an area or a volume.
  if (mesh.size() == 0) return std::nullopt;
  const std::vector<Vec3> points(mesh.positions.begin(), mesh.positions.end());
  if (!std::ranges::all_of(points, [](const Vec3& p) { return std::isfinite(glm::length(p)); }))
    throw InputError("a position in a convex shape is not a finite number");
  Mesh hull{.positions = mesh.positions, .triangles = hull_triangles(points)};
  if (hull.size() == 0) hull.triangles = flat_hull_triangles(mesh, points);
  if (hull.size() == 0) return std::nullopt;
  hull.materials.assign(hull.size(), mesh.materials[0]);
  const double area = hull.area();
  const Vec3 centre = mesh.bounds().centre();
  if (std::abs(mesh.area() - area) < rounding * area &&
      std::abs(volume_about(mesh, centre) - volume_about(hull, centre)) <
          rounding * std::pow(area, 1.5))
    return std::nullopt;
  return hull.subset([](size_t) { return true; });
}

Mesh hull_of_points(const std::vector<glm::vec3>& points, MaterialId material) {
  Mesh fan{.positions = points};
  for (uint32_t i = 2; i < points.size(); ++i) fan.triangles.emplace_back(0, i - 1, i);
  fan.materials.assign(fan.size(), material);
  std::optional<Mesh> hull = convex_hull(fan);
  return hull ? std::move(*hull) : std::move(fan);
}

}  // namespace snag
