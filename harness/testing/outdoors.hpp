#pragma once

// Ground, and things to dress it with.

#include "harness/geometry/furniture.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/testing/fixtures.hpp"

namespace snag::fixtures {

/// 40 m square, through the origin, and rising by `slope` for each metre along +X.
inline Level hillside(double slope) {
  Level level = empty_level();
  const double y = 20 * slope;
  add_quad(level, "ground", {{-20, -y, 20}, {20, y, 20}, {20, y, -20}, {-20, -y, -20}});
  return level;
}

inline Part& add_placed(Level& level, const std::string& name, Mesh mesh, const Vec3& at) {
  mesh.transform(placement(at));
  return level.parts.emplace_back(Part{.name = name, .mesh = std::move(mesh)});
}

/// Half a ball with no underside, or a whole one, about `middle`. It has no role.
inline Part& add_rock(Level& level, const std::string& name, const Vec3& middle, double radius_m,
                      bool whole = false, MaterialId material = red) {
  std::vector<Vec2> profile;
  for (int i = whole ? -4 : 0; i <= 4; ++i) profile.push_back(heading(i * pi / 8) * radius_m);
  return add_placed(level, name, make_lathe(profile, 12, material), middle);
}

/// A trunk under two open cones, 3 m across and 7 m tall. It has no role.
inline Part& add_fir(Level& level, const std::string& name, const Vec3& foot) {
  Mesh mesh = make_lathe({{0, 0}, {0.2, 0}, {0.1, 5}}, 8, red);
  for (const double y : {2.5, 4.0}) mesh.append(make_lathe({{1.5, y}, {0, y + 3}}, 12, red));
  return add_placed(level, name, mesh, foot);
}

/// A prop, 1.4 by 0.76 by 0.8 m unless it is given another size.
inline Part& add_table(Level& level, const std::string& name, const Vec3& foot,
                       const Vec3& size_m = usual_size_m(Furniture::table)) {
  Mesh mesh = make_furniture({.kind = Furniture::table, .size_m = size_m});
  std::ranges::fill(mesh.materials, red);
  Part& part = add_placed(level, name, mesh, foot);
  part.role = Role::prop;
  return part;
}

/// With all its parts joined into one, called "Mesh", that has no role.
inline Level merged(Level level) {
  Part all{"Mesh"};
  for (const Part& part : level.parts) all.mesh.append(part.mesh);
  level.parts = {all};
  return level;
}

}  // namespace snag::fixtures
