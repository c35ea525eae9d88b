#include "harness/exporter/glb.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

const std::string quick_check = "snag check . --no-pictures";

/// Two rooms, and a doorway that is too narrow to pass if `shut`.
std::string rooms_glb(bool shut) { return encode_glb(two_rooms(0, shut ? 0.3 : 1)); }

/// A room with a slit of this size in the middle of its east wall.
std::string slit_glb(double width_m, double length_m = 1) {
  Level level = box_room();
  carve(part_named(level, "wall/east").mesh,
        Box{{1, 1.5 - length_m / 2, -width_m / 2}, {3, 1.5 + length_m / 2, width_m / 2}});
  return encode_glb(level);
}

Finding first_finding(const Project& project) {
  return project.results().scenes.at(0).checks.at(0).findings.at(0);
}

}  // namespace

TEST(Coverage, IsTheFloorThatIsReachedAndIsPrintedAndReported) {
  const Project project;
  project.write("a.glb", rooms_glb(true));
  EXPECT_TRUE(says(project.run(quick_check).output, " m² of floor\n"));
  // Each room is 4 m square, less the player's radius all round.
  const FloorCoverage coverage = project.results().scenes.at(0).coverage.value_or(FloorCoverage());
  EXPECT_NEAR(coverage.floor_m2, 2 * 3.4 * 3.4, 2);
  EXPECT_NEAR(coverage.reached_m2, 3.4 * 3.4, 1);
  EXPECT_TRUE(says(project.read("snag-report/results.json"), "\"seen_from\": "));
  EXPECT_TRUE(says(project.read("snag-report/index.html"), "looked from "));
}

TEST(Coverage, ALargeLossFailsAgainstABaselineUntilItIsTakenAgain) {
  const Project project;
  const std::string check = quick_check + " --only z-fighting";
  project.write("a.glb", rooms_glb(false));
  project.expect(0, check + " && snag baseline");
  Level furnished = two_rooms();
  add_box(furnished, "crate", {{-1.5, 0, -1.5}, {-0.5, 1, -0.5}});
  project.write("a.glb", encode_glb(furnished));
  project.expect(0, check);
  project.write("a.glb", rooms_glb(true));
  EXPECT_TRUE(says(project.expect(1, check), "when the baseline was taken"));
  project.expect(1, check);  // From the cache.
  project.expect(0, "snag baseline && " + check);
}

TEST(Coverage, ALargeLossFailsAgainstAReferenceThoughNoPartChanged) {
  const Project project;
  project.write("a.glb", rooms_glb(false));
  project.write("snag.toml", "skip = ['reach']");
  project.expect(0, quick_check + " && snag approve");
  project.write("snag.toml", "skip = ['reach']\nplayer.radius = 0.7");
  EXPECT_TRUE(says(project.expect(1, quick_check), "when the scene was approved"));
  project.expect(0, quick_check + " --skip reference");
  project.expect(0, quick_check + "; snag approve && " + quick_check);
}

TEST(Coverage, ACheckThatUsedToRunMayNotStartBeingSkipped) {
  for (const std::string accept : {"snag baseline", "snag approve"}) {
    const Project project;
    project.write("a.glb", encode_glb(box_room()));
    project.write("snag.toml", "checks.budget.triangles = 1000");
    project.expect(0, quick_check);
    project.expect(0, accept);
    // Accepting a part of the checks forgets nothing of the rest.
    project.expect(0, quick_check + " --only sky,reference");
    project.expect(0, accept);
    project.write("snag.toml", "skip = ['budget']");
    project.expect(0, quick_check);
    project.write("snag.toml", "");
    EXPECT_TRUE(says(project.expect(1, quick_check), "budget was skipped (no budget is set"));
    EXPECT_TRUE(says(project.read("snag-report/junit.xml"), "failures=\"1\""));
    project.expect(0, accept);
    project.expect(0, quick_check);
  }
}

