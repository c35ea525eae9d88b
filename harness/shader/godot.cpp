#include "harness/shader/godot.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/core/text.hpp"
#include "harness/shader/compiler.hpp"
#include "harness/shader/godot_built_ins_glsl.hpp"
#include "harness/shader/godot_syntax.hpp"

namespace snag {
namespace godot {
namespace {

using Declarations = std::vector<Declaration>;

const std::string prelude = "#version 450\n" + std::string(embedded::godot_built_ins_glsl);

// Every output is used, as the compiler would otherwise drop the work behind it from the count.
constexpr std::string_view fragment_entry = R"(
void surface(inout Surface s) {{
  snag_begin(s.position - snag_eye, s.normal, s.uv);
  VIEW = normalize(-VERTEX);
  FRAGCOORD = gl_FragCoord;
  SCREEN_UV = gl_FragCoord.xy * snag_pixel;
  ALBEDO = vec3(1.0);
  NORMAL_MAP = BENT_NORMAL_MAP = vec3(0.5, 0.5, 1.0);
  EMISSION = BACKLIGHT = vec3(0.0);
  ALPHA = AO = NORMAL_MAP_DEPTH = PREMUL_ALPHA_FACTOR = 1.0;
  SPECULAR = 0.5;
  METALLIC = RIM = CLEARCOAT = ANISOTROPY = SSS_STRENGTH = ALPHA_SCISSOR_THRESHOLD = 0.0;
  {}
  vec2 bump = (NORMAL_MAP.xy * 2.0 - 1.0) * NORMAL_MAP_DEPTH;
  s.normal = NORMAL + TANGENT * bump.x + BINORMAL * bump.y;
  s.albedo = ALBEDO * AO * (1.0 - 0.3 * METALLIC) + 0.01 * (BACKLIGHT + SPECULAR + RIM + CLEARCOAT + ANISOTROPY + SSS_STRENGTH);
  s.alpha = ALPHA;
  s.roughness = ROUGHNESS;
  s.glow = EMISSION;
}}
)";

/// Outputs that snag does not draw. Each that a shader names is given a trace in the picture.
constexpr std::array undrawn_outputs{"DEPTH",
                                     "FOG",
                                     "RADIANCE",
                                     "IRRADIANCE",
                                     "LIGHT_VERTEX",
                                     "BENT_NORMAL_MAP",
                                     "SSS_TRANSMITTANCE_COLOR",
                                     "SSS_TRANSMITTANCE_DEPTH",
                                     "SSS_TRANSMITTANCE_BOOST"};

constexpr std::string_view light_entry = R"(
#define SNAG_OWN_LIGHT
vec3 snag_own_light(vec3 to_light, vec3 colour, float share, bool is_sun) {
  LIGHT = to_light;
  LIGHT_COLOR = colour * PI;
  LIGHT_IS_DIRECTIONAL = is_sun;
  ATTENUATION = share;
  DIFFUSE_LIGHT = SPECULAR_LIGHT = vec3(0.0);
  light();
  return DIFFUSE_LIGHT * ALBEDO + SPECULAR_LIGHT;
}
)";

constexpr std::string_view vertex_entry = R"(
void place(inout Vertex v) {{
  snag_begin(v.position, v.normal, v.uv);
  COLOR.rgb = v.colour;
  vertex();
  v = Vertex(VERTEX{}, NORMAL, UV, COLOR.rgb);
}}
)";

/// Names that are free in Godot, but that GLSL or snag's own code has taken.
bool is_taken(const std::string& word) {
  static const std::set<std::string> taken{
      "active",   "asm",      "attribute",  "buffer",    "cast",     "centroid",  "class",
      "coherent", "common",   "double",     "enum",      "extern",   "external",  "filter",
      "fixed",    "goto",     "half",       "inline",    "input",    "interface", "invariant",
      "layout",   "long",     "main",       "namespace", "noinline", "noise1",    "noise2",
      "noise3",   "noise4",   "output",     "partition", "patch",    "place",     "precise",
      "public",   "readonly", "resource",   "restrict",  "sample",   "shared",    "short",
      "sizeof",   "static",   "subroutine", "superp",    "surface",  "template",  "this",
      "typedef",  "union",    "unsigned",   "using",     "volatile", "writeonly", "Surface",
      "Vertex"};
  return taken.contains(word);
}

bool mention(const Declarations& declarations, std::string_view word) {
  return std::ranges::any_of(declarations,
                             [&](const Declaration& one) { return one.mentions(word); });
}

