#include "harness/testing/outdoors.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Floating, AStackInTheAirIsOneFindingWithItsGap) {
  const auto stack_at = [](double y) {
    Level level = box_room();
    add_box(level, "upper", {{0, y + 0.5, 0}, {0.4, y + 0.9, 0.4}});
    add_box(level, "lower", {{0, y, 0}, {0.5, y + 0.5, 0.5}});
    return level;
  };
  const Finding finding = only_finding("floating", stack_at(0.1));
  EXPECT_NEAR(finding.measured, 0.1, 1e-5);
  EXPECT_EQ(finding.parts, (std::vector<std::string>{"lower", "upper", "floor"}));
  EXPECT_NEAR(only_finding("floating", stack_at(0.01)).measured, 0.01, 1e-5);
  EXPECT_EQ(against("floating", stack_at(0.008)), "");
}

TEST(Floating, ARigidBodyMayStartJustOffItsFloor) {
  for (const double y : {0.1, 0.5}) {
    Level level = box_room();
    add_box(level, "crate", {{0, y, 0}, {0.5, y + 0.5, 0.5}}).loose = true;
    EXPECT_EQ(run_check("floating", level).findings.size(), y < 0.25 ? 0U : 1U);
  }
}

TEST(Floating, ARigidBodyFallsAllTheWayHoweverNearItsNeighbourIs) {
  Level level = box_room();
  add_box(level, "crate", {{0, 0.8, 0}, {0.5, 1.3, 0.5}}).loose = true;
  add_box(level, "shelf", {{0.6, 0, 0}, {1, 2, 0.5}});
  EXPECT_EQ(only_finding("floating", level).parts[0], "crate");
}

TEST(Floating, ALowWallThatMissesItsFloorIsAnError) {
  Level level = box_room();
  add_box(level, "wall-low", {{0, 0.1, 0}, {1.5, 1.4, 0.3}}, Role::structure).basis =
      Basis::convention;
  EXPECT_TRUE(only_finding("floating", level).fails());
  level.parts.back().mesh.transform(placement(up * -0.1));
  EXPECT_EQ(against("floating", level), "");
}

TEST(Floating, TorchesLampsAndSunkenBarrelsAreHeld) {
  Level level = box_room();
  add_box(level, "torch", {{1.8, 1.6, 0}, {2, 2, 0.1}});
  add_box(level, "lamp", {{0, 2.4, 0}, {0.1, 3, 0.1}});
  add_box(level, "barrel", {{-1, -0.05, -1}, {-0.5, 0.8, -0.5}});
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Floating, APostThatTouchesASlopeOnlyUphillIsAWarning) {
  const double slope = std::tan(radians(20));
  Level level = box_room();
  add_quad(level, "slope", {{0, 0, 2}, {2, 2 * slope, 2}, {2, 2 * slope, -2}, {0, 0, -2}});
  Mesh& post = add_box(level, "post", {{0.8, slope, 0}, {1, 2, 0.2}}).mesh;
  const Finding finding = only_finding("floating", level);
  EXPECT_EQ(finding.severity, Severity::warning);
  EXPECT_NEAR(finding.measured, 0.2 * slope, 1e-4);
  post.transform(placement(up * -0.08));
  EXPECT_EQ(against("floating", level), "");
}

TEST(Floating, APartWithNoRoleIsOnlyDoubtedAndAnOpenTreadIsNot) {
  Level level = box_room();
  add_box(level, "tread", {{-1.5, 0.15, 0}, {-0.5, 0.2, 0.3}}, Role::structure);
  add_box(level, "Cube.012", {{0, 0.1, 0}, {0.5, 0.6, 0.5}}, Role::structure);
  const Finding finding = only_finding("floating", level);
  EXPECT_EQ(finding.parts[0], "Cube.012");
  EXPECT_EQ(finding.severity, Severity::warning);
}

TEST(Floating, ACrateInAMergedMeshIsFoundAsItIsAlone) {
  const auto lifted = [](double y) {
    Level level = box_room();
    add_box(level, "Cube", {{0, y, 0}, {0.8, y + 1.2, 0.8}}, Role::structure);
    return merged(level);
  };
  EXPECT_EQ(against("floating", lifted(0)), "");
  const Finding finding = only_finding("floating", lifted(0.2));
  EXPECT_NEAR(finding.measured, 0.2, 1e-4);
  EXPECT_TRUE(finding.fails());
  EXPECT_TRUE(says(finding.message, "a piece of Mesh floats"));
}

TEST(Floating, ATreeIsNotHeldUpByTheCrownOfTheNext) {
  const auto wood = [](double y) {
    Level level = hillside(0);
    add_fir(level, "Mesh", {0, 0, 0});
    add_fir(level, "Mesh.001", {2, y, 0});
    return level;
  };
  EXPECT_EQ(against("floating", wood(0)), "");
  const Finding finding = only_finding("floating", wood(0.25));
  EXPECT_EQ(finding.parts[0], "Mesh.001");
  EXPECT_NEAR(finding.measured, 0.25, 1e-4);
}

TEST(Floating, AnUnnamedPostThatMissesASlopeIsAnError) {
  Level level = hillside(0.2);
  Mesh& post = add_box(level, "Cylinder", {{-0.1, 0.3, 0}, {0.1, 4, 0.2}}, Role::structure).mesh;
  EXPECT_NEAR(only_finding("floating", level).measured, 0.28, 1e-4);
  post.transform(placement(up * -0.4));
  EXPECT_EQ(against("floating", level), "");
}

TEST(Floating, ManyCopiesThatFloatAlikeAreOneFindingThatHidesNoOther) {
  Level level = hillside(0);
  for (int i = 0; i < 9; ++i) {
    const double y = i == 8 ? 0.5 : 0.1;
    add_box(level, "crate", {{2 * i - 9, y, 0}, {2 * i - 8, y + 1, 1}});
  }
  const auto findings = run_check("floating", level).findings;
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_EQ(findings[0].places.size(), 8U);
  EXPECT_NEAR(findings[1].measured, 0.5, 1e-4);
}

}  // namespace snag::fixtures
