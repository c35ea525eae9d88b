#pragma once

#include "harness/core/toml.hpp"
#include "harness/importers/import.hpp"

namespace snag {

/// What the command line may say about a level, over what snag.toml does.
struct Overrides {
  std::optional<double> metres_per_unit;
  std::optional<bool> z_up;
  std::optional<Vec3> start;
  bool open_sky = false;
  bool allows_script_errors = false;
  std::optional<double> play_limit_s;
  bool keeps_engine = false;
  Path settings_from;  ///< If not empty, the level takes the settings of a file at this path.
};

/// The details in which a finding can grow while its measurement stays the same.
inline const std::vector<std::string> size_keys{"length", "area", "places"};

/// Findings that the project has decided to live with. Each condition that is set must hold.
struct Waiver {
  Source source;
  std::string reason;
  std::string expires;  ///< YYYY-MM-DD; it holds through that day.
  std::string id;
  std::string check;
  std::string part;  ///< A pattern.
  /// The finding as it was when it was waived. One that is worse is not covered.
  std::optional<double> measured;
  std::map<std::string, double> sizes;  ///< By the keys in `size_keys`.
  bool only_warnings = false;
};

/// The settings for one level. Positions are in the level file's own units and axes.
struct Config {
  Path root;  ///< The folder of the nearest snag.toml, or else the level's own.
  std::optional<Path> file;
  ImportOptions import;
  std::optional<Vec3> start;
  bool open_sky = false;
  std::optional<bool> sealed;  ///< Absent where snag.toml does not say.
  std::vector<Toml> player;    ///< Its `[player]` tables; see player_for.
  Kinds kinds;
  std::vector<Box> openings;
  std::vector<std::pair<std::string, Toml>> shaders;  ///< By pattern of material names.
  std::vector<std::pair<std::string, Toml>> checks;   ///< Tables by check id; later ones win.
  std::vector<Toml> skip;
  std::vector<Toml> require;
  std::vector<std::string> exclude;
  bool is_named = false;  ///< A `[[level]]` gives its path, or a pattern with its extension.
  std::vector<Framing> framings;
  std::vector<Waiver> waivers;  ///< Those that cover this level.
  std::vector<Path> plugins;
  Path references;
  Path baseline;
};

[[nodiscard]] std::optional<Path> nearest_settings(const Path& level);

/// Reads the nearest snag.toml at or above `level`, if there is one. Throws InputError.
[[nodiscard]] Config config_for(const Path& level, const Overrides& overrides = {},
                                const std::string& variant = "");

[[nodiscard]] bool is_seed(const std::string& text);

/// `player` with each key that the settings give laid over it.
[[nodiscard]] Player player_for(const Config& config, Player player = {});

[[nodiscard]] Waiver read_waiver(const Toml& table);

/// The path of `level` from the project's root, with forward slashes.
[[nodiscard]] std::string path_in_project(const Config& config, const Path& level);

}  // namespace snag
