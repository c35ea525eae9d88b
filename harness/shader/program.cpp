#include "harness/shader/program.hpp"

#include <fmt/format.h>

#include "harness/shader/fragment_glsl.hpp"
#include "harness/shader/interface_glsl.hpp"
#include "harness/shader/vertex_glsl.hpp"

namespace snag {

std::string stage_text(std::string_view defines, std::string_view users, std::string_view ours) {
  std::string_view version = "#version 330\n";
  if (users.starts_with("#version")) {
    version = users.substr(0, users.find('\n') + 1);
    users.remove_prefix(version.size());
  }
  return fmt::format("{}#extension GL_ARB_shading_language_420pack : enable\n{}{}{}\n#line 1 0\n{}",
                     version, defines, embedded::interface_glsl, users, ours);
}

ProgramText program_for(const Material& material) {
  const SurfaceShader shader = material.shader.value_or(SurfaceShader());
  std::string defines = fmt::format("#define SNAG_LIGHTS {}\n#define SNAG_CONTACTS {}\n",
                                    lights_a_frame, contacts_a_frame);
  if (material.texture) defines += "#define SNAG_TEXTURED\n";
  if (material.alpha == Alpha::masked) defines += "#define SNAG_MASKED\n";
  if (!shader.code.empty()) defines += "#define SNAG_SURFACE\n";
  if (!shader.vertex_code.empty()) defines += "#define SNAG_PLACE\n";
  return {stage_text(defines, shader.vertex_code, embedded::vertex_glsl),
          stage_text(defines, shader.code, embedded::fragment_glsl)};
}

}  // namespace snag
