#pragma once

#include "harness/check/check.hpp"

namespace snag {

/// Every built-in check, in the order in which they run and are reported.
[[nodiscard]] const std::vector<Check>& catalogue();

}  // namespace snag
