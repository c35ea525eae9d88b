#include "harness/testing/court.hpp"

namespace snag::fixtures {

TEST(Stuck, APitThatIsDeeperThanAJumpIsATrap) {
  EXPECT_EQ(against("stuck", court_with_a_pit(0.95)), "");
  const Finding pit = only_finding("stuck", court_with_a_pit(1.3));
  EXPECT_EQ(pit.severity, Severity::error);
  EXPECT_NEAR(pit.measured, 1.3, 0.03);
  EXPECT_LT(glm::distance(position_of(pit), Vec3(11, -1.3, 5)), 0.15);
  ASSERT_GE(pit.route.size(), 3U);
  EXPECT_NEAR(pit.route.front()[0], 2, 0.1);
  EXPECT_NEAR(pit.route.back()[1], -1.3, 0.03);
}

TEST(Stuck, AWayOutAGoalOrAKillVolumeMakesItNone) {
  using enum Feature::Kind;
  for (const auto kind : {goal, kill, ladder, water, teleporter}) {
    Level level = court_with_a_pit(3);
    const bool fills_it = kind == ladder || kind == water;
    add_feature(level, kind, "thing", Box{{10, -3, 4}, {10.8, fills_it ? 0 : -2.5, 4.8}});
    EXPECT_EQ(against("stuck", level), "") << static_cast<int>(kind);
  }
  Level level = court_with_a_pit(1.8);
  add_box(level, "crate", {{10, -1.8, 4}, {10.8, -0.9, 4.8}});
  EXPECT_EQ(against("stuck", level), "");
}

TEST(Stuck, APitThatNobodyCanGetIntoIsNone) {
  Level level = court_with_a_pit(3);
  add_box(level, "lid", {{10, -0.1, 4}, {12, 0, 6}}, Role::blocker);
  EXPECT_EQ(against("stuck", level), "");
}

TEST(Stuck, AOneWayDropIntoTheRestOfTheLevelIsNone) {
  Level level = court(12);
  add_block(level, "ledge", {{0, 0, 0}, {5, 3, 10}});
  level.start = {2, 3, 5};
  EXPECT_EQ(against("stuck", level), "");
}

}  // namespace snag::fixtures
