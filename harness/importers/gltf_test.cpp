#include <fmt/format.h>

#include "harness/exporter/glb.hpp"
#include "harness/importers/import.hpp"
#include "harness/level/cover.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// A glTF file with these nodes and other keys.
///  - Mesh 0 is the triangle (0,0,0) (1,0,0) (0,1,0). Its texture coordinates are its X and Y, its
///    vertices follow joint 0, and it has `attributes` too; accessor 2 is a colour with alpha 0.5.
///  - Mesh 1, "fins-col", is that triangle and (0,0,0) (0,1,0) (0,0,1): half of a tetrahedron.
///  - Texture 0 is white on the left, and on the right clear and black; texture 1 is the reverse.
Level sample_level(const std::string& nodes, const std::string& more = "",
                   const std::string& material = "{}", const std::string& attributes = "") {
  const Project project;
  const std::array<float, 42> numbers{0, 0,   0, 1, 0, 0, 0, 1,   0, 0, 0, 0,   0, 1,
                                      0, 0,   0, 1, 1, 1, 1, 0.5, 1, 1, 1, 0.5, 1, 1,
                                      1, 0.5, 1, 0, 0, 0, 1, 0,   0, 0, 1, 0,   0, 0};
  project.write("a.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
  Image image(2, 1, Pixel(255));
  image.at(1, 0) = Pixel(0);
  project.write("0.png", encode_png(image));
  std::ranges::reverse(image.pixels);
  project.write("1.png", encode_png(image));
  return import_level(project.write("a.gltf", R"({"asset": {"version": "2.0"},
    "buffers": [{"uri": "a.bin", "byteLength": 168}],
    "bufferViews": [{"buffer": 0, "byteLength": 168}, {"buffer": 0, "byteLength": 36, "byteStride": 12}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"},
      {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 3, "type": "VEC4"},
      {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
      {"componentType": 5121, "count": 3, "type": "VEC4"},
      {"bufferView": 0, "byteOffset": 120, "componentType": 5126, "count": 3, "type": "VEC4"}],
    "images": [{"uri": "0.png"}, {"uri": "1.png"}], "textures": [{"source": 0}, {"source": 1}],
    "meshes": [{"primitives": [{"material": 0, "attributes":
        {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 4, "WEIGHTS_0": 5)" +
                                                  attributes + R"(}}]},
      {"name": "fins-col", "primitives": [{"attributes": {"POSITION": 3}}]}],
    "materials": [)" + material + "], " + more + R"("nodes": [)" +
                                                  nodes + "]}"));
}

Level written_and_read(const Level& level) {
  const Project project;
  return import_level(project.write("a.glb", encode_glb(level)));
}

size_t omitted(const Level& level, const std::string& what, const std::string& why) {
  size_t count = 0;
  for (const Omission& omission : level.omissions)
    count += omission.what == what && says(omission.why, why) ? omission.count : 0;
  return count;
}

/// What the left and the right of mesh 0 are, as "opaque clear". Export must not change it.
std::string halves_of(const std::string& material, const std::string& attributes = "") {
  const auto halves = [](const Level& level) {
    const Survey survey(level);
    const auto at = [&](double x) {
      return survey.sight().first_shown({{x, 0.1, 1}, {0, 0, -1}}) ? "opaque" : "clear";
    };
    return fmt::format("{} {}", at(0.25), at(0.75));
  };
  const Level level = sample_level(R"({"mesh": 0})", "", material, attributes);
  EXPECT_EQ(halves(written_and_read(level)), halves(level)) << material;
  return halves(level);
}

const std::string omi_shapes = R"("extensions": {"OMI_physics_shape": {"shapes": [
    {"type": "capsule", "capsule": {"radius": 0.5, "height": 2}}, {"type": "box", "box": {"size": [2, 1, 2]}},
    {"type": "convex", "convex": {"mesh": 1}}, {"type": "", "": {}}]}},)";

std::string omi_node(int shape) {
  return fmt::format(R"({{"extensions": {{"OMI_physics_body": {{"collider": {{"shape": {}}}}}}}}})",
                     shape);
}

const double tetrahedron_area = 1.5 + std::sqrt(3) / 2;

}  // namespace

