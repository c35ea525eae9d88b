#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

std::string with_crate(const std::string& by) {
  return room_plan +
         "[[prop]]\nkind = 'crate'\nat = [2, 2]\n[[damage]]\naction = 'move'\npart = 'crate'\nby "
         "= " +
         by + "\n";
}

}  // namespace

TEST(Approve, ReferencesHoldOnOtherProcessorsBackEndsAndThreadCounts) {
  const Project project;
  project.write("a.plan.toml", ramp_plan +
                                   "legend.v = { kind = 'stair' }\n[[prop]]\nkind = 'shelf'\nat = "
                                   "[1, 4]\nagainst = 'north'");
  project.expect(0, "snag check .");
  EXPECT_FALSE(project.has("references"));
  EXPECT_TRUE(says(project.expect(0, "mv snag-report .download && snag approve --from .download"),
                   "added: ./references/a.plan.toml.ref"));
  for (const char* run : {"SNAG_EMBREE_ISA=sse2 GALLIUM_OVERRIDE_CPU_CAPS=sse2 snag check .",
                          "SNAG_EMBREE_ISA=sse4.2 GALLIUM_OVERRIDE_CPU_CAPS=sse4.1 snag check .",
                          "snag check . --renderer egl", "snag check . --jobs 1"}) {
    project.expect(0, run + std::string(" --only reference"));
    EXPECT_EQ(project.results().scenes.at(0).checks.at(0).status, Status::pass);
  }
  const Path shot = project / "references/a.plan.toml.ref/shot-2.png";
  Image cracked = decode_image(read_file(shot));
  cracked.fill(100, 100, 1, 20, {0, 0, 0, 255});
  write_file(shot, encode_png(cracked));
  EXPECT_TRUE(says(project.expect(1, "snag check ."),
                   "shot 2 (Stair at 3,2, rising 1.50 m) differs in 20 pixels"));
  project.expect(0, "snag approve --scene a --shot 2 && snag check .");
}

TEST(Approve, AChangeFailsUntilApprovedAndApprovingAcceptsNoDefect) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0, 0]"));
  project.expect(0, "snag check . --no-pictures && snag approve");
  project.write("a.plan.toml", with_crate("[0, 0.04, 0]"));
  project.write("b.plan.toml", room_plan);
  const std::string output = project.expect(1, "snag check . --no-pictures");
  EXPECT_TRUE(says(output, "crate moved 4 cm along +Y"));
  EXPECT_TRUE(says(output, "has no reference, though others do"));
  project.expect(0, "snag approve");
  project.expect(0, "snag check . --no-pictures --skip floating");
  EXPECT_TRUE(says(project.expect(1, "snag check . --no-pictures"), "crate floats"));
  project.write("references/b.plan.toml.ref/notes.txt", "mine");
  project.expect(0, "rm b.plan.toml; snag check . --no-pictures; snag approve --prune");
  EXPECT_FALSE(project.has("references/b.plan.toml.ref/record.tsv"));
  EXPECT_TRUE(project.has("references/b.plan.toml.ref/notes.txt"));
}

TEST(Approve, AFullDiskOrAKillLeavesTheOldReferencesWhole) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0, 0]"));
  project.expect(0, "snag check . && snag approve && cp -r references .before");
  project.write("a.plan.toml", with_crate("[0.3, 0, 0]"));
  project.expect(1, "snag check .");
  project.expect(2, "trap '' XFSZ; ulimit -f 20; snag approve");
  project.expect(0, "diff -r references .before");
  project.expect(
      0,
      "(ulimit -f 20; snag approve); diff -r references/a.plan.toml.ref .before/a.plan.toml.ref");
}

TEST(Baseline, OnlyNewOrWorseFindingsFailAndRenamesDoNotMatter) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0.1, 0]"));
  project.expect(1, "snag check . --no-pictures");
  project.expect(0, "snag baseline && snag check . --no-pictures");
  project.write("a.plan.toml", with_crate("[0, 0.1, 0]") +
                                   "[[damage]]\naction = 'swap'\npart = 'crate'\nname = 'box'");
  project.expect(0, "mv a.plan.toml b.plan.toml && snag check . --no-pictures");
  project.write("b.plan.toml", with_crate("[0, 0.15, 0]"));
  project.expect(1, "snag check . --no-pictures");
}

TEST(Waivers, NeedAReasonMayExpireAndAreReportedWhenStale) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0.1, 0]"));
  project.expect(1, "snag check . --no-pictures --only floating");
  project.expect(0, "snag waive " + project.results().scenes[0].checks[0].findings.at(0).id +
                        " --reason 'it is \"magic\"' && snag check . --no-pictures");
  const std::string waiver = project.read("snag.toml");
  project.write("snag.toml", waiver + "expires = 2001-01-01");
  EXPECT_TRUE(says(project.expect(1, "snag check . --no-pictures"), "has expired"));
  project.write("snag.toml", waiver);
  project.write("a.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(0, "snag check . --no-pictures"), "is stale"));
  project.write("snag.toml", "[[waive]]\ncheck = 'sky'");
  EXPECT_TRUE(says(project.expect(2, "snag check ."), "expected the key 'reason'"));
}

