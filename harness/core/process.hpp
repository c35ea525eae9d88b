#pragma once

#include <string>
#include <vector>

namespace snag {

struct ProcessResult {
  std::string output;   ///< Standard output and standard error together.
  std::string failure;  ///< "ran past 10 s", "crashed: ..." or "exited with 3"; empty for success.
};

struct ProcessSpec {
  std::vector<std::string> command;  ///< Run without a shell; the program is looked for on PATH.
  std::string input;
  std::vector<std::string> environment;  ///< NAME=value, in addition to ours.
  double limit_s = 60;
};

/// Runs a program to its end. It is killed, with its children, at the limit or if we die first.
[[nodiscard]] ProcessResult run_process(const ProcessSpec& spec);

/// A wait status in words, as ProcessResult::failure has it.
[[nodiscard]] std::string failure_of(int wait_status);

/// Reads what is ready on `descriptor` onto the end of `text`. False at the end of the stream.
bool read_some(int descriptor, std::string& text);
/// False if the other end has gone.
bool write_all(int descriptor, std::string_view text);

}  // namespace snag
