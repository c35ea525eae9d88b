#include "harness/core/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

namespace snag {
namespace {

constexpr size_t most_output_bytes = size_t{1} << 30U;

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

// Between us and the program stands a keeper, which leads a process group of its own and kills the
// whole of it when we die. It calls only what is safe after a fork.
[[noreturn]] void keep(char** arguments, char** environment, int input, int output) {
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const pid_t program = fork();
  if (program == 0) {
    signal(SIGPIPE, SIG_DFL);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execvpe(arguments[0], arguments, environment);
    _exit(127);
  }
  int status = 0;
  waitpid(program, &status, 0);
  write_all(output, {reinterpret_cast<const char*>(&status), sizeof status});
  kill(0, SIGKILL);
  _exit(0);
}

}  // namespace

bool read_some(int descriptor, std::string& text) {
  std::array<char, 65536> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

std::string failure_of(int wait_status) {
  if (WIFSIGNALED(wait_status))
    return fmt::format("crashed: {}", sigdescr_np(WTERMSIG(wait_status)));
  if (WEXITSTATUS(wait_status) == 127) return "could not be started; is it installed?";
  return WEXITSTATUS(wait_status) == 0 ? ""
                                       : fmt::format("exited with {}", WEXITSTATUS(wait_status));
}

ProcessResult run_process(const ProcessSpec& spec) {
  auto arguments = pointers_to(spec.command);
  auto environment = pointers_to(spec.environment);
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  arguments.push_back(nullptr);
  environment.push_back(nullptr);

  const int input = memfd_create("input", MFD_CLOEXEC);
  std::array<int, 2> output{};
  if (input < 0 || !write_all(input, spec.input) || lseek(input, 0, SEEK_SET) != 0 ||
      pipe2(output.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + spec.command[0]);
  const pid_t keeper = fork();
  if (keeper == 0) keep(arguments.data(), environment.data(), input, output[1]);
  close(input);
  close(output[1]);

  ProcessResult result{.failure = keeper < 0 ? "could not be started" : ""};
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(spec.limit_s);
  for (pollfd wait{output[0], POLLIN, 0}; result.failure.empty();) {
    if (std::chrono::steady_clock::now() > deadline)
      result.failure = fmt::format("ran past {} s, and was stopped", spec.limit_s);
    if (result.output.size() > most_output_bytes)
      result.failure = "printed without end, and was stopped";
    if (poll(&wait, 1, 100) > 0 && !read_some(output[0], result.output)) break;
  }
  close(output[0]);
  int status = 0;
  if (keeper > 0) {
    kill(-keeper, SIGKILL);
    waitpid(keeper, &status, 0);
  }
  if (result.failure.empty()) {  // The keeper's last word is the program's status.
    const size_t end = result.output.size() - std::min(sizeof status, result.output.size());
    std::memcpy(&status, result.output.data() + end, result.output.size() - end);
    result.output.resize(end);
    result.failure = failure_of(status);
  }
  return result;
}

}  // namespace snag
