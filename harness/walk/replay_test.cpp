#include "harness/testing/replay.hpp"

#include "harness/testing/court.hpp"
#include "harness/testing/godot.hpp"

namespace snag::fixtures {

using Replayed = WithGodot;

TEST_F(Replayed, GodotsCharacterGetsIntoATrapAndStaysThereButLeavesAShallowPit) {
  Finding pit = only_finding("stuck", court_with_a_pit(1.3));
  const Replay trapped = replay(court_with_a_pit(1.3), {pit}).at(0);
  EXPECT_TRUE(trapped.arrived);
  EXPECT_TRUE(trapped.stayed);
  pit.route.back()[1] = -0.8;
  pit.measured = 0.8;
  EXPECT_FALSE(replay(court_with_a_pit(0.8), {pit}).at(0).stayed);
}

TEST_F(Replayed, GodotsCharacterClimbsOutOnlyWhileTheCratesAreThere) {
  Level level = court(2.4);
  add_box(level, "low", {{18, 0, 4.5}, {19, 0.8, 5.5}});
  add_box(level, "high", {{19, 0, 4.5}, {20, 1.6, 5.5}});
  const Finding climb = only_finding("escape", level);
  EXPECT_TRUE(replay(level, {climb}).at(0).arrived);
  EXPECT_FALSE(replay(without(level, "low"), {climb}).at(0).arrived);
}

}  // namespace snag::fixtures
