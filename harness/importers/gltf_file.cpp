// Debian's tinygltf knows neither Draco nor meshopt, and trusts some indices. So the JSON is
// checked and eased before tinygltf sees it, and compressed views are decoded after.

#include "harness/importers/gltf_file.hpp"

#include <meshoptimizer.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/core/text.hpp"
#include "harness/importers/textures.hpp"

namespace snag::gltf {
namespace {

using Json = nlohmann::json;

constexpr const char* chunk_uri = "binary-chunk-of-this-glb";
constexpr const char* one_byte_uri = "data:application/octet-stream;base64,AA==";
constexpr size_t most_decoded_bytes = size_t{2} << 30U;
constexpr int deepest_json = 100;

/// Extensions that are read, or that change only how a surface is shaded.
bool is_supported(const std::string& extension) {
  static const std::set<std::string> read{
      "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization",
      "EXT_mesh_gpu_instancing",    "KHR_texture_transform",   "KHR_lights_punctual",
      "EXT_texture_webp",           "OMI_physics_shape",       "OMI_physics_body",
      "GODOT_single_root",          "KHR_node_visibility",     "OMI_collider",
      "KHR_physics_rigid_bodies",   "KHR_implicit_shapes",     "KHR_collision_shapes"};
  static const std::set<std::string> shading{"unlit",
                                             "transmission",
                                             "volume",
                                             "ior",
                                             "specular",
                                             "clearcoat",
                                             "sheen",
                                             "emissive_strength",
                                             "iridescence",
                                             "anisotropy",
                                             "dispersion",
                                             "variants",
                                             "pbrSpecularGlossiness"};
  return read.contains(extension) ||
         (extension.starts_with("KHR_materials_") && shading.contains(extension.substr(14)));
}

/// Whether the level has its shape even if the extension is not understood.
bool leaves_geometry_alone(const std::string& extension) {
  return matches_any({"*_texture_*", "*_materials_*", "*_lights_*", "*_animation_*", "*_audio*"},
                     extension);
}

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks split(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes, {}};
  const auto word = [&](size_t offset) {
    uint32_t value = 0;
    if (offset + 4 > bytes.size()) throw InputError("the file is cut short");
    std::memcpy(&value, bytes.data() + offset, 4);
    return size_t{value};
  };
  if (word(4) != 2) throw InputError(fmt::format("it is glTF {}; expected glTF 2", word(4)));
  if (word(8) > bytes.size())
    throw InputError(
        fmt::format("the file is cut short: {} of {}", bytes.size(), counted(word(8), "byte")));
  const auto chunk = [&](size_t offset) {
    if (offset + 8 + word(offset) > bytes.size())
      throw InputError("a chunk runs past the end of the file");
    return bytes.substr(offset + 8, word(offset));
  };
  const std::string_view json = chunk(12);
  return {json, 20 + json.size() + 8 <= word(8) ? chunk(20 + json.size()) : std::string_view()};
}

Json& list(Json& object, const char* key) {
  Json& value = object[key];
  if (value.is_null()) value = Json::array();
  if (!value.is_array()) throw InputError(fmt::format("expected '{}' to be a list", key));
  return value;
}

void check_index(const Json& value, const Json& items, const char* noun) {
  if (!value.is_number_unsigned() || value.get<size_t>() >= items.size())
    throw InputError(fmt::format("there is no {} {}", noun, value.dump()));
}

void check_extensions(Json& root, Level& level) {
  if (!root.at("asset").at("version").get<std::string>().starts_with("2."))
    throw InputError("expected glTF 2");
  for (const std::string name : list(root, "extensionsRequired")) {
    if (is_supported(name)) continue;
    const std::string lack =
        fmt::format("it requires the extension {}, which snag does not support", name);
    if (!leaves_geometry_alone(name)) throw InputError(lack);
    level.warnings.push_back(lack + "; its shape is checked, but it may look different");
  }
  for (const std::string name : list(root, "extensionsUsed")) {
    if (!is_supported(name)) level.omit("extension " + name, "not supported");
  }
  level.omit("animations", "a level is checked at rest", list(root, "animations").size());
  root.erase("animations");
}

/// tinygltf would read '+' as a space.
void ease_uri(Json& holder) {
  if (!holder.contains("uri") || holder["uri"].get_ref<std::string&>().starts_with("data:")) return;
  auto& uri = holder["uri"].get_ref<std::string&>();
  for (size_t at = uri.find('+'); at != std::string::npos; at = uri.find('+', at))
    uri.replace(at, 1, "%2B");
}

/// Returns the index of a buffer view that it adds, for accessors that have none.
int ease_buffers(Json& root, Chunks& chunks) {
  Json& buffers = list(root, "buffers");
  for (Json& buffer : buffers) {
    ease_uri(buffer);
    if (buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false)) {
      buffer = {{"uri", one_byte_uri}, {"byteLength", 1}};
    } else if (!buffer.contains("uri")) {
      if (!buffer.at("byteLength").is_number_unsigned() ||
          buffer["byteLength"] > chunks.binary.size())
        throw InputError("a buffer is longer than the data in the file");
      chunks.binary = chunks.binary.substr(0, buffer["byteLength"].get<size_t>());
      buffer["uri"] = chunk_uri;
    }
  }
  Json& views = list(root, "bufferViews");
  for (const Json& view : views) check_index(view.at("buffer"), buffers, "buffer");
  for (Json& image : list(root, "images")) {
    ease_uri(image);
    if (!image.contains("bufferView")) continue;
    // Left to tinygltf, the view would be read without a look at its bounds.
    check_index(image["bufferView"], views, "buffer view");
    image = {{"uri", one_byte_uri},
             {"name", image.value("name", "")},
             {"extras", {{"view", image["bufferView"]}}}};
  }
  for (Json& accessor : list(root, "accessors")) {
    if (accessor.contains("bufferView"))
      check_index(accessor["bufferView"], views, "buffer view");
    else
      accessor["bufferView"] = views.size();
  }
  views.push_back({{"buffer", buffers.size()}, {"byteLength", 1}});
  buffers.push_back({{"uri", one_byte_uri}, {"byteLength", 1}});
  return static_cast<int>(views.size() - 1);
}

