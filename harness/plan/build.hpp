#pragma once

#include <functional>

#include "harness/plan/plan.hpp"

namespace snag {

struct BuildOptions {
  Player player;
  Path project;  ///< Files that the plan names must lie under this folder.
  std::function<Level(const Path&)> read_model;
};

/// Builds the sealed level that `plan` describes, then does the plan's damage to it.
/// Throws InputError where the plan asks for what cannot be built.
[[nodiscard]] Level build_level(const Plan& plan, const BuildOptions& options = {});

}  // namespace snag
