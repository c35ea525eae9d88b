#pragma once

// Finds the nodes that mean something to a player: pickups, ladders, lifts and the like.

#include "harness/importers/scene_graph.hpp"

namespace snag {

/// What a node hands down to its children.
struct Meaning {
  std::optional<Feature::Kind> kind;
  Basis basis = Basis::declared;
  std::optional<size_t> feature;  ///< In Level::features, once a node has taken a shape.
  Box travel;                     ///< How far animations move it, in the level's space.
  bool has_a_body = false;  ///< Below the area that it is in, so it is more than that area's look.

  /// It marks a volume, whatever mesh it was given so that it could be seen in an editor.
  [[nodiscard]] bool hides(const Box& box) const;
  [[nodiscard]] bool gives_way() const;
};

/// Adds a node's feature to the level, or its shape to the feature of an ancestor. `role` is the
/// one that the node itself declares, and `drawn` the bounds of its mesh in the level.
void note_feature(const SceneNode& node, const std::optional<Role>& role, const Box& drawn,
                  bool has_children, const Source& source, Meaning& meaning, Level& level);

}  // namespace snag
