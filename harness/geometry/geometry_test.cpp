#include "harness/geometry/furniture.hpp"
#include "harness/geometry/lettering.hpp"
#include "harness/geometry/pieces.hpp"
#include "harness/geometry/sign.hpp"
#include "harness/geometry/walls.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// Positive for a closed mesh that faces outward.
double volume_of(const Mesh& mesh) {
  double sum = 0;
  for (size_t i = 0; i < mesh.size(); ++i)
    sum += glm::dot(mesh.triangle(i)[0], mesh.triangle(i).area_vector()) / 6;
  return sum;
}

}  // namespace

TEST(Floors, ARampsAreaIsItsWidthTimesItsSlopeLength) {
  const Mesh ramp =
      make_floor({{0, 0}, {2, 4}}, {.axis = 1, .to_m = 4, .from_y = -1, .to_y = -4}, 0, 0);
  EXPECT_NEAR(ramp.area(), 2 * 5, 1e-6);
  EXPECT_GT(ramp.triangle(0).normal().y, 0);
}

TEST(Floors, AStairIsItsTreadsAndRisersWhicheverWayItClimbsOrIsCut) {
  for (const double rise_m : {1.4, -1.4}) {
    const Slope flight{.axis = 0, .to_m = 4, .to_y = rise_m, .steps = 7};
    Mesh stair = make_floor({{0, 0}, {2, 3}}, flight, 0, 1);
    stair.append(make_floor({{2, 0}, {4, 3}}, flight, 0, 1));
    EXPECT_NEAR(stair.area(), 3 * (4 + 1.4), 1e-5);
    const Mesh risers = stair.subset([&](size_t i) { return stair.materials[i] == 1; });
    EXPECT_LT(risers.triangle(0).normal().x * rise_m, 0) << "risers face downhill";
  }
}

TEST(Walls, ARiserBetweenCrossingHeightsIsTheTriangleOnItsOwnSide) {
  const Mesh face = make_riser(
      {0, 0}, {2, 0}, {0, 1}, [](const Vec2&) { return 0; },
      [](const Vec2& point) { return point.x - 1; }, 0);
  EXPECT_NEAR(face.area(), 0.5, 1e-9);
}

TEST(Walls, StripesCarryOnRoundAnArc) {
  const auto offsets = picture_offsets(quarter_arc({4, 4}, {-1.85, 0}, {0, -1.85}, 8));
  EXPECT_NEAR(offsets.front(), picture_offsets({{2.15, 6}, {2.15, 4}}).back(), 1e-9);
  EXPECT_NEAR(std::remainder(offsets.back() - picture_offsets({{4, 2.15}, {6, 2.15}}).front(), 0.5),
              0, 1e-9);
}

TEST(Furniture, EachKindFillsItsSize) {
  for (size_t kind = 0; kind < furniture_names.size(); ++kind) {
    const Box box = make_furniture({static_cast<Furniture>(kind), {1.2, 0.9, 0.6}}).bounds();
    EXPECT_NEAR(glm::distance(box.size(), Vec3(1.2, 0.9, 0.6)), 0, 1e-5) << furniture_names[kind];
    EXPECT_EQ(box.min.y, 0);
  }
}

TEST(Pieces, VolumesMatchArithmetic) {
  EXPECT_NEAR(volume_of(make_rounded_box({{1, 2, 3}})), 6, 1e-6);
  EXPECT_NEAR(volume_of(make_rounded_box({Vec3(2), 1, 12})), 4 * pi / 3, 0.03);
  EXPECT_NEAR(volume_of(make_rod(2, 1, 0)), 2 * 8 * std::sin(pi / 8), 1e-5);
}

TEST(Pieces, ADieHasTwentyOneSunkenPips) {
  const Mesh die = make_die(1, 0, 1);
  const Mesh pips = die.subset([&](size_t i) { return die.materials[i] == 1; });
  EXPECT_EQ(pips.size(), 21U * 16 * 5);
  EXPECT_LT(volume_of(die), volume_of(make_rounded_box({Vec3(1), 0.13, 3})) - 0.005);
}

TEST(Lettering, ExtrudedLettersAreSolidAndKeepTheirHoles) {
  const Font& font = Font::named("DejaVu Sans:bold");
  const Mesh bar = make_extruded_lettering({"I", &font, 1, 0.1});
  EXPECT_NEAR(bar.bounds().size().y, 1, 1e-6);
  EXPECT_NEAR(volume_of(bar), bar.bounds().size().x * 0.1, 1e-6);
  const Mesh ring = make_extruded_lettering({"O", &font, 1, 0.1});
  EXPECT_LT(volume_of(ring), 0.6 * ring.bounds().size().x * ring.bounds().size().y * 0.1);
  EXPECT_EQ(make_layered_lettering({"O", &font}).size(), 2U * 25);
}

TEST(Sign, WomenIsNotMen) {
  EXPECT_EQ(pictogram_for("Women"), Pictogram::woman);
  EXPECT_EQ(pictogram_for("MEN'S ROOM"), Pictogram::man);
  EXPECT_EQ(pictogram_for("Men and women"), Pictogram::both);
  EXPECT_EQ(pictogram_for("Goods lift"), Pictogram::lift);
  EXPECT_EQ(pictogram_for("Basement"), Pictogram::none);
}

TEST(Sign, AWornPlateLosesAScrewAndHangsCrooked) {
  const SignTheme& theme = built_in_sign_themes().at("fantasy");
  const auto screw_triangles = [](const Mesh& mesh) {
    return std::ranges::count(mesh.materials, 2);
  };
  const Mesh fresh = make_sign(sign_for("Men", theme, false), 0, 1, 2);
  const Mesh worn = make_sign(sign_for("Men", theme, true), 0, 1, 2);
  EXPECT_EQ(4 * screw_triangles(worn), 3 * screw_triangles(fresh));
  EXPECT_NEAR(worn.bounds().size().x, 0.2 * std::cos(radians(4)) + 0.28 * std::sin(radians(4)),
              1e-6);
  EXPECT_NEAR(fresh.subset([&](size_t i) { return fresh.materials[i] == 1; }).bounds().max.z,
              0.0224, 1e-6);
}

TEST(Sign, ALongWordIsShrunkToFitInsideTheBorder) {
  const Image face =
      draw_sign_face({"Donaudampfschifffahrt", Pictogram::none, {.border = Border::none}});
  ASSERT_EQ(face.width, 400);
  Box ink;
  for (int y = 0; y < face.height; ++y) {
    for (int x = 0; x < face.width; ++x) {
      if (face.at(x, y).r < 128) ink.add(Vec3(x, y, 0));
    }
  }
  EXPECT_GT(ink.min.x, 50);
  EXPECT_LT(ink.max.x, 350);
  EXPECT_GT(ink.size().x, 230);
}

TEST(Label, FollowsAFacetedDrumTwoMillimetresOut) {
  const Mesh vat = make_furniture({Furniture::vat, {2.5, 2.2, 2.5}});
  const Mesh label = make_wrapped_label(vat, {1.1, 0.42}, 1.375, 0);
  ASSERT_EQ(label.positions.size(), 48U * 5);
  for (const Vec3 point : label.positions) {
    double gap_m = infinity;
    for (size_t i = 0; i < vat.size(); ++i)
      gap_m = std::min(gap_m, glm::distance(point, vat.triangle(i).closest_to(point)));
    EXPECT_NEAR(gap_m, 0.002, 5e-5);
  }
}

}  // namespace snag::fixtures
