#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Reach, AWardrobeBlocksADoorwayAndAClosedDoorDoesNot) {
  Level level = two_rooms();
  Part& thing = add_box(level, "wardrobe", {{1.4, 0, -0.6}, {1.98, 2, 0.6}});
  EXPECT_EQ(only_finding("reach", level).parts[0], "wardrobe");
  thing.role = Role::door;
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Reach, ALowLintelAndANarrowGapAreMeasured) {
  const Finding lintel = only_finding("reach", two_rooms(0, 1, 1.2));
  EXPECT_TRUE(says(lintel.message, "lintel"));
  EXPECT_NEAR(lintel.measured, 1.2, 0.06);
  EXPECT_TRUE(says(only_finding("reach", two_rooms(0, 0.35)).message, "wide"));
}

TEST(Reach, AnOrdinaryDoorwayPassesAtAnyAngle) {
  for (int angle = 0; angle < 90; angle += 9)
    EXPECT_EQ(
        against("reach", transformed(two_rooms(0, 0.75, 1.9), placement(Vec3(0), radians(angle)))),
        "")
        << angle;
}

TEST(Reach, AHighStepBlocksTheWayUpButNotDown) {
  EXPECT_NEAR(
      only_finding("reach", plan_level("map = 'E.aa'\nlegend.a = { floor = 0.7 }")).measured, 0.7,
      0.01);
  EXPECT_EQ(against("reach", plan_level("map = 'E.aa'\nlegend.a = { floor = -2 }")), "");
  EXPECT_EQ(only_finding("reach", plan_level("map = 'E.aa'\nlegend.a = { floor = 2 }")).severity,
            Severity::warning);
}

TEST(Reach, ASealedRoomAndAStartInAWall) {
  EXPECT_TRUE(says(only_finding("reach", plan_level("map = 'E.#..'")).message, "no opening"));
  Level level = box_room();
  add_box(level, "pier", {{1, 0, 1}, {2, 3, 2}}, Role::structure, grey);
  level.start = {1.5, 0, 1.5};
  EXPECT_TRUE(says(only_finding("reach", level).message, "inside the wall pier"));
}

}  // namespace snag::fixtures
