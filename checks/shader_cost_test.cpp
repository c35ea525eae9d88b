#include "harness/shader/load.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// ROOM, with `code` on the whole of it or on one small box.
Level shaded_with(const std::string& code, bool everywhere) {
  const Project project;
  project.write("a.glsl", code);
  Level level = box_room();
  add_box(level, "box", {Vec3(0), Vec3(0.2)});
  attach_shader(level.materials[everywhere ? grey : red], {(project / "snag.toml").string()},
                "a.glsl", project / "");
  return level;
}

}  // namespace

TEST(ShaderCost, ADearShaderFailsOnlyWhereItCoversTheScreen) {
  const std::string marble = read_file(source_folder() / "scenes/shaders/marble.glsl");
  const Finding finding = only_finding("shader-cost", shaded_with(marble, true), "seconds = 0.05");
  EXPECT_TRUE(says(finding.message, "48 × sin"));
  EXPECT_EQ(finding.source.line, 2);
  EXPECT_EQ(against("shader-cost", shaded_with(marble, false), "seconds = 0.05"), "");
  EXPECT_EQ(run_check("shader-cost", box_room()).status, Status::skipped);
}

TEST(ShaderCost, ACompileErrorNamesTheUsersFileAndLine) {
  const CheckResult result = run_check(
      "shader-cost", shaded_with("void surface(inout Surface s) {\n  s.albedo = oops;\n}", true));
  EXPECT_EQ(result.status, Status::error);
  EXPECT_TRUE(says(result.reason, "a.glsl:2: 'oops'"));
}

TEST(ShaderCost, AShaderThatNeverEndsIsStoppedAndReported) {
  const CheckResult result =
      run_check("shader-cost", shaded_with("void surface(inout Surface s) { while (s.alpha > 0.0) "
                                           "s.albedo = sin(s.albedo + s.position); }",
                                           true));
  EXPECT_EQ(result.status, Status::error);
  EXPECT_TRUE(says(result.reason, "a.glsl: the shader does not end"));
}

}  // namespace snag::fixtures
