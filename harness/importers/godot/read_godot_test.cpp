#include "harness/importers/scene_graph.hpp"
#include "harness/testing/godot.hpp"

namespace snag::fixtures {
namespace {

using GodotScene = WithGodot;

Box file_bounds(Level& level, const std::string& part) {
  const Box box = part_named(level, part).mesh.bounds();
  return {level.space.to_file(box.min), level.space.to_file(box.max)};
}

testing::AssertionResult is_at(const Vec3& found, const Vec3& expected) {
  if (glm::distance(found, expected) < 1e-4) return testing::AssertionSuccess();
  return testing::AssertionFailure() << found.x << ", " << found.y << ", " << found.z;
}

bool has_part(const Level& level, const std::string& name) {
  return std::ranges::count(level.parts, name, &Part::name) > 0;
}

std::string omissions_of(const Level& level) {
  std::string text;
  for (const Omission& omission : level.omissions)
    text += omission.what + ": " + omission.why + "\n";
  return text;
}

const Material& material_of(Level& level, const std::string& part) {
  return level.materials[part_named(level, part).mesh.materials[0]];
}

TEST_F(GodotScene, ALabelIsItsGlyphsHoweverManyPagesItsOutlinesFill) {
  Level level = import_level(scripted(R"(
func _ready():
	box("Ground", Vector3(0, -0.5, 0), Vector3(40, 1, 40))
	for outline in [0, 4, 40]:
		var label = put(Label3D.new(), "Outline%d" % outline, Vector3(0, 1, outline))
		label.text = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
		label.outline_size = outline
		label.alpha_cut = Label3D.ALPHA_CUT_DISCARD
)"));
  for (const char* name : {"Outline0", "Outline4", "Outline40"})
    EXPECT_EQ(part_named(level, name).mesh.size(), 2 * 52U) << name;
}

TEST_F(GodotScene, SlabsThatOverlapDoNotFlickerIfTheirTextureIsLaidInTheWorld) {
  const auto flicker_with = [&](const std::string& in_world) {
    return against("z-fighting", import_level(scripted("const IN_WORLD = " + in_world + R"(
func _ready():
	var image := Image.create(2, 1, false, Image.FORMAT_RGB8)
	image.set_pixel(0, 0, Color.WHITE)
	var stripes := StandardMaterial3D.new()
	stripes.albedo_texture = ImageTexture.create_from_image(image)
	stripes.uv1_triplanar = true
	stripes.uv1_world_triplanar = IN_WORLD
	box("West", Vector3(0, -0.5, 0), Vector3(8, 1, 8)).material_override = stripes
	box("East", Vector3(5.5, -0.5, 0.3), Vector3(8, 1, 6)).material_override = stripes
)")));
  };
  EXPECT_TRUE(says(flicker_with("false"), "will flicker"));
  EXPECT_EQ(flicker_with("true"), "");
}

TEST_F(GodotScene, WhatACameraCarriesIsNoPartOfTheLevel) {
  const Level level = import_level(scripted(R"(
func _ready():
	box("Ground", Vector3(0, -0.5, 0), Vector3(40, 1, 40))
	var hand = put(Node3D.new(), "Hand", Vector3.FORWARD, put(Camera3D.new(), "Eye", Vector3.UP))
	box("Gun", Vector3.ZERO, Vector3.ONE / 4, hand)
	box("Dropped", Vector3.ZERO, Vector3.ONE / 4, hand).top_level = true
)"));
  EXPECT_FALSE(has_part(level, "Gun"));
  EXPECT_TRUE(has_part(level, "Dropped"));
  EXPECT_TRUE(says(omissions_of(level), "a camera carries it: /Level/Eye/Hand/Gun"));
}

TEST_F(GodotScene, HasItsGridMapCsgCopiesAndLabel) {
  const Path scene = scripted(one_of_each);
  Level level = import_level(scene);

  // Cells are 2 m, and centred.
  EXPECT_TRUE(is_at(file_bounds(level, "Wedge(0,0,0)").centre(), {1, 1.25, 9}));
  EXPECT_TRUE(is_at(file_bounds(level, "Wedge(2,0,-1)/shape").centre(), {5, 1, 6.5}));
  EXPECT_NEAR(part_named(level, "Cut/shape").mesh.area(), 24, 1e-4);
  EXPECT_GT(part_named(level, "Cut").mesh.size(), 12U);
  EXPECT_TRUE(is_at(file_bounds(level, "Copies").size(), {1, 1, 2}));
  EXPECT_TRUE(is_at(file_bounds(level, "Copies#2").centre(), {-5, 0.5, 0}));
  EXPECT_EQ(part_named(level, "HullShape").mesh.size(), 4U);
  EXPECT_EQ(part_named(level, "Words").role, Role::lettering);
  EXPECT_EQ(part_named(level, "Words").mesh.size(), 8U);
  EXPECT_NE(material_of(level, "Words").texture, nullptr);
  const Triangle face = part_named(level, "Ground").mesh.triangle(0);
  EXPECT_GT(
      glm::dot(face.normal(), face.centre() - part_named(level, "Ground").mesh.bounds().centre()),
      0);

  std::set<const Mesh*> wedges;
  for (const SceneNode& node : read_godot(scene, {}).nodes) {
    if (node.name.starts_with("Wedge")) wedges.insert(node.mesh.get());
  }
  EXPECT_EQ(wedges.size(), 1U);
}

TEST_F(GodotScene, CollidesOnlyWithWhatStopsThePlayer) {
  Level level = import_level(scripted(R"(
func _ready():
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.25
	capsule.height = 1.5
	var hero = body(CharacterBody3D.new(), "Hero", Vector3(2, 0.75, 3), capsule)
	hero.collision_mask = 0b110
	hero.floor_max_angle = 0.5
	put(Camera3D.new(), "Eye", Vector3.ZERO, hero)
	box("Hat", Vector3.UP, Vector3.ONE, hero)
	box("Ground", Vector3.DOWN)
	body(StaticBody3D.new(), "Wall", Vector3.ZERO).collision_layer = 0b100
	body(StaticBody3D.new(), "Net", Vector3.ZERO).collision_layer = 0b1001
	body(StaticBody3D.new(), "Gate", Vector3.ZERO).collision_layer = 0b10
	$Gate/GateShape.disabled = true
	body(CharacterBody3D.new(), "Lift", Vector3.ZERO).collision_layer = 0b10
	body(Area3D.new(), "Lava", Vector3(5, 0, 0)).add_to_group("snag_kill")
	put(Marker3D.new(), "Patrol", Vector3(0, 0, 7))
	put(GPUParticles3D.new(), "Sparks")
)"));

  EXPECT_TRUE(has_part(level, "WallShape"));
  EXPECT_TRUE(has_part(level, "LiftShape"));
  for (const char* name : {"HeroShape", "Hat", "NetShape", "GateShape", "LavaShape"})
    EXPECT_FALSE(has_part(level, name)) << name;
  EXPECT_TRUE(is_at(level.space.to_file(level.start.value_or(Vec3(9))), {2, 0, 3}));
  EXPECT_NEAR(level.player.radius_m, 0.25, 1e-6);
  EXPECT_NEAR(level.player.height_m, 1.5, 1e-6);
  EXPECT_NEAR(level.player.slope, 0.5, 1e-6);
  EXPECT_EQ(level.cameras.size(), 1U);
  ASSERT_EQ(level.features.size(), 3U);
  EXPECT_EQ(level.features[0].kind, Feature::Kind::mover);
  EXPECT_EQ(level.features[1].kind, Feature::Kind::kill);
  EXPECT_TRUE(is_at(level.space.to_file(level.features[1].bounds.max), {5.5, 0.5, 0.5}));
  EXPECT_EQ(level.features[2].kind, Feature::Kind::start);
  for (const char* named :
       {"stops the player: /Level/Net", "disabled: /Level/Gate/GateShape", "/Level/Sparks"})
    EXPECT_TRUE(says(omissions_of(level), named));

  EXPECT_TRUE(has_part(import_level(project / "level.tscn", {.play = {.mask = 8}}), "NetShape"));
}

TEST_F(GodotScene, AreasTellByTheirNamesAndAnAnimationSaysWhereAPlatformGoes) {
  const Level level = import_level(scripted(R"(
func _ready():
	box("Ground", Vector3.DOWN)
	body(Area3D.new(), "GoldCoin7", Vector3(5, 0, 0))
	body(Area3D.new(), "MusicZone", Vector3(9, 0, 0))
	body(AnimatableBody3D.new(), "Raft", Vector3(1, 2, 3))
	var ride = Animation.new()
	ride.add_track(Animation.TYPE_VALUE)
	ride.track_set_path(0, "Raft:position")
	ride.track_insert_key(0, 1, Vector3(1, 6, 13))
	var rides = AnimationLibrary.new()
	rides.add_animation("ride", ride)
	var player = AnimationPlayer.new()
	player.add_animation_library("", rides)
	add_child(player)
)"));
  ASSERT_EQ(level.features.size(), 3U);
  EXPECT_EQ(level.features[0].kind, Feature::Kind::goal);
  EXPECT_EQ(level.features[1].kind, Feature::Kind::other);
  EXPECT_EQ(level.features[2].kind, Feature::Kind::mover);
  EXPECT_TRUE(is_at(level.features[2].bounds.size(), {1, 5, 11}));
}

TEST_F(GodotScene, LeavesBodiesWhereTheyWerePutWhileAGeneratorTakesItsTime) {
  project.write("walker.gd",
                "extends AnimatableBody3D\nfunc _physics_process(_d): position.x += 1\n");
  Level level = import_level(scripted(R"(
signal snag_ready(rooms)
func _ready():
	body(RigidBody3D.new(), "Falling", Vector3(0, 5, 0))
	body(load("res://walker.gd").new(), "Walking", Vector3(0, 0, 9))
	create_tween().set_loops().tween_property(box("Bobbing", Vector3.ZERO), "position:y", 4, 5)
	await get_tree().create_timer(2).timeout
	body(RigidBody3D.new(), "Late", Vector3(9, 5, 0))
	await get_tree().create_timer(1).timeout
	snag_ready.emit(1)
)"));

  EXPECT_TRUE(is_at(file_bounds(level, "LateShape").centre(), {9, 5, 0}));
  EXPECT_TRUE(is_at(file_bounds(level, "FallingShape").centre(), {0, 5, 0}));
  EXPECT_TRUE(is_at(file_bounds(level, "WalkingShape").centre(), {0, 0, 9}));
  EXPECT_TRUE(is_at(file_bounds(level, "Bobbing").centre(), {0, 0, 0}));
}

TEST_F(GodotScene, IsTakenWhateverTheProjectCallsItsOwnAndForbids) {
  project.write("assets.gd", "extends Node\nvar boxes: int = 2\n");
  project.write("project.godot", R"(config_version=5
[application]
run/disable_stderr=true
[autoload]
Assets="*res://assets.gd"
Census="*res://assets.gd"
[debug]
gdscript/warnings/unsafe_cast=2
)");
  const Path scene =
      scripted("func _ready():\n\tfor i in Assets.boxes: box(str(i), Vector3.ZERO)\n");
  EXPECT_EQ(import_level(scene).parts.size(), 2U);
}

TEST_F(GodotScene, MayBeBinaryAndHaveItsShaderBuiltIn) {
  project.write("built in.tscn", R"([gd_scene format=3]
[sub_resource type="Shader" id="code"]
code = "shader_type spatial;
uniform sampler2D marks;
void fragment() { ALBEDO = texture(marks, UV).rgb * nothing; }"
[sub_resource type="ShaderMaterial" id="look"]
shader = SubResource("code")
[sub_resource type="BoxMesh" id="box"]
material = SubResource("look")
[node name="Box" type="MeshInstance3D"]
mesh = SubResource("box")
)");
  Level level = import_level(project / "built in.tscn");
  EXPECT_TRUE(says(material_of(level, "Box").shader.value_or(SurfaceShader()).refusal,
                   "built in.tscn:5: 'nothing'"));

  std::ignore = import_level(scripted(
      "func _ready():\n\tResourceSaver.save(load('res://built in.tscn'), 'res://box.scn')\n"));
  level = import_level(project / "box.scn");
  EXPECT_EQ(Path(part_named(level, "Box").source.text()).filename(), "box.scn");
}

TEST_F(GodotScene, WaitsForAGeneratorThatAddsSomethingInEachFrame) {
  const Level level = import_level(scripted(R"(
func _ready():
	for i in 30:
		box("Box%d" % i, Vector3(i, 0, 0))
		await get_tree().process_frame
)"));
  EXPECT_EQ(level.parts.size(), 30U);
}

TEST_F(GodotScene, TakesRolesFromGroupsAndMetadataButNotWhatIsDrawnFromNames) {
  const Path scene = scripted(R"(
func _ready():
	box("A", Vector3.ZERO).add_to_group("snag_edging")
	box("B", Vector3.ZERO).set_meta("snag_role", "door")
	box("C", Vector3.ZERO, Vector3.ONE, put(Node3D.new(), "Stuff")).get_parent().add_to_group("Props")
	box("D", Vector3.ZERO).add_to_group("glass_panes")
	box("collision-colonly", Vector3.ZERO)
	box("Hidden", Vector3.ZERO).hide()
	if Engine.has_meta("snag_seed"): $A.set_meta("snag_role", "porp")
)");
  Level level = import_level(scene, {.roles = {{Role::opening, {"glass_*"}}}});

  EXPECT_EQ(part_named(level, "A").role, Role::edging);
  EXPECT_EQ(part_named(level, "B").role, Role::door);
  EXPECT_EQ(part_named(level, "C").role, Role::prop);
  EXPECT_EQ(part_named(level, "D").role, Role::opening);
  EXPECT_TRUE(part_named(level, "collision-colonly").drawn());
  EXPECT_FALSE(has_part(level, "Hidden"));
  EXPECT_TRUE(says(refusal([&] { std::ignore = import_level(scene, {.play = {.seed = 1}}); }),
                   "node 'A' has the unknown role 'porp'"));
}

TEST_F(GodotScene, HasMaterialsAndShadersWithTheirParameters) {
  project.write("tint.gdshaderinc", "uniform vec4 tint : source_color = vec4(1.0);\n");
  project.write("pane.gdshader", R"(shader_type spatial;
render_mode cull_disabled;
#include "res://tint.gdshaderinc"
uniform float steps[2];
uniform bool lit = true;
void fragment() { ALBEDO = tint.rgb * steps[1]; if (lit) ALPHA = tint.a; }
)");
  Level level = import_level(scripted(R"(
func shaded(title, alpha):
	var look := ShaderMaterial.new()
	look.shader = load("res://pane.gdshader")
	look.set_shader_parameter("tint", Color(1, 1, 1, alpha))
	look.set_shader_parameter("steps", PackedFloat32Array([1, 2]))
	look.set_shader_parameter("lit", true)
	box(title, Vector3.ZERO).material_override = look
func _ready():
	shaded("Solid", 1.0)
	shaded("Clear", 0.25)
	var look := StandardMaterial3D.new()
	look.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	look.cull_mode = BaseMaterial3D.CULL_FRONT
	look.albedo_texture = ImageTexture.create_from_image(Image.create(4, 2, false, Image.FORMAT_RGBA8))
	box("Leaves", Vector3.ZERO).set_surface_override_material(0, look)
)"));

  const auto shader_of = [&](const char* part) {
    return material_of(level, part).shader.value_or(SurfaceShader{.refusal = "none"});
  };
  EXPECT_EQ(shader_of("Solid").refusal, "");
  EXPECT_TRUE(material_of(level, "Solid").double_sided);
  EXPECT_FALSE(shader_of("Solid").see_through);
  EXPECT_TRUE(shader_of("Clear").see_through);
  EXPECT_EQ(material_of(level, "Leaves").alpha, Alpha::masked);
  EXPECT_EQ(material_of(level, "Leaves").texture->header().width, 4);
  const Triangle face = part_named(level, "Leaves").mesh.triangle(0);
  EXPECT_LT(glm::dot(face.normal(), face.centre()), 0);
}

TEST_F(GodotScene, GivesTheFileAndLineThatPlacedEachPart) {
  const std::string box = "[gd_scene format=3]\n[sub_resource type=\"BoxMesh\" id=\"box\"]\n";
  const auto mesh = [](const char* name) {
    return fmt::format(
        "[node name=\"{}\" type=\"MeshInstance3D\" parent=\".\"]\nmesh = SubResource(\"box\")\n",
        name);
  };
  project.write("room.tscn",
                box + "[node name=\"Room\" type=\"Node3D\"]\n" + mesh("North") + mesh("South"));
  project.write("vase.tscn", box + "[node name=\"Vase\" type=\"Node3D\"]\n" + mesh("Clay"));
  project.write("crypt.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://room.tscn" id="1"]
[node name="Crypt" instance=ExtResource("1")]
)");
  Level level = import_level(project.write("level.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://crypt.tscn" id="1"]
[ext_resource type="PackedScene" path="res://vase.tscn" id="2"]
[node name="Level" type="Node3D"]
[node name="First" parent="." instance=ExtResource("1")]
[node name="South" parent="First"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 5)
[node name="Vase" parent="First" instance=ExtResource("2")]
[editable path="First"]
)"));

  const auto place = [&](const char* part) {
    const Source& source = part_named(level, part).source;
    return fmt::format("{}:{} {}", Path(source.file).filename().string(), source.line, source.node);
  };
  EXPECT_EQ(place("North"), "room.tscn:4 /Level/First/North");
  EXPECT_EQ(place("South"), "level.tscn:6 /Level/First/South");
  EXPECT_EQ(place("Clay"), "level.tscn:8 /Level/First/Vase/Clay");
}

const std::string copies_set_one_by_one = R"(
func _ready():
	box("Ground", Vector3.DOWN)
	var copies := MultiMesh.new()
	copies.transform_format = MultiMesh.TRANSFORM_3D
	copies.mesh = BoxMesh.new()
	copies.instance_count = 2
	copies.buffer = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
	copies.set_instance_transform(1, Transform3D(Basis(), Vector3(7, 0, 0)))
	put(MultiMeshInstance3D.new(), "Posts").multimesh = copies
)";

TEST_F(GodotScene, HasTheCopiesThatAScriptPlacesOneByOne) {
  if (project.run("command -v Xvfb").status != 0) GTEST_SKIP() << "Xvfb is not installed";
  Level level = import_level(scripted(copies_set_one_by_one));
  EXPECT_TRUE(is_at(file_bounds(level, "Posts#2").centre(), {7, 0, 0}));
}

TEST_F(GodotScene, NamesThoseCopiesWhereThereIsNoDisplay) {
  scripted(copies_set_one_by_one);
  const std::string said = project.expect(
      0,
      R"sh(s=$(command -v snag); GODOT=$(command -v "${GODOT:-godot}") PATH=/nowhere; export GODOT
              unset DISPLAY WAYLAND_DISPLAY; "$s" info level.tscn)sh");
  EXPECT_TRUE(says(said, "drawn      12 triangles"));
  EXPECT_TRUE(says(said, "the MultiMesh /Level/Posts is left out"));
}

}  // namespace
}  // namespace snag::fixtures
