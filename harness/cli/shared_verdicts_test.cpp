// The small levels in ../shared/cases on which snag was once wrong, with their right verdicts.

#include "harness/testing/project.hpp"

namespace snag::fixtures {

class SharedCases : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(cases_)) GTEST_SKIP() << "../shared/cases is not there";
  }

  SceneResult checked(const std::string& file) {
    std::ignore = project_.run("snag check --no-pictures '" + (cases_ / file).string() + "'");
    return project_.results().scenes.at(0);
  }

  /// Those of one check, or of all.
  std::vector<Finding> findings(const std::string& file, const std::string& id = "") {
    std::vector<Finding> all;
    for (const CheckResult& check : checked(file).checks) {
      if (id.empty() || check.id == id)
        all.insert(all.end(), check.findings.begin(), check.findings.end());
    }
    return all;
  }

  Finding only(const std::string& file, const std::string& id = "") {
    const auto all = findings(file, id);
    EXPECT_EQ(all.size(), 1U) << file;
    return all.empty() ? Finding() : all[0];
  }

  /// The one finding in a yard other than that of the pit, which they all have.
  Finding beside_the_pit(const std::string& file) {
    auto all = findings(file);
    EXPECT_EQ(
        std::erase_if(all, [](const Finding& one) { return says(one.message, "cannot get out"); }),
        1U)
        << file;
    EXPECT_EQ(all.size(), 1U) << file;
    return all.empty() ? Finding() : all[0];
  }

  Path cases_ = source_folder() / "../shared/cases";
  Project project_;
};

TEST_F(SharedCases, ACutOffRoomAndItsGapAreBothErrors) {
  for (const char* file : {"gate/cut-off-room-with-slit.glb", "gate/start-in-closet.glb"}) {
    EXPECT_TRUE(only(file, "sky").fails());
    EXPECT_TRUE(only(file, "reach").fails());
  }
  EXPECT_NEAR(only("gate/cut-off-room-with-slit.glb", "sky").measured, 0.005, 1e-4);
}

TEST_F(SharedCases, EverySlitIsItsOwnFindingAndABaselineHidesNoNewOne) {
  EXPECT_EQ(findings("speed/200-slits.glb", "sky").size(), 200U);
  project_.write("a.glb", read_file(cases_ / "gate/corner-one-slit.glb"));
  project_.expect(1, "snag check a.glb --no-pictures");
  project_.expect(0, "snag baseline");
  project_.write("a.glb", read_file(cases_ / "gate/corner-two-slits.glb"));
  project_.expect(1, "snag check a.glb --no-pictures");
  const auto sky = project_.results().scenes.at(0).checks.at(0).findings;
  EXPECT_EQ(std::ranges::count(sky, State::known, &Finding::state), 1);
  EXPECT_EQ(std::ranges::count(sky, State::fresh, &Finding::state), 1);
}

TEST_F(SharedCases, TheYardsHaveTheirOwnFaultsAndNoOthers) {
  EXPECT_LT(glm::distance(position_of(only("space/yard.glb")), Vec3(11.5, -2.5, -3.5)), 0.1);
  const Finding crack = beside_the_pit("space/yard-roof-crack.glb");
  EXPECT_TRUE(crack.fails());
  EXPECT_NEAR(crack.measured, 0.05, 1e-3);
  EXPECT_NEAR(crack.position[0], 8, 0.05);
  const Finding gap = beside_the_pit("space/yard-wall-gap.glb");
  EXPECT_TRUE(gap.fails());
  EXPECT_NEAR(gap.measured, 0.8, 0.01);
  EXPECT_NEAR(gap.position[0], 8.4, 0.01);
  const std::string flipped = complaints(checked("space/yard-flipped.glb"));
  EXPECT_TRUE(says(flipped, "Cube.034 is flipped") && says(flipped, "Plane.001 is flipped"));
  const Finding window = beside_the_pit("space/yard-window.glb");
  EXPECT_EQ(window.severity, Severity::warning);
  EXPECT_TRUE(says(window.message, "1.20 m by 1.50 m"));
}

