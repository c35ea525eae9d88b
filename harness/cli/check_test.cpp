#include "harness/exporter/glb.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

const std::string holed_plan =
    room_plan + "[[damage]]\naction = 'remove'\npart = 'wall/2,1/north'\n";

/// The results without what may differ from run to run.
std::string verdicts_of(Results results) {
  results.folder.clear();
  results.seconds = 0;
  for (SceneResult& scene : results.scenes) {
    for (CheckResult& check : scene.checks) check.seconds = 0;
  }
  return to_json(results);
}

}  // namespace

TEST(Check, ExitStatusSaysCleanFailedOrIncompleteAndOtherScenesStillRun) {
  const Project project;
  project.write("levels/sound é.plan.toml", room_plan);
  project.write("levels/holed.plan.toml", holed_plan);
  project.expect(0, "snag check 'levels/sound é.plan.toml' --no-pictures");
  EXPECT_TRUE(
      says(project.expect(1, "snag check levels --no-pictures"), "error: a face is missing"));
  project.write("levels/broken.GLB", "glTF");
  EXPECT_TRUE(says(project.expect(2, "snag check levels --no-pictures"),
                   "levels/broken.GLB: the file is cut short"));
  const auto scenes = project.results().scenes;
  ASSERT_EQ(scenes.size(), 3U);
  EXPECT_EQ(scenes[1].status, Status::fail);
  EXPECT_EQ(scenes[2].status, Status::pass);
  EXPECT_TRUE(says(project.read("snag-report/junit.xml"), R"(failures="1" errors="1")"));
}

TEST(Check, MeasuringNothingIsNotAPassAndMisspellingsAreNotIgnored) {
  const Project project;
  project.write("a.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(2, "snag check a.plan.toml --only floating --no-pictures"),
                   "nothing could be measured"));
  EXPECT_TRUE(says(project.expect(2, "snag check a.plan.toml --only skye"), "did you mean 'sky'?"));
  project.write("snag.toml", "[checks.sky]\nslak = 1");
  EXPECT_TRUE(says(project.expect(2, "snag check a.plan.toml"),
                   "snag.toml:2:1: unknown key 'slak'; did you mean 'slack'?"));
  project.expect(2, "snag check --scale 0 a.plan.toml");
}

TEST(Check, SettingsComeFromTheNearestFileThenTheLevelThenFlags) {
  const Project project;
  Level level = without(box_room(), "ceiling");
  level.space.metres_per_unit = 0.01;
  project.write("maps/cm.glb", encode_glb(level));
  EXPECT_TRUE(says(project.expect(2, "snag check maps --no-pictures"), "--scale 0.01"));
  EXPECT_TRUE(
      says(project.expect(1, "snag init && snag check maps --no-pictures"), "4.00 m by 4.00 m"));
  EXPECT_TRUE(says(project.read("snag.toml"), "sealed = true"));
  project.expect(2, "snag init");
  project.write("snag.toml",
                "scale = 5\n[[level]]\npath = 'maps/cm*'\nscale = 0.01\n[[level.opening]]\nmin = "
                "[-200, 299, -200]\nmax = [200, 301, 200]");
  project.expect(0, "cd maps && snag check cm.glb --no-pictures");
  project.expect(1, "snag check maps --no-pictures --start=900,0,0");
}

TEST(Check, AFaultySceneFailsIfItsFindingDoesNotAppear) {
  const Project project;
  const std::string expect = "[[expect]]\ncheck = 'sky'\n";
  project.write("bites.plan.toml", holed_plan + expect);
  project.write("toothless.plan.toml", room_plan + expect);
  project.expect(0, "snag check bites.plan.toml --no-pictures");
  EXPECT_TRUE(
      says(project.expect(1, "snag check toothless.plan.toml --no-pictures"), "but 0 appeared"));
}

TEST(Check, FindingsAreTheSameAtAnyThreadCountAndIdsSurviveEditsElsewhere) {
  const Project project;
  project.write("a.plan.toml", holed_plan);
  project.expect(1,
                 "snag check a.plan.toml --no-pictures --jobs 1 --out one; snag check a.plan.toml "
                 "--no-pictures --jobs 7 --out many");
  EXPECT_EQ(verdicts_of(project.results("one")), verdicts_of(project.results("many")));
  project.write("a.plan.toml",
                "# Edited.\n" + holed_plan + "[[prop]]\nkind = 'crate'\nat = [3, 2]");
  project.expect(1, "snag check a.plan.toml --no-pictures");
  EXPECT_EQ(project.results().scenes[0].checks[0].findings.at(0).id,
            project.results("one").scenes[0].checks[0].findings.at(0).id);
}