TEST(GltfAlpha, IsDecidedForEachFragmentHoweverItIsSaid) {
  const std::string texture = R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})";
  EXPECT_EQ(halves_of("{" + texture + "}"), "opaque opaque");
  EXPECT_EQ(halves_of(R"({"alphaMode": "MASK", )" + texture + "}"), "opaque clear");
  EXPECT_EQ(halves_of(R"({"name": "leaves-alpha", )" + texture + "}"), "opaque clear");
  EXPECT_EQ(halves_of(R"({"alphaMode": "BLEND"})"), "opaque opaque");
  EXPECT_EQ(halves_of(R"({"alphaMode": "BLEND"})", R"(, "COLOR_0": 2)"), "clear clear");
  EXPECT_EQ(halves_of("{}", R"(, "COLOR_0": 2)"), "opaque opaque");
  const std::string glossy =
      R"({"alphaMode": "BLEND", "extensions": {"KHR_materials_pbrSpecularGlossiness": )";
  EXPECT_EQ(halves_of(glossy + R"({"diffuseFactor": [1, 1, 1, 0.5]}}})"), "clear clear");
  EXPECT_EQ(halves_of(glossy + R"({"diffuseTexture": {"index": 0, "extensions":
                {"KHR_texture_transform": {"offset": [0.5, 0]}}}}}})"),
            "clear opaque");
  const std::string glass =
      R"("extensions": {"KHR_materials_transmission": {"transmissionFactor": 1)";
  EXPECT_EQ(halves_of("{" + glass + "}}}"), "clear clear");
  // An opaque material's base colour has no say, whatever its alpha.
  EXPECT_EQ(halves_of("{" + texture + ", " + glass + R"(, "transmissionTexture": {"index": 0}}}})"),
            "clear opaque");
}

TEST(GltfAlpha, AnExtensionForTexturesAloneIsAWarning) {
  const Level level =
      sample_level(R"({"mesh": 0})", R"("extensionsRequired": ["KHR_texture_basisu"],
      "images": [{"uri": "a.bin"}], "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],)",
                   R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  EXPECT_TRUE(says(level.warnings.at(0), "KHR_texture_basisu"));
  EXPECT_EQ(level.materials[0].lost_texture, "a.bin");
  EXPECT_EQ(omitted(level, "textures", "could not be read"), 1U);
}

TEST(GltfPhysics, EachExtensionGivesItsShapesTheirOwnMeasures) {
  const auto size_of = [](const std::string& on_node, const std::string& on_root) {
    const Level level =
        sample_level(R"({"extensions": {)" + on_node + "}}", R"("extensions": {)" + on_root + "},");
    EXPECT_EQ(level.parts.at(0).role, Role::collision);
    EXPECT_EQ(level.parts[0].basis, Basis::convention);
    return glm::round(level.parts[0].mesh.bounds().size() * 10.0) / 10.0;
  };
  EXPECT_EQ(
      size_of(R"("OMI_collider": {"collider": 0})",
              R"("OMI_collider": {"colliders": [{"type": "capsule", "radius": 1, "height": 3}]})"),
      Vec3(2, 3, 2));
  EXPECT_EQ(size_of(R"("OMI_collider": {"type": "box", "size": [1, 2, 3]})", ""), Vec3(1, 2, 3));
  const std::string body =
      R"("KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}})";
  EXPECT_EQ(size_of(body, R"("KHR_implicit_shapes": {"shapes": [{"type": "capsule",
                "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 3}}]})"),
            Vec3(2, 5, 2));
  EXPECT_EQ(size_of(body, R"("KHR_implicit_shapes": {"shapes": [{"type": "plane",
                "plane": {"sizeX": 4, "sizeZ": 6}}]})"),
            Vec3(4, 0, 6));
}

TEST(GltfPhysics, ConvexShapesAreHulledAndFaceOutward) {
  const std::vector<Level> levels{
      sample_level(omi_node(2), omi_shapes),
      sample_level(R"({"mesh": 1, "name": "a-convcolonly"})"),
      sample_level(R"({"mesh": 1, "name": "a-convcol"})"),
      sample_level(R"({"extensions": {"KHR_physics_rigid_bodies": {"collider": {"geometry":
          {"node": 1, "convexHull": true}}}}}, {"children": [2]}, {"mesh": 1})",
                   R"("scenes": [{"nodes": [0]}],)")};
  for (const Level& level : levels) {
    ASSERT_EQ(std::ranges::count(level.parts, true, &Part::collides), 1);
    const Mesh& hull = level.parts.back().mesh;
    EXPECT_NEAR(hull.area(), tetrahedron_area, 1e-6);
    for (size_t i = 0; i < hull.size(); ++i)
      EXPECT_GT(glm::dot(hull.triangle(i).normal(), hull.triangle(i)[0] - 0.25), 0);
    EXPECT_EQ(omitted(level, "meshes", ""), 0U);
  }
  EXPECT_EQ(levels[2].drawn_triangles(), 2U);
  const Level flat = sample_level(R"({"mesh": 0, "name": "a-convcol"})");
  ASSERT_EQ(flat.parts.size(), 1U);
  EXPECT_TRUE(flat.parts[0].solid);
}

