#include <fmt/format.h>

#include <sstream>

#include "harness/core/text.hpp"
#include "harness/core/toml.hpp"
#include "harness/level/shared_tables.hpp"
#include "harness/plan/plan.hpp"
#include "harness/plan/theme.hpp"

namespace snag {
namespace {

constexpr int max_squares_a_side = 1000;
constexpr Range floor_range{-200, 200};
constexpr Range height_range{1, 50};
constexpr Range position_range{-1e4, 1e4};
constexpr Range turn_range{-360, 360};

/// Where the first character of the map stands. TOML drops a line break straight after the quotes.
Source first_character(const std::string& text, Source quotes) {
  std::istringstream lines(text);
  std::string line;
  for (int i = 0; i < quotes.line; ++i) std::getline(lines, line);
  const size_t opening = line.find_first_of("\"'", quotes.column - 1);
  if (opening == std::string::npos) return quotes;
  const bool triple = line.compare(opening, 3, std::string(3, line[opening])) == 0;
  if (triple && line.find_first_not_of('\r', opening + 3) == std::string::npos)
    return {quotes.file, quotes.line + 1, 1};
  quotes.column += triple ? 3 : 1;
  return quotes;
}

std::vector<MapRow> read_map(const std::string& text, const Toml& map) {
  std::vector<MapRow> rows;
  Source source = first_character(text, map.source());
  std::istringstream lines(map.text());
  for (std::string line; std::getline(lines, line); source = {source.file, source.line + 1, 1}) {
    rows.push_back({source, characters_of(line)});
    if (std::max(rows.size(), rows.back().symbols.size()) > max_squares_a_side)
      throw InputError(source,
                       fmt::format("expected at most {} squares a side", max_squares_a_side));
  }
  return rows;
}

LegendEntry read_legend_entry(const std::string& symbol, const Toml& table) {
  if (characters_of(symbol).size() != 1 || symbol == "#" || symbol == " ")
    table.fail(fmt::format("expected one character other than '#' or a space, not '{}'", symbol));
  LegendEntry entry{.kind = symbol == "E" ? SquareKind::entrance : SquareKind::floor};
  if (const auto kind = table.find("kind"))
    entry.kind = static_cast<SquareKind>(
        kind->choice({"floor", "entrance", "door", "ramp", "stair", "rock"}));
  if (entry.kind == SquareKind::ramp || entry.kind == SquareKind::stair)
    table.allow({"kind", "name", "height", "runs"});
  else if (entry.kind == SquareKind::door)
    table.allow({"kind", "sign", "floor", "height", "worn"});
  else
    table.allow({"kind", "name", "floor", "height", "round", "worn"});
  if (const auto value = table.find("floor")) entry.floor_y = value->number(floor_range);
  if (const auto value = table.find("height")) entry.height_m = value->number(height_range);
  if (const auto value = table.find("runs"))
    entry.axis = static_cast<int>(value->choice({"east-west", "north-south"}));
  for (const char* key : {"name", "sign"}) {
    if (const auto value = table.find(key)) entry.name = value->text();
  }
  table.read("round", entry.round);
  table.read("worn", entry.worn);
  return entry;
}

double read_turn(const Toml& table) {
  const auto turn = table.find("turn");
  return turn ? radians(turn->number(turn_range)) : 0;
}

std::optional<std::string> read_text(const Toml& table, const std::string& key) {
  const auto value = table.find(key);
  return value ? std::optional(value->text()) : std::nullopt;
}

PropSpec read_prop(const Toml& table) {
  PropSpec prop{.source = table.source(), .model = table.text_or("model")};
  if (prop.model.empty()) {
    table.allow({"kind", "model", "name", "at", "against", "turn", "offset", "size", "label"});
    prop.furniture = static_cast<Furniture>(table.require("kind").choice(furniture_names));
  } else {
    table.allow({"model", "name", "at", "against", "turn", "offset", "scale", "label"});
  }
  prop.name = table.text_or("name");
  prop.label = table.text_or("label");
  prop.at = read_cell(table.require("at"));
  if (const auto side = table.find("against")) prop.against = side->choice(side_names);
  prop.turn = read_turn(table);
  if (const auto offset = table.find("offset")) prop.offset_m = read_pair(*offset, {-10, 10});
  if (const auto size = table.find("size")) prop.size_m = size->vec3({0.2, 10});
  table.read("scale", prop.scale, {1e-3, 1e3});
  return prop;
}

Camera read_shot(const Toml& table) {
  table.allow({"caption", "from", "to", "fov", "size"});
  const Vec3 from = table.require("from").vec3(position_range);
  const Vec3 to = table.require("to").vec3(position_range);
  if (glm::distance(from, to) < 1e-3)
    table.require("to").fail("expected a point other than 'from'");
  Camera camera = camera_towards(table.require("caption").text(), from, to);
  if (const auto fov = table.find("fov")) camera.fov_y = radians(fov->number({5, 140}));
  if (const auto size = table.find("size")) {
    camera.width_px = size->items(2)[0].whole({16, 4096});
    camera.height_px = size->items(2)[1].whole({16, 4096});
  }
  return camera;
}

Damage read_damage(const Toml& table) {
  static const std::vector<std::vector<std::string>> keys{
      {"action", "part"},
      {"action", "part"},
      {"action", "part", "by", "turn"},
      {"action", "part", "by", "turn", "name", "material", "kind", "role"},
      {"action", "part", "by", "turn", "name", "material", "kind", "role", "shape", "size"}};
  const size_t action = table.require("action").choice({"remove", "flip", "move", "copy", "swap"});
  table.allow(keys[action]);
  Damage damage{.source = table.source(),
                .action = static_cast<Damage::Action>(action),
                .parts = table.require("part").texts(),
                .turn = read_turn(table),
                .name = read_text(table, "name"),
                .material = read_text(table, "material"),
                .kind = read_text(table, "kind")};
  if (const auto by = table.find("by")) damage.by_m = by->vec3(position_range);
  if (const auto role = table.find("role"))
    damage.role = static_cast<Role>(role->choice(role_names));
  if (const auto shape = table.find("shape"))
    damage.shape = static_cast<Damage::StandIn>(
        shape->choice({"box", "card", "projected", "one-trunk", "backless", "smeared"}));
  if (damage.shape && *damage.shape <= Damage::StandIn::card)
    damage.size_m = table.require("size").vec3({0, 100});
  return damage;
}

Expectation read_expectation(const Toml& table) {
  table.allow({"check", "part", "says", "measured", "within", "count"});
  Expectation expectation{.check = table.require("check").text(),
                          .part = read_text(table, "part"),
                          .says = read_text(table, "says"),
                          .source = table.source()};
  if (const auto value = table.find("measured")) expectation.measured = value->number();
  table.read("within", expectation.within, {0, 1e9});
  if (const auto value = table.find("count")) expectation.count = value->whole({1, 1000});
  return expectation;
}

}  // namespace

std::vector<std::string> variant_names(const std::string& text, const Path& file) {
  std::vector<std::string> names;
  for (const auto& [name, table] : Toml::parse(text, file.string()).entries("variant")) {
    if (name.empty() || name.find_first_of("/\\@") != std::string::npos)
      table.fail("expected a variant's name without '/', '\\' or '@'");
    std::ignore = table.find("");  // It must be a table.
    names.push_back(name);
  }
  return names;
}

Plan read_plan(const std::string& text, const Path& file, const Kinds& kinds,
               const std::string& variant) {
  if (const auto names = variant_names(text, file);
      !variant.empty() && std::ranges::count(names, variant) == 0)
    throw InputError({file.string()},
                     fmt::format("unknown variant '{}'; {}", variant, suggestion(variant, names)));
  const Toml root = Toml::parse(text, file.string(), variant);
  root.allow_format(1);
  std::vector<std::string> keys{
      "format", "theme", "square", "height", "steps", "stair_edging", "curved_corners", "map",
      "legend", "prop",  "shot",   "frame",  "kinds", "damage",       "expect",         "variant"};
  keys.insert(keys.end(), showcase_keys.begin(), showcase_keys.end());
  root.allow(keys);
  Plan plan{.file = file, .kinds = kinds};
  if (const auto theme = root.find("theme"))
    plan.theme = theme_names()[theme->choice(theme_names())];
  root.read("square", plan.square_m, {1, 8});
  root.read("height", plan.height_m, height_range);
  root.read("curved_corners", plan.curved_corners);
  if (const auto value = root.find("steps"))
    plan.smooth_steps = value->choice({"smooth", "sharp"}) == 0;
  if (const auto value = root.find("stair_edging"))
    plan.stepped_edging = value->choice({"slope", "steps"}) == 1;

  plan.showcase = read_showcase(root, plan.theme);
  if (root.find("map") || plan.showcase.parts.empty()) {
    plan.map_source = root.require("map").source();
    plan.map = read_map(text, root.require("map"));
    if (plan.map.empty()) root.require("map").fail("expected at least one square of floor");
  }
  plan.legend = {{"#", {.kind = SquareKind::rock}},
                 {" ", {.kind = SquareKind::rock}},
                 {".", {.kind = SquareKind::floor}},
                 {"E", {.kind = SquareKind::entrance}}};
  for (const auto& [symbol, entry] : root.entries("legend"))
    plan.legend[symbol] = read_legend_entry(symbol, entry);

  for (const Toml& table : root.list("prop")) plan.props.push_back(read_prop(table));
  for (const Toml& table : root.list("shot")) plan.shots.push_back(read_shot(table));
  for (const Toml& table : root.list("frame")) plan.framings.push_back(read_framing(table));
  if (const auto table = root.find("kinds")) read_kinds(*table, plan.kinds);
  for (const Toml& table : root.list("damage")) plan.damage.push_back(read_damage(table));
  for (const Toml& table : root.list("expect"))
    plan.expectations.push_back(read_expectation(table));
  return plan;
}

}  // namespace snag
