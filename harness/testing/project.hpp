#pragma once

#include "harness/core/process.hpp"
#include "harness/core/scratch.hpp"
#include "harness/results/json.hpp"
#include "harness/testing/test.hpp"

namespace snag::fixtures {

struct Ran {
  int status;
  std::string output;
};

/// A folder in which the program is run as a user would run it.
class Project {
 public:
  [[nodiscard]] Path operator/(const Path& name) const { return folder_.path() / name; }
  Path write(const Path& name, std::string_view text) const {  // NOLINT(modernize-use-nodiscard)
    write_file(*this / name, text);
    return *this / name;
  }
  [[nodiscard]] std::string read(const Path& name) const { return read_file(*this / name); }
  [[nodiscard]] bool has(const Path& name) const { return std::filesystem::exists(*this / name); }
  [[nodiscard]] Results results(const Path& run = "snag-report") const {
    return results_from_json(read(run / "results.json"), "results.json");
  }

  /// Runs a line of shell, in which `snag` is the program under test.
  [[nodiscard]] Ran run(const std::string& line) const {
    const ProcessResult result =
        run_process({.command = {"bash", "-c", R"(cd "$0" && PATH=$1:$PATH && eval "$2")",
                                 folder_.path(), program().parent_path(), line},
                     .limit_s = 300});
    const size_t space = result.failure.rfind(' ');
    return {result.failure.empty()                 ? 0
            : result.failure.starts_with("exited") ? std::stoi(result.failure.substr(space))
                                                   : -1,
            result.output};
  }
  /// Runs a line that must end with `status`, and returns what it printed.
  std::string expect(int status,
                     const std::string& line) const {  // NOLINT(modernize-use-nodiscard)
    const Ran ran = run(line);
    EXPECT_EQ(ran.status, status) << line << "\n" << ran.output;
    return ran.output;
  }

 private:
  Scratch folder_;
};

}  // namespace snag::fixtures
