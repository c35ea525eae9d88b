#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(BlankMaterial, WhatCannotShowFailsAndGlassDoesNot) {
  const auto with = [](const Material& material, bool has_uvs = true) {
    Level level = box_room();
    level.materials.push_back(material);
    Mesh& mesh =
        add_box(level, "box", box_around(up, 0.3), Role::prop, level.materials.size() - 1).mesh;
    if (!has_uvs) mesh.uvs.clear();
    return against("blank-material", level);
  };
  const auto shader = [](const std::string& code) {
    return Material{.shader = SurfaceShader{{"a.glsl"}, code}};
  };
  const auto picture = std::make_shared<Texture>(0, [] { return Image(2, 2); });
  EXPECT_EQ(with({.opacity = 0.1, .alpha = Alpha::blended}), "");
  EXPECT_EQ(with({.texture = picture}), "");
  EXPECT_EQ(with(shader("void surface(inout Surface s) { if (s.position.y > 1.0) discard; }")), "");
  EXPECT_TRUE(says(with({.opacity = 0.4, .alpha = Alpha::masked}), "wholly transparent"));
  EXPECT_TRUE(says(with({.texture = picture}, false), "never bound"));
  EXPECT_TRUE(
      says(with(shader("void surface(inout Surface s) { if (s.position.y > 0.0) discard; }")),
           "discards them all"));
  EXPECT_TRUE(
      says(with(shader("uniform sampler2D rust; void surface(inout Surface s) {}")), "'rust'"));
}

TEST(BlankMaterial, TexturesThatTheEngineMayProjectAreOneWarning) {
  Level level = box_room();
  for (Part& part : level.parts) {
    level.materials.push_back(
        {.texture = std::make_shared<Texture>(0, [] { return Image(2, 2); })});
    part.mesh.materials.assign(part.mesh.size(), level.materials.size() - 1);
    part.mesh.uvs.clear();
  }
  const Finding finding = only_finding("blank-material", level);
  EXPECT_EQ(finding.severity, Severity::warning);
  EXPECT_EQ(finding.details.at("places"), 6);
}

TEST(BlankMaterial, LetteringBuriedInItsHostFails) {
  Level level = box_room();
  add_box(level, "flap", box_around(up, 0.3));
  Mesh& numeral = add_box(level, "numeral", box_around(up, 0.1), Role::lettering).mesh;
  EXPECT_EQ(only_finding("blank-material", level).parts[0], "numeral");
  numeral.transform(placement({0, 0, 0.205}));
  EXPECT_EQ(against("blank-material", level), "");
}

}  // namespace snag::fixtures
