#pragma once

#include <functional>
#include <string>

namespace snag {

/// Takes tables, lines, rows, columns and squares out of a plan's text for as long as
/// `still_fails` holds, until no single one can go.
[[nodiscard]] std::string shrink_plan(const std::string& text,
                                      const std::function<bool(const std::string&)>& still_fails);

}  // namespace snag
