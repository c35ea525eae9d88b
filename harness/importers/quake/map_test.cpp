#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>
#include <regex>

#include "harness/core/random.hpp"
#include "harness/importers/quake/triangles.hpp"
#include "harness/project/scenes.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures::maps {
namespace {

const std::string standard_laying = "0 0 0 1 1";

/// Eight lines. `turn` is applied to its points.
std::string brush(const Box& box, const std::string& texture = "stone",
                  const std::string& laying = standard_laying, const Mat4& turn = Mat4(1)) {
  std::string text = "{\n";
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const Vec3 corner = side % 2 == 0 ? box.min : box.max;
    std::array points{corner, corner, corner};
    points[0][(axis + 2 - side % 2) % 3] += 64;
    points[2][(axis + 1 + side % 2) % 3] += 64;
    for (const Vec3& own : points) {
      const Vec3 point = snag::transformed(turn, own);
      text += fmt::format("( {} {} {} ) ", point.x, point.y, point.z);
    }
    text += fmt::format("{} {}\n", texture, laying);
  }
  return text + "}\n";
}

std::string entity(const std::string& classname, const std::string& rest) {
  return fmt::format("{{\n\"classname\" \"{}\"\n{}}}\n", classname, rest);
}

const Box east_wall{{256, 0, 0}, {272, 256, 128}};
const Box ceiling{{0, 0, 128}, {256, 256, 144}};

/// Four of the slabs round 256 by 256 by 128 units, which meet only along their edges.
std::string floor_and_three_walls(const std::string& laying = standard_laying) {
  return brush({{0, 0, -16}, {256, 256, 0}}, "stone", laying) +
         brush({{-16, 0, 0}, {0, 256, 128}}, "stone", laying) +
         brush({{0, -16, 0}, {256, 0, 128}}, "stone", laying) +
         brush({{0, 256, 0}, {256, 272, 128}}, "stone", laying);
}

const std::string open_room = floor_and_three_walls() + brush(ceiling);
const std::string room = open_room + brush(east_wall);
const std::string spawn = entity("info_player_start", "\"origin\" \"64 64 24\"\n");
constexpr double room_area = 2 * 256 * 256 + 4 * 256 * 128;
const Box block{{128, 128, 0}, {192, 192, 32}};
constexpr double block_sides = 4 * 64 * 32;

std::string map_of(const std::string& world, const std::string& others = "") {
  return entity("worldspawn", world) + spawn + others;
}

Level level_of(const std::string& text) {
  const Project project;
  return import_level(project.write("a.map", text));
}

/// In square units.
double area_of(const Level& level, Role role) {
  double area_m2 = 0;
  for (const Part& part : level.parts) area_m2 += part.role == role ? part.mesh.area() : 0;
  return area_m2 * 32 * 32;
}

std::string patch(const std::string& texture) {
  // A quarter of a pipe, in the corner at x = 256, y = 256.
  std::string text = "{\npatchDef2\n{\n" + texture + "\n( 3 3 0 0 0 )\n(\n";
  for (const char* place : {"192 256", "256 256", "256 192"})
    text += fmt::format("( ( {0} 0 0 0 ) ( {0} 64 0 0 ) ( {0} 128 0 0 ) )\n", place);
  return text + ")\n}\n}\n";
}

}  // namespace

TEST(Map, ASealedRoomPassesWithNoSettings) {
  const Level level = level_of(map_of(room));
  EXPECT_EQ(complaints(run_all(level)), "");
  EXPECT_TRUE(level.sealed);
  EXPECT_TRUE(level.warnings.empty());
  EXPECT_NEAR(area_of(level, Role::structure), room_area, 0.01);  // The outside is gone.
  EXPECT_NEAR(area_of(level, Role::collision), 2 * room_area + 16 * (8 * 256 + 8 * 384), 0.01);
  EXPECT_EQ(level.space.to_file(level.start.value_or(Vec3(0))), Vec3(64, 64, 0));
  EXPECT_EQ(level.player.radius_m, 0.5);
  EXPECT_EQ(level.player.height_m, 1.75);
  EXPECT_EQ(level.player.step_m, 0.5625);
}

