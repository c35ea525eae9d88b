#pragma once

#include <functional>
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

/// A program that runs beside us. It is killed, with its children, when this ends or if we die.
class Process {
 public:
  /// `spec.input` is what it reads first. Unless `is_talked_to`, its input ends there.
  Process(const ProcessSpec& spec, bool is_talked_to);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Adds a short text to its input.
  void tell(std::string_view text) const;
  /// What it prints until that is `enough`, or it ends, or the spec's limit has passed anew.
  [[nodiscard]] ProcessResult listen(const std::function<bool(const std::string&)>& enough = {});
  [[nodiscard]] bool has_ended() const { return keeper_ < 0; }

 private:
  void stop();

  double limit_s_;
  int keeper_ = -1;
  int input_ = -1;
  int output_ = -1;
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
