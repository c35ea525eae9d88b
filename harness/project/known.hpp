#pragma once

// Findings that a project already knows of: its baseline, and its waivers.

#include "harness/project/scenes.hpp"
#include "harness/results/results.hpp"

namespace snag {

/// The baselines that a run needs, each read once. A baseline is results, cut down to the findings
/// and standings, whose scenes are named by their keys.
class Baselines {
 public:
  /// The baseline that knows `scene`, or else the one that is to. Throws InputError.
  [[nodiscard]] Home home_of(const SceneFile& scene, const Config& config);
  /// What it holds under the scene's key, if anything.
  [[nodiscard]] const SceneResult* entry_at(const Home& home);
  /// Marks the findings that are in the baseline, and no worse than they were, as known. Returns
  /// the scene's standing there.
  std::optional<Standing> apply(const Home& home, const Config& config, SceneResult& scene);

 private:
  const Results& read(const Path& file);

  std::map<Path, Results> read_;
};

/// Replaces what `baseline` knows of the checks that ran on `scene`.
void put_in_baseline(Results& baseline, const std::string& key, const SceneResult& scene);

/// Marks waived findings, and notes in `scene` how each waiver fared. `today` is YYYY-MM-DD.
void apply_waivers(const std::vector<Waiver>& waivers, const std::string& today,
                   SceneResult& scene);

}  // namespace snag
