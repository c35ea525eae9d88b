#include "harness/shader/godot.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/core/error.hpp"
#include "harness/shader/godot_built_ins_glsl.hpp"

namespace snag {
namespace {

// Every output is used, as the compiler would otherwise drop the work behind it from the count.
constexpr std::string_view fragment_entry = R"(
void surface(inout Surface s) {{
  snag_begin(s.position - snag_eye, s.normal, s.uv);
  VIEW = normalize(-VERTEX);
  FRAGCOORD = gl_FragCoord;
  SCREEN_UV = gl_FragCoord.xy * snag_pixel;
  ALBEDO = vec3(1.0);
  NORMAL_MAP = vec3(0.5, 0.5, 1.0);
  EMISSION = BACKLIGHT = vec3(0.0);
  ALPHA = AO = NORMAL_MAP_DEPTH = 1.0;
  SPECULAR = 0.5;
  METALLIC = RIM = CLEARCOAT = ANISOTROPY = SSS_STRENGTH = 0.0;
  {}
  vec2 bump = (NORMAL_MAP.xy * 2.0 - 1.0) * NORMAL_MAP_DEPTH;
  s.normal = NORMAL + TANGENT * bump.x + BINORMAL * bump.y;
  s.albedo = ALBEDO * AO * (1.0 - 0.3 * METALLIC) + 0.01 * (BACKLIGHT + SPECULAR + RIM + CLEARCOAT + ANISOTROPY + SSS_STRENGTH);
  s.alpha = ALPHA;
  s.roughness = ROUGHNESS;
  s.glow = EMISSION;
}}
)";

constexpr std::string_view vertex_entry = R"(
void place(inout Vertex v) {
  snag_begin(v.position, v.normal, v.uv);
  COLOR.rgb = v.colour;
  vertex();
  v = Vertex(VERTEX, NORMAL, UV, COLOR.rgb);
}
)";

/// The line of the user's that holds `offset`, by the `#line` directives before it.
Source source_at(const SurfaceShader& shader, size_t offset) {
  const size_t directive = shader.code.rfind("#line ", offset);
  const size_t start = shader.code.find('\n', directive) + 1;
  char* rest = nullptr;
  const long line = std::strtol(&shader.code[directive + 6], &rest, 10);
  const size_t file = std::clamp<size_t>(std::strtoul(rest, nullptr, 10), 1, shader.files.size());
  return {shader.files[file - 1],
          static_cast<int>(
              line + std::count(&shader.code[start], &shader.code[std::max(start, offset)], '\n'))};
}

void refuse(const SurfaceShader& shader, const char* pattern, const char* why) {
  std::smatch found;
  if (std::regex_search(shader.code, found, std::regex(pattern)))
    throw InputError(source_at(shader, found.position(1)),
                     fmt::format("'{}' is not supported: {}", found[1].str(), why));
}

/// Replaces each match, keeping its line breaks.
std::string rewrite(const std::string& code, const char* pattern,
                    const std::function<std::string(const std::smatch&)>& with) {
  const std::regex expression(pattern);
  std::string result;
  auto rest = code.cbegin();
  for (std::smatch found; std::regex_search(rest, code.cend(), found, expression);
       rest = found[0].second) {
    std::string text = with(found);
    std::ranges::replace(text, '\n', ' ');
    result += std::string(rest, found[0].first) + text +
              std::string(std::count(found[0].first, found[0].second, '\n'), '\n');
  }
  return result + std::string(rest, code.cend());
}

/// Empties the body of the function `name`, which may use what only its own stage has.
std::string without_body(std::string code, const char* name) {
  std::smatch found;
  if (!std::regex_search(code, found,
                         std::regex(fmt::format(R"(\bvoid\s+{}\s*\(\s*\)\s*\{{)", name))))
    return code;
  bool in_directive = false;
  for (size_t at = found.position() + found.length(), depth = 1; at < code.size(); ++at) {
    if (code[at] == '{') ++depth;
    if (code[at] == '}' && --depth == 0) break;
    in_directive = code[at] == '#' || (in_directive && code[at] != '\n');
    if (code[at] != '\n' && !in_directive) code[at] = ' ';
  }
  return code;
}

}  // namespace

SurfaceShader translate_godot(const SurfaceShader& godot) {
  if (godot.code.find("shader_type") == std::string::npos)
    throw InputError({godot.files[0], 1}, "expected 'shader_type spatial;'");
  refuse(godot, R"(\bshader_type\s+(?!spatial\b)(\w+))", "only spatial shaders are");
  refuse(godot, R"(\bvoid\s+(light)\s*\()", "snag lights every surface itself");
  refuse(godot, R"(\b(hint_screen_texture|hint_depth_texture|hint_normal_roughness_texture)\b)",
         "there is no earlier pass to read");
  refuse(
      godot,
      R"(\b(samplerCube|samplerCubeArray|sampler3D|sampler2DArray|samplerExternalOES|[iu]sampler\w+)\b)",
      "only sampler2D is");
  refuse(godot,
         R"(\b(POSITION|DEPTH|BONE_INDICES|BONE_WEIGHTS|CUSTOM[0-3]|FOG|RADIANCE|IRRADIANCE)\b)",
         "snag has no such built-in");

  std::string code =
      rewrite(godot.code, R"(\b(shader_type|render_mode|stencil_mode|group_uniforms)\b[^;]*;)",
              [](const auto&) { return ""; });
  code = rewrite(
      code,
      R"((?:\b(?:global|instance)\s+)?\buniform\s+([^:=;]+)(?::(?:\([^()]*\)|[^=;(])*)?(=[^;]+)?;)",
      [](const std::smatch& found) { return "uniform " + found[1].str() + found[2].str() + ";"; });
  // Names that are free in Godot, but that GLSL reserves.
  code = rewrite(
      code,
      R"(\b(active|common|external|filter|fixed|half|input|long|output|partition|patch|sample|short)\b)",
      [](const std::smatch& found) { return found.str() + "_"; });
  const auto stage = [&](const char* other, const char* direction) {
    const std::string own =
        rewrite(without_body(code, other), R"(\bvarying\s+(flat\s|smooth\s)?)",
                [&](const std::smatch& found) { return found[1].str() + direction; });
    return std::string(embedded::godot_built_ins_glsl) + own + "#line 1 0\n";
  };
  const auto defines = [&](const char* name) {
    return std::regex_search(code, std::regex(fmt::format(R"(\bvoid\s+{}\s*\()", name)));
  };
  SurfaceShader glsl{godot.files,
                     stage("vertex", defines("vertex") ? "in " : "") +
                         fmt::format(fragment_entry, defines("fragment") ? "fragment();" : "")};
  if (defines("vertex")) {
    // Helpers that only fragment() calls still have to compile here.
    glsl.vertex_code =
        "#define dFdx(x) (x)\n#define dFdy(x) (x)\n#define fwidth(x) (x)\n#define discard\n" +
        stage("fragment", "out ") + std::string(vertex_entry);
  }
  return glsl;
}

}  // namespace snag
