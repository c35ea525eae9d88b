#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Budget, CountsTrianglesAndEachTextureOnce) {
  Level level = box_room();
  level.materials[grey].texture = std::make_shared<Texture>(0, [] { return Image(1500, 500); });
  EXPECT_EQ(run_check("budget", level).status, Status::skipped);
  EXPECT_EQ(against("budget", level, "triangles = 12"), "");
  EXPECT_EQ(only_finding("budget", level, "triangles = 11").measured, 12);
  EXPECT_NEAR(only_finding("budget", level, "texture_megabytes = 3").measured, 4, 1e-6);
}

}  // namespace snag::fixtures
