#include "harness/importers/obj_materials.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <sstream>

#include "harness/core/text.hpp"
#include "harness/level/alpha_map.hpp"

namespace snag::obj {
namespace {

/// Most exporters say glass with `d` or `Tr`. Some leave those out, and give a model of glass.
double opacity_of(const tinyobj::material_t& from) {
  constexpr double opacity_of_glass = 0.2;
  if (from.dissolve < 1) return std::max(0.0, from.dissolve);
  if (from.illum == 6 || from.illum == 7) return opacity_of_glass;  // The two that refract.
  // Maya gives every material model 4, and its opacity as `Tf`.
  const double filter = (from.transmittance[0] + from.transmittance[1] + from.transmittance[2]) / 3;
  return from.illum == 4 && filter > 0 ? std::min(filter, 1.0) : 1;
}

/// `map_d` is its picture's alpha where that has any, and else its brightness.
SharedTexture dissolved(const SharedTexture& colours, const SharedTexture& mask, char channel) {
  const size_t named = std::string_view("rgb").find(channel);
  if (colours == mask && channel == 'm') return colours;
  const bool by_alpha =
      channel == 'm' && mask->header().has_alpha && mask->alphas().range().least < 255;
  return with_mask(colours, mask, std::string("map_d ") + channel,
                   [=](const Pixel&, const Pixel& pixel) {
                     if (named != std::string_view::npos)
                       return pixel[static_cast<int>(named)] / 255.0;
                     return by_alpha ? pixel.a / 255.0 : (pixel.r + pixel.g + pixel.b) / 765.0;
                   });
}

/// Several libraries on a line each end in ".mtl". Failing that, the line is one name.
std::vector<std::string> library_names(const std::string& line) {
  std::vector<std::string> names;
  const std::string lower = lower_case(line);
  size_t start = 0;
  for (size_t at = lower.find(".mtl"); at != std::string::npos; at = lower.find(".mtl", at + 1)) {
    const size_t end = at + 4 + (lower[at + 4] == '"' ? 1 : 0);
    if (end < line.size() && line[end] != ' ' && line[end] != '\t') continue;
    names.push_back(bare_name(line.substr(start, end - start)));
    start = end;
  }
  if (const std::string rest = bare_name(line.substr(start)); !rest.empty() && rest[0] != '#')
    names.push_back(rest);
  // tinyobjloader's way to write a space.
  for (std::string& name : names) {
    for (size_t at = name.find("\\ "); at != std::string::npos; at = name.find("\\ ", at))
      name.erase(at, 1);
  }
  return names;
}

}  // namespace

std::string bare_name(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  const bool is_quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
}

void Materials::read_libraries(const std::string& names) {
  for (const std::string& name : library_names(names)) {
    if (std::ranges::count(libraries_, name) > 0) continue;
    libraries_.push_back(name);
    try {
      read_library(name);
    } catch (const InputError& error) {
      lost_library_ = shown_name(name);
      level_.warnings.push_back(
          fmt::format("the materials in '{}' are left out: {}", lost_library_, error.what()));
    }
  }
}

void Materials::read_library(const std::string& name) {
  const Path library = files_.find(obj_, name);
  std::istringstream text{std::string(unmarked(files_.read(obj_, name)))};
  std::map<std::string, int> indices;
  std::vector<tinyobj::material_t> defined;
  std::string ignored;
  tinyobj::LoadMtl(&indices, &defined, &text, &ignored, &ignored);
  std::erase_if(defined, [](const tinyobj::material_t& from) { return from.name.empty(); });
  if (defined.empty()) throw InputError("it defines none");
  for (const tinyobj::material_t& from : defined) {
    Material material{.name = bare_name(from.name),
                      .colour = {from.diffuse[0], from.diffuse[1], from.diffuse[2]},
                      .glow = {from.emission[0], from.emission[1], from.emission[2]},
                      .opacity = opacity_of(from)};
    if (!from.diffuse_texname.empty())
      material.texture = texture(library, from.diffuse_texname, material);
    if (material.texture || material.colour == Vec3(0))
      material.colour = Vec3(material.texture ? 1 : 0.02);
    const tinyobj::texture_option_t& options =
        from.alpha_texname.empty() ? from.diffuse_texopt : from.alpha_texopt;
    if (material.opacity < 1 || !from.alpha_texname.empty()) material.alpha = Alpha::blended;
    if (!from.alpha_texname.empty()) {
      if (const SharedTexture mask = texture(library, from.alpha_texname, material))
        material.texture = dissolved(material.texture, mask, options.imfchan);
    }
    if (options.clamp) material.wrap_u = material.wrap_v = Wrap::clamp;
    add(std::move(material), {{options.scale[0], options.scale[1]},
                              {options.origin_offset[0], options.origin_offset[1]}});
  }
}

MaterialId Materials::named(const std::string& name) {
  if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
  if (name.empty()) {
    const MaterialId plain = add({.name = "default", .unassigned = true});
    return ids_[name] = plain;
  }
  if (lost_library_.empty() && !std::exchange(warned_of_a_name_, true))
    level_.warnings.push_back(fmt::format("no material library defines '{}'", name));
  level_.omit("materials' looks", "no library that could be read defines them");
  return add({.name = name, .lost_texture = lost_library_});
}

MaterialId Materials::add(Material material, const Laying& laying) {
  const auto id = static_cast<MaterialId>(level_.materials.size());
  ids_.try_emplace(material.name, id);
  level_.materials.push_back(std::move(material));
  layings_.push_back(laying);
  return id;
}

SharedTexture Materials::texture(const Path& library, const std::string& name, Material& material) {
  const std::string bare = bare_name(name);
  const auto [entry, is_new] = textures_.try_emplace(library.parent_path() / bare);
  try {
    if (is_new) entry->second = texture_from(files_.read(library, bare), bare, level_);
  } catch (const InputError& error) {
    warn_of_lost_texture(bare, error.what(), level_);
  }
  if (is_new && !entry->second) level_.omit("textures", "they could not be read");
  if (!entry->second) material.lost_texture = shown_name(bare);
  return entry->second;
}

}  // namespace snag::obj
