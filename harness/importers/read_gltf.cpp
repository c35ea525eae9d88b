#include <glm/gtc/quaternion.hpp>

#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/importers/gltf_file.hpp"

namespace snag {
namespace gltf {
namespace {

constexpr int deepest_node = 1000;

Mat4 compose(const Vec3& translation, const glm::dquat& rotation, const Vec3& scale) {
  return glm::scale(placement(translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
}

Mat4 local_matrix(const tinygltf::Node& node) {
  const auto numbers = [&](const std::vector<double>& given, const std::vector<double>& absent) {
    if (!given.empty() && given.size() != absent.size())
      throw InputError(fmt::format("the transform of node '{}' has the wrong length", node.name));
    return given.empty() ? absent : given;
  };
  if (!node.matrix.empty()) {
    const auto values = numbers(node.matrix, std::vector<double>(16));
    Mat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = values[i];
    return matrix;
  }
  const auto t = numbers(node.translation, {0, 0, 0});
  const auto r = numbers(node.rotation, {0, 0, 0, 1});
  const auto s = numbers(node.scale, {1, 1, 1});
  return compose({t[0], t[1], t[2]}, {r[3], r[0], r[1], r[2]}, {s[0], s[1], s[2]});
}

/// A capsule's `height_m` is from tip to tip, as Godot writes it.
Mesh make_capsule(double radius_m, double height_m, MaterialId material) {
  std::vector<Vec2> profile;
  for (int i = -4; i <= 4; ++i) {
    const Vec2 point = heading(i * pi / 8) * radius_m;
    const double shift_m = std::max(0.0, height_m / 2 - radius_m);
    if (i <= 0) profile.emplace_back(point.x, point.y - shift_m);
    if (i >= 0) profile.emplace_back(point.x, point.y + shift_m);
  }
  return make_lathe(profile, 16, material);
}

class Reader {
 public:
  Reader(const Path& path, const Path& project)
      : file_(load(path, project, graph_.level)), visited_(file_.model.nodes.size()) {
    read_materials(file_, graph_.level);
    plain_ = graph_.level.materials.size();
    graph_.level.materials.push_back({.name = "default"});
  }

  SceneGraph read() {
    const tinygltf::Model& model = file_.model;
    if (model.scenes.empty()) {
      std::vector<bool> is_child(model.nodes.size());
      for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children)
          is_child[&item(model.nodes, child, "node") - model.nodes.data()] = true;
      }
      for (size_t i = 0; i < model.nodes.size(); ++i) {
        if (!is_child[i]) visit(static_cast<int>(i), std::nullopt, 0, false);
      }
    } else {
      const tinygltf::Scene& scene = item(model.scenes, std::max(model.defaultScene, 0), "scene");
      for (const int root : scene.nodes) visit(root, std::nullopt, 0, false);
      graph_.level.omit("scenes", "only the default scene is checked", model.scenes.size() - 1);
      read_kinds(find(scene.extras, {"snag_kinds"}));
      if (const auto& walked = find(scene.extras, {"snag_walked"}); walked.IsBool())
        graph_.level.walked = walked.Get<bool>();
    }
    for (size_t i = 0; i < model.nodes.size(); ++i) {
      if (!visited_[i] && model.nodes[i].mesh >= 0) graph_.level.omit("meshes", "not in the scene");
    }
    return std::move(graph_);
  }

 private:
  void visit(int index, std::optional<size_t> parent, int depth, bool hidden) {
    const tinygltf::Node& from = item(file_.model.nodes, index, "node");
    if (visited_[index])
      throw InputError(
          fmt::format("node {} is its own ancestor, or has two parents: a cycle", index));
    if (depth > deepest_node)
      throw InputError(fmt::format("nodes are nested over {} deep", deepest_node));
    visited_[index] = true;
    const tinygltf::Value& visible = find(from.extensions, "KHR_node_visibility", {"visible"});
    hidden = hidden || (visible.IsBool() && !visible.Get<bool>());
    const size_t own = graph_.nodes.size();
    graph_.nodes.push_back(node_of(from, index, parent, hidden));
    for (const int child : from.children) visit(child, own, depth + 1, hidden);
  }

  SceneNode node_of(const tinygltf::Node& from, int index, std::optional<size_t> parent,
                    bool hidden) {
    SceneNode node{.name = from.name,
                   .parent = parent,
                   .file_from_node = (parent ? graph_.nodes[*parent].file_from_node : Mat4(1)) *
                                     local_matrix(from)};
    if (node.name.empty() && from.mesh >= 0) node.name = file_.model.meshes[from.mesh].name;
    if (node.name.empty()) node.name = "node " + std::to_string(index);
    if (from.mesh >= 0 && hidden) graph_.level.omit("meshes", "marked as not visible");
    if (from.mesh >= 0 && !hidden) {
      node.mesh = mesh(from.mesh);
      node.instances = instances(find(from.extensions, "EXT_mesh_gpu_instancing", {"attributes"}));
    }
    node.collider = collider(from.extensions);
    node.kind = find(from.extras, {"snag_kind"}).Get<std::string>();
    if (from.extras.Has("snag_role")) {
      const std::string name = find(from.extras, {"snag_role"}).Get<std::string>();
      const auto role = std::ranges::find(role_names, name);
      if (role == role_names.end())
        throw InputError(fmt::format("node '{}' has the unknown role '{}'; {}", node.name, name,
                                     suggestion(name, role_names)));
      node.role = static_cast<Role>(role - role_names.begin());
    }
    if (from.camera >= 0) node.camera = camera(item(file_.model.cameras, from.camera, "camera"));
    if (const int id = index_of(find(from.extensions, "KHR_lights_punctual", {"light"})); id >= 0)
      node.light = light(item(file_.model.lights, id, "light"));
    return node;
  }

  std::shared_ptr<const Mesh> mesh(int index) {
    auto& mesh = meshes_[index];
    if (!mesh) mesh = std::make_shared<Mesh>(read_mesh(file_, index, plain_, graph_.level));
    return mesh;
  }

  [[nodiscard]] std::vector<Mat4> instances(const tinygltf::Value& attributes) const {
    const auto read = [&](const char* name, int components) {
      return attributes.Has(name)
                 ? read_accessor<float>(file_, index_of(attributes.Get(name)), components)
                 : std::vector<float>();
    };
    const auto t = read("TRANSLATION", 3);
    const auto r = read("ROTATION", 4);
    const auto s = read("SCALE", 3);
    std::vector<Mat4> matrices;
    for (size_t i = 0; i < std::max({t.size() / 3, r.size() / 4, s.size() / 3}); ++i)
      matrices.push_back(
          compose(3 * i < t.size() ? Vec3(t[3 * i], t[3 * i + 1], t[3 * i + 2]) : Vec3(0),
                  4 * i < r.size() ? glm::dquat(r[4 * i + 3], r[4 * i], r[4 * i + 1], r[4 * i + 2])
                                   : glm::dquat(1, 0, 0, 0),
                  3 * i < s.size() ? Vec3(s[3 * i], s[3 * i + 1], s[3 * i + 2]) : Vec3(1)));
    return matrices;
  }

  std::shared_ptr<const Mesh> collider(const tinygltf::ExtensionMap& extensions) {
    if (find(extensions, "OMI_physics_body", {"trigger"}).IsObject())
      graph_.level.omit("physics shapes", "a trigger is not solid");
    int index = index_of(find(extensions, "OMI_physics_body", {"collider", "shape"}));
    if (index < 0) index = index_of(find(extensions, "OMI_physics_shape", {"shape"}));
    if (index < 0) return nullptr;
    const tinygltf::Value& shapes = find(file_.model.extensions, "OMI_physics_shape", {"shapes"});
    if (static_cast<size_t>(index) >= shapes.ArrayLen())
      throw InputError(fmt::format("there is no physics shape {}", index));
    const std::string type = find(shapes.Get(index), {"type"}).Get<std::string>();
    const auto field = [&](const char* key) -> const auto& {
      return find(shapes.Get(index), {type.c_str(), key});
    };
    const double radius_m = number_or(
        field("radius"),
        std::max(number_or(field("radiusTop"), 0.5), number_or(field("radiusBottom"), 0)));
    const double height_m = number_or(field("height"), 2);
    if (type == "box") {
      const Vec3 half = Vec3(number_at(field("size"), 0, 1), number_at(field("size"), 1, 1),
                             number_at(field("size"), 2, 1)) /
                        2.0;
      return std::make_shared<Mesh>(make_box({-half, half}, plain_));
    }
    if (type == "sphere" || type == "capsule")
      return std::make_shared<Mesh>(
          make_capsule(radius_m, type == "sphere" ? 0 : height_m, plain_));
    if (type == "cylinder")
      return std::make_shared<Mesh>(make_lathe({{0, -height_m / 2},
                                                {radius_m, -height_m / 2},
                                                {radius_m, height_m / 2},
                                                {0, height_m / 2}},
                                               16, plain_));
    if (field("mesh").IsNumber()) return mesh(index_of(field("mesh")));
    graph_.level.omit("physics shapes", fmt::format("the type '{}' is not supported", type));
    return nullptr;
  }

  static Camera camera(const tinygltf::Camera& from) {
    if (from.type == "orthographic")
      return {.half_height_m = std::max(1e-3, std::abs(from.orthographic.ymag))};
    return {.fov_y = std::clamp(from.perspective.yfov, radians(1), radians(160))};
  }

  static Light light(const tinygltf::Light& from) {
    return {.colour = (from.color.size() == 3 ? Vec3(from.color[0], from.color[1], from.color[2])
                                              : Vec3(1)) *
                      from.intensity,
            .direction = from.type == "directional" ? std::optional(-up) : std::nullopt};
  }

  void read_kinds(const tinygltf::Value& kinds) {
    for (const std::string& kind : kinds.Keys()) {
      const auto how = std::ranges::find(footing_names, kinds.Get(kind).Get<std::string>());
      graph_.level.kinds.footings[kind] = static_cast<Footing>(how - footing_names.begin());
    }
  }

  SceneGraph graph_;
  File file_;
  std::vector<bool> visited_;
  MaterialId plain_;
  std::map<int, std::shared_ptr<const Mesh>> meshes_;
};

}  // namespace
}  // namespace gltf

SceneGraph read_gltf(const Path& path, const Path& project) {
  return gltf::Reader(path, project).read();
}

}  // namespace snag
