#pragma once

#include "harness/importers/scene_graph.hpp"

namespace snag {

/// One way in which a level comes in.
struct Reader {
  std::string extension;  ///< In lower case, with its dot.
  SceneGraph (*read)(const Path& path, const NamedFiles& files) = nullptr;
  /// In place of `read`, for a scene that is played, and so may be given a seed.
  SceneGraph (*play)(const Path& path, const ImportOptions& options) = nullptr;
  /// It starts the project's engine or editor, so a search of a folder does not take such a file.
  bool runs_code = false;
  /// What the format itself lays down. Where it does not, metres and Y up are assumed, and doubted.
  std::optional<double> metres_per_unit;
  std::optional<bool> z_up;
  /// Where other files share the extension: whether a search of a folder should take this one.
  bool (*is_one)(const Path& path) = nullptr;
  bool says_roles = false;  ///< The format says what each part is, so no role is a guess.
};

/// By its extension; null if the file is no level.
[[nodiscard]] const Reader* reader_for(const Path& path);

}  // namespace snag
