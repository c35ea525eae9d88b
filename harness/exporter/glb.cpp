#include "harness/exporter/glb.hpp"

#include <glm/gtc/quaternion.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/geometry/shapes.hpp"
#include "harness/importers/readers.hpp"
#include "harness/level/cover.hpp"

namespace snag {
namespace {

using Json = nlohmann::json;

enum : int { unsigned_int = 5125, single = 5126, vertex_buffer = 34962, index_buffer = 34963 };

/// In the order of Basis. Only the last declares a role.
constexpr std::array role_keys{"snag_guessed_role", "snag_usual_role", "snag_role"};

std::vector<glm::vec4> colours_with_alpha(const Mesh& mesh) {
  std::vector<glm::vec4> colours;
  for (size_t i = 0; i < mesh.alphas.size(); ++i)
    colours.emplace_back(mesh.colours.empty() ? glm::vec3(1) : mesh.colours[i], mesh.alphas[i]);
  return colours;
}

/// glTF has no word for a shader or a lost picture, so what they make see-through is blended.
Material expressible(Material material) {
  if (is_taken_as_clear(material)) {
    material.alpha = Alpha::blended;
    material.opacity = std::min(material.opacity, 0.5);
  }
  return material;
}

template <typename Vector>
Json list_of(const Vector& vector) {
  Json list = Json::array();
  for (int i = 0; i < Vector::length(); ++i) list.push_back(vector[i]);
  return list;
}

Json rotation_of(const Vec3& forward, const Vec3& top) {
  const glm::dquat turn = glm::normalize(glm::quatLookAt(forward, top));
  return {turn.x, turn.y, turn.z, turn.w};
}

class Writer {
 public:
  explicit Writer(const Level& level) : level_(level) {}

  void add_part(const Part& part) {
    if (part.mesh.size() == 0) return;
    const char* role_key = role_keys[static_cast<size_t>(part.basis)];
    Json node = {{"name", part.name},
                 {"mesh", add_mesh(part.mesh, part.drawn())},
                 {"extras", {{role_key, name_of(part.role)}}}};
    if (!part.kind.empty()) node["extras"]["snag_kind"] = part.kind;
    if (part.drawn() || !part.collides()) add_node(node);
    if (!part.collides()) return;
    if (!part.name.ends_with("-colonly")) node["name"] = part.name + "-colonly";
    if (part.drawn()) node["extras"][role_key] = name_of(Role::collision);
    if (part.role == Role::door) node["extras"]["snag_kind"] = "door";
    add_node(node);
  }

  void add_camera(const Camera& camera) {
    const Json lens = camera.half_height_m
                          ? Json{{"type", "orthographic"},
                                 {"orthographic",
                                  {{"xmag", *camera.half_height_m},
                                   {"ymag", *camera.half_height_m},
                                   {"znear", 0.05},
                                   {"zfar", 1000}}}}
                          : Json{{"type", "perspective"},
                                 {"perspective", {{"yfov", camera.fov_y}, {"znear", 0.05}}}};
    add_node({{"name", camera.caption},
              {"camera", append(root_["cameras"], lens)},
              {"translation", list_of(camera.position)},
              {"rotation", rotation_of(camera.forward, camera.top)}});
  }

  void add_light(const Light& light) {
    const double strength = std::max({light.colour.x, light.colour.y, light.colour.z, 1e-6});
    const size_t index = append(root_["extensions"]["KHR_lights_punctual"]["lights"],
                                {{"type", light.direction ? "directional" : "point"},
                                 {"color", list_of(light.colour / strength)},
                                 {"intensity", strength}});
    Json node = {{"name", "light"},
                 {"translation", list_of(light.position)},
                 {"extensions", {{"KHR_lights_punctual", {{"light", index}}}}}};
    if (light.direction)
      node["rotation"] = rotation_of(*light.direction, perpendicular(*light.direction));
    add_node(node);
    root_["extensionsUsed"] = {"KHR_lights_punctual"};
  }

