#include "harness/testing/outdoors.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// A rock 1 m in radius, whose rim is `y` above the middle of its place on a slope of 0.3.
Level rock_on_a_slope(double y, MaterialId material = red) {
  Level level = hillside(0.3);
  add_rock(level, "Icosphere", {0, y, 0}, 1, false, material);
  return level;
}

/// In ROOM, a cupboard with no east side, `gap_m` from the east wall.
Level backless_cupboard(double gap_m) {
  Level level = box_room();
  Mesh& mesh = add_box(level, "cupboard", {{1.4 - gap_m, 0, -0.5}, {2 - gap_m, 2, 0.5}}).mesh;
  mesh = mesh.subset([&](size_t i) { return mesh.triangle(i).normal().x < 0.9; });
  return level;
}

/// A basin 1 m deep between x = -3 and 3, with water 0.2 m down from x = -4 to `end_x`.
Level pond(double end_x) {
  Level level = empty_level();
  for (const double side : {-1.0, 1.0}) {
    add_box(level, "bank", {{6 * side - 3, -2, -3}, {6 * side + 3, 0, 3}}, Role::structure, grey);
    add_box(level, "bank", {{-9, -2, 6 * side - 3}, {9, 0, 6 * side + 3}}, Role::structure, grey);
  }
  add_box(level, "bed", {{-3, -2, -3}, {3, -1, 3}}, Role::structure, grey);
  level.materials[glass].name = "Water";
  add_quad(level, "Plane", {{-4, -0.2, 4}, {end_x, -0.2, 4}, {end_x, -0.2, -4}, {-4, -0.2, -4}},
           glass);
  return level;
}

}  // namespace

TEST(Hollow, ARockThatStandsOffItsSlopeIsSeenIntoUntilItIsLowered) {
  const Finding finding = only_finding("hollow", rock_on_a_slope(0));
  EXPECT_TRUE(finding.fails());
  EXPECT_NEAR(finding.measured, 0.3, 0.015);
  EXPECT_TRUE(says(finding.message, "open underside") && says(finding.message, "along -Y"));
  EXPECT_EQ(against("hollow", rock_on_a_slope(finding.details.at("move_y"))), "");
  EXPECT_NEAR(only_finding("hollow", merged(rock_on_a_slope(0))).measured, 0.3, 0.015);
  EXPECT_EQ(only_finding("hollow", rock_on_a_slope(0, two_sided)).severity, Severity::warning);
}

TEST(Hollow, AMissingBackIsAFaultOnlyAwayFromTheWall) {
  EXPECT_EQ(against("hollow", backless_cupboard(0)), "");
  EXPECT_EQ(against("hollow", backless_cupboard(0.02)), "");
  const Finding finding = only_finding("hollow", backless_cupboard(0.8));
  EXPECT_NEAR(finding.measured, 0.8, 1e-3);
  EXPECT_TRUE(says(finding.message, "along +X"));
}

TEST(Hollow, ACliffWithNoBackIsFoundThoughGroundShowsBehindIt) {
  Level level = hillside(0);
  Mesh& cliff = add_rock(level, "Cliff", {0, -0.1, 0}, 9).mesh;
  EXPECT_EQ(against("hollow", level), "");
  cliff = cliff.subset([&](size_t i) { return cliff.triangle(i).centre().x < 0; });
  EXPECT_TRUE(says(only_finding("hollow", level).message, "sees into Cliff"));
}

TEST(Hollow, APropThatIsInsideOutIsFoundButAnOutlineIsNot) {
  Level level = hillside(0);
  add_rock(level, "Mesh", {0, 0.7, 0}, 0.8, true).mesh.flip();
  EXPECT_TRUE(says(only_finding("hollow", level).message, "Mesh is inside out"));
  add_rock(level, "Mesh.001", {0, 0.7, 0}, 0.77, true);
  EXPECT_EQ(against("hollow", level), "");
}

TEST(Hollow, BoughsClothAndCardsAreSheetsOnPurpose) {
  Level level = hillside(0.3);
  add_fir(level, "Mesh", {5, 1.3, 5});
  add_rock(level, "tent", {0, 0, -5}, 1);
  add_rock(level, "Mesh.001", {0, 0, 5}, 1, false, glass);
  add_quad(level, "Plane", {{0, 0, 0}, {0, 0, 1}, {0, 2, 1}, {0, 2, 0}});
  EXPECT_EQ(against("hollow", level), "");
}

TEST(Hollow, FiftyCopiesAreOneFindingWithFiftyPlaces) {
  Level level = hillside(0.3);
  for (int i = 0; i < 50; ++i) {
    const int x = 3 * (i / 10);
    add_rock(level, "rock", {x, 0.3 * x + 0.002 * i, 3 * (i % 10) - 14}, 1);
  }
  const Finding finding = only_finding("hollow", level);
  EXPECT_EQ(finding.places.size(), 50U);
  EXPECT_EQ(finding.details.at("places"), 50);
}

TEST(Hollow, WaterMustRunIntoItsBank) {
  EXPECT_EQ(against("hollow", pond(4)), "");
  EXPECT_EQ(against("hollow", pond(3)), "");
  const Finding finding = only_finding("hollow", pond(1));
  EXPECT_NEAR(finding.measured, 0.8, 1e-4);
  EXPECT_NEAR(finding.position[0], 1, 1e-4);
  EXPECT_TRUE(says(finding.message, "extend it 2.00 m along +X"));
}

}  // namespace snag::fixtures
