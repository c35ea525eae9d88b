#pragma once

#include "harness/level/material.hpp"

namespace snag {

inline constexpr int lights_a_frame = 6;
inline constexpr int contacts_a_frame = 16;

struct ProgramText {
  std::string vertex;
  std::string fragment;
};

/// One stage: a user's code, which may begin with the `#version` that it needs, and then snag's.
[[nodiscard]] std::string stage_text(std::string_view defines, std::string_view users,
                                     std::string_view ours);

/// The whole of the GLSL that draws `material`, its surface shader included.
[[nodiscard]] ProgramText program_for(const Material& material);

/// The shade that the program gives a surface which sends this much light to the eye.
[[nodiscard]] inline Vec3 tone_mapped(const Vec3& light) {
  return glm::sqrt(1.0 - glm::exp2(-2.0 * light));
}

}  // namespace snag
