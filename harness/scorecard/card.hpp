#pragma once

// The scorecard as text, and its verdict.

#include "harness/scorecard/score.hpp"

namespace snag::scorecard {

[[nodiscard]] std::string heading(const Options& options);
[[nodiscard]] std::string row(const std::string& name, const Score& score, const Options& options);

struct Totals {
  std::string text;
  bool met = true;
};

/// The sums, held against `bar` or, without one, against the project's targets.
[[nodiscard]] Totals totals(const std::vector<Score>& scores, const Options& options,
                            const std::optional<Bar>& bar);

}  // namespace snag::scorecard
