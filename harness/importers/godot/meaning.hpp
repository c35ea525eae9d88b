#pragma once

// What the nodes of a scene mean to the game. docs/godot.md lists the rules.

#include "harness/importers/godot/variant.hpp"
#include "harness/importers/scene_graph.hpp"

namespace snag::godot {

/// From a node's metadata or, failing that, its groups. Throws InputError for an unknown role.
[[nodiscard]] std::optional<Role> role_of(const Variant& node, const ImportOptions& options);

/// Likewise, for what an area or a marker is.
[[nodiscard]] std::optional<Feature::Kind> kind_of_feature(const Variant& node);

[[nodiscard]] Body body_of(const Variant& node);

/// The body that the player steers, among nodes as census.gd lists them.
[[nodiscard]] std::optional<size_t> find_player(const std::vector<Variant>& nodes);

/// The layers that would stop a player who is not in the scene.
[[nodiscard]] uint32_t likely_mask(const std::vector<Variant>& nodes);

}  // namespace snag::godot
