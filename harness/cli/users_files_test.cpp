#include <fmt/format.h>
#include <unistd.h>

#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

const std::string check_levels = "snag check levels --no-pictures";
const std::string lifted_crate = room_plan +
                                 "[[prop]]\nkind = 'crate'\nat = [2, 2]\n[[damage]]\naction = "
                                 "'move'\npart = 'crate'\nby = [0, 0.1, 0]\n";

std::string sources_in(const Results& results) {
  std::string sources;
  for (const SceneResult& scene : results.scenes) sources += scene.source + " ";
  return sources;
}

std::string floating_id(const Project& project) {
  const SceneResult scene = project.results().scenes.at(0);
  return std::ranges::find(scene.checks, "floating", &CheckResult::id)->findings.at(0).id;
}

}  // namespace

TEST(Output, EveryCommandRefusesToReplaceWhatSnagDidNotWrite) {
  const Project project;
  project.write("levels/a.plan.toml", room_plan);
  project.expect(0, check_levels + " --out run");
  const auto refuses = [&](const std::string& command, const std::string& file) {
    project.expect(0, "rm -rf site");
    project.write("site/" + file, "{\"mine\": 1}");
    EXPECT_TRUE(says(project.expect(2, command + " --out site"), "snag did not write this"));
    EXPECT_EQ(project.expect(0, "find site -type f -not -name .snag-scenes -exec cat {} +"),
              "{\"mine\": 1}");
  };
  for (const char* file : {"index.html", "junit.xml", "results.json", "results.sarif", "summary.md",
                           "scenes/a/cache.json"})
    refuses(check_levels, file);
  for (const char* file : {"summary.md", "scenes/a/sheet.png"}) {
    refuses("snag merge run", file);
    refuses("snag compare run run", file);
  }
  refuses("snag sheet levels/a.plan.toml", "sheet.html");
  refuses("snag sweep --seeds 1..1", "scenes/seed-1/seed-1.plan.toml");
}

TEST(Output, ItsOwnIsReplacedEvenWithoutItsHiddenListUntilAUserTakesAFileOver) {
  const Project project;
  project.write("levels/a.plan.toml", room_plan);
  project.write("snag-report/notes.txt", "mine");
  project.expect(0, check_levels + " && " + check_levels + " && rm snag-report/.snag-scenes && " +
                        check_levels);
  project.expect(0, "snag sheet levels/a.plan.toml && snag sheet levels/a.plan.toml");
  project.write("snag-report/summary.md", "# Mine");
  project.expect(2, check_levels);
  EXPECT_EQ(project.read("snag-report/summary.md") + project.read("snag-report/notes.txt"),
            "# Minemine");
}

TEST(Search, AFolderThatWasAnOutputIsSearchedButForWhatSnagWrote) {
  const Project project;
  project.write("levels/a.plan.toml", room_plan);
  project.write("levels/old/b.plan.toml", lifted_crate);
  project.write("levels/old/scenes/c.plan.toml", room_plan);
  project.expect(0, "snag check levels/a.plan.toml --no-pictures --markers --out levels/old");
  project.expect(1, check_levels);
  EXPECT_EQ(sources_in(project.results()),
            "levels/a.plan.toml levels/old/b.plan.toml levels/old/scenes/c.plan.toml ");
}

TEST(Search, LinksAreFollowedOnceAndBringTheirFilesWithThem) {
  const Project project;
  project.write("game/snag.toml", "");
  project.write("game/levels/real/a.plan.toml", room_plan);
  project.write("game/not-a-level.glb", "");
  project.write("elsewhere/b.obj", "mtllib b.mtl\nusemtl b\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3");
  project.write("elsewhere/b.mtl", "newmtl b");
  project.expect(0,
                 "cd game/levels && ln -s real alias && ln -s .. up && ln -s . loop && ln -s "
                 "../../elsewhere linked && ln -s .. linked/up");
  EXPECT_EQ(project.run("cd game && " + check_levels).output.find("b.mtl"), std::string::npos);
  EXPECT_EQ(sources_in(project.results("game/snag-report")),
            "levels/linked/b.obj levels/real/a.plan.toml ");
  EXPECT_TRUE(says(project.expect(2, "cd game && ln -s unmounted levels/gone && " + check_levels),
                   "levels/gone: cannot follow this link"));
}

