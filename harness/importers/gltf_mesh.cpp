#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <cstring>
#include <numeric>

#include "harness/importers/gltf_file.hpp"

namespace snag::gltf {
namespace {

template <typename Stored, typename Number>
void unpack_as(const unsigned char* bytes, size_t count, size_t stride, int components,
               bool normalized, Number* out) {
  for (size_t i = 0; i < count; ++i) {
    for (int c = 0; c < components; ++c) {
      Stored stored{};
      std::memcpy(&stored, bytes + i * stride + c * sizeof(Stored), sizeof stored);
      *out++ = normalized && std::is_integral_v<Stored> && std::is_floating_point_v<Number>
                   ? static_cast<Number>(std::max(
                         -1.0, static_cast<double>(stored) / std::numeric_limits<Stored>::max()))
                   : static_cast<Number>(stored);
    }
  }
}

struct Layout {
  int view;
  size_t offset;
  size_t count;
  int type;
  int stored_components;
  bool normalized = false;
};

template <typename Number>
std::vector<Number> unpack(const File& file, const Layout& layout, int components) {
  const auto bytes = view_bytes(file, layout.view);
  const int size = tinygltf::GetComponentSizeInBytes(layout.type);
  if (size <= 0 || size > 4 ||
      (std::is_integral_v<Number> && layout.type == TINYGLTF_COMPONENT_TYPE_FLOAT))
    throw InputError(fmt::format("an accessor has the wrong component type, {}", layout.type));
  const size_t element = static_cast<size_t>(size) * layout.stored_components;
  const size_t stride = std::max(file.model.bufferViews[layout.view].byteStride, element);
  if (layout.count > bytes.size() || layout.offset > bytes.size() ||
      (layout.count > 0 && layout.offset + (layout.count - 1) * stride + element > bytes.size()))
    throw InputError(fmt::format("an accessor counts {} elements, more than its buffer view holds",
                                 layout.count));
  std::vector<Number> values(layout.count * components);
  constexpr std::array by_type{unpack_as<int8_t, Number>,  unpack_as<uint8_t, Number>,
                               unpack_as<int16_t, Number>, unpack_as<uint16_t, Number>,
                               unpack_as<int32_t, Number>, unpack_as<uint32_t, Number>,
                               unpack_as<float, Number>};
  by_type[layout.type - TINYGLTF_COMPONENT_TYPE_BYTE](bytes.data() + layout.offset, layout.count,
                                                      stride, components, layout.normalized,
                                                      values.data());
  return values;
}

/// Where a primitive's vertices come from: its accessors, or its Draco stream.
class Vertices {
 public:
  Vertices(const File& file, const tinygltf::Primitive& primitive)
      : file_(file), primitive_(primitive) {
    if (!primitive.extensions.contains(draco_name)) return;
    const auto bytes =
        view_bytes(file, index_of(find(primitive.extensions, draco_name, {"bufferView"})));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
      throw InputError("its Draco data is damaged: " + decoded.status().error_msg_string());
    draco_ = std::move(decoded).value();
  }

  /// Empty where the primitive has no such attribute.
  template <int Size>
  [[nodiscard]] std::vector<glm::vec<Size, float>> attribute(const std::string& name) const {
    const auto accessor = primitive_.attributes.find(name);
    if (accessor == primitive_.attributes.end()) return {};
    const int id = index_of(find(primitive_.extensions, draco_name, {"attributes", name.c_str()}));
    std::vector<glm::vec<Size, float>> values;
    if (!draco_ || id < 0) {
      const auto numbers = read_accessor<float>(file_, accessor->second, Size);
      values.resize(numbers.size() / Size);
      for (size_t i = 0; i < numbers.size(); ++i) values[i / Size][i % Size] = numbers[i];
      return values;
    }
    const draco::PointAttribute* stored = draco_->GetAttributeByUniqueId(id);
    if (stored == nullptr) throw InputError("its Draco data lacks " + name);
    values.resize(draco_->num_points());
    for (uint32_t i = 0; i < values.size(); ++i)
      stored->ConvertValue(stored->mapped_index(draco::PointIndex(i)), Size, &values[i].x);
    return values;
  }

  /// 0 where the primitive has no such attribute.
  [[nodiscard]] int components(const std::string& name) const {
    const auto accessor = primitive_.attributes.find(name);
    if (accessor == primitive_.attributes.end()) return 0;
    return tinygltf::GetNumComponentsInType(file_.model.accessors[accessor->second].type);
  }

