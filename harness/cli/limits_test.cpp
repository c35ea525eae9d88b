#include <fmt/format.h>

#include "harness/testing/project.hpp"

namespace snag::fixtures {
namespace {

/// What is said of a file that must be refused, in 2 GB of address space and 20 s of processor.
std::string refused_under_caps(const std::string& name, const std::string& text) {
  const Project project;
  project.write(name, text);
  std::string output =
      project.expect(2, "ulimit -v 2000000 -t 20; snag check --no-pictures -j1 " + name);
  EXPECT_TRUE(says(output, name));
  return output;
}

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

/// A file with no data: each accessor is all zeros.
std::string gltf(const std::string& nodes, size_t vertices, size_t instances = 1) {
  return fmt::format(
      R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], "accessors": [
      {{"componentType": 5126, "type": "VEC3", "count": {}}},
      {{"componentType": 5126, "type": "VEC3", "count": {}}}]}})",
      nodes, vertices, instances);
}

}  // namespace

TEST(Limits, Squares) {
  EXPECT_TRUE(says(refused_under_caps("a.plan.toml", "map = '" + repeated(".", 1001) + "'"),
                   "at most 1000 squares a side"));
  EXPECT_TRUE(
      says(refused_under_caps("a.plan.toml",
                              "map = '''\n" + repeated(repeated(".", 1000) + "\n", 1000) + "'''"),
           "squares of floor"));
}

TEST(Limits, TrianglesAfterInstancing) {
  const std::string node =
      R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})";
  EXPECT_TRUE(
      says(refused_under_caps("a.gltf", gltf(node, 30000, 10000)), "once instances are placed"));
  EXPECT_TRUE(says(refused_under_caps("a.gltf", gltf(node, 3, 3'000'000)), "parts"));
  refused_under_caps("a.gltf", gltf(R"({"mesh": 0})", 4'000'000'000));
}

TEST(Limits, Extent) {
  EXPECT_TRUE(
      says(refused_under_caps("a.obj", "v 0 0 0\nv 1e12 0 0\nv 0 1 0\nf 1 2 3"), "absurdly large"));
  EXPECT_TRUE(
      says(refused_under_caps("a.obj", "v 0 0 0\nv 4e6 0 0\nv 0 0 -0.1\nf 1 2 3"), "no floor"));
}

TEST(Limits, Nesting) {
  std::string nodes;
  for (int i = 1; i < 100000; ++i) nodes += fmt::format(R"({{"children": [{}]}},)", i);
  EXPECT_TRUE(says(refused_under_caps("a.gltf", gltf(nodes + R"({"mesh": 0})", 3)), "deep"));
  refused_under_caps("a.gltf",
                     R"({"extras": )" + repeated("[", 1000000) + repeated("]", 1000000) + "}");
  refused_under_caps("a.plan.toml", "map = " + repeated("[", 1000000));
}

TEST(Limits, ATextureThatClaimsToBeHugeIsLeftOut) {
  const Project project;
  // The header of a TGA file of 20,000 by 20,000 pixels.
  project.write("huge.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\x20\x4e\x20\x4e\x20\0", 18));
  project.write("a.mtl", "newmtl a\nd 0.5\nmap_Kd huge.tga");
  project.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
  EXPECT_TRUE(
      says(project.expect(0, "ulimit -v 2000000 -t 20; snag info a.obj"), "over 16,384 pixels"));
}

}  // namespace snag::fixtures
