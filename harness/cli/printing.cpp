#include "harness/cli/printing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "harness/core/text.hpp"
#include "harness/results/json.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

void clear_progress() {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K");
}

void show_progress(size_t done, size_t total) {
  constexpr size_t width = 30;
  clear_progress();
  if (total > 1 && done < total && isatty(STDERR_FILENO) != 0)
    fmt::print(stderr, "[{:<{}}] {}/{}", std::string(width * done / total, '#'), width, done,
               total);
}

}  // namespace

Watcher printer(const RunOptions& options, Shown shown) {
  const auto print = [as_text = options.format == "text",
                      all = shown == Shown::all && !options.quiet, verbose = options.verbose,
                      shown](const SceneResult& scene) {
    if (shown == Shown::none) return;
    clear_progress();
    if (as_text && (all || scene.status != Status::pass))
      fmt::print("{}", terminal_scene(scene, wants_colour(), verbose));
    if (!as_text && scene.status == Status::error)
      fmt::print(stderr, "error: {}\n", printable(scene.reason));
    std::fflush(stdout);
  };
  return {print, show_progress};
}

int finish_run(Results& results, const RunOptions& options) {
  results.folder = options.out.string();
  write_reports(results, options.out);
  if (options.format == "json")
    fmt::print("{}", to_json(results));
  else
    fmt::print("{}report: {}\n", terminal_totals(results, wants_colour()),
               printable((options.out / "index.html").string()));
  std::fflush(stdout);
  return results.exit_status();
}

bool wants_colour() { return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

}  // namespace snag
