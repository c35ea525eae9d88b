#include <set>

#include "harness/geometry/shapes.hpp"
#include "harness/importers/import.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {
namespace {

/// ROOM, with its east wall made of two blocks 0.5 m thick that are `gap_m` apart.
Level with_thick_wall(double gap_m) {
  Level level = without(box_room(), "wall/east");
  add_box(level, "left", {{2, 0, -2}, {2.5, 3, 0.3}}, Role::structure);
  add_box(level, "right", {{2, 0, 0.3 + gap_m}, {2.5, 3, 2}}, Role::structure);
  return level;
}

}  // namespace

TEST(Sky, ASealedRoomPassesAndCountsItsRays) {
  const CheckResult result = run_check("sky", plan_level(room_plan));
  EXPECT_EQ(complaints(result), "");
  EXPECT_EQ(result.samples, 6U * 5 * 2 * 32 * 8);
  Level sunlit = box_room();
  sunlit.lights.push_back({.direction = -up});
  EXPECT_EQ(complaints(run_all(sunlit)), "");
}

TEST(Sky, FindsAnUndrawnWallBelowZeroDespiteItsRock) {
  const Finding finding = only_finding("sky", without(with_collision(box_room(-2)), "wall/east"));
  EXPECT_NEAR(glm::distance(position_of(finding), Vec3(2, -0.5, 0)), 0, 0.05);
  EXPECT_NEAR(finding.details.at("width"), 3, 0.05);
  EXPECT_NEAR(finding.details.at("length"), 4, 0.05);
}

TEST(Sky, FindsAnUndrawnWallThatShowsOnlyAnOuterShell) {
  Level level = without(with_collision(box_room()), "wall/east");
  for (const Part& part : room_parts(box_around(Vec3(0), 30), "shell/"))
    level.parts.push_back(part);
  level.start = Vec3(0);
  EXPECT_TRUE(says(only_finding("sky", level).message, "what lies beyond"));
}

TEST(Sky, EachMissingFaceIsOneFindingInItsPlace) {
  for (const Part& part : box_room().parts)
    EXPECT_NEAR(glm::distance(position_of(only_finding("sky", without(box_room(), part.name))),
                              part.mesh.bounds().centre()),
                0, 0.1)
        << part.name;
}

TEST(Sky, RoomsWithFacingDoorwaysMustTouch) {
  EXPECT_EQ(against("sky", two_rooms()), "");
  for (int angle = 0; angle < 90; angle += 15) {
    const Level level = transformed(two_rooms(0.5), placement(Vec3(0), radians(angle)));
    EXPECT_NEAR(glm::length(on_ground(position_of(only_finding("sky", level)))), 2.25, 0.4);
  }
}

TEST(Sky, ABackwardTriangleIsFlippedNotMissingUnlessDoubleSided) {
  Level level = box_room();
  Mesh& wall = part_named(level, "wall/north").mesh;
  std::swap(wall.triangles[0].x, wall.triangles[0].y);
  const Finding finding = only_finding("sky", level);
  EXPECT_TRUE(says(finding.message, "flipped"));
  EXPECT_EQ(finding.parts[0], "wall/north");
  wall.materials = {two_sided, two_sided};
  EXPECT_EQ(against("sky", level), "");
}

TEST(Sky, AMirrorBakedIntoPositionsIsInsideOut) {
  Level level = box_room();
  for (Part& part : level.parts) {
    for (glm::vec3& position : part.mesh.positions) position.x = -position.x;
  }
  EXPECT_TRUE(says(only_finding("sky", level).message, "inside out"));
  // Once that is in a baseline, a later hole must still be news.
  carve(part_named(level, "wall/north").mesh, Box{{0, 1, -3}, {0.5, 1.5, -1}});
  const auto findings = run_check("sky", level).findings;
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_NEAR(glm::distance(position_of(findings[1]), Vec3(0.25, 1.25, -2)), 0, 0.01);
}

TEST(Sky, AnUndrawnCeilingFailsUnlessItIsAnOpening) {
  Level level = with_collision(box_room());
  EXPECT_NEAR(only_finding("sky", without(level, "ceiling")).position[1], 3, 0.01);
  part_named(level, "ceiling").role = Role::opening;
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Sky, GlassHidesNothing) {
  Level level = box_room();
  part_named(level, "wall/east").mesh.materials = {glass, glass};
  const Finding finding = only_finding("sky", level);
  EXPECT_NEAR(finding.position[0], 2, 0.1);
  EXPECT_TRUE(says(finding.message, "material 'glass'"));
}

