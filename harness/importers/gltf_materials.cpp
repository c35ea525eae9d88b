#include "harness/importers/conventions.hpp"
#include "harness/importers/gltf_file.hpp"
#include "harness/importers/textures.hpp"

namespace snag::gltf {
namespace {

using tinygltf::Value;

constexpr const char* glossy = "KHR_materials_pbrSpecularGlossiness";

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Vec3 vec3_of(const std::vector<double>& values, double absent) {
  return values.size() >= 3 ? Vec3(values[0], values[1], values[2]) : Vec3(absent);
}

/// A material's use of a texture.
struct Use {
  int index = -1;
  Laying laying;
};

Use use_of(int index, int set, const Value& transform) {
  const auto pair = [&](const char* key, double absent) {
    return Vec2(number_at(find(transform, {key}), 0, absent),
                number_at(find(transform, {key}), 1, absent));
  };
  const Vec2 turn = heading(-number_or(find(transform, {"rotation"}), 0));
  const int own_set = index_of(find(transform, {"texCoord"}));
  return {index,
          {own_set < 0 ? set : own_set,
           {turn * pair("scale", 1).x, facing_of(turn) * pair("scale", 1).y},
           pair("offset", 0)}};
}

Use use_of(const Value& info) {
  return use_of(index_of(find(info, {"index"})), std::max(0, index_of(find(info, {"texCoord"}))),
                find(info, {"extensions", "KHR_texture_transform"}));
}

Use colour_use(const tinygltf::Material& from) {
  if (from.extensions.contains(glossy))
    return use_of(find(from.extensions, glossy, {"diffuseTexture"}));
  const tinygltf::TextureInfo& info = from.pbrMetallicRoughness.baseColorTexture;
  return use_of(info.index, info.texCoord, find(info.extensions, "KHR_texture_transform"));
}

/// Without its textures.
Material plain_material(const tinygltf::Material& from) {
  const tinygltf::PbrMetallicRoughness& pbr = from.pbrMetallicRoughness;
  Material material{
      .name = from.name,
      .colour = vec3_of(pbr.baseColorFactor, 1),
      .glow = from.emissiveTexture.index < 0 ? vec3_of(from.emissiveFactor, 0) : Vec3(0),
      .roughness = pbr.roughnessFactor,
      .opacity = pbr.baseColorFactor.size() == 4 ? pbr.baseColorFactor[3] : 1,
      .cutoff = from.alphaCutoff,
      .double_sided = from.doubleSided};
  if (from.extensions.contains(glossy)) {
    const Value& diffuse = find(from.extensions, glossy, {"diffuseFactor"});
    for (int i = 0; i < 3; ++i) material.colour[i] = number_at(diffuse, i, 1);
    material.opacity = number_at(diffuse, 3, 1);
  }
  if (from.alphaMode == "MASK")
    material.alpha = Alpha::masked;
  else if (from.alphaMode == "BLEND" || names_a_blended_material(from.name))
    material.alpha = Alpha::blended;
  const Value& band = find(from.extras, {"snag_band"});
  if (number_at(band, 0, 0) != number_at(band, 1, 0))
    material.band = {number_at(band, 0, 0), number_at(band, 1, 0)};
  return material;
}

class MaterialReader {
 public:
  MaterialReader(const File& file, Level& level) : file_(file), level_(level) {}

  Laying add(const tinygltf::Material& from) {
    Material material = plain_material(from);
    if (material.name.empty())
      material.name = "material " + std::to_string(level_.materials.size());
    Use use = colour_use(from);
    use.laying.uses_vertex_alpha = material.alpha != Alpha::opaque;
    material.texture = texture(use.index, material);
    transmit(find(from.extensions, "KHR_materials_transmission"), use, material);
    if (use.index >= 0 && file_.model.textures[use.index].sampler >= 0) {
      const tinygltf::Sampler& sampler =
          item(file_.model.samplers, file_.model.textures[use.index].sampler, "sampler");
      material.wrap_u = wrap_of(sampler.wrapS);
      material.wrap_v = wrap_of(sampler.wrapT);
    }
    level_.materials.push_back(std::move(material));
    return use.laying;
  }

  void count_unused_images() {
    level_.omit("images", "only base colours and what is see-through are read",
                file_.model.images.size() - textures_.size());
  }

 private:
  /// Null if there is none, or if it cannot be read, which is then noted in `material`.
  SharedTexture texture(int index, Material& material) {
    if (index < 0) return nullptr;
    const tinygltf::Texture& texture = item(file_.model.textures, index, "texture");
    int source = texture.source;
    if (source < 0) source = index_of(find(texture.extensions, "EXT_texture_webp", {"source"}));
    for (const auto& [name, extension] : texture.extensions) {
      if (source < 0) source = index_of(find(extension, {"source"}));
    }
    if (source < 0) {
      material.lost_texture = fmt::format("texture {}", index);
      level_.omit("textures", "they name no image");
      return nullptr;
    }
    const tinygltf::Image& image = item(file_.model.images, source, "image");
    std::string name = image.uri.empty() ? image.name : image.uri;
    if (name.empty()) name = fmt::format("image {}", source);
    const auto [entry, is_new] = textures_.try_emplace(source);
    if (is_new) {
      const int view = index_of(find(image.extras, {"view"}));
      const auto bytes = view >= 0 ? view_bytes(file_, view) : image.image;
      if (!bytes.empty()) entry->second = texture_from({bytes.begin(), bytes.end()}, name, level_);
      if (!entry->second) level_.omit("textures", "they could not be read");
    }
    if (!entry->second) material.lost_texture = shown_name(name);
    return entry->second;
  }

  /// Transmission is drawn, and lets the sky through, as blending does.
  void transmit(const Value& transmission, Use& use, Material& material) {
    constexpr double clearest = 0.8;  // Some of the surface is left to see.
    const double clear =
        clearest * std::min(number_or(find(transmission, {"transmissionFactor"}), 0), 1.0);
    if (clear <= 0) return;
    const Alpha mode = std::exchange(material.alpha, Alpha::blended);
    Use own = use_of(find(transmission, {"transmissionTexture"}));
    const SharedTexture mask = texture(own.index, material);
    if (!mask) {
      material.opacity *= 1 - clear;
      return;
    }
    own.laying.uses_vertex_alpha = use.laying.uses_vertex_alpha;
    if (material.texture && own.laying != use.laying) {
      level_.omit("base-colour textures", "their material lays its transmission differently");
      material.texture = nullptr;
    }
    use = own;
    const double opacity = std::exchange(material.opacity, 1);
    const double cutoff = material.cutoff;
    material.texture = with_mask(
        material.texture, mask,
        fmt::format("transmission {} {} {} {}", clear, static_cast<int>(mode), opacity, cutoff),
        [=](const Pixel& colour, const Pixel& share) {
          double alpha = mode == Alpha::opaque ? 1 : std::clamp(opacity * colour.a / 255, 0.0, 1.0);
          if (mode == Alpha::masked) alpha = alpha < cutoff ? 0 : 1;
          return alpha * (1 - clear * share.r / 255);
        });
  }

  const File& file_;
  Level& level_;
  std::map<int, SharedTexture> textures_;
};

}  // namespace

std::vector<Laying> read_materials(const File& file, Level& level) {
  MaterialReader reader(file, level);
  std::vector<Laying> layings;
  layings.reserve(file.model.materials.size() + 1);
  for (const tinygltf::Material& from : file.model.materials) layings.push_back(reader.add(from));
  reader.count_unused_images();
  level.materials.push_back({.name = "default", .unassigned = true});
  layings.emplace_back();
  return layings;
}

}  // namespace snag::gltf
