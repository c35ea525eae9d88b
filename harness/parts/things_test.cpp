#include "harness/parts/things.hpp"

#include "harness/testing/outdoors.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Pieces, AreJoinedByEdgesWhateverTheirVerticesAndKnowTheirRims) {
  Part part{.mesh = make_box({Vec3(0), Vec3(1)}, grey)};
  add_face(part.mesh, {{1, 1, 1}, {3, 1, 1}, {3, 2, 1}, {1, 2, 1}}, grey);  // Shares a corner.
  const auto pieces = pieces_of(part);
  ASSERT_EQ(pieces.size(), 2U);
  EXPECT_NEAR(pieces[0].area_m2, 6, 1e-6);
  EXPECT_EQ(pieces[0].rim_m(), 0);
  EXPECT_NEAR(pieces[1].rim_m(), 6, 1e-6);
}

TEST(Things, AMergedMeshHasThePropsThatItsPartsHad) {
  Level level = hillside(0);
  add_table(level, "a", {0, 0, 0});
  add_table(level, "b", {3, 0, 0});
  add_fir(level, "c", {-6, 0, 0});
  add_box(level, "wall", {{8, 0, -5}, {8.3, 3, 5}}, Role::structure, grey);
  add_box(level, "block", {{0, 0, 5}, {1, 1, 6}}, Role::structure, grey);
  level = classified(merged(level));
  const Survey survey(level);
  const auto& things = survey.things().all();
  ASSERT_EQ(things.size(), 4U);
  EXPECT_EQ(things[0].make, Thing::Make::furniture);
  EXPECT_NEAR(things[0].bounds.size().x, 1.4, 1e-5);
  EXPECT_EQ(things[0].asset, things[1].asset);
  EXPECT_TRUE(is_a_tree(things[2]));
  EXPECT_EQ(things[3].make, Thing::Make::block);
}

TEST(Things, AScrapOfAWallThatMeetsItAtTJunctionsIsNoProp) {
  const auto things_with = [](double gap_m) {
    Level level = box_room();
    Mesh& bay = add_box(level, "bay", {{1.4 - gap_m, 1, 0}, {2 - gap_m, 2, 1}}).mesh;
    bay = bay.subset([&](size_t i) { return bay.triangle(i).normal().x < 0.9; });
    level = merged(level);
    return Survey(level).things().all().size();
  };
  EXPECT_EQ(things_with(0), 0U);
  EXPECT_EQ(things_with(0.3), 1U);
}

TEST(Things, PartsUnderOneSmallNodeAreOneModelUnlessItIsAFolder) {
  const auto are_one = [](const std::string& node) {
    Level level = box_room();
    add_box(level, "a", {Vec3(0), Vec3(0.5)}).source.node = node + "/a";
    add_box(level, "b", {Vec3(0.4), Vec3(1)}).source.node = node + "/b";
    const Survey survey(level);
    return survey.things().all().at(0).model == survey.things().all().at(1).model;
  };
  EXPECT_TRUE(are_one("/Chest"));
  EXPECT_FALSE(are_one("/Props"));
  EXPECT_FALSE(are_one(""));
}

}  // namespace snag::fixtures
