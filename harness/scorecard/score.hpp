#pragma once

#include "harness/scorecard/roster.hpp"

namespace snag::scorecard {

struct Options {
  Path snag;
  Path levels;
  Path planted;  ///< Where planted copies are kept.
  uint64_t seed = 1;
  bool labels = true;
  bool plantings = true;
  bool gaps = true;      ///< Of the plantings, those in the level's own faces and props,
  bool dressing = true;  ///< those of the dresser,
  bool traps = true;     ///< and those of movement.
};

/// Counts of findings, in the order of Truth.
using Truths = std::array<int, 4>;
/// Counts of plantings, in the order of Catch.
using Catches = std::array<int, 4>;

/// How snag did on one level.
struct Score {
  std::string refusal;  ///< Why it would not check the level.
  bool start_on_floor = false;
  Truths errors{};
  Truths warnings{};

  std::optional<double> reached;  ///< Shares of the floor.
  std::optional<double> seen_from;
  double seconds = 0;
  Catches catches{};
  std::map<std::string, Catches> by_kind;
  std::map<std::string, Catches> by_setting;
  int extra = 0;
  std::string notes;  ///< Each thing that fell short, in full.
};

/// Runs the snag executable as a user would. Throws InputError.
[[nodiscard]] Score score(const Entry& entry, const Options& options);

}  // namespace snag::scorecard
