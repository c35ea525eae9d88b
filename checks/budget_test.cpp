#include "harness/importers/import.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {

TEST(Budget, CountsTrianglesAndEachTextureOnce) {
  Level level = box_room();
  level.materials[grey].texture = std::make_shared<Texture>(0, [] { return Image(1500, 500); });
  EXPECT_EQ(run_check("budget", level).status, Status::skipped);
  EXPECT_EQ(against("budget", level, "triangles = 12"), "");
  EXPECT_EQ(only_finding("budget", level, "triangles = 11").measured, 12);
  EXPECT_NEAR(only_finding("budget", level, "texture_megabytes = 3").measured, 4, 1e-6);
}

TEST(Budget, TexturesThatCannotBeReadAreNotFree) {
  const Project project;
  const Path file =
      project.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const auto reason = [&] {
    const Level level = import_level(file);
    EXPECT_EQ(against("budget", level, "triangles = 1"), "");
    const CheckResult result = run_check("budget", level, "texture_megabytes = 1");
    return result.status == Status::error ? result.reason : complaints(result);
  };
  EXPECT_TRUE(says(reason(), "could not read a.mtl"));
  project.write("a.mtl", "newmtl m\nmap_Kd a.png\nnewmtl unused\nmap_Kd gone.png\n");
  EXPECT_TRUE(says(reason(), "could not read a.png"));
  project.write("a.png", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_TRUE(says(reason(), "could not read a.png"));
  project.write("a.png", encode_png(Image(4, 4)));
  EXPECT_EQ(reason(), "");
}

}  // namespace snag::fixtures