TEST(Search, AnUnreadableFolderIsOneErrorAndTheRestIsChecked) {
  const Project project;
  project.write("levels/a.plan.toml", room_plan);
  project.write("levels/locked/b.plan.toml", room_plan);
  // Root reads everything, unless it gives that up.
  const std::string user =
      geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search " : "";
  if (project.run("chmod 0 levels/locked && " + user + "test ! -e levels/locked/.").status != 0)
    GTEST_SKIP() << "no folder can be made unreadable here";
  EXPECT_TRUE(
      says(project.expect(2, user + check_levels), "levels/locked: cannot read this folder"));
  EXPECT_EQ(project.results().scenes.at(0).status, Status::pass);
  project.write("snag.toml", "exclude = ['levels/locked/*']");
  project.expect(0, user + check_levels + " && chmod 700 levels/locked");
}

TEST(Settings, AddingOrRemovingTheFileOrphansNoReferenceOrBaseline) {
  const std::vector<std::pair<std::string, std::string>> moves{
      {"true", "touch snag.toml"},
      {"touch snag.toml", "touch levels/snag.toml"},
      {"touch snag.toml", "rm snag.toml"}};
  for (const auto& [before, after] : moves) {
    const Project project;
    project.write("levels/a.plan.toml", lifted_crate);
    project.expect(
        0, fmt::format("{}; {}; snag approve && snag baseline && {}", before, check_levels, after));
    EXPECT_TRUE(says(project.expect(0, check_levels), "1 known finding"));
    project.write("levels/a.plan.toml", lifted_crate + "[[prop]]\nkind = 'crate'\nat = [3, 1]");
    EXPECT_TRUE(says(project.expect(1, check_levels), "is new [reference]"));
    project.expect(0, "snag approve --prune && snag baseline && " + check_levels);
    EXPECT_EQ(project.expect(0, "find . -name '*.ref' -o -name snag-baseline.json | wc -l"), "2\n");
  }
}

TEST(Settings, ANewSceneBesideReferencesFromBeforeTheFileStillNeedsOne) {
  const Project project;
  project.write("levels/a.plan.toml", room_plan);
  project.expect(0, check_levels + " && snag approve && touch snag.toml");
  project.write("levels/b.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(1, check_levels), "has no reference, though others do"));
}

TEST(Updates, ManyAtOnceAreAllKept) {
  const Project project;
  project.write("snag.toml", "");
  for (int i = 0; i < 12; ++i) project.write(fmt::format("levels/{}.plan.toml", i), lifted_crate);
  project.expect(1, check_levels + " --only floating");
  project.expect(0, fmt::format("for i in $(seq 0 11); do snag waive {} --scene $i --reason r & "
                                "snag baseline --scene $i & done; wait",
                                floating_id(project)));
  EXPECT_EQ(project.expect(0, "grep -c '^id' snag.toml; grep -c '\"known\"' snag-baseline.json"),
            "12\n12\n");
}

TEST(Updates, ALinkStaysALinkWithItsPermissionsAndAWaiverIsWrittenOnce) {
  const Project project;
  project.write("levels/a.plan.toml", lifted_crate);
  project.write("common/settings", "# Ours.");
  project.expect(1,
                 "chmod 640 common/settings; ln -s common/settings snag.toml; ln -s common/known "
                 "snag-baseline.json; " +
                     check_levels);
  const std::string waive = "snag waive " + floating_id(project) + " --reason $'two\\nlines'";
  project.expect(0, waive + " --expires 2001-01-01 && " + waive + " && snag baseline");
  const std::string once = project.read("common/settings");
  EXPECT_TRUE(says(project.expect(0, waive), "already waived"));
  EXPECT_EQ(project.read("common/settings"), once);
  EXPECT_EQ(project.expect(0,
                           "test -L snag.toml -a -L snag-baseline.json -a -s common/known && stat "
                           "-c %a common/settings"),
            "640\n");
  EXPECT_TRUE(says(project.expect(0, check_levels), "1 waived finding"));
}

}  // namespace snag::fixtures
