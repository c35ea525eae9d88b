#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// Makes the reference of `a.plan.toml` one of format 1.
const std::string to_format_1 =
    R"(sed -i -E '1s/2/1/; /^(studio|checked|coverage|sealed|lights)/d; /^part/s/\t[a-z]+$//' references/*/record.tsv)";

void blot_a_shot(const Project& project) {
  const Path shot = project / "references/a.plan.toml.ref/shot-2.png";
  Image picture = decode_image(read_file(shot));
  picture.fill(100, 100, 50, 50, {0, 0, 0, 255});
  write_file(shot, encode_png(picture));
}

void expect_as_released(const Results& results) {
  std::map<State, int> states;
  for (const SceneResult& scene : results.scenes) {
    for (const CheckResult& check : scene.checks) {
      for (const Finding& finding : check.findings) ++states[finding.state];
    }
    const auto reference = std::ranges::find(scene.checks, reference_id, &CheckResult::id);
    ASSERT_NE(reference, scene.checks.end());
    EXPECT_EQ(reference->status, Status::pass) << scene.name;
    EXPECT_GT(reference->samples, 8U) << scene.name;
  }
  EXPECT_EQ(results.scenes.size(), 2U);
  EXPECT_EQ(states[State::known], 2);
  EXPECT_EQ(states[State::waived], 1);
}

}  // namespace

TEST(Released, EveryStoredProjectOpensWholeAndPasses) {
  const Path released = source_folder().parent_path() / "shared" / "released";
  if (!std::filesystem::is_directory(released)) GTEST_SKIP() << "../shared/released is absent";
  for (const Path& stored : std::filesystem::directory_iterator(released)) {
    if (!std::filesystem::is_directory(stored)) continue;
    const Project project;
    project.expect(0,
                   "cp -r --no-preserve=mode '" + stored.string() + "'/. . && snag check levels");
    expect_as_released(project.results());
    project.expect(0, "snag merge snag-report --out merged --previous last-night");
    EXPECT_EQ(project.results("merged").trend.size(), 2U);
    EXPECT_EQ(project.results("merged").fixed.size(), 0U);
    project.expect(0, "snag approve && snag baseline && snag check levels --out last-night");
    expect_as_released(project.results("last-night"));
  }
}

TEST(Released, PicturesFromAnotherRendererOnlyWarnAndTheRecordIsStillCompared) {
  for (const std::string& age :
       {to_format_1,
        std::string("sed -i '/^renderer/s/Mesa .*/Mesa 1.0/' references/*/record.tsv")}) {
    const Project project;
    project.write("a.plan.toml", room_plan);
    project.expect(0, "snag check . && snag approve && " + age);
    blot_a_shot(project);
    EXPECT_TRUE(says(project.expect(0, "snag check ."), "warning: the renderer changed"));
    // Approving the record alone leaves the pictures as old as they were.
    project.expect(0, "snag check . --no-pictures && snag approve && snag check .");
    project.write("a.plan.toml", room_plan + "[[prop]]\nkind = 'crate'\nat = [2, 2]");
    EXPECT_TRUE(says(project.expect(1, "snag check ."), "is new"));
    project.expect(0,
                   "snag approve && sed -i 's/, [0-9]* bits/, 64 bits/' references/*/record.tsv");
    blot_a_shot(project);
    EXPECT_TRUE(says(project.expect(1, "snag check ."), "differs in"));
  }
}

}  // namespace snag::fixtures
