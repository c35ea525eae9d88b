#pragma once

#include "harness/level/material.hpp"

namespace snag {

/// Turns a material's preprocessed Godot 4 spatial shader into GLSL that keeps its line numbers,
/// and gives the material that shader's cull mode in place of its own. Returns the fragment code
/// with each uniform that has a default made a constant. Throws InputError, with the user's file
/// and line, for a shader of another type.
std::string translate_godot(SurfaceShader& shader, Material& material);

}  // namespace snag