/// tinygltf drops an empty object, though a body's `"motion": {}` says that it moves.
void ease_motion(Json& node) {
  const auto motion = "/extensions/KHR_physics_rigid_bodies/motion"_json_pointer;
  if (node.contains(motion)) node[motion].emplace("isKinematic", false);
}

void ease_meshes(Json& root, Level& level) {
  for (Json& mesh : list(root, "meshes")) {
    for (Json& primitive : list(mesh, "primitives")) {
      if (!primitive.at("attributes").is_object())
        throw InputError("expected a primitive's attributes to be an object");
      for (const Json& accessor : primitive["attributes"])
        check_index(accessor, root["accessors"], "accessor");
      if (primitive.contains("indices"))
        check_index(primitive["indices"], root["accessors"], "accessor");
      level.omit("morph targets", "a mesh is checked in its base shape",
                 list(primitive, "targets").size());
      primitive.erase("targets");
    }
  }
  for (Json& node : list(root, "nodes")) {
    ease_motion(node);
    if (node.contains("mesh")) check_index(node["mesh"], root["meshes"], "mesh");
    for (const char* key : {"matrix", "translation", "rotation", "scale", "children"}) {
      if (node.contains(key) && !std::ranges::all_of(list(node, key), &Json::is_number))
        throw InputError(fmt::format("expected a node's '{}' to hold finite numbers", key));
    }
  }
}

/// Where tinygltf gets the files that the level names.
struct Store {
  Path path;
  const NamedFiles& files;
  std::string_view chunk;
  std::vector<std::pair<std::string, std::string>> failures;  ///< Names, and their causes.

  static bool read(std::vector<unsigned char>* out, std::string* error, const std::string& name,
                   void* self) {
    auto& store = *static_cast<Store*>(self);
    try {
      const std::string bytes = name == chunk_uri ? "" : store.files.read(store.path, name);
      const std::string_view source = name == chunk_uri ? store.chunk : bytes;
      if (source.empty()) throw InputError("it is empty");
      out->assign(source.begin(), source.end());
      return true;
    } catch (const InputError& failure) {
      *error = store.failures.emplace_back(name, failure.what()).second;
      return false;
    }
  }
};

