#include "harness/geometry/shapes.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// A cone of twelve sides and no base.
void add_tree(Level& level, const std::string& name, const Vec3& foot) {
  Mesh& mesh = level.parts.emplace_back(Part{name}).mesh;
  const auto rim = [&](int i) { return foot + at_height(heading(i * pi / 6) * 1.5, 0); };
  for (int i = 0; i < 12; ++i) add_face(mesh, {rim(i + 1), rim(i), foot + up * 7.0}, grey);
}

Level field() {
  Level level = empty_level();
  add_box(level, "Cube", {{-20, -1, -20}, {20, 0, 20}}, Role::structure);
  return level;
}

Role role_of(Level level, const std::string& name) {
  level = classified(level);
  return part_named(level, name).role;
}

}  // namespace

TEST(Parts, ACrateAndATreeArePropsWhateverTheyAreCalledUnlessTheirAuthorSaysNot) {
  Level level = field();
  add_tree(level, "Cone", {5, 0, 5});
  add_box(level, "Cube.031", {{0, 0, 0}, {1, 1, 1}}, Role::structure);
  EXPECT_EQ(role_of(level, "Cube"), Role::structure);
  EXPECT_EQ(role_of(level, "Cone"), Role::prop);
  EXPECT_EQ(role_of(level, "Cube.031"), Role::prop);
  level.parts.back().basis = Basis::declared;
  EXPECT_EQ(role_of(level, "Cube.031"), Role::structure);
}

TEST(Parts, BlocksThatMakeAWallAndAnIslandAreStructure) {
  Level level = field();
  for (int i = 0; i < 8; ++i)
    add_box(level, "Cube." + std::to_string(i), {{i, 0, 0}, {i + 1, 1, 1}}, Role::structure);
  add_box(level, "Far", {{30, 0, 0}, {32, 1, 2}}, Role::structure);
  EXPECT_FALSE(classified(level).has(Role::prop));
}

TEST(Parts, ADomeIsSkyAndAHallIsNot) {
  for (const auto& [radius_m, role] : {std::pair{200.0, Role::sky}, {25.0, Role::structure}}) {
    Level level = field();
    add_box(level, "Sphere", box_around(Vec3(0), radius_m), Role::structure).mesh.flip();
    EXPECT_EQ(role_of(level, "Sphere"), role);
  }
}

TEST(Parts, AColliderIsLinkedToThePartThatItFits) {
  Level level = field();
  add_box(level, "leaf", {{0, 0, 0}, {1, 2, 0.05}}, Role::door);
  add_box(level, "Shape", {{0, 0, -0.02}, {1, 2, 0.07}}, Role::collision);
  add_box(level, "Ghost", {{8, 0, 8}, {9, 2, 9}}, Role::collision);
  level = classified(level);
  EXPECT_EQ(part_named(level, "Shape").owner, 1U);
  EXPECT_EQ(part_named(level, "Shape").kind, "door");
  EXPECT_FALSE(part_named(level, "Ghost").owner);
}

TEST(Parts, ATreeOffTheGroundIsAnErrorAndARowOfCoinsIsNot) {
  Level level = field();
  for (int i = 0; i < 5; ++i)
    add_box(level, "Mesh", box_around({2 * i, 0.6, -5}, 0.2), Role::structure);
  EXPECT_EQ(against("floating", level), "");
  add_tree(level, "Cone", {5, 0.3, 5});
  const Finding finding = only_finding("floating", level);
  EXPECT_EQ(finding.severity, Severity::error);
  EXPECT_NEAR(finding.measured, 0.3, 1e-4);
}

}  // namespace snag::fixtures