TEST(Sky, ATJunctionIsNoHoleEvenWhenTurned) {
  Level level = without(box_room(), "floor");
  for (const Box& piece :
       {Box{{-2, 0, -2}, {0, 0, 2}}, Box{{0, 0, -2}, {2, 0, 0.7}}, Box{{0, 0, 0.7}, {2, 0, 2}}})
    level.parts.push_back(room_parts({piece.min, piece.max + up})[2]);
  EXPECT_EQ(complaints(run_all(transformed(level, placement({300, 0, 200}, radians(17))))), "");
}

TEST(Sky, FindsAndMeasuresAMillimetreThatTheFanMisses) {
  Level level = box_room();
  carve(part_named(level, "wall/east").mesh, Box{{1, 2.2, 0.5}, {3, 2.201, 0.501}});
  const Finding pinhole = only_finding("sky", level);
  EXPECT_NEAR(glm::distance(position_of(pinhole), Vec3(2, 2.2, 0.5)), 0, 0.005);
  EXPECT_NEAR(pinhole.details.at("width"), 0.001, 1e-4);
  EXPECT_NEAR(pinhole.details.at("length"), 0.001, 3e-4);
  EXPECT_EQ(against("sky", level, "search = 0"), "");
}

TEST(Sky, FindsASlitBetweenThickBlocksButNotASeam) {
  const Finding slit =
      only_finding("sky", transformed(with_thick_wall(0.001), placement(Vec3(0), 0.3)));
  EXPECT_NEAR(slit.measured, 0.001, 1e-4);
  EXPECT_NEAR(slit.details.at("length"), 3, 0.05);
  EXPECT_EQ(std::set(slit.parts.begin(), slit.parts.begin() + 2),
            (std::set<std::string>{"left", "right"}));
  EXPECT_EQ(against("sky", with_thick_wall(0)), "");
  EXPECT_EQ(against("sky", with_thick_wall(0.0003)), "");
}

TEST(Sky, AGapThatNoEyeCanSeeThroughPasses) {
  const auto with_slot_at = [](double y) {
    Level level = without(box_room(), "wall/east");
    add_box(level, "under", {{2, 0, -3}, {2.5, y, 3}}, Role::structure);
    add_box(level, "over", {{2, y + 0.002, -3}, {2.5, 3, 3}}, Role::structure);
    return level;
  };
  EXPECT_EQ(against("sky", with_slot_at(2.6)), "");
  EXPECT_NEAR(only_finding("sky", with_slot_at(1.234)).position[1], 1.235, 0.002);
}

TEST(Sky, TheMoreWidelySeenHoleComesFirst) {
  Level level = with_thick_wall(0.01);
  carve(part_named(level, "wall/west").mesh, Box{{-3, 1, 0}, {-1, 1.5, 0.5}});
  const auto findings = run_check("sky", level).findings;
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_NEAR(findings[0].position[0], -2, 0.05);
  EXPECT_GT(findings[0].details.at("floor_share"), findings[1].details.at("floor_share"));
}

TEST(Sky, WithNowhereToStandItIsAnErrorNotAPass) {
  Level level = empty_level();
  add_box(level, "cube", box_around(Vec3(0), 0.4), Role::structure);
  EXPECT_EQ(run_check("sky", level).status, Status::error);
}

TEST(Sky, OtherPeoplesLevelsGetTheVerdictsThatTheyDeserve) {
  const auto shared = shared_levels();
  if (!shared) GTEST_SKIP() << "../shared/levels is not there";
  EXPECT_EQ(
      against("sky", import_level(*shared / "librequake/lqdm11.obj", {.metres_per_unit = 0.03125})),
      "");
  EXPECT_GT(only_finding("sky", import_level(*shared / "vr-gallery/vr-gallery.glb")).position[1],
            3);
  const Finding doorways = only_finding("sky", import_level(*shared / "godot-demos/room.glb"));
  EXPECT_EQ(doorways.details.at("places"), 4);
  EXPECT_NEAR(glm::length(on_ground(position_of(doorways))), 5, 0.2);
}

TEST(Sky, AFloorThatIsMissingBehindADoorIsFoundButADoorToNowhereSeals) {
  Level level = two_rooms();
  add_box(level, "door", {{1.98, 0, -0.5}, {2.02, 2.1, 0.5}}, Role::door);
  EXPECT_EQ(against("sky", level), "");
  const auto is_beyond = [](const Part& part) { return part.mesh.bounds().max.x > 3; };
  Level floorless = level;
  std::erase_if(floorless.parts,
                [&](const Part& part) { return is_beyond(part) && part.mesh.bounds().max.y == 0; });
  const Finding finding = only_finding("sky", floorless);
  EXPECT_NEAR(glm::distance(position_of(finding), Vec3(4, 0, 0)), 0, 0.1);
  EXPECT_NEAR(finding.details.at("width"), 4, 0.1);
  std::erase_if(level.parts, is_beyond);
  EXPECT_EQ(against("sky", level), "");
}

