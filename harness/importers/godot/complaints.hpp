#pragma once

#include "harness/importers/godot/project.hpp"

namespace snag::godot {

/// An error that the engine printed.
struct Complaint {
  std::string text;  ///< After the script's file and line, where it has them.
  /// A script failed, or a scene or a model did not load, so the level may be half built.
  bool is_grave = false;

  bool operator==(const Complaint&) const = default;
};

/// Those that are whole in what the engine has printed, each once.
[[nodiscard]] std::vector<Complaint> complaints_in(std::string_view output, const Project& project);

}  // namespace snag::godot
