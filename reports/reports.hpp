#pragma once

// Every report is a function of the results alone.

#include "harness/core/files.hpp"
#include "harness/results/results.hpp"

namespace snag {

/// One scene in the manner of a compiler, with ANSI colour if asked. Expected findings, and
/// the measurements of a check that has no new finding, are left out unless it is `verbose`.
[[nodiscard]] std::string terminal_scene(const SceneResult& scene, bool colour,
                                         bool verbose = false);
[[nodiscard]] std::string terminal_totals(const Results& results, bool colour);
/// Like findings across the scenes of a sweep.
[[nodiscard]] std::string terminal_groups(const Results& results);
[[nodiscard]] std::string terminal_census(const std::string& source, const Census& census);

[[nodiscard]] std::string html_report(const Results& results);
[[nodiscard]] std::string junit_report(const Results& results);
[[nodiscard]] std::string sarif_report(const Results& results);
[[nodiscard]] std::string markdown_report(const Results& results);

/// Writes index.html, results.json, junit.xml, results.sarif and summary.md.
void write_reports(const Results& results, const Path& folder);

}  // namespace snag