  void add_markers(const std::vector<Marker>& markers) {
    if (markers.empty()) return;
    const size_t mesh = add_mesh(make_lathe({{0, 0}, {0.08, 0.25}, {0, 0.35}}, 8, 0), false);
    root_["meshes"][mesh]["primitives"][0]["material"] =
        append(root_["materials"], {{"name", "snag marker"},
                                    {"emissiveFactor", {1, 0, 0}},
                                    {"pbrMetallicRoughness", {{"baseColorFactor", {1, 0, 0, 1}}}}});
    for (const Marker& marker : markers)
      add_node({{"name", marker.name},
                {"mesh", mesh},
                {"translation", list_of(marker.position)},
                {"extras", {{"snag_role", name_of(Role::ignore)}}}});
  }

  void add_node(const Json& node) { roots_.push_back(append(root_["nodes"], node)); }

  std::string finish() {
    // An editor whose own files have Z up, or their own unit, converts a glTF as it imports it.
    FileSpace space = level_.space;
    if (const Reader* reader = reader_for(level_.file)) {
      if (reader->z_up) space.z_up = false;
      if (reader->metres_per_unit) space.metres_per_unit = 1;
    }
    if (const Mat4 file_from_level = glm::inverse(space.level_from_file());
        file_from_level != Mat4(1)) {
      Json matrix;
      for (int i = 0; i < 16; ++i) matrix.push_back(file_from_level[i / 4][i % 4]);
      roots_ = {
          append(root_["nodes"], {{"name", "level"}, {"matrix", matrix}, {"children", roots_}})};
    }
    Json scene = {{"nodes", roots_}};
    for (const auto& [kind, footing] : level_.kinds.footings)
      scene["extras"]["snag_kinds"][kind] =
          footing == Footing::none ? "none" : footing_names[static_cast<size_t>(footing)];
    if (!level_.walked) scene["extras"]["snag_walked"] = false;
    root_["scenes"] = Json::array({scene});
    root_["scene"] = 0;
    root_["asset"] = {{"version", "2.0"}, {"generator", "snag " SNAG_VERSION}};
    root_["buffers"] = Json::array({{{"byteLength", binary_.size()}}});

    std::string json = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](size_t value) {
      const auto bits = static_cast<uint32_t>(value);
      return std::string(reinterpret_cast<const char*>(&bits), 4);
    };
    return "glTF" + word(2) + word(28 + json.size() + binary_.size()) + word(json.size()) + "JSON" +
           json + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
  }

 private:
  static size_t append(Json& list, Json value) {
    list.push_back(std::move(value));
    return list.size() - 1;
  }

