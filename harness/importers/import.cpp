#include <fmt/format.h>

#include <set>

#include "harness/core/text.hpp"
#include "harness/importers/cameras_and_lights.hpp"
#include "harness/importers/characters.hpp"
#include "harness/importers/conventions.hpp"
#include "harness/importers/features.hpp"
#include "harness/importers/hull.hpp"
#include "harness/importers/precision.hpp"
#include "harness/importers/readers.hpp"
#include "harness/importers/textures.hpp"

namespace snag {
namespace {

/// What a node is, and what it hands down to its children.
struct Standing {
  std::optional<Role> declared;  ///< By extras, a pattern or an engine's rule for a subtree.
  std::optional<Role> usual;
  std::string why_ignored;
  std::string kind;
  std::string path;
  Meaning meaning;
  bool loose = false;
  bool of_a_character = false;
  bool of_the_player = false;
};

Vec3 foot_of(const Box& box) { return at_height(on_ground(box.centre()), box.min.y); }

std::vector<Mat4> instances_of(const SceneNode& node) {
  return node.instances.empty() ? std::vector{Mat4(1)} : node.instances;
}

Part as_collider(Part part) {
  if (part.role == Role::collision || part.role == Role::blocker) return part;
  if (part.role == Role::door) part.kind = "door";
  part.role = Role::collision;
  part.basis = Basis::convention;
  part.solid = false;
  return part;
}

Player scaled(Player player, double metres_per_unit) {
  for (double* length :
       {&player.radius_m, &player.height_m, &player.step_m, &player.jump_m, &player.leap_m})
    *length *= metres_per_unit;
  return player;
}

/// Refuses a level that is too large before any instance is placed.
void check_size(const SceneGraph& graph) {
  constexpr size_t most_parts = 1'000'000;
  size_t triangles = 0;
  size_t parts = 0;
  for (const SceneNode& node : graph.nodes) {
    const size_t copies = std::max<size_t>(1, node.instances.size());
    // Unused vertices are copied too.
    if (node.mesh)
      triangles += copies * std::max(node.mesh->size(), node.mesh->positions.size() / 3);
    if (node.collider) triangles += node.collider->size();
    parts += copies;
  }
  if (triangles > most_triangles || parts > most_parts)
    throw InputError(fmt::format(
        "it has over {} once instances are placed",
        parts > most_parts ? counted(most_parts, "part") : counted(most_triangles, "triangle")));
}

class Assembler {
 public:
  Assembler(SceneGraph graph, const Path& path, const Reader& reader, const ImportOptions& options)
      : nodes_(graph.nodes),
        level_(std::move(graph.level)),
        options_(options),
        names_tell_(graph.names_tell),
        is_as_played_(graph.is_as_played),
        names_hidden_(graph.names_hidden) {
    check_size(graph);
    level_.file = path.string();
    level_.space = {options.metres_per_unit.value_or(
                        reader.metres_per_unit.value_or(graph.metres_per_unit.value_or(1))),
                    options.z_up.value_or(reader.z_up.value_or(false))};
    level_.space.origin_m = origin_of(graph, level_.space.level_from_file());
    level_.rounding_m = graph.vertex_rounding * level_.space.metres_per_unit;
    if (graph.player) level_.player = scaled(*graph.player, level_.space.metres_per_unit);
    if (!level_.player.jumps()) {  // As the player in Godot's template does.
      level_.player.is_assumed = true;
      level_.player.jump_m = 1;
      level_.player.leap_m = Player().leap_m;
    }
    for (Feature& feature : level_.features) {
      feature.thrown = glm::dmat3(level_.space.level_from_file()) * feature.thrown;
      feature.position = snag::transformed(level_.space.level_from_file(), feature.position);
      feature.bounds = transformed(level_.space.level_from_file(), feature.bounds);
    }
    for (const Material& material : level_.materials)
      material_roles_.emplace_back(pattern_role(material.name),
                                   is_as_played_ ? std::nullopt : tool_role(material.name));
    has_children_.resize(nodes_.size());
    for (const SceneNode& node : nodes_) {
      if (node.parent) has_children_[*node.parent] = true;
    }
  }

