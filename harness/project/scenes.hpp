#pragma once

#include "harness/project/config.hpp"

namespace snag {

/// One level to check.
struct SceneFile {
  Path path;
  std::string name;        ///< Unique in a run.
  std::string variant;     ///< Of a plan that has variants; the seed of a scene that is played.
  std::string unreadable;  ///< For a folder that could not be searched, why.
};

[[nodiscard]] bool is_plan_file(const Path& path);

/// The files named, and the plans and levels under the folders named, in a stable order. Links
/// are followed. What is hidden, what snag wrote and what snag.toml excludes are passed over. A
/// folder that cannot be read is a scene that cannot be loaded. Throws InputError for an empty
/// folder. A file that takes an engine to open is found in a folder only if snag.toml names it;
/// the others go into `unnamed`.
[[nodiscard]] std::vector<SceneFile> find_scenes(const std::vector<Path>& paths,
                                                 std::vector<Path>* unnamed = nullptr);

/// Says why those were passed over, and how to have them checked.
[[nodiscard]] std::string unnamed_text(const std::vector<Path>& unnamed);

/// Whether it is a scene that an engine plays, and so can be given a seed.
[[nodiscard]] bool is_played(const Path& path);

/// Whether there is such a file or, for "PLAN@VARIANT", such a variant.
[[nodiscard]] bool scene_exists(const Path& path);

/// Builds or imports a scene, with its settings applied. Throws InputError.
[[nodiscard]] Level load_level(const SceneFile& scene, const Config& config);

/// What a scene's references, baseline and waivers know it by: its path in the project, and
/// variant.
[[nodiscard]] std::string scene_key(const SceneFile& scene, const Config& config);

/// A place where a scene's reference, or its baseline, may be kept.
struct Home {
  Path root;
  Path store;       ///< The folder of references, or the baseline's file.
  std::string key;  ///< The scene's, from `root`.
  bool in_project = true;
};

/// The `configured` store, then one of the usual name in each folder from the level's upwards. Any
/// of those may have been the project's root before a snag.toml was added, moved or removed.
[[nodiscard]] std::vector<Home> homes_for(const SceneFile& scene, const Config& config,
                                          const Path& configured, const Path& usual_name);

/// A scene's name as one safe file name, which no other name shares.
[[nodiscard]] std::string folder_name(const std::string& name);

}  // namespace snag
