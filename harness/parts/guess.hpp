#pragma once

// Tells props from structure by their shape and by what is round them.

#include "harness/rays/ray_scene.hpp"

namespace snag {

inline constexpr double hand_m = 0.12;

/// Which of some meshes a drawn face is in, if any.
using MeshOfFace = std::function<std::optional<size_t>(const Face&)>;

/// For each of `meshes`, which are among what is `drawn`: whether it is a prop. A null one is not.
[[nodiscard]] std::vector<bool> guess_props(const RayScene& drawn,
                                            const std::vector<const Mesh*>& meshes,
                                            const MeshOfFace& mesh_of);

}  // namespace snag
