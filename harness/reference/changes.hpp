#pragma once

#include "harness/check/check.hpp"
#include "harness/reference/difference.hpp"

namespace snag {

/// One thing that differs between two snapshots, in the level file's own space.
struct Change {
  std::string message;
  Vec3 position{0};
  std::vector<std::string> parts;
  double measured = 1;
  std::string unit = "parts";
  bool harmless = false;

  std::vector<std::string> lines;  ///< The parts whose lines in the record it changes,
  std::string look;                ///< or the look;
  std::optional<size_t> shot;      ///< or else the one shot that it is of, from 0.
  bool moves_camera = false;

  [[nodiscard]] bool is_of_the_record() const { return !lines.empty() || !look.empty(); }
};

struct Comparison {
  std::vector<Change> changes;
  std::vector<Figure> figures;  ///< One for each shot that differs.
};

/// Names what changed. Pictures that differ are a change of their own only where nothing in the
/// records explains them, and a harmless one where the renderer changed. A part has moved, or
/// changed size, from `least_m`.
[[nodiscard]] Comparison compare_snapshots(const Snapshot& before, const Snapshot& after,
                                           double least_m = 0.0005,
                                           const Tolerance& tolerance = {});
/// As the settings of the `reference` check ask.
[[nodiscard]] Comparison compare_snapshots(const Snapshot& before, const Snapshot& after,
                                           const Settings& settings);

/// How the renderer differs; empty if it does not.
[[nodiscard]] std::string renderer_change(const Record& before, const Record& after);

}  // namespace snag
