#include "harness/level/cover.hpp"
#include "harness/render/studio.hpp"
#include "harness/shader/load.hpp"
#include "harness/shader/operations.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

Material with_shader(Material material, const std::string& name, const std::string& code) {
  const Project project;
  project.write("project.godot", "");
  project.write(
      "lib/noise.gdshaderinc",
      "// A comment; with a uniform in it.\nfloat wave(float x) {\n  return sin(x);\n}\n");
  project.write("shaders/" + name, code);
  attach_shader(material, {(project / "snag.toml").string()}, "shaders/" + name, project / "");
  return material;
}

Material material_from(const std::string& name, const std::string& code) {
  Material material = with_shader({}, name, code);
  if (const std::string cause = material.shader.value_or(SurfaceShader()).refusal; !cause.empty())
    throw InputError(cause);
  return material;
}

Material spatial(const std::string& code) {
  return material_from("a.gdshader", "shader_type spatial;\n" + code);
}

/// The middle of a picture of ROOM, made of `material`.
Pixel seen_in(const Material& material) {
  Level level = box_room();
  level.materials[grey] = material;
  const Survey survey(level);
  return Studio(survey).photograph(camera_towards("", up, {2, 1, 0})).at(320, 180);
}

}  // namespace

TEST(Operations, LoopsAreUnrolledAndSinWeighsThirty) {
  const auto count = [](int octaves) {
    return count_operations(
               material_from("a.glsl", "void surface(inout Surface s) { for (int i = 0; i < " +
                                           std::to_string(octaves) +
                                           "; ++i) s.roughness = sin(s.roughness); }"))
        .operations;
  };
  EXPECT_EQ(count(5) - count(2), 90);
}

TEST(Godot, UniformsVaryingsIncludesAndBothStagesAreReadAndDrawn) {
  const Material material = material_from("a.gdshader", R"(shader_type spatial;
render_mode cull_back, diffuse_burley;
#include "res://lib/noise.gdshaderinc"
group_uniforms look;
uniform vec4 tint : source_color = vec4(0.0, 0.8, 0.0, 1.0);
uniform float sway : hint_range(0.0, 1.0, 0.1) = 0;
uniform sampler2D detail : filter_linear_mipmap, repeat_enable;
varying flat float height;
void vertex() { height = (MODEL_MATRIX * vec4(VERTEX, 1.0)).y; VERTEX.x += sway * TIME; }
void fragment() {
  ALBEDO = tint.rgb * (1.0 + 0.01 * wave(height + UV.x));
  ROUGHNESS = 0.9 + 0.1 * texture(detail, UV).r;
  if (FRAGCOORD.x < 0.0) { discard; }
})");
  const OperationCount count = count_operations(material);
  ASSERT_EQ(count.costly.size(), 2U);
  EXPECT_TRUE(says(count.costly[0].function + count.costly[0].source.text(), "a.gdshader:12"));
  EXPECT_TRUE(says(count.costly[1].source.text(), "noise.gdshaderinc:3"));
  const Pixel middle = seen_in(material);
  EXPECT_GT(middle.g, middle.r + 80);
}

TEST(Godot, WhatIsNotSupportedIsNamedWithItsLine) {
  const auto reading = [](const std::string& code) {
    return refusal([&] { material_from("a.gdshader", code); });
  };
  EXPECT_TRUE(
      says(reading("shader_type canvas_item;"), "a.gdshader:1: 'canvas_item' is not supported"));
  EXPECT_TRUE(says(reading("shader_type spatial;\n\n#include \"gone.gdshaderinc\""),
                   "shaders/a.gdshader:3: shaders/gone.gdshaderinc: cannot read it"));
  EXPECT_TRUE(says(reading("#include \"../../a.gdshaderinc\""), "outside the project"));
  EXPECT_TRUE(
      says(reading("shader_type spatial;\n#error not yet"), "a.gdshader:2: '#error' : not yet"));
  EXPECT_TRUE(says(refusal([] { material_from("a.glsl", "#include \"a.glsl\""); }), "too deeply"));
  EXPECT_TRUE(says(reading("shader_type spatial;\nuniform float a\n: hint_range(0, 1);\nvoid "
                           "fragment() { ALBEDO = b; }"),
                   "a.gdshader:4: 'b'"));
}

TEST(Godot, ThePreprocessorRunsFirst) {
  const Material material = spatial(R"(#define DEPTH 0.25
#define SCALED(x) \
  (x * DEPTH)
#include "res://lib/noise.gdshaderinc"
#include "../lib/noise.gdshaderinc"
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY || defined(TOON)
#include "gone.gdshaderinc"
render_mode cull_disabled;
void light() { not even GLSL }
#endif
uniform int mode : hint_enum("a; b", "c") = 0;
void fragment() { ALBEDO = vec3(SCALED(cos(UV.x))); })");
  EXPECT_FALSE(material.double_sided);
  EXPECT_EQ(count_operations(material).costly.at(0).source.line, 13);
}

