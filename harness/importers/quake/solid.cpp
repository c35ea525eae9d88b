#include "harness/importers/quake/solid.hpp"

namespace snag::quake {
namespace {

constexpr double least_width = 1e-6;

/// Cuts each facet from a square round `centre`, and returns the box round them all.
Box cut_facets(std::vector<Facet>& facets, const Vec3& centre, double half) {
  Box bounds;
  for (Facet& facet : facets) {
    facet.whole = square_on(facet.plane, centre, half);
    for (const Facet& other : facets) {
      if (&other != &facet) facet.whole = behind(std::move(facet.whole), other.plane);
    }
    bounds.add(bounds_of(facet.whole));
  }
  return bounds;
}

}  // namespace

std::optional<Plane> PlaneTable::through(const std::array<Vec3, 3>& points) {
  constexpr double same_normal = 1e-7;
  constexpr double same_offset = 1e-3;
  const Vec3 across = glm::cross(points[0] - points[1], points[2] - points[1]);
  if (glm::length(across) < 1e-9) return std::nullopt;
  const Vec3 normal = glm::normalize(across);
  const Plane plane{normal, glm::dot(normal, points[1])};
  // Any odd direction keeps unlike planes apart.
  const double key = std::abs(plane.offset + glm::dot(normal, Vec3(1000, 371.9, 617.3)));
  for (auto known = planes_.lower_bound(key - 2 * same_offset);
       known != planes_.end() && known->first <= key + 2 * same_offset; ++known) {
    for (const Plane& other : {known->second, -known->second}) {
      if (glm::distance(other.normal, normal) < same_normal &&
          std::abs(other.offset - plane.offset) < same_offset)
        return other;
    }
  }
  return planes_.emplace(key, plane)->second;
}

void shape(Solid& solid, Dialect dialect, PlaneTable& planes) {
  std::vector<Facet> facets;
  for (const Side& side : solid.brush->sides) {
    const Surface surface = surface_of(side, dialect);
    solid.contents = std::max(solid.contents, surface.contents);
    solid.is_ladder = solid.is_ladder || surface.is_ladder;
    solid.is_detail = solid.is_detail || surface.is_detail;
    const auto plane = planes.through(side.points);
    if (!plane || std::ranges::count(facets, *plane, &Facet::plane) > 0) continue;
    if (std::ranges::count(facets, -*plane, &Facet::plane) > 0) return;
    facets.push_back({&side, *plane, surface.look});
  }
  // Corners that are cut from so large a square are rough, so they are cut again from a small one.
  const Box rough = cut_facets(facets, Vec3(0), 8 * widest_map);
  const Box world = box_around(Vec3(0), widest_map + 1);
  if (rough.empty() || !world.contains(rough.min) || !world.contains(rough.max)) return;
  const Box bounds = cut_facets(facets, rough.centre(), glm::length(rough.size()));
  std::erase_if(facets, [](const Facet& facet) { return facet.whole.empty(); });
  if (facets.size() < 4) return;
  // One face with a tool's texture does not hide the others.
  if (solid.contents >= Contents::clip &&
      std::ranges::max(facets, {}, &Facet::look).look != Look::unseen)
    solid.contents = Contents::window;
  // Where only some faces are a liquid's, the first decides.
  if (is_liquid(solid.contents) && facets[0].look == Look::opaque) {
    solid.contents = Contents::solid;
    for (Facet& facet : facets) {
      if (facet.look == Look::see_through) facet.look = Look::opaque;
    }
  }
  solid.facets = std::move(facets);
  solid.bounds = bounds;
}

Winding behind(Winding winding, const Plane& plane) {
  const auto count = std::ranges::count_if(
      winding, [&](const Vec3& point) { return plane.height_of(point) <= 0; });
  if (count == std::ssize(winding)) return winding;
  if (count == 0) return {};
  Winding kept;
  const auto keep = [&](const Vec3& point) {
    if (kept.empty() || glm::distance(kept.back(), point) > least_width) kept.push_back(point);
  };
  for (size_t i = 0; i < winding.size(); ++i) {
    const Vec3& from = winding[i];
    const Vec3& to = winding[(i + 1) % winding.size()];
    const double from_height = plane.height_of(from);
    const double to_height = plane.height_of(to);
    if (from_height <= 0) keep(from);
    if (from_height * to_height < 0)
      keep(from + (to - from) * (from_height / (from_height - to_height)));
  }
  if (kept.size() > 1 && glm::distance(kept.front(), kept.back()) <= least_width) kept.pop_back();
  return width_of(kept) > least_width ? kept : Winding();
}

Winding square_on(const Plane& plane, const Vec3& centre, double half) {
  const Vec3 middle = centre - plane.normal * plane.height_of(centre);
  const Vec3 one = perpendicular(plane.normal) * half;
  const Vec3 other = glm::cross(plane.normal, one);
  return {middle + one + other, middle - one + other, middle - one - other, middle + one - other};
}

double area_of(const Winding& winding) {
  Vec3 area{0};
  for (size_t i = 2; i < winding.size(); ++i)
    area += glm::cross(winding[i - 1] - winding[0], winding[i] - winding[0]);
  return glm::length(area) / 2;
}

double width_of(const Winding& winding) {
  return winding.size() < 3 ? 0 : area_of(winding) / glm::length(bounds_of(winding).size());
}

BoxTree tree_of(const std::vector<Solid>& solids) {
  std::vector<Box> boxes(solids.size());
  std::ranges::transform(solids, boxes.begin(), &Solid::bounds);
  return BoxTree(boxes);
}

Box bounds_of(const Winding& winding) {
  Box box;
  for (const Vec3& point : winding) box.add(point);
  return box;
}

}  // namespace snag::quake
