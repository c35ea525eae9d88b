#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

Level with_mat(double x, double y, MaterialId material) {
  Level level = box_room();
  add_quad(level, "mat", {{x, y, 1}, {x + 1, y, 1}, {x + 1, y, 0}, {x, y, 0}}, material);
  return level;
}

}  // namespace

TEST(ZFighting, AQuadOfAnotherColourOnTheFloorGivesItsAreaAndBothParts) {
  const Finding finding = only_finding("z-fighting", with_mat(0, 0, red));
  EXPECT_NEAR(finding.measured, 1, 1e-4);
  EXPECT_EQ(finding.parts, (std::vector<std::string>{"mat", "floor"}));
}

TEST(ZFighting, LookAlikesPass) {
  EXPECT_EQ(against("z-fighting", with_mat(0, 0, grey)), "") << "the same colour";
  EXPECT_EQ(against("z-fighting", with_mat(0, 0.0004, red)), "") << "proud by 0.4 mm";
  EXPECT_EQ(against("z-fighting", with_mat(2, 0, red)), "") << "a shared edge";
  Level level = with_mat(0, 0, red);
  add_box(level, "pier", {{-0.1, 0, -0.1}, {1.1, 3, 1.1}}, Role::structure, grey);
  add_box(level, "crate", {{-1.5, 0, -1.5}, {-1, 0.5, -1}}, Role::prop, two_sided);
  EXPECT_EQ(against("z-fighting", level), "") << "buried in a wall, and under a crate";
}

TEST(ZFighting, APartPlacedTwiceIsOneFinding) {
  Level level = box_room();
  for (const char* name : {"crate", "crate.001"}) add_box(level, name, {Vec3(0), Vec3(0.5)});
  EXPECT_TRUE(says(only_finding("z-fighting", level).message, "crate is placed twice"));
}

TEST(ZFighting, DoubleSidedBlocksThatTouchPassAtAnyAngle) {
  Level level = box_room();
  add_box(level, "pier", {{-2, 0, 1}, {1, 2, 1.2}}, Role::structure, two_sided);
  level.materials.push_back({.name = "blue", .colour = {0, 0, 1}, .double_sided = true});
  add_box(level, "slab", {{-2, 2, -2}, {2, 2.2, 1.2}}, Role::structure, level.materials.size() - 1);
  for (int angle = 0; angle < 90; angle += 10)
    EXPECT_EQ(against("z-fighting", transformed(level, placement({50, 0, 50}, radians(angle)))),
              "");
}

}  // namespace snag::fixtures
