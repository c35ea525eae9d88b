#include "harness/testing/outdoors.hpp"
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

TEST(PokeThrough, AnUnnamedDeskIsAWarningMergedOrNotAndABlockOfTheWallsStuffIsNone) {
  Level level = with_desk(0.25);
  level.parts.back().name = "Cube";
  level.parts.back().role = Role::structure;
  level.parts.back().basis = Basis::guessed;
  for (const Level& form : {level, merged(level)}) {
    const Finding finding = only_finding("poke-through", form);
    EXPECT_EQ(finding.severity, Severity::warning);
    EXPECT_NEAR(finding.measured, 0.25, 0.002);
  }
  std::ranges::fill(level.parts.back().mesh.materials, grey);
  EXPECT_TRUE(run_check("poke-through", level).findings.empty());
}

TEST(PokeThrough, OneUnnamedTableOfManyInAWallIsAnErrorButARowOfThemIsMeant) {
  const auto tables = [](int in_the_wall) {
    Level level = empty_level();
    level.parts = room_parts({{-6, 0, -6}, {6, 3, 6}});
    for (int i = 0; i < 4; ++i)
      add_table(level, "Mesh", {i < in_the_wall ? 5.6 : 2, 0, 2 * i - 4}).role = Role::structure;
    return level;
  };
  const Finding finding = only_finding("poke-through", tables(1));
  EXPECT_TRUE(finding.fails());
  EXPECT_NEAR(finding.measured, 0.3, 0.002);
  EXPECT_EQ(against("poke-through", tables(4)), "");
}

TEST(PokeThrough, OutOfDoorsItIsAFaultOnATerraceThatNothingLeadsTo) {
  Level level = hillside(0);
  level.start = Vec3(-15, 0, 0);
  add_box(level, "terrace", {{0, 0, -10}, {20, 8, 10}}, Role::structure, grey);
  add_box(level, "wall", {{15, 8, -5}, {16, 11, 5}}, Role::structure, grey);
  add_box(level, "crate", {{14.2, 8, 0}, {15.2, 9, 1}});
  EXPECT_NEAR(only_finding("poke-through", level).measured, 0.2, 0.002);
}

TEST(PokeThrough, ARockMayLieInAWallUnlessItComesOutIndoors) {
  const auto rock_at = [](double x) {
    Level level = without(box_room(), "wall/east");
    add_box(level, "wall", {{2, 0, -2}, {2.4, 3, 2}}, Role::structure, grey);
    add_box(level, "ground", {{2.4, -1, -9}, {12, 0, 9}}, Role::structure, grey);
    level.start = Vec3(0);
    add_rock(level, "Mesh", {x, 0.6, 0}, 1, true);
    return level;
  };
  EXPECT_EQ(against("poke-through", rock_at(3.2)), "");
  EXPECT_NEAR(only_finding("poke-through", rock_at(2.6)).measured, 0.4, 0.01);
}

}  // namespace snag::fixtures