TEST(Map, ASlitIsFoundInTheMapsAxesAtItsBrushsLine) {
  // The ceiling is the first brush, so begins on line 3.
  const Level level =
      level_of(map_of(brush({{0, 0, 128}, {255, 256, 144}}) + floor_and_three_walls() +
                      brush({{256, 0, 0}, {272, 256, 144}})));
  const Finding finding = only_finding("sky", level);
  EXPECT_NEAR(finding.position[0], 255.5, 1);
  EXPECT_NEAR(finding.position[2], 136, 9);
  EXPECT_NEAR(finding.measured, 1.0 / 32, 0.005);
  EXPECT_EQ(finding.source.line, finding.parts[0] == "brush 0" ? 3 : 43);
  EXPECT_TRUE(
      says(level.warnings.at(0), "no brush that seals parts the info_player_start at line 52"));
}

TEST(Map, EachWayOfWritingItGivesTheSameRoom) {
  const auto room_with = [](const std::string& laying) {
    return map_of(floor_and_three_walls(laying) + brush(ceiling, "\"old stone\"", laying) +
                  brush(east_wall, "e1u1/wall(2)", laying));
  };
  const auto replaced = [](const std::string& text, const char* from, const char* to) {
    return std::regex_replace(text, std::regex(from), to);
  };
  const std::string primitives = replaced(
      replaced(replaced(map_of(room), "\\{\n\\(", "{\nbrushDef\n{\n("), "1 1\n\\}", "1 1\n}\n}"),
      "stone 0 0 0 1 1", "( ( 0.03 0 0 ) ( 0 0.03 0 ) ) base/stone 0 0 0");
  for (const std::string& text : {
           room_with("[ 1 0 0 0 ] [ 0 -1e0 0 +8 ] 0 1 1"),
           room_with("0 0 0 1 1 0 0 0"),
           room_with("[1 0 0 0] [0 1 0 0] 0 1 1 0 0 0"),
           room_with("0 0 0 1 1 -1 //TX1"),
           primitives,
           replaced(replaced(map_of(room), " ", "\t"), "\n", "\r\n"),
           replaced(replaced(map_of(room), "\\( ", "("), " \\)", ")"),
           "\xEF\xBB\xBF// Game: Quake\n; a note {\n/* and } another */" + map_of(room),
           map_of("\"wad\" \"C:\\wads\\\"\n\"message\" \"a \\\"// b\\\" {\"\n" + room),
       })
    EXPECT_NEAR(area_of(level_of(text), Role::structure), room_area, 0.01) << text;
}

TEST(Map, BuriedAndCoincidentFacesGoButAnEntitysStay) {
  const Box rug{{32, 96, -8}, {96, 160, 0}};
  const Level level =
      level_of(map_of(room + brush(block) + brush(block, "wood") + brush(rug, "wool")));
  EXPECT_NEAR(area_of(level, Role::structure), room_area + block_sides, 0.01);
  EXPECT_EQ(complaints(run_all(level)), "");
  EXPECT_EQ(
      against("z-fighting", level_of(map_of(room, entity("func_detail", brush(rug, "wool"))))), "");

  const Finding flicker =
      only_finding("z-fighting", level_of(map_of(room, entity("func_wall", brush(rug, "wool")))));
  EXPECT_NEAR(flicker.measured, 4, 0.01);
  EXPECT_EQ(flicker.parts[0], "func_wall 2 brush 0");
  EXPECT_EQ(flicker.source.line, 58);
}

TEST(Map, BrushesThatCrossAtAnyAngleLeaveNoOpenEdge) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    std::string world = room;
    for (int i = 0; i < 8; ++i) {
      const Vec3 place(random.between(130, 256), random.between(0, 256), random.between(0, 128));
      const Mat4 turn = glm::rotate(placement(place), i % 2 == 0 ? random.between(0, pi) : 1e-5,
                                    sphere_direction(static_cast<int>(seed + i), 29));
      world += brush(box_around(Vec3(0), 30), "rock", standard_laying, turn);
      // And one that shares five of its planes.
      world += brush({Vec3(-30), {30, 30, 40}}, "moss", standard_laying, turn);
    }
    // Nothing is filled here, which may leave slivers outside.
    const Level level = level_of("// Game: Uncompiled\n" + map_of(world));
    std::map<std::array<float, 6>, int> edges;
    for (const Part& part : level.parts) {
      for (size_t i = 0; part.drawn() && i < 3 * part.mesh.size(); ++i) {
        const glm::vec3 a = part.mesh.triangle(i / 3)[i % 3];
        const glm::vec3 b = part.mesh.triangle(i / 3)[i % 3 + 1];
        ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
      }
    }
    EXPECT_EQ(std::ranges::count_if(edges, [](const auto& edge) { return edge.second != 0; }), 0)
        << "seed " << seed;
    const Level filled = level_of(map_of(world));
    EXPECT_TRUE(filled.warnings.empty()) << "seed " << seed;
    EXPECT_EQ(against("sky", filled), "") << "seed " << seed;
  }
}

