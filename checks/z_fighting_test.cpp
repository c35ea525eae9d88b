#include "harness/exporter/glb.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

Level with_mat(double x, double y, MaterialId material) {
  Level level = box_room();
  add_quad(level, "mat", {{x, y, 1}, {x + 1, y, 1}, {x + 1, y, 0}, {x, y, 0}}, material);
  return level;
}

}  // namespace

TEST(ZFighting, AQuadOfAnotherColourOnTheFloorGivesItsAreaAndBothParts) {
  const Finding finding = only_finding("z-fighting", with_mat(0, 0, red));
  EXPECT_NEAR(finding.measured, 1, 1e-4);
  EXPECT_EQ(finding.parts, (std::vector<std::string>{"mat", "floor"}));
}

TEST(ZFighting, LookAlikesPass) {
  EXPECT_EQ(against("z-fighting", with_mat(0, 0, grey)), "") << "the same colour";
  EXPECT_EQ(against("z-fighting", with_mat(0, 0.0004, red)), "") << "proud by 0.4 mm";
  EXPECT_EQ(against("z-fighting", with_mat(2, 0, red)), "") << "a shared edge";
  Level level = with_mat(0, 0, red);
  add_box(level, "pier", {{-0.1, 0, -0.1}, {1.1, 3, 1.1}}, Role::structure, grey);
  add_box(level, "crate", {{-1.5, 0, -1.5}, {-1, 0.5, -1}}, Role::prop, two_sided);
  EXPECT_EQ(against("z-fighting", level), "") << "buried in a wall, and under a crate";
}

TEST(ZFighting, APartPlacedTwiceIsOneFinding) {
  Level level = box_room();
  for (const char* name : {"crate", "crate.001"}) add_box(level, name, {Vec3(0), Vec3(0.5)});
  const Finding alike = only_finding("z-fighting", level);
  EXPECT_TRUE(says(alike.message, "crate is placed twice"));
  EXPECT_EQ(alike.severity, Severity::warning);
  level = without(level, "crate.001");
  add_box(level, "crate.001", {Vec3(0), Vec3(0.5)}, Role::prop, grey);
  EXPECT_EQ(only_finding("z-fighting", level).severity, Severity::error);
}

TEST(ZFighting, OnlyAColourThatCanBeToldApartFlickers) {
  const auto with = [](const std::function<void(Material&)>& change) {
    Level level = with_mat(0, 0, red);
    level.materials[red] = level.materials[grey];
    change(level.materials[red]);
    return run_check("z-fighting", level).findings.size();
  };
  const auto painted = [](Pixel pixel) {
    return std::make_shared<Texture>(
        1, [pixel] { return Image(2, 2, pixel); }, ImageHeader{2, 2, true});
  };
  EXPECT_EQ(with([](Material& mat) { mat.colour *= 1.02; }), 0U);
  EXPECT_EQ(with([](Material& mat) { mat.colour *= 1.15; }), 1U);
  EXPECT_EQ(with([&](Material& mat) { mat.texture = painted({255, 255, 255, 255}); }), 0U);
  EXPECT_EQ(with([&](Material& mat) { mat.texture = painted({255, 0, 0, 255}); }), 1U);
  EXPECT_EQ(with([](Material& mat) { mat.lost_texture = "rug.png"; }), 1U);
  const auto cut_out = [&](Material& mat) {
    mat.texture = painted({255, 0, 0, 0});
    mat.alpha = Alpha::masked;
  };
  EXPECT_EQ(with(cut_out), 0U);
}

TEST(ZFighting, AHairlineOrASmallFaintPatchIsOnlyAWarning) {
  const auto strip = [](double width_m, double shade) {
    Level level = box_room();
    level.materials[red] = level.materials[grey];
    level.materials[red].colour *= shade;
    add_quad(level, "strip", {{0, 0, width_m}, {1, 0, width_m}, {1, 0, 0}, {0, 0, 0}}, red);
    return only_finding("z-fighting", level);
  };
  EXPECT_EQ(strip(0.009, 0.2).severity, Severity::warning);
  EXPECT_TRUE(says(strip(0.009, 0.2).message, "in a line 9 mm wide"));
  EXPECT_EQ(strip(0.011, 0.2).severity, Severity::error);
  EXPECT_EQ(strip(0.09, 0.9).severity, Severity::warning);
  EXPECT_EQ(strip(0.11, 0.9).severity, Severity::error);
}

