#pragma once

// Which files in an output folder are snag's own. No other is ever replaced or removed.

#include <vector>

#include "harness/core/files.hpp"

namespace snag {

/// What a run writes at the top of its folder.
inline const std::vector<std::string> report_files{"index.html", "junit.xml", "results.json",
                                                   "results.sarif", "summary.md"};
inline const std::string sheet_page = "sheet.html";

/// Where a scene's files go, from the output folder.
[[nodiscard]] Path scene_folder(const std::string& name);

/// Makes the folder `out`, and notes in it that the folders of these scenes are snag's. Throws
/// InputError, before any change, if one of them or of `files` holds what snag did not write.
void claim_output(const Path& out, const std::vector<std::string>& files,
                  const std::vector<std::string>& scenes);

/// Whether a run wrote this level: as markers, or for a seed of a sweep.
[[nodiscard]] bool is_output_level(const Path& level);

}  // namespace snag
