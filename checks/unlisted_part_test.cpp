#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(UnlistedPart, AKindFailsByNameUntilItIsInEitherList) {
  const std::string duct = "[[damage]]\naction = 'swap'\npart = 'lamp/*'\nkind = 'duct'";
  EXPECT_TRUE(says(only_finding("unlisted-part", plan_level(room_plan + duct)).message, "'duct'"));
  EXPECT_EQ(against("unlisted-part", plan_level(room_plan + "kinds.off_floor = ['duct']\n" + duct)),
            "");
  EXPECT_EQ(
      against("unlisted-part", plan_level(room_plan + "kinds.meets_floor.duct = 'bare'\n" + duct)),
      "");
}

TEST(UnlistedPart, ImportedPartsAreJudgedByNameOnceAProjectListsKinds) {
  Level level = box_room();
  add_box(level, "SM_Pipe.002", box_around(up, 0.1));
  EXPECT_EQ(run_check("unlisted-part", level).status, Status::skipped);
  level.kinds.declared_by_project = true;
  EXPECT_TRUE(says(only_finding("unlisted-part", level).message, "'pipe'"));
}

}  // namespace snag::fixtures
