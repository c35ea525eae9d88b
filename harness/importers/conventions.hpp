#pragma once

#include <set>

// What engines and people mean by the names of nodes. docs/roles.md lists them.

#include "harness/level/level.hpp"

namespace snag {

/// What an engine would do with a node of this name.
struct EngineRule {
  std::optional<Role> role;
  bool solid = false;
  bool whole_subtree = false;
  std::string why;      ///< For the census, where the role is `ignore`.
  bool convex = false;  ///< It collides as its convex hull.
};

[[nodiscard]] EngineRule engine_rule(const std::string& name, const std::string& mesh_name);

/// The role of faces with one of a brush editor's tool textures, such as "common/clip".
[[nodiscard]] std::optional<Role> tool_role(const std::string& material_name);

/// Whether Godot would blend a material of this name, whatever its file says.
[[nodiscard]] bool names_a_blended_material(const std::string& name);

/// The role that a name suggests: that of its last telling word, so "wall_torch" is a prop and
/// "door_frame" is structure. `size_m` is of the node's own mesh, and zero where it has none.
[[nodiscard]] std::optional<Role> usual_role(const std::string& name, const Vec3& size_m);

[[nodiscard]] bool is_spawn_name(const std::string& name);

/// Whether a name has one of the `telling` words, and no others but those and `filler`.
[[nodiscard]] bool says_only(const std::string& name, const std::set<std::string>& telling,
                             const std::set<std::string>& filler);

}  // namespace snag
