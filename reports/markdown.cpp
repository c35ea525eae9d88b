#include <fmt/format.h>

#include "reports/phrases.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

constexpr size_t most_rows = 100;

/// Anything that Markdown, or the site that shows it, could act on becomes a character reference.
std::string plain(const std::string& text) {
  std::string result;
  for (const char c : printable(text))
    result += std::string_view("\\`*_[]<>|&#~!@$:").find(c) == std::string_view::npos
                  ? std::string(1, c)
                  : fmt::format("&#{};", static_cast<int>(c));
  return result;
}

}  // namespace

std::string markdown_report(const Results& results) {
  std::vector<std::string> rows;
  for (const SceneResult& scene : results.scenes) {
    if (scene.status == Status::error)
      rows.push_back(
          fmt::format("| {} | | not checked | {} |\n", plain(scene.name), plain(scene.reason)));
    for (const CheckResult& check : scene.checks) {
      for (const Finding& finding : check.findings) {
        if (finding.state == State::fresh)
          rows.push_back(fmt::format("| {} | {} | {} | {} at {} |\n", plain(scene.name),
                                     plain(check.id), name_of(finding.severity),
                                     plain(finding.message), point_text(finding.position)));
      }
    }
  }
  std::string text = fmt::format("## snag: {}\n\n{}.\n",
                                 std::array{"clean", "failed", "incomplete"}[results.exit_status()],
                                 totals_text(results));
  if (!rows.empty()) text += "\n| Scene | Check | Severity | Finding |\n|---|---|---|---|\n";
  for (size_t i = 0; i < std::min(rows.size(), most_rows); ++i) text += rows[i];
  if (rows.size() > most_rows)
    text += fmt::format("\nThe report has {} more.\n", rows.size() - most_rows);
  for (const std::string& note : waiver_notes(results)) text += "\n" + plain(note) + "\n";
  return text;
}

}  // namespace snag
