#include "harness/testing/outdoors.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Stray, ASmallThingFarAwayIsLostButABackdropIsNot) {
  const auto with = [](const Box& box) {
    Level level = box_room();
    add_box(level, "Cube", box, Role::structure);
    return level;
  };
  EXPECT_EQ(against("stray", with({{40, 0, 0}, {41, 1, 1}})), "");
  EXPECT_EQ(against("stray", with({{202, 0, -20}, {212, 30, 20}})), "");
  const Level lost = with({{202, 0, 0}, {203, 1, 1}});
  for (const Level& level : {lost, merged(lost)}) {
    const Finding finding = only_finding("stray", level);
    EXPECT_TRUE(finding.fails());
    EXPECT_NEAR(finding.details.at("move_x"), -200, 1e-3);
  }
  EXPECT_EQ(only_finding("stray", with({{0, 200, 0}, {1, 201, 1}})).severity, Severity::warning);
}

TEST(Stray, APartMayNotBeScaledToASpeckOrALine) {
  for (const auto& [scale, words] :
       {std::pair{Vec3(0), "a speck"}, {Vec3(1e-3), "a speck"}, {up, "a line"}}) {
    Level level = box_room();
    for (glm::vec3& position : add_box(level, "crate", {Vec3(0), Vec3(1)}).mesh.positions)
      position *= scale;
    EXPECT_TRUE(says(only_finding("stray", level).message, words));
    EXPECT_EQ(complaints(run_all(level)), against("stray", level));
  }
  Level level = box_room();
  add_box(level, "pin", {Vec3(0), {0.001, 0.02, 0.001}});
  EXPECT_EQ(against("stray", level), "");
}

TEST(Stray, NoMaterialIsAFaultWhereItIsSeenAndOthersHaveOne) {
  Level level = box_room();
  level.materials[red].unassigned = true;
  add_box(level, "hidden", {Vec3(3), Vec3(4)});
  EXPECT_EQ(against("stray", level), "");
  level.parts.back().mesh.transform(placement(Vec3(-3)));
  EXPECT_EQ(only_finding("stray", level).severity, Severity::warning);
  Level painted = level;
  painted.parts.back().mesh.colours.assign(level.parts.back().mesh.positions.size(), {1, 0, 0});
  EXPECT_EQ(against("stray", painted), "");
  level.materials[grey].unassigned = true;
  EXPECT_EQ(against("stray", level), "");
}

TEST(Stray, ACopyThatHasLostItsMaterialIsAnError) {
  Level level = box_room();
  level.materials.push_back({.unassigned = true});
  for (const double z : {-1.2, 0.0, 1.2}) add_table(level, "table", {0, 0, z});
  std::ranges::fill(level.parts.back().mesh.materials, level.materials.size() - 1);
  EXPECT_TRUE(only_finding("stray", level).fails());
}

}  // namespace snag::fixtures