/// A shader's declarations, less what only Godot understands.
class Translation {
 public:
  Translation(const SurfaceShader& shader, const Uniforms& values) : values_(values) {
    Declarations all = declarations_of(shader.code);
    const auto type = std::ranges::find_if(all, [](const Declaration& one) {
      return one.tokens.size() > 1 && one.tokens[0].text == "shader_type";
    });
    if (type == all.end())
      throw InputError({shader.files[0], 1}, "expected 'shader_type spatial;'");
    if (const Token& word = type->tokens[1]; word.text != "spatial")
      throw InputError(source_at(shader, word.file, word.line),
                       fmt::format("'{}' is not supported: only spatial shaders are", word.text));
    for (Declaration& one : all) add(std::move(one));
  }

  [[nodiscard]] bool has_mode(const char* mode) const { return modes_.contains(mode); }

  /// Empty if it has no vertex().
  [[nodiscard]] std::string vertex_code() const {
    if (!defines("vertex")) return "";
    // Under this mode, the shader leaves its vertex in the view's space.
    return stage({"vertex"}, "out", false) +
           fmt::format(vertex_entry, has_mode("skip_vertex_transform") ? " + snag_eye" : "");
  }

  [[nodiscard]] std::string fragment_code(bool with_constant_defaults) const {
    const Declarations used = used_by(declarations_, {"fragment"});
    std::string steps = defines("fragment") ? "fragment();" : "";
    // What the vertices hold is not known in advance.
    if (with_constant_defaults) steps.insert(0, "COLOR = vec4(s.albedo, s.roughness);");
    if (mention(used, "ALPHA_SCISSOR_THRESHOLD"))
      steps += "if (ALPHA < ALPHA_SCISSOR_THRESHOLD) discard; ALPHA = 1.0;";
    // Each of these shows what is behind the surface, which half alpha stands in for.
    if (has_mode("blend_add") || has_mode("blend_sub") || has_mode("blend_mul") ||
        has_mode("shadow_to_opacity") ||
        std::ranges::any_of(
            screens_, [&](const std::string& name) { return mention(functions_of(used), name); }))
      steps += "ALPHA *= 0.5;";
    for (const char* output : undrawn_outputs) {
      if (mention(used, output))
        steps += fmt::format("EMISSION.r += 1e-6 * min(length({}), 1.0);", output);
    }
    return stage({"fragment", "light"}, "in", with_constant_defaults) +
           fmt::format(fragment_entry, steps) + std::string(defines("light") ? light_entry : "");
  }

 private:
  static Declarations functions_of(Declarations declarations) {
    std::erase_if(declarations, [](const Declaration& one) { return one.function.empty(); });
    return declarations;
  }

  [[nodiscard]] bool defines(const char* function) const {
    return std::ranges::count(declarations_, function, &Declaration::function) > 0;
  }

  void add(Declaration one) {
    static const std::set<std::string> settings{"shader_type", "render_mode", "stencil_mode",
                                                "group_uniforms", ";"};
    std::vector<Token>& tokens = one.tokens;
    if (tokens[0].text == "render_mode") {
      for (const Token& token : tokens) modes_.insert(token.text);
    }
    if (settings.contains(tokens[0].text)) return;
    for (Token& token : tokens) {
      if (is_taken(token.text)) token.text += '_';
      if (token.text == "samplerExternalOES") token.text = "sampler2D";
    }
    if (is_taken(one.function)) one.function += '_';
    if (tokens.size() > 1 && tokens[1].text == "uniform")
      tokens.erase(tokens.begin());  // Its scope.
    if (tokens[0].text == "uniform") ease_uniform(one);
    declarations_.push_back(std::move(one));
  }

  /// Takes out its hints, and gives a sampler its texture unit.
  void ease_uniform(Declaration& one) {
    std::vector<Token>& tokens = one.tokens;
    const auto ends_hints = [](const Token& token) {
      return token.text == "=" || token.text == ";";
    };
    const auto end = std::ranges::find_if(tokens, ends_hints);
    const auto hints = std::ranges::find(tokens.begin(), end, ":", &Token::text);
    const bool is_screen = one.mentions("hint_screen_texture");
    const bool is_a_pass = is_screen || one.mentions("hint_depth_texture") ||
                           one.mentions("hint_normal_roughness_texture");
    if (is_screen) screens_.push_back(std::prev(hints)->text);
    tokens.erase(hints, end);
    set_uniform(tokens);
    const auto type = std::ranges::find_if(tokens, [](const Token& token) {
      return matches_any({"sampler[23]D*", "[iu]sampler[23]D*", "samplerCube*"}, token.text);
    });
    // Samplers of two types may not share a unit. Those that are left unbound read black.
    if (type == tokens.end() || type - tokens.begin() > 2 ||
        (type->text == "sampler2D" && !is_a_pass))
      return;
    const auto bracket = std::ranges::find(tokens, "[", &Token::text);
    // An array takes a unit for each element, so shares them with no other.
    const int length =
        tokens.end() - bracket > 1 ? std::clamp(std::atoi(bracket[1].text.c_str()), 1, 64) : 0;
    const auto [unit, is_new] = units_.try_emplace(type->text, next_unit_);
    tokens[0].text =
        fmt::format("layout(binding = {}) uniform", length > 0 ? next_unit_ : unit->second);
    next_unit_ += std::max(length, is_new ? 1 : 0);
  }

