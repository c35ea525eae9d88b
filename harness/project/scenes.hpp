#pragma once

#include "harness/project/config.hpp"

namespace snag {

/// One level to check.
struct SceneFile {
  Path path;
  std::string name;     ///< Unique in a run.
  std::string variant;  ///< Of a plan that has variants.
};

[[nodiscard]] bool is_plan_file(const Path& path);

/// The files named, and the plans and levels under the folders named, in a stable order. Hidden
/// folders, reports and what snag.toml excludes are passed over. Throws InputError for an empty
/// folder.
[[nodiscard]] std::vector<SceneFile> find_scenes(const std::vector<Path>& paths);

/// Whether there is such a file or, for "PLAN@VARIANT", such a variant.
[[nodiscard]] bool scene_exists(const Path& path);

/// Builds or imports a scene, with its settings applied. Throws InputError.
[[nodiscard]] Level load_level(const SceneFile& scene, const Config& config);

/// What a scene's references, baseline and waivers know it by: its path in the project, and
/// variant.
[[nodiscard]] std::string scene_key(const SceneFile& scene, const Config& config);

/// A scene's name as one safe file name, which no other name shares.
[[nodiscard]] std::string folder_name(const std::string& name);

}  // namespace snag
