#pragma once

#include "harness/check/check.hpp"

namespace snag {

struct ConfiguredCheck {
  const Check* check;
  Settings settings;
  std::string failure;  ///< If an earlier try crashed or hung, how. It is then not run again.
};

/// What the pictures of one check's result are made from.
struct Evidence {
  std::vector<Defect>
      defects;  ///< Behind its first findings; any others have no place in the level.
  std::vector<Figure> figures;
};

struct Verdict {
  SceneResult result;
  std::vector<Evidence> evidence;  ///< Check by check.
};

/// Runs the checks, folds findings of one defect together, and holds them against what the level
/// expects. A check that throws is an error in the result, and the others still run.
[[nodiscard]] Verdict run_checks(const Survey& survey, const std::vector<ConfiguredCheck>& checks,
                                 const std::function<void(const std::string&)>& starting = {},
                                 const RunContext& context = {});

/// Sets the status of a scene and its checks from their findings.
void settle_status(SceneResult& scene);

[[nodiscard]] Census take_census(const Level& level);

/// In the file's own units and axes, to a ten-thousandth of a metre.
[[nodiscard]] Point file_point(const Level& level, const Vec3& point);

}  // namespace snag
