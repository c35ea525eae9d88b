// The commands, on Godot projects.

#include "harness/testing/godot.hpp"

namespace snag::fixtures {
namespace {

using GodotCommand = WithGodot;

const std::string quickly = " --no-pictures --skip shader-cost";
const std::string a_floor = "\tbox(\"Ground\", Vector3.DOWN, Vector3(9, 1, 9))\n";

/// A line of shell that has each start of the engine, but for its version, add a line to `starts`.
const std::string counting_starts = R"sh(
printf '#!/bin/sh\ncase "$*" in *--version*) ;; *) echo "$*" >>"%s/.starts" ;; esac\nexec "%s" "$@"\n' \
  "$PWD" "${GODOT:-godot}" >.counter; chmod +x .counter; : >.starts; export GODOT=$PWD/.counter; )sh";

std::vector<Finding> findings_of(const SceneResult& scene) {
  std::vector<Finding> findings;
  for (const CheckResult& check : scene.checks)
    findings.insert(findings.end(), check.findings.begin(), check.findings.end());
  return findings;
}

TEST_F(GodotCommand, PassesTheDungeonAndFindsItsPlantedFaults) {
  copy_dungeon();
  project.expect(1, "snag check dungeon.tscn faulty.tscn" + quickly);

  const Results results = project.results();
  EXPECT_EQ(complaints(results.scenes.at(0)), "");
  const std::vector<Finding> findings = findings_of(results.scenes.at(1));
  ASSERT_EQ(findings.size(), 2U) << complaints(results.scenes[1]);
  EXPECT_LT(glm::distance(position_of(findings[0]), Vec3(0, 1.5, -2)), 0.1);
  EXPECT_NEAR(findings[1].measured, 0.3, 0.005);
  EXPECT_EQ(findings[1].source.text(), "faulty.tscn:11");
  EXPECT_EQ(findings[1].source.node, "/Faulty/LiftedCrate/MeshInstance3D");
  EXPECT_TRUE(project.has("snag-report/.gdignore"));
}

TEST_F(GodotCommand, SweepsSeedsInOneEngineAsEachWouldBeAlone) {
  copy_dungeon();
  project.expect(1, counting_starts + "snag sweep --seeds 4..9 -j 1 faulty.tscn" + quickly);
  EXPECT_EQ(project.expect(0, "grep -c boot.gd .starts"), "1\n");

  const Results swept = project.results();
  ASSERT_EQ(swept.scenes.size(), 6U);
  std::set<size_t> sizes;
  for (const SceneResult& scene : swept.scenes)
    sizes.insert(scene.census.value_or(Census()).triangles);
  EXPECT_GT(sizes.size(), 1U);
  project.expect(1, swept.scenes[5].command + " --no-pictures");
  const SceneResult alone = project.results().scenes.at(0);
  EXPECT_EQ(alone.name, "faulty@9");
  EXPECT_EQ(alone.census.value_or(Census()).triangles,
            swept.scenes[5].census.value_or(Census()).triangles);
  EXPECT_EQ(complaints(alone), complaints(swept.scenes[5]));
}

TEST_F(GodotCommand, CarriesOnAfterASeedThatFailsOrHangs) {
  scripted(
      R"(
signal done
var number := ""
func _ready():
)" + a_floor +
      R"(	if FileAccess.file_exists("user://save"): push_error("a save is left over"); return
	FileAccess.open("user://save", FileAccess.WRITE)
	if number == "3": get_node_or_null("Nothing").hide()
	if number != "4": done.emit()
)");
  project.write("snag.toml", "[godot]\nready = 'done'\nseed = 'number'\n");
  project.expect(2, "snag sweep --seeds 1..5 -j 1 --generator-timeout 4 level.tscn" + quickly);

  const Results results = project.results();
  for (const size_t i : {0, 1, 4}) EXPECT_EQ(results.scenes.at(i).reason, "");
  EXPECT_TRUE(says(results.scenes.at(2).reason, "level.gd:9: "));
  EXPECT_TRUE(says(results.scenes.at(3).reason,
                   "ran past 4 s, and was stopped, while /Level had yet to emit 'done'"));
}

