#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/importers/conventions.hpp"
#include "harness/importers/godot/assets.hpp"
#include "harness/importers/godot/engine.hpp"
#include "harness/importers/godot/meaning.hpp"

namespace snag {
namespace godot {
namespace {

Box bounds_of(const Mesh& mesh, const Mat4& matrix) {
  Box box;
  for (const glm::vec3& position : mesh.positions) box.add(transformed(matrix, position));
  return box;
}

Camera camera_of(const Variant& from) {
  Camera camera;
  const double share = from["keeps_width"].is_true() ? 1 / camera.aspect() : 1;
  camera.fov_y =
      2 * std::atan(share * std::tan(radians(std::min(from["fov"].number(), 160.0)) / 2));
  if (from["orthogonal"].is_true()) camera.half_height_m = share * from["size"].number() / 2;
  return camera;
}

/// Makes a graph of what census.gd wrote down. Its first nodes are the engine's, in their order.
class Grapher {
 public:
  Grapher(const Taken& taken, const Project& project, const ImportOptions& options)
      : taken_(taken),
        nodes_(taken.scene["nodes"].items),
        options_(options),
        placing_(nodes_, project),
        assets_(taken.scene, project, placing_, graph_.level),
        player_(find_player(nodes_)),
        mask_(options.play.mask.value_or(player_ && nodes_[*player_].has("mask")
                                             ? nodes_[*player_]["mask"].index()
                                             : likely_mask(nodes_))) {
    graph_.is_as_played = true;
    graph_.level.warnings = taken.warnings;
  }

