#include "harness/testing/court.hpp"

namespace snag::fixtures {
namespace {

Level on_a_plain(Level level) {
  add_quad(level, "plain",
           {{-40, -0.01, -40}, {-40, -0.01, 50}, {60, -0.01, 50}, {60, -0.01, -40}});
  return level;
}

Level island() {
  Level level = empty_level();
  add_block(level, "island", {{0, -1, 0}, {10, 0, 10}});
  level.start = {5, 0, 5};
  return level;
}

}  // namespace

TEST(Escape, CratesThatLeadOnToAWallAreOneErrorUnlessABlockerIsOverIt) {
  Level level = on_a_plain(court(2.4));
  EXPECT_EQ(against("escape", level), "");
  add_box(level, "low", {{18, 0, 4.5}, {19, 0.8, 5.5}});
  add_box(level, "high", {{19, 0, 4.5}, {20, 1.6, 5.5}});
  const Finding climb = only_finding("escape", level);
  EXPECT_EQ(climb.severity, Severity::error);
  EXPECT_EQ(climb.parts[0], "east");
  EXPECT_TRUE(says(climb.message, "3 jumps"));
  EXPECT_LT(glm::distance(position_of(climb), Vec3(20.2, 2.4, 5)), 0.5);
  EXPECT_NEAR(climb.route.back()[1], 2.4, 0.03);
  add_box(level, "clip", {{20, 2.4, -0.4}, {20.4, 8, 10.4}}, Role::blocker);
  EXPECT_EQ(against("escape", level), "");
}

TEST(Escape, AnOpenSideIsOneErrorUnlessAKillVolumeCatchesTheFall) {
  Level level = without(court(), "east");
  const Finding edge = only_finding("escape", level);
  EXPECT_EQ(edge.severity, Severity::error);
  EXPECT_LT(glm::distance(position_of(edge), Vec3(20, 0, 5)), 0.5);
  EXPECT_NEAR(edge.measured, 10, 1);
  add_feature(level, Feature::Kind::kill, "net", Box{{-50, -20, -50}, {50, -19, 50}});
  EXPECT_EQ(against("escape", level), "");
}

TEST(Escape, AGapOnToBareGroundIsAnErrorAndOneOnToMoreOfTheLevelIsNot) {
  Level level = on_a_plain(without(court(), "east"));
  add_block(level, "east", {{20, 0, 0}, {20.4, 6, 4}});
  add_block(level, "east", {{20, 0, 5}, {20.4, 6, 10}});
  const Finding gap = only_finding("escape", level);
  EXPECT_EQ(gap.severity, Severity::error);
  EXPECT_LT(glm::distance(position_of(gap), Vec3(20.2, 0, 4.5)), 0.5);
  EXPECT_NEAR(gap.measured, 1, 0.25);
  add_feature(level, Feature::Kind::goal, "exit", Vec3(35, 0.5, 5));
  EXPECT_EQ(only_finding("escape", level).severity, Severity::warning);
}

TEST(Escape, AnIslandGetsOneWarningAndNoneOverAKillVolume) {
  Level level = island();
  EXPECT_EQ(only_finding("escape", level).severity, Severity::warning);
  add_feature(level, Feature::Kind::kill, "net", Box{{-50, -20, -50}, {50, -19, 50}});
  EXPECT_EQ(against("escape", level), "");
}

TEST(Escape, AFenceThatCanBeJumpedAnywhereIsNoBound) {
  EXPECT_EQ(only_finding("escape", on_a_plain(court(0.8))).severity, Severity::warning);
}

TEST(Escape, ADoorLeadsToAnotherScene) {
  Level level = without(court(), "east");
  add_box(level, "gate", {{19.9, 0, 0}, {20, 3, 10}}, Role::door);
  EXPECT_EQ(against("escape", level), "");
}

}  // namespace snag::fixtures
