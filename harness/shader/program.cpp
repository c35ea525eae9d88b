#include "harness/shader/program.hpp"

#include <fmt/format.h>

#include "harness/shader/fragment_glsl.hpp"
#include "harness/shader/interface_glsl.hpp"
#include "harness/shader/vertex_glsl.hpp"

namespace snag {

ProgramText program_for(const Material& material) {
  const SurfaceShader shader = material.shader.value_or(SurfaceShader());
  std::string head = fmt::format(
      "#version 330\n#extension GL_ARB_shading_language_420pack : enable\n#define SNAG_LIGHTS "
      "{}\n#define SNAG_CONTACTS {}\n",
      lights_a_frame, contacts_a_frame);
  if (material.texture) head += "#define SNAG_TEXTURED\n";
  if (material.alpha == Alpha::masked) head += "#define SNAG_MASKED\n";
  if (!shader.code.empty()) head += "#define SNAG_SURFACE\n";
  if (!shader.vertex_code.empty()) head += "#define SNAG_PLACE\n";
  const auto stage = [&](const std::string& users, std::string_view ours) {
    return fmt::format("{}{}{}\n#line 1 0\n{}", head, embedded::interface_glsl, users, ours);
  };
  return {stage(shader.vertex_code, embedded::vertex_glsl),
          stage(shader.code, embedded::fragment_glsl)};
}

}  // namespace snag
