#include "harness/geometry/furniture.hpp"

#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

/// Upright posts `side` thick in the four corners of `box`.
void add_posts(Mesh& mesh, const Box& box, double side, MaterialId material) {
  for (const double x : {box.min.x, box.max.x - side}) {
    for (const double z : {box.min.z, box.max.z - side})
      mesh.append(make_box({{x, box.min.y, z}, {x + side, box.max.y, z + side}}, material));
  }
}

Box layer(const Box& box, double inset, double low_y, double high_y) {
  return {{box.min.x + inset, low_y, box.min.z + inset},
          {box.max.x - inset, high_y, box.max.z - inset}};
}

Mesh make_shelf(const Box& box, const FurnitureSpec& spec) {
  Mesh mesh;
  add_posts(mesh, box, 0.05, spec.metal);
  const int bays = std::max(1, round_to_int(box.max.y / 0.45));
  for (int i = 0; i <= bays; ++i) {
    const double y = std::lerp(0.1, box.max.y - 0.02, static_cast<double>(i) / bays);
    mesh.append(make_box(layer(box, 0.01, y - 0.035, y), spec.wood));
  }
  return mesh;
}

Mesh make_table(const Box& box, const FurnitureSpec& spec) {
  const double underside_y = box.max.y - 0.05;
  Mesh mesh = make_box(layer(box, 0, underside_y, box.max.y), spec.wood);
  add_posts(mesh, layer(box, 0.03, 0, underside_y), 0.06, spec.metal);
  mesh.append(make_box(layer(box, 0.045, underside_y - 0.07, underside_y), spec.metal));
  return mesh;
}

Mesh make_crate(const Box& box, const FurnitureSpec& spec) {
  constexpr double batten = 0.07;
  Mesh mesh = make_box(layer(box, 0.02, batten, box.max.y - batten), spec.wood);
  add_posts(mesh, layer(box, 0, batten, box.max.y - batten), batten, spec.wood);
  mesh.append(make_box(layer(box, 0, 0, batten), spec.wood));
  mesh.append(make_box(layer(box, 0, box.max.y - batten, box.max.y), spec.wood));
  return mesh;
}

Mesh make_vat(const FurnitureSpec& spec) {
  constexpr int facets = 24;
  Mesh mesh =
      make_lathe({{0, 0}, {0.48, 0}, {0.48, 0.86}, {0.3, 0.95}, {0.12, 0.97}, {0.12, 1}, {0, 1}},
                 facets, spec.paint);
  for (const double y : {0.04, 0.42, 0.8})
    mesh.append(
        make_lathe({{0.47, y}, {0.5, y}, {0.5, y + 0.035}, {0.47, y + 0.035}}, facets, spec.metal));
  Mat4 scale(1);
  for (int axis = 0; axis < 3; ++axis) scale[axis][axis] = spec.size_m[axis];
  mesh.transform(scale);
  return mesh;
}

}  // namespace

Vec3 usual_size_m(Furniture kind) {
  static constexpr std::array<Vec3, 5> sizes{
      {{1.6, 1.9, 0.45}, {1.4, 0.76, 0.8}, {1.4, 0.45, 0.4}, {0.8, 0.8, 0.8}, {1.5, 2.0, 1.5}}};
  return sizes[static_cast<size_t>(kind)];
}

Mesh make_furniture(const FurnitureSpec& spec) {
  const Vec3 half = spec.size_m / 2.0;
  const Box box{{-half.x, 0, -half.z}, {half.x, spec.size_m.y, half.z}};
  switch (spec.kind) {
    case Furniture::shelf:
      return make_shelf(box, spec);
    case Furniture::table:
    case Furniture::bench:
      return make_table(box, spec);
    case Furniture::crate:
      return make_crate(box, spec);
    case Furniture::vat:
      break;
  }
  return make_vat(spec);
}

}  // namespace snag
