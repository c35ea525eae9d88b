#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "harness/core/text.hpp"
#include "harness/importers/gltf_physics.hpp"

namespace snag {
namespace gltf {
namespace {

constexpr int deepest_node = 1000;

Mat4 compose(const Vec3& translation, const glm::dquat& rotation, const Vec3& scale) {
  return glm::scale(placement(translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
}

}  // namespace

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

namespace {

class Reader {
 public:
  Reader(const std::string& bytes, const Path& path, const NamedFiles& files)
      : file_(load(bytes, path, files, graph_.level)),
        places_(file_.model.nodes.size()),
        layings_(read_materials(file_, graph_.level)),
        physics_(
            file_, [this](int index) { return mesh(index); }, layings_.size() - 1, graph_.level) {}

  SceneGraph read() {
    const tinygltf::Model& model = file_.model;
    if (model.scenes.empty()) {
      std::vector<bool> is_child(model.nodes.size());
      for (const tinygltf::Node& node : model.nodes) {
        for (const int child : node.children)
          is_child[&item(model.nodes, child, "node") - model.nodes.data()] = true;
      }
      for (size_t i = 0; i < model.nodes.size(); ++i) {
        if (!is_child[i]) visit(static_cast<int>(i), std::nullopt, 0);
      }
    } else {
      const tinygltf::Scene& scene = item(model.scenes, std::max(model.defaultScene, 0), "scene");
      for (const int root : scene.nodes) visit(root, std::nullopt, 0);
      graph_.level.omit("scenes", "only the default scene is checked", model.scenes.size() - 1);
      read_kinds(find(scene.extras, {"snag_kinds"}));
      if (const auto& walked = find(scene.extras, {"snag_walked"}); walked.IsBool())
        graph_.level.walked = walked.Get<bool>();
    }
    for (size_t i = 0; i < model.nodes.size(); ++i) {
      if (model.nodes[i].mesh < 0) continue;
      if (const auto& place = places_[i]; place && model.nodes[i].skin >= 0)
        pose(model.nodes[i], graph_.nodes[place->node]);
      if (!places_[i] && !physics_.has_used(static_cast<int>(i)))
        graph_.level.omit("meshes", "not in the scene");
    }
    return std::move(graph_);
  }

 private:
  /// Where a node of the file went.
  struct Place {
    size_t node;
    Mat4 file_from_node;
  };

  void visit(int index, std::optional<int> parent, int depth) {
    const tinygltf::Node& from = item(file_.model.nodes, index, "node");
    if (places_[index])
      throw InputError(
          fmt::format("node {} is its own ancestor, or has two parents: a cycle", index));
    if (depth > deepest_node)
      throw InputError(fmt::format("nodes are nested over {} deep", deepest_node));
    SceneNode node =
        node_of(from, index, parent ? std::optional(places_[*parent]->node) : std::nullopt);
    physics_.read(from, parent ? &file_.model.nodes[*parent] : nullptr, node);
    places_[index] = {graph_.nodes.size(), node.file_from_node};
    graph_.nodes.push_back(std::move(node));
    for (const int child : from.children) visit(child, index, depth + 1);
  }

  SceneNode node_of(const tinygltf::Node& from, int index, std::optional<size_t> parent) {
    SceneNode node{.name = from.name,
                   .parent = parent,
                   .file_from_node = (parent ? graph_.nodes[*parent].file_from_node : Mat4(1)) *
                                     local_matrix(from)};
    if (node.name.empty() && from.mesh >= 0) node.name = file_.model.meshes[from.mesh].name;
    if (node.name.empty()) node.name = "node " + std::to_string(index);
    const tinygltf::Value& visible = find(from.extensions, "KHR_node_visibility", {"visible"});
    node.hidden =
        (parent && graph_.nodes[*parent].hidden) || (visible.IsBool() && !is_true(visible));
    if (from.mesh >= 0) {
      node.mesh_name = file_.model.meshes[from.mesh].name;
      node.skinned = from.skin >= 0;
      if (!node.skinned) node.mesh = mesh(from.mesh);
      node.instances = instances(find(from.extensions, "EXT_mesh_gpu_instancing", {"attributes"}));
    }
    node.kind = find(from.extras, {"snag_kind"}).Get<std::string>();
    node.role = role_in(from, "snag_role", node.name);
    node.target = find(from.extras, {"snag_target"}).Get<std::string>();
    if (const auto role = role_in(from, "snag_guessed_role", node.name))
      node.earlier_role = {*role, Basis::guessed};
    if (const auto role = role_in(from, "snag_usual_role", node.name))
      node.earlier_role = {*role, Basis::convention};
    if (from.camera >= 0) node.camera = camera(item(file_.model.cameras, from.camera, "camera"));
    if (const int id = index_of(find(from.extensions, "KHR_lights_punctual", {"light"})); id >= 0)
      node.light = light(item(file_.model.lights, id, "light"));
    return node;
  }

  std::shared_ptr<const Mesh> mesh(int index) {
    auto& mesh = meshes_[index];
    if (!mesh) mesh = std::make_shared<Mesh>(read_mesh(file_, index, layings_, graph_.level));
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

  /// A skinned mesh goes where its joints take it, whatever its own node says.
  void pose(const tinygltf::Node& from, SceneNode& node) {
    const tinygltf::Skin& skin = item(file_.model.skins, from.skin, "skin");
    const auto binds = skin.inverseBindMatrices < 0
                           ? std::vector<float>()
                           : read_accessor<float>(file_, skin.inverseBindMatrices, 16);
    std::vector<Mat4> joints;
    for (const int joint : skin.joints) {
      const auto& place = item(places_, joint, "node");
      const size_t at = 16 * joints.size();
      joints.push_back((place ? place->file_from_node : local_matrix(file_.model.nodes[joint])) *
                       (at < binds.size() ? Mat4(glm::make_mat4(&binds[at])) : Mat4(1)));
    }
    joints.emplace_back(1);
    // Vertices are single precision, so they are kept near the first joint.
    const Vec3 origin = joints[0][3];
    for (Mat4& joint : joints) joint = placement(-origin) * joint;
    node.file_from_node = placement(origin);
    node.mesh = std::make_shared<Mesh>(read_mesh(file_, from.mesh, layings_, graph_.level, joints));
    if ((posed_triangles_ += node.mesh->size()) > most_triangles)
      throw InputError("its skinned meshes have too many triangles");
  }

  static std::optional<Role> role_in(const tinygltf::Node& from, const char* key,
                                     const std::string& node_name) {
    if (!from.extras.Has(key)) return std::nullopt;
    const std::string name = text_of(from.extras.Get(key));
    const auto role = std::ranges::find(role_names, name);
    if (role == role_names.end())
      throw InputError(fmt::format("node '{}' has the unknown role '{}'; {}", node_name, name,
                                   suggestion(name, role_names)));
    return static_cast<Role>(role - role_names.begin());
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
  std::vector<std::optional<Place>> places_;
  std::vector<Laying> layings_;
  Physics physics_;
  size_t posed_triangles_ = 0;
  std::map<int, std::shared_ptr<const Mesh>> meshes_;
};

}  // namespace
}  // namespace gltf

SceneGraph read_gltf(const Path& path, const NamedFiles& files) {
  return read_gltf_bytes(read_file(path), path, files);
}

SceneGraph read_gltf_bytes(const std::string& bytes, const Path& path, const NamedFiles& files) {
  return gltf::Reader(bytes, path, files).read();
}

}  // namespace snag
