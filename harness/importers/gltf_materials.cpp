#include "harness/importers/gltf_file.hpp"

namespace snag::gltf {
namespace {

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Vec3 vec3_of(const std::vector<double>& values, double absent) {
  return values.size() >= 3 ? Vec3(values[0], values[1], values[2]) : Vec3(absent);
}

using Textures = std::map<int, std::shared_ptr<const Texture>>;

void attach_texture(const File& file, int index, Textures& textures, Material& material,
                    Level& level) {
  const tinygltf::Texture& texture = item(file.model.textures, index, "texture");
  const int source = texture.source >= 0
                         ? texture.source
                         : index_of(find(texture.extensions, "EXT_texture_webp", {"source"}));
  if (source < 0) return;
  if (!textures.contains(source)) {
    const tinygltf::Image& image = item(file.model.images, source, "image");
    const int view = index_of(find(image.extras, {"view"}));
    const auto bytes = view >= 0 ? view_bytes(file, view) : image.image;
    const std::string name = image.uri.empty() ? image.name : image.uri;
    textures[source] =
        bytes.empty() ? nullptr : texture_from({bytes.begin(), bytes.end()}, name, level);
  }
  material.texture = textures[source];
  if (texture.sampler < 0) return;
  material.wrap_u = wrap_of(item(file.model.samplers, texture.sampler, "sampler").wrapS);
  material.wrap_v = wrap_of(file.model.samplers[texture.sampler].wrapT);
}

}  // namespace

void read_materials(const File& file, Level& level) {
  Textures textures;
  for (const tinygltf::Material& from : file.model.materials) {
    const tinygltf::PbrMetallicRoughness& pbr = from.pbrMetallicRoughness;
    Material material{
        .name =
            from.name.empty() ? "material " + std::to_string(level.materials.size()) : from.name,
        .colour = vec3_of(pbr.baseColorFactor, 1),
        .glow = from.emissiveTexture.index < 0 ? vec3_of(from.emissiveFactor, 0) : Vec3(0),
        .roughness = pbr.roughnessFactor,
        .opacity = pbr.baseColorFactor.size() == 4 ? pbr.baseColorFactor[3] : 1,
        .cutoff = from.alphaCutoff,
        .double_sided = from.doubleSided};
    if (from.alphaMode == "MASK") material.alpha = Alpha::masked;
    if (from.alphaMode == "BLEND") material.alpha = Alpha::blended;
    if (pbr.baseColorTexture.index >= 0)
      attach_texture(file, pbr.baseColorTexture.index, textures, material, level);
    if (material.texture || pbr.baseColorTexture.index < 0)
      settle_alpha(material);
    else
      material.lost_texture = "texture " + std::to_string(pbr.baseColorTexture.index);
    if (const double clear = number_or(
            find(from.extensions, "KHR_materials_transmission", {"transmissionFactor"}), 0);
        clear > 0) {
      material.alpha = Alpha::blended;
      material.opacity *= 1 - 0.8 * std::min(clear, 1.0);
    }
    const tinygltf::Value& band = find(from.extras, {"snag_band"});
    if (number_at(band, 0, 0) != number_at(band, 1, 0))
      material.band = {number_at(band, 0, 0), number_at(band, 1, 0)};
    level.materials.push_back(material);
  }
}

}  // namespace snag::gltf
