#include "harness/geometry/shapes.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

void add_wall(Level& level, const std::string& name, const Box& box) {
  add_box(level, "wall/" + name, box, Role::structure, grey).basis = Basis::convention;
}

/// Of closed blocks: a walled yard from z = 0 to 16, and north of it a house with a door and a
/// window on to it. The roof is in two halves that meet at x = 8.
Level yard(double roof_gap_m = 0, double wall_gap_m = 0) {
  Level level = empty_level();
  add_wall(level, "ground", {{-0.3, -0.3, -8.3}, {16.3, 0, 16}});
  add_wall(level, "west", {{-0.3, 0, -8}, {0, 4, 16}});
  add_wall(level, "east", {{16, 0, -8}, {16.3, 4, 16}});
  add_wall(level, "south-1", {{-0.3, -0.3, 16}, {8, 4, 16.3}});
  add_wall(level, "south-2", {{8 + wall_gap_m, -0.3, 16}, {16.3, 4, 16.3}});
  add_wall(level, "back", {{-0.3, 0, -8.3}, {16.3, 3, -8}});
  add_wall(level, "front-1", {{0, 0, -0.3}, {3, 3, 0}});
  add_wall(level, "lintel", {{3, 2.1, -0.3}, {4.2, 3, 0}});
  add_wall(level, "front-2", {{4.2, 0, -0.3}, {10, 3, 0}});
  add_wall(level, "sill", {{10, 0, -0.3}, {11.5, 1, 0}});
  add_wall(level, "head", {{10, 2.2, -0.3}, {11.5, 3, 0}});
  add_wall(level, "front-3", {{11.5, 0, -0.3}, {16, 3, 0}});
  add_wall(level, "roof-1", {{0, 3, -8.3}, {8, 3.3, 0}});
  add_wall(level, "roof-2", {{8 + roof_gap_m, 3, -8.3}, {16, 3.3, 0}});
  return level;
}

/// Rolling ground, 40 m square, of cells 1 m square; the edge of the world is all round it.
Level terrain(MaterialId material = grey) {
  Level level = empty_level();
  Mesh& mesh = level.parts.emplace_back(Part{"Plane"}).mesh;
  const auto at = [](int x, int z) { return Vec3(x, std::sin(x * 0.4) * std::cos(z * 0.3), z); };
  for (int z = 0; z < 40; ++z) {
    for (int x = 0; x < 40; ++x) {
      add_face(mesh, {at(x, z), at(x, z + 1), at(x + 1, z + 1)}, material);
      add_face(mesh, {at(x, z), at(x + 1, z + 1), at(x + 1, z)}, material);
    }
  }
  return level;
}

constexpr size_t a_triangle = 2 * (20 * 40 + 20);  ///< The first of the cell at (20, 20).

std::vector<Finding> errors_in(const Level& level) {
  auto findings = run_check("sky", level).findings;
  std::erase_if(findings, [](const Finding& one) { return one.severity == Severity::warning; });
  return findings;
}

}  // namespace

TEST(SkyOutdoors, SkyOverAYardAndThroughItsDoorAndWindowIsMeantUnlessItIsSealed) {
  Level level = yard();
  EXPECT_EQ(against("sky", level), "");
  EXPECT_EQ(against("sky", transformed(level, placement({50, 3, -20}, 0.6))), "");
  level.sealed = true;
  EXPECT_FALSE(errors_in(level).empty());
}

TEST(SkyOutdoors, ACrackInARoofIsFoundWithItsSize) {
  for (const double gap_m : {0.002, 0.05}) {
    const Finding crack = only_finding("sky", transformed(yard(gap_m), placement(Vec3(0), 0.4)));
    EXPECT_EQ(crack.severity, Severity::error);
    EXPECT_NEAR(crack.measured, gap_m, 2e-4);
    EXPECT_NEAR(crack.details.at("length"), 7.7, 0.7);
  }
}

TEST(SkyOutdoors, ACutThroughBothFacesOfAWallIsOneCrack) {
  Level level = yard();
  carve(part_named(level, "wall/front-2").mesh, Box{{7, 1, -1}, {7.02, 2.2, 1}});
  const Finding crack = only_finding("sky", level);
  EXPECT_NEAR(crack.measured, 0.02, 1e-3);
  EXPECT_NEAR(crack.details.at("length"), 1.2, 0.01);
}

TEST(SkyOutdoors, AGapInTheBoundaryWallIsOneError) {
  for (const double gap_m : {0.01, 0.8}) {
    const Finding gap = only_finding("sky", yard(0, gap_m));
    EXPECT_EQ(gap.severity, Severity::error);
    EXPECT_NEAR(gap.measured, gap_m, 0.01 * gap_m + 1e-4);
    EXPECT_NEAR(gap.position[0], 8 + gap_m / 2, 0.01);
  }
}

TEST(SkyOutdoors, AWindowOnToNothingIsAWarningWithItsSize) {
  Level level = without(yard(), "wall/back");
  add_wall(level, "back-1", {{-0.3, 0, -8.3}, {5, 3, -8}});
  add_wall(level, "back-sill", {{5, 0, -8.3}, {6.5, 1, -8}});
  add_wall(level, "back-head", {{5, 2.2, -8.3}, {6.5, 3, -8}});
  add_wall(level, "back-2", {{6.5, 0, -8.3}, {16.3, 3, -8}});
  const Finding window = only_finding("sky", level);
  EXPECT_EQ(window.severity, Severity::warning);
  EXPECT_NEAR(window.details.at("width"), 1.2, 0.01);
  EXPECT_NEAR(window.details.at("length"), 1.5, 0.01);
}

