#include "harness/results/json.hpp"
#include "reports/reports.hpp"

namespace snag {

void write_reports(const Results& results, const Path& folder) {
  write_file(folder / "index.html", html_report(results));
  write_file(folder / "junit.xml", junit_report(results));
  write_file(folder / "results.sarif", sarif_report(results));
  write_file(folder / "summary.md", markdown_report(results));
  write_file(folder / "results.json", to_json(results));
}

}  // namespace snag