  Level assemble() {
    for (size_t i = 0; i < nodes_.size(); ++i) add_node(i);
    if (!level_.start) level_.start = player_foot_;
    omit_by_name(level_, "meshes", "hidden from render", hidden_);
    settle_alpha(level_);
    note_placing_rounding(nodes_, level_);
    for (const auto& [place, names] : places_) {
      if (names.size() >= 4)
        level_.warnings.push_back(
            fmt::format("{} copies of '{}' stand on one spot, as when Godot exports a MultiMesh "
                        "under --headless; export with a display",
                        names.size(), names[0]));
    }
    even_out_lights(level_);
    return std::move(level_);
  }

 private:
  [[nodiscard]] std::optional<Role> pattern_role(const std::string& name) const {
    for (const auto& [role, patterns] : options_.roles) {
      if (matches_any(patterns, name)) return role;
    }
    return std::nullopt;
  }

  /// What a node inherits, with what it says of itself laid over that.
  [[nodiscard]] Standing standing_of(size_t index, const std::optional<Role>& own,
                                     const EngineRule& rule) const {
    const SceneNode& node = nodes_[index];
    Standing standing = node.parent ? standings_[*node.parent] : Standing();
    standing.path += "/" + node.name;
    if (!node.kind.empty()) standing.kind = node.kind;
    if (node.body != Body::none) standing.loose = node.body == Body::loose;
    if (own) {
      standing.declared = own;
      standing.why_ignored = "its role is 'ignore'";
      standing.of_a_character = false;
    } else if (rule.whole_subtree) {
      standing.declared = rule.role;
      standing.why_ignored = rule.why;
    } else if (characters_[index] != Character::none && standing.declared != Role::ignore) {
      standing.declared = Role::ignore;
      standing.why_ignored = "a character is no part of the level";
      standing.of_a_character = true;
      standing.of_the_player = characters_[index] == Character::player;
    }
    return standing;
  }

  void add_node(size_t index) {
    const SceneNode& node = nodes_[index];
    const Mat4 level_from_node = level_.space.level_from_file() * node.file_from_node;
    const Box box = node.mesh ? transformed(level_from_node, node.mesh->bounds()) : Box();
    const EngineRule rule =
        names_tell_ && !is_as_played_ ? engine_rule(node.name, node.mesh_name) : EngineRule();
    const auto own = node.role ? node.role : pattern_role(node.name);
    auto usual =
        names_tell_ ? usual_role(node.name, box.empty() ? Vec3(0) : box.size()) : std::nullopt;
    const bool is_surely_drawn = is_as_played_ && node.mesh && !node.hidden;
    if (is_as_played_ && node.mesh && usual == Role::collision) usual.reset();
    Standing standing = standing_of(index, own, rule);
    // A physics body is often the parent of what is drawn, so its name is not handed down.
    if (usual && usual != Role::collision && usual != Role::water && usual != Role::sky)
      standing.usual = usual;
    const Source source{node.file.empty() ? level_.file : node.file, node.line, 0, standing.path};
    if (names_tell_ && standing.declared != Role::ignore)
      note_feature(node, own, box, has_children_[index], source, standing.meaning, level_);
    standings_.push_back(standing);

    std::optional<Role> role =
        own || standing.declared == Role::ignore || !rule.role ? standing.declared : rule.role;
    if (!role && !is_surely_drawn && !has_children_[index] && is_spawn_name(node.name) &&
        (box.empty() || glm::length(box.size()) < 3))
      role = Role::start;
    const bool is_settled = role.has_value();
    if (!role) role = usual ? usual : standing.usual;
    if (role == Role::collision && !standing.declared && standing.usual == Role::blocker)
      role = Role::blocker;
    Part part{.name = node.part_name.empty() ? node.name : node.part_name,
              .kind = standing.kind,
              .role = role.value_or(Role::structure),
              .source = source,
              .solid = rule.solid,
              .loose = standing.loose,
              .gives_way = node.gives_way || standing.meaning.gives_way()};
    if (role && role == standing.declared)
      part.basis = Basis::declared;
    else if (is_settled || usual || part.role != Role::structure)
      part.basis = Basis::convention;
    if (node.earlier_role && !standing.declared)
      std::tie(part.role, part.basis) = *node.earlier_role;

    if (is_surely_drawn && !is_settled && part.role == Role::blocker) part.role = Role::structure;

    if (part.role == Role::ignore) {
      leave_out(node, standing, rule.role == Role::ignore && !own ? rule.why : standing.why_ignored,
                level_from_node);
      return;
    }
    if (standing.meaning.hides(box) && !is_surely_drawn)
      return level_.omit("meshes", "a kill volume is not drawn");
    if (part.role == Role::start)
      add_start(node, source, box.empty() ? Vec3(level_from_node[3]) : foot_of(box),
                standing.declared.has_value());
    if (rule.role == Role::collision && !node.mesh && !node.collider && !has_children_[index])
      level_.omit("physics shapes", "a node named as a collider has no mesh");
    const bool of_a_door =
        standing.declared == Role::door || standing.usual == Role::door || node.kind == "door";
    if (part.role == Role::collision && of_a_door) part.kind = "door";
    const size_t first_part = level_.parts.size();
    if (node.mesh && part.role != Role::start)
      add_meshes(node, part, level_from_node, own || (is_settled && !part.drawn()), rule.convex);
    if (node.collider) {
      part.kind = of_a_door ? "door" : "";
      if (node.mesh) part.name += "/shape";
      if (!names_tell_ && first_part < level_.parts.size()) part.owner = first_part;
      add_part(as_collider(part), *node.collider, level_from_node);
    }
    add_camera_and_light(node, level_from_node, level_);
  }

