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
  EXPECT_EQ(complaints(checked("space/yard.glb")), "");
  const Finding crack = only("space/yard-roof-crack.glb");
  EXPECT_TRUE(crack.fails());
  EXPECT_NEAR(crack.measured, 0.05, 1e-3);
  EXPECT_NEAR(crack.position[0], 8, 0.05);
  const Finding gap = only("space/yard-wall-gap.glb");
  EXPECT_TRUE(gap.fails());
  EXPECT_NEAR(gap.measured, 0.8, 0.01);
  EXPECT_NEAR(gap.position[0], 8.4, 0.01);
  const std::string flipped = complaints(checked("space/yard-flipped.glb"));
  EXPECT_TRUE(says(flipped, "Cube.034 is flipped") && says(flipped, "Plane.001 is flipped"));
  const Finding window = only("space/yard-window.glb");
  EXPECT_EQ(window.severity, Severity::warning);
  EXPECT_TRUE(says(window.message, "1.20 m by 1.50 m"));
}

TEST_F(SharedCases, ADomeIsVoidAndStartsAreOnTheirFloors) {
  EXPECT_EQ(findings("space/sky-dome.glb").size(), 2U);
  EXPECT_NEAR(checked("space/slab.glb").start.value_or(StartResult{{0, 9, 0}}).position[1], 0,
              0.03);
  const SceneResult tower = checked("reading/tower63.gltf");
  EXPECT_FALSE(tower.start.value_or(StartResult{.chosen = true}).chosen);
}

}  // namespace snag::fixtures
