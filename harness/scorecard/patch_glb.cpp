#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "harness/scorecard/patch.hpp"

namespace snag::scorecard {
namespace {

using Json = nlohmann::json;

enum : int { unsigned_int = 5125, single = 5126 };

template <typename T>
T value_in(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

template <typename T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

Mat4 own_matrix(const Json& node) {
  if (node.contains("matrix"))
    return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
  const auto t = node.value("translation", std::array{0.0, 0.0, 0.0});
  const auto r = node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0});
  const auto s = node.value("scale", std::array{1.0, 1.0, 1.0});
  return glm::scale(placement({t[0], t[1], t[2]}) *
                        glm::mat4_cast(glm::normalize(glm::dquat(r[3], r[0], r[1], r[2]))),
                    {s[0], s[1], s[2]});
}

/// A binary glTF of uncompressed triangle lists, which only ever grows.
class Glb {
 public:
  explicit Glb(const std::string& bytes) {
    const size_t length = value_in<uint32_t>(bytes.substr(12, 4));
    root_ = Json::parse(bytes.substr(20, length));
    binary_ = bytes.substr(28 + length);
  }

  void make(const Edit& edit) {
    if (!edit.added.empty()) return add_node(edit);
    const Json roots = root_.at("scenes").at(root_.value("scene", 0)).at("nodes");
    if (std::ranges::none_of(roots, [&](size_t root) { return make(edit, root, "", Mat4(1)); }))
      throw InputError("it has no such triangle or node: " + edit.node);
  }

  std::string finish() {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    root_["buffers"][0]["byteLength"] = binary_.size();
    std::string json = root_.dump();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](size_t value) { return bytes_of(static_cast<uint32_t>(value)); };
    return "glTF" + word(2) + word(28 + json.size() + binary_.size()) + word(json.size()) + "JSON" +
           json + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
  }

 private:
  void add_node(const Edit& edit) {
    std::string bytes;
    Box box;
    for (const Triangle& triangle : edit.added) {
      for (const glm::vec3 corner : triangle.corners) {
        bytes += bytes_of(corner);
        box.add(corner);
      }
    }
    Json primitive;
    primitive["attributes"]["POSITION"] = add_accessor({{"componentType", single},
                                                        {"type", "VEC3"},
                                                        {"count", 3 * edit.added.size()},
                                                        {"min", {box.min.x, box.min.y, box.min.z}},
                                                        {"max", {box.max.x, box.max.y, box.max.z}}},
                                                       bytes);
    if (!edit.bare && !dressing_) {
      dressing_ = root_["materials"].size();
      root_["materials"].push_back({{"name", "dressing"}});
    }
    if (!edit.bare) primitive["material"] = *dressing_;
    root_["scenes"][root_.value("scene", 0)]["nodes"].push_back(root_["nodes"].size());
    root_["nodes"].push_back({{"name", edit.node}, {"mesh", root_["meshes"].size()}});
    root_["meshes"].push_back({{"primitives", Json::array({primitive})}});
  }

  /// Makes the edit in this node or one below it. A node without a name answers to any.
  bool make(const Edit& edit, size_t index, std::string path, const Mat4& file_from_parent) {
    Json& node = root_["nodes"].at(index);
    const std::string rest = edit.node.substr(path.size());
    path += node.value("name", "").empty() ? rest.substr(0, rest.find('/', 1))
                                           : "/" + node["name"].get<std::string>();
    if (!edit.node.starts_with(path)) return false;
    const Mat4 file_from_node = file_from_parent * own_matrix(node);
    if (path != edit.node)
      return std::ranges::any_of(node.value("children", Json::array()), [&](size_t child) {
        return make(edit, child, path, file_from_node);
      });
    if (edit.face) return node.contains("mesh") && replace_face(edit, node, file_from_node);
    const Vec3 to =
        Vec3(own_matrix(node)[3]) + glm::inverse(glm::dmat3(file_from_parent)) * (up * edit.lift);
    for (int axis = 0; axis < 3; ++axis)
      (node.contains("matrix") ? node["matrix"][12 + axis] : node["translation"][axis]) = to[axis];
    return true;
  }

