#pragma once

#include "harness/core/files.hpp"

namespace snag {

/// Writes the add-on for Godot's editor into the project in `folder`, over any earlier version, and
/// enables it. Returns its folder. Throws InputError.
Path install_addon(const Path& folder);

}  // namespace snag
