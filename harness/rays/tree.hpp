#pragma once

#include <memory>
#include <span>

#include "harness/rays/embree.hpp"
#include "harness/rays/ray_scene.hpp"

namespace snag::embree {

/// Indexed triangles, as Embree reads them.
struct Triangles {
  explicit Triangles(std::span<const Face> faces);

  std::vector<glm::vec3> positions;
  std::vector<glm::uvec3> corners;

  bool operator==(const Triangles&) const = default;
};

/// A committed, robust Embree scene, whose primitives are numbered as its triangles are.
class Tree {
 public:
  explicit Tree(Triangles triangles);

  [[nodiscard]] const Triangles& triangles() const { return triangles_; }
  [[nodiscard]] RTCScene scene() const { return scene_.get(); }

 private:
  Triangles triangles_;
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
};

/// Builds one only if none over the same triangles is in use, or was the last to be asked for.
/// What is drawn, what hides the void and what collides are often all the same.
[[nodiscard]] std::shared_ptr<const Tree> tree_over(std::span<const Face> faces);

}  // namespace snag::embree
