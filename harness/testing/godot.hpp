#pragma once

// For the tests that need Godot.

#include <fmt/format.h>

#include "harness/importers/godot/engine.hpp"
#include "harness/testing/project.hpp"

namespace snag::fixtures {

/// A Godot project in a scratch folder. Its tests are skipped where there is no Godot.
class WithGodot : public testing::Test {
 protected:
  void SetUp() override {
    const std::string why = refusal([] { std::ignore = godot::version(); });
    if (why != "(accepted)") {
      fmt::print("SKIPPED, for want of Godot: {}\n", why);
      GTEST_SKIP();
    }
    project.write("project.godot", "config_version=5\n");
  }

  /// Copies the project in scenes/godot over this one.
  void copy_dungeon() const {
    for (const auto& entry :
         std::filesystem::directory_iterator(source_folder() / "scenes/godot")) {
      if (entry.is_regular_file()) project.write(entry.path().filename(), read_file(entry));
    }
  }

  /// Writes level.tscn, whose root runs `script`. `put(node, name, place, parent)` adds a node.
  Path scripted(const std::string& script) const {  // NOLINT(modernize-use-nodiscard)
    project.write("level.gd", "extends Node3D\n" + script + R"(
func put(node, title, place := Vector3.ZERO, parent: Node = self):
	node.name = title
	node.position = place
	parent.add_child(node)
	return node
func box(title, place, size := Vector3.ONE, parent: Node = self):
	var node = put(MeshInstance3D.new(), title, place, parent)
	node.mesh = BoxMesh.new()
	node.mesh.size = size
	return node
func body(node, title, place, shape: Shape3D = BoxShape3D.new()):
	put(node, title, place)
	put(CollisionShape3D.new(), title + "Shape", Vector3.ZERO, node).shape = shape
	return node
)");
    return project.write("level.tscn", R"([gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="1"]
[node name="Level" type="Node3D"]
script = ExtResource("1")
)");
  }

  Project project;
};

/// Something of each kind that draws or collides, each in a place of its own.
inline const std::string one_of_each = R"(
func _ready():
	box("Ground", Vector3(0, -0.5, 0), Vector3(40, 1, 40))
	body(StaticBody3D.new(), "Block", Vector3(0, 0.5, 0)).rotation.y = 0.5
	var hull := ConvexPolygonShape3D.new()
	hull.points = [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3.ONE / 8, Vector3.BACK]
	body(StaticBody3D.new(), "Hull", Vector3(3, 0, 0), hull)
	var hills := HeightMapShape3D.new()
	hills.map_width = 3
	hills.map_depth = 2
	hills.map_data = [0, 1, 0, 0.5, 0, 2]
	body(StaticBody3D.new(), "Hills", Vector3(6, 0, 0), hills)
	body(StaticBody3D.new(), "Faces", Vector3(9, 1, 0), PrismMesh.new().create_trimesh_shape())
	var cut = put(CSGBox3D.new(), "Cut", Vector3(0, 1, 4))
	cut.size = Vector3(2, 2, 2)
	cut.use_collision = true
	put(CSGBox3D.new(), "Notch", Vector3.ONE, cut).operation = CSGShape3D.OPERATION_SUBTRACTION
	var grid = put(GridMap.new(), "Grid", Vector3(0, 0, 8))
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(3)
	grid.mesh_library.set_item_name(3, "Wedge")
	grid.mesh_library.set_item_mesh(3, PrismMesh.new())
	grid.mesh_library.set_item_mesh_transform(3, Transform3D(Basis(), Vector3(0, 0.25, 0)))
	grid.mesh_library.set_item_shapes(3, [BoxShape3D.new(), Transform3D(Basis(), Vector3(0.5, 0, 0))])
	grid.set_cell_item(Vector3i(0, 0, 0), 3)
	grid.set_cell_item(Vector3i(2, 0, -1), 3, 16)
	var copies := MultiMesh.new()
	copies.transform_format = MultiMesh.TRANSFORM_3D
	copies.mesh = BoxMesh.new()
	copies.instance_count = 2
	copies.buffer = [0, 0, 1, 0, 0, 1, 0, 0, -2, 0, 0, 0, 1, 0, 0, 3, 0, 1, 0, 0, 0, 0, 1, 0]
	put(MultiMeshInstance3D.new(), "Copies", Vector3(-8, 0.5, 0)).multimesh = copies
	var poster = put(Sprite3D.new(), "Poster", Vector3(-4, 1, -4))
	poster.texture = ImageTexture.create_from_image(Image.create(200, 100, false, Image.FORMAT_RGB8))
	poster.centered = false
	put(Label3D.new(), "Words", Vector3(0, 2, -4)).text = "Exit"
)";

}  // namespace snag::fixtures
