#pragma once

// What a check is. docs/writing-a-check.md walks through one.

#include <map>

#include "harness/core/toml.hpp"
#include "harness/results/results.hpp"
#include "harness/walk/survey.hpp"

namespace snag {

struct Extent {
  double width_m = 0;
  double length_m = 0;
};

/// Something wrong with a level, in the level's own space.
struct Defect {
  std::string message;
  Vec3 position{0};
  std::vector<const Part*> parts;  ///< The one at fault first.
  double measured = 0;
  double limit = 0;
  std::string unit = "m";
  Severity severity = Severity::error;
  Box bounds;               ///< What a close-up should frame; `position` alone if empty.
  std::optional<Vec3> eye;  ///< From which it can be seen.
  /// For a defect too small to see in a picture: the way from `eye` through it, and its size.
  std::optional<std::pair<Vec3, double>> zoom;
  /// What pictures paint, such as an overlap or what would close a hole. If it is empty, they paint
  /// as much of the first part as is in `bounds`.
  std::vector<Triangle> patch;
  std::vector<std::string> part_names;  ///< In place of `parts`, for parts that are gone.
  std::optional<Source> source;         ///< The first part's, if absent.
  std::map<std::string, double> details;
  std::string identity;  ///< Goes into the id, where unlike defects can share a check and a place.
  std::optional<Extent> extent;  ///< Set for a hole: the size of what is open.
  std::vector<Vec3> route;       ///< Of the feet from a start, where movement is the fault.
  std::string cause;             ///< Defects that name the same are one, wherever they are.
  std::vector<Vec3> places;      ///< Of each copy, where it stands for copies of one faulty asset.
};

inline constexpr const char* edge_of_the_world = "edge of the world";

/// A picture that a check adds to the report. It is drawn only in a run with pictures.
struct Figure {
  std::string caption;
  /// One picture; or for a change, its heat map, then before and after.
  std::function<std::vector<Image>()> draw;
  int shot = 0;
};

struct Outcome {
  uint64_t samples = 0;  ///< With none, and no defect, the check is skipped.
  std::vector<Defect> defects;
  std::vector<Measurement> measurements;
  std::vector<Figure> figures;
  std::string skip_reason;
};

[[nodiscard]] inline Outcome skipped(std::string reason) {
  return {.skip_reason = std::move(reason)};
}

/// A number, or a list of them, that `[checks.<id>]` in snag.toml may change.
struct Setting {
  enum class Type { number, whole, list };

  std::string key;
  std::vector<double> value;
  Range range;
  std::string meaning;  ///< With its unit.
  Type type = Type::number;
};

/// The values of one check's settings.
class Settings {
 public:
  explicit Settings(std::vector<Setting> defaults) : settings_(std::move(defaults)) {}

  /// Takes the values in a `[checks.<id>]` table. Throws InputError.
  void read(const Toml& table);

  [[nodiscard]] const std::vector<double>& list(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key) const { return list(key).front(); }
  [[nodiscard]] int whole(const std::string& key) const { return round_to_int(number(key)); }

 private:
  std::vector<Setting> settings_;
};

/// What a check may know of the run, beyond its level. All is empty for a level of no project.
struct RunContext {
  std::string scene;            ///< What its references know it by.
  std::string approved_folder;  ///< Where its reference is, if it has one.
  bool needs_approval = false;  ///< The project keeps references, so the scene should have one.
  bool same_cameras = false;    ///< Every shot is to be taken from where the reference has it.
  std::string snapshot_folder;  ///< Where to keep what this run saw, for `snag approve`.
  /// Draws these shots, which then make the contact sheet. Unset in a run without pictures.
  std::function<std::vector<Image>(const std::vector<Camera>&)> shoot;
};

struct Check {
  std::string id;
  std::string summary;      ///< One line: what holds when it passes.
  std::string explanation;  ///< Paragraphs, without line breaks inside them.
  std::string sample_noun;  ///< What `samples` counts.
  std::vector<Setting> settings;
  /// Checks that describe a shared defect better. Where one of them has a finding on the same part
  /// or in the same place, this check's is folded into it.
  std::vector<std::string> yields_to;
  /// Throws where it cannot run.
  Outcome (*run)(const Survey&, const Settings&) = nullptr;
  /// In place of `run`, for a check that needs more of the run than its level.
  Outcome (*run_in_context)(const Survey&, const Settings&, const RunContext&) = nullptr;
};

/// Thrown by a check to say that it has nothing to measure.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Where eyes are. Throws where the level has no floor to stand on, as nothing can then be judged:
/// Skip if its author says that nobody walks in it.
const Ground& require_ground(const Survey& survey);

/// As require_ground, but a scene that nobody walks in may be seen from its cameras instead.
void require_eyes(const Survey& survey);

/// "wall", "wall and floor", "wall, floor, door and 2 more".
[[nodiscard]] std::string part_list(const std::vector<const Part*>& parts);

/// Appends the triangles that fill `polygon`.
void add_triangles(const Polygon& polygon, std::vector<Triangle>& triangles);

/// Appends `part` unless it is there already.
void add_once(std::vector<const Part*>& parts, const Part* part);

}  // namespace snag
