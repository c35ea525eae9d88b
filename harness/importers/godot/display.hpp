#pragma once

#include <optional>

#include "harness/core/files.hpp"
#include "harness/core/process.hpp"

namespace snag::godot {

/// A screen for the engine: one of Xvfb's, which nobody sees, or else the desktop's.
class Display {
 public:
  /// Keeps its key in `folder`.
  explicit Display(const Path& folder);

  [[nodiscard]] bool exists() const { return exists_; }
  /// What a program needs to use it, as NAME=value.
  [[nodiscard]] const std::vector<std::string>& environment() const { return environment_; }

 private:
  std::optional<Process> server_;
  std::vector<std::string> environment_;
  bool exists_ = false;
};

}  // namespace snag::godot
