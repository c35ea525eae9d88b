#pragma once

#include "harness/level/material.hpp"

namespace snag {

/// Sets a material's alpha mode, and its shader's `see_through`, from what that shader can do to an
/// opaque fragment. `code` is the shader's, with whatever is known of its uniforms made constant.
void judge_alpha(Material& material, const std::string& code);

}  // namespace snag
