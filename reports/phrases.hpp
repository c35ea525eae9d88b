#pragma once

// Wording that the reports share.

#include "harness/core/text.hpp"
#include "harness/results/results.hpp"

namespace snag {

[[nodiscard]] std::string point_text(const Point& point);
/// "measured 0.26 m, limit 0.01 m".
[[nodiscard]] std::string measure_text(const Finding& finding);
/// "34 % (33 to 35)".
[[nodiscard]] std::string value_text(const Measurement& measurement);
/// "75 %"; empty where it has none.
[[nodiscard]] std::string budget_text(const Measurement& measurement);
/// "2,560 rays", or why the check did not run.
[[nodiscard]] std::string samples_text(const CheckResult& check);
/// "looked from 41 of 90 m² of floor"; empty for a scene with none.
[[nodiscard]] std::string coverage_text(const SceneResult& scene);
/// Whether a finding only says how the two sides of a comparison differ.
[[nodiscard]] bool is_difference(const Results& results, const CheckResult& check);
/// "3 scenes: 2 passed, 1 failed; 2 new errors, 1 warning".
[[nodiscard]] std::string totals_text(const Results& results);
/// Waivers that need seeing to: "snag.toml:12: the waiver ...".
[[nodiscard]] std::vector<std::string> waiver_notes(const Results& results);
/// New findings that are alike, with the scenes that have them; the commonest first.
[[nodiscard]] std::vector<std::pair<std::string, std::vector<const SceneResult*>>> like_findings(
    const Results& results);

}  // namespace snag
