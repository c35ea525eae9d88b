#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// A door at (7, 5) that is come to from the west.
Level signed_door(const std::string& words = "Men", const std::string& square = "2") {
  return plan_level(
      "square = " + square +
      "\nmap = '''\n#######\n#E.#..#\n#..D..#\n#..#..#\n'''\nlegend.D = { kind = 'door', sign = '" +
      words + "' }");
}

std::string with_sign_moved(const Mat4& matrix) {
  Level level = signed_door("Men", "3");
  part_named(level, "sign/3,2").mesh.transform(matrix);
  return against("sign-placement", level);
}

}  // namespace

TEST(SignPlacement, APlansPlateIsOutsideAtEyeHeightBesideTheLatch) {
  Level level = signed_door();
  const Box plate = part_named(level, "sign/3,2").mesh.bounds();
  EXPECT_NEAR(plate.centre().y, 1.45, 1e-6);
  EXPECT_NEAR(plate.max.x, 6.85, 1e-6);
  EXPECT_NEAR(plate.min.z - part_named(level, "frame/3,2").mesh.bounds().max.z, 0.15, 1e-6);
  for (const char* square : {"1.5", "2", "3", "5"}) {
    for (const char* words : {"Men", "Lift"})
      EXPECT_EQ(complaints(run_all(signed_door(words, square))), "") << words << " " << square;
  }
}

TEST(SignPlacement, EachWayOfGettingItWrongIsNamed) {
  const auto mirrored = [](int axis, double about_m) {
    Mat4 matrix(1);
    matrix[axis][axis] = -1;
    matrix[3][axis] = 2 * about_m;
    return matrix;
  };
  EXPECT_EQ(with_sign_moved(placement({0, 0.02, 0.02})), "");
  EXPECT_TRUE(says(with_sign_moved(placement({0, 0.2, 0})), "1.65 m up"));
  EXPECT_TRUE(says(with_sign_moved(placement({0, 0, 0.2})), "0.35 m from the frame"));
  EXPECT_TRUE(says(with_sign_moved(placement({-0.05, 0, 0})), "not flat"));
  EXPECT_TRUE(says(with_sign_moved(mirrored(2, 7.5)), "hinge side"));
  EXPECT_TRUE(says(with_sign_moved(mirrored(0, 10.5)), "inside of the door"));
  Level level = signed_door();
  add_box(level, "locker", {{6.3, 0, 5.5}, {6.7, 2, 5.84}});
  EXPECT_TRUE(says(against("sign-placement", level), "hidden by locker"));
}

TEST(SignPlacement, OneOnAPostOrInTwoPartsPassesAndOneInTheAirDoesNot) {
  Level level = box_room();
  add_box(level, "plate", {{-0.15, 1.5, 0.1}, {0.15, 1.9, 0.11}}, Role::sign);
  add_box(level, "face", {{-0.14, 1.51, 0.1104}, {0.14, 1.89, 0.111}}, Role::sign);
  EXPECT_TRUE(says(only_finding("sign-placement", level).message, "plate hangs in mid-air"));
  add_box(level, "post", {{-0.05, 0, 0}, {0.05, 2, 0.1}}, Role::structure);
  EXPECT_EQ(against("sign-placement", level), "");
}

TEST(SignPlacement, APlateThatIsTurnedRoundFacesItsWall) {
  Level level = signed_door();
  Mesh& plate = part_named(level, "sign/3,2").mesh;
  const Vec3 middle = plate.bounds().centre();
  plate.transform(placement(middle, pi) * placement(-middle));
  EXPECT_TRUE(says(against("sign-placement", level), "faces its wall"));
}

}  // namespace snag::fixtures
