#include "harness/render/paint.hpp"

#include "harness/image/caption.hpp"
#include "harness/testing/court.hpp"

namespace snag::fixtures {

TEST(Paint, CoversOnlyAsMuchOfAWallAsIsAtFault) {
  const Level level = court();
  // A square metre of the north wall's face, and 4 cm all round.
  const Paint paint =
      paint_of(level, {.parts = {level.parts.data()}, .bounds = {{3, 1, 0}, {4, 2, 0}}});
  double area_m2 = 0;
  for (const Triangle& face : paint.faces) area_m2 += face.area();
  EXPECT_NEAR(area_m2, 1.08 * 1.08, 1e-4);
}

TEST(Paint, FillsItsShareOfAPictureUnlessAWallHidesIt) {
  const Level level = court();
  const Survey survey(level);
  Camera camera = camera_towards("", {10, 2, 4}, {10, 2, 0});
  camera.fov_y = radians(90);  // 45 pixels to the metre, at the wall.
  const auto painted_px = [&](double z) {
    Image image(camera.width_px, camera.height_px);
    return static_cast<double>(
        draw_paint(image, survey, camera, {{{{Vec3(9, 1, z), Vec3(11, 1, z), Vec3(9, 3, z)}}}}));
  };
  EXPECT_NEAR(painted_px(0), 90.0 * 90 / 2, 200);
  EXPECT_EQ(painted_px(-1), 0);
}

TEST(Captions, BreakBetweenWords) {
  std::string text;
  for (int i = 0; i < 30; ++i) text += "ceiling ";
  const auto lines = caption_lines(text, 200);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_TRUE(lines[0].ends_with(" ceiling "));
  EXPECT_TRUE(lines[1].ends_with(" ceiling …"));
}

}  // namespace snag::fixtures
