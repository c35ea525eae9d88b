#include <fmt/format.h>

#include <glm/ext/matrix_transform.hpp>

#include "harness/core/random.hpp"
#include "harness/importers/import.hpp"
#include "harness/importers/polygon.hpp"
#include "harness/level/cover.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

const std::string obj_square =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// Every triangle must face +Y, so none can overlap another without the sum showing it.
void expect_tiled(const std::vector<Vec2>& outline, double area) {
  for (size_t start = 0; start < std::min<size_t>(outline.size(), 12); ++start) {
    const Mat4 place = glm::rotate(placement({37.0 * start, 0, -11.0 * start}), 0.5 * start,
                                   glm::normalize(Vec3(1, 2, 3)));
    std::vector<Vec3> corners;
    for (size_t i = 0; i < outline.size(); ++i) {
      const Vec2& point = outline[(i + start) % outline.size()];
      corners.push_back(snag::transformed(place, Vec3(point.x, 0, -point.y)));
    }
    const auto triangles = triangulate(corners);
    EXPECT_EQ(triangles.size(), outline.size() - 2);
    double sum = 0;
    for (const glm::uvec3& own : triangles) {
      const Triangle triangle{{corners[own.x], corners[own.y], corners[own.z]}};
      EXPECT_GT(glm::dot(triangle.area_vector(), Vec3(place[1])), -1e-9);
      sum += triangle.area();
    }
    EXPECT_NEAR(sum, area, 1e-6) << "from corner " << start;
  }
}

Cover cover_under(const std::string& statements) {
  const Project project;
  Image half(2, 1, Pixel(255));
  half.at(1, 0) = {255, 255, 255, 0};
  project.write("half.png", encode_png(half));
  half.at(1, 0) = {0, 0, 0, 255};
  project.write("black and white.png", encode_png(half));
  project.write("white.png", encode_png(Image(4, 4, Pixel(255))));
  project.write("a.mtl", "newmtl m\n" + statements);
  const Level level = import_level(project.write("a.obj", "mtllib a.mtl\nusemtl m\n" + obj_square));
  const Mesh& mesh = level.parts.at(0).mesh;
  return cover_of(level.materials[mesh.materials[0]], mesh, 0);
}

}  // namespace

