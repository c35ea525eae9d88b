#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace snag {

/// Tells the parent what a worker is about to do, and starts its time limit anew.
using StepReporter = std::function<void(const std::string&)>;

struct JobEnd {
  size_t index;
  std::string answer;
  std::string failure;  ///< Not empty if the worker crashed or hung,
  std::string step;     ///< and then this is the last step that it reported.
};

struct WorkerPool {
  size_t workers = 1;
  double step_limit_s = 600;
  /// Runs in a worker process. `note` is empty unless the job is being tried again.
  std::function<std::string(size_t index, const std::string& note, const StepReporter&)> work;
  /// Runs in the parent. Returning a note has the job tried again with it.
  std::function<std::optional<std::string>(const JobEnd&)> finished;

  /// Does jobs 0 to `count` - 1 in forked processes, so that one which crashes or hangs takes no
  /// other with it. The calling process must not have started any thread.
  void run(size_t count) const;
};

}  // namespace snag
