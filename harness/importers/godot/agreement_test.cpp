// Holds the reader to the engine: by counts, and by rays that Godot's own physics casts.

#include <set>

#include "harness/core/random.hpp"
#include "harness/importers/characters.hpp"
#include "harness/rays/ray_scene.hpp"
#include "harness/scorecard/roster.hpp"
#include "harness/testing/godot.hpp"

namespace snag::fixtures {
namespace {

constexpr size_t rays_cast = 4000;

/// Half are aimed at faces, and half go anywhere, to meet what the reader may have missed.
std::vector<Ray> rays_through(const Level& level, const RayScene& all) {
  Random random(1);
  const auto way = [&] { return sphere_direction(random.whole(0, 9999), 10000); };
  std::vector<Ray> rays;
  while (rays.size() < rays_cast) {
    const Part& part = level.parts[random.whole(0, static_cast<int>(level.parts.size()) - 1)];
    const auto face = all.faces()[random.whole(0, static_cast<int>(all.faces().size()) - 1)];
    const Triangle triangle =
        part.mesh.size() > 0 && random.chance(0.5)
            ? part.mesh.triangle(random.whole(0, static_cast<int>(part.mesh.size()) - 1))
            : face.triangle();
    const Vec3 on_an_edge = glm::mix(triangle[1], triangle[2], random.between(0.1, 0.9));
    const Vec3 target = glm::mix(triangle[0], on_an_edge, random.between(0.1, 0.9));
    const Vec3 from = target + way() * random.between(1, 15);
    rays.push_back({from, rays.size() % 2 == 0 ? glm::normalize(target - from) : way(), 60});
  }
  return rays;
}

/// probe.gd, with the rays and the characters that are no part of the level written in.
std::string probe_for(const Level& level, const SceneGraph& graph, const std::vector<Ray>& rays) {
  std::string text = read_file(source_folder() / "harness/importers/godot/probe.gd");
  text += "func _init() -> void:\n\trays = [";
  for (const Ray& ray : rays) {
    for (const Vec3& end :
         {level.space.to_file(ray.origin), level.space.to_file(ray.at(ray.length))})
      text += fmt::format("Vector3({}, {}, {}),", end.x, end.y, end.z);
  }
  text += "]\n";
  const std::vector<Character> characters = find_characters(graph.nodes);
  std::vector<std::string> paths;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const SceneNode& node = graph.nodes[i];
    paths.push_back((node.parent ? paths[*node.parent] : "") + "/" + node.name);
    if (characters[i] != Character::none || node.role == Role::ignore)
      text += fmt::format("\tleft_out.append(\"{}\")\n", paths[i]);
    if (node.role == Role::start && node.name == "start" && node.parent)
      text += fmt::format("\tplayer = \"{}\"\n", paths[*node.parent]);
  }
  return text;
}

/// Of Godot's shapes, only a concave one shares no vertices, and only that and a hull have no UVs.
bool is_concave(const Part& part) {
  return part.mesh.uvs.empty() && part.mesh.positions.size() == 3 * part.mesh.size();
}
bool is_a_hull(const Part& part) {
  return part.collides() && part.mesh.uvs.empty() && !is_concave(part);
}

struct Tally {
  size_t hits = 0;
  size_t differing = 0;
  std::string examples;
};

/// A shape stops Godot's rays only from outside, unless it is told otherwise; so either will do.
Tally compare(const RayScene& ours, const std::vector<Ray>& rays, const godot::Variant& theirs) {
  Tally tally;
  for (size_t i = 0; i < rays.size(); ++i) {
    const double length_m = theirs.items.at(i).number();
    const auto agrees = [&](const std::optional<Hit>& hit) {
      if (!hit || length_m < 0) return !hit && length_m < 0;
      // Godot works out a hull on a grid of 10,000 steps across it.
      const Part& part = *hit->face->part;
      const double step_m = is_a_hull(part) ? glm::length(part.mesh.bounds().size()) / 1e4 : 0;
      return std::abs((hit->distance_m - length_m) * glm::dot(hit->normal, rays[i].direction)) <
             0.01 + step_m;
    };
    const auto faces_it = [&](const Face& face) {
      return glm::dot(face.triangle().normal(), rays[i].direction) < 0;
    };
    tally.hits += length_m >= 0 ? 1 : 0;
    const auto front = ours.first_hit(rays[i], faces_it);
    if (agrees(ours.first_hit(rays[i])) || agrees(front) || ++tally.differing > 20) continue;
    tally.examples += fmt::format("\nGodot's ray goes {:.3f} m, and ours {:.3f} m, to {}", length_m,
                                  front ? front->distance_m : -1,
                                  front ? front->face->part->source.node : "nothing");
  }
  return tally;
}

void expect_agreement(const Path& scene, const ImportOptions& options, double most_differing) {
  const Level level = import_level(scene, options);
  const auto is_drawn = [](const Part& part) {
    return (part.drawn() && part.role != Role::lettering) || part.role == Role::sky;
  };
  const RayScene drawn(level, [&](const Face& face) { return is_drawn(*face.part); });
  const RayScene solid(level, [](const Face& face) { return face.part->collides(); });
  const auto rays = rays_through(level, RayScene(level, [](const Face&) { return true; }));
  godot::Engine engine(scene, options.play, probe_for(level, read_godot(scene, options), rays));
  const godot::Variant& theirs = engine.take(std::nullopt).scene;

  std::set<std::string> solids;  // CSG, which is drawn and collides in one node.
  for (const Part& part : level.parts) {
    if (is_drawn(part)) solids.insert(part.source.node);
  }
  size_t triangles = 0;
  size_t shapes = 0;
  size_t mesh_triangles = 0;
  for (const Part& part : level.parts) {
    triangles += is_drawn(part) ? part.mesh.size() : 0;
    shapes += part.collides() ? 1 : 0;
    const bool is_a_mesh = is_concave(part) || solids.contains(part.source.node);
    mesh_triangles += part.collides() && is_a_mesh ? part.mesh.size() : 0;
  }
  const Tally seen = compare(drawn, rays, theirs["drawn"]);
  const Tally felt = compare(solid, rays, theirs["collision"]);
  fmt::print(
      "{}: {} drawn, {} shapes, {} of meshes; rays that hit, and differ: {} and {} drawn, {} and "
      "{} solid\n",
      scene.string(), triangles, shapes, mesh_triangles, seen.hits, seen.differing, felt.hits,
      felt.differing);
  EXPECT_EQ(triangles, theirs["drawn_triangles"].index()) << scene;
  EXPECT_EQ(shapes, theirs["shapes"].index()) << scene;
  EXPECT_EQ(mesh_triangles, theirs["mesh_triangles"].index()) << scene;
  EXPECT_GT(seen.hits, rays_cast / 4) << scene;
  EXPECT_LE(seen.differing, most_differing * rays_cast) << scene << seen.examples;
  EXPECT_LE(felt.differing, most_differing * rays_cast) << scene << felt.examples;
}

using GodotAgrees = WithGodot;

TEST_F(GodotAgrees, OnSomethingOfEachKind) { expect_agreement(scripted(one_of_each), {}, 0.001); }

TEST_F(GodotAgrees, OnTheScriptedDungeon) {
  copy_dungeon();
  expect_agreement(project / "faulty.tscn", {}, 0.001);
}

// Round shapes have facets here and none in Godot, and Jolt rounds the edges of the others.
TEST_F(GodotAgrees, OnOtherPeoplesProjects) {
  const auto folder = scorecard::projects_folder();
  if (!folder) GTEST_SKIP() << "$SNAG_GODOT_PROJECTS names no folder of Godot projects";
  for (const auto& entry : scorecard::read_roster(source_folder() / "harness/scorecard").entries) {
    if (entry.is_in_a_project) expect_agreement(*folder / entry.file, entry.import_options(), 0.01);
  }
}

}  // namespace
}  // namespace snag::fixtures
