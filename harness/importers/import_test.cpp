#include "harness/importers/import.hpp"

#include "harness/core/random.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/space/units.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// A glTF file with these nodes and other keys, whose mesh 0 is the triangle (0,0,0) (1,0,0)
/// (0,1,0).
Path write_gltf(const Project& project, const std::string& nodes, const std::string& more = "",
                const std::string& primitive = "") {
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  project.write("a b+c.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  return project.write(
      "level.gltf",
      R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20b+c.bin", "byteLength": 36}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "componentType": 5125, "count": 9, "type": "SCALAR"}, {"bufferView": 0, "componentType": 5126, "count": 99999999999, "type": "VEC3"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0})" +
          primitive + "}]}], " + more + R"("nodes": [)" + nodes + "]}");
}

Level gltf_level(const std::string& nodes, const std::string& more = "",
                 const ImportOptions& options = {}) {
  const Project project;
  return import_level(write_gltf(project, nodes, more), options);
}

Level obj_level(const std::string& text, const ImportOptions& options = {}) {
  const Project project;
  return import_level(project.write("level.OBJ", text), options);
}

Level round_trip(const Level& level, const ImportOptions& options = {}) {
  const Project project;
  Level read = import_level(project.write("level.glb", encode_glb(level)), options);
  doubt_units(read, options.metres_per_unit.has_value(), options.z_up.has_value());
  return read;
}

}  // namespace

TEST(Gltf, AMirroredNodeKeepsItsFrontsAndTwoMirrorsCancel) {
  EXPECT_EQ(gltf_level(R"({"mesh": 0, "scale": [-1, 1, 1]})").parts[0].mesh.triangle(0).normal(),
            Vec3(0, 0, 1));
  EXPECT_EQ(
      gltf_level(R"({"children": [1], "scale": [-1, 1, 1]}, {"mesh": 0, "scale": [1, 1, -1]})")
          .parts[0]
          .mesh.triangle(0)
          .normal(),
      Vec3(0, 0, -1));
}

TEST(Gltf, RolesComeFromExtrasPatternsAndConventions) {
  const std::vector<std::pair<std::string, Role>> cases{{"Wall-colonly2", Role::collision},
                                                        {"UCX_Wall_01", Role::collision},
                                                        {"wall$convcolonly", Role::collision},
                                                        {"Barrel.003", Role::prop},
                                                        {"wall_torch", Role::prop},
                                                        {"Baseboard_Wall_North", Role::edging},
                                                        {"FrontDoor", Role::door},
                                                        {"door_frame", Role::structure},
                                                        {"table_room", Role::structure},
                                                        {"Box001", Role::structure},
                                                        {"Gizmo", Role::blocker}};
  for (const auto& [name, role] : cases)
    EXPECT_EQ(gltf_level(R"({"mesh": 0, "name": ")" + name + "\"}", "",
                         {.roles = {{Role::blocker, {"giz*"}}}})
                  .parts.at(0)
                  .role,
              role)
        << name;
  const Level level = gltf_level(
      R"({"children": [1, 2], "extras": {"snag_role": "prop"}}, {"mesh": 0, "name": "wall"}, {"mesh": 0, "name": "x-colonly"},
                                    {"name": "PlayerStart", "translation": [1, 2, 3]}, {"name": "y-noimp", "children": [5]}, {"mesh": 0}, {"mesh": 0, "name": "z-col"})");
  ASSERT_EQ(level.parts.size(), 3U);
  EXPECT_EQ(level.parts[0].role, Role::prop);
  EXPECT_EQ(level.parts[1].role, Role::collision);
  EXPECT_TRUE(level.parts[2].drawn() && level.parts[2].collides());
  EXPECT_EQ(level.start, Vec3(1, 2, 3));
  EXPECT_EQ(level.omissions.at(0).why, "named -noimp");
}

TEST(Gltf, RolesAndNamesSayWhatTakesPartInMovement) {
  using enum Feature::Kind;
  const Level level = gltf_level(R"({"name": "spawn_1"}, {"name": "spawn_2"},
      {"mesh": 0, "name": "Pickup_Health"}, {"mesh": 0, "name": "KillZone"}, {"mesh": 0, "name": "SM_Ladder"},
      {"mesh": 0, "name": "Exit_Sign"}, {"name": "Exit"},
      {"mesh": 0, "extras": {"snag_role": "teleporter", "snag_target": "spawn_2"}},
      {"children": [9, 10], "extras": {"snag_role": "goal"}}, {"mesh": 0}, {"mesh": 0})");
  std::vector<Feature::Kind> kinds(level.features.size());
  std::ranges::transform(level.features, kinds.begin(), &Feature::kind);
  ASSERT_EQ(kinds, (std::vector{start, start, goal, kill, ladder, teleporter, goal, goal}));
  EXPECT_EQ(level.features[5].target, "spawn_2");
  EXPECT_EQ(std::ranges::count(level.parts, "KillZone", &Part::name), 0);
  EXPECT_EQ(level.player.jump_m, 1);
}

