#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {

TEST(Triangle, ClosestPointIsOnTheFaceAnEdgeOrACorner) {
  const Triangle triangle{{Vec3(0), Vec3(2, 0, 0), Vec3(0, 2, 0)}};
  EXPECT_EQ(triangle.closest_to({0.5, 0.5, 3}), Vec3(0.5, 0.5, 0));
  EXPECT_EQ(triangle.closest_to({2, 2, 0}), Vec3(1, 1, 0));
  EXPECT_EQ(triangle.closest_to({5, -1, 1}), Vec3(2, 0, 0));
}

TEST(Triangle, TwoThatCrossHaveNoGapAndTwoApartHaveTheirs) {
  const Triangle flat{{Vec3(0), Vec3(2, 0, 0), Vec3(0, 0, 2)}};
  const Triangle upright{{Vec3(0.5, -1, 0.5), Vec3(0.5, 1, 0.2), Vec3(0.5, 1, 0.8)}};
  const auto gap_m = [&](const Triangle& other) {
    return std::apply(glm::distance<3, double, glm::defaultp>, closest_between(flat, other));
  };
  EXPECT_EQ(gap_m(upright), 0);
  EXPECT_NEAR(gap_m(upright.moved(up * 1.25)), 0.25, 1e-12);
}

TEST(Polygon, OverlapOfTwoTrianglesHasItsArea) {
  Polygon shared(Triangle{{Vec3(0), Vec3(2, 0, 0), Vec3(0, 2, 0)}});
  shared.keep_over({{Vec3(0), Vec3(2, 0, 0), Vec3(2, 2, 0)}});
  EXPECT_NEAR(shared.area(), 1, 1e-12);
}

TEST(Cluster, ChainsNeighboursAndNoMore) {
  EXPECT_EQ(cluster({{0, 0, 0}, {5, 0, 0}, {0.9, 0, 0}, {1.8, 0, 0}}, 1),
            (std::vector<Group>{{0, 2, 3}, {1}}));
}

TEST(Text, NamesSplitIntoWordsAndMisspellingsGetASuggestion) {
  EXPECT_EQ(words_of("SM_WoodCrate.001"), (std::vector<std::string>{"sm", "wood", "crate"}));
  EXPECT_EQ(suggestion("sqare", {"theme", "square"}), "did you mean 'square'?");
  EXPECT_EQ(suggestion("x", {"theme", "square"}), "expected theme or square");
}

TEST(Text, SplitsIntoCodePoints) {
  EXPECT_EQ(characters_of("a\u00e9\U0001F600\xff"),
            (std::vector<std::string>{"a", "\u00e9", "\U0001F600", "\ufffd"}));
}

TEST(Layers, TheLinterRefusesAnIncludeThatPointsBackwards) {
  const Project project;
  project.write("meson.build", "subdir('harness')\nsubdir('checks')\nsubdir('reports')\n");
  project.write("harness/meson.build", "subdir('core')\nsubdir('results')\nsubdir('level')\n");
  const auto verdict = [&](const std::string& file, const std::string& header) {
    project.write(file, "#include \"" + header + "\"\n");
    return project
        .run("'" + source_folder().string() + "/ci/layers' .; s=$?; rm " + file + "; exit $s")
        .status;
  };
  EXPECT_EQ(verdict("harness/level/gl/a.cpp", "harness/core/a.hpp"), 0);
  EXPECT_EQ(verdict("harness/core/a_test.cpp", "harness/level/a.hpp"), 0);
  EXPECT_EQ(verdict("harness/core/a.hpp", "harness/level/a.hpp"), 1);
  EXPECT_EQ(verdict("harness/level/a.cpp", "checks/a.hpp"), 1);
  EXPECT_EQ(verdict("reports/a.cpp", "harness/level/a.hpp"), 1);
  EXPECT_EQ(verdict("harness/unlisted/a.cpp", "harness/core/a.hpp"), 1);
}

TEST(Files, ALevelCannotNameAUrlOrAFileOutsideItsProject) {
  const Project project;
  const Path level = project.write("game/levels/a.gltf", "");
  std::filesystem::create_symlink(project.write("secret", ""), project / "game/link");
  const auto opening = [&](const std::string& name) {
    return refusal([&] { std::ignore = named_file(level, name, project / "game"); });
  };
  EXPECT_EQ(opening("..\\textures\\a.png"), "(accepted)");
  EXPECT_TRUE(says(opening("../../secret"), "outside the project"));
  EXPECT_TRUE(says(opening("../link"), "outside the project"));
  EXPECT_TRUE(says(opening("https://example.invalid/a.png"), "is a URL"));
}

TEST(Files, AnLfsPointerIsCalledThat) {
  const Project project;
  project.write("a.glb", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_TRUE(says(refusal([&] { std::ignore = project.read("a.glb"); }), "Git LFS pointer"));
}

TEST(Process, ReportsOutputStatusCrashesAndHangs) {
  EXPECT_EQ(run_process({.command = {"cat"}, .input = "words"}).output, "words");
  EXPECT_EQ(run_process({{"sh", "-c", "exit 3"}}).failure, "exited with 3");
  EXPECT_TRUE(says(run_process({{"sh", "-c", "kill -SEGV $$"}}).failure, "crashed"));
  EXPECT_TRUE(says(run_process({{"no-such-program"}}).failure, "could not be started"));
  EXPECT_TRUE(says(run_process({.command = {"sleep", "60"}, .limit_s = 0.1}).failure, "ran past"));
}

}  // namespace snag::fixtures
