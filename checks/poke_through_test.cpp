#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// ROOM with an east wall 0.1 m thick, and a desk pushed `depth_m` into it.
Level with_desk(double depth_m, double desk_m = 0.8) {
  Level level = without(box_room(), "wall/east");
  add_box(level, "wall", {{2, 0, -2}, {2.1, 3, 2}}, Role::structure, grey);
  add_box(level, "desk", {{2 + depth_m - desk_m, 0, -0.7}, {2 + depth_m, 0.75, 0.7}});
  return level;
}

}  // namespace

TEST(PokeThrough, DepthIsFromTheFaceThatPlayersSeeHoweverThinTheWall) {
  for (const double desk_m : {0.8, 0.3}) {
    const Finding finding = only_finding("poke-through", with_desk(0.25, desk_m));
    EXPECT_NEAR(finding.measured, 0.25, 0.002);
    EXPECT_TRUE(says(finding.message, "move it 0.25 m inward, along -X"));
  }
}

TEST(PokeThrough, BothSidesOfTheLimit) {
  EXPECT_EQ(complaints(run_all(with_desk(0))), "");
  EXPECT_EQ(complaints(run_all(with_desk(0.009))), "");
  EXPECT_NEAR(only_finding("poke-through", with_desk(0.015)).measured, 0.015, 0.001);
}

TEST(PokeThrough, OnAnArcDepthIsToTheFacetsAndTheAdvisedMoveMendsIt) {
  Level level = plan_level(ramp_plan + "legend.v = { kind = 'ramp' }");
  // One corner lies 2.1 m from the arc's centre, towards the middle of a facet.
  const Vec2 corner = Vec2(4, 10) - heading(pi / 2 * 3.5 / 8) * 2.1;
  Mesh& crate =
      add_box(level, "crate", {at_height(corner, -1.5), at_height(corner + 0.9, -0.7)}).mesh;
  const Finding finding = only_finding("poke-through", level);
  EXPECT_NEAR(finding.measured, 2.1 - 1.85 * std::cos(pi / 32), 0.005);
  crate.transform(placement({finding.details.at("move_x"), 0, finding.details.at("move_z")}));
  EXPECT_EQ(against("poke-through", level), "");
}

TEST(PokeThrough, ClippingAnOutsideCornerCountsTheShortWay) {
  Level level = box_room();
  add_box(level, "pier", {{1, 0, 0}, {2, 3, 2}}, Role::structure);
  add_box(level, "table", {{0, 0, -0.8}, {1.05, 0.7, 0.7}});
  EXPECT_NEAR(only_finding("poke-through", level).measured, 0.05, 0.002);
}

TEST(PokeThrough, APropWhollyBehindAWallIsFound) {
  Level level = box_room();
  add_box(level, "crate", {{2.1, 0, 0}, {2.5, 0.4, 0.4}});
  EXPECT_NEAR(only_finding("poke-through", level).measured, 0.5, 0.002);
}

TEST(PokeThrough, AWardrobeMayNotReachThroughTheCeilingButALampMay) {
  Level level = box_room();
  add_box(level, "lamp", {{-1, 2.8, -1}, {-0.8, 3.1, -0.8}});
  add_box(level, "wardrobe", {{0, 0, 0}, {1, 3.4, 0.6}});
  const Finding finding = only_finding("poke-through", level);
  EXPECT_EQ(finding.parts[0], "wardrobe");
  EXPECT_NEAR(finding.measured, 0.4, 1e-4);
}

}  // namespace snag::fixtures
