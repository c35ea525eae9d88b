#pragma once

#include <map>

#include "harness/core/files.hpp"
#include "harness/level/level.hpp"

namespace snag {

struct ImportOptions {
  std::optional<double> metres_per_unit;  ///< If absent, as its Reader says.
  std::optional<bool> z_up;
  std::map<Role, std::vector<std::string>> roles;  ///< Patterns of node or material names.
  Path project;  ///< Where the files that it names may lie (see NamedFiles); its own folder if
                 ///< empty.
};

[[nodiscard]] bool is_level_file(const Path& path);

/// ".glb" and the others that have a reader.
[[nodiscard]] std::vector<std::string> level_extensions();

/// Reads a file with one of those extensions. Throws InputError naming the file and the cause.
[[nodiscard]] Level import_level(const Path& path, const ImportOptions& options = {});

}  // namespace snag