  size_t add_view(std::string_view bytes, std::optional<int> target) {
    Json view = {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
    if (target) view["target"] = *target;
    binary_ += bytes;
    binary_.resize((binary_.size() + 3) / 4 * 4, '\0');
    return append(root_["bufferViews"], view);
  }

  template <typename T>
  size_t add_accessor(const std::vector<T>& values) {
    constexpr bool is_indices = std::is_same_v<T, glm::uvec3>;
    const size_t view =
        add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)},
                 is_indices ? index_buffer : vertex_buffer);
    return append(root_["accessors"],
                  {{"bufferView", view},
                   {"componentType", is_indices ? unsigned_int : single},
                   {"count", values.size() * (is_indices ? 3 : 1)},
                   {"type", is_indices ? "SCALAR" : "VEC" + std::to_string(T::length())}});
  }

  Json primitive_of(Mesh mesh, const Material* material) {
    Json attributes = {{"POSITION", add_accessor(mesh.positions)}};
    root_["accessors"].back()["min"] = list_of(mesh.bounds().min);
    root_["accessors"].back()["max"] = list_of(mesh.bounds().max);
    if (material != nullptr) {
      if (material->texture) mesh.uvs.resize(mesh.positions.size());
      if (!mesh.uvs.empty() && (material->texture || material->band || material->shader))
        attributes["TEXCOORD_0"] = add_accessor(mesh.uvs);
      if (!mesh.grain.empty()) attributes["_GRAIN"] = add_accessor(mesh.grain);
      if (!mesh.alphas.empty())
        attributes["COLOR_0"] = add_accessor(colours_with_alpha(mesh));
      else if (!mesh.colours.empty())
        attributes["COLOR_0"] = add_accessor(mesh.colours);
      if (!mesh.normals.empty() &&
          std::ranges::find(mesh.normals, glm::vec3(0)) == mesh.normals.end())
        attributes["NORMAL"] = add_accessor(mesh.normals);
    }
    Json primitive = {{"attributes", attributes}, {"indices", add_accessor(mesh.triangles)}};
    if (material != nullptr) primitive["material"] = material_index(*material);
    return primitive;
  }

  size_t add_mesh(const Mesh& mesh, bool drawn) {
    Json primitives;
    if (!drawn) primitives.push_back(primitive_of(mesh, nullptr));
    for (const MaterialId id :
         drawn ? std::set(mesh.materials.begin(), mesh.materials.end()) : std::set<MaterialId>())
      primitives.push_back(primitive_of(
          mesh.subset([&](size_t i) { return mesh.materials[i] == id; }), &level_.materials[id]));
    return append(root_["meshes"], {{"primitives", primitives}});
  }

  size_t texture_index(const Material& material) {
    constexpr std::array wraps{10497, 33071, 33648};
    const auto [image, is_new] = images_.try_emplace(material.texture.get());
    if (is_new)
      image->second = append(root_["images"],
                             {{"mimeType", "image/png"},
                              {"bufferView", add_view(encode_png(material.texture->image()), {})}});
    const size_t sampler =
        append(root_["samplers"], {{"wrapS", wraps[static_cast<size_t>(material.wrap_u)]},
                                   {"wrapT", wraps[static_cast<size_t>(material.wrap_v)]}});
    return append(root_["textures"], {{"source", image->second}, {"sampler", sampler}});
  }

  size_t material_index(const Material& own) {
    if (const auto known = materials_.find(&own); known != materials_.end()) return known->second;
    const Material material = expressible(own);
    Json pbr = {{"baseColorFactor",
                 list_of(glm::clamp(glm::dvec4(material.colour, material.opacity), 0.0, 1.0))},
                {"metallicFactor", 0},
                {"roughnessFactor", material.roughness}};
    if (material.texture) pbr["baseColorTexture"] = {{"index", texture_index(material)}};
    Json json = {
        {"name", material.name},
        {"pbrMetallicRoughness", pbr},
        {"doubleSided", material.double_sided},
        {"emissiveFactor", list_of(glm::clamp(material.glow, 0.0, 1.0))},
        {"alphaMode", std::array{"OPAQUE", "MASK", "BLEND"}[static_cast<size_t>(material.alpha)]}};
    if (material.alpha == Alpha::masked) json["alphaCutoff"] = material.cutoff;
    if (material.band) json["extras"]["snag_band"] = {material.band->foot_v, material.band->top_v};
    return materials_[&own] = append(root_["materials"], json);
  }

  const Level& level_;
  Json root_;
  std::vector<size_t> roots_;
  std::string binary_;
  std::map<const Material*, size_t> materials_;
  std::map<const Texture*, size_t> images_;
};

}  // namespace

std::string encode_glb(const Level& level, const std::vector<Marker>& markers) {
  Writer writer(level);
  for (const Part& part : level.parts) writer.add_part(part);
  for (const Camera& camera : level.cameras) writer.add_camera(camera);
  for (const Light& light : level.lights) writer.add_light(light);
  if (level.start)
    writer.add_node({{"name", "start"},
                     {"translation", list_of(*level.start)},
                     {"extras", {{"snag_role", name_of(Role::start)}}}});
  writer.add_markers(markers);
  return writer.finish();
}

}  // namespace snag
