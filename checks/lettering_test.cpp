#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(LetteringCheck, LayersFailFromTheSideAndSolidLettersNever) {
  const std::string letters =
      "[[part]]\ntext = 'Exit'\nsize = [2, 0.3, 0.1]\nat = [5, 1.6, 2.15]\nmaterial = 'door'\n";
  const auto seen_from = [&](const std::string& from) {
    return plan_level(
        letters +
        "shape = 'layered-text'\n[[shot]]\ncaption = 'a'\nto = [5, 1.6, 2.15]\nfrom = " + from);
  };
  EXPECT_GT(only_finding("lettering", plan_level(room_plan + letters + "shape = 'layered-text'"))
                .measured,
            75);
  EXPECT_EQ(against("lettering", plan_level(room_plan + letters + "shape = 'text'")), "");
  EXPECT_EQ(against("lettering", seen_from("[6, 1.6, 6]")), "");
  EXPECT_TRUE(says(against("lettering", seen_from("[8, 1.6, 3]")), "the shot 'a'"));
}

TEST(LetteringCheck, LayersMayBePartsOfTheirOwnButSheetsSideBySideAreNoLayers) {
  const auto sheet = [](double x, double z) {
    return std::vector<Vec3>{{x, 1.4, z}, {x + 1, 1.4, z}, {x + 1, 1.7, z}, {x, 1.7, z}};
  };
  Level level = box_room();
  for (int i = 0; i < 25; ++i)
    add_quad(level, "layer", sheet(-0.5, -1.99 + 0.004 * i)).role = Role::lettering;
  EXPECT_EQ(complaints(run_all(level)), against("lettering", level));
  EXPECT_GT(only_finding("lettering", level).measured, 60);
  level = box_room();
  const Mesh second = add_quad(level, "second", sheet(0.5, -1.9)).mesh;
  level.parts.pop_back();
  Part& both = add_quad(level, "both", sheet(-1.5, -1.99));
  both.role = Role::lettering;
  both.mesh.append(second);
  EXPECT_EQ(against("lettering", level), "");
}

}  // namespace snag::fixtures