TEST(Map, WhatSealsIsWhatSealsInTheGame) {
  const auto with_east = [](const std::string& texture, const std::string& classname = "") {
    const std::string wall = brush(east_wall, texture);
    return level_of(classname.empty() ? map_of(open_room + wall)
                                      : map_of(open_room, entity(classname, wall)));
  };
  for (const Level& level : {with_east("sky4"), with_east("sky4", "func_detail_wall"),
                             with_east("trigger"), with_east("stone", "func_group")}) {
    EXPECT_EQ(complaints(run_all(level)), "");
    EXPECT_TRUE(level.warnings.empty());
  }
  for (const Level& level : {with_east("clip"), with_east("*water1"), with_east("{fence"),
                             with_east("hint"), with_east("stone", "trigger_once")}) {
    EXPECT_TRUE(says(against("sky", level), "the void shows"));
    EXPECT_TRUE(says(level.warnings.at(0), "leak"));
  }
  // These two are where an eye and a compiler part.
  EXPECT_TRUE(says(against("sky", with_east("skip")), "4.00 m by 8.00 m"));
  EXPECT_TRUE(with_east("skip").warnings.empty());
  const Level detail = with_east("stone", "func_detail");
  EXPECT_EQ(against("sky", detail), "");
  EXPECT_TRUE(says(detail.warnings.at(0), "only detail, such as the brush at line 50"));
}

TEST(Map, AGapThinnerThanACompilersToleranceIsNoLeak) {
  const auto with_gap = [](double gap) {
    return level_of(map_of(open_room + brush({{256, 0, 0}, {272, 100, 128}}) +
                           brush({{256, 100 + gap, 0}, {272, 256, 128}})));
  };
  EXPECT_TRUE(with_gap(0.19).warnings.empty());
  EXPECT_EQ(with_gap(0.21).warnings.size(), 1U);
}

TEST(Map, TheSidesOfAThinSlitBetweenBlocksStay) {
  const Level level =
      level_of(map_of(room + brush(block) + brush({{128, 192.1, 0}, {192, 256, 32}})));
  EXPECT_NEAR(area_of(level, Role::structure), room_area + block_sides + 2 * 63.9 * 32, 7);
  EXPECT_EQ(against("sky", level), "");
}

TEST(Map, OnlyASpaceWithAnEntityInItIsKept) {
  const std::string halved = room + brush({{128, 0, 0}, {144, 256, 128}});
  EXPECT_EQ(complaints(run_all(level_of(map_of(halved)))), "");
  const std::string armour = entity("item_armor1", "\"origin\" \"200 64 0\"\n");
  EXPECT_TRUE(says(against("reach", level_of(map_of(halved, armour))), "cannot be reached"));
  // A light in the void is a leak to a compiler, but puts no player there.
  const Level lit = level_of(map_of(room, entity("light", "\"origin\" \"900 0 0\"\n")));
  EXPECT_NEAR(area_of(lit, Role::structure), room_area, 0.01);
  EXPECT_TRUE(says(lit.warnings.at(0), "the light at line 56"));
}

TEST(Map, ToolsLiquidsAndIllusionsHideNothing) {
  struct Case {
    std::string texture;
    std::string flags;
    double water;
    double blocker;
  };
  constexpr double shown = block_sides + 64 * 64;
  constexpr double whole = shown + 64 * 64;
  for (const auto& [texture, flags, water, blocker] : std::vector<Case>{
           {"CLIP", "", 0, whole},
           {"common/playerclip", " 0 0 0", 0, whole},
           {"e1u1/any", " 65536 0 0", 0, whole},
           {"hint", "", 0, 0},
           {"common/trigger", " 0 0 0", 0, 0},
           {"*slime0", "", shown, 0},
           {"*waterskip", "", 0, 0},
           {"e1u1/any", " 32 0 0", shown, 0},
           {"e1u1/any", " 64 0 0", shown, 0},
       }) {
    const std::string own = brush(block, texture, standard_laying + flags);
    const Level level = level_of(map_of(room + own));
    EXPECT_NEAR(area_of(level, Role::structure), room_area, 0.01) << texture << flags;
    EXPECT_NEAR(area_of(level, Role::water), water, 0.01) << texture << flags;
    EXPECT_NEAR(area_of(level, Role::blocker), blocker, 0.01) << texture << flags;
    EXPECT_EQ(complaints(run_all(level)), "") << texture << flags;
  }
  std::string pad = brush(block);
  pad.replace(pad.rfind("stone"), 5, "*tele");
  EXPECT_NEAR(area_of(level_of(map_of(room + pad)), Role::structure), room_area + block_sides,
              0.01);
  EXPECT_EQ(complaints(run_all(level_of(map_of(room, entity("func_wall", brush(block, "*tele")))))),
            "");
  const std::string curtain = brush({{128, 0, 0}, {130, 256, 128}});
  EXPECT_EQ(complaints(run_all(level_of(map_of(room, entity("func_illusionary", curtain))))), "");
}

