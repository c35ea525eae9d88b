#include "harness/testing/replay.hpp"

#include <fmt/format.h>

#include "harness/importers/godot/engine.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/walk/voxels.hpp"

namespace snag::fixtures {
namespace {

/// `setting` is lines of GDScript that set replay.gd's variables.
godot::Variant in_godot(const Level& level, const std::string& setting) {
  const Scratch scratch;
  std::vector<glm::vec3> corners;
  const bool collision = has_collision(level);
  for (const Part& part : level.parts) {
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      if (!stops_player(part, i, level.materials[part.mesh.materials[i]], collision)) continue;
      const Triangle triangle = part.mesh.triangle(i);
      corners.insert(corners.end(), {triangle[0], triangle[2], triangle[1]});  // Clockwise.
    }
  }
  const Path triangles = scratch.path() / "triangles.bin";
  write_file(triangles,
             {reinterpret_cast<const char*>(corners.data()), corners.size() * sizeof corners[0]});
  write_file(scratch.path() / "project.godot", "config_version=5\n");
  write_file(scratch.path() / "level.tscn",
             "[gd_scene format=3]\n[node name=\"Level\" type=\"Node3D\"]\n");
  const std::string script = fmt::format("{}\nfunc _init() -> void:\n\ttriangles_file = \"{}\"\n{}",
                                         read_file(source_folder() / "harness/testing/replay.gd"),
                                         triangles.string(), setting);
  PlayOptions options;
  return godot::Engine(scratch.path() / "level.tscn", options, script).take(1).scene;
}

}  // namespace

std::vector<Replay> replay(const Level& level, const std::vector<Finding>& findings) {
  constexpr double near_m = 0.6;
  const auto in_the_level = [&](const Point& point) {
    return snag::transformed(level.space.level_from_file(), Vec3(point[0], point[1], point[2]));
  };
  std::string setting = "\twander_seconds = 30\n";
  for (const Finding& finding : findings) {
    setting += "\troutes.append(PackedVector3Array([";
    for (const Point& point : finding.route) {
      const Vec3 own = in_the_level(point);
      setting += fmt::format("Vector3({}, {}, {}),", own.x, own.y, own.z);
    }
    setting += "]))\n";
  }
  const godot::Variant answer = in_godot(level, setting);
  std::vector<Replay> replays;
  for (const godot::Variant& play : answer["plays"].items) {
    const Finding& finding = findings.at(replays.size());
    const Vec3 end = in_the_level(finding.route.back());
    const Vec3 off = play["end"].vec3() - end;
    const auto is_out = [&](const godot::Variant& place) {
      return place.vec3().y > end.y + finding.measured - level.player.radius_m;
    };
    replays.push_back({glm::length(on_ground(off)) < near_m && off.y < near_m,
                       std::ranges::none_of(play["wandered"].items, is_out)});
  }
  return replays;
}

double bake_seconds(const Level& level) {
  return in_godot(level, "\tbakes = true\n")["bake_ms"].number() / 1e3;
}

}  // namespace snag::fixtures
