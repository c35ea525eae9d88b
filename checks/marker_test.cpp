#include "harness/testing/court.hpp"

namespace snag::fixtures {
namespace {

Level with_a_marker(Level level, Feature::Kind kind, const Vec3& place) {
  add_feature(level, kind, "it", place);
  return level;
}

}  // namespace

TEST(Marker, EverySpawnNeedsRoomAndFloor) {
  Level level = court();
  add_block(level, "block", {{8, 0, 2}, {11, 3, 5}});
  add_block(level, "shelf", {{14, 1.2, 0}, {20, 1.4, 4}});
  const auto spawning_at = [&](const Vec3& place) {
    return against("marker", with_a_marker(level, Feature::Kind::start, place));
  };
  EXPECT_EQ(spawning_at({5, 1, 5}), "");
  EXPECT_EQ(spawning_at({7.7, 0, 3}), "");
  EXPECT_TRUE(says(spawning_at({9, 0, 3}), "inside the wall block"));
  EXPECT_TRUE(says(spawning_at({30, 0, 3}), "no floor"));
  EXPECT_TRUE(says(spawning_at({17, 0, 2}), "headroom"));
  EXPECT_TRUE(
      says(against("marker", with_a_marker(court_with_a_pit(3), Feature::Kind::start, {11, -3, 5})),
           "shut in"));
}

TEST(Marker, APickupMustBeOutsideTheWallsAndWithinAJump) {
  Level level = court();
  add_block(level, "block", {{8, 0, 2}, {11, 1.6, 5}});
  const auto goal_at = [&](const Vec3& place) {
    return against("marker", with_a_marker(level, Feature::Kind::goal, place));
  };
  EXPECT_EQ(goal_at({5, 0, 5}), "");
  EXPECT_EQ(goal_at({5, 2.7, 5}), "");
  EXPECT_TRUE(says(goal_at({5, 4, 5}), "4.00 m over the floor"));
  EXPECT_TRUE(says(goal_at({8.2, 0.8, 3}), "inside block; the surface is 0.20 m towards -X"));
  EXPECT_TRUE(says(goal_at({9.5, 1.8, 3.5}), "the step up at block is 1.60 m high"));
}

TEST(Marker, APickupOverAGapIsTakenInMidLeap) {
  Level level = walled();
  add_block(level, "near", {{0, -4, 0}, {8, 0, 10}});
  add_block(level, "far", {{12, -4, 0}, {20, 0, 10}});
  EXPECT_EQ(against("marker", with_a_marker(level, Feature::Kind::goal, {10, 2.5, 5})), "");
}

TEST(Marker, ManyPickupsOutOfReachAreOneWarningAboutThePlayer) {
  Level level = court();
  for (int i = 1; i < 5; ++i) add_feature(level, Feature::Kind::goal, "coin", Vec3(4 * i, 4, 5));
  EXPECT_EQ(only_finding("marker", level).severity, Severity::warning);
  level.player.jump_m = 2.5;
  EXPECT_EQ(against("marker", level), "");
}

TEST(Marker, AStartInAWallIsOneFinding) {
  Level level = box_room();
  add_block(level, "pier", {{1, 0, 1}, {2, 3, 2}});
  level.start = {1.5, 0, 1.5};
  EXPECT_EQ(complaints(run_all(level)), "marker: the start is inside the wall pier\n");
}

}  // namespace snag::fixtures