TEST(Map, ALiquidHidesWhatIsBehindItUnlessTheWorldMakesItClear) {
  const auto with = [](const std::string& liquid, const std::string& keys) {
    return against("sky", level_of(map_of(keys + open_room + brush(east_wall, "skip") +
                                          brush({{252, 0, 0}, {256, 256, 128}}, liquid))));
  };
  EXPECT_EQ(with("*water1", ""), "");
  EXPECT_EQ(with("*water1", R"("wateralpha" "1")"), "");
  EXPECT_TRUE(says(with("*water1", R"("_wateralpha" ".6")"), "the void shows"));
  EXPECT_TRUE(says(with("*lava1", R"("wateralpha" ".6")"), "the void shows"));
  EXPECT_EQ(with("*lava1", R"("wateralpha" ".6" "lavaalpha" "1")"), "");
}

TEST(Map, ASheetOnALiquidTakesThePlaceOfItsSurface) {
  const Level level = level_of(
      map_of(room + brush({{96, 96, 0}, {256, 256, 16}}, "*water1"),
             entity("func_detail_illusionary", brush({{128, 128, 16}, {192, 192, 18}}, "foam"))));
  EXPECT_NEAR(area_of(level, Role::water), 160 * 160 + 2 * 160 * 16 + 64 * 64 + 4 * 64 * 2, 0.01);
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Map, AnEntityWithAlphaHidesNothing) {
  const auto with = [](const std::string& alpha) {
    const std::string pane = brush({{252, 0, 0}, {256, 256, 128}});
    return against("sky",
                   level_of(map_of(open_room + brush(east_wall, "skip"),
                                   entity("func_wall", R"("alpha" ")" + alpha + "\"\n" + pane))));
  };
  EXPECT_TRUE(says(with("0.3"), "the void shows"));
  EXPECT_EQ(with("0"), "");
  EXPECT_EQ(with("1"), "");
}

TEST(Map, ADoorOfManyBrushesOpensAsOne) {
  const std::string leaf =
      brush({{128, 0, 0}, {136, 256, 100}}) + brush({{128, 0, 100}, {136, 256, 128}});
  const Level level = level_of(map_of(room, entity("func_door", leaf)));
  EXPECT_EQ(std::ranges::count(level.parts, Role::door, &Part::role), 1);
  EXPECT_EQ(complaints(run_all(level)), "");
  EXPECT_TRUE(says(against("reach", level_of(map_of(room, entity("func_wall", leaf)))),
                   "cannot be reached"));
}

