#pragma once

#include <map>

#include "harness/importers/godot/project.hpp"
#include "harness/importers/godot/variant.hpp"

namespace snag::godot {

/// Finds the scene file and the line that placed each node of a running scene.
class Placing {
 public:
  /// `nodes` are as census.gd lists them, and must outlive this.
  Placing(const std::vector<Variant>& nodes, Project project);

  /// It has no node's path. What a script made goes by the nearest node above it that is written.
  [[nodiscard]] Source of(size_t node);

  /// Where the code of a shader begins, given its path as a resource.
  [[nodiscard]] Source of_shader(const std::string& resource) const;

 private:
  /// A `[node]` section.
  struct Section {
    int line = 0;
    bool declares = false;  ///< If not, it changes a node that another scene declares.
    bool moves = false;
    std::string instance;  ///< The scene that it is an instance of.
  };
  using Sections = std::map<std::string, Section>;  ///< By path from the scene's root.

  const Sections& sections_of(const std::string& scene);
  /// The section of `scene`, or of one that it inherits from, that declares or moves `path`.
  std::optional<Source> find(std::string scene, const std::string& path);
  [[nodiscard]] std::string path_from(size_t ancestor, size_t node) const;

  const std::vector<Variant>& nodes_;
  Project project_;
  std::vector<size_t> drawings_;  ///< How many things are drawn at or under each node.
  std::map<std::string, Sections> scenes_;
  std::map<size_t, Source> known_;
};

}  // namespace snag::godot
