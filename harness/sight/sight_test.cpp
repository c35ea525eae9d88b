#include "harness/sight/plain_loop.hpp"
#include "harness/testing/planting.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Fan, GivesThePlainLoopsVerdictOnEveryRay) {
  const Level level =
      without(plan_level(ramp_plan + "legend.v = { kind = 'ramp' }"), "wall/3,[23]/*");
  const Survey survey(level);
  auto tuned = cast_fan(survey, {});
  auto plain = PlainLoop(survey).cast({});
  std::ranges::sort(tuned);
  std::ranges::sort(plain);
  EXPECT_GT(std::ranges::count(plain, true, &FanMiss::met_a_face), 0);
  EXPECT_GT(std::ranges::count(plain, false, &FanMiss::met_a_face), 1000);
  EXPECT_TRUE(tuned == plain) << tuned.size() << " against " << plain.size();
}

TEST(FreeEdges, ARoomHasNoneABlockTwelveAndAHoleItsRim) {
  const auto count = [](const Level& level) {
    return find_seams(Survey(level).sight(), 1e-4).free_edges.size();
  };
  Level level = box_room();
  EXPECT_EQ(count(level), 0U);
  EXPECT_EQ(count(without(level, "ceiling")), 4U);
  add_box(level, "block", box_around(up, 0.5), Role::structure);
  EXPECT_EQ(count(level), 12U);
}

TEST(Detector, FindsEachOfASliceOfPlantedFaults) {
  for (uint64_t seed = 5000; seed < 5060; ++seed) {
    const planting::Score score = planting::score(planting::plant(seed, false));
    EXPECT_TRUE(score.found) << "seed " << seed << "\n" << score.notes;
  }
}

TEST(Detector, RaisesNoAlarmOnASliceOfSoundLevels) {
  for (uint64_t seed = 5000; seed < 5030; ++seed)
    EXPECT_EQ(
        complaints(run_all(planting::sound_level(static_cast<planting::Base>(seed % 2), seed))), "")
        << "seed " << seed;
}

TEST(Detector, ARayThatSlidesExactlyAlongAFaceStaysFinite) {
  if (!shared_levels()) GTEST_SKIP() << "the shared levels are not beside the checkout";
  EXPECT_EQ(against("sky", planting::sound_level(planting::Base::map, 200175)), "");
}

}  // namespace snag::fixtures
