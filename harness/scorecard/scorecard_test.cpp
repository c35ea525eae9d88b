#include <set>

#include "harness/core/scratch.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/geometry/furniture.hpp"
#include "harness/scorecard/card.hpp"
#include "harness/scorecard/dresser.hpp"
#include "harness/scorecard/oracle.hpp"
#include "harness/scorecard/patch.hpp"
#include "harness/scorecard/planter.hpp"
#include "harness/testing/test.hpp"

namespace snag::scorecard {
namespace {

/// A closed hall, 20 by 8 m, with a crate on its floor.
Level hall() {
  Level level = fixtures::empty_level();
  level.parts = fixtures::room_parts({{-10, 0, -4}, {10, 3, 4}});
  fixtures::add_box(level, "crate", {{2, 0, 0}, {2.5, 0.5, 0.5}}).solid = true;
  return level;
}

Report sky_report(const Vec3& position, double width_m, Severity severity = Severity::error) {
  return {"sky", position, {.severity = severity, .details = {{"width", width_m}}}};
}

}  // namespace

TEST(Scorecard, TheFloodTakesAStepButNoWallOrLedge) {
  const auto reaches_top_of = [](double height_m) {
    Level level = fixtures::box_room();
    fixtures::add_box(level, "dais", {{0, 0, -2}, {2, height_m, 2}}, Role::structure);
    return Floor(level, {{-1, 0, 0}}).holds({1.5, height_m, 0});
  };
  EXPECT_TRUE(reaches_top_of(0.35));
  EXPECT_FALSE(reaches_top_of(0.5));
  const Floor floor(fixtures::box_room(), {Vec3(0), {9, 0, 0}});
  EXPECT_NEAR(floor.area_m2(), 3.4 * 3.4, 1.2);
  EXPECT_FALSE(floor.holds({2.2, 0, 0}));
  EXPECT_FALSE(floor.holds({0, 3, 0}));
  EXPECT_EQ(floor.unsupported(), std::vector{Vec3(9, 0, 0)});
}

TEST(Scorecard, OnlyANewErrorAtThePlaceAndOfTheSizeIsFound) {
  const Fault fault{.check = "sky",
                    .faces = {{{Vec3(0), {1, 0, 0}, {0, 0, 1}}}},
                    .sizes = {{"width", 0.01, 0.01}}};
  const auto result = [&](const Report& report, const std::vector<Report>& before = {}) {
    return mark({fault}, before, {report}).marks[0].result;
  };
  const Report right = sky_report(up * 0.14, 0.019);
  EXPECT_EQ(result(right), Catch::found);
  EXPECT_EQ(result(right, {right}), Catch::missed);
  EXPECT_EQ(result(sky_report(up * 0.16, 0.01)), Catch::missed);
  EXPECT_EQ(result(sky_report(Vec3(0), 0.021)), Catch::wrong_size);
  EXPECT_EQ(result(sky_report(Vec3(0), 0.004)), Catch::wrong_size);
  EXPECT_EQ(result(sky_report(Vec3(0), 0.01, Severity::warning)), Catch::only_warned);
  EXPECT_EQ(result({"floating", Vec3(0), right.finding}), Catch::missed);
  EXPECT_EQ(mark({fault}, {}, {right, right}).extra.size(), 1U);
}

TEST(Scorecard, AFindingTakesTheNearestLabelOfItsCheck) {
  const Entry entry{
      .labels = {{"sky", Vec3(0)}, {"sky", up * 0.4, 0.5, Truth::meant}, {"reach", up * 2.0}}};
  EXPECT_EQ(entry.truth_of(sky_report(up * 0.1, 1)), Truth::real);
  EXPECT_EQ(entry.truth_of(sky_report(up * 0.3, 1)), Truth::meant);
  EXPECT_EQ(entry.truth_of(sky_report(up * 2.0, 1)), Truth::unlabelled);
  EXPECT_FALSE(read_roster(fixtures::source_folder() / "harness" / "scorecard").entries.empty());
}

TEST(Scorecard, AnUnlabelledErrorOrAMissCountsAgainstTheTargets) {
  const auto met = [](const Truths& errors, const Catches& catches, std::optional<Bar> bar = {}) {
    return totals({{.start_on_floor = true, .errors = errors, .catches = catches}}, {}, bar).met;
  };
  EXPECT_TRUE(met({20, 0, 0, 1}, {50, 1, 0, 0}));
  EXPECT_FALSE(met({18, 0, 0, 1}, {50, 0, 0, 0}));
  EXPECT_FALSE(met({20, 0, 0, 0}, {48, 1, 0, 0}));
  EXPECT_TRUE(met({}, {5, 0, 0, 5}, Bar{.found = 5}));
  EXPECT_FALSE(met({}, {4, 0, 0, 6}, Bar{.found = 5}));
}

TEST(Scorecard, EachPlantingIsInItsCopyAndNothingElseChanges) {
  const Scratch scratch;
  const Path file = scratch.path() / "hall.glb";
  write_file(file, encode_glb(hall()));
  const Entry entry{.file = "hall.glb", .floor = {{-9, 0, 0}, {9, 0, 0}}, .props = {"/crate"}};
  const Level sound = read_level(entry, file);
  std::set<std::string> kinds;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    for (const Copy& copy : plant_once(entry, file, seed, scratch.path() / "planted")) {
      const Level level = read_level(entry, copy.file);
      const Tracer sight(level, Tracer::Of::sight);
      size_t triangles = sound.drawn_triangles();
      for (const Fault& fault : copy.faults) {
        kinds.insert(fault.kind);
        triangles -= fault.kind == "removed" ? 1 : 0;
        if (fault.check == "sky")
          EXPECT_FALSE(sight.first({fault.eye, glm::normalize(fault.seen - fault.eye)}));
        else
          EXPECT_NEAR(level.parts[6].mesh.bounds().min.y, fault.sizes[0].most, 1e-5);
      }
      EXPECT_EQ(level.drawn_triangles(), triangles);
      EXPECT_TRUE(std::ranges::equal(level.parts, sound.parts, {}, &Part::name, &Part::name));
    }
  }
  EXPECT_EQ(kinds, (std::set<std::string>{"flipped", "lifted", "removed", "shrunk"}));
}