  void leave_out(const SceneNode& node, const Standing& standing, const std::string& why,
                 const Mat4& level_from_node) {
    level_.omit("meshes", why, node.mesh ? 1 : 0);
    level_.omit("physics shapes", why, node.collider ? 1 : 0);
    if (!standing.of_a_character) {
      level_.omit("cameras and lights", why, node.camera || node.light ? 1 : 0);
      return;
    }
    add_camera_and_light(node, level_from_node, level_);
    if (standing.of_the_player && node.collider && !player_foot_)
      player_foot_ = foot_of(transformed(level_from_node, node.collider->bounds()));
  }

  void add_start(const SceneNode& node, const Source& source, const Vec3& position, bool declared) {
    if (node.mesh) level_.omit("meshes", "a start's marker");
    // A reader that says what each thing is has listed its spawns already.
    if (names_tell_) level_.features.push_back({Feature::Kind::start, node.name, source, position});
    if (!level_.start || (declared && !start_is_declared_)) level_.start = position;
    start_is_declared_ = start_is_declared_ || declared;
  }

  /// The role that a material gives its faces in `part`, and what that rests on.
  [[nodiscard]] std::pair<Role, Basis> role_by_material(const Part& part, MaterialId id) const {
    const auto& [declared, as_a_tool] = material_roles_[id];
    if (declared) return {*declared, Basis::declared};
    if (as_a_tool && names_tell_ && part.basis != Basis::declared && part.role != Role::prop)
      return {*as_a_tool, Basis::convention};
    return {part.role, part.basis};
  }

  /// The parts for each role of the node's materials or, if its own is `fixed`, for that.
  void add_meshes(const SceneNode& node, const Part& part, const Mat4& level_from_node, bool fixed,
                  bool convex) {
    const Mesh& mesh = *node.mesh;
    const auto role_of = [&](size_t i) {
      return fixed ? part.role : role_by_material(part, mesh.materials[i]).first;
    };
    std::map<Role, MaterialId> roles;
    for (size_t i = 0; i < mesh.size(); ++i) roles.try_emplace(role_of(i), mesh.materials[i]);
    for (const auto& [role, material] : roles) {
      if (role == Role::ignore || role == Role::start) {
        level_.omit("meshes", "its material's role is '" + name_of(role) + "'");
        continue;
      }
      const Mesh piece = roles.size() > 1
                             ? mesh.subset([&, own = role](size_t i) { return role_of(i) == own; })
                             : Mesh();
      Part own = part;
      if (!fixed) std::tie(own.role, own.basis) = role_by_material(part, material);
      if (role != part.role && roles.size() > 1) own.name += "/" + level_.materials[material].name;
      // What is hidden still collides, or marks an opening.
      if (node.hidden && (own.drawn() || role == Role::sky)) {
        if (names_hidden_)
          hidden_.push_back(own.name);
        else
          level_.omit("meshes", "marked as not visible");
        if (!own.collides()) continue;
        own = as_collider(own);
      }
      add_instances(node, own, roles.size() > 1 ? piece : mesh, level_from_node, convex);
      if (own.drawn() && !is_as_played_ && role == roles.begin()->first) note_places(node);
    }
  }