TEST(Godot, WhatItsManualListsIsCountedAndDrawn) {
  const Material material = spatial(R"(
uniform sampler2D depths : hint_depth_texture, filter_nearest;
uniform sampler2D normals : hint_normal_roughness_texture;
uniform sampler2DArray layers; uniform sampler3D cloud; uniform samplerCube sky; uniform usampler2D ids;
global uniform float shared; instance uniform float buffer = 1.0;
varying int layer; varying float gloss;
float edge(float x) { if (x > 9.0) { return dFdxFine(x); } return fwidth(x); }
void vertex() {
  layer = int(CUSTOM0.x) + int(BONE_INDICES.x);
  NORMAL = MODELVIEW_NORMAL_MATRIX * NORMAL;
  POSITION = MAIN_CAM_INV_VIEW_MATRIX * vec4(NODE_POSITION_VIEW, CLIP_SPACE_FAR);
}
void fragment() {
  vec4 sum = textureGather(depths, SCREEN_UV) + texture(normals, SCREEN_UV) + texture(cloud, VERTEX)
      + texture(layers, vec3(UV, float(layer))) + texture(sky, VIEW) + vec4(texture(ids, UV));
  gloss = fma(sum.r, 0.001, shared + buffer) + 0.001 * edge(UV.x);
  DEPTH = sin(FRAGCOORD.z);
  FOG = RADIANCE = IRRADIANCE = vec4(0.0);
}
void light() { DIFFUSE_LIGHT += vec3(0.0, 5.0, 0.0) * pow(ATTENUATION, 0.1) * gloss; })");
  std::map<std::string, int> calls;
  for (const CostlyCall& call : count_operations(material).costly)
    calls[call.function] += call.calls;
  EXPECT_EQ(calls, (std::map<std::string, int>{{"pow", 6}, {"sin", 1}, {"texture", 6}}));
  const Pixel middle = seen_in(material);
  EXPECT_GT(middle.g, middle.r + 80);
}

TEST(Shaders, OneThatCanLetLightThroughHidesNoSky) {
  for (const char* code :
       {"void fragment() { ALPHA = 0.5; }", "void fragment() { if (UV.x > 0.5) discard; }",
        "void fragment() { ALPHA = COLOR.a; ALPHA_SCISSOR_THRESHOLD = 0.5; }",
        "render_mode blend_add;", "uniform float a; void fragment() { ALPHA = a; }",
        "uniform sampler2D s:hint_screen_texture; void fragment(){ALBEDO=texture(s, UV).rgb;}"})
    EXPECT_TRUE(is_taken_as_clear(spatial(code))) << code;
  for (const char* code : {"", "void fragment() { ALPHA = 1.0; }",
                           "uniform vec4 tint = vec4(1.0); void fragment() { ALPHA = tint.a; }",
                           "uniform bool cut = false; void fragment() { if (cut) { discard; } }",
                           "void fragment() { ALPHA = 0.8; ALPHA_SCISSOR_THRESHOLD = 0.5; }"})
    EXPECT_EQ(spatial(code).alpha, Alpha::opaque) << code;
  EXPECT_TRUE(is_taken_as_clear(
      material_from("a.glsl", "void surface(inout Surface s) { s.alpha *= 0.5; }")));
  EXPECT_EQ(material_from("a.glsl", "void surface(inout Surface s) { s.albedo *= s.alpha; }").alpha,
            Alpha::opaque);
}

TEST(Shaders, AlphaFromATextureIsLeftToTheMaterialsOwn) {
  const auto reading = [](const std::string& channel) {
    return with_shader({.texture = std::make_shared<Texture>(0, [] { return Image(1, 1); })},
                       "a.gdshader",
                       "shader_type spatial; uniform sampler2D t;"
                       "void fragment() { ALPHA = texture(t, UV)." +
                           channel + "; }");
  };
  EXPECT_EQ(reading("a").alpha, Alpha::blended);
  EXPECT_FALSE(is_taken_as_clear(reading("a")));
  EXPECT_TRUE(is_taken_as_clear(reading("r")));
}

TEST(Godot, ItsCullModeReplacesTheMaterials) {
  const auto sky_with = [](const std::string& mode, bool flipped) {
    Level level = box_room();
    level.materials[red] = with_shader({.double_sided = true}, "a.gdshader",
                                       "shader_type spatial; render_mode " + mode + ";");
    Mesh& wall = part_named(level, "wall/east").mesh;
    wall.materials.assign(wall.size(), red);
    if (flipped) wall.flip();
    apply_shaders(level);
    return against("sky", level);
  };
  EXPECT_EQ(sky_with("cull_disabled", true), "");
  EXPECT_EQ(sky_with("cull_front", true), "");
  EXPECT_TRUE(says(sky_with("cull_front", false), "flipped"));
  EXPECT_TRUE(says(sky_with("unshaded", true), "flipped"));
}

TEST(Shaders, OneThatIsRefusedOrNeverEndsCostsOnlyItsOwnCheck) {
  const Project project;
  project.write("a.plan.toml", room_plan +
                                   "material.floor.shader = 'a.gdshader'\n"
                                   "material.ceiling.shader = 'b.glsl'");
  project.write("a.gdshader", "shader_type spatial;\nvoid fragment() { ALBEDO = oops; }");
  project.write("b.glsl", "void surface(inout Surface s) {}");
  EXPECT_TRUE(says(project.expect(0, "snag check $PWD/a.plan.toml --skip shader-cost"),
                   "a shader is left out: a.gdshader:2: 'oops'"));
  project.write("b.glsl",
                "void surface(inout Surface s) { while (s.roughness > 0.0) "
                "s.albedo = sin(s.albedo + s.position); }");
  project.expect(2, "snag check a.plan.toml");
  const SceneResult scene = project.results().scenes.at(0);
  EXPECT_TRUE(project.has("snag-report/" + scene.sheet) && !scene.sheet.empty());
  for (const CheckResult& check : scene.checks)
    EXPECT_EQ(check.status == Status::error, check.id == "shader-cost") << check.id;
}

}  // namespace snag::fixtures
