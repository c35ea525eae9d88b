#pragma once

#include "harness/core/process.hpp"
#include "harness/importers/godot/project.hpp"

namespace snag::godot {

/// Runs `import` if the project has assets or classes that Godot has not taken in as they now are,
/// or in any case if `anyway`. One process does so at a time. Throws InputError.
void keep_imported(const Project& project, const ProcessSpec& import, bool anyway);

}  // namespace snag::godot