TEST(Scorecard, NoFaceIsPlantedWhereAnotherStandsBehindIt) {
  const Scratch scratch;
  Level level = hall();
  for (const Part& part : fixtures::room_parts({{-11, -1, -5}, {11, 4, 5}}, "outer/"))
    level.parts.push_back(part);
  write_file(scratch.path() / "hall.glb", encode_glb(level));
  EXPECT_TRUE(plant({.floor = {Vec3(0)}}, scratch.path() / "hall.glb", 1, scratch.path()).empty());
}

TEST(Scorecard, AnObjFileKeepsItsOtherFaces) {
  const Scratch scratch;
  const Path file = scratch.path() / "a.obj";
  write_file(file, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nv 1 1 0\nf 2 -1 3\n");
  const Edit flip{"/a",
                  Triangle{{Vec3(1, 0, 0), {0, 1, 0}, {0, 0, 0}}},
                  {{{{{1, 0, 0}}, {{0, 0, 1}}, {{0, 1, 0}}}}}};
  write_patched(file, {flip}, scratch.path() / "b.obj");
  const Mesh mesh = read_level({.scale = 1}, scratch.path() / "b.obj").parts.at(0).mesh;
  EXPECT_EQ(mesh.triangle(0).normal(), Vec3(0, 0, -1));
  EXPECT_EQ(mesh.triangle(1).centre(), Vec3(2, 2, 0) / 3.0);
  EXPECT_TRUE(fixtures::says(fixtures::refusal([&] {
                               write_patched(file, {flip, flip}, file);
                             }),
                             "no such triangle"));
}

TEST(Scorecard, AllThatTheDresserPutsInAHallIsFound) {
  const Scratch scratch;
  Level level = fixtures::empty_level();
  level.parts = fixtures::room_parts({{-15, 0, -15}, {15, 3, 15}});
  const Path file = scratch.path() / "hall.glb";
  write_file(file, encode_glb(level));
  const Entry entry{.file = "hall.glb", .floor = {Vec3(0)}};
  const Mesh crate = make_furniture({.kind = Furniture::crate, .size_m = Vec3(1)});
  const auto copies = dress(entry, file, {{"crate", crate}}, 1, scratch.path());
  ASSERT_EQ(copies.size(), 2U);
  EXPECT_EQ(copies[0].faults.size(), 11U);  // It has no slope and no texture.
  EXPECT_EQ(copies[1].faults.size(), 4U);
  for (const Copy& copy : copies) {
    const Marking marking =
        mark(copy.faults, {}, reports_of(fixtures::run_all(read_level(entry, copy.file)), 1));
    for (size_t i = 0; i < copy.faults.size(); ++i)
      EXPECT_EQ(marking.marks[i].result, Catch::found)
          << describe(copy.faults[i], marking.marks[i], 1);
  }
}

}  // namespace snag::scorecard
