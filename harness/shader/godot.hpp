#pragma once

#include "harness/level/material.hpp"

namespace snag {

/// Turns a Godot 4 spatial shader, with its includes in place and no comments, into GLSL that keeps
/// its line numbers. Throws InputError, with the user's file and line, at what is not supported.
[[nodiscard]] SurfaceShader translate_godot(const SurfaceShader& godot);

}  // namespace snag