TEST(Gltf, PhysicsShapesCollideAndTriggersDoNot) {
  const Level level = gltf_level(
      R"({"extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}}, {"extensions": {"OMI_physics_body": {"trigger": {"shape": 0}}}})",
      R"("extensions": {"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [1, 2, 3]}}]}},)");
  ASSERT_EQ(level.parts.size(), 1U);
  EXPECT_EQ(level.parts[0].role, Role::collision);
  EXPECT_EQ(level.parts[0].mesh.bounds().size(), Vec3(1, 2, 3));
  EXPECT_EQ(level.omissions.at(0).why, "a trigger is not solid");
}

TEST(Gltf, BadFilesAreRefusedByNameAndCause) {
  const auto reading = [](const std::string& nodes, const std::string& more = "",
                          const std::string& primitive = "") {
    const Project project;
    std::string message =
        refusal([&] { std::ignore = import_level(write_gltf(project, nodes, more, primitive)); });
    EXPECT_TRUE(says(message, "level.gltf: "));
    return message;
  };
  EXPECT_TRUE(says(reading("", R"("extensionsRequired": ["EXT_made_up"],)"),
                   "requires the extension EXT_made_up"));
  EXPECT_TRUE(
      says(reading(R"({"children": [1]}, {"children": [0]})", R"("scenes": [{"nodes": [0]}],)"),
           "cycle"));
  EXPECT_TRUE(says(reading(R"({"mesh": 0})", "", R"(, "indices": 1)"), "out of range"));
  EXPECT_TRUE(says(reading(R"({"mesh": 0})", "", R"(, "attributes": {"POSITION": 2})"),
                   "more than its buffer view holds"));
  EXPECT_TRUE(says(reading(R"({"mesh": 7})"), "there is no mesh 7"));
  EXPECT_TRUE(says(reading(R"({"mesh": 0, "scale": [1e30, 1, 1]})"), "absurdly large"));
  EXPECT_TRUE(says(reading(R"({"extras": {"snag_role": "prob"}})"), "did you mean 'prop'?"));
}

TEST(Gltf, EveryTruncationIsRefusedAndNoDamageCrashes) {
  const Project project;
  const std::string whole = encode_glb(box_room());
  const auto reading = [&](const std::string& bytes) {
    return refusal([&] { std::ignore = import_level(project.write("cut.glb", bytes)); });
  };
  for (size_t size = 0; size < whole.size(); size += 97)
    EXPECT_TRUE(says(reading(whole.substr(0, size)), "cut.glb: "));
  Random random(3);
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    std::string bytes = whole;
    bytes[random.whole(0, static_cast<int>(bytes.size()) - 1)] =
        random.pick(std::string("0179-\xff"));
    refused += reading(bytes) == "(accepted)" ? 0 : 1;
  }
  EXPECT_GT(refused, 50);
}

TEST(Gltf, AMissingTextureAndCopiesOnOneSpotAreWarnings) {
  const Level level = gltf_level(R"({"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0})",
                                 R"("images": [{"uri": "gone.png"}],)");
  ASSERT_EQ(level.warnings.size(), 2U);
  EXPECT_TRUE(says(level.warnings[0], "gone.png"));
  EXPECT_TRUE(says(level.warnings[1], "4 copies"));
}

TEST(Obj, ReadsNegativeIndicesManySidedFacesAndWindowsText) {
  const Level level = obj_level(
      "\xEF\xBB\xBFmtllib gone.mtl\r\no slab\r\nv 0 0 0\r\nv 0 0 2\r\nv 1 0 2\r\nv 1 0 1\r\nv 2 0 "
      "1\r\nv 2 0 0\r\nf -6 -5 -4 -3 -2 -1\r\n");
  EXPECT_EQ(level.parts.at(0).name, "slab");
  EXPECT_NEAR(level.parts[0].mesh.area(), 3, 1e-9);
  EXPECT_TRUE(says(level.warnings.at(0), "gone.mtl"));
}

TEST(Obj, RefusesWhatItsLibraryWouldReadAsZero) {
  EXPECT_TRUE(says(refusal([] { obj_level("v 0 0 0\nv 1 nan 0\n"); }),
                   "level.OBJ:2: expected three finite numbers"));
  EXPECT_TRUE(
      says(refusal([] { obj_level("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"); }), "does not exist"));
  EXPECT_TRUE(says(refusal([] { obj_level("hello"); }), "no vertices"));
}

