#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(StripOverFloor, BothSidesOfTheMargin) {
  const auto with_strip_at = [](double from_wall_m) {
    Level level = box_room();
    add_box(level, "strip", {{-2, 0, from_wall_m - 2.01}, {2, 0.5, from_wall_m - 2}}, Role::edging);
    return level;
  };
  EXPECT_EQ(against("strip-over-floor", with_strip_at(0.28)), "");
  EXPECT_NEAR(only_finding("strip-over-floor", with_strip_at(0.4)).measured, 0.4, 0.02);
}

TEST(StripOverFloor, AKerbIsAWallButARiserIsNot) {
  const auto with_block_of = [](double depth_m) {
    Level level = box_room();
    add_box(level, "block", {{-2, 0, 0}, {2, 0.15, depth_m}}, Role::structure);
    add_box(level, "strip", {{-2, 0, -0.01}, {2, 0.14, 0}}, Role::edging);
    return level;
  };
  EXPECT_EQ(against("strip-over-floor", with_block_of(0.15)), "");
  EXPECT_EQ(only_finding("strip-over-floor", with_block_of(2)).parts[0], "strip");
}

TEST(StripOverFloor, AKerbsBandPassesWhereItIsReadExactlyOverARiser) {
  EXPECT_EQ(against("strip-over-floor", plan_level(R"(square = 2.5
map = "E4\n4S\n41"
legend = { S = { kind = "stair", runs = "north-south" }, 1 = { floor = -1 }, 4 = { floor = 0.3 } })")),
            "");
}

}  // namespace snag::fixtures