TEST_F(SharedCases, EachFaultOfMovementIsAtItsPlaceAndItsLookAlikeIsClean) {
  for (const auto& [name, id, place] : {std::tuple("rock-pit", "stuck", Vec3(10, 0, 6)),
                                        {"climb-out", "escape", {10.2, 2.4, 5}},
                                        {"open-edge", "escape", {5, 0, 10}},
                                        {"sunk-spawn", "marker", {10, 0, 4}}}) {
    const std::string file = std::string("movement/") + name;
    const Finding finding = only(file + ".glb", id);
    EXPECT_LT(glm::distance(position_of(finding), place), 0.4) << name;
    EXPECT_FALSE(finding.route.empty()) << name;
    EXPECT_EQ(std::ranges::count_if(findings(file + ".glb"), &Finding::fails), 1) << name;
    EXPECT_EQ(findings(file + "-sound.glb", id).size(), 0U) << name;
    EXPECT_EQ(checked(file + "-sound.glb").status, Status::pass) << name;
  }
  EXPECT_TRUE(says(only("movement/open-edge.glb").message, "runs on for 4."));
  EXPECT_TRUE(says(beside_the_pit("movement/yard-second-spawn.glb").message, "is inside"));
  const Finding leap = beside_the_pit("movement/yard-long-jump.glb");
  EXPECT_EQ(leap.severity, Severity::warning);
  EXPECT_TRUE(says(leap.message, "a leap of 7 m"));
  project_.write("snag.toml", "format = 1\n[player]\njump = 0\n");
  project_.write("a.glb", read_file(cases_ / "movement/steep-clip.glb"));
  EXPECT_TRUE(says(project_.expect(1, "snag check a.glb --no-pictures"),
                   "is 60 degrees, and the limit 45"));
  project_.write("a.glb", read_file(cases_ / "movement/steep-clip-sound.glb"));
  project_.expect(0, "snag check a.glb --no-pictures");
}

TEST_F(SharedCases, TheBorderOfAWideTerrainIsNoHairline) {
  project_.expect(0, "snag check --no-pictures --only sky '" +
                         (cases_ / "speed/forest-x10.glb").string() + "'");
  const auto slits = findings("../levels/recast/dungeon.obj", "sky");
  EXPECT_TRUE(std::ranges::any_of(
      slits, [](const Finding& slit) { return slit.fails() && slit.measured < 0.005; }));
}

TEST_F(SharedCases, ADomeIsVoidAndStartsAreOnTheirFloors) {
  EXPECT_EQ(findings("space/sky-dome.glb").size(), 2U);
  EXPECT_NEAR(checked("space/slab.glb").start.value_or(StartResult{{0, 9, 0}}).position[1], 0,
              0.03);
  const SceneResult tower = checked("reading/tower63.gltf");
  EXPECT_FALSE(tower.start.value_or(StartResult{.chosen = true}).chosen);
}

TEST_F(SharedCases, EachDressedLevelHasItsOneFaultAndItsLookAlikeNone) {
  const std::vector<std::tuple<std::string, std::string, double>> cases{
      {"floating-tree", "floating", 0.3},
      {"props-overlap", "overlap", 0.3},
      {"stretched-texture", "stretch", 16},
      {"water-edge", "hollow", 0.45}};
  for (const auto& [name, id, measured] : cases) {
    const Finding finding = only("props/" + name + ".glb", id);
    EXPECT_TRUE(finding.fails()) << name;
    EXPECT_NEAR(finding.measured, measured, measured / 10) << name;
    EXPECT_EQ(findings("props/" + name + "-sound.glb", id).size(), 0U) << name;
  }
  EXPECT_NEAR(only("props/stretched-texture.glb", "stretch").position[0], 8, 0.2);
  EXPECT_NEAR(only("props/water-edge.glb", "hollow").position[0], 9, 0.01);
}

TEST_F(SharedCases, TheYardsUnnamedPropsAreAllFound) {
  const std::string all = complaints(checked("props/yard-props.glb"));
  for (const char* words : {"Cube.057 floats", "Cube.058 floats", "Cube.059 pokes",
                            "Cube.060 is sunk 0.60 m", "Cube.061 is 287"})
    EXPECT_TRUE(says(all, words));
}

}  // namespace snag::fixtures