TEST(Check, AnUnchangedSceneComesFromTheCacheAndAnyChangeMissesIt) {
  const Project project;
  project.write("crate.glb", encode_glb(without(two_rooms(), "far/*")));
  project.write("a.plan.toml",
                room_plan + "[[prop]]\nmodel = 'crate.glb'\nscale = 0.2\nat = [3, 2]");
  const auto is_cached = [&](const std::string& flags = "") {
    std::ignore = project.run("snag check a.plan.toml --no-pictures " + flags);
    return project.results().scenes.at(0).cached;
  };
  EXPECT_FALSE(is_cached());
  EXPECT_TRUE(is_cached());
  project.write("crate.glb", encode_glb(box_room()));
  EXPECT_FALSE(is_cached());
  project.write("snag.toml", "");
  EXPECT_FALSE(is_cached());
  project.expect(0, "snag approve");
  EXPECT_FALSE(is_cached());
  EXPECT_FALSE(is_cached("--open-sky"));
}

TEST(Check, WatchChecksAgainOnSave) {
  const Project project;
  project.write("a.plan.toml", room_plan);
  project.write("holed", holed_plan);
  project.expect(0,
                 "snag check a.plan.toml --no-pictures --watch > log 2>&1 & trap 'kill $!' EXIT; "
                 "until grep -q watching log; do sleep 0.1; done; cp holed a.plan.toml; until grep "
                 "-q missing log; do sleep 0.1; done");
}

TEST(Merge, ShardsAddUpToTheWholeRunAndEachMustBeThereOnce) {
  const Project project;
  for (const char* name : {"a", "b", "c"})
    project.write(std::string(name) + ".plan.toml", name[0] == 'b' ? holed_plan : room_plan);
  project.expect(1, "snag check . --no-pictures --out whole");
  project.expect(0, "for i in 1 2 3 4; do snag check . --no-pictures --shard $i/4 --out s$i; done");
  project.expect(1, "snag merge s3 s1 s4 s2 --out merged");
  EXPECT_EQ(verdicts_of(project.results("merged")), verdicts_of(project.results("whole")));
  EXPECT_TRUE(says(project.expect(2, "snag merge s1 s2 s4"), "shard 3/4 is missing"));
  EXPECT_TRUE(says(project.expect(2, "snag merge s1 s2 s2 s3 s4"), "shard 2/4 is repeated"));
}

TEST(Sweep, KeepsAndShrinksFailuresAndAGeneratorsCrashIsThatSeedsError) {
  const Project project;
  project.write("0", room_plan);
  project.write("1", holed_plan + "[[prop]]\nkind = 'crate'\nat = [3, 2]\n");
  project.write("2", holed_plan);
  project.write("make", "case $1 in 3) kill -SEGV $$;; 4) sleep 60;; *) cp $1 \"$2\";; esac");
  const std::string output = project.expect(
      2, "snag sweep --seeds 0..4 --no-pictures --generator-timeout 0.5 -- sh make {seed} {out}");
  EXPECT_TRUE(says(output, "2 seeds: sky: a face is missing"));
  EXPECT_TRUE(says(output, "snag sweep --seeds 1..1"));
  EXPECT_TRUE(says(output, "seed 3: the generator crashed"));
  EXPECT_TRUE(says(output, "seed 4: the generator ran past"));
  EXPECT_FALSE(project.has("snag-report/scenes/seed-0"));
  EXPECT_EQ(project.read("snag-report/scenes/seed-1/shrunk.plan.toml").find("crate"),
            std::string::npos);
  project.expect(1,
                 "snag check snag-report/scenes/seed-1/shrunk.plan.toml --no-pictures --out again");
}

TEST(Manual, ThePageOnChecksIsWhatTheChecksSay) {
  EXPECT_EQ(Project().expect(0, "snag checks --markdown"),
            read_file(source_folder() / "docs/checks.md"));
}

}  // namespace snag::fixtures
