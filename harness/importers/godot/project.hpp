#pragma once

#include <optional>
#include <vector>

#include "harness/core/files.hpp"

namespace snag::godot {

/// A folder that holds project.godot.
struct Project {
  Path root;  ///< Relative if the path that it was found from is.

  [[nodiscard]] Path settings() const { return file("res://project.godot"); }
  /// The file of a `res://` path, less any `::` and the name of a resource within it.
  [[nodiscard]] Path file(const std::string& resource) const;
  [[nodiscard]] std::string resource(const Path& file) const;
  /// Its files and folders, but for those that Godot passes over.
  [[nodiscard]] std::vector<std::filesystem::directory_entry> entries() const;
};

/// The project that a file or a folder lies in.
[[nodiscard]] std::optional<Project> project_of(const Path& path);

/// Keeps Godot from importing the pictures in a folder of snag's, if it lies within a project.
void hide_from_godot(const Path& folder);

/// A file's text, without its being counted as an input; empty if there is none.
[[nodiscard]] std::string peek(const Path& file);

}  // namespace snag::godot
