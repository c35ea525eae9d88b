#include "harness/render/studio.hpp"
#include "harness/shader/load.hpp"
#include "harness/shader/operations.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

Material material_from(const std::string& name, const std::string& code) {
  const Project project;
  project.write("project.godot", "");
  project.write(
      "lib/noise.gdshaderinc",
      "// A comment; with a uniform in it.\nfloat wave(float x) {\n  return sin(x);\n}\n");
  project.write("shaders/" + name, code);
  Material material;
  attach_shader(material, {(project / "snag.toml").string()}, "shaders/" + name, project / "");
  check_compiles(material);
  return material;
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
  Level level = box_room();
  level.materials[grey] = material;
  const Survey survey(level);
  const Pixel middle = Studio(survey).photograph(camera_towards("", up, {2, 1, 0})).at(320, 180);
  EXPECT_GT(middle.g, middle.r + 80);
}

TEST(Godot, WhatIsNotSupportedIsNamedWithItsLine) {
  const auto reading = [](const std::string& code) {
    return refusal([&] { material_from("a.gdshader", code); });
  };
  EXPECT_TRUE(
      says(reading("shader_type canvas_item;"), "a.gdshader:1: 'canvas_item' is not supported"));
  EXPECT_TRUE(says(reading("shader_type spatial;\n\nvoid light() {}"),
                   "a.gdshader:3: 'light' is not supported"));
  EXPECT_TRUE(says(reading("shader_type spatial;\nuniform float a\n: hint_range(0, 1);\nvoid "
                           "fragment() { ALBEDO = b; }"),
                   "a.gdshader:4: 'b'"));
}

}  // namespace snag::fixtures
