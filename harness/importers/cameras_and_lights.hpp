#pragma once

#include "harness/importers/scene_graph.hpp"

namespace snag {

/// Adds whichever of them the node has.
void add_camera_and_light(const SceneNode& node, const Mat4& level_from_node, Level& level);

/// Exporters disagree on units of light by a factor of a thousand, so only proportions are kept.
void even_out_lights(Level& level);

}  // namespace snag
