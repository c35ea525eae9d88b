#include "harness/plan/theme.hpp"

#include <glm/gtc/color_space.hpp>
#include <map>

#include "harness/geometry/patterns.hpp"
#include "harness/geometry/walls.hpp"

namespace snag {
namespace {

struct ThemeColours {
  const char* theme;
  unsigned wall, floor, ceiling, concrete, frame, door, wood, vat, lamp;
};

// clang-format off
constexpr std::array<ThemeColours, 6> palettes{{
    {"plant",     0xb2c3c6, 0x84898c, 0xb4b6b2, 0xa19e96, 0x3f4a52, 0x3f7488, 0xb08a58, 0x5d8f7c, 0xfff4e4},
    {"steampunk", 0xa8856a, 0x6b5848, 0x8a7462, 0x8d7d6c, 0x9a7a36, 0x2c4a7c, 0x8a5c38, 0xb06c3e, 0xffdca8},
    {"fantasy",   0xaaa392, 0x7d766a, 0x8c8578, 0x958e80, 0x4a3828, 0x74363c, 0x96703f, 0x7c5a38, 0xffd9a0},
    {"meat",      0xc98a88, 0x8a4c4c, 0xa56a6a, 0xb99488, 0xd9cdb4, 0x8c3038, 0xa87a68, 0x9c4450, 0xffdcd0},
    {"eldritch",  0x7d8c88, 0x505c5c, 0x5c6668, 0x6c7674, 0x2c3034, 0x54407c, 0x6c6454, 0x48685c, 0xd8d0ff},
    {"cyberpunk", 0x707a94, 0x464c5c, 0x50566a, 0x646a7a, 0x1c2028, 0x1c8c9c, 0x8c8494, 0xa83c84, 0xd4f0ff},
}};
// clang-format on

Material plain(const char* name, unsigned colour, double roughness) {
  return {
      .name = name, .colour = glm::convertSRGBToLinear(from_hex(colour)), .roughness = roughness};
}

Material patterned(const char* name, unsigned colour, double roughness,
                   Image (*pattern)(const Vec3&)) {
  return {.name = name,
          .colour = Vec3(1),
          .roughness = roughness,
          .texture = std::make_shared<Texture>(colour, [=] { return pattern(from_hex(colour)); })};
}

std::vector<Material> materials_of(const ThemeColours& palette) {
  std::vector<Material> materials{
      patterned("wall", palette.wall, 0.85, wall_pattern),
      patterned("wall-band", palette.wall, 0.85, banded_wall_pattern),
      patterned("band", 0, 0.85, [](const Vec3&) { return band_pattern(); }),
      plain("rim", 0x242424, 0.7),
      patterned("floor", palette.floor, 0.55, floor_pattern),
      patterned("ceiling", palette.ceiling, 0.9, ceiling_pattern),
      patterned("concrete", palette.concrete, 0.9, concrete_pattern),
      plain("frame", palette.frame, 0.5),
      plain("door", palette.door, 0.45),
      patterned("wood", palette.wood, 0.7, plank_pattern),
      plain("metal", 0x6a7078, 0.35),
      plain("vat", palette.vat, 0.4),
      plain("lamp", palette.lamp, 0.5)};
  materials[paint::wall_band].wrap_v = materials[paint::band].wrap_v = Wrap::clamp;
  materials[paint::wall_band].band = {.foot_v = 1, .top_v = 1 - band_height_m / wall_picture_m};
  materials[paint::lamp].glow = materials[paint::lamp].colour;
  return materials;
}

}  // namespace

const std::vector<std::string>& theme_names() {
  static const auto names = [] {
    std::vector<std::string> result;
    result.reserve(palettes.size());
    for (const ThemeColours& palette : palettes) result.emplace_back(palette.theme);
    return result;
  }();
  return names;
}

const std::vector<Material>& theme_materials(const std::string& theme) {
  // Kept for the whole run, so that scenes share their textures.
  static const auto themes = [] {
    std::map<std::string, std::vector<Material>> result;
    for (const ThemeColours& palette : palettes) result[palette.theme] = materials_of(palette);
    return result;
  }();
  return themes.at(theme);
}

}  // namespace snag
