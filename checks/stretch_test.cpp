#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

using Pattern = std::function<int(int, int)>;

const Pattern chequers = [](int x, int y) { return (x / 8 + y / 8) % 2 * 200; };

/// ROOM, with a picture of 64 by 64 texels on all of it, laid once in 2 m.
Level papered(const Pattern& pattern = chequers) {
  Image image(64, 64);
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) image.at(x, y) = Pixel(glm::ivec3(pattern(x, y)), 255);
  }
  Level level = box_room();
  level.materials[grey].texture = std::make_shared<Texture>(1, [image] { return image; });
  return level;
}

Level scaled(Level level, const std::string& part, const glm::vec2& by) {
  for (glm::vec2& uv : part_named(level, part).mesh.uvs) uv *= by;
  return level;
}

}  // namespace

TEST(Stretch, ASmearIsAWarningOverTheLimitAndAnErrorAtTwiceThat) {
  EXPECT_EQ(against("stretch", scaled(papered(), "wall/east", {1, 0.25})), "");
  EXPECT_EQ(only_finding("stretch", scaled(papered(), "wall/east", {1, 0.2})).severity,
            Severity::warning);
  const Finding finding = only_finding("stretch", scaled(papered(), "wall/east", {1, 0.1}));
  EXPECT_TRUE(finding.fails());
  EXPECT_NEAR(finding.position[0], 2, 1e-4);
  EXPECT_TRUE(says(finding.message, "stretched 10 to 1 along +Y on 12 m² of wall/east"));
  EXPECT_TRUE(
      says(against("stretch", scaled(papered(), "wall/east", {1, 0})), "from one row of texels"));
}

TEST(Stretch, SwatchesGradientsStripesAndProjectedTexturesPass) {
  EXPECT_EQ(against("stretch", scaled(papered(), "wall/east", {0.05, 0.001})), "");
  EXPECT_EQ(against("stretch", scaled(papered([](int x, int) { return 4 * std::abs(x - 32); }),
                                      "wall/east", {0.2, 0})),
            "");
  EXPECT_EQ(against("stretch", scaled(papered([](int x, int) { return x / 4 % 2 * 200; }),
                                      "wall/east", {1, 0.1})),
            "");
  Level level = scaled(papered(), "wall/east", {1, 0.1});
  level.materials[grey].triplanar = true;
  EXPECT_TRUE(run_check("stretch", level).was_skipped());
}

TEST(Stretch, WhatNobodySeesAndTheEdgeOfABoardPass) {
  Level level = papered();
  add_quad(level, "hidden", {{3, 0, -2}, {3, 0, 2}, {3, 3, 2}, {3, 3, -2}});
  add_quad(level, "edge", {{1, 1, -2}, {1, 1, 2}, {1, 1.1, 2}, {1, 1.1, -2}});
  EXPECT_EQ(against("stretch", scaled(scaled(level, "hidden", {1, 0.1}), "edge", {1, 0.1})), "");
}

TEST(Stretch, ATileIsHeldToTheDensityOfTheNext) {
  Level level = without(papered(), "floor");
  add_quad(level, "floor", {{-2, 0, 2}, {0.5, 0, 2}, {0.5, 0, -2}, {-2, 0, -2}});
  add_quad(level, "tile", {{0.5, 0, 2}, {2, 0, 2}, {2, 0, -2}, {0.5, 0, -2}});
  EXPECT_EQ(against("stretch", scaled(level, "tile", {2, 2})), "");
  const Finding finding = only_finding("stretch", scaled(level, "tile", {8, 8}));
  EXPECT_NEAR(finding.position[0], 0.5, 1e-4);
  EXPECT_TRUE(says(finding.message, "8.0 times finer on 6 m² of tile than beside it on floor"));
  EXPECT_TRUE(says(against("stretch", scaled(level, "tile", {0.2, 0.2})), "5.0 times coarser"));
}

}  // namespace snag::fixtures