TEST(Require, ASkipFailsAndNoBaselineTakesItIn) {
  const Project project;
  project.write("a.glb", encode_glb(with_collision(box_room())));
  project.write("snag.toml", "require = ['collision']");
  project.expect(0, quick_check);
  project.write("a.glb", encode_glb(box_room()));
  project.expect(0, quick_check + " --only sky");
  EXPECT_TRUE(says(project.expect(1, quick_check), "but snag.toml requires it"));
  project.expect(1, "snag baseline && " + quick_check);
  project.write("snag.toml", "require = ['colision']");
  EXPECT_TRUE(says(project.expect(2, quick_check), "snag.toml:1:12: unknown check 'colision'"));
}

TEST(Sealed, ALevelThatWasAcceptedSealedStaysSoUnlessItIsSaidToBeOpen) {
  for (const std::string accept : {"snag baseline", "snag approve"}) {
    const Project project;
    const auto is_sealed = [&](const std::string& settings, const std::string& flags = "") {
      project.write("snag.toml", settings);
      std::ignore = project.run(quick_check + flags);
      return project.results().scenes.at(0).sealed;
    };
    project.write("a.glb", encode_glb(box_room()));
    EXPECT_TRUE(is_sealed("sealed = true"));
    project.expect(0, accept);
    project.write("a.glb", encode_glb(without(box_room(), "ceiling")));
    EXPECT_TRUE(is_sealed(""));
    EXPECT_TRUE(is_sealed("", " --only sky"));
    EXPECT_FALSE(is_sealed("sealed = true", " --open-sky"));
    EXPECT_FALSE(is_sealed("sealed = true\n[[level]]\npath = 'a.glb'\nopen_sky = true"));
    EXPECT_TRUE(is_sealed("open_sky = true\n[[level]]\npath = 'a.glb'\nsealed = true"));
  }
}

TEST(Sealed, SayingOpenSkyTooIsAnError) {
  const Project project;
  project.write("a.plan.toml", room_plan);
  project.write("snag.toml", "open_sky = true\nsealed = true");
  EXPECT_TRUE(
      says(project.expect(2, quick_check), "snag.toml:2:10: expected 'sealed' or 'open_sky'"));
}

TEST(Waivers, OneByIdHoldsOnlyForTheSizeThatWasWaived) {
  const Project project;
  project.write("a.glb", slit_glb(0.002));
  project.expect(1, quick_check);
  const std::string id = first_finding(project).id;
  project.expect(0, "snag waive " + id + " --reason small && " + quick_check);
  for (const std::string& grown : {slit_glb(0.002, 2), slit_glb(0.4)}) {
    project.write("a.glb", grown);
    EXPECT_TRUE(says(project.expect(1, quick_check), "was for a lesser finding"));
    EXPECT_EQ(first_finding(project).id, id);
  }
  project.expect(0, "snag waive " + id + " --reason large && " + quick_check);
  project.write("a.glb", slit_glb(0.01));
  project.expect(0, quick_check);
  EXPECT_EQ(project.expect(0, "grep -c -e waive -e reason snag.toml"), "2\n");
}

TEST(Waivers, OneWithoutASizeStillWaivesAndCanBeGivenOne) {
  const Project project;
  project.write("a.glb", slit_glb(0.002));
  project.expect(1, quick_check);
  const std::string id = first_finding(project).id;
  const std::string rest = "reason = \"pipe\"  # Ask Art.\n\n# Mine.\n[player]\nstep = 0.3\n";
  project.write("snag.toml", "[[waive]]\nid = '" + id + "'\n" + rest);
  EXPECT_TRUE(says(project.expect(0, quick_check), "holds at any size"));
  project.expect(0, "snag waive " + id + " --reason pipe");
  EXPECT_TRUE(project.read("snag.toml").ends_with(rest));
  project.write("a.glb", slit_glb(0.4));
  project.expect(1, quick_check);
}

}  // namespace snag::fixtures