TEST(Map, EntitiesAndLiquidsAreFeatures) {
  const Level level = level_of(map_of(
      room + brush(block, "*lava1") + brush({{0, 200, 0}, {32, 256, 8}}, "*water0"),
      entity("weapon_nailgun", "\"origin\" \"10 20 0\"\n") +
          entity("trigger_teleport", "\"target\" \"loft\"\n" + brush(block, "trigger")) +
          entity("info_teleport_destination", "\"targetname\" \"loft\"\n\"origin\" \"30 40 8\"\n") +
          entity("trigger_hurt", brush(block, "trigger")) +
          entity("func_plat", "\"height\" \"100\"\n" + brush(block)) +
          entity("func_train", "\"target\" \"a\"\n" + brush(block)) +
          entity("path_corner", "\"targetname\" \"a\"\n\"target\" \"b\"\n\"origin\" \"8 8 64\"\n") +
          entity("path_corner",
                 "\"targetname\" \"b\"\n\"target\" \"a\"\n\"origin\" \"8 108 64\"\n") +
          entity("func_door", "\"angle\" \"-1\"\n" + brush(block))));
  using enum Feature::Kind;
  using Seen = std::tuple<Feature::Kind, std::string, Vec3, Vec3>;
  std::vector<Seen> seen;
  for (const Feature& feature : level.features) {
    const Vec3 size = feature.bounds.empty() ? Vec3(0) : feature.bounds.size() * 32.0;
    seen.emplace_back(feature.kind, feature.name + feature.target,
                      glm::round(level.space.to_file(feature.position)),
                      glm::round(glm::abs(level.space.direction_to_file(size))));
  }
  EXPECT_EQ(seen,
            (std::vector<Seen>{{start, "info_player_start 1", {64, 64, 0}, {0, 0, 0}},
                               {goal, "weapon_nailgun 2", {10, 20, 28}, {32, 32, 56}},
                               {teleporter, "trigger_teleport 3loft", {160, 160, 16}, {64, 64, 32}},
                               {destination, "loft", {30, 40, 8}, {0, 0, 0}},
                               {kill, "trigger_hurt 5", {160, 160, 16}, {64, 64, 32}},
                               {mover, "func_plat 6", {160, 160, 32}, {64, 64, 132}},
                               {mover, "func_train 7", {40, 40, 96}, {64, 164, 32}},
                               {mover, "func_door 10", {160, 160, 32}, {64, 64, 56}},
                               {kill, "brush 6", {160, 160, 16}, {64, 64, 32}},
                               {water, "brush 7", {16, 228, 4}, {32, 56, 8}}}));
}

TEST(Map, LayersAndGroupsArePathsAndMayBeOmitted) {
  const auto with_layer = [](const std::string& keys) {
    return level_of(map_of(
        room,
        entity("func_group", R"("_tb_type" "_tb_layer" "_tb_name" "Props" "_tb_id" "1")" + keys) +
            entity("func_group", R"("_tb_type" "_tb_group" "_tb_name" "door crate-noimp"
                                          "_tb_id" "2" "_tb_layer" "1")") +
            entity("func_detail", R"("_tb_group" "2")" + brush(block))));
  };
  Level level = with_layer("");
  const Part& part = part_named(level, "func_detail 4 brush 0");
  EXPECT_EQ(part.source.node, "/Props/door crate-noimp/func_detail 4/func_detail 4 brush 0");
  EXPECT_EQ(part.role, Role::structure);
  EXPECT_EQ(part.basis, Basis::convention);
  EXPECT_NEAR(area_of(with_layer(R"("_tb_layer_omit_from_export" "1")"), Role::structure),
              room_area, 0.01);
}

TEST(Map, APatchIsCurvedAndSolidAndFacesItsFront) {
  Level level = level_of(map_of(room + patch("base/pipe")));
  const Mesh& mesh = part_named(level, "patch 6").mesh;
  EXPECT_EQ(mesh.size(), 16U);
  // The length of the curve, by its integral, is 1.62323 times its side.
  EXPECT_NEAR(mesh.area() * 32 * 32, 1.62323 * 64 * 128, 30);
  EXPECT_LT(level.space.direction_to_file(mesh.triangle(0).normal()).y, -0.9);
  EXPECT_EQ(part_named(level, "patch 6/shape").mesh.size(), 16U);
  EXPECT_EQ(complaints(run_all(level)), "");
}

TEST(Map, APatchMeetsTheTwoHalvesOfItsCurve) {
  const auto foot = [](const std::vector<Vec3>& curve) {
    quake::Patch wall;
    for (const Vec3& point : curve)
      wall.rows.push_back({point, point + Vec3(0, 0, 8), point + Vec3(0, 0, 16)});
    return quake::mesh_of(wall, 0).positions;
  };
  EXPECT_EQ(foot({{0, 0, 0}, {128, 112, 0}, {256, 0, 0}}),
            foot({{0, 0, 0}, {64, 56, 0}, {128, 56, 0}, {192, 56, 0}, {256, 0, 0}}));
}

TEST(Map, OneForAnEngineWithNoCompilerMayBeOpen) {
  const std::string yard = map_of(floor_and_three_walls() + brush(east_wall));
  EXPECT_EQ(complaints(run_all(level_of("// Game: My Godot Game\n" + yard))), "");
  EXPECT_TRUE(says(against("sky", level_of("// Game: Quake\n" + yard)), "the void shows"));
}

