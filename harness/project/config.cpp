#include "harness/project/config.hpp"

#include "harness/core/text.hpp"
#include "harness/level/shared_tables.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> level_keys{"scale",  "up",    "start",  "open_sky", "skip",
                                          "player", "roles", "kinds",  "opening",  "shaders",
                                          "checks", "frame", "sealed", "require",  "godot"};

void read_player(const Toml& table, Player& player) {
  table.allow({"radius", "height", "step", "slope", "spots", "jump", "leap", "crouch"});
  table.read("radius", player.radius_m, {0.05, 5});
  table.read("height", player.height_m, {0.2, 6});
  table.read("step", player.step_m, {0, 3});
  table.read("jump", player.jump_m, {0, 20});
  if (table.find("jump")) player.is_assumed = false;
  table.read("leap", player.leap_m, {0, 50});
  table.read("crouch", player.crouch_m, {0, 6});
  if (const auto slope = table.find("slope")) player.slope = radians(slope->number({1, 85}));
  if (const auto spots = table.find("spots")) player.spots = spots->whole({1, 9});
}

void read_godot(const Toml& table, PlayOptions& play) {
  table.allow({"timeout", "ready", "seed", "mask", "allow_script_errors"});
  table.read("timeout", play.limit_s, {0.1, 1e6});
  table.read("allow_script_errors", play.allows_script_errors);
  const auto name_in = [](const Toml& value) {
    if (value.text().empty()) value.fail("expected a name");
    return value.text();
  };
  if (const auto signal = table.find("ready")) play.ready_signal = name_in(*signal);
  if (const auto property = table.find("seed")) play.seed_property = name_in(*property);
  if (!table.find("mask")) return;
  uint32_t mask = 0;
  for (const Toml& layer : table.list("mask")) mask |= 1U << (layer.whole({1, 32}) - 1U);
  play.mask = mask;
}

/// Whichever a table says, it takes back what an earlier table said of the other.
void read_sky(const Toml& table, Config& config) {
  const auto sealed = table.find("sealed");
  const auto open_sky = table.find("open_sky");
  if (sealed) config.sealed = sealed->boolean();
  if (open_sky) config.open_sky = open_sky->boolean();
  if (!config.open_sky || config.sealed != true) return;
  if (sealed && open_sky) sealed->fail("expected 'sealed' or 'open_sky', but not both");
  if (sealed)
    config.open_sky = false;
  else
    config.sealed = false;
}

void read_level_keys(const Toml& table, std::vector<std::string> other_keys, Config& config) {
  other_keys.insert(other_keys.end(), level_keys.begin(), level_keys.end());
  table.allow(other_keys);
  if (const auto scale = table.find("scale"))
    config.import.metres_per_unit = scale->number({1e-6, 1e6});
  if (const auto axis = table.find("up")) config.import.z_up = axis->choice({"y", "z"}) == 1;
  if (const auto start = table.find("start")) config.start = start->vec3();
  read_sky(table, config);
  if (const auto player = table.find("player")) {
    Player unused;  // A mistake is an error at once.
    read_player(config.player.emplace_back(*player), unused);
  }
  if (const auto godot = table.find("godot")) read_godot(*godot, config.import.play);
  if (const auto kinds = table.find("kinds")) read_kinds(*kinds, config.kinds);
  if (const auto roles = table.find("roles")) roles->allow(role_names);
  for (const auto& [name, patterns] : table.entries("roles")) {
    auto& known =
        config.import
            .roles[static_cast<Role>(std::ranges::find(role_names, name) - role_names.begin())];
    for (const std::string& pattern : patterns.texts()) known.push_back(pattern);
  }
  for (const Toml& opening : table.list("opening")) {
    opening.allow({"min", "max"});
    config.openings.emplace_back().add(opening.require("min").vec3());
    config.openings.back().add(opening.require("max").vec3());
  }
  for (const Toml& frame : table.list("frame")) config.framings.push_back(read_framing(frame));
  for (const Toml& id : table.list("skip")) config.skip.push_back(id);
  for (const Toml& id : table.list("require")) config.require.push_back(id);
  for (const auto& entry : table.entries("shaders")) config.shaders.push_back(entry);
  for (const auto& entry : table.entries("checks")) config.checks.push_back(entry);
}

Path absolute_path(const Path& path) {
  return fs::absolute(path.empty() ? "." : path).lexically_normal();
}

}  // namespace

