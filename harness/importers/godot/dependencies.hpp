#pragma once

#include <set>

#include "harness/importers/godot/project.hpp"
#include "harness/importers/godot/variant.hpp"

namespace snag::godot {

/// What a running scene has loaded. Each file is counted among take_files_read() when first met.
class Dependencies {
 public:
  explicit Dependencies(Project project);

  /// Takes in a list of `res://` paths.
  void add(const Variant& loaded);

  /// Whether a script places a MultiMesh's copies one by one.
  [[nodiscard]] bool sets_copies() const { return sets_copies_; }
  /// The scripts that make things in the engine's servers, with no node to find them by.
  [[nodiscard]] const std::set<std::string>& nodeless() const { return nodeless_; }

 private:
  void read_code(const Path& file);

  Project project_;
  std::set<Path> files_;
  std::set<std::string> nodeless_;
  bool sets_copies_ = false;
  bool opens_files_ = false;
};

}  // namespace snag::godot