TEST(Map, SettingsOverrideThePlayerKeyByKeyAndTheSeal) {
  const Project project;
  // A passage 24 units wide.
  const std::string wall = brush({{128, 0, 0}, {144, 100, 128}}) +
                           brush({{128, 124, 0}, {144, 256, 128}}) +
                           brush({{128, 100, 60}, {144, 124, 128}});
  project.write("a.map", map_of(room + wall + brush({{144, 0, 0}, {256, 256, 2}})));
  project.expect(1, "snag check a.map --only reach --no-pictures");
  project.write("snag.toml", "[player]\nradius = 0.2\n");
  project.expect(0, "snag check a.map --only reach --no-pictures");
  const Level level = load_level({project / "a.map"}, config_for(project / "a.map"));
  EXPECT_EQ(level.player.radius_m, 0.2);
  EXPECT_EQ(level.player.step_m, 0.5625);
  project.write("snag.toml", "open_sky = true\n");
  EXPECT_FALSE(load_level({project / "a.map"}, config_for(project / "a.map")).sealed);
}

TEST(Map, AFolderSearchPassesOverOtherMapsAndBackups) {
  const Project project;
  for (const char* name : {"a.map", "autosave/a.1.map", "a.autosave.map"})
    project.write(name, map_of(room));
  project.write("app.js.map", R"({"version": 3, "sources": []})");
  project.expect(0, "snag check . --only sky --no-pictures");
  EXPECT_EQ(project.results().scenes.size(), 1U);
  EXPECT_TRUE(
      says(project.expect(2, "snag check app.js.map"), "app.js.map:1: expected text in quotes"));
}

TEST(Map, InitWritesNoRolesByBrushNumber) {
  const Project project;
  project.write("a.map", map_of(room + brush(block, "*water0")));
  project.expect(0, "snag init");
  EXPECT_FALSE(says(project.read("snag.toml"), "roles"));
}

TEST(Map, WhatIsCutShortIsRefusedWithItsLine) {
  const std::string text =
      entity("worldspawn",
             brush(block) + brush(ceiling, "a", "[ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1") + patch("a"));
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    const std::string message =
        refusal([&] { std::ignore = quake::parse_map(text.substr(0, size), "a.map"); });
    EXPECT_TRUE(std::regex_search(message, std::regex("^a.map:[0-9]+: .*expected")))
        << size << message;
  }
}

TEST(Map, BadInputIsRefusedAndABadBrushIsNamed) {
  const auto refused = [](const std::string& text) {
    return refusal([&] { std::ignore = level_of(text); });
  };
  EXPECT_TRUE(says(refused(map_of(brush({Vec3(0), Vec3(1e7)}))), "a.map:5: expected a coordinate"));
  EXPECT_TRUE(says(refused(map_of("{\n( nan 0 0 )")), "a.map:4: expected a coordinate"));
  EXPECT_TRUE(says(refused(map_of("{\npatchDef2\n{\na ( 4 3 0 0 0 )")), "to be odd"));
  EXPECT_TRUE(says(refused("Version 2\n{\n}\n"), "Doom 3"));
  EXPECT_TRUE(says(refused(map_of("")), "no brushes"));
  std::string many;
  for (int i = 0; i < 200'001; ++i) many += "{}";
  EXPECT_TRUE(says(refused(map_of(many)), "over 200,000 brushes"));
  many = "{\n";
  for (int i = 0; i < 1025; ++i) many += "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) a 0 0 0 1 1\n";
  EXPECT_TRUE(says(refused(map_of(many + "}\n")), "over 1,024 faces"));

  std::string unclosed = brush(block);
  unclosed.erase(2, unclosed.find('\n', 2) - 1);
  for (const std::string& bad :
       {unclosed, brush({block.max, block.min}), brush({block.min, block.min})}) {
    const Level level = level_of(map_of(room + bad));
    EXPECT_TRUE(says(level.warnings.at(0), "the brush at line 51 is left out"));
    EXPECT_NEAR(area_of(level, Role::structure), room_area, 0.01);
  }
}

TEST(Map, LibreQuakesLeakIsFoundAndItsMendingHolds) {
  const auto shared = shared_levels();
  if (!shared) GTEST_SKIP() << "../shared/levels is not there";
  const Level leaking = import_level(*shared / "librequake/lqdm6-leaking.map");
  EXPECT_TRUE(says(against("sky", leaking), "the void shows"));
  EXPECT_EQ(leaking.warnings.size(), 1U);
  const Level mended = import_level(*shared / "librequake/lqdm6-mended.map");
  EXPECT_EQ(against("sky", mended), "");
  EXPECT_TRUE(mended.warnings.empty());
}

}  // namespace snag::fixtures::maps
