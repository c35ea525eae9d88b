#pragma once

// What is known of the real levels, from levels.toml and labels.toml.

#include "harness/core/files.hpp"
#include "harness/importers/import.hpp"
#include "harness/scorecard/fault.hpp"

namespace snag::scorecard {

enum class Truth { real, meant, mistaken, unlabelled };

/// In the order of Truth.
inline const std::vector<std::string> truth_names{"real", "meant", "false"};

struct Label {
  std::string check;
  Vec3 position{0};  ///< In metres.
  double within_m = 0.5;
  Truth truth = Truth::real;
};

struct Entry {
  std::string file;                  ///< Under the folder of levels.
  std::optional<double> scale;       ///< Metres in a unit, where snag has to be told.
  std::vector<Vec3> floor;           ///< Places on the play floor, in metres.
  std::vector<std::string> props;    ///< Patterns of the paths of nodes that could be lifted.
  std::vector<std::string> scenery;  ///< And of others that are no floor, wall or roof.
  std::vector<Label> labels;
  bool quick = false;
  bool is_in_a_project = false;  ///< Its file is under projects_folder() instead.
  bool allows_script_errors = false;

  [[nodiscard]] double metres_per_unit() const { return scale.value_or(1); }
  [[nodiscard]] ImportOptions import_options() const {
    return {.metres_per_unit = scale, .play = {.allows_script_errors = allows_script_errors}};
  }
  /// By the nearest label of its check that reaches it.
  [[nodiscard]] Truth truth_of(const Report& report) const;
};

/// What the quick slice must do at least as well as.
struct Bar {
  int refused = 0;
  int starts = 0;
  int real_errors = 0;
  int other_errors = 0;
  int other_warnings = 0;
  int found = 0;
  int extra = 0;
};

struct Roster {
  std::vector<Entry> entries;
  Bar quick;
};

/// The folder of Godot projects that `$SNAG_GODOT_PROJECTS` names.
[[nodiscard]] std::optional<Path> projects_folder();

/// Reads the two files in `folder`. Throws InputError.
[[nodiscard]] Roster read_roster(const Path& folder);

}  // namespace snag::scorecard
