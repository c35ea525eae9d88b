#include "harness/testing/project.hpp"

namespace snag::fixtures {

TEST(Import, EachSharedReadingCaseHasItsVerdict) {
  const Path cases = source_folder() / "../shared/cases/reading";
  if (!std::filesystem::exists(cases)) GTEST_SKIP() << "../shared/cases/reading is not there";
  const Project project;
  const auto checked = [&](const std::string& file) {
    std::ignore = project.run("snag check --no-pictures '" + (cases / file).string() + "'");
    return project.results().scenes.at(0);
  };
  const auto findings = [&](const std::string& file, const std::string& id) {
    for (const CheckResult& check : checked(file).checks) {
      if (check.id == id && check.status != Status::skipped) return complaints(check);
    }
    return id + " did not run";
  };
  for (const char* file : {"concave-floor.obj", "shader-cull/flipped.gltf", "player-body.gltf",
                           "player-on-start.gltf", "hull-godot.gltf", "hidden-opening.gltf",
                           "meshname-col.gltf", "lod-dup.gltf", "skin-xform.gltf", "basisu.gltf"})
    EXPECT_EQ(complaints(checked(file)), "") << file;
  EXPECT_TRUE(says(checked("basisu.gltf").census.value_or(Census()).warnings.at(0), "basisu"));
  for (const char* file : {"mask-atlas.gltf", "transmission-tex.gltf", "map_d.obj"})
    EXPECT_EQ(findings(file, "sky"), "") << file;
  for (const char* file :
       {"blend.gltf", "vertex-alpha.gltf", "specgloss.gltf", "alpha-suffix.gltf", "mat_space.obj",
        "lib_space.obj", "shader-alpha/pane.gltf", "tb_clip.obj"})
    EXPECT_TRUE(says(findings(file, "sky"), "3.00 m by 6.00 m")) << file;
  for (const char* file : {"godot42-ghost.gltf", "khr-ghost.gltf", "hidden-col.gltf"})
    EXPECT_TRUE(says(findings(file, "collision"), "invisible wall 3.00 m")) << file;
  for (const char* file : {"convcol-doorway.gltf", "omi-convex-doorway.gltf"})
    EXPECT_TRUE(says(findings(file, "collision"), "invisible wall 1.20 m")) << file;
}

}  // namespace snag::fixtures
