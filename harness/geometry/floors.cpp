#include "harness/geometry/floors.hpp"

#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

constexpr double same_m = 1e-7;

void add_slab(Mesh& mesh, const Rect& rect, const HeightAt& height, MaterialId material) {
  std::vector<Vec3> corners;
  for (int i = 3; i >= 0; --i) corners.push_back(at_height(rect.corner(i), height(rect.corner(i))));
  add_face(mesh, corners, material);
}

/// The riser under the downhill edge of `tread`, if the flight steps there.
void add_riser(Mesh& mesh, const Rect& tread, const Slope& slope, MaterialId material) {
  const bool climbs = slope.to_y > slope.from_y;
  const int downhill = slope.axis == 0 ? (climbs ? 3 : 1) : (climbs ? 0 : 2);
  const Vec2 from = tread.corner(downhill + 1);
  const Vec2 to = tread.corner(downhill);
  const double top_y = slope.surface_y(tread.centre());
  const double foot_y = top_y - std::abs(slope.to_y - slope.from_y) / slope.steps;
  if (std::abs(slope.line_y(from) - foot_y) > same_m) return;
  add_face(mesh,
           {at_height(from, foot_y), at_height(to, foot_y), at_height(to, top_y),
            at_height(from, top_y)},
           material);
}

}  // namespace

double Slope::line_y(const Vec2& point) const {
  return std::lerp(from_y, to_y, (point[axis] - from_m) / (to_m - from_m));
}

double Slope::surface_y(const Vec2& point) const {
  if (steps == 0) return line_y(point);
  const int tread =
      std::clamp(floor_to_int((point[axis] - from_m) / (to_m - from_m) * steps), 0, steps - 1);
  return std::lerp(from_y, to_y, static_cast<double>(tread + (to_y > from_y ? 1 : 0)) / steps);
}

std::vector<double> Slope::cuts(double low_m, double high_m) const {
  std::vector<double> result{low_m};
  for (int i = 1; i < steps; ++i) {
    const double riser_m = std::lerp(from_m, to_m, static_cast<double>(i) / steps);
    if (riser_m > low_m + same_m && riser_m < high_m - same_m) result.push_back(riser_m);
  }
  result.push_back(high_m);
  return result;
}

Mesh make_floor(const Rect& rect, const Slope& slope, MaterialId tread, MaterialId riser) {
  Mesh mesh;
  if (slope.steps == 0) {
    add_slab(
        mesh, rect, [&](const Vec2& point) { return slope.line_y(point); }, tread);
    return mesh;
  }
  const auto cuts = slope.cuts(rect.min[slope.axis], rect.max[slope.axis]);
  for (size_t i = 0; i + 1 < cuts.size(); ++i) {
    Rect piece = rect;
    piece.min[slope.axis] = cuts[i];
    piece.max[slope.axis] = cuts[i + 1];
    add_slab(
        mesh, piece, [&](const Vec2&) { return slope.surface_y(piece.centre()); }, tread);
    add_riser(mesh, piece, slope, riser);
  }
  return mesh;
}

Mesh make_ceiling(const Rect& rect, const Slope& slope, MaterialId material) {
  Mesh mesh = make_floor(rect, slope, material, material);
  mesh.flip();
  return mesh;
}

Mesh make_wedge(const WedgeSpec& spec, MaterialId top, MaterialId sides) {
  const Vec2 out = facing_of(glm::normalize(spec.to - spec.from)) * spec.run_m;
  const auto low = [&](const Vec2& point) { return at_height(point, spec.floor_y); };
  const auto high = [&](const Vec2& point) { return at_height(point, spec.floor_y + spec.rise_m); };
  Mesh mesh;
  add_face(mesh, {low(spec.from + out), low(spec.to + out), high(spec.to), high(spec.from)}, top);
  add_face(mesh, {low(spec.from), low(spec.from + out), high(spec.from)}, sides);
  add_face(mesh, {low(spec.to + out), low(spec.to), high(spec.to)}, sides);
  return mesh;
}

}  // namespace snag
