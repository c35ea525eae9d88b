#pragma once

#include "harness/check/check.hpp"
#include "harness/reference/snapshot.hpp"

namespace snag {

inline const std::string reference_id = "reference";

/// The `reference` check proper. The command line runs it, as only it knows what was approved.
[[nodiscard]] Outcome compare_with_reference(const Level& level, const Settings& settings,
                                             const Snapshot& now,
                                             const std::optional<Snapshot>& approved,
                                             bool project_has_references);

}  // namespace snag
