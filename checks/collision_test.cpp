#include "harness/geometry/shapes.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Collision, ALongColliderIsOneInvisibleWallUnlessItIsABlocker) {
  Level level = with_collision(box_room());
  add_box(level, "fence", {{-1.25, 0, 0}, {-0.25, 1.2, 0.05}});
  Part& collider = add_box(level, "collider", {{-1.25, 0, 0}, {1.25, 1.2, 0.05}}, Role::collision);
  EXPECT_EQ(complaints(run_all(level)), against("collision", level));
  EXPECT_NEAR(only_finding("collision", level).measured, 1.5, 0.06);
  collider.role = Role::blocker;
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Collision, AColliderThatIsTooWideForATreeIsAWarning) {
  Level level = with_collision(box_room());
  level.start = Vec3(1.5, 0, 1.5);
  level.parts.push_back(
      {.name = "tree",
       .role = Role::prop,
       .mesh = make_lathe({{0, 0}, {0.3, 0}, {0.2, 2}, {0.8, 2.1}, {0, 2.9}}, 12, red)});
  level.parts.push_back({.name = "shape",
                         .role = Role::collision,
                         .mesh = make_lathe({{0, 0}, {0.8, 0}, {0.8, 2.9}, {0, 2.9}}, 12, red)});

  EXPECT_EQ(only_finding("collision", level).severity, Severity::warning);
  EXPECT_TRUE(only_finding("collision", without(level, "tree")).fails());
}

TEST(Collision, ARampOverStairsAndABoxRoundATablePass) {
  Level level = with_collision(box_room());
  for (int i = 0; i < 5; ++i)
    add_box(level, "step", {{0.3 * i, 0, -2}, {2, 0.18 * (i + 1), 0}}, Role::structure, grey);
  add_quad(level, "ramp", {{-0.3, 0, 0}, {1.2, 0.9, 0}, {1.2, 0.9, -2}, {-0.3, 0, -2}}).role =
      Role::collision;
  add_quad(level, "ramp's side", {{-0.3, 0, 0}, {2, 0, 0}, {2, 0.9, 0}, {1.2, 0.9, 0}}).role =
      Role::collision;
  add_box(level, "landing", {{1.2, 0, -2}, {2, 0.9, 0}}, Role::collision);
  add_box(level, "table", {{-2, 0.7, 1}, {-0.8, 0.75, 2}});
  add_box(level, "table's box", {{-2, 0, 1}, {-0.8, 0.75, 2}}, Role::collision);
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Collision, AHoleInTheFloorCountsButASlitDoesNot) {
  const auto with_cut = [](double width_m) {
    Level level = with_collision(box_room());
    carve(part_named(level, "rock/floor").mesh, Box{{0, -1, 0}, {width_m, 1, 1}});
    return level;
  };
  const Finding finding = only_finding("collision", with_cut(1));
  EXPECT_TRUE(says(finding.message, "falls through"));
  EXPECT_NEAR(finding.measured, 1, 0.1);
  EXPECT_EQ(against("collision", with_cut(0.02)), "");
}

TEST(Collision, AWallWithoutAndAFloorAtAnotherHeight) {
  EXPECT_TRUE(
      says(only_finding("collision", without(with_collision(box_room()), "rock/wall/east")).message,
           "passes through wall/east"));
  for (const double off_m : {0.15, -0.15, 0.5}) {
    Level level = with_collision(box_room());
    part_named(level, "rock/floor").mesh.transform(placement(up * off_m));
    EXPECT_NEAR(only_finding("collision", level).measured, std::abs(off_m), 1e-4);
  }
}

TEST(Collision, IsSkippedWithoutAnyAndLeavesAMissingWallToSky) {
  EXPECT_EQ(run_check("collision", box_room()).status, Status::skipped);
  const Level level = without(with_collision(box_room()), "wall/east");
  EXPECT_TRUE(says(against("collision", level), "invisible wall"));
  EXPECT_EQ(complaints(run_all(level)), against("sky", level));
}

TEST(Collision, AnInvisibleWallCountsOnceItIsHigherThanAStep) {
  const auto with_wall = [](double height_m) {
    Level level = with_collision(box_room());
    add_box(level, "low", {{-1, 0, 0}, {1, height_m, 0.1}}, Role::collision);
    return level;
  };
  EXPECT_NEAR(only_finding("collision", with_wall(0.55)).measured, 2, 0.11);
  EXPECT_EQ(against("collision", with_wall(0.3)), "");
}

TEST(Collision, ALeaningFaceThatIsSunkInTheGroundAgreesWithItsCollider) {
  Level level = with_collision(box_room());
  const auto cliff = [](double x) {
    return std::vector<Vec3>{
        {x - 1.2, -3, -2}, {x - 1.2, -3, 2}, {x + 1.2, 3, 2}, {x + 1.2, 3, -2}};
  };
  add_quad(level, "cliff", cliff(0.5));
  add_quad(level, "cliff/shape", cliff(0.49)).role = Role::collision;
  level.start = {-1.5, 0, 0};
  EXPECT_EQ(against("collision", level), "");
}

TEST(Collision, WhatMayBeFurnitureIsOnlyAWarningButAPillarIsNot) {
  const auto with_block = [](double height_m) {
    Level level = with_collision(box_room());
    add_box(level, "Cube.001", {{0, 0, 0}, {0.5, height_m, 0.5}}, Role::structure);
    return only_finding("collision", level).severity;
  };
  EXPECT_EQ(with_block(0.9), Severity::warning);
  EXPECT_EQ(with_block(3), Severity::error);
}

}  // namespace snag::fixtures
