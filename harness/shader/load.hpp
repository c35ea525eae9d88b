#pragma once

#include "harness/core/error.hpp"
#include "harness/core/files.hpp"
#include "harness/level/material.hpp"

namespace snag {

/// Gives `material` the GLSL or Godot shader that is called `name` at `named_at`. It and its
/// includes must lie under `project`. Throws InputError with the user's file and line.
void attach_shader(Material& material, const Source& named_at, const std::string& name,
                   const Path& project);

}  // namespace snag
