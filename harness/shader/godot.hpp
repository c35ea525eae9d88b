#pragma once

#include <map>

#include "harness/level/material.hpp"

namespace snag {

/// What a material sets a shader's uniforms to, by name: the components of each, in order.
using Uniforms = std::map<std::string, std::vector<double>>;

/// Turns a material's preprocessed Godot 4 spatial shader into GLSL that keeps its line numbers,
/// and gives the material that shader's cull mode in place of its own. Returns the fragment code
/// with each uniform that has a value or a default made a constant. Throws InputError, with the
/// user's file and line, for a shader of another type.
std::string translate_godot(SurfaceShader& shader, Material& material, const Uniforms& values = {});

/// The fragment code that translate_godot made, from where the user's own begins. None for a shader
/// that is not Godot's, or was refused.
[[nodiscard]] std::optional<std::string> own_godot_code(const SurfaceShader& shader);

}  // namespace snag