  /// The node gets a mesh of its own, as other nodes and colliders may share the one that it has.
  bool replace_face(const Edit& edit, Json& node, const Mat4& file_from_node) {
    Json mesh = root_["meshes"].at(node["mesh"].get<size_t>());
    Json& primitives = mesh["primitives"];
    for (size_t p = 0; p < primitives.size(); ++p) {
      const Json primitive = primitives[p];
      const auto positions = elements(primitive["attributes"]["POSITION"]);
      std::vector<uint32_t> indices(primitive.contains("indices") ? 0 : positions.size());
      std::iota(indices.begin(), indices.end(), 0U);
      if (primitive.contains("indices")) {
        for (const auto bytes : elements(primitive["indices"]))
          indices.push_back(value_in<uint32_t>(bytes));
      }
      for (auto first = indices.begin(); indices.end() - first >= 3; first += 3) {
        Triangle own;
        Triangle placed;
        for (int i = 0; i < 3; ++i) {
          own.corners[i] = value_in<glm::vec3>(positions.at(first[i]));
          placed.corners[i] = transformed(file_from_node, own[i]);
        }
        const auto corners = replacement_for(edit, placed, glm::determinant(file_from_node) < 0);
        if (!corners) continue;
        if (!corners->empty())
          primitives.push_back(lone_triangle(primitive, {first[0], first[1], first[2]}, own,
                                             *corners, edit.uv_scale));
        indices.erase(first, first + 3);
        if (indices.empty())
          primitives.erase(p);
        else
          primitives[p]["indices"] = add_accessor(
              {{"componentType", unsigned_int}, {"type", "SCALAR"}, {"count", indices.size()}},
              {reinterpret_cast<const char*>(indices.data()), 4 * indices.size()});
        node["mesh"] = root_["meshes"].size();
        root_["meshes"].push_back(mesh);
        return true;
      }
    }
    return false;
  }

  Json lone_triangle(Json primitive, const glm::uvec3& vertices, const Triangle& old,
                     const std::vector<Corner>& corners, const glm::vec2& uv_scale) {
    primitive.erase("indices");
    primitive.erase("targets");
    for (const auto& [name, index] : primitive["attributes"].items()) {
      const Json from = root_["accessors"].at(index.get<size_t>());
      Json accessor = {{"componentType", from["componentType"]},
                       {"type", from["type"]},
                       {"normalized", from.value("normalized", false)},
                       {"count", 3}};
      const auto values = elements(index);
      std::string bytes;
      Box box;
      for (const Corner& corner : corners) {
        const glm::vec3 point = corner.on(old);
        bytes += name == "POSITION" ? bytes_of(point)
                                    : std::string(values.at(vertices[corner.nearest()]));
        box.add(point);
      }
      if (name == "TEXCOORD_0" && uv_scale != glm::vec2(1)) {
        if (from["componentType"] != single)
          throw InputError("its texture coordinates are not floats");
        auto uvs = value_in<std::array<glm::vec2, 3>>(bytes);
        const glm::vec2 middle = (uvs[0] + uvs[1] + uvs[2]) / 3.0F;
        for (glm::vec2& uv : uvs) uv = middle + (uv - middle) * uv_scale;
        bytes = bytes_of(uvs);
      }
      if (name == "POSITION")
        accessor.update({{"min", {box.min.x, box.min.y, box.min.z}},
                         {"max", {box.max.x, box.max.y, box.max.z}}});
      index = add_accessor(accessor, bytes);
    }
    return primitive;
  }

  /// The bytes of each element of an accessor. They last until another is added.
  [[nodiscard]] std::vector<std::string_view> elements(size_t index) const {
    const Json& accessor = root_["accessors"].at(index);
    const Json& view = root_["bufferViews"].at(accessor.at("bufferView").get<size_t>());
    const int component = accessor.at("componentType");
    const std::string type = accessor.at("type");
    const size_t size =
        (type == "SCALAR" ? 1 : type.back() - '0') *
        (component == single ? 4 : 1U << static_cast<unsigned>(component - 5120) / 2);
    const size_t begin = view.value("byteOffset", 0U) + accessor.value("byteOffset", 0U);
    const size_t stride = view.value("byteStride", size);
    std::vector<std::string_view> result(accessor.at("count").get<size_t>());
    for (size_t i = 0; i < result.size(); ++i)
      result[i] = std::string_view(binary_).substr(begin + i * stride, size);
    return result;
  }

  size_t add_accessor(Json accessor, std::string_view bytes) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    accessor["bufferView"] = root_["bufferViews"].size();
    root_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
    binary_ += bytes;
    root_["accessors"].push_back(accessor);
    return root_["accessors"].size() - 1;
  }

  Json root_;
  std::string binary_;
  std::optional<size_t> dressing_;  ///< The material of what is added.
};

}  // namespace

std::string patched_glb(const std::string& bytes, const std::vector<Edit>& edits) {
  Glb glb(bytes);
  for (const Edit& edit : edits) glb.make(edit);
  return glb.finish();
}

}  // namespace snag::scorecard