  [[nodiscard]] std::vector<glm::uvec3> triangles(size_t vertex_count) const {
    std::vector<glm::uvec3> result;
    for (uint32_t i = 0; draco_ && i < draco_->num_faces(); ++i) {
      const auto& face = draco_->face(draco::FaceIndex(i));
      result.emplace_back(face[0].value(), face[1].value(), face[2].value());
    }
    if (draco_) return result;
    std::vector<uint32_t> order(primitive_.indices < 0 ? vertex_count : 0);
    std::iota(order.begin(), order.end(), 0);
    if (primitive_.indices >= 0) order = read_accessor<uint32_t>(file_, primitive_.indices, 1);
    const bool is_list = primitive_.mode == TINYGLTF_MODE_TRIANGLES;
    for (size_t i = 0; i + 2 < order.size(); i += is_list ? 3 : 1) {
      if (primitive_.mode == TINYGLTF_MODE_TRIANGLE_FAN)
        result.emplace_back(order[i + 1], order[i + 2], order[0]);
      else if (is_list || i % 2 == 0)
        result.emplace_back(order[i], order[i + 1], order[i + 2]);
      else
        result.emplace_back(order[i], order[i + 2], order[i + 1]);
    }
    return result;
  }

 private:
  static constexpr const char* draco_name = "KHR_draco_mesh_compression";

