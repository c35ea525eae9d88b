#pragma once

#include <set>

#include "harness/importers/gltf_file.hpp"

namespace snag::gltf {

/// Reads collision, as Godot has written it (OMI_collider up to 4.2, then OMI_physics_shape and
/// OMI_physics_body) and as Khronos drafts it (KHR_physics_rigid_bodies).
class Physics {
 public:
  using MeshSource = std::function<std::shared_ptr<const Mesh>(int index)>;

  Physics(const File& file, MeshSource mesh, MaterialId plain, Level& level)
      : file_(file), mesh_(std::move(mesh)), plain_(plain), level_(level) {}

  /// Gives `node` the body and the collider that `from` has. `parent` is null for a root.
  void read(const tinygltf::Node& from, const tinygltf::Node* parent, SceneNode& node);
  /// Whether a collider has taken its shape from this node's mesh.
  [[nodiscard]] bool has_used(int node) const { return used_.contains(node); }

 private:
  struct Shape;

  [[nodiscard]] std::optional<Shape> shape_of(const tinygltf::Node& from) const;
  std::shared_ptr<const Mesh> mesh_of(const Shape& shape);
  /// The meshes of a node and all below it, in its own space.
  std::shared_ptr<const Mesh> gather(int index);

  const File& file_;
  MeshSource mesh_;
  MaterialId plain_;
  Level& level_;
  std::set<int> used_;
  std::map<const tinygltf::Value*, std::shared_ptr<const Mesh>> shapes_;
};

}  // namespace snag::gltf
