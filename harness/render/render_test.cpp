#include "harness/render/film.hpp"
#include "harness/render/pictures.hpp"
#include "harness/render/shader_timing.hpp"
#include "harness/render/tour.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

int64_t void_pixels(const Image& image) {
  return std::ranges::count_if(image.pixels, [](const Pixel& pixel) {
    return pixel.r > 150 && pixel.b > 120 && pixel.g < 50;
  });
}

}  // namespace

TEST(Studio, TwoRunsGiveTheSamePixelsAndBackFacesShowTheVoid) {
  Level level = plan_level(room_plan);
  const Camera camera = camera_towards("", {3, 1.6, 4}, {8, 1.2, 4});
  const auto shot = [&] {
    const Survey survey(level);
    return Studio(survey).photograph(camera);
  };
  const Image first = shot();
  EXPECT_TRUE(first.pixels == shot().pixels);
  EXPECT_FALSE(is_blank(first));
  EXPECT_EQ(void_pixels(first), 0);
  part_named(level, "wall/3,1/east").mesh.flip();
  EXPECT_GT(void_pixels(shot()), 5000);
}

TEST(Studio, AFrameOfNothingIsBlank) {
  const Level level = box_room();
  const Survey survey(level);
  EXPECT_TRUE(is_blank(Studio(survey).photograph(camera_towards("", {9, 0, 0}, {20, 0, 0}))));
}

TEST(Studio, AContactShadowWidensAndFadesAsItsPropRises) {
  const auto floor_shades = [](double lift_m) {
    Level level = box_room();
    level.lights = {{.direction = -up, .shadows = false}};
    add_box(level, "crate", {{-0.2, lift_m, -0.2}, {0.2, lift_m + 0.4, 0.2}});
    const Survey survey(level);
    const Studio studio(survey);
    const auto shade_at = [&](double x) {
      return studio.photograph(camera_towards("", {x + 0.3, 0.2, 0}, {x, 0, 0})).at(320, 180).g;
    };
    return std::pair(shade_at(0.205), shade_at(0.36));
  };
  EXPECT_LT(floor_shades(0).first, floor_shades(0.5).first);
  EXPECT_GT(floor_shades(0).second, floor_shades(0.5).second);
}

TEST(CloseUp, ReallyShowsAMillimetreGap) {
  Level level = box_room();
  carve(part_named(level, "wall/east").mesh, Box{{1, 1, 0.5}, {3, 1.001, 0.501}});
  const Survey survey(level);
  const Vec3 gap{2, 1.0005, 0.5005};
  const Defect defect{.position = gap,
                      .bounds = {gap, gap},
                      .eye = up * 1.6,
                      .zoom = {{glm::normalize(gap - up * 1.6), 0.001}}};
  EXPECT_GT(void_pixels(close_up(survey, Studio(survey), defect, close_up_camera(survey, defect),
                                 paint_of(survey.level(), defect), "")),
            30);
}

TEST(Tour, HasEightFramesAndShowsTheRamp) {
  const Level level = plan_level(ramp_plan + "legend.v = { kind = 'ramp' }");
  const auto tour = tour_of(Survey(level));
  ASSERT_EQ(tour.size(), 8U);
  EXPECT_EQ(tour[1].caption, "Ramp at 3,2, rising 1.50 m");
}

TEST(Film, TheWalkIsSmoothAndMeetsNoWall) {
  const Level level =
      without(plan_level(read_file(source_folder() / "scenes/works.plan.toml")), "door/*");
  const Survey survey(level);
  const auto frames = walk_through(survey, 30);
  ASSERT_EQ(frames.size(), 720U);
  double walked_m = 0;
  for (size_t i = 1; i < frames.size(); ++i) {
    walked_m += glm::distance(frames[i - 1].position, frames[i].position);
    EXPECT_LT(glm::distance(frames[i - 1].position, frames[i].position), 0.08);
    EXPECT_GT(glm::dot(frames[i - 1].forward, frames[i].forward), std::cos(radians(5)));
    EXPECT_FALSE(survey.drawn().nearest(frames[i].position, 0.15)) << "frame " << i;
  }
  EXPECT_GT(walked_m, 35);
}

TEST(ShaderTiming, TheMedianIgnoresPairsThatOtherWorkSpoiled) {
  std::vector<TimedPair> pairs(100, {1, 1.03});
  std::fill_n(pairs.begin(), 20, TimedPair{1, 9});
  const ShaderTiming timing = summarize(pairs, 2560 * 1440);
  EXPECT_NEAR(timing.extra_low, 0.03, 1e-9);
  EXPECT_NEAR(timing.extra_high, 0.03, 1e-9);
  EXPECT_NEAR(timing.plain_ms, 1000, 1e-6);
}

}  // namespace snag::fixtures