TEST_F(GodotCommand, SaysWhereAScriptFailed) {
  scripted("func _ready():\n" + a_floor + "\tget_node_or_null(\"Nothing\").hide()\n");
  EXPECT_TRUE(says(project.expect(2, "snag info level.tscn"), "level.gd:4: "));
  EXPECT_TRUE(says(project.expect(0, "snag info level.tscn --allow-script-errors"),
                   "warning: Godot says: level.gd:4: "));
  scripted("func _ready(:\n");
  EXPECT_TRUE(says(project.expect(2, "snag info level.tscn"), "level.gd:2: Parse Error"));
  scripted("func _ready():\n\tget_tree().quit()\n");
  EXPECT_TRUE(says(project.expect(2, "snag info level.tscn"), "quit before the scene was built"));
  project.write("level.tscn", "[gd_scene format=3]\n[node name=");
  EXPECT_TRUE(says(project.expect(2, "snag info level.tscn"), "level.tscn"));
}

TEST_F(GodotCommand, TouchesNoSavedGame) {
  scripted("func _ready():\n" + a_floor +
           "\tFileAccess.open(\"user://save\", FileAccess.WRITE).store_8(1)\n");
  project.expect(0,
                 "mkdir .home .tmp && HOME=$PWD/.home XDG_DATA_HOME=$PWD/.home TMPDIR=$PWD/.tmp "
                 "snag check level.tscn" +
                     quickly);
  EXPECT_EQ(project.expect(0, "find . -name save; ls -A .tmp"), "");
}

TEST_F(GodotCommand, ImportsOnFirstUseAndWhenAModelChanges) {
  project.write("floor.obj", "v -4 0 -4\nv -4 0 4\nv 4 0 4\nf 1 2 3\n");
  scripted(
      "func _ready():\n\tput(MeshInstance3D.new(), \"Floor\").mesh = load(\"res://floor.obj\")\n");
  EXPECT_TRUE(says(project.expect(0, "snag info level.tscn"), "drawn      1 triangle\n"));
  EXPECT_EQ(
      project.expect(0, counting_starts + "snag info level.tscn >/dev/null; grep -c . .starts"),
      "1\n");
  project.expect(0, "sleep 1; printf 'v 4 0 -4\\nf 1 3 4\\n' >>floor.obj");
  EXPECT_TRUE(says(project.expect(0, "snag info level.tscn"), "drawn      2 triangles"));
}

TEST_F(GodotCommand, CachesByWhatTheSceneLoaded) {
  project.write("base.gd", "extends Node\n");
  project.write("part.gd", "extends \"res://base.gd\"\n");
  project.write("other.gd", "extends Node\n");
  project.write("rooms.txt", "1");
  const std::string script =
      "func _ready():\n" + a_floor + "\tadd_child(load(\"res://\" + \"part.gd\").new())\n";
  const auto is_cached_after = [&](const std::string& change) {
    project.expect(0, change + "; snag check level.tscn" + quickly);
    return project.results().scenes.at(0).cached;
  };
  scripted(script);
  EXPECT_FALSE(is_cached_after("true"));
  EXPECT_TRUE(is_cached_after("echo >>other.gd; echo >>rooms.txt"));
  EXPECT_FALSE(is_cached_after("echo >>base.gd"));
  EXPECT_FALSE(is_cached_after("echo >>project.godot"));
  scripted(script + "\tFileAccess.get_file_as_string(\"res://rooms.txt\")\n");
  EXPECT_FALSE(is_cached_after("true"));
  EXPECT_TRUE(is_cached_after("echo >>other.gd"));
  EXPECT_FALSE(is_cached_after("echo >>rooms.txt"));
}

TEST_F(GodotCommand, RunsOnlyTheScenesOfAFolderThatAreNamed) {
  copy_dungeon();
  EXPECT_TRUE(says(project.expect(2, counting_starts + "snag check ."), "\n  faulty.tscn\n"));
  project.write("snag.toml",
                "[[level]]\npath = '*'\nsealed = true\n[[level]]\npath = 'dun*.tscn'\n");
  EXPECT_EQ(project.read(".starts"), "");
  EXPECT_TRUE(says(project.expect(0, "snag check ." + quickly), "passed over 5 files"));
  EXPECT_EQ(project.results().scenes.size(), 1U);
}

