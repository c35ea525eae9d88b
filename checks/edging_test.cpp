#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// ROOM with a box for a baseboard along each wall; the north one is `lift_m` off the floor.
Level with_baseboards(double lift_m) {
  Level level = box_room();
  add_box(level, "north", {{-2, lift_m, -2}, {2, lift_m + 0.1, -1.98}}, Role::edging);
  add_box(level, "south", {{-2, 0, 1.98}, {2, 0.1, 2}}, Role::edging);
  add_box(level, "west", {{-2, 0, -2}, {-1.98, 0.1, 2}}, Role::edging);
  add_box(level, "east", {{1.98, 0, -2}, {2, 0.1, 2}}, Role::edging);
  return level;
}

}  // namespace

TEST(Edging, BothSidesOfTheTolerance) {
  EXPECT_EQ(against("edging", with_baseboards(0.018)), "");
  EXPECT_EQ(against("edging", with_baseboards(-0.018)), "");
  EXPECT_NEAR(only_finding("edging", with_baseboards(-0.03)).measured, 0.03, 1e-4);
  const Finding finding = only_finding("edging", with_baseboards(0.025));
  EXPECT_NEAR(finding.measured, 0.025, 1e-4);
  EXPECT_EQ(finding.parts[0], "north");
}

TEST(Edging, AWallWithNoBandIsOneFindingAndALevelWithNoneIsSkipped) {
  EXPECT_NEAR(only_finding("edging", without(with_baseboards(0), "east")).measured, 4, 0.15);
  EXPECT_EQ(run_check("edging", box_room()).status, Status::skipped);
}

TEST(Edging, OnAStairTheBandMayFollowTheRiserFeetOrTheTreadsButNotTheNosings) {
  const std::string stair = ramp_plan + "legend.v = { kind = 'stair' }\n";
  EXPECT_EQ(against("edging", plan_level(stair)), "");
  EXPECT_EQ(against("edging", plan_level("stair_edging = 'steps'\n" + stair)), "");
  EXPECT_TRUE(says(
      against(
          "edging",
          plan_level(stair +
                     "[[damage]]\naction = 'move'\npart = 'edging/3,2/west'\nby = [0, 0.18, 0]")),
      "above the floor"));
}

TEST(Edging, ArcsAreMeasured) {
  const Level level = plan_level(ramp_plan +
                                 "legend.v = { kind = 'ramp' }\n[[damage]]\naction = 'swap'\npart "
                                 "= 'wall/1,4/arc'\nmaterial = 'wall'");
  EXPECT_NEAR(only_finding("edging", level).measured, 1.85 * pi / 2, 0.35);
}

TEST(Edging, FurnitureWithNoRoleIsNeitherWallNorFloor) {
  Level level = plan_level(room_plan);
  add_box(level, "Cube.001", {{4.5, 0, 3.5}, {6, 0.9, 4.5}}, Role::structure, grey);
  add_box(level, "Cube.002", {{4, 0.15, 2.15}, {5, 0.8, 2.25}}, Role::structure, grey);
  EXPECT_EQ(against("edging", level), "");
}

}  // namespace snag::fixtures
