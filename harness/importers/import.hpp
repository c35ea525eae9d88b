#pragma once

#include <map>

#include "harness/core/files.hpp"
#include "harness/level/level.hpp"

namespace snag {

/// How a scene is played in Godot. docs/godot.md explains each.
struct PlayOptions {
  double limit_s = 60;
  std::optional<std::string> ready_signal;
  std::optional<std::string> seed_property;
  std::optional<uint32_t> mask;  ///< The layers that stop the player, from the lowest bit up.
  bool allows_script_errors = false;
  std::optional<int64_t> seed;
  bool keeps_engine = false;  ///< It is left running, for the next seed of the same scene.
};

struct ImportOptions {
  std::optional<double> metres_per_unit;  ///< If absent, as its Reader says.
  std::optional<bool> z_up;
  std::map<Role, std::vector<std::string>> roles;  ///< Patterns of node or material names.
  Path project;  ///< Where the files that it names may lie (see NamedFiles); its own folder if
                 ///< empty.
  PlayOptions play;
};

[[nodiscard]] bool is_level_file(const Path& path);

/// ".glb" and the others that have a reader.
[[nodiscard]] std::vector<std::string> level_extensions();

/// Reads a file with one of those extensions. Throws InputError naming the file and the cause.
[[nodiscard]] Level import_level(const Path& path, const ImportOptions& options = {});

}  // namespace snag