TEST(Compare, RevisionsVariantsAndRunsShowWhatWasFixedAndIntroduced) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0.2, 0]"));
  project.expect(0,
                 "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid "
                 "commit -qm a");
  project.write("a.plan.toml",
                with_crate("[0, 0, 0]") +
                    "[variant.open]\ndamage = [{ action = 'remove', part = 'ceiling/1,1' }]");
  const std::string output = project.expect(0, "snag compare HEAD:a.plan.toml a.plan.toml");
  EXPECT_TRUE(says(output, "fixed: crate floats"));
  EXPECT_TRUE(says(output, "crate moved 20 cm along -Y"));
  EXPECT_TRUE(project.has("snag-report" /
                          Path(project.results().scenes[0].checks.back().figures.at(0).before)));
  EXPECT_EQ(project.expect(0, "git status --porcelain -uno"), " M a.plan.toml\n");
  EXPECT_TRUE(says(project.expect(1, "snag compare a.plan.toml a.plan.toml@open --no-pictures"),
                   "1 introduced, 0 fixed"));
  project.expect(0,
                 "snag check a.plan.toml@open --no-pictures --out x; snag check a.plan.toml@open "
                 "--no-pictures --out y; snag compare x y");
}

TEST(Waivers, OneForAMoveDoesNotCoverARemoval) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0, 0]"));
  project.expect(0, "snag check . --no-pictures && snag approve");
  project.write("a.plan.toml", with_crate("[0.004, 0, 0]"));
  project.expect(1, "snag check . --no-pictures --only reference");
  project.expect(0, "snag waive " + project.results().scenes[0].checks[0].findings.at(0).id +
                        " --reason nudged && snag check . --no-pictures");
  project.write("a.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(1, "snag check . --no-pictures"), "crate is gone"));
}

TEST(Approve, ALostPropIsPicturedAsItWasAndIsApprovedApartFromANewColour) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0, 0]"));
  project.expect(0, "snag check . && snag approve");
  project.write("a.plan.toml", room_plan + "material.floor.colour = '#ff0000'");
  project.expect(1, "snag check . --only reference");
  const auto findings = project.results().scenes[0].checks[0].findings;
  ASSERT_EQ(findings.size(), 2U);
  for (const Finding& finding : findings) {
    ASSERT_TRUE(finding.change) << finding.message;
    EXPECT_NE(project.read("snag-report/" + finding.change->before),
              project.read("snag-report/" + finding.change->after));
  }
  project.expect(0, "snag approve --change " + findings[1].id);
  project.expect(1, "snag check . --only reference");
  ASSERT_EQ(project.results().scenes[0].checks[0].findings.size(), 1U);
  EXPECT_EQ(project.results().scenes[0].checks[0].findings[0].id, findings[0].id);
  project.expect(2, "snag approve --change " + findings[1].id);
  project.expect(0,
                 "snag approve --change " + findings[0].id + " && snag check . --only reference");
}

TEST(Compare, KeepsAnEarlierRunThatIsInTheOutputFolder) {
  const Project project;
  project.write("a.plan.toml", with_crate("[0, 0, 0]"));
  project.expect(0, "snag check . --no-pictures && cp snag-report/results.json kept");
  project.write("a.plan.toml", room_plan);
  EXPECT_TRUE(says(project.expect(0, "snag compare snag-report a.plan.toml --no-pictures"),
                   "crate is gone"));
  EXPECT_EQ(project.read("snag-report/results.json"), project.read("kept"));
}

TEST(Approve, ReplacesADamagedReference) {
  const Project project;
  project.write("a.plan.toml", room_plan);
  project.expect(0, "snag check . --no-pictures && snag approve");
  project.expect(2, "echo '<<<<<<<' >> references/*/record.tsv; snag check . --no-pictures");
  project.expect(0, "snag approve && snag check . --no-pictures");
}

TEST(Compare, IgnoresASkipOfReferenceInTheSettings) {
  const Project project;
  project.write("snag.toml", "skip = ['reference']");
  project.write("a.plan.toml", room_plan);
  project.write("b.plan.toml", with_crate("[0, 0, 0]"));
  EXPECT_TRUE(says(project.expect(0, "snag compare a.plan.toml b.plan.toml --no-pictures"),
                   "crate is new"));
}

TEST(Merge, RefusesShardsThatRanOtherChecks) {
  const Project project;
  project.write("a.plan.toml", room_plan);
  project.write("b.plan.toml", room_plan);
  project.expect(0,
                 "snag check . --no-pictures --shard 1/2 --out x && snag check . --no-pictures "
                 "--shard 2/2 --only sky --out y");
  EXPECT_TRUE(says(project.expect(2, "snag merge x y"), "flags differ"));
}

TEST(Shaders, AGodotShaderWithArraysAndReservedNamesCompilesAndMustDrawSomething) {
  const Project project;
  project.write("a.plan.toml", room_plan + "material.floor.shader = 'a.gdshader'");
  project.write("a.gdshader",
                "shader_type spatial;\nuniform float filter = 0.5;\nconst float W[2] = {0.5, "
                "0.25};\nvoid fragment() { ALBEDO = vec3(W[1] * filter); }");
  project.expect(0, "snag check . --only blank-material");
  project.write("a.gdshader", "shader_type spatial;\nvoid fragment() { discard; }");
  EXPECT_TRUE(
      says(project.expect(1, "snag check . --only blank-material --no-pictures"), "discards"));
}

}  // namespace snag::fixtures