TEST(ZFighting, AWidePatchOfNarrowTrianglesIsAnError) {
  Level level = with_mat(0, 0, red);
  Mesh& mat = part_named(level, "mat").mesh = {};
  for (int i = 0; i < 20; ++i) {
    const double z = 0.008 * i;
    add_face(mat, {{0, 0, z + 0.008}, {1, 0, z + 0.008}, {1, 0, z}, {0, 0, z}}, red);
  }
  EXPECT_EQ(only_finding("z-fighting", level).severity, Severity::error);
}

TEST(ZFighting, HairlinesAlongASeamAreOneWarningThatHidesNoError) {
  Level level = empty_level();
  level.parts = room_parts({{-10, 0, -2}, {10, 3, 2}});
  const auto lay = [&](double x, double length_m, double width_m) {
    add_face(part_named(level, "floor").mesh,
             {{x, 0, width_m}, {x + length_m, 0, width_m}, {x + length_m, 0, 0}, {x, 0, 0}}, red);
  };
  lay(-9, 5, 0.004);
  lay(8, 0.3, 0.003);
  EXPECT_EQ(only_finding("z-fighting", level).details.at("places"), 2);
  lay(0, 0.1, 0.1);
  const auto findings = run_check("z-fighting", level).findings;
  EXPECT_EQ(findings.size(), 2U);
  EXPECT_EQ(std::ranges::count(findings, Severity::error, &Finding::severity), 1);
}

TEST(ZFighting, APaneThatFitsItsFramePassesButGlassLaidOnTheFloorDoesNot) {
  Level level = box_room();
  level.materials[glass].double_sided = true;
  level.materials[glass].colour = {0, 0, 1};
  add_box(level, "sill", {{-1, 0, 1}, {1, 1, 1.3}}, Role::structure, two_sided);
  add_box(level, "pane", {{-1, 1, 1.14}, {1, 2, 1.16}}, Role::structure, glass);
  EXPECT_EQ(against("z-fighting", level), "");
  add_quad(level, "puddle", {{0, 0, -1}, {1, 0, -1}, {1, 0, 0}, {0, 0, 0}}, glass);
  EXPECT_EQ(only_finding("z-fighting", level).parts[0], "puddle");
}

TEST(ZFighting, BlendedGlyphsMayOverlapAndOtherBlendedFacesWarn) {
  Level level = box_room();
  level.materials.push_back({.name = "blue", .colour = {0, 0, 1}});
  Part& label = add_quad(level, "label", {{0, 1, 1}, {1, 1, 1}, {1, 1, 0}, {0, 1, 0}}, red);
  add_face(label.mesh, {{0.5, 1, 1}, {1.5, 1, 1}, {1.5, 1, 0}, {0.5, 1, 0}},
           level.materials.size() - 1);
  label.role = Role::lettering;
  EXPECT_NEAR(only_finding("z-fighting", level).measured, 0.5, 1e-4);
  level.materials[red].alpha = level.materials.back().alpha = Alpha::blended;
  EXPECT_EQ(against("z-fighting", level), "");
  label.role = Role::structure;
  EXPECT_EQ(only_finding("z-fighting", level).severity, Severity::warning);
}

TEST(ZFighting, OneShaderMayDrawBothFacesAlikeWhateverTheirCoordinates) {
  Level level = with_mat(0, 0, grey);
  Image stripes(2, 1, {255, 255, 255, 255});
  stripes.pixels[0] = {0, 0, 0, 255};
  level.materials[grey].texture = std::make_shared<Texture>(1, [stripes] { return stripes; });
  for (Part& part : level.parts)
    part.mesh.uvs.assign(part.mesh.positions.size(), glm::vec2(part.name == "mat" ? 0.25F : 0.75F));
  EXPECT_EQ(only_finding("z-fighting", level).severity, Severity::error);
  level.materials[grey].shader = {.code = "void surface(inout Surface s) {}"};
  EXPECT_EQ(only_finding("z-fighting", level).severity, Severity::warning);
}

TEST(ZFighting, TheFootOfABlockThatIsInsideOutIsNotItsFault) {
  Level level = box_room();
  add_box(level, "pier", {{-1, 0, 1}, {1, 3, 1.2}}, Role::structure).mesh.flip();
  EXPECT_EQ(against("z-fighting", level), "");
}