std::optional<Path> nearest_settings(const Path& level) {
  for (Path folder = absolute_path(level).parent_path();; folder = folder.parent_path()) {
    if (fs::exists(folder / "snag.toml")) {
      const Path file = folder / "snag.toml";
      return level.is_absolute() ? file : file.lexically_proximate(fs::current_path());
    }
    if (folder == folder.root_path()) return std::nullopt;
  }
}

bool is_seed(const std::string& text) {
  return !text.empty() && text.size() < 19 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

Player player_for(const Config& config, Player player) {
  for (const Toml& table : config.player) read_player(table, player);
  return player;
}

Waiver read_waiver(const Toml& table) {
  constexpr Range any_size{-1e300, 1e300};
  std::vector<std::string> keys{"reason", "expires", "id",       "check",
                                "part",   "path",    "measured", "severity"};
  keys.insert(keys.end(), size_keys.begin(), size_keys.end());
  table.allow(keys);
  Waiver waiver{table.source(), table.require("reason").text()};
  if (waiver.reason.find_first_not_of(" \t") == std::string::npos)
    table.require("reason").fail("expected a reason");
  if (const auto expires = table.find("expires")) waiver.expires = expires->date();
  waiver.id = table.text_or("id");
  waiver.check = table.text_or("check");
  waiver.part = table.text_or("part");
  if (const auto measured = table.find("measured")) waiver.measured = measured->number(any_size);
  for (const std::string& key : size_keys) {
    if (const auto size = table.find(key)) waiver.sizes[key] = size->number(any_size);
  }
  if (const auto severity = table.find("severity"))
    waiver.only_warnings = severity->choice({"error", "warning"}) == 1;
  if (waiver.id.empty() && waiver.check.empty())
    table.fail("expected 'id' or 'check', to say what is waived");
  return waiver;
}

std::string path_in_project(const Config& config, const Path& level) {
  return absolute_path(level).lexically_relative(absolute_path(config.root)).generic_string();
}

Config config_for(const Path& level, const Overrides& overrides, const std::string& variant) {
  Config config{
      .file = nearest_settings(overrides.settings_from.empty() ? level : overrides.settings_from)};
  config.root = config.file.value_or(level).parent_path();
  if (config.root.empty()) config.root = ".";
  config.import.project = overrides.settings_from.empty() ? config.root : level.parent_path();
  config.references = config.root / "references";
  config.baseline = config.root / "snag-baseline.json";
  if (config.file) {
    const Toml root = Toml::parse(read_file(*config.file), config.file->string());
    root.allow_format(1);
    read_level_keys(root, {"format", "level", "exclude", "waive", "plugins", "references"}, config);
    if (const auto exclude = root.find("exclude")) config.exclude = exclude->texts();
    if (const auto folder = root.find("references"))
      config.references = (config.root / folder->text()).lexically_normal();
    for (const Toml& plugin : root.list("plugins"))
      config.plugins.push_back(absolute_path(config.root / plugin.text()));
    const std::string path = path_in_project(config, level);
    const auto applies = [&](const Toml& patterns) {
      return matches_any(patterns.texts(), path) ||
             (!variant.empty() && matches_any(patterns.texts(), path + "@" + variant));
    };
    for (const Toml& table : root.list("level")) {
      Config unused;  // A mistake is an error even in the settings of another level.
      read_level_keys(table, {"path"}, applies(table.require("path")) ? config : unused);
      for (const std::string& pattern : table.require("path").texts())
        config.is_named = config.is_named || (Path(pattern).extension() == level.extension() &&
                                              matches(pattern, path));
    }
    for (const Toml& table : root.list("waive")) {
      const Waiver waiver = read_waiver(table);
      if (const auto patterns = table.find("path"); !patterns || applies(*patterns))
        config.waivers.push_back(waiver);
    }
  }
  if (overrides.metres_per_unit) config.import.metres_per_unit = overrides.metres_per_unit;
  if (overrides.z_up) config.import.z_up = overrides.z_up;
  if (overrides.start) config.start = overrides.start;
  PlayOptions& play = config.import.play;
  play.allows_script_errors = play.allows_script_errors || overrides.allows_script_errors;
  play.limit_s = overrides.play_limit_s.value_or(play.limit_s);
  play.keeps_engine = overrides.keeps_engine;
  if (is_seed(variant)) play.seed = std::stoll(variant);
  if (overrides.open_sky) std::tie(config.open_sky, config.sealed) = std::pair(true, false);
  return config;
}

}  // namespace snag
