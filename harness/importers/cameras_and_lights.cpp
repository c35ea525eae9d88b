#include "harness/importers/cameras_and_lights.hpp"

namespace snag {

void add_camera_and_light(const SceneNode& node, const Mat4& level_from_node, Level& level) {
  const Vec3 position = level_from_node[3];
  const Vec3 forward = -glm::normalize(Vec3(level_from_node[2]));
  if (!std::isfinite(glm::length(position + forward))) {
    level.omit("cameras and lights", "they point nowhere", node.camera || node.light ? 1 : 0);
    return;
  }
  if (auto camera = node.camera) {
    camera->caption = node.name;
    camera->position = position;
    camera->forward = forward;
    camera->top = glm::normalize(Vec3(level_from_node[1]));
    if (camera->half_height_m) *camera->half_height_m *= level.space.metres_per_unit;
    level.cameras.push_back(*camera);
  }
  if (auto light = node.light) {
    light->position = position;
    if (light->direction) light->direction = forward;
    level.lights.push_back(*light);
  }
}

void even_out_lights(Level& level) {
  std::array<double, 2> brightest{1e-9, 1e-9};
  for (const Light& light : level.lights) {
    double& most = brightest[light.direction ? 1 : 0];
    most = std::max({most, light.colour.x, light.colour.y, light.colour.z});
  }
  for (Light& light : level.lights)
    light.colour *= light.direction ? 0.7 / brightest[1] : 5 / brightest[0];
}

}  // namespace snag
