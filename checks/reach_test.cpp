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

TEST(Reach, APlinthAndTheInsideOfADoubleSidedBlockAreNoRooms) {
  Level level = empty_level();
  level.parts = room_parts({{-6, 0, -3}, {6, 3, 3}});
  level.start = Vec3(0);
  add_box(level, "plinth", {{1.5, 0, -1.5}, {4.5, 0.6, 1.5}}, Role::structure);
  add_box(level, "core", {{-4.5, 0, -1.5}, {-1.5, 3, 1.5}}, Role::structure, two_sided);
  EXPECT_EQ(against("reach", level), "");
}

TEST(Reach, ABlockedRoomIsFoundThoughItLacksAWall) {
  Level level = two_rooms();
  std::erase_if(level.parts, [](const Part& part) { return part.mesh.bounds().min.x > 5; });
  add_box(level, "wardrobe", {{1.4, 0, -0.6}, {1.98, 2, 0.6}});
  EXPECT_EQ(only_finding("reach", level).parts[0], "wardrobe");
}

TEST(Reach, FloorIsOneRegionAcrossTheStripsOfALongLevel) {
  Level level = empty_level();
  level.parts = room_parts({{-1, 0, -40}, {1, 3, 40}});
  level.start = {0, 0, -39};
  EXPECT_NEAR(Survey(level).ground().area_m2(), 1.5 * 79.5, 10);
  add_box(level, "chest", {{-1, 0, 30}, {1, 1.5, 30.5}});
  EXPECT_EQ(only_finding("reach", level).parts[0], "chest");
}

}  // namespace snag::fixtures
