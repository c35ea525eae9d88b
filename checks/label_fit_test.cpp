#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(LabelFit, AWrappedLabelPassesUntilItIsPushedInPulledOutOrProjected) {
  const std::string vat = room_plan +
                          "[[prop]]\nkind = 'vat'\nat = [2, 1]\nsize = [2.4, 2.2, 2.4]\noffset = "
                          "[0, 0.5]\nlabel = 'Acid'\n";
  const auto damaged = [&](const std::string& how) {
    return plan_level(vat + "[[damage]]\npart = 'vat/label'\n" + how);
  };
  EXPECT_EQ(against("label-fit", plan_level(vat)), "");
  EXPECT_TRUE(says(
      only_finding("label-fit", damaged("action = 'move'\nby = [0, 0, -0.005]")).message, "sunk"));
  EXPECT_NEAR(only_finding("label-fit", damaged("action = 'move'\nby = [0, 0, 0.02]")).measured,
              0.022, 0.001);
  // The outermost facets turn 22.5 degrees from the front, and the middle ones 7.5.
  EXPECT_NEAR(only_finding("label-fit", damaged("action = 'swap'\nshape = 'projected'")).measured,
              std::cos(radians(7.5)) / std::cos(radians(22.5)) - 1, 0.01);
}

}  // namespace snag::fixtures