  /// Puts the material's value, if it has one that fits, in place of the default.
  void set_uniform(std::vector<Token>& tokens) const {
    static const std::set<std::string> precisions{"lowp", "mediump", "highp"};
    const auto end = std::min(std::ranges::find(tokens, "=", &Token::text), tokens.end() - 1);
    if (end - tokens.begin() < 3) return;
    const std::string type = tokens[precisions.contains(tokens[1].text) ? 2 : 1].text;
    const auto bracket = std::ranges::find(tokens.begin(), end, "[", &Token::text);
    const bool is_array = end - bracket >= 3;
    const Token& name = is_array && end[-1].text == "]" ? bracket[-1] : end[-1];
    const auto value = values_.find(name.text);
    const size_t side = std::isdigit(type.back()) != 0 ? type.back() - '0' : 1;
    const size_t each = type.starts_with("mat") ? side * side : side;
    const size_t count = is_array ? std::clamp(std::atoi(bracket[1].text.c_str()), 0, 1024) : 1;
    if (value == values_.end() || each * count == 0) return;
    std::vector<double> numbers = value->second;
    numbers.resize(each * count);  // A colour has an alpha to spare, and an array may be short.
    std::vector<std::string> items;
    for (size_t i = 0; i < numbers.size(); i += each)
      items.push_back(fmt::format(
          "{}({:#.9g})", type, fmt::join(numbers.begin() + i, numbers.begin() + i + each, ", ")));
    Token token = name;
    tokens.erase(end, tokens.end());
    for (const std::string& text :
         {std::string("="),
          is_array ? fmt::format("{}[]({})", type, fmt::join(items, ", ")) : items[0],
          std::string(";")}) {
      token.text = text;
      tokens.push_back(token);
    }
  }

  [[nodiscard]] std::string stage(const std::vector<std::string>& entries, const char* direction,
                                  bool with_constant_defaults) const {
    const Declarations by_vertex = functions_of(used_by(declarations_, {"vertex"}));
    Declarations used = used_by(declarations_, entries);
    for (Declaration& one : used) {
      std::string& first = one.tokens[0].text;
      if (first == "uniform" && with_constant_defaults && one.mentions("=")) first = "const";
      if (first == "varying") ease_varying(one, by_vertex, direction);
    }
    return prelude + text_of(used);
  }

  /// One that vertex() has no hand in goes from fragment() to light(), and is a plain variable.
  static void ease_varying(Declaration& one, const Declarations& by_vertex, const char* direction) {
    static const std::set<std::string> smooth{"float", "vec2", "vec3", "vec4",
                                              "mat2",  "mat3", "mat4"};
    const bool is_flat =
        one.mentions("flat") ||
        std::ranges::none_of(smooth, [&](const auto& type) { return one.mentions(type); });
    std::erase_if(one.tokens, [](const Token& token) {
      return token.text == "flat" || token.text == "smooth";
    });
    // Its name is the last word outside square brackets.
    std::string name;
    int depth = 0;
    for (const Token& token : one.tokens) {
      if (token.text == "[") ++depth;
      if (depth == 0 && token.text != ";") name = token.text;
      if (token.text == "]") --depth;
    }
    one.tokens[0].text =
        mention(by_vertex, name) ? std::string(is_flat ? "flat " : "") + direction : "";
  }

  const Uniforms& values_;
  Declarations declarations_;
  std::set<std::string> modes_;
  std::vector<std::string> screens_;  ///< The samplers that hold what has been drawn so far.
  std::map<std::string, int> units_;  ///< By the type of sampler.
  int next_unit_ = 2;                 ///< After the material's texture and the shadow map.
};

}  // namespace
}  // namespace godot

std::string translate_godot(SurfaceShader& shader, Material& material, const Uniforms& values) {
  const godot::Translation translation(shader, values);
  material.double_sided = translation.has_mode("cull_disabled");
  shader.culls_front = translation.has_mode("cull_front");
  shader.code = translation.fragment_code(false);
  shader.vertex_code = translation.vertex_code();
  return translation.fragment_code(true);
}

std::optional<std::string> own_godot_code(const SurfaceShader& shader) {
  if (!shader.code.starts_with(godot::prelude)) return std::nullopt;
  return shader.code.substr(godot::prelude.size());
}

}  // namespace snag
