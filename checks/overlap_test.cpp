#include "harness/testing/outdoors.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

Level two_lockers(double depth_m) {
  Level level = box_room();
  add_box(level, "locker", {{-0.8, 0, 0}, {0, 1.8, 0.6}});
  add_box(level, "locker.001", {{-depth_m, 0, 0}, {0.8 - depth_m, 1.8, 0.6}});
  return level;
}

}  // namespace

TEST(Overlap, TwoLockersInOneLineArePartedByTheAdvisedMove) {
  EXPECT_EQ(against("overlap", two_lockers(0)), "");
  EXPECT_EQ(against("overlap", two_lockers(0.04)), "");
  EXPECT_NEAR(only_finding("overlap", two_lockers(0.06)).measured, 0.06, 1e-3);
  const Finding finding = only_finding("overlap", two_lockers(0.3));
  EXPECT_TRUE(finding.fails());
  EXPECT_TRUE(
      says(finding.message, "locker.001 stands 0.30 m into locker; move it 0.30 m along +X"));
  EXPECT_NEAR(
      only_finding("overlap", transformed(two_lockers(0.3), placement(Vec3(0), 0.7))).measured, 0.3,
      1e-3);
}

TEST(Overlap, AStoolMayBeUnderItsTableButACabinetNotThroughIt) {
  Level level = box_room();
  add_table(level, "table", Vec3(0));
  add_table(level, "stool", {0, 0, 0.3}, {0.4, 0.45, 0.4});
  add_box(level, "vase", {{0, 0.68, 0}, {0.3, 1.1, 0.3}});
  EXPECT_EQ(against("overlap", level), "");
  add_box(level, "cabinet", {{0.5, 0, -0.2}, {1, 1.2, 0.2}});
  EXPECT_NEAR(only_finding("overlap", level).measured, 0.2, 1e-3);
}

TEST(Overlap, RocksBlocksAndThePartsOfOneModelMayBeInEachOther) {
  Level level = hillside(0);
  add_rock(level, "Mesh", {0, 0, 0}, 1, true);
  add_rock(level, "prop_rock", {1, 0, 0}, 1, true).role = Role::prop;
  add_box(level, "Cube", {{5, -0.5, 0}, {6, 0.5, 1}}, Role::structure, grey);
  add_box(level, "Cube.001", {{5, 0, 5}, {6, 1, 6}}, Role::structure);
  add_box(level, "Cube.002", {{5.5, 0, 5.2}, {6.5, 1.4, 5.8}}, Role::structure);
  add_box(level, "seat", {{-6, 0, 0}, {-4, 0.4, 1}}).source.node = "/sofa/seat";
  add_box(level, "arm", {{-4.2, 0, 0}, {-3.9, 0.7, 1}}).source.node = "/sofa/arm";
  EXPECT_EQ(against("overlap", level), "");
}

TEST(Overlap, ACrateInAWallIsBuriedAndDoesNotFloat) {
  Level level = without(box_room(), "wall/east");
  add_box(level, "wall", {{2, -1, -2}, {4, 3, 2}}, Role::structure, grey);
  add_box(level, "crate", {{2.2, 0.1, 0}, {2.7, 0.6, 0.5}});
  EXPECT_EQ(complaints(run_all(level)), against("overlap", level));
  EXPECT_TRUE(says(only_finding("overlap", level).message,
                   "buried in wall, where nobody sees it; move it 0.70 m along -X"));
}

TEST(Overlap, ACrateMayBeBeddedInItsFloorOrItsSlopeButNotSunk) {
  const auto sunk = [](double depth_m, double slope) {
    Level level = hillside(slope);
    add_box(level, "crate", {{0, -depth_m, 0}, {1, 1 - depth_m, 1}});
    return level;
  };
  EXPECT_EQ(against("overlap", sunk(0.1, 0)), "");
  EXPECT_EQ(against("overlap", sunk(0, 0.5)), "");
  EXPECT_NEAR(only_finding("overlap", sunk(0.4, 0)).measured, 0.4, 1e-4);
  EXPECT_TRUE(says(only_finding("overlap", sunk(1.2, 0)).message, "move it 1.20 m along +Y"));
}

TEST(Overlap, AnUnnamedBoxThatHardlyShowsIsAnInlay) {
  for (const double top_y : {0.4, 0.03}) {
    Level level = hillside(0);
    level.materials[grey].double_sided = true;
    add_box(level, "Cube", {{0, top_y - 1, 0}, {1, top_y, 1}}).basis = Basis::guessed;
    EXPECT_EQ(run_check("overlap", level).findings.size(), top_y > 0.1 ? 1U : 0U);
  }
}

TEST(Overlap, UnnamedTablesAreJudgedByTheirCopies) {
  Level level = hillside(0);
  for (const double x : {0.0, 1.0})
    add_table(level, "Mesh", {x, 0, 0.1 * x}).role = Role::structure;
  EXPECT_EQ(only_finding("overlap", level).severity, Severity::warning);
  for (const double x : {4, 7, 10}) add_table(level, "Mesh", {x, 0, 4}).role = Role::structure;
  EXPECT_TRUE(only_finding("overlap", level).fails());
}

}  // namespace snag::fixtures
