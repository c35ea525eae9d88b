#include "harness/geometry/walls.hpp"

#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

constexpr double under_floor_m = 0.01;

/// The distance from the origin along the axis that `tangent` is nearest.
double grid_offset(const Vec2& point, const Vec2& tangent) {
  const int axis = std::abs(tangent.x) > std::abs(tangent.y) ? 0 : 1;
  return tangent[axis] > 0 ? point[axis] : -point[axis];
}

/// It is set a little into the strip, so as not to lie in the plane of a riser at the strip's end.
void add_strip_end(Mesh& mesh, Vec2 from, Vec2 to, double low_y, double high_y,
                   MaterialId material) {
  const Vec2 in = facing_of(glm::normalize(to - from)) * -0.001;
  from += in;
  to += in;
  add_face(mesh,
           {at_height(from, low_y), at_height(to, low_y), at_height(to, high_y),
            at_height(from, high_y)},
           material);
}

}  // namespace

std::vector<Vec2> quarter_arc(const Vec2& centre, const Vec2& first, const Vec2& last, int facets) {
  std::vector<Vec2> points{centre + first};
  for (int i = 1; i < facets; ++i) {
    const Vec2 share = heading(pi / 2 * i / facets);
    points.push_back(centre + first * share.x + last * share.y);
  }
  points.push_back(centre + last);
  return points;
}

std::vector<double> picture_offsets(const std::vector<Vec2>& line) {
  constexpr double stripe_period_m = 0.5;
  std::vector<double> offsets{0};
  for (size_t i = 1; i < line.size(); ++i)
    offsets.push_back(offsets.back() + glm::distance(line[i - 1], line[i]));
  const double length_m = offsets.back();
  const double first = grid_offset(line.front(), line[1] - line[0]);
  const double last = grid_offset(line.back(), line.back() - line[line.size() - 2]);
  // An arc stretches its stripes a little to end in step with the wall after it.
  const double slip_m = std::remainder(last - first - length_m, stripe_period_m);
  const double stretch = length_m > 2 * stripe_period_m ? 1 + slip_m / length_m : 1;
  for (double& offset : offsets) offset = first + offset * stretch;
  return offsets;
}

Mesh make_wall(const WallSpec& spec) {
  Mesh mesh;
  const auto offsets = picture_offsets(spec.line);
  const auto add_tier = [&](size_t i, const HeightAt& low, const HeightAt& high,
                            MaterialId material) {
    const Vec2& a = spec.line[i];
    const Vec2& b = spec.line[i + 1];
    const std::vector<Vec3> corners{at_height(a, low(a)), at_height(b, low(b)),
                                    at_height(b, high(b)), at_height(a, high(a))};
    std::array<Vec2, 4> uvs{};
    for (size_t c = 0; c < 4; ++c)
      uvs[c] = {offsets[c == 1 || c == 2 ? i + 1 : i] / tile_m,
                1 - (corners[c].y - spec.foot_y) / wall_picture_m};
    add_face(mesh, corners, material, uvs);
  };
  const HeightAt split_y = [&](const Vec2& point) {
    if (spec.material == spec.upper_material) return spec.top_y(point);
    return std::min(spec.top_y(point), spec.foot_y + wall_picture_m);
  };
  for (size_t i = 0; i + 1 < spec.line.size(); ++i) {
    add_tier(i, spec.bottom_y, split_y, spec.material);
    add_tier(i, split_y, spec.top_y, spec.upper_material);
  }
  return mesh;
}

Mesh make_riser(const Vec2& from, const Vec2& to, const std::vector<double>& cuts,
                const HeightAt& low_y, const HeightAt& high_y, MaterialId material) {
  constexpr double least_m = 1e-6;
  Mesh mesh;
  for (size_t i = 0; i + 1 < cuts.size(); ++i) {
    const Vec2 a = glm::mix(from, to, cuts[i]);
    const Vec2 b = glm::mix(from, to, cuts[i + 1]);
    // Heights may jump at a cut, so read them inside the piece and carry the line out to its ends.
    const auto edge = [&](const HeightAt& height) {
      const double near_a = height(glm::mix(a, b, 0.25));
      const double near_b = height(glm::mix(a, b, 0.75));
      return std::pair{at_height(a, std::lerp(near_a, near_b, -0.5)),
                       at_height(b, std::lerp(near_a, near_b, 1.5))};
    };
    const auto [low_a, low_b] = edge(low_y);
    const auto [high_a, high_b] = edge(high_y);
    const double rise_a = high_a.y - low_a.y;
    const double rise_b = high_b.y - low_b.y;
    if (std::max(rise_a, rise_b) < least_m) continue;
    if (std::min(rise_a, rise_b) >= 0) {
      add_face(mesh, {low_a, low_b, high_b, high_a}, material);
      continue;
    }
    const Vec3 crossing = glm::mix(low_a, low_b, rise_a / (rise_a - rise_b));
    add_face(
        mesh,
        rise_a > 0 ? std::vector{low_a, crossing, high_a} : std::vector{crossing, low_b, high_b},
        material);
  }
  return mesh;
}

Mesh make_strip(const std::vector<StripPoint>& points, MaterialId band, MaterialId rim) {
  Mesh mesh;
  if (points.size() < 2) return mesh;
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    const StripPoint& a = points[i];
    const StripPoint& b = points[i + 1];
    const auto uv = [](const StripPoint& point, double y) {
      return Vec2(point.offset_m / tile_m, 1 - (y - point.floor_y) / band_height_m);
    };
    const double low_a = a.floor_y - under_floor_m;
    const double low_b = b.floor_y - under_floor_m;
    add_face(mesh,
             {at_height(a.front, low_a), at_height(b.front, low_b), at_height(b.front, b.top_y),
              at_height(a.front, a.top_y)},
             band, std::array{uv(a, low_a), uv(b, low_b), uv(b, b.top_y), uv(a, a.top_y)});
    add_face(mesh,
             {at_height(a.front, a.top_y), at_height(b.front, b.top_y), at_height(b.back, b.top_y),
              at_height(a.back, a.top_y)},
             rim);
  }
  const StripPoint& first = points.front();
  const StripPoint& last = points.back();
  add_strip_end(mesh, first.back, first.front, first.floor_y - under_floor_m, first.top_y, rim);
  add_strip_end(mesh, last.front, last.back, last.floor_y - under_floor_m, last.top_y, rim);
  return mesh;
}

}  // namespace snag
