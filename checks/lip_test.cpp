#include "harness/testing/court.hpp"

namespace snag::fixtures {
namespace {

/// The collision of the east half of the floor is `rise_m` too high, and `gap_m` from the west's.
Level seamed(double rise_m, double gap_m = 0) {
  Level level = without(with_collision(court()), "rock/ground");
  add_box(level, "west half", {{0, -4, 0}, {10, 0, 10}}, Role::collision);
  add_box(level, "east half", {{10 + gap_m, -4, 0}, {20, rise_m, 10}}, Role::collision);
  return level;
}

}  // namespace

TEST(Lip, AStepInTheCollisionAloneCatchesARoundFoot) {
  EXPECT_EQ(against("lip", seamed(0)), "");
  EXPECT_EQ(against("lip", seamed(0.05)), "");
  const Finding lip = only_finding("lip", seamed(0.12));
  EXPECT_EQ(lip.severity, Severity::warning);
  EXPECT_EQ(lip.parts[0], "east half");
  EXPECT_NEAR(lip.measured, 0.12, 1e-3);
  EXPECT_LT(glm::distance(position_of(lip), Vec3(10, 0.12, 5)), 0.3);
  EXPECT_FALSE(lip.route.empty());
}

TEST(Lip, OneThatIsHigherThanThePlayersStepIsAnError) {
  Level level = seamed(0.05);
  level.player.step_m = 0.02;
  EXPECT_EQ(only_finding("lip", level).severity, Severity::error);
}

TEST(Lip, ACrackCountsIfAFootSinksIntoIt) {
  EXPECT_EQ(against("lip", seamed(0, 0.1)), "");
  EXPECT_TRUE(says(only_finding("lip", seamed(0, 0.5)).message, "crack 0.5"));
}

TEST(Lip, AStepThatIsDrawnIsNone) {
  Level level = seamed(0.12);
  add_block(level, "dais", {{10.1, 0, 0}, {20, 0.12, 10}});
  EXPECT_EQ(against("lip", level), "");
}

}  // namespace snag::fixtures
