#include "harness/geometry/pieces.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Grain, BoardsFromOneTrunkFailAndFromTheirOwnPass) {
  Level level = empty_level();
  add_box(level, "left", {{-1, 0, 0}, {0, 0.1, 0.2}});
  add_box(level, "right", {{0, 0, 0}, {1, 0.1, 0.2}});
  for (Part& board : level.parts) board.mesh.grain = board.mesh.positions;
  EXPECT_NEAR(only_finding("grain", level).position[0], 0, 0.01);
  cut_from_trunk(level.parts[0].mesh, 1);
  cut_from_trunk(level.parts[1].mesh, 2);
  EXPECT_EQ(against("grain", level), "");
}

}  // namespace snag::fixtures