  void add_instances(const SceneNode& node, Part part, const Mesh& mesh,
                     const Mat4& level_from_node, bool convex) {
    const std::optional<Mesh> hull = convex && part.collides() ? convex_hull(mesh) : std::nullopt;
    Part collider = as_collider(part);
    if (part.drawn()) collider.name += "/shape";
    if (hull) part.solid = false;
    for (const Mat4& instance : instances_of(node)) {
      if (!hull || part.drawn()) add_part(part, mesh, level_from_node * instance);
      if (hull) add_part(collider, *hull, level_from_node * instance);
    }
  }

  void note_places(const SceneNode& node) {
    const size_t mesh =
        mesh_numbers_.try_emplace(node.mesh.get(), mesh_numbers_.size()).first->second;
    for (const Mat4& instance : instances_of(node)) {
      const Mat4 place = node.file_from_node * instance;
      places_[{mesh, stable_hash({reinterpret_cast<const char*>(&place), sizeof place})}].push_back(
          node.name);
    }
  }

  void add_part(Part part, const Mesh& mesh, const Mat4& level_from_mesh) {
    if (const int uses = ++name_uses_[part.name]; uses > 1) part.name += "#" + std::to_string(uses);
    part.mesh = mesh;
    part.mesh.transform(level_from_mesh);
    check_positions(part);
    if (part.role == Role::structure) note_vertex_rounding(mesh, level_from_mesh, level_);
    if (part.role == Role::water && names_tell_ &&
        standings_.back().meaning.kind != Feature::Kind::water) {
      const Box box = part.mesh.bounds();
      level_.features.push_back({.kind = Feature::Kind::water,
                                 .name = part.name,
                                 .source = part.source,
                                 .position = box.centre(),
                                 .bounds = box,
                                 .is_open_ended = true,
                                 .basis = part.basis});
    }
    level_.parts.push_back(std::move(part));
  }

  std::vector<SceneNode> nodes_;
  Level level_;
  const ImportOptions& options_;
  bool names_tell_;
  bool is_as_played_;
  bool names_hidden_;
  std::vector<std::string> hidden_;
  /// By a pattern in snag.toml, and as a brush editor's tool.
  std::vector<std::pair<std::optional<Role>, std::optional<Role>>> material_roles_;
  std::vector<Character> characters_ = find_characters(nodes_);
  std::optional<Vec3> player_foot_;
  std::vector<bool> has_children_;
  std::vector<Standing> standings_;
  std::map<std::string, int> name_uses_;
  std::map<const Mesh*, size_t> mesh_numbers_;
  std::map<std::pair<size_t, uint64_t>, std::vector<std::string>> places_;

  bool start_is_declared_ = false;
};

}  // namespace

void omit_by_name(Level& level, const std::string& what, const std::string& why,
                  const std::vector<std::string>& names) {
  constexpr size_t most_names = 20;
  level.omit(what, fmt::format("{} ({})", why, listed(names, "and", most_names)), names.size());
}

Level import_level(const Path& path, const ImportOptions& options) {
  const Reader* reader = reader_for(path);
  if (reader == nullptr)
    throw InputError({path.string()}, fmt::format("expected a .plan.toml, {} file",
                                                  listed(level_extensions(), "or")));
  const NamedFiles files(options.project.empty() ? path.parent_path() : options.project);
  try {
    return Assembler(
               reader->play != nullptr ? reader->play(path, options) : reader->read(path, files),
               path, *reader, options)
        .assemble();
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(path.string() + ":")) throw;
    throw InputError({path.string()}, error.what());
  }
}

}  // namespace snag