TEST(SkyOutdoors, ABlockThatIsInsideOutOrHasLostAFaceIsFoundThoughNoVoidShows) {
  Level level = yard();
  add_wall(level, "screen", {{5, 0, -6}, {5.2, 3, -3}});
  Mesh& screen = level.parts.back().mesh;
  const Mesh whole = screen;
  screen.flip();
  EXPECT_TRUE(says(only_finding("sky", level).message, "wall/screen is flipped"));
  screen = whole.subset([](size_t i) { return i != 0; });
  EXPECT_TRUE(says(only_finding("sky", level).message, "missing beside wall/screen"));
}

TEST(SkyOutdoors, TheEdgeOfTheWorldIsOneWarningAndHidesNoHoleInTheGround) {
  for (const MaterialId material : {grey, two_sided}) {
    Level level = terrain(material);
    EXPECT_EQ(only_finding("sky", level).severity, Severity::warning);
    Mesh& mesh = level.parts[0].mesh;
    mesh = mesh.subset([](size_t i) { return i / 2 != a_triangle / 2; });
    const auto errors = errors_in(level);
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_NEAR(glm::distance(on_ground(position_of(errors[0])), Vec2(20.5, 20.5)), 0, 0.05);
    EXPECT_NEAR(errors[0].details.at("width"), 1, 0.1);
    EXPECT_NEAR(errors[0].details.at("length"), 1, 0.1);
  }
}

TEST(SkyOutdoors, AFlippedAndAShrunkenTriangleOfTheGroundAreEachOneError) {
  Level level = terrain();
  Mesh& mesh = level.parts[0].mesh;
  glm::uvec3& corners = mesh.triangles[a_triangle];
  std::swap(corners.x, corners.y);
  auto errors = errors_in(level);
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(says(errors[0].message, "flipped"));

  std::swap(corners.x, corners.y);
  const Vec3 centre = mesh.triangle(a_triangle).centre();
  for (int i = 0; i < 3; ++i)
    mesh.positions[corners[i]] = glm::mix(Vec3(mesh.positions[corners[i]]), centre, 0.03);
  errors = errors_in(level);
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_NEAR(errors[0].measured, 0.009, 0.003);
  EXPECT_NEAR(glm::distance(position_of(errors[0]), centre), 0, 0.5);
}

TEST(SkyOutdoors, AFlippedFaceOfAFewCentimetresIsFoundInTheGround) {
  Level level = terrain();
  Mesh& mesh = level.parts[0].mesh;
  const Triangle whole = mesh.triangle(a_triangle);
  mesh = mesh.subset([](size_t i) { return i != a_triangle; });
  const auto inner = [&](int i) { return glm::mix(whole.centre(), whole[i], 0.08); };
  for (int i = 0; i < 3; ++i)
    add_face(mesh, {whole[i], whole[i + 1], inner(i + 1), inner(i)}, grey);
  add_face(mesh, {inner(2), inner(1), inner(0)}, grey);
  const auto errors = errors_in(level);
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(says(errors[0].message, "flipped"));
}

TEST(SkyOutdoors, AValleyThatRunsOffTheEdgeOfTheWorldHasLostNoWall) {
  Level level = terrain();
  for (glm::vec3& position : level.parts[0].mesh.positions)
    position.y = 3 - 3 * std::exp(-(position.x - 20) * (position.x - 20) / 6);
  level.start = Vec3(20, 0, 20);
  EXPECT_EQ(only_finding("sky", level).severity, Severity::warning);
}

TEST(SkyOutdoors, TrianglesThatAreLostCornerToCornerAreTwoHoles) {
  Level level = terrain();
  Mesh& mesh = level.parts[0].mesh;
  mesh = mesh.subset([](size_t i) { return i != a_triangle && i != a_triangle + 2 * 41; });
  EXPECT_EQ(errors_in(level).size(), 2U);
}

TEST(SkyOutdoors, IslandsPlanksAndRailsAreMeantButALostSlabIsNot) {
  Level level = empty_level();
  for (int i = 0; i < 9; ++i) {
    const int row = i / 3;
    const Vec3 corner(i % 3 * 4, -0.3, row * 4);
    add_wall(level, std::to_string(i), {corner, corner + Vec3(4, 0.3, 4)});
  }
  add_wall(level, "island", {{18, -1, 2}, {26, 0, 10}});
  for (int i = 0; i < 20; ++i) {
    add_wall(level, "plank", {{12.02 + i * 0.3, -0.05, 5}, {12.3 + i * 0.3, 0, 7}});
    add_wall(level, "rail", {{12.02 + i * 0.3, 0, 5}, {12.22 + i * 0.3, 1, 5.04}});
  }
  EXPECT_EQ(only_finding("sky", level).severity, Severity::warning);
  const auto errors = errors_in(without(level, "wall/4"));
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_NEAR(glm::distance(position_of(errors[0]), Vec3(6, 0, 6)), 0, 0.01);
  EXPECT_NEAR(errors[0].measured, 4, 0.01);
}

TEST(SkyOutdoors, MergingTheMeshesChangesNoFinding) {
  for (const Level& level : {yard(), yard(0.05, 0.8)}) {
    Level merged = empty_level();
    merged.parts.push_back({"Cube"});
    for (const Part& part : level.parts) merged.parts[0].mesh.append(part.mesh);
    EXPECT_EQ(errors_in(merged).size(), errors_in(level).size());
  }
}

}  // namespace snag::fixtures