void decode_meshopt(File& file, tinygltf::BufferView& view) {
  const auto field = [&](const char* key) -> const auto& {
    return find(view.extensions, "EXT_meshopt_compression", {key});
  };
  const auto size = [&](const char* key) {
    return static_cast<size_t>(std::clamp(number_or(field(key), 0), 0.0, 4e9));
  };
  const auto& source = item(file.model.buffers, index_of(field("buffer")), "buffer").data;
  const size_t count = size("count");
  const size_t stride = size("byteStride");
  const std::string mode = field("mode").Get<std::string>();
  const std::string filter = field("filter").Get<std::string>();
  const bool fits = mode == "ATTRIBUTES"
                        ? stride > 0 && stride <= 256 && stride % 4 == 0
                        : (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
  const bool filter_fits = (filter != "OCTAHEDRAL" || stride == 4 || stride == 8) &&
                           (filter != "QUATERNION" || stride == 8) &&
                           (filter != "EXPONENTIAL" || stride % 4 == 0);
  if (!fits || !filter_fits || size("byteOffset") + size("byteLength") > source.size() ||
      count > 256 * size("byteLength") || count * stride > most_decoded_bytes)
    throw InputError("a meshopt buffer view has impossible sizes");
  std::vector<unsigned char> bytes(count * stride);
  int (*decode)(void*, size_t, size_t, const unsigned char*, size_t) = meshopt_decodeIndexBuffer;
  if (mode == "ATTRIBUTES") decode = meshopt_decodeVertexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, source.data() + size("byteOffset"), size("byteLength")) !=
      0)
    throw InputError("its meshopt data is damaged, or of a newer version");
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  view.buffer = static_cast<int>(file.model.buffers.size());
  view.byteOffset = 0;
  view.byteLength = bytes.size();
  file.model.buffers.emplace_back().data = std::move(bytes);
}

std::string eased_json(Chunks& chunks, File& file, Level& level) {
  try {
    Json root = Json::parse(chunks.json);
    const std::function<void(const Json&, int)> check_depth = [&](const Json& value, int depth) {
      if (depth > deepest_json) throw InputError("its JSON is nested too deeply");
      for (const Json& inner : value) {
        if (inner.is_structured()) check_depth(inner, depth + 1);
      }
    };
    check_depth(root, 0);
    check_extensions(root, level);
    file.no_view = ease_buffers(root, chunks);
    ease_meshes(root, level);
    return root.dump();
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(fmt::format("it is not valid glTF: {}", what.substr(what.find(']') + 2, 200)));
  }
}

}  // namespace

File load(const std::string& bytes, const Path& path, const NamedFiles& files, Level& level) {
  Chunks chunks = split(bytes);
  File file;
  const std::string json = eased_json(chunks, file, level);

  Store store{path, files, chunks.binary, {}};
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks({[](const std::string&, void*) { return true; },
                         [](const std::string& name, void*) { return name; }, Store::read, nullptr,
                         &store});
  loader.SetImageLoader(
      [](tinygltf::Image* image, int, std::string*, std::string*, int, int,
         const unsigned char* data, int size, void*) {
        image->image.assign(data, data + size);
        return true;
      },
      nullptr);
  std::string error;
  std::string warning;
  if (!loader.LoadASCIIFromString(&file.model, &error, &warning, json.data(), json.size(), "",
                                  tinygltf::NO_REQUIRE))
    throw InputError(error.starts_with("File read error")
                         ? fmt::format("its buffer '{}': {}",
                                       shown_name(store.failures.back().first),
                                       store.failures.back().second)
                         : error.substr(0, std::min<size_t>(200, error.find('\n'))));
  for (const auto& [name, cause] : store.failures) warn_of_lost_texture(name, cause, level);
  for (tinygltf::BufferView& view : file.model.bufferViews) {
    if (view.extensions.contains("EXT_meshopt_compression")) decode_meshopt(file, view);
  }
  return file;
}

std::span<const unsigned char> view_bytes(const File& file, int view) {
  const tinygltf::BufferView& range = item(file.model.bufferViews, view, "buffer view");
  const auto& data = item(file.model.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset)
    throw InputError(fmt::format("buffer view {} runs past the end of its buffer", view));
  return std::span(data).subspan(range.byteOffset, range.byteLength);
}

const tinygltf::Value& find(const tinygltf::Value& value, std::initializer_list<const char*> path) {
  static const tinygltf::Value null;
  const tinygltf::Value* found = &value;
  for (const char* key : path) found = found->Has(key) ? &found->Get(key) : &null;
  return *found;
}

const tinygltf::Value& find(const tinygltf::ExtensionMap& extensions, const char* name,
                            std::initializer_list<const char*> path) {
  static const tinygltf::Value null;
  const auto found = extensions.find(name);
  return find(found == extensions.end() ? null : found->second, path);
}

}  // namespace snag::gltf
