#pragma once

#include "harness/core/files.hpp"
#include "harness/level/material.hpp"

namespace snag {

[[nodiscard]] inline bool is_godot_shader(const Path& file) {
  return file.extension() == ".gdshader";
}

/// A shader with its includes in place, its macros expanded and its comments and false branches
/// gone. `defines` are `#define` lines that come before it. Includes must lie under `project`.
/// Throws InputError with the user's file and line.
[[nodiscard]] SurfaceShader preprocess(const Path& file, const Path& project,
                                       const std::string& defines);

/// Likewise for a Godot shader whose `text` begins at `written_at`, which may be within a scene.
[[nodiscard]] SurfaceShader preprocess_godot(const Source& written_at, const std::string& text,
                                             const Path& project);

}  // namespace snag
