#pragma once

// Findings that a project already knows of: its baseline, and its waivers.

#include "harness/project/config.hpp"
#include "harness/results/results.hpp"

namespace snag {

/// A baseline is results, cut down to the findings, whose scenes are named by their keys.
[[nodiscard]] Results read_baseline(const Path& file);

/// Replaces what `baseline` knows of the checks that ran on `scene`.
void put_in_baseline(Results& baseline, const std::string& key, const SceneResult& scene);

/// Marks the findings that are in the baseline, and no worse than they were, as known.
void apply_baseline(const Results& baseline, const Config& config, const std::string& key,
                    SceneResult& scene);

/// Marks waived findings, and notes in `scene` how each waiver fared. `today` is YYYY-MM-DD.
void apply_waivers(const std::vector<Waiver>& waivers, const std::string& today,
                   SceneResult& scene);

}  // namespace snag