  SceneGraph graph() {
    std::map<size_t, size_t> worlds;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      add_node(i);
      if (nodes_[i].has("mesh") || nodes_[i].has("layer"))
        worlds[nodes_[i]["world"].index()] += 1 + nodes_[i]["items"].items.size();
    }
    if (!worlds.empty())
      world_ =
          std::ranges::max_element(worlds, {}, [](const auto& one) { return one.second; })->first;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].has("at")) continue;
      if (nodes_[i]["world"].index() == world_)
        add_looks(i);
      else if (nodes_[i].has("mesh") || nodes_[i].has("layer"))
        leave_out(i, "nodes", "in a viewport with a world of its own");
    }
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].has("at") || nodes_[i]["world"].index() != world_) continue;
      add_collision(i);
      add_feature(i);
    }
    if (player_) add_player(*player_);
    for (SceneNode& node : graph_.nodes) {
      if (node.mesh && node.instances.size() <= 1)
        node.mesh = assets_.as_placed(
            node.mesh,
            node.file_from_node * (node.instances.empty() ? Mat4(1) : node.instances[0]));
    }
    for (const auto& [cause, paths] : left_out_)
      graph_.level.omit(cause.first, fmt::format("{}: {}", cause.second, listed(paths, "and", 4)),
                        paths.size());
    return std::move(graph_);
  }

 private:
  void leave_out(size_t i, const std::string& what, const std::string& why) {
    left_out_[{what, why}].push_back(paths_[i]);
  }

  void add_node(size_t i) {
    const Variant& from = nodes_[i];
    const Source source = placing_.of(i);
    SceneNode node{.name = from["name"].text, .file = source.file, .line = source.line};
    if (from["parent"].number() >= 0) node.parent = from["parent"].index();
    const int place = ++children_[node.parent];
    // The engine's own names count every node that it has ever made, so differ from run to run.
    if (node.name.starts_with('@'))
      node.name = fmt::format(
          "{}@{}",
          from.has("scene") ? Path(from["scene"].text).stem().string() : from["class"].text, place);
    paths_.push_back((node.parent ? paths_[*node.parent] : "") + "/" + node.name);
    if (node.parent && node.name.starts_with(from["class"].text) && !from.has("items")) {
      const SceneNode& parent = graph_.nodes[*node.parent];
      if (parent.parent)
        node.part_name =
            (parent.part_name.empty() ? parent.name : parent.part_name) + "/" + node.name;
    }
    node.file_from_node = from["at"].matrix();
    try {
      node.role = role_of(from, options_);
    } catch (const InputError& error) {
      throw InputError(source, error.what());
    }
    node.kind = from["snag_kind"].text;
    node.body = i == player_ ? Body::character : body_of(from);
    node.skinned = from.has("skinned");
    node.hidden = from.has("hidden");
    graph_.nodes.push_back(std::move(node));
  }

  /// A node of our own under node `parent`, and written where that is.
  SceneNode& add_child(size_t parent, std::string name, const Mat4& parent_from_child) {
    const SceneNode& above = graph_.nodes[parent];
    SceneNode child{
        .name = std::move(name), .parent = parent, .file = above.file, .line = above.line};
    child.file_from_node = above.file_from_node * parent_from_child;
    child.hidden = above.hidden;
    return graph_.nodes.emplace_back(std::move(child));
  }

  void add_looks(size_t i) {
    const Variant& from = nodes_[i];
    SceneNode& node = graph_.nodes[i];
    extent_.add(Vec3(node.file_from_node[3]));
    if (from.has("camera")) node.camera = camera_of(from["camera"]);
    if (from.has("light") && !node.hidden)
      node.light = {.colour = from["light"].vec3(),
                    .direction = from["class"].text == "DirectionalLight3D" ? std::optional(-up)
                                                                            : std::nullopt,
                    .shadows = from["shadows"].is_true()};
    if (from.has("untaken") && !node.hidden)
      leave_out(i, from["class"].text + " nodes", from["untaken"].text);
    if (from.has("overlaid")) leave_out(i, "passes", "a material overlay");
    if (from["class"].text == "SoftBody3D") leave_out(i, "physics shapes", "a soft body");
    if (from.has("distant")) return leave_out(i, "meshes", "shown only from afar");
    node.mesh = assets_.drawing(from);
    if (!node.mesh) return;
    if (from["class"].text == "Label3D") node.earlier_role = {Role::lettering, Basis::convention};
    if (from.has("copies")) add_copies(i);
    if (node.mesh) {
      const Box box = node.mesh->bounds();
      for (const Vec3& corner : {box.min, box.max})
        extent_.add(transformed(node.file_from_node, corner));
    }
  }

  void add_copies(size_t i) {
    const Variant& copies = nodes_[i]["copies"];
    const std::vector<double>& buffer = copies["buffer"].numbers;
    const size_t stride = copies["stride"].index();
    SceneNode& node = graph_.nodes[i];
    const size_t count =
        taken_.has_true_copies ? std::min(copies["count"].index(), buffer.size() / stride) : 0;
    for (size_t copy = 0; copy < count; ++copy) {
      Mat4 place(1);
      for (int n = 0; n < 12; ++n) place[n % 4][n / 4] = buffer[copy * stride + n];
      // A copy that is scaled to nothing is one that is not in use.
      if (glm::determinant(place) != 0) node.instances.push_back(place);
    }
    if (!node.instances.empty()) return;
    node.mesh.reset();
    leave_out(i, "MultiMeshes", "their copies have no places");
    if (!taken_.has_true_copies)
      graph_.level.warnings.push_back(
          fmt::format("the MultiMesh {} is left out: Godot forgets where a script puts its copies "
                      "unless it has a display; install Xvfb",
                      paths_[i]));
  }

  /// From the origin to past all that is drawn.
  [[nodiscard]] double reach_m() const {
    return 10 + glm::length(glm::max(glm::abs(extent_.min), glm::abs(extent_.max)));
  }

  /// Gives a shape to the node that holds it or, failing that, to a new one.
  void add_shape(size_t body, const Variant& shape, std::optional<size_t> holder) {
    const size_t number = shape["shape"].index();
    const std::string& type = assets_.class_of_shape(number);
    const Mat4 file_from_shape = graph_.nodes[body].file_from_node * shape["at"].matrix();
    const SharedMesh mesh = assets_.shape(number, file_from_shape, reach_m());
    if (!mesh)
      return leave_out(holder.value_or(body), "physics shapes",
                       fmt::format("a {} with no faces", type));
    const bool is_free = holder && !graph_.nodes[*holder].collider &&
                         nodes_[*holder]["class"].text == "CollisionShape3D";
    SceneNode& node =
        is_free ? graph_.nodes[*holder] : add_child(holder.value_or(body), "shape", Mat4(1));
    if (!is_free) node.part_name = graph_.nodes[*node.parent].name + "/shape";
    node.file_from_node = file_from_shape;
    node.collider = mesh;
    node.collider_is_round = type == "CapsuleShape3D" || type == "SphereShape3D";
    if (type == "WorldBoundaryShape3D") node.earlier_role = {Role::blocker, Basis::convention};
  }

  [[nodiscard]] std::optional<size_t> holder_of(size_t body, const Variant& shape) const {
    for (size_t i = body + 1;
         i < nodes_.size() && nodes_[i]["parent"].number() >= static_cast<double>(body); ++i) {
      if (nodes_[i]["parent"].index() == body && nodes_[i]["name"].text == shape["node"].text)
        return i;
    }
    return std::nullopt;
  }

  void add_collision(size_t i) {
    const Variant& from = nodes_[i];
    if (!from.has("layer")) return;
    const bool stops =
        (from["layer"].index() & mask_) != 0 || graph_.nodes[i].body == Body::character;
    if (!stops && (!from["shapes"].items.empty() || !from.has("shapes")))
      leave_out(i, "bodies", "on no layer that stops the player");
    if (stops && from.has("collides_as_drawn")) graph_.nodes[i].collider = assets_.drawing(from);
    for (const Variant& shape : from["shapes"].items) {
      const auto holder = stops ? holder_of(i, shape) : std::nullopt;
      if (stops && shape["disabled"].is_true())
        leave_out(holder.value_or(i), "physics shapes", "disabled");
      else if (stops)
        add_shape(i, shape, holder);
    }
    for (const Variant& item : from["items"].items) add_cells(i, item, stops);
  }

  void add_cells(size_t grid, const Variant& item, bool stops) {
    const SharedMesh mesh = assets_.drawing(item);
    const std::string kind = item["name"].text.empty() ? "cell" : item["name"].text;
    for (const Variant& cell : item["cells"].items) {
      std::string name = fmt::format("{}({})", kind, fmt::join(cell.items.at(0).numbers, ","));
      const Mat4 grid_from_cell = cell.items.at(1).matrix();
      const size_t own = graph_.nodes.size();
      add_child(grid, name, grid_from_cell).mesh = mesh;
      if (item["at"].matrix() != Mat4(1)) graph_.nodes[own].instances = {item["at"].matrix()};
      extent_.add(Vec3(graph_.nodes[own].file_from_node[3]));
      for (size_t n = 0; stops && n < item["shapes"].items.size(); ++n) {
        const Variant& shape = item["shapes"].items[n];
        const SharedMesh collider =
            assets_.shape(shape["shape"].index(), graph_.nodes[own].file_from_node, reach_m());
        if (!collider) {
          leave_out(grid, "physics shapes", fmt::format("one of the item '{}' has no faces", kind));
          continue;
        }
        SceneNode& node = add_child(own, "shape", shape["at"].matrix());
        node.part_name = name + "/shape";
        node.collider = collider;
      }
    }
  }

  /// Of the shapes of a body or an area that are in use, in the file's space.
  Box extent_of_shapes(size_t i, const Mat4& file_from_body) {
    Box box;
    for (const Variant& shape : nodes_[i]["shapes"].items) {
      const size_t number = shape["shape"].index();
      const SharedMesh mesh =
          shape["disabled"].is_true() ? nullptr : assets_.shape(number, file_from_body, reach_m());
      if (mesh) box.add(bounds_of(*mesh, file_from_body * shape["at"].matrix()));
    }
    return box;
  }

  void add_feature(size_t i) {
    const Variant& from = nodes_[i];
    SceneNode& node = graph_.nodes[i];
    if (!node.role) node.feature = kind_of_feature(from);
    node.target = from["snag_target"].text;
    for (const Variant& offset : from["travel"].items)
      node.travel.add(Vec3(offset.numbers.at(0), offset.numbers.at(1), offset.numbers.at(2)));
    if (!from.has("area")) return;
    node.is_area = true;
    node.volume = extent_of_shapes(i, node.file_from_node);
    leave_out(i, "areas", "not solid");
  }

  void add_player(size_t body) {
    const Mat4 file_from_body = graph_.nodes[body].file_from_node;
    Player& player = graph_.player.emplace();
    player.slope = std::clamp(nodes_[body]["slope"].number(player.slope), radians(1), radians(85));
    Vec3 foot = file_from_body[3];
    if (const Box box = extent_of_shapes(body, file_from_body); !box.empty()) {
      foot = at_height(on_ground(box.centre()), box.min.y);
      // As it would be if it faced along an axis.
      Mat4 scale(1);
      for (int axis = 0; axis < 3; ++axis)
        scale[axis][axis] = glm::length(Vec3(file_from_body[axis]));
      const Vec3 size = extent_of_shapes(body, scale).size();
      player.radius_m = std::clamp(std::min(size.x, size.z) / 2, 0.05, 5.0);
      player.height_m = std::clamp(size.y, 0.2, 6.0);
      player.step_m = std::min(player.step_m, player.height_m / 2);
    }
    SceneNode& start = add_child(body, "start", Mat4(1));
    start.file_from_node = placement(foot);
    start.role = Role::start;
  }

  const Taken& taken_;
  const std::vector<Variant>& nodes_;
  const ImportOptions& options_;
  SceneGraph graph_;
  Placing placing_;
  Assets assets_;
  std::optional<size_t> player_;
  uint32_t mask_;
  size_t world_ = 0;  ///< The one that holds most.
  Box extent_{Vec3(0), Vec3(0)};
  std::vector<std::string> paths_;
  std::map<std::optional<size_t>, int> children_;
  /// The paths of nodes, by what of them is left out and why.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> left_out_;
};

}  // namespace
}  // namespace godot

SceneGraph read_godot(const Path& path, const ImportOptions& options) {
  static std::unique_ptr<godot::Engine> kept;
  std::unique_ptr<godot::Engine> own;
  std::unique_ptr<godot::Engine>& engine = options.play.keeps_engine ? kept : own;
  if (!engine || engine->scene() != path)
    engine = std::make_unique<godot::Engine>(path, options.play);
  const godot::Taken& taken = engine->take(options.play.seed);
  return godot::Grapher(taken, engine->project(), options).graph();
}

}  // namespace snag