TEST(Sky, SlitsSideBySideAreTwoFindings) {
  Level level = without(box_room(), "wall/east");
  add_box(level, "left", {{2, 0, -2}, {2.2, 3, 0}}, Role::structure);
  add_box(level, "middle", {{2, 0, 0.005}, {2.2, 3, 0.3}}, Role::structure);
  add_box(level, "right", {{2, 0, 0.305}, {2.2, 3, 2}}, Role::structure);
  EXPECT_EQ(run_check("sky", level).findings.size(), 2U);
}

TEST(Sky, SlitsRoundACornerAreTwoAndAHoleElsewhereChangesNeither) {
  Level level = empty_level();
  level.parts = room_parts({{0, 0, 0}, {40, 3, 4}});
  carve(part_named(level, "wall/west").mesh, Box{{-1, -1, 0.3}, {1, 4, 0.305}});
  carve(part_named(level, "wall/north").mesh, Box{{0.2, -1, -1}, {0.205, 4, 1}});
  const auto slits = [&] {
    std::set<std::tuple<std::string, Point, double>> found;
    for (const Finding& finding : run_check("sky", level).findings) {
      if (finding.measured < 0.01)
        found.emplace(finding.id, finding.position, finding.details.at("length"));
    }
    return found;
  };
  const auto before = slits();
  EXPECT_EQ(before.size(), 2U);
  carve(part_named(level, "ceiling").mesh, Box{{30, 2, 1}, {33, 4, 3}});
  EXPECT_EQ(run_check("sky", level).findings.size(), 3U);
  EXPECT_EQ(slits(), before);
}

TEST(Sky, AGapInARoomThatCannotBeReachedIsReportedWithTheRoom) {
  for (const double gap_m : {0.005, 1.0}) {
    Level level = box_room();
    for (const Part& part : room_parts({{10, 0, 0}, {16, 3, 6}}, "far/"))
      level.parts.push_back(part);
    carve(part_named(level, "far/wall/east").mesh, Box{{15, -1, 2}, {17, 4, 2 + gap_m}});
    level.start = Vec3(0);
    EXPECT_NEAR(only_finding("sky", level).measured, gap_m, 1e-4);
    const std::string all = complaints(run_all(level));
    EXPECT_TRUE(says(all, "sky: ") && says(all, "reach: "));
  }
}

TEST(Sky, ADungeonThatHasLostACeilingIsStillSealed) {
  Level level = empty_level();
  level.parts = room_parts({{0, 0, 0}, {30, 3, 10}});
  carve(part_named(level, "ceiling").mesh, Box{{20, 2, -1}, {31, 4, 11}});
  const Finding finding = only_finding("sky", level);
  EXPECT_EQ(finding.severity, Severity::error);
  EXPECT_NEAR(glm::distance(position_of(finding), Vec3(25, 3, 5)), 0, 0.05);
  EXPECT_NEAR(finding.details.at("width"), 10, 0.05);
}

TEST(Sky, ATearThatBendsIsOneFindingWithItsOwnSize) {
  // A tunnel 4 m wide, with a ragged mouth that runs in and out by a metre.
  constexpr int sides = 20;
  Level level = empty_level();
  Mesh& mesh = level.parts.emplace_back(Part{"cave"}).mesh;
  const auto at = [](int i, bool mouth) {
    const Vec2 round = heading(2 * pi * (i % sides) / sides) * 2.0;
    return Vec3(round.x, std::max(0.0, round.y + 1), mouth ? 10 + std::sin(i % sides * 2.2) : 0);
  };
  for (int i = 0; i < sides; ++i) {
    add_face(mesh, {at(i, false), at(i + 1, false), at(i + 1, true)}, two_sided);
    add_face(mesh, {at(i, false), at(i + 1, true), at(i, true)}, two_sided);
    add_face(mesh, {at(i + 1, false), at(i, false), up}, two_sided);
  }
  level.sealed = true;
  level.start = Vec3(0, 0, 3);
  for (const double angle : {0.0, 0.5}) {
    const Finding mouth = only_finding("sky", transformed(level, placement(Vec3(0), angle)));
    EXPECT_NEAR(glm::length(on_ground(position_of(mouth))), 10, 0.5);
    EXPECT_NEAR(mouth.details.at("length"), 4, 1);
  }
}

