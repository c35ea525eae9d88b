#pragma once

#include "harness/importers/scene_graph.hpp"

namespace snag {

enum class Character { none, other, player };

/// For each node, whether it is the body of someone who moves about the level, and so is no part of
/// it. Exporters write a character's body as they write a lift's, so one that moves is taken for a
/// character by its name, by the camera or skinned mesh that it carries, or, where it is steered,
/// by having only round shapes, on which nobody could stand.
[[nodiscard]] std::vector<Character> find_characters(const std::vector<SceneNode>& nodes);

}  // namespace snag
