#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/geometry/lettering.hpp"
#include "harness/geometry/pieces.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/plan/site.hpp"
#include "harness/shader/load.hpp"

namespace snag {
namespace {

void restyle(Site& site, const MaterialSpec& spec, Material& material) {
  material.colour = spec.colour.value_or(material.colour);
  material.roughness = spec.roughness.value_or(material.roughness);
  if (spec.glow) material.glow = material.colour * *spec.glow;
  material.opacity = spec.opacity.value_or(1);
  if (material.opacity < 1) material.alpha = Alpha::blended;
  if (!spec.shader.empty())
    attach_shader(material, spec.source, spec.shader, site.project(), spec.defines);
}

MaterialId cut_out_of(Level& level, MaterialId plain, const std::shared_ptr<const Texture>& picture,
                      double tone) {
  Material material = level.materials[plain];
  material.name += tone == 1 ? "/front" : "/layers";
  material.colour *= tone;
  material.glow *= tone;
  material.texture = picture;
  material.alpha = Alpha::masked;
  material.wrap_u = material.wrap_v = Wrap::clamp;
  level.materials.push_back(material);
  return level.materials.size() - 1;
}

Mesh lettering_mesh(Site& site, const PartSpec& part, MaterialId front, MaterialId sides) {
  const Font& font = font_for(site, part.font, part.text, part.source);
  LetteringSpec spec{part.text, &font, part.size_m.y, part.size_m.z, part.size_m.x, front, sides};
  if (part.shape == Shape::text) return make_extruded_lettering(spec);
  const auto picture = std::make_shared<Texture>(
      stable_hash(part.text + part.font),
      [text = part.text, &font] { return lettering_cut_out(text, font); });
  spec.front = cut_out_of(site.level, front, picture, 1);
  spec.sides = cut_out_of(site.level, sides, picture, 0.35);
  return make_layered_lettering(spec, part.shape == Shape::flat_text ? 0.08 * part.size_m.y : 0);
}

Mesh mesh_of(Site& site, const PartSpec& part) {
  const MaterialId first = material_named(site.level, part.material, part.source);
  const MaterialId second = material_named(site.level, part.second_material, part.source);
  const Vec2 half = on_ground(part.size_m) / 2.0;
  switch (part.shape) {
    case Shape::box:
    case Shape::board:
      return make_rounded_box({part.size_m, part.bevel_m, 1, first, second});
    case Shape::rod:
      return make_rod(part.size_m.x, part.size_m.y / 2, first);
    case Shape::die:
      return make_die(part.size_m.x, first, second);
    case Shape::plane:
      return make_floor({-half, half}, level_at(0), first, first);
    default:
      return lettering_mesh(site, part, first, second);
  }
}

}  // namespace

const Font& font_for(Site& site, const std::string& name, const std::string& text,
                     const Source& source) {
  constexpr size_t longest = 200;
  try {
    if (text.size() > longest)
      throw InputError(fmt::format("expected at most {} characters", longest));
    const Font& font = Font::named(name);
    if (const std::string missing = font.missing(text); !missing.empty())
      site.level.warnings.push_back(
          fmt::format("line {}: the font '{}' has no glyph for '{}' in \"{}\"", source.line, name,
                      missing, text));
    return font;
  } catch (const InputError& error) {
    throw InputError(source, error.what());
  }
}

void mix_materials(Site& site) {
  const Plan& plan = site.plan;
  auto& materials = site.level.materials;
  for (const MaterialSpec& spec : plan.showcase.materials) {
    const auto uses = [&](const PartSpec& part) {
      return part.material == spec.name || part.second_material == spec.name;
    };
    const bool is_used = std::ranges::any_of(plan.showcase.parts, uses) ||
                         std::ranges::count(plan.damage, spec.name, &Damage::material) > 0;
    // A name that nothing uses must be one of the theme's, or it is misspelt.
    if (is_used && std::ranges::count(materials, spec.name, &Material::name) == 0)
      materials.push_back({spec.name});
    const MaterialId id = material_named(site.level, spec.name, spec.source);
    if (is_used && spec.colour) materials[id].texture.reset();
    restyle(site, spec, materials[id]);
    if (id == paint::wall) restyle(site, spec, materials[paint::wall_band]);
  }
}

void place_parts(Site& site) {
  for (const PartSpec& part : site.plan.showcase.parts) {
    Mesh mesh = mesh_of(site, part);
    if (part.shape == Shape::board) cut_from_trunk(mesh, part.seed);
    mesh.transform(part.level_from_part);
    const Box box = mesh.bounds();
    const bool solid =
        site.level.walked && (part.role == Role::prop || part.role == Role::structure);
    for (const Square* square :
         solid ? site.squares_near(on_ground(box.centre()), glm::length(box.size()))
               : std::vector<const Square*>()) {
      if (box.min.y < square->foot_y() + site.options.player.height_m &&
          box.max.y > square->foot_y() + 0.1)
        site.furniture[site.layout.index_of(*square)].push_back(
            {on_ground(box.centre()), on_ground(box.size()) / 2.0});
    }
    site.level.parts.push_back(
        {part.name, part.kind, part.role, part.source, std::move(mesh), solid});
  }
}

}  // namespace snag
