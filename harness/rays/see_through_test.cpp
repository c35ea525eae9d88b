#include "harness/core/random.hpp"
#include "harness/level/alpha_map.hpp"
#include "harness/level/cover.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// ROOM, with a cut-out picture on its east wall: u runs along Z, from 0 to `last_u`, and v upward.
/// The picture is clear where u is over 0.75 and v is between 0.25 and 0.5.
Level room_with_cut_out(double last_u) {
  Level level = box_room();
  Image image(64, 64, Pixel(255));
  for (int y = 16; y < 32; ++y) std::fill_n(&image.at(48, y), 16, Pixel(0));
  level.materials[red] = {.name = "atlas",
                          .alpha = Alpha::masked,
                          .texture = std::make_shared<Texture>(0, [=] { return image; })};
  Mesh& wall = part_named(level, "wall/east").mesh;
  wall.materials.assign(wall.size(), red);
  wall.uvs.clear();
  for (const glm::vec3& position : wall.positions)
    wall.uvs.emplace_back((position.z + 2) / 4 * last_u, position.y / 3);
  return level;
}

}  // namespace

TEST(Rays, OneThatIsNotFiniteMeetsNothing) {
  const Level level = box_room();
  const Survey survey(level);
  const double nan = std::numeric_limits<double>::quiet_NaN();
  ASSERT_TRUE(survey.drawn().first_hit({up, up}));
  for (const Ray& ray : {Ray{Vec3(nan), up}, Ray{up, Vec3(nan)}, Ray{-up * 1e30, up},
                         Ray{up, up, nan}, Ray{up, up, -1}})
    EXPECT_FALSE(survey.drawn().first_hit(ray));
}

TEST(SeeThrough, RaysPassOnlyWhereTheFragmentIsClear) {
  const Level level = room_with_cut_out(1);
  const Survey survey(level);
  RayScene::Origins origins;
  for (int i = 0; i < 16; ++i) origins.add({0, i % 2 == 0 ? 1.1 : 2.0, -1.875 + 0.25 * i});
  const RayScene::Distances distances = survey.sight().first_shown(origins, {1, 0, 0});
  for (size_t i = 0; i < origins.count; ++i) {
    const Ray ray{origins[i], {1, 0, 0}};
    const bool is_clear = i == 12 || i == 14;
    EXPECT_EQ(std::isinf(distances[i]), is_clear) << i;
    EXPECT_EQ(!survey.sight().first_shown(ray), is_clear) << i;
    EXPECT_TRUE(survey.drawn().first_shown(ray)) << i;
  }
  const Finding finding = only_finding("sky", level);
  EXPECT_GT(finding.position[2], 0.9);
  EXPECT_NEAR(finding.position[1], 1.125, 0.4);
}

TEST(SeeThrough, AWallThatStopsAtTheEdgeOfTheClearTexelsIsOpaque) {
  Level level = room_with_cut_out(0.75);
  const Mesh& wall = part_named(level, "wall/east").mesh;
  EXPECT_EQ(cover_of(level.materials[red], wall, 0), Cover::opaque);
  EXPECT_EQ(cover_of(level.materials[red], wall, 1), Cover::opaque);
  EXPECT_EQ(against("sky", level), "");
}

TEST(SeeThrough, TheWrapDecidesWhatLiesPastThePicturesEdge) {
  // u runs from 0 down to -0.2, which only repeating takes to the clear texels.
  Level level = room_with_cut_out(-0.2);
  for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
    level.materials[red].wrap_u = wrap;
    EXPECT_EQ(!Survey(level).sight().first_shown({{0, 1.1, 0}, {1, 0, 0}}), wrap == Wrap::repeat);
  }
}

TEST(SeeThrough, VertexAlphaIsInterpolatedAgainstTheCutoff) {
  Level level = room_with_cut_out(0.5);
  Mesh& wall = part_named(level, "wall/east").mesh;
  for (const glm::vec3& position : wall.positions) wall.alphas.push_back(position.y / 3);
  const Survey survey(level);
  EXPECT_FALSE(survey.sight().first_shown({{0, 1.49, 0}, {1, 0, 0}}));
  EXPECT_TRUE(survey.sight().first_shown({{0, 1.51, 0}, {1, 0, 0}}));
}

TEST(SeeThrough, APictureThatCannotMatterIsNeverMade) {
  Level level = room_with_cut_out(1);
  const Mesh& wall = part_named(level, "wall/east").mesh;
  const auto unmade = [](bool has_alpha) {
    return std::make_shared<Texture>(
        0, []() -> Image { throw std::logic_error("made"); }, ImageHeader{4, 4, has_alpha});
  };
  EXPECT_EQ(cover_of({.texture = unmade(true)}, wall, 0), Cover::opaque);
  EXPECT_EQ(cover_of({.alpha = Alpha::blended, .texture = unmade(false)}, wall, 0), Cover::opaque);
  EXPECT_EQ(cover_of({.opacity = 0.5, .alpha = Alpha::blended, .texture = unmade(true)}, wall, 0),
            Cover::clear);
}

TEST(SeeThrough, ALargePictureIsKeptShrunkButItsHolesAreExact) {
  const auto make = [] {
    Image image(4096, 3, {200, 0, 0, 255});
    for (int x = 0; x < image.width; x += 2) image.at(x, 0).r = image.at(x, 1).r = 0;
    image.at(4001, 2).a = 0;
    return image;
  };
  const Texture texture(0, make, ImageHeader{4096, 3});
  EXPECT_EQ(texture.preview().width, 1024);
  const Image half = texture.image_within(2048);
  EXPECT_EQ(half.height, 2);
  EXPECT_EQ(half.at(9, 0).r, 100);
  EXPECT_EQ(half.at(9, 1).r, 200);
  EXPECT_EQ(texture.alphas().at({4001, 2}), 0);
  EXPECT_EQ(texture.alphas().at({4000, 2}), 255);
  EXPECT_EQ(texture.alphas().at({4001, 1}), 255);
}

TEST(SeeThrough, AlphaRangesAgreeWithALookAtEveryPixel) {
  Random random(5);
  Image image(101, 37, Pixel(128));
  for (int i = 0; i < 40; ++i)
    image.at(random.whole(0, 100), random.whole(0, 36)).a = random.whole(0, 255);
  const Texture texture(0, [&] { return image; });
  for (int i = 0; i < 300; ++i) {
    const glm::ivec2 first(random.whole(0, 100), random.whole(0, 36));
    const glm::ivec2 last(random.whole(first.x, 100), random.whole(first.y, 36));
    std::vector<int> alphas;
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) alphas.push_back(image.at(x, y).a);
    }
    EXPECT_EQ(texture.alphas().range(first, last).least, std::ranges::min(alphas));
    EXPECT_EQ(texture.alphas().range(first, last).most, std::ranges::max(alphas));
  }
}

}  // namespace snag::fixtures
