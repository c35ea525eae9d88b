// The shader is compiled under a main() that discards what comes out see-through. If no discard is
// left once constants are folded, then nothing ever is.

#include "harness/shader/see_through.hpp"

#include <fmt/format.h>

#include "harness/shader/compiler.hpp"
#include "harness/shader/program.hpp"

namespace snag {
namespace {

constexpr std::string_view probe = R"(
in vec3 snag_unknowns[6];
out vec4 snag_result;
void main() {{
  Surface s = Surface(snag_unknowns[0], snag_unknowns[1], snag_unknowns[2].xy, snag_unknowns[3],
                      snag_unknowns[4], 1.0, snag_unknowns[2].z, snag_unknowns[5]);
  surface(s);
  {}
  snag_result = vec4(1.0);
}}
)";

constexpr const char* no_discards = "#define discard\n";
constexpr const char* opaque_texels = R"(
vec4 snag_texel(sampler2D picture, vec2 uv) { return vec4(texture(picture, uv).rgb, 1.0); }
#define texture snag_texel
)";

enum class Loss { discarded, faded };

/// `setting` comes before the shader's code.
bool can_be(Loss loss, const SurfaceShader& shader, std::string code, std::string setting) {
  if (loss == Loss::faded) setting += no_discards;
  code.insert(code.find("#line 1 1"), setting);
  const std::string ending =
      fmt::format(probe, loss == Loss::faded ? "#undef discard\nif (s.alpha < 0.99) discard;" : "");
  // The first round leaves conditions constant, and the second takes out what they guard.
  Words words = flatten(flatten(compile(shader, Stage::fragment, stage_text("", code, ending))));
  bool discards = false;
  for_each_instruction(words, [&](spv::Op op, auto) { discards = discards || op == spv::OpKill; });
  return discards;
}

/// Whether only its textures' alpha makes the shader see-through.
bool follows_textures(const SurfaceShader& shader, const std::string& code) {
  try {
    return !can_be(Loss::faded, shader, code, opaque_texels) &&
           !can_be(Loss::discarded, shader, code, opaque_texels);
  } catch (const InputError&) {
    return false;  // It reads textures in other ways too.
  }
}

}  // namespace

void judge_alpha(Material& material, const std::string& code) {
  if (!material.shader) return;
  SurfaceShader& shader = *material.shader;
  const auto mentions = [&](const char* word) { return code.find(word) != std::string::npos; };
  const bool fades = mentions("alpha") && can_be(Loss::faded, shader, code, "");
  if (!fades && !(mentions("discard") && can_be(Loss::discarded, shader, code, ""))) return;
  // Its samplers are given the material's texture, so that can say where.
  shader.see_through = !material.texture || !follows_textures(shader, code);
  if (fades) material.alpha = Alpha::blended;
  if (material.alpha != Alpha::opaque) return;
  material.alpha = Alpha::masked;
  if (shader.see_through) material.cutoff = 0;  // The shader does its own cutting.
}

}  // namespace snag
