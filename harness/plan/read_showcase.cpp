#include <fmt/format.h>

#include <charconv>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>

#include "harness/core/random.hpp"
#include "harness/core/text.hpp"
#include "harness/plan/showcase.hpp"

namespace snag {
namespace {

constexpr Range position_range{-1e4, 1e4};
constexpr size_t most_parts = 100000;

template <typename T>
std::vector<std::string> keys_of(const std::map<std::string, T>& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& [key, value] : map) keys.push_back(key);
  return keys;
}

/// sRGB, from "#rrggbb" or a name in the palette.
Vec3 read_colour(const Toml& value, const Palette& palette) {
  const std::string text = value.text();
  if (!text.starts_with('#') && !palette.empty())
    return palette.at(keys_of(palette)[value.choice(keys_of(palette))]);
  unsigned rgb = 0;
  if (text.size() != 7 || text[0] != '#' ||
      std::from_chars(&text[1], text.data() + 7, rgb, 16).ptr != text.data() + 7)
    value.fail("expected a colour such as \"#8a6f4d\"");
  return from_hex(rgb);
}

Vec3 read_linear(const Toml& value, const Palette& palette) {
  return glm::convertSRGBToLinear(read_colour(value, palette));
}

Vec3 vec3_or(const Toml& table, const std::string& key, Range range) {
  const auto value = table.find(key);
  return value ? value->vec3(range) : Vec3(0);
}

MaterialSpec read_material(const std::string& name, const Toml& table, const Palette& palette) {
  table.allow({"colour", "tone", "roughness", "glow", "opacity", "shader", "defines"});
  MaterialSpec spec{.source = table.source(), .name = name, .shader = table.text_or("shader")};
  double tone = 1;
  table.read("tone", tone, {0, 4});
  if (const auto value = table.find("colour")) spec.colour = read_linear(*value, palette) * tone;
  if (const auto value = table.find("roughness")) spec.roughness = value->number({0, 1});
  if (const auto value = table.find("glow")) spec.glow = value->number({0, 1});
  if (const auto value = table.find("opacity")) spec.opacity = value->number({0, 1});
  for (const auto& [macro, value] : table.entries("defines")) {
    if (macro.empty() ||
        macro.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") != std::string::npos)
      value.fail("expected a name in capitals, such as FIBRES");
    spec.defines += fmt::format("#define {} {}\n", macro, value.number());
  }
  return spec;
}

std::string numbered(std::string text, int number) {
  if (const size_t at = text.find("{n}"); at != std::string::npos)
    text.replace(at, 3, std::to_string(number));
  return text;
}

void read_parts(const Toml& table, std::vector<PartSpec>& parts) {
  table.allow({"shape", "name", "kind", "role", "at", "offset", "rotate", "size", "bevel",
               "material", "second_material", "text", "font", "repeat", "first", "step", "scatter",
               "seed"});
  PartSpec spec{.source = table.source(),
                .shape = static_cast<Shape>(table.require("shape").choice(shape_names))};
  const bool is_text = spec.shape >= Shape::text;
  spec.kind = table.text_or("kind", is_text ? "lettering" : table.require("shape").text());
  spec.role = is_text ? Role::lettering : spec.shape == Shape::plane ? Role::structure : Role::prop;
  if (const auto role = table.find("role")) spec.role = static_cast<Role>(role->choice(role_names));
  spec.size_m = table.require("size").vec3({spec.shape == Shape::plane ? 0 : 1e-4, 1e3});
  table.read("bevel", spec.bevel_m,
             {0, std::min({spec.size_m.x, spec.size_m.y, spec.size_m.z}) / 2});
  spec.material = table.require("material").text();
  spec.second_material = table.text_or("second_material", spec.material);
  spec.font = table.text_or("font", SignTheme().font);
  const auto whole_or = [&](const char* key, int absent, Range range) {
    return table.find(key) ? table.require(key).whole(range) : absent;
  };
  const int count = whole_or("repeat", 1, {1, 1000});
  const int first = whole_or("first", 1, {});
  double scatter_m = 0;
  table.read("scatter", scatter_m, {0, 100});
  const Vec3 turn = vec3_or(table, "rotate", {-360, 360}) * (pi / 180);
  const Mat4 posed = glm::rotate(glm::rotate(placement(Vec3(0), turn.y), turn.x, Vec3(1, 0, 0)),
                                 turn.z, Vec3(0, 0, 1)) *
                     placement(vec3_or(table, "offset", position_range));
  for (int i = 0; i < count; ++i) {
    const std::string name = table.text_or("name", spec.kind);
    spec.name = numbered(count > 1 && name.find("{n}") == std::string::npos ? name + "/{n}" : name,
                         first + i);
    spec.text = is_text ? numbered(table.require("text").text(), first + i) : "";
    spec.seed = stable_hash(spec.name) + whole_or("seed", 0, {});
    Random random(spec.seed);
    const Vec2 way = heading(random.between(0, 2 * pi));
    const Vec3 strayed = at_height(way * random.between(0, scatter_m), 0);
    spec.level_from_part =
        placement(table.require("at").vec3(position_range) +
                      vec3_or(table, "step", position_range) * (1.0 * i) + strayed,
                  scatter_m > 0 ? random.between(0, 2 * pi) : 0) *
        posed;
    parts.push_back(spec);
  }
  if (parts.size() > most_parts) table.fail(fmt::format("expected at most {} parts", most_parts));
}

Light read_light(const Toml& table, const Palette& palette) {
  constexpr std::array<Vec3, 3> colours{{{1.0, 0.86, 0.68}, {0.2, 0.28, 0.42}, {0.22, 0.18, 0.14}}};
  table.allow({"role", "from", "at", "colour", "strength"});
  const size_t role = table.require("role").choice({"key", "rim", "fill"});
  Light light{.colour = colours[role], .shadows = role == 0};
  if (const auto colour = table.find("colour")) light.colour = read_linear(*colour, palette);
  if (const auto strength = table.find("strength")) light.colour *= strength->number({0, 1e3});
  if (const auto at = table.find("at")) {
    light.position = at->vec3(position_range);
    return light;
  }
  const Vec3 from = table.require("from").vec3(position_range);
  if (from == Vec3(0)) table.require("from").fail("expected a direction");
  light.direction = -glm::normalize(from);
  return light;
}

Atmosphere read_air(const Toml& table, const Palette& palette) {
  table.allow({"ambient", "fog", "fog_range", "vignette", "contact_shadows"});
  Atmosphere air;
  if (const auto value = table.find("ambient")) air.ambient = read_linear(*value, palette);
  if (const auto value = table.find("fog")) air.fog = read_linear(*value, palette);
  if (const auto value = table.find("fog_range")) {
    const Vec2 range = read_pair(*value, {0, 1e5});
    if (range.y <= range.x) value->fail("expected the fog to end beyond where it starts");
    air.fog_start_m = range.x;
    air.fog_end_m = range.y;
  }
  table.read("vignette", air.vignette, {0, 1});
  table.read("contact_shadows", air.contact_shadows);
  return air;
}

SignTheme read_sign_theme(const Toml& table, SignTheme theme, const Palette& palette) {
  table.allow({"like", "font", "field", "ink", "plate", "fastener", "thickness", "roughness",
               "fasteners", "border", "ink_glow", "edge_glow", "relief", "mottle"});
  const auto& known = built_in_sign_themes();
  if (const auto like = table.find("like"))
    theme = known.at(keys_of(known)[like->choice(keys_of(known))]);
  theme.font = table.text_or("font", theme.font);
  for (const auto& [key, colour] : {std::pair{"field", &theme.field},
                                    {"ink", &theme.ink},
                                    {"plate", &theme.plate},
                                    {"fastener", &theme.fastener}}) {
    if (const auto value = table.find(key)) *colour = read_colour(*value, palette);
  }
  table.read("thickness", theme.thickness_m, {0.001, 0.04});
  for (const auto& [key, share] : {std::pair{"roughness", &theme.roughness},
                                   {"ink_glow", &theme.ink_glow},
                                   {"edge_glow", &theme.edge_glow},
                                   {"mottle", &theme.mottle}})
    table.read(key, *share, {0, 1});
  table.read("relief", theme.relief, {-1, 1});
  if (const auto value = table.find("fasteners")) theme.fasteners = value->whole({0, 4});
  if (const auto value = table.find("border"))
    theme.border = static_cast<Border>(value->choice({"none", "line", "broken"}));
  return theme;
}

WallSignSpec read_sign(const Toml& table, const std::string& theme,
                       const std::vector<std::string>& themes) {
  table.allow({"words", "theme", "worn", "at", "against", "offset"});
  WallSignSpec sign{.source = table.source(),
                    .words = table.require("words").text(),
                    .theme = theme,
                    .at = read_cell(table.require("at")),
                    .against = static_cast<int>(table.require("against").choice(side_names))};
  if (const auto own = table.find("theme")) sign.theme = themes[own->choice(themes)];
  if (const auto offset = table.find("offset")) sign.offset_m = read_pair(*offset, {-10, 10});
  table.read("worn", sign.worn);
  return sign;
}

}  // namespace

Cell read_cell(const Toml& value) {
  return {value.items(2)[0].whole({0, 1e4}), value.items(2)[1].whole({0, 1e4})};
}

Vec2 read_pair(const Toml& value, Range range) {
  return {value.items(2)[0].number(range), value.items(2)[1].number(range)};
}

Showcase read_showcase(const Toml& root, const std::string& theme) {
  Palette palette;
  for (const auto& [name, colour] : root.entries("palette"))
    palette[name] = read_colour(colour, {});
  Showcase showcase{.sign_themes = built_in_sign_themes()};
  for (const auto& [name, table] : root.entries("material"))
    showcase.materials.push_back(read_material(name, table, palette));
  for (const Toml& table : root.list("part")) read_parts(table, showcase.parts);
  for (const Toml& table : root.list("light"))
    showcase.lights.push_back(read_light(table, palette));
  if (const auto air = root.find("air")) showcase.atmosphere = read_air(*air, palette);
  for (const auto& [name, table] : root.entries("sign_theme"))
    showcase.sign_themes[name] = read_sign_theme(table, showcase.sign_themes[name], palette);
  for (const Toml& table : root.list("sign"))
    showcase.signs.push_back(read_sign(table, theme, keys_of(showcase.sign_themes)));
  return showcase;
}

}  // namespace snag
