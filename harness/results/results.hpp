#pragma once

// What a run found, as plain data. Positions are in the level file's own units and axes.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/core/error.hpp"

namespace snag {

using Point = std::array<double, 3>;

enum class Severity { error, warning, last = warning };
enum class State { fresh, known, waived, expected, last = expected };
enum class Status { pass, fail, skipped, error, last = error };

[[nodiscard]] const char* name_of(Severity severity);
[[nodiscard]] const char* name_of(State state);
[[nodiscard]] const char* name_of(Status status);

/// A place on a scene's floor plan.
struct Pin {
  double x = 0;  ///< As shares of its width and height.
  double y = 0;
  size_t storey = 0;
};

struct Picture {
  std::string path;
  std::string caption;
  /// Set where `path` is the heat map of a change between these two.
  std::string before;
  std::string after;
  int shot = 0;  ///< From 1.
};

struct Finding {
  std::string id;
  Severity severity = Severity::error;
  State state = State::fresh;
  std::string message;
  Point position{};
  std::vector<std::string> parts;
  double measured = 0;
  double limit = 0;
  std::string unit;
  Source source;
  std::optional<Point> eye;

  std::map<std::string, double> details;
  std::vector<std::string> also_seen_by;  ///< Other checks that met the same defect.
  std::string waiver;                     ///< Its reason.
  bool introduced = false;  ///< It was not in the earlier run that this is held against.
  std::string picture;      ///< Paths of pictures are relative to the output folder.
  std::optional<Pin> pin;
  bool of_a_skip = false;     ///< The fault is that its check measured nothing.
  std::vector<Point> route;   ///< From a start, where movement is the fault.
  std::vector<Point> places;  ///< Of each copy, where it stands for copies of one faulty asset.
  /// For a change: a picture of it as it was and as it is, with their heat map as `path`.
  std::optional<Picture> change;

  [[nodiscard]] bool fails() const { return severity == Severity::error && state == State::fresh; }
};

/// A figure that a check reports whether or not it is over a limit.
struct Measurement {
  std::string subject;
  std::string name;
  double value = 0;
  std::string unit;
  std::optional<std::array<double, 2>> interval;  ///< 99% confidence.
  std::string note;
  std::optional<double> budget;  ///< Above which it is a finding.
};

inline constexpr const char* reference_id = "reference";
inline constexpr const char* extra_operations_name = "operations over the plain material";

struct CheckResult {
  std::string id;
  Status status = Status::pass;
  std::string reason;  ///< Why it was skipped or could not run.
  uint64_t samples = 0;
  std::string sample_noun;
  double seconds = 0;
  std::vector<Finding> findings;
  std::vector<Measurement> measurements;
  std::vector<Picture> figures;

  /// It measured nothing, whether or not that fails it.
  [[nodiscard]] bool was_skipped() const;
};

/// What was read from a level's file.
struct Census {
  struct Count {
    size_t parts = 0;
    size_t triangles = 0;
    size_t declared = 0;  ///< Of the parts; those neither this nor guessed follow a convention.
    size_t guessed = 0;
    size_t owned = 0;  ///< Colliders that belong to a drawn part.
  };
  struct LeftOut {
    std::string what;
    std::string why;
    size_t count = 0;
  };

  size_t triangles = 0;  ///< Drawn.
  size_t collision_triangles = 0;
  std::optional<std::array<Point, 2>> bounds;
  std::map<std::string, Count> roles;
  size_t materials = 0;
  size_t cameras = 0;
  size_t lights = 0;
  std::vector<LeftOut> left_out;
  std::vector<std::string> warnings;
};

struct StartResult {
  Point position{};
  bool chosen = false;  ///< By snag, because the level gave none that could be used.
  double floor_m2 = 0;
  std::optional<Pin> pin;
};

/// How much of a level was looked at.
struct FloorCoverage {
  double floor_m2 = 0;      ///< On which the player fits.
  double reached_m2 = 0;    ///< From the start.
  double seen_from_m2 = 0;  ///< Over which eyes stood.
};

/// How thoroughly a scene was checked when it was accepted. Later runs are held to it.
struct Standing {
  std::vector<std::string> checks;  ///< Those that measured something, sorted.
  std::optional<FloorCoverage> coverage;
  bool sealed = false;
};

/// A waiver in snag.toml that covers a scene.
struct WaiverUse {
  Source source;
  std::string reason;
  bool used = false;
  bool expired = false;
  bool outgrown = false;  ///< Its finding is now worse than what was waived.
  bool unsized = false;   ///< It names an id, but no size.
};

struct SceneResult {
  std::string name;
  std::string source;
  Status status = Status::pass;
  std::string reason;
  std::vector<CheckResult> checks;
  std::optional<Census> census;
  std::optional<StartResult> start;
  std::string sheet;
  std::vector<Picture> floor_plans;  ///< From the bottom up.
  std::string markers;
  std::string film;
  std::string snapshot;  ///< The folder that `snag approve` takes references from.
  std::string renderer;
  std::string variant;
  std::string command;  ///< That checks this scene again.
  std::string level;    ///< A generated level that failed, kept in the output folder.
  std::string shrunk;   ///< A smallest plan that fails in the same way.
  std::vector<WaiverUse> waivers;
  std::map<std::string, std::string> inputs;  ///< The hash of each file that was read, by path.
  size_t order = 0;  ///< Its place in the whole run, of which this may be a shard.
  bool cached = false;
  std::optional<FloorCoverage> coverage;
  bool sealed = false;               ///< All sky in it is a fault.
  std::optional<Standing> accepted;  ///< As its reference has it or, in a baseline, as that does.
  std::vector<Picture> frames;       ///< Those of the sheet, at their full size.
  std::string model;                 ///< A script that holds what the 3D view draws.
  bool model_has_earlier = false;    ///< That includes the version that the scene was held to.
  bool newly_unchecked = false;      ///< It is an error, and was not in the earlier run.
};

struct Shard {
  size_t index = 1;  ///< From 1.
  size_t count = 1;
  std::string run;  ///< The same in all shards of one run.
};

struct FixedFinding {
  std::string scene;
  std::string check;
  std::string message;
  Point position{};
};

/// One run's totals.
struct TrendPoint {
  std::string date;
  size_t findings = 0;
  double shader_operations = 0;
};

/// The two versions that `snag compare` was given, as they were named.
struct Sides {
  std::string before;
  std::string after;
  bool after_is_a_revision = false;  ///< So its files are not those of the working copy.
};

struct Results {
  std::vector<SceneResult> scenes;
  std::map<std::string, std::string> summaries;  ///< Of each check that ran, by id.
  std::string folder;                            ///< Where the run wrote its report.
  std::string date;
  double seconds = 0;
  std::optional<Shard> shard;
  std::vector<FixedFinding> fixed;  ///< Since an earlier run,
  std::vector<TrendPoint> trend;    ///< and then this ends with the two of them.

  std::map<std::string, std::string> explanations;  ///< Beside `summaries`.
  std::optional<Sides> sides;

  /// 0: clean. 1: a new error was found. 2: something could not be checked.
  [[nodiscard]] int exit_status() const;
};

/// Whether two findings of one check are of one defect: they share an id, or are within `near`.
[[nodiscard]] bool is_same_finding(const Finding& a, const Finding& b, double near);

/// Marks what `results` has introduced and lists what it has fixed, scene by scene.
void hold_against(Results& results, const Results& earlier);

/// A message without its numbers, so that like findings in different levels are equal.
[[nodiscard]] std::string likeness(const std::string& check, const Finding& finding);

}  // namespace snag