TEST(Polygon, ConcaveOutlinesAreTiledWhereverTheyLieAndStart) {
  expect_tiled({{0, 0}, {9, 1}, {0, 2}, {8, 1}}, 1);  // A dart, whose short diagonal is outside.
  expect_tiled({{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7);
  expect_tiled({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {1, 2}, {0, 2}}, 6);
  // A wall with a window, joined to its corner by a doubled edge.
  expect_tiled({{0, 0}, {4, 0}, {4, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},
               11);
  Random random(8);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Vec2> skyline{{0, 0}, {20, 0}};
    double area = 0;
    for (int x = 20; x > 0; --x) {
      const double height = random.whole(1, 4);
      if (skyline.back() != Vec2(x, height)) skyline.emplace_back(x, height);
      skyline.emplace_back(x - 1, height);
      area += height;
    }
    expect_tiled(skyline, area);
  }
}

TEST(Obj, AFaceMayHaveHundredsOfCorners) {
  std::string text;
  std::string face = "f";
  for (int i = 0; i < 300; ++i) {
    const Vec2 point = heading(i * pi / 150) * (i % 2 == 0 ? 2.0 : 1.0);
    text += fmt::format("v {} {} 0\n", point.x, point.y);
    face += fmt::format(" {}", i + 1);
  }
  const Project project;
  EXPECT_NEAR(import_level(project.write("a.obj", text + face)).parts.at(0).mesh.area(),
              300 * std::sin(pi / 150), 1e-5);
}

TEST(Obj, NamesKeepTheirSpacesAndBackslashes) {
  const Project project;
  project.write("old mats/my level.mtl",
                "\xEF\xBB\xBFnewmtl Material #25\r\nd 0.25\r\nmap_Kd tex\\red brick.png\r\n");
  project.write("old mats/tex/red brick.png", encode_png(Image(2, 2)));
  project.write("other.mtl", "newmtl Material\n");
  for (const char* line : {"old mats\\my level.mtl", "other.mtl old mats/my level.mtl",
                           "\"old mats/my level.mtl\"", "old\\ mats/my\\ level.mtl"}) {
    const Level level = import_level(project.write(
        "a.obj", fmt::format("# From C:\\maps\\\nmtllib {}\r\nusemtl  Material #25 \r\n{}", line,
                             obj_square)));
    const Material& material = level.materials[level.parts.at(0).mesh.materials[0]];
    EXPECT_EQ(material.opacity, 0.25) << line;
    EXPECT_TRUE(material.texture) << line;
    EXPECT_TRUE(level.warnings.empty()) << line;
  }
}

TEST(Obj, ALineThatIsNotUnderstoodIsAWarning) {
  const Project project;
  const Level level = import_level(project.write("a.obj", obj_square + "mg 1\nf\u00A01 2 3\n"));
  ASSERT_EQ(level.warnings.size(), 1U);
  EXPECT_TRUE(says(level.warnings[0], "line 11 is left out"));
}

TEST(Obj, GlassAndCutOutsAreKnownHoweverTheyAreSaid) {
  for (const char* glass :
       {"d 0.5", "Tr 0.5", "illum 7", "illum 4\nTf 0.3 0.3 0.3", "map_d gone.png"})
    EXPECT_EQ(cover_under(glass), Cover::clear) << glass;
  for (const char* solid : {"d 1", "illum 4\nTf 1 1 1", "map_Kd half.png", "map_d white.png",
                            "map_d -s 0.5 1 1 half.png", "map_Kd half.png\nmap_d white.png",
                            "map_Kd black and white.png\nmap_d black and white.png"})
    EXPECT_EQ(cover_under(solid), Cover::opaque) << solid;
  for (const char* cut : {"map_Kd half.png\nmap_d half.png", "map_d black and white.png",
                          "map_Kd white.png\nmap_d half.png"})
    EXPECT_EQ(cover_under(cut), Cover::patchy) << cut;
}

TEST(Obj, ToolTexturesAreNotDrawnEvenWithNoLibrary) {
  const Project project;
  const Path file = project.write(
      "a.obj",
      "o brush\nusemtl paper_clip\n" + obj_square +
          "usemtl common/clip\nf 1 2 3\nusemtl TOOLS/TOOLSTRIGGER\nf 1 2 3\nl 1 2\ng next\n");
  const Level level = import_level(file);
  ASSERT_EQ(level.parts.size(), 2U);
  EXPECT_EQ(level.drawn_triangles(), 2U);
  EXPECT_EQ(level.parts[1].role, Role::blocker);
  EXPECT_EQ(level.parts[1].basis, Basis::convention);
  for (const char* what : {"meshes", "lines and points"})
    EXPECT_EQ(std::ranges::count(level.omissions, what, &Omission::what), 1) << what;
  EXPECT_EQ(import_level(file, {.roles = {{Role::structure, {"*/clip"}}}}).drawn_triangles(), 3U);
}

TEST(NamedFiles, ALevelWithNoSettingsReachesItsNeighboursPicturesAndNothingElse) {
  const Project project;
  const std::string png = encode_png(Image(2, 2));
  for (const char* name : {"game/textures/a.png", "game/.private/a.png", "game/notes.txt",
                           "game/levels/shipped.png", "elsewhere/a.png"})
    project.write(name, png);
  std::filesystem::create_symlink(project / "elsewhere/a.png", project / "game/link.png");
  const auto warning_for = [&](const std::string& name) {
    project.write("game/levels/a.mtl", "newmtl m\nmap_Kd " + name);
    const Level level =
        import_level(project.write("game/levels/a.obj", "mtllib a.mtl\nusemtl m\n" + obj_square));
    EXPECT_EQ(level.warnings.empty(), level.materials.at(0).texture != nullptr) << name;
    std::string warning = level.warnings.empty() ? "" : level.warnings[0];
    EXPECT_FALSE(says(warning, (project / "").string()));
    return warning;
  };
  EXPECT_EQ(warning_for("../textures/a.png"), "");
  EXPECT_EQ(warning_for("C:\\Users\\someone\\shipped.png"), "");
  for (const char* name :
       {"../.private/a.png", "../notes.txt", "../link.png", "../../elsewhere/a.png"})
    EXPECT_TRUE(says(warning_for(name), "outside the project"));
  EXPECT_TRUE(says(warning_for("gone.png"), "'gone.png' is left out: cannot read it"));
  EXPECT_TRUE(says(warning_for(project / "elsewhere/a.png"), "'a.png' is left out"));
  EXPECT_TRUE(says(warning_for(std::string(300, 'x')), "cannot read it"));
  project.write("project.godot", "");
  EXPECT_EQ(warning_for("../../elsewhere/a.png"), "");
  project.write("game/levels/snag.toml", "");
  EXPECT_TRUE(says(warning_for("../textures/a.png"), "outside the project"));
}

TEST(NamedFiles, AHomeFolderIsNoLevelsSurroundings) {
  const Project project;
  project.write("Pictures/a.png", encode_png(Image(2, 2)));
  project.write("Downloads/a.mtl", "newmtl m\nmap_Kd ../Pictures/a.png");
  project.write("Downloads/a.obj", "mtllib a.mtl\nusemtl m\n" + obj_square);
  EXPECT_FALSE(says(project.expect(0, "snag info Downloads/a.obj"), "outside the project"));
  EXPECT_TRUE(
      says(project.expect(0, "HOME=$PWD snag info Downloads/a.obj"), "outside the project"));
}

}  // namespace snag::fixtures