TEST(ZFighting, ASpeckOnAHighCeilingPasses) {
  const auto under = [](double y) {
    Level level = empty_level();
    level.parts = room_parts({{-2, 0, -2}, {2, y, 2}});
    add_quad(level, "speck", {{0, y, 0}, {0.03, y, 0}, {0.03, y, 0.03}, {0, y, 0.03}}, red);
    return run_check("z-fighting", level).findings.size();
  };
  EXPECT_EQ(under(10), 1U);
  EXPECT_EQ(under(25), 0U);
}

TEST(ZFighting, CopiesOfOneAssetAreOneFindingThatHidesNoUnlikeOne) {
  Level level = box_room();
  const auto lay = [&](const std::string& name, const Vec3& at, double yaw, MaterialId material) {
    add_quad(level, name, {{0, 0, 0.3}, {0.3, 0, 0.3}, {0.3, 0, 0}, {0, 0, 0}}, material)
        .mesh.transform(placement(at, yaw));
  };
  for (int i = 0; i < 3; ++i) lay("mat" + std::to_string(i), {i - 1, 0, -1}, i, red);
  const Finding mats = only_finding("z-fighting", level);
  EXPECT_EQ(mats.details.at("places"), 3);
  EXPECT_NEAR(mats.measured, 0.09, 1e-4);
  EXPECT_NEAR(mats.details.at("area"), 0.27, 1e-4);
  std::ranges::reverse(level.parts);
  EXPECT_EQ(only_finding("z-fighting", level).id, mats.id);

  level.materials.push_back({.name = "blue", .colour = {0, 0, 1}});
  lay("towel", {1, 0, 1}, 0, level.materials.size() - 1);
  EXPECT_EQ(run_check("z-fighting", level).findings.size(), 2U);
}

TEST(ZFighting, OneMoreCopyBesideManyKnownOnesIsNew) {
  const Project project;
  const auto check_with = [&](int mats) {
    Level level = box_room();
    for (int i = 0; i < mats; ++i)
      add_quad(level, "mat" + std::to_string(i), {{0, 0, 0.1}, {0.1, 0, 0.1}, {0.1, 0, 0}, Vec3(0)},
               red)
          .mesh.transform(placement({0.17 * i - 1.9, 0, 0}));
    project.write("a.glb", encode_glb(level));
    return project.run("snag check a.glb --only z-fighting --no-pictures").status;
  };
  EXPECT_EQ(check_with(20), 1);
  project.expect(0, "snag baseline");
  EXPECT_EQ(check_with(20), 0);
  EXPECT_EQ(check_with(19), 0);
  EXPECT_EQ(check_with(21), 1);
}

TEST(ZFighting, InOneMeshARunIsOneFindingAndAFarOrLargerPatchAnother) {
  Level level = empty_level();
  level.parts = room_parts({{-10, 0, -2}, {10, 3, 2}});
  const auto count_with = [&](double x, double side_m) {
    add_face(part_named(level, "floor").mesh,
             {{x, 0, side_m}, {x + side_m, 0, side_m}, {x + side_m, 0, 0}, {x, 0, 0}}, red);
    return run_check("z-fighting", level).findings.size();
  };
  EXPECT_EQ(count_with(-9, 0.1), 1U);
  EXPECT_EQ(count_with(-7, 0.15), 1U);
  EXPECT_EQ(count_with(8, 0.2), 2U);
  EXPECT_EQ(count_with(-6, 1), 3U);
}

TEST(ZFighting, DoubleSidedBlocksThatTouchPassAtAnyAngle) {
  Level level = box_room();
  add_box(level, "pier", {{-2, 0, 1}, {1, 2, 1.2}}, Role::structure, two_sided);
  level.materials.push_back({.name = "blue", .colour = {0, 0, 1}, .double_sided = true});
  add_box(level, "slab", {{-2, 2, -2}, {2, 2.2, 1.2}}, Role::structure, level.materials.size() - 1);
  for (int angle = 0; angle < 90; angle += 10)
    EXPECT_EQ(against("z-fighting", transformed(level, placement({50, 0, 50}, radians(angle)))),
              "");
}

}  // namespace snag::fixtures
