#include "harness/importers/import.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Start, WithNoneTheInteriorIsChosenOverALargerRoofAndTheInsideOfAWall) {
  Level level = box_room();
  add_box(level, "roof", {{-9, 3, -9}, {9, 6, 9}}, Role::structure);
  const Survey survey(level);
  EXPECT_EQ(survey.start().origin, Start::Origin::chosen);
  EXPECT_NEAR(survey.start().stand.value_or(Stand{up}).position.y, 0, 0.03);
  EXPECT_NEAR(survey.ground().area_m2(), 3.5 * 3.5, 1);
}

TEST(Start, OneThatFloatsDropsToTheFloorUnderIt) {
  Level level = box_room(-2);
  level.start = {1, 0.5, 1};
  const Survey survey(level);
  EXPECT_EQ(survey.start().origin, Start::Origin::given);
  EXPECT_NEAR(glm::distance(survey.start().stand.value_or(Stand{up}).position, Vec3(1, -2, 1)), 0,
              0.1);
}

TEST(Start, ItIsOnTopOfASlabAndNeverInside) {
  for (const MaterialId material : {grey, two_sided}) {
    Level level = empty_level();
    add_box(level, "Cube", {{-10, -3, -10}, {10, 0, 10}}, Role::structure, material);
    EXPECT_NEAR(Survey(level).start().stand.value_or(Stand{up}).position.y, 0, 0.03);
  }
}

TEST(Start, ItStaysPutBetweenTwinRoomsAndWhenSomethingFarOffMoves) {
  const auto start_of = [](double far_x, bool reversed) {
    Level level = box_room();
    for (const Part& part : room_parts({{8, 0, -2}, {12, 3, 2}})) level.parts.push_back(part);
    add_box(level, "speck", box_around({far_x, -7, far_x}, 0.1), Role::structure);
    if (reversed) std::ranges::reverse(level.parts);
    return Survey(level).start().stand.value_or(Stand{up}).position;
  };
  EXPECT_NEAR(glm::distance(start_of(-20, false), start_of(-21.234, true)), 0, 1e-4);
}

TEST(Start, EveryStoreyOfATowerHasItsFloor) {
  Level level = empty_level();
  for (int i = 0; i < 80; ++i) {
    for (const Part& part : room_parts({{-2, 3 * i, -2}, {2, 3 * i + 2.8, 2}}))
      level.parts.push_back(part);
  }
  level.start = {0, 3 * 79, 0};
  const Survey survey(level);
  EXPECT_EQ(survey.start().origin, Start::Origin::given);
  EXPECT_NEAR(survey.reached_ground().area_m2(), 3.5 * 3.5, 1);
}

TEST(Ground, OutOfDoorsEyesStandWhereAJumpLeadsAndNoFurther) {
  Level level = empty_level();
  for (const double x : {0, 13, 40})
    add_box(level, "island", {{x, -1, 0}, {x + 10, 0, 10}}, Role::structure);
  level.start = {5, 0, 5};
  level.player.jump_m = 1;
  const Survey survey(level);
  EXPECT_NEAR(survey.ground().area_m2(), 2 * 9.6 * 9.6, 6);
}

TEST(Ground, EyesStandWhereATeleporterLeads) {
  Level level = empty_level();
  for (const double x : {0, 40})
    add_box(level, "island", {{x, -1, 0}, {x + 10, 0, 10}}, Role::structure);
  level.start = {5, 0, 5};
  level.features = {{.kind = Feature::Kind::destination, .position = {45, 1, 5}}};
  const Survey survey(level);
  EXPECT_NEAR(survey.ground().area_m2(), 2 * survey.reached_ground().area_m2(), 2);
}

TEST(Ground, EyesAreAsDenseAsOnAPlan) {
  const Level plan = plan_level("map = '''\nE....\n.....\n.....\n.....\n'''");
  const Level searched = transformed(plan, Mat4(1));
  EXPECT_EQ(Survey(plan).ground().spots.size(), 100U);
  EXPECT_NEAR(static_cast<double>(Survey(searched).ground().spots.size()), 100, 15);
}

TEST(Ground, TheArenasFloorAgreesWithItsAuthorsNavmesh) {
  const auto shared = shared_levels();
  if (!shared) GTEST_SKIP() << "../shared/levels is not there";
  const Level level = import_level(*shared / "dive/level.glb");
  const Level navmesh = import_level(*shared / "dive/navmesh.glb");
  const Survey survey(level);
  const RayScene theirs(navmesh, [](const Face&) { return true; });
  const Vec3 shift = navmesh.space.origin_m - level.space.origin_m;
  double found = 0;
  double all = 0;
  for (const Face& face : theirs.faces()) {
    for_each_sample(face.triangle().moved(shift), 1, [&](const Vec3& point) {
      ++all;
      found += survey.ground().nearest(on_ground(point), 0.3, point.y - 0.6, point.y + 0.6) ? 1 : 0;
    });
  }
  const auto& spots = survey.ground().spots;
  const auto on_theirs = std::ranges::count_if(spots, [&](const Stand& spot) {
    return theirs.nearest(spot.position - shift, 1.5).has_value();
  });
  EXPECT_GT(found / all, 0.99);
  EXPECT_GT(static_cast<double>(on_theirs) / static_cast<double>(spots.size()), 0.97);
}

}  // namespace snag::fixtures
