#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Framing, CutOffHiddenAndLostInTheFrame) {
  // At 90 degrees and 1 m, the frame is 2 m tall. The panel is 1.5 m wide.
  Level level = empty_level();
  add_box(level, "panel", {{-0.75, -0.25, -1.01}, {0.75, 0.25, -1}});
  level.cameras = {{.caption = "Front", .fov_y = radians(90)}};
  level.framings = {{.shot = "Front", .parts = {"pan*"}, .aspects = {16.0 / 9, 0.76}}};
  EXPECT_EQ(against("framing", level), "");
  level.framings[0].aspects = {0.5};
  EXPECT_NEAR(only_finding("framing", level).measured, 0.25, 1e-6);
  level.framings[0] = {.shot = "Front", .parts = {"panel"}, .aspects = {1}, .most_empty = 0.8};
  EXPECT_NEAR(only_finding("framing", level).measured, 1 - 0.75 / 4, 1e-6);
  level.framings[0].most_empty = 1;
  add_box(level, "screen", {{0, -1, -0.51}, {1, 1, -0.5}});
  EXPECT_NEAR(only_finding("framing", level).measured, 0.5, 0.05);
}

}  // namespace snag::fixtures