TEST(Import, ALevelFortyKilometresOutGetsTheSameVerdictInItsOwnCoordinates) {
  Level level = box_room();
  carve(part_named(level, "wall/east").mesh, Box{{1, -1, 0.5}, {3, 4, 0.501}});
  level.space.origin_m = {40000, 0, -40000};
  const Finding finding = only_finding("sky", round_trip(level));
  EXPECT_NEAR(finding.measured, 0.001, 1e-4);
  EXPECT_NEAR(glm::distance(position_of(finding), Vec3(40002, 1.5, -39999.5)), 0, 0.05);
}

TEST(Import, OtherUnitsAndZUpGetAMessageNamingTheFlag) {
  Level level = two_rooms();
  level.space = {.metres_per_unit = 0.01};
  EXPECT_TRUE(says(round_trip(level).wrong_units.value_or(""), "--scale 0.01"));
  EXPECT_EQ(complaints(run_all(round_trip(level, {.metres_per_unit = 0.01}))), "");
  level = plan_level(ramp_plan + "legend.v = { kind = 'ramp' }");
  level.space = {.z_up = true};
  EXPECT_TRUE(says(round_trip(level).warnings.at(0), "--up z"));
  EXPECT_EQ(complaints(run_all(round_trip(level, {.z_up = true}))), "");
}

TEST(Import, SharedLevelsHaveTheirPublishedTriangleCounts) {
  const auto shared = shared_levels();
  if (!shared) GTEST_SKIP() << "../shared/levels is not there";
  const std::vector<std::pair<std::string, size_t>> counts{
      {"librequake/lqdm11.obj", 5136},
      {"librequake/lqdm13.obj", 2976},
      {"recast/dungeon.obj", 10133},
      {"godot-demos/room.glb", 63720},
      {"vr-gallery/vr-gallery.glb", 1930},
      {"dive/level.glb", 2245},
      {"gltf-transform/BoxMeshopt.glb", 12},
      {"khronos-samples/BoxDraco/BoxDraco.gltf", 12},
      {"khronos-samples/BoxInterleaved.glb", 12},
      {"khronos-samples/SimpleSparseAccessor.gltf", 12},
      {"khronos-samples/SimpleInstancing.glb", 1500},
      {"khronos-samples/NegativeScaleTest.glb", 7724},
      {"khronos-samples/MeshPrimitiveModes.gltf", 16},
      {"khronos-samples/AlphaBlendModeTest.glb", 61},
      {"gltf-asset-generator/Mesh_PrimitiveMode_04.gltf", 2},
      {"gltf-asset-generator/Mesh_PrimitiveMode_12.gltf", 2}};
  for (const auto& [file, triangles] : counts)
    EXPECT_EQ(import_level(*shared / file).drawn_triangles(), triangles) << file;
  for (const char* box :
       {"gltf-transform/BoxMeshopt.glb", "khronos-samples/BoxDraco/BoxDraco.gltf"})
    EXPECT_NEAR(import_level(*shared / box).parts.at(0).mesh.area(), 6, 1e-3) << box;
  EXPECT_EQ(
      import_level(*shared / "khronos-samples/SimpleSparseAccessor.gltf").drawn_bounds().max.y, 4);
}

TEST(Export, EveryFaultySceneKeepsItsGeometricVerdicts) {
  for (const Path& file : std::filesystem::directory_iterator(source_folder() / "scenes/faulty")) {
    if (read_file(file).find("shader") != std::string::npos) continue;
    const Level level = plan_level(read_file(file));
    const SceneResult built = run_all(level);
    const SceneResult read = run_all(round_trip(level));
    for (size_t i = 0; i < built.checks.size(); ++i)
      EXPECT_EQ(read.checks[i].findings.size(), built.checks[i].findings.size())
          << file << " " << complaints(read.checks[i]);
  }
}

TEST(Gltf, ACollidersPlaceMakesItADoorsAndItsNameABlocker) {
  const Level level =
      classified(gltf_level(R"({"name": "Door", "mesh": 0}, {"name": "shape-colonly", "mesh": 0},
      {"name": "Blocker-colonly", "mesh": 0}, {"name": "cupboard_door", "mesh": 0})"));
  ASSERT_EQ(level.parts.size(), 4U);
  EXPECT_EQ(level.parts[1].kind, "door");
  EXPECT_EQ(level.parts[2].role, Role::blocker);
  EXPECT_EQ(level.parts[3].role, Role::prop);
}

}  // namespace snag::fixtures