  const File& file_;
  const tinygltf::Primitive& primitive_;
  std::unique_ptr<draco::Mesh> draco_;
};

/// Moves each vertex by its joints, in proportion to their weights.
void skin(const Vertices& vertices, std::span<const Mat4> joints, Mesh& mesh) {
  std::vector<Mat4> blends(mesh.positions.size(), Mat4(0));
  for (int set = 0;; ++set) {
    const auto numbers = vertices.attribute<4>("JOINTS_" + std::to_string(set));
    const auto weights = vertices.attribute<4>("WEIGHTS_" + std::to_string(set));
    if (numbers.empty()) break;
    if (numbers.size() != blends.size() || weights.size() != blends.size())
      throw InputError("a primitive's attributes differ in length");
    for (size_t i = 0; i < 4 * blends.size(); ++i) {
      const double number = numbers[i / 4][i % 4];
      const double weight = weights[i / 4][i % 4];
      if (weight == 0) continue;
      if (!(number >= 0 && number + 1 < joints.size()))
        throw InputError(fmt::format("there is no joint {}", number));
      blends[i / 4] += joints[static_cast<size_t>(number)] * weight;
    }
  }
  size_t mirrored = 0;
  for (size_t i = 0; i < blends.size(); ++i) {
    const double total = blends[i][3][3];
    const Mat4 blend = total > 0 ? blends[i] / total : joints.back();
    mesh.positions[i] = transformed(blend, mesh.positions[i]);
    if (!mesh.normals.empty()) mesh.normals[i] = glm::dmat3(blend) * Vec3(mesh.normals[i]);
    mirrored += glm::determinant(blend) < 0 ? 1 : 0;
  }
  if (2 * mirrored <= blends.size()) return;
  for (glm::uvec3& corners : mesh.triangles) std::swap(corners.y, corners.z);
}

/// Makes triangles share the vertices that are alike in every way. Each instance copies the rest.
void share_vertices(Mesh& mesh) {
  if (mesh.size() == 0) return;
  std::vector<meshopt_Stream> streams;
  const auto add = [&](const auto& values) {
    if (!values.empty()) streams.push_back({values.data(), sizeof values[0], sizeof values[0]});
  };
  std::apply(
      [&](const auto&... lists) { (add(lists), ...); },
      std::tie(mesh.positions, mesh.normals, mesh.uvs, mesh.colours, mesh.grain, mesh.alphas));
  unsigned* indices = &mesh.triangles[0].x;
  meshopt_generateShadowIndexBufferMulti(indices, indices, 3 * mesh.size(), mesh.positions.size(),
                                         streams.data(), streams.size());
}

Mesh read_primitive(const File& file, const tinygltf::Primitive& primitive,
                    std::span<const Laying> layings, std::span<const Mat4> joints) {
  const Vertices vertices(file, primitive);
  if (primitive.material >= 0)
    std::ignore = item(file.model.materials, primitive.material, "material");
  const MaterialId material = primitive.material >= 0 ? primitive.material : layings.size() - 1;
  const Laying& laying = layings[material];
  Mesh mesh{.positions = vertices.attribute<3>("POSITION"),
            .normals = vertices.attribute<3>("NORMAL"),
            .uvs = vertices.attribute<2>("TEXCOORD_" + std::to_string(laying.set)),
            .colours = vertices.attribute<3>("COLOR_0"),
            .grain = vertices.attribute<3>("_GRAIN")};
  for (glm::vec2& uv : mesh.uvs) uv = laying.matrix * Vec2(uv) + laying.offset;
  if (laying.uses_vertex_alpha && vertices.components("COLOR_0") == 4) {
    for (const glm::vec4& colour : vertices.attribute<4>("COLOR_0"))
      mesh.alphas.push_back(colour.a < 1 ? std::max(colour.a, 0.0F) : 1);
  }
  const size_t count = mesh.positions.size();
  for (const size_t other :
       {mesh.normals.size(), mesh.uvs.size(), mesh.colours.size(), mesh.grain.size()}) {
    if (other != 0 && other != count) throw InputError("a primitive's attributes differ in length");
  }
  for (glm::vec2& uv : mesh.uvs) uv = std::isfinite(uv.x + uv.y) ? uv : glm::vec2(0);
  mesh.triangles = vertices.triangles(count);
  for (const glm::uvec3& corners : mesh.triangles) {
    if (const unsigned index = std::max({corners.x, corners.y, corners.z}); index >= count)
      throw InputError(fmt::format("the index {} is out of range for {} vertices", index, count));
  }
  mesh.materials.assign(mesh.size(), material);
  if (!joints.empty()) skin(vertices, joints, mesh);
  share_vertices(mesh);
  // Primitives may share one long list of vertices, and those unused must not count in its bounds.
  return mesh.subset([](size_t) { return true; });
}

}  // namespace

template <typename Number>
std::vector<Number> read_accessor(const File& file, int index, int components) {
  constexpr size_t most_zeros = 10'000'000;
  const tinygltf::Accessor& accessor = item(file.model.accessors, index, "accessor");
  const int stored = tinygltf::GetNumComponentsInType(accessor.type);
  if (stored < components)
    throw InputError(fmt::format("accessor {} has too few components", index));
  Layout layout{
      accessor.bufferView, accessor.byteOffset, accessor.count, accessor.componentType, stored,
      accessor.normalized};
  if (accessor.bufferView == file.no_view && accessor.count > most_zeros)
    throw InputError(
        fmt::format("accessor {} counts {} elements but has no data", index, accessor.count));
  auto values = accessor.bufferView == file.no_view
                    ? std::vector<Number>(accessor.count * components)
                    : unpack<Number>(file, layout, components);
  if (!accessor.sparse.isSparse) return values;
  const auto& sparse = accessor.sparse;
  layout = {sparse.values.bufferView,
            static_cast<size_t>(sparse.values.byteOffset),
            static_cast<size_t>(sparse.count),
            layout.type,
            stored,
            layout.normalized};
  const auto replacements = unpack<Number>(file, layout, components);
  const auto places =
      unpack<uint32_t>(file,
                       {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset),
                        layout.count, sparse.indices.componentType, 1},
                       1);
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= accessor.count)
      throw InputError(fmt::format("accessor {} has a sparse index out of range", index));
    std::copy_n(&replacements[i * components], components, &values[size_t{places[i]} * components]);
  }
  return values;
}

template std::vector<float> read_accessor(const File&, int, int);
template std::vector<uint32_t> read_accessor(const File&, int, int);

Mesh read_mesh(const File& file, int index, std::span<const Laying> layings, Level& level,
               std::span<const Mat4> joints) {
  Mesh mesh;
  for (const tinygltf::Primitive& primitive : item(file.model.meshes, index, "mesh").primitives) {
    if (primitive.mode < 0 || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
      throw InputError(fmt::format("there is no primitive mode {}", primitive.mode));
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES)
      level.omit("primitives of lines or points", "they have no surface");
    else if (!primitive.attributes.contains("POSITION"))
      level.omit("primitives", "they have no positions");
    else
      mesh.append(read_primitive(file, primitive, layings, joints));
    if (mesh.size() > most_triangles) throw InputError("a mesh has too many triangles");
  }
  return mesh;
}

}  // namespace snag::gltf
