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

}  // namespace snag::fixtures
