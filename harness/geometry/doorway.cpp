#include "harness/geometry/doorway.hpp"

#include "harness/geometry/shapes.hpp"

namespace snag {

Mesh make_door_frame(const DoorwaySpec& spec, MaterialId material) {
  const double inner = spec.width_m / 2;
  const double outer = inner + spec.frame_m;
  const double depth = spec.wall_m / 2 + frame_proud_m;
  Mesh mesh = make_box({{-outer, 0, -depth}, {-inner, spec.height_m, depth}}, material);
  mesh.append(make_box({{inner, 0, -depth}, {outer, spec.height_m, depth}}, material));
  mesh.append(make_box(
      {{-outer, spec.height_m, -depth}, {outer, spec.height_m + spec.frame_m, depth}}, material));
  return mesh;
}

Mesh make_door(const DoorwaySpec& spec, MaterialId leaf, MaterialId fittings) {
  const double edge = spec.width_m / 2;
  Mesh mesh = make_box({{-edge, 0, -0.025}, {edge, spec.height_m, 0.025}}, leaf);
  const double panel = edge - 0.16;
  mesh.append(make_box({{-panel, 1.2, -0.035}, {panel, spec.height_m - 0.18, 0.035}}, leaf));
  mesh.append(make_box({{-edge + 0.04, 0.04, -0.03}, {edge - 0.04, 0.3, 0.03}}, fittings));
  mesh.append(make_box({{edge - 0.13, 0.9, -0.032}, {edge - 0.06, 1.12, 0.032}}, fittings));
  mesh.append(make_box({{edge - 0.24, 1.02, -0.075}, {edge - 0.08, 1.045, 0.075}}, fittings));
  return mesh;
}

}  // namespace snag
