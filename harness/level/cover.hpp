#pragma once

// Where a drawn face hides what lies behind it. As in glTF, that is decided for each fragment, from
// the material's opacity, the vertices' alpha and the texture's.

#include "harness/level/material.hpp"
#include "harness/level/mesh.hpp"

namespace snag {

enum class Cover {
  opaque,
  patchy,  ///< It may be see-through in places; is_clear_at says where.
  clear,
};

/// Where a material's shader decides what is see-through, or its picture is lost, there is no
/// telling the places, so it counts as clear all over.
[[nodiscard]] bool is_taken_as_clear(const Material& material);

/// Decodes the material's texture only if the answer hangs on it.
[[nodiscard]] Cover cover_of(const Material& material, const Mesh& mesh, size_t triangle);

/// The pixel of a material's texture, which it must have, at these coordinates.
[[nodiscard]] Pixel texel_at(const Material& material, const Vec2& uv);

/// For the point of a patchy triangle at which its corners have these weights.
[[nodiscard]] bool is_clear_at(const Material& material, const Mesh& mesh, size_t triangle,
                               const Vec3& weights);

}  // namespace snag
