#include "harness/space/units.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

TEST(Space, EachPlaceIsKnownWhetherItsFacesAreOneSidedOrNot) {
  for (const MaterialId material : {grey, two_sided}) {
    Level level = empty_level();
    add_box(level, "slab", {{-10, -2, -10}, {10, 0, 10}}, Role::structure, material);
    for (Part& part : room_parts({{0, 0, 0}, {4, 3, 4}})) {
      part.mesh.materials.assign(2, material);
      level.parts.push_back(part);
    }
    // Blocks that overlap show each other their fronts.
    add_box(level, "pier", {{-8, -1, -8}, {-4, 4, -4}}, Role::structure, material);
    add_box(level, "core", {{-7, 2, -9}, {-5, 3, -3}}, Role::structure, material);
    const Survey survey(level);
    const Space space = survey.space();
    EXPECT_EQ(space.at({2, 1, 2}), Place::room);
    EXPECT_EQ(space.at({-2, 1, 6}), Place::outdoors);
    EXPECT_EQ(space.at({5, -1, -5}), Place::solid);
    EXPECT_EQ(space.at({-6, 1.5, -6}), Place::solid);
    EXPECT_EQ(space.at({20, 1, 0}), Place::nothing);
  }
}

TEST(Space, TheTwoSidesOfAnOpeningAreToldApart) {
  const Level level = without(box_room(), "wall/east");
  const Survey survey(level);
  EXPECT_EQ(survey.space().beyond({2, 1.5, 0}, {-1, 0, 0}), Place::room);
  EXPECT_EQ(survey.space().beyond({2, 1.5, 0}, {1, 0, 0}), Place::nothing);
}

TEST(Space, ATreeMakesNoRoom) {
  Level level = without(box_room(), "[wc]*");
  for (Part& part : room_parts({{-1, 0.5, -1}, {1, 3, 1}}, "crown/")) {
    part.role = Role::prop;
    level.parts.push_back(part);
  }
  EXPECT_EQ(Survey(level).space().at({0, 1, 0}), Place::outdoors);
}

TEST(Units, RoomsInATallShellAreInMetresAndGiantRoomsAreNot) {
  Level level = empty_level();
  level.parts = room_parts({{-30, 0, -30}, {30, 8, 30}});
  add_box(level, "shell", {{-37, -8, -37}, {37, 28, 37}}, Role::structure);
  EXPECT_FALSE(guess_units(level).certain);
  level.parts = room_parts({{-256, 0, -256}, {256, 128, 256}});
  EXPECT_TRUE(guess_units(level).certain);
  EXPECT_EQ(guess_units(level).metres_per_unit, 0.03125);
}

}  // namespace snag::fixtures
