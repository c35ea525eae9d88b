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
