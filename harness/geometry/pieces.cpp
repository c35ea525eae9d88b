#include "harness/geometry/pieces.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "harness/core/random.hpp"
#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

/// One of a box's six faces: `u` by `v` is counter-clockwise seen from outside.
struct Side {
  int axis;
  double sign;
  int u;
  int v;

  explicit Side(int index)
      : axis(index % 3),
        sign(index < 3 ? 1 : -1),
        u((axis + (index < 3 ? 1 : 2)) % 3),
        v(3 - axis - u) {}

  [[nodiscard]] Vec3 point(const Vec2& across, double out) const {
    Vec3 result{};
    result[axis] = sign * out;
    result[u] = across.x;
    result[v] = across.y;
    return result;
  }
};

void add_smooth_face(Mesh& mesh, const std::vector<Vec3>& corners, const std::vector<Vec3>& normals,
                     MaterialId material) {
  mesh.normals.resize(mesh.positions.size());
  add_face(mesh, corners, material);
  if (mesh.normals.size() < mesh.positions.size())
    mesh.normals.insert(mesh.normals.end(), normals.begin(), normals.end());
}

/// A face and its share of the rounded edges; without `middle`, the edges alone.
void add_side(Mesh& mesh, const RoundedBoxSpec& spec, const Side& side, bool middle) {
  const Vec3 half = spec.size_m / 2.0;
  const Vec3 core = half - spec.radius_m;
  const int steps = spec.radius_m > 0 ? spec.steps : 0;
  const auto cut = [&](int axis, int i) {
    const int out = i <= steps ? steps - i : i - steps - 1;
    return (i <= steps ? -1 : 1) *
           (core[axis] + (out == 0 ? 0 : spec.radius_m * std::tan(pi / 4 * out / steps)));
  };
  for (int i = 0; i <= 2 * steps; ++i) {
    for (int j = 0; j <= 2 * steps; ++j) {
      if (!middle && i == steps && j == steps) continue;
      std::vector<Vec3> corners;
      std::vector<Vec3> normals;
      for (const auto& [di, dj] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
        const Vec3 on_box = side.point({cut(side.u, i + di), cut(side.v, j + dj)}, half[side.axis]);
        const Vec3 inner = glm::clamp(on_box, -core, core);
        normals.push_back(steps == 0 ? side.point(Vec2(0), 1) : glm::normalize(on_box - inner));
        corners.push_back(inner + normals.back() * spec.radius_m);
      }
      add_smooth_face(mesh, corners, normals,
                      side.axis == 1 && side.sign > 0 ? spec.top : spec.material);
    }
  }
}

/// A square of a die's face, with a bowl in its middle if `pips` is given.
void add_pip_square(Mesh& mesh, const Side& side, const Vec2& centre, double half_m, double out_m,
                    MaterialId body, std::optional<MaterialId> pips) {
  constexpr int facets = 16;
  constexpr int rings = 3;
  const double radius_m = 0.74 * half_m;
  const Vec3 normal = side.point(Vec2(0), 1);
  const auto way = [](int i) { return heading(2 * pi * (i % facets) / facets); };
  const auto on_square = [&](int i) {
    return side.point(centre + way(i) * (half_m / std::max(std::abs(way(i).x), std::abs(way(i).y))),
                      out_m);
  };
  const auto in_bowl = [&](int i, int ring) {
    const double share = 1 - 1.0 * ring / rings;
    return side.point(centre + way(i) * (radius_m * share),
                      out_m - 0.45 * radius_m * (1 - share * share));
  };
  const auto bowl_normal = [&](int i, int ring) {
    return glm::normalize(side.point(way(i) * (-0.9 * (1 - 1.0 * ring / rings)), 1));
  };
  for (int i = 0; i < facets; ++i) {
    if (!pips) {
      add_smooth_face(mesh, {on_square(i), on_square(i + 1), side.point(centre, out_m)},
                      {3, normal}, body);
      continue;
    }
    add_smooth_face(mesh, {on_square(i), on_square(i + 1), in_bowl(i + 1, 0), in_bowl(i, 0)},
                    {4, normal}, body);
    for (int r = 0; r < rings; ++r)
      add_smooth_face(mesh,
                      {in_bowl(i, r), in_bowl(i + 1, r), in_bowl(i + 1, r + 1), in_bowl(i, r + 1)},
                      {bowl_normal(i, r), bowl_normal(i + 1, r), bowl_normal(i + 1, r + 1),
                       bowl_normal(i, r + 1)},
                      *pips);
  }
}

}  // namespace

Mesh make_rounded_box(const RoundedBoxSpec& spec) {
  Mesh mesh;
  for (int index = 0; index < 6; ++index) add_side(mesh, spec, Side(index), true);
  return mesh;
}

Mesh make_die(double side_m, MaterialId body, MaterialId pips) {
  // The nine squares of each face, for +X, +Y, +Z, -X, -Y and -Z.
  constexpr std::array<std::string_view, 6> faces{"o...o...o", "....o....", "o.......o",
                                                  "o.o...o.o", "o.oo.oo.o", "o.o.o.o.o"};
  const RoundedBoxSpec spec{Vec3(side_m), 0.13 * side_m, 3, body, body};
  const double half_m = (side_m / 2 - spec.radius_m) / 3;
  Mesh mesh;
  for (int index = 0; index < 6; ++index) {
    add_side(mesh, spec, Side(index), false);
    for (int n = 0; n < 9; ++n) {
      const int row = n / 3;
      add_pip_square(mesh, Side(index), (Vec2(n % 3, row) - 1.0) * (2 * half_m), half_m, side_m / 2,
                     body, faces[index][n] == 'o' ? std::optional(pips) : std::nullopt);
    }
  }
  return mesh;
}

Mesh make_rod(double length_m, double radius_m, MaterialId material) {
  const double half_m = length_m / 2;
  Mesh mesh = make_lathe({{radius_m, -half_m}, {radius_m, half_m}}, 16, material);
  for (const glm::vec3& position : mesh.positions)
    mesh.normals.push_back(glm::normalize(glm::vec3(position.x, 0, position.z)));
  mesh.append(make_lathe({{0, -half_m}, {radius_m, -half_m}}, 16, material));
  mesh.append(make_lathe({{radius_m, half_m}, {0, half_m}}, 16, material));
  mesh.transform({{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}});
  return mesh;
}

void cut_from_trunk(Mesh& mesh, uint64_t seed) {
  Random random(seed);
  const Box box = mesh.bounds();
  int along = 0;
  for (int axis = 1; axis < 3; ++axis) along = box.size()[axis] > box.size()[along] ? axis : along;
  // The pith lies off to one side, and not quite along the board, which draws the rings out into
  // arches.
  const Vec2 way = heading(random.between(0, 2 * pi));
  const Vec3 pith{random.between(-20, 20), way * random.between(0.15, 0.5)};
  const Mat4 tilt =
      glm::rotate(Mat4(1), random.between(0.02, 0.07), Vec3(0, heading(random.between(0, 2 * pi))));
  mesh.grain.clear();
  for (const glm::vec3& position : mesh.positions) {
    const Vec3 own = Vec3(position) - box.centre();
    mesh.grain.emplace_back(
        pith + transformed(tilt, {own[along], own[(along + 1) % 3], own[(along + 2) % 3]}));
  }
}

}  // namespace snag
