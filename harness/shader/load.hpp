#pragma once

#include "harness/core/files.hpp"
#include "harness/level/level.hpp"
#include "harness/shader/godot.hpp"

namespace snag {

/// Gives `material` the GLSL or Godot shader that is called `name` at `named_at`, with that
/// shader's alpha and cull mode. It and its includes must lie under `project`. `defines` are
/// `#define` lines that come before it. Throws InputError if there is no such file; any other fault
/// becomes the shader's `refusal`.
void attach_shader(Material& material, const Source& named_at, const std::string& name,
                   const Path& project, const std::string& defines = "");

/// Likewise for a Godot shader whose `text` begins at `written_at`. It throws nothing.
void attach_godot_shader(Material& material, const Source& written_at, const std::string& text,
                         const Uniforms& values, const Path& project);

/// To be called once all are attached: turns round the faces whose shader culls their fronts, and
/// warns of each shader that was refused.
void apply_shaders(Level& level);

}  // namespace snag
