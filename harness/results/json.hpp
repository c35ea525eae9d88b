#pragma once

#include "harness/results/results.hpp"

namespace snag {

inline constexpr int results_format = 1;

/// The text of results.json.
[[nodiscard]] std::string to_json(const Results& results, bool indented = true);

[[nodiscard]] std::string to_json(const Census& census);

/// Throws InputError, naming `file`, where the text is not results of this format or an earlier
/// one.
[[nodiscard]] Results results_from_json(const std::string& text, const std::string& file);

}  // namespace snag
