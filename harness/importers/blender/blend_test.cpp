#include "harness/importers/import.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// Has Blender write fixture.py's files. False if there is no Blender.
bool write_blend_files(const Project& project) {
  if (project.run("command -v \"${BLENDER:-blender}\"").status != 0) return false;
  project.write("old plaster.png", encode_png(Image(2, 1, Pixel(255))));
  project.write("fixture.py", read_file(source_folder() / "harness/importers/blender/fixture.py"));
  project.expect(
      0,
      "\"${BLENDER:-blender}\" -b --factory-startup -noaudio --python-exit-code 1 -P fixture.py");
  return true;
}

constexpr const char* no_blender =
    "NO BLENDER: .blend files are not tested; install it, or set BLENDER";

}  // namespace

TEST(Blend, IsTakenAsARenderWouldHaveItInBlendersAxes) {
  const Project project;
  if (!write_blend_files(project)) GTEST_SKIP() << no_blender;
  Level level = import_level(project / "level.blend");
  const auto middle = [&](const std::string& name) {
    return glm::round(level.space.to_file(part_named(level, name).mesh.bounds().centre()) * 100.0) /
           100.0;
  };
  EXPECT_EQ(middle("room"), Vec3(100, 20, 1.5));
  EXPECT_EQ(level.space.to_file(level.start.value_or(Vec3(0))), Vec3(98, 20, 0));
  // The render's array applies, and the viewport's subdivision does not.
  EXPECT_EQ(part_named(level, "posts").mesh.size(), 36U);
  EXPECT_EQ(middle("posts"), Vec3(100.6, 18, 0.5));
  EXPECT_EQ(part_named(level, "posts").basis, Basis::declared);
  EXPECT_EQ(part_named(level, "posts").source.node, "/room/posts");
  EXPECT_EQ(middle("crate") + middle("crate#2"), Vec3(96 + 97, 44, 0.5));
  EXPECT_EQ(part_named(level, "step-colonly").role, Role::collision);
  EXPECT_EQ(level.drawn_triangles(), 10 + 36 + 24 + 2U);

  const Material& plaster = level.materials[part_named(level, "room").mesh.materials[0]];
  ASSERT_NE(plaster.texture, nullptr);
  EXPECT_EQ(plaster.texture->image().width, 2);
  EXPECT_FALSE(plaster.double_sided);
  const Material& glass = level.materials[part_named(level, "words").mesh.materials[0]];
  EXPECT_EQ(glass.alpha, Alpha::blended);
  EXPECT_EQ(glass.opacity, 0.25);
  EXPECT_TRUE(glass.double_sided);

  ASSERT_EQ(level.omissions.size(), 2U);
  EXPECT_TRUE(says(level.omissions[0].why, "excluded from the view layer (sketch)"));
  EXPECT_EQ(level.omissions[1].why, "hidden from render (cutter)");
  EXPECT_FALSE(project.has("ran"));
  EXPECT_TRUE(says(level.warnings.at(0), "were not run"));
  EXPECT_LT(glm::distance(position_of(only_finding("sky", level)), Vec3(105, 20, 1.5)), 0.05);
}

TEST(Blend, TheCacheFollowsLinkedFilesAndALostOneIsAnError) {
  const Project project;
  if (!write_blend_files(project)) GTEST_SKIP() << no_blender;
  const std::string check = "snag check level.blend --only sky --no-pictures";
  const auto is_cached = [&] {
    project.expect(1, check);
    return project.results().scenes.at(0).cached;
  };
  EXPECT_FALSE(is_cached());
  EXPECT_TRUE(is_cached());
  project.write("old plaster.png", encode_png(Image(4, 4, Pixel(255))));
  EXPECT_FALSE(is_cached());
  std::filesystem::remove(project / "kit.blend");
  EXPECT_TRUE(says(project.expect(2, check), "level.blend: it links 'kit' from kit.blend"));
  project.write("level.blend", project.read("level.blend").substr(0, 2000));
  EXPECT_TRUE(says(project.expect(2, check), "level.blend: Blender"));
}

TEST(Blend, ABlenderThatIsMissingOrFailsIsAClearError) {
  const Project project;
  project.write("a.blend", "BLENDER");
  EXPECT_TRUE(says(project.expect(2, "BLENDER=./absent snag check a.blend"),
                   "a.blend: it needs Blender, and './absent' could not be started"));
  project.write("fails", "#!/bin/sh\necho out of memory\nexit 3\n");
  EXPECT_TRUE(says(project.expect(2, "chmod +x fails; BLENDER=./fails snag check a.blend"),
                   "exited with 3; it last said: out of memory"));
  project.write("hangs", "#!/bin/sh\nsleep 100\n");
  EXPECT_TRUE(
      says(project.expect(2, "chmod +x hangs; BLENDER=./hangs snag check a.blend --timeout 1"),
           "ran past 1 s"));
}

}  // namespace snag::fixtures
