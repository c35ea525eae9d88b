#pragma once

// What every test file includes.

#include <gtest/gtest.h>

#include "harness/testing/fixtures.hpp"

namespace snag::fixtures {

inline testing::AssertionResult says(const std::string& text, const std::string& words) {
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << words << "' is not in: " << text;
}

/// The message of the InputError that `work` throws.
inline std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// What a check has against a level, a skip included; empty for a pass.
inline std::string against(const std::string& id, const Level& level,
                           const std::string& settings = "") {
  return complaints(run_check(id, level, settings));
}

/// The finding of a check that must give exactly one.
inline Finding only_finding(const std::string& id, const Level& level,
                            const std::string& settings = "") {
  const CheckResult result = run_check(id, level, settings);
  EXPECT_EQ(result.findings.size(), 1U) << complaints(result);
  return result.findings.empty() ? Finding{.parts = {"", ""}} : result.findings[0];
}

inline Vec3 position_of(const Finding& finding) {
  return {finding.position[0], finding.position[1], finding.position[2]};
}

/// A plan of one room, 3 by 2 squares, to which tables can be added.
inline const std::string room_plan = "map = '''\n#####\n#E..#\n#...#\n#####\n'''\n";
/// A ramp (or, for 's', a stair) at column 3, rows 2 and 3, into a sunken round room.
inline const std::string ramp_plan =
    "map = '''\n#######\n##E..##\n###v###\n###v###\n#ooooo#\n#ooooo#\n#######\n'''\n"
    "legend.o = { floor = -1.5, round = true }\n";

}  // namespace snag::fixtures
