#include "harness/testing/court.hpp"

namespace snag::fixtures {
namespace {

/// The east half of the yard is a terrace.
Level terraced(double height_m) {
  Level level = court(12);
  add_block(level, "terrace", {{10, 0, 0}, {20, height_m, 10}});
  return level;
}

Level with_a_chasm(double width_m) {
  Level level = walled();
  add_block(level, "near", {{0, -4, 0}, {8, 0, 10}});
  add_block(level, "far", {{8 + width_m, -4, 0}, {20, 0, 10}});
  return level;
}

}  // namespace

TEST(Moves, AJumpGoesAsHighAsThePlayersAndNoHigher) {
  EXPECT_TRUE(reaches(terraced(0.99), {15, 0.99, 5}));
  EXPECT_FALSE(reaches(terraced(1.1), {15, 1.1, 5}));
  Level level = terraced(0.6);
  level.player.jump_m = 0;
  EXPECT_FALSE(reaches(level, {15, 0.6, 5}));
}

TEST(Moves, ALeapGoesAsFarAsThePlayersAtAnyAngle) {
  for (const double angle : {0, 17, 45}) {
    const Mat4 turn = placement(Vec3(0), radians(angle));
    const Vec3 far = snag::transformed(turn, Vec3(18, 0, 5));
    EXPECT_TRUE(reaches(transformed(with_a_chasm(4.45), turn), far)) << angle;
    EXPECT_FALSE(reaches(transformed(with_a_chasm(5.4), turn), far)) << angle;
  }
}

TEST(Moves, ALowCeilingCutsALeapShort) {
  Level level = with_a_chasm(4);
  add_block(level, "roof", {{0, 1.95, 0}, {20, 2.2, 10}});
  EXPECT_FALSE(reaches(level, {18, 0, 5}));
}

TEST(Moves, AHighJumpReachesAPlatformOverOpenFloor) {
  Level level = court(12);
  add_block(level, "platform", {{9, 2.3, 4}, {11, 2.5, 6}});
  level.player.leap_m = 2;
  EXPECT_FALSE(reaches(level, {10, 2.5, 5}));
  level.player.jump_m = 2.6;
  EXPECT_TRUE(reaches(level, {10, 2.5, 5}));
}

TEST(Moves, CrouchingPassesUnderALintel) {
  Level level = court();
  add_block(level, "lintel", {{10, 1.2, 0}, {11, 6, 10}});
  EXPECT_FALSE(reaches(level, {15, 0, 5}));
  level.player.crouch_m = 1.1;
  EXPECT_TRUE(reaches(level, {15, 0, 5}));
}

TEST(Moves, ALadderWaterALiftAndAPadEachLeadUp) {
  using enum Feature::Kind;
  const Vec3 top{15, 4, 5};
  EXPECT_FALSE(reaches(terraced(4), top));
  for (const auto& [kind, box] : {std::pair(ladder, Box{{9.9, 0, 4}, {10, 4, 4.5}}),
                                  {water, Box{{0, 0, 0}, {10, 3.8, 10}}},
                                  {mover, Box{{8, 0, 4}, {9.9, 4, 6}}},
                                  {pad, Box{{7, 0, 4}, {8, 0.2, 5}}}}) {
    Level level = terraced(4);
    add_feature(level, kind, "way", box).thrown = up * 5.0;
    EXPECT_TRUE(reaches(level, top)) << static_cast<int>(kind);
    Level higher = terraced(7);
    higher.features = level.features;
    EXPECT_FALSE(reaches(higher, top + up * 3.0)) << static_cast<int>(kind);
  }
}

TEST(Moves, AMoverCarriesAPlayerOverTheVoid) {
  Level level = with_a_chasm(9);
  add_feature(level, Feature::Kind::mover, "ferry", Box{{8.1, -0.3, 4}, {16.9, 0, 6}});
  EXPECT_TRUE(reaches(level, {18, 0, 5}));
}

TEST(Moves, ATeleporterLeadsToItsDestinationOnly) {
  Level level = with_a_chasm(9);
  add_feature(level, Feature::Kind::teleporter, "gate", Box{{4, 0, 4}, {5, 2, 5}}).target = "home";
  add_feature(level, Feature::Kind::destination, "away", Vec3(18, 0, 5));
  add_feature(level, Feature::Kind::destination, "home", Vec3(2, 0, 2));
  EXPECT_FALSE(reaches(level, {18, 0, 5}));
  level.features[0].target = "away";
  EXPECT_TRUE(reaches(level, {18, 0, 5}));
}

TEST(Moves, EyesAreAsHighAsThePlayers) {
  Level level = box_room();
  carve(part_named(level, "ceiling").mesh, Box{{-0.2, 2, -0.2}, {0.2, 4, 0.2}});
  level.player.height_m = 0.6;
  EXPECT_LT(only_finding("sky", level).eye.value_or(Point{0, 9, 0})[1], 0.6);
}

TEST(Moves, EyesStayInsideAWallThatCanBeClimbed) {
  Level level = court(1.8);
  add_box(level, "crate", {{19, 0, 4}, {20, 0.9, 5}});
  add_quad(level, "plain", {{-40, -1, -40}, {-40, -1, 50}, {60, -1, 50}, {60, -1, -40}});
  EXPECT_LT(Survey(level).ground().area_m2(), 200);
}

}  // namespace snag::fixtures