TEST(GltfPhysics, ACharacterIsNoWallButALiftIs) {
  const auto body = [](const std::string& name, const std::string& motion, int shape,
                       const std::string& load = "") {
    return sample_level(
        fmt::format(R"({{"name": "{}", "translation": [3, 1, 0], "children": [1, 2], "extensions":
            {{"OMI_physics_body": {}}}}}, {}, {{"mesh": 0 {}}})",
                    name, motion, omi_node(shape), load),
        omi_shapes +
            R"("cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],)");
  };
  const std::string steered = R"({"motion": {"type": "kinematic"}})";
  for (const Level& level :
       {body("Bob", steered, 0), body("Enemy3", steered, 1),
        body("Bob", R"({"type": "character"})", 1),
        body("Bob", R"({"motion": {"type": "dynamic"}})", 1, R"(, "camera": 0)")}) {
    EXPECT_TRUE(level.parts.empty());
    EXPECT_EQ(omitted(level, "physics shapes", "character"), 1U);
    EXPECT_EQ(omitted(level, "meshes", "character"), 1U);
  }
  EXPECT_EQ(body("player_lift", steered, 1).parts.size(), 2U);
  EXPECT_EQ(body("Pillar", R"({"motion": {"type": "static"}})", 0).parts.size(), 2U);
  EXPECT_FALSE(body("Enemy", steered, 0).start);
  EXPECT_NEAR(glm::distance(body("Player", steered, 0).start.value_or(up), Vec3(3, 0, 0)), 0, 1e-6);
}

TEST(GltfPhysics, EveryShapeThatIsLeftOutIsCounted) {
  const Level level = sample_level(
      omi_node(3) + R"(, {"name": "a-noimp", "children": [2]}, )" + omi_node(1) +
          R"(, {"name": "empty-colonly"}, {"extensions": {"OMI_collider": {"type": "box", "isTrigger": true}}},
          {"extensions": {"OMI_collider": {"type": "heightmap"}}})",
      omi_shapes);
  EXPECT_TRUE(level.parts.empty());
  for (const char* why : {"left them empty", "-noimp", "no mesh", "trigger", "'heightmap'"})
    EXPECT_EQ(omitted(level, "physics shapes", why), 1U) << why;
}

TEST(GltfNodes, WhatIsHiddenStillCollidesOrMarksAnOpening) {
  const Level level = sample_level(
      R"({"children": [1, 2, 3], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0}, {"mesh": 1, "name": "fins"}, {"mesh": 0, "extras": {"snag_role": "opening"}})");
  ASSERT_EQ(level.parts.size(), 2U);
  EXPECT_EQ(level.parts[0].role, Role::collision);  // By its mesh's name.
  EXPECT_EQ(level.parts[1].role, Role::opening);
  EXPECT_EQ(omitted(level, "meshes", "not visible"), 2U);
}

TEST(GltfNodes, CopiesOfALowerDetailAreLeftOut) {
  for (const std::string name :
       {"a_LOD1.001", "a_lod2 (3)", "a_LOD12", "a_LOD0.001", "a_LOD02", "a_lodge1"})
    EXPECT_EQ(sample_level(R"({"mesh": 0, "name": ")" + name + "\"}").parts.empty(),
              name[5] == '1' || name[5] == '2')
        << name;
}

TEST(GltfNodes, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
  const Level level = sample_level(R"({"mesh": 0, "skin": 0, "translation": [5, 0, 0]},
      {"children": [2], "translation": [0, 2, 0]}, {"scale": [3, 3, 3]})",
                                   R"("skins": [{"joints": [2]}],)");
  EXPECT_EQ(level.drawn_bounds().min, Vec3(0, 2, 0));
  EXPECT_EQ(level.drawn_bounds().max, Vec3(3, 5, 0));
}

TEST(GltfNodes, ARoleKeepsItsBasisThroughExport) {
  const Level level =
      sample_level(R"({"name": "Level", "children": [1, 2]}, {"mesh": 0, "name": "Cube"},
      {"name": "Props", "children": [3]}, {"mesh": 0, "name": "Cube.001"}, {"mesh": 0, "extras": {"snag_role": "sky"}})");
  for (const Level& own : {level, written_and_read(level)}) {
    ASSERT_EQ(own.parts.size(), 3U);
    EXPECT_EQ(std::pair(own.parts[0].role, own.parts[0].basis),
              std::pair(Role::structure, Basis::guessed));
    EXPECT_EQ(std::pair(own.parts[1].role, own.parts[1].basis),
              std::pair(Role::prop, Basis::convention));
    EXPECT_EQ(std::pair(own.parts[2].role, own.parts[2].basis),
              std::pair(Role::sky, Basis::declared));
  }
}

}  // namespace snag::fixtures