TEST(Sky, LikeDoorwaysOnToNothingAreOneFindingThatHidesNoOther) {
  Level level = without(box_room(), "wall/*");
  level.sealed = true;
  // Each wall is one block, with a doorway cut through it.
  const auto add_wall = [&](int quarter, double half_m) {
    Mesh& mesh = level.parts.emplace_back(Part{"wall/" + std::to_string(quarter)}).mesh;
    const std::vector<Vec2> outline{{-2, 0},     {-half_m, 0}, {-half_m, 2}, {half_m, 2},
                                    {half_m, 0}, {2, 0},       {2, 3},       {-2, 3}};
    const auto at = [&](size_t i, double z) { return Vec3(outline[i % outline.size()], z); };
    for (const auto& [a, b, c, d] : {std::array{0, 1, 2, 7}, {2, 3, 6, 7}, {3, 4, 5, 6}}) {
      add_face(mesh, {at(a, -1.8), at(b, -1.8), at(c, -1.8), at(d, -1.8)}, grey);
      add_face(mesh, {at(d, -2), at(c, -2), at(b, -2), at(a, -2)}, grey);
    }
    for (size_t i = 0; i < outline.size(); ++i)
      add_face(mesh, {at(i, -2), at(i + 1, -2), at(i + 1, -1.8), at(i, -1.8)}, grey);
    mesh.transform(placement(Vec3(0), quarter * pi / 2));
  };
  for (int quarter = 0; quarter < 4; ++quarter) add_wall(quarter, quarter == 3 ? 0.7 : 0.5);
  auto findings = run_check("sky", level).findings;
  ASSERT_EQ(findings.size(), 2U);
  std::ranges::sort(findings, {}, &Finding::measured);
  EXPECT_EQ(findings[0].details.at("places"), 3);
  EXPECT_NEAR(findings[0].measured, 1, 0.01);
  EXPECT_NEAR(findings[1].measured, 1.4, 0.01);
}

TEST(Sky, AThinTriangleIsSizedByWhatIsOpen) {
  Level level = without(box_room(), "ceiling");
  add_quad(level, "ceiling", {{-2, 3, -1.9}, {2, 3, -2}, {2, 3, 2}, {-2, 3, 2}});
  EXPECT_NEAR(only_finding("sky", level).measured, 0.1, 0.01);
  Triangle shrunk{{Vec3(-2, 3, -2), Vec3(2, 3, -2), Vec3(-2, 3, -1.9)}};
  const Vec3 centre = shrunk.centre();
  for (Vec3& corner : shrunk.corners) corner = glm::mix(corner, centre, 0.15);
  add_quad(level, "sliver", {shrunk[0], shrunk[1], shrunk[2]});
  EXPECT_NEAR(only_finding("sky", level).measured, 0.005, 0.002);
}

TEST(Sky, APlayerWhoLeavesByAHoleFindsNoMoreOutside) {
  Level level = with_thick_wall(1.2);
  add_box(level, "ledge", {{2, -0.3, -6}, {9, 0, 6}}, Role::structure);
  add_box(level, "buttress", {{6, 0, 3}, {6.5, 5, 3.5}}, Role::structure);
  level.sealed = true;
  level.start = Vec3(0);
  const Finding hole = only_finding("sky", level);
  EXPECT_NEAR(hole.measured, 1.2, 0.01);
  EXPECT_NEAR(hole.position[2], 0.9, 0.01);
}

TEST(Sky, ACrackThatPostsStandAgainstIsOneFinding) {
  Level level = without(box_room(), "wall/east");
  add_quad(level, "wall/east", {{2, 0, -2}, {2, 0, 2}, {2, 1.5, 2}, {2, 1.5, -2}});
  add_quad(level, "wall/east/top", {{2, 1.51, -2}, {2, 1.51, 2}, {2, 3, 2}, {2, 3, -2}});
  for (const double z : {-0.9, 0.6})
    add_box(level, "post", {{1.8, 0, z}, {2.2, 3, z + 0.3}}, Role::structure);
  const Finding crack = only_finding("sky", level);
  EXPECT_NEAR(crack.measured, 0.01, 1e-3);
  EXPECT_NEAR(crack.details.at("length"), 4, 0.05);
}

TEST(Sky, AHoleThatCutsALevelInTwoIsAnErrorFromEitherSide) {
  for (const double x : {-14.0, 6.0}) {
    Level level = empty_level();
    level.parts = room_parts({{-20, 0, -2}, {20, 3, 2}});
    carve(part_named(level, "floor").mesh, Box{{x, -1, -3}, {x + 8, 1, 3}});
    EXPECT_TRUE(only_finding("sky", level).fails()) << x;
  }
}

TEST(Sky, ADomeIsVoidWhateverItIsCalled) {
  Level level = without(box_room(), "wall/east");
  level.start = Vec3(0);
  add_box(level, "Sphere.002", box_around(Vec3(0), 200), Role::structure).mesh.flip();
  EXPECT_NEAR(only_finding("sky", level).position[0], 2, 0.01);
}

}  // namespace snag::fixtures
