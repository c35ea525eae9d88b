#include "harness/reference/changes.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

std::string changes_to(const std::function<void(Level&)>& edit) {
  Level level = box_room();
  add_box(level, "Crate", {Vec3(0), Vec3(0.5)});
  const Snapshot before{record_from_text(to_text(record_of(level)), "record.tsv")};
  edit(level);
  std::string text;
  for (const Change& change : compare_snapshots(before, {record_of(level)}).changes)
    text += change.message + "\n";
  return text;
}

/// A dark half and a light half, which meet at `edge_px`.
Exposure two_tones(double edge_px) {
  Exposure exposure{Image(64, 64), Image(64, 64)};
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x)
      exposure.picture.at(x, y) = to_pixel(Vec3(0.2 + 0.6 * std::clamp(x + 1 - edge_px, 0.0, 1.0)));
  }
  return exposure;
}

}  // namespace

TEST(Reference, FindingsNameTheCause) {
  EXPECT_EQ(changes_to([](Level&) {}), "");
  EXPECT_EQ(changes_to([](Level& level) {
              part_named(level, "Crate").mesh.transform(placement({0.04, 0, 0}));
            }),
            "Crate moved 4 cm along +X\n");
  EXPECT_EQ(changes_to([](Level& level) { level = without(level, "wall/east"); }),
            "wall/east is gone\n");
  EXPECT_EQ(changes_to([](Level& level) { level.materials[red].colour.y = 0.2; }),
            "the red's colour changed\n");
  EXPECT_EQ(changes_to([](Level& level) { part_named(level, "Crate").name = "Box"; }),
            "Crate was renamed Box\n");
  EXPECT_EQ(changes_to([](Level& level) { part_named(level, "floor").mesh.flip(); }),
            "floor changed shape, winding or texture mapping\n");
}

TEST(Reference, ANewGuessAtARoleIsNoChangeButADeclaredOneIs) {
  const auto changes = [](const std::string& old_basis, Role role, Basis basis) {
    Level level = box_room();
    add_box(level, "Cube", {Vec3(0), Vec3(0.5)}, Role::structure);
    Snapshot before{record_of(level)};
    before.record.parts.at("Cube").basis = old_basis;
    part_named(level, "Cube").role = role;
    part_named(level, "Cube").basis = basis;
    return compare_snapshots(before, {record_of(level)}).changes.size();
  };
  EXPECT_EQ(changes("guessed", Role::prop, Basis::guessed), 0U);
  EXPECT_EQ(changes("", Role::sky, Basis::guessed), 0U);
  EXPECT_EQ(changes("", Role::prop, Basis::convention), 0U);
  EXPECT_EQ(changes("", Role::prop, Basis::declared), 1U);
  EXPECT_EQ(changes("declared", Role::prop, Basis::guessed), 1U);
}

TEST(Reference, TheOrderOfLightsIsNoChangeButTheirPlacesAre) {
  Level level = box_room();
  level.lights = {{.position = {1, 2, 0}}, {.position = {-1, 2, 0}}};
  const Snapshot before{record_from_text(to_text(record_of(level)), "record.tsv")};
  std::swap(level.lights[0], level.lights[1]);
  EXPECT_EQ(compare_snapshots(before, {record_of(level)}).changes.size(), 0U);
  level.lights[0].position.z += 0.1;
  EXPECT_EQ(compare_snapshots(before, {record_of(level)}).changes.size(), 1U);
}

TEST(Reference, ACrackOnePixelWideFailsAndAShiftedEdgeOrSpecksDoNot) {
  Exposure after = two_tones(32.5);
  after.picture.fill(5, 5, 2, 2, {255, 255, 255, 255});
  EXPECT_EQ(changed_pixels(two_tones(32.25), after).size(), 0U);
  for (int i = 0; i < 20; ++i) after.picture.at(40 + i, 10 + i) = {170, 170, 170, 255};
  EXPECT_EQ(changed_pixels(two_tones(32.25), after).size(), 20U);
}

TEST(Reference, AFaintShiftOverAnAreaOrANewDepthFails) {
  Exposure tinted = two_tones(32);
  tinted.picture.fill(0, 0, 32, 64, {58, 58, 58, 255});
  EXPECT_EQ(changed_pixels(two_tones(32), tinted).size(), 32U * 64);
  Exposure deeper = two_tones(32);
  deeper.buffers.fill(10, 10, 1, 20, {0, 0, 40, 255});
  EXPECT_EQ(changed_pixels(two_tones(32), deeper).size(), 20U);
}

TEST(Reference, ADamagedOrNewerRecordIsRefusedByLine) {
  EXPECT_TRUE(says(refusal([] {
                     std::ignore = record_from_text("snag-reference\t1\npart\tx\tprop\t1 2\n", "r");
                   }),
                   "r:2: this line"));
  EXPECT_TRUE(says(refusal([] { std::ignore = record_from_text("snag-reference\t3\n", "r"); }),
                   "newer snag"));
}

}  // namespace snag::fixtures