TEST(GodotMissing, OrTooOldIsAClearError) {
  const Project project;
  project.write("level.tscn", "");
  EXPECT_TRUE(says(project.expect(2, "snag check level.tscn"), "there is no project.godot"));
  project.write("project.godot", "");
  EXPECT_TRUE(
      says(project.expect(2, "GODOT=./none snag check level.tscn"), "'./none' was not found"));
  project.write("old", "#!/bin/sh\necho 3.5.2.stable.official\n");
  EXPECT_TRUE(
      says(project.expect(2, "chmod +x old; GODOT=./old snag sweep --seeds 1..9 level.tscn"),
           "level.tscn: './old' is Godot 3.5.2.stable.official, which is too old"));
}

TEST(GodotAddon, IsOfferedByInitAndInstalledOnlyWhenAskedFor) {
  const Project project;
  project.write("project.godot",
                "config_version=5\n\n[editor_plugins]\n\nenabled=PackedStringArray(\"res://addons/"
                "a/plugin.cfg\")\n");
  project.write("level.tscn", "[node name=\"Sun\" type=\"DirectionalLight3D\"]\n");
  project.write("menu.tscn", "[node name=\"Menu\" type=\"Control\"]\n");
  EXPECT_TRUE(says(project.expect(0, "GODOT=./none snag init"), "snag init --addon"));
  EXPECT_FALSE(project.has("addons"));
  EXPECT_TRUE(says(project.read("snag.toml"), "# path = [\n#   \"level.tscn\",\n# ]"));

  project.expect(0, "snag init --addon && snag init --addon");
  EXPECT_TRUE(says(project.read("project.godot"),
                   R"(Array("res://addons/snag/plugin.cfg", "res://addons/a/plugin.cfg"))"));
  EXPECT_TRUE(project.has("addons/snag/plugin.gd"));
  project.write("addons/snag/plugin.cfg", "[plugin]\nname=\"Fishing\"\n");
  EXPECT_TRUE(says(project.expect(2, "snag init --addon"), "snag did not write this"));
}

/// A second plug-in presses the first one's button, and clicks its last row.
TEST_F(GodotCommand, TheAddonListsFindingsAndAClickSelectsTheNode) {
  copy_dungeon();
  project.write("snag.toml", "skip = ['shader-cost']\n");
  project.write("addons/driver/plugin.cfg",
                "[plugin]\nname='d'\ndescription=''\nauthor=''\nversion=''\nscript='driver.gd'\n");
  project.expect(0, R"(sed -i "s/'/\"/g" addons/driver/plugin.cfg)");
  project.write("addons/driver/driver.gd", R"(@tool
extends EditorPlugin
func _ready():
	await get_tree().create_timer(0.5).timeout
	while EditorInterface.get_resource_filesystem().is_scanning(): await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://faulty.tscn")
	await get_tree().process_frame
	var panel = EditorInterface.get_base_control().find_children("Snag", "VBoxContainer", true, false)[0]
	panel._button.pressed.emit()
	while panel._button.text == "Stop": await get_tree().create_timer(0.1).timeout
	print("status: ", panel._status.text)
	for row in panel._list.get_root().get_children():
		row.select(0)
		var camera = EditorInterface.get_editor_viewport_3d(0).get_camera_3d()
		var at = row.get_metadata(0)["position"]
		print(row.get_text(0), " ", EditorInterface.get_selection().get_selected_nodes()[0].name, " ",
			camera.position.direction_to(Vector3(at[0], at[1], at[2])).dot(-camera.basis.z) > 0.999)
	OS.kill(OS.get_process_id())
)");
  project.write("project.godot",
                "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/"
                "driver/plugin.cfg\")\n");
  const std::string said = project
                               .run(R"(snag init --addon && export GODOT=${GODOT:-godot} &&
      XDG_CONFIG_HOME=$PWD/.home XDG_DATA_HOME=$PWD/.home timeout 120 "$GODOT" --headless --editor --path .)")
                               .output;
  EXPECT_TRUE(says(said, "status: Errors: 2. Warnings: 0."));
  EXPECT_TRUE(says(said, "sky Dungeon true\nfloating LiftedCrate true\n"));
}

}  // namespace
}  // namespace snag::fixtures
