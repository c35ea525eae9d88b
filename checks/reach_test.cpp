#include "harness/testing/court.hpp"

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

TEST(Reach, ASteepRampALongLeapAndALowStairAreMeasured) {
  const auto hall = [](Level level) {
    add_block(level, "roof", {{-0.4, 6, -0.4}, {20.4, 6.4, 10.4}});
    return level;
  };
  Level ramp = hall(court());
  add_block(ramp, "gallery", {{12, 0, 0}, {20, 3, 10}});
  add_quad(ramp, "ramp",
           {{12 - std::sqrt(3), 0, 4}, {12 - std::sqrt(3), 0, 6}, {12, 3, 6}, {12, 3, 4}});
  EXPECT_TRUE(
      says(only_finding("reach", ramp).message, "the ramp ramp is 60 degrees, and the limit 45"));

  Level gap = hall(walled());
  add_block(gap, "near", {{0, -4, 0}, {8, 0, 10}});
  add_block(gap, "far", {{15, -4, 0}, {20, 0, 10}});
  const Finding leap = only_finding("reach", gap);
  EXPECT_NEAR(leap.measured, 7, 0.01);
  EXPECT_NEAR(leap.route.back()[0], 8, 0.2);

  Level stair = hall(court());
  add_block(stair, "gallery", {{13, 0, 0}, {20, 3, 10}});
  for (int i = 0; i < 15; ++i)
    add_block(stair, "step", {{8.5 + 0.3 * i, 0, 0}, {13, 0.2 * (i + 1), 10}});
  add_block(stair, "beam", {{10.65, 3.2, 0}, {10.85, 6, 10}});
  const Finding beam = only_finding("reach", stair);
  EXPECT_TRUE(says(beam.message, "headroom under beam"));
  EXPECT_NEAR(beam.measured, 1.6, 0.02);
}

TEST(Reach, AHollowBetweenWholeRoomsIsNoRoom) {
  // Each block stands for a room's shell, seen from outside, and a start in each says that it is
  // one.
  Level level = empty_level();
  for (const Vec3& way : {up, -up, Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    Part& shell = add_block(level, "room", box_around(way * 4.0, 2));
    for (const Part& side : room_parts(box_around(way * 4.0, 1.8))) shell.mesh.append(side.mesh);
    add_feature(level, Feature::Kind::start, "spawn", way * 4.0 - up * 1.8);
  }
  level.start = level.features[0].position;
  EXPECT_EQ(against("reach", level), "");
}

TEST(Reach, ALedgeThatNothingLeadsToIsScenery) {
  Level level = court();
  add_block(level, "roof", {{12, 0, 0}, {20, 3, 10}});
  EXPECT_EQ(against("reach", level), "");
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
