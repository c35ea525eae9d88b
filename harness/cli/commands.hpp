#pragma once

// One function for each command. Each returns the exit status, or throws for status 2.

#include "harness/pipeline/options.hpp"

namespace snag {

int check_command(const std::vector<Path>& paths, const RunOptions& options, bool watch);
int merge_command(const std::vector<Path>& folders, const RunOptions& options);
int compare_command(const std::string& before, const std::string& after, const RunOptions& options);

struct SweepOptions {
  std::string seeds;  ///< "A..B", both included.
  /// A scene to play, or a command with {seed} and {out}; the built-in planner if empty.
  std::vector<std::string> generator;
  std::string ending = "plan.toml";
  std::optional<double> generator_limit_s;
  bool shrink = true;
};
int sweep_command(const SweepOptions& sweep, const RunOptions& options);

int info_command(const std::string& scene, const RunOptions& options);
int build_command(const std::string& scene, const Path& glb, const RunOptions& options);
struct FilmOptions {
  double seconds = 30;
  std::string turntable;  ///< A part to swing round, in place of a walk.
};
int sheet_command(const std::string& scene, const RunOptions& options, const FilmOptions& film);
int init_command(const Path& folder, bool with_addon);

struct ReviewOptions {
  Path from = "snag-report";
  std::vector<std::string> scenes;  ///< All, if empty.
  int shot = 0;                     ///< From 1; the whole scene if 0.
  std::string change;               ///< The id of the one finding to approve.
  bool prune = false;
  std::string id;
  std::string reason;
  std::string expires;
};
int approve_command(const ReviewOptions& options);
int baseline_command(const ReviewOptions& options);
int waive_command(const ReviewOptions& options);

int checks_command(bool markdown);
int explain_command(const std::string& id);

}  // namespace snag
