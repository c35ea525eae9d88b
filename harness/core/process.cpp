#include "harness/core/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <utility>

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

Process::Process(const ProcessSpec& spec, bool is_talked_to) : limit_s_(spec.limit_s) {
  auto arguments = pointers_to(spec.command);
  auto environment = pointers_to(spec.environment);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(spec.environment,
                             [&](const std::string& ours) { return ours.starts_with(name); }))
      environment.push_back(*entry);
  }
  arguments.push_back(nullptr);
  environment.push_back(nullptr);

  std::array<int, 2> input{-1, -1};
  std::array<int, 2> output{};
  const bool has_input =
      is_talked_to ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()) == 0 &&
                         write_all(input[1], spec.input)
                   : (input[0] = memfd_create("input", MFD_CLOEXEC)) >= 0 &&
                         write_all(input[0], spec.input) && lseek(input[0], 0, SEEK_SET) == 0;
  if (!has_input || pipe2(output.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + spec.command[0]);
  keeper_ = fork();
  if (keeper_ == 0) keep(arguments.data(), environment.data(), input[0], output[1]);
  close(input[0]);
  close(output[1]);
  input_ = input[1];
  output_ = output[0];
}

Process::~Process() {
  stop();
  if (input_ >= 0) close(input_);
  close(output_);
}

void Process::stop() {
  if (keeper_ < 0) return;
  kill(-keeper_, SIGKILL);
  kill(keeper_, SIGKILL);  // It may not have made its group yet.
  waitpid(std::exchange(keeper_, -1), nullptr, 0);
}

void Process::tell(std::string_view text) const {
  send(input_, text.data(), text.size(), MSG_NOSIGNAL);  // If it has gone, listen() says why.
}

ProcessResult Process::listen(const std::function<bool(const std::string&)>& enough) {
  ProcessResult result{.failure = has_ended() ? "could not be started" : ""};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(limit_s_);
  for (pollfd wait{output_, POLLIN, 0}; result.failure.empty();) {
    if (std::chrono::steady_clock::now() > deadline)
      result.failure = fmt::format("ran past {} s, and was stopped", limit_s_);
    if (result.output.size() > most_output_bytes)
      result.failure = "printed without end, and was stopped";
    if (poll(&wait, 1, 100) <= 0) continue;
    if (!read_some(output_, result.output)) break;
    if (result.failure.empty() && enough && enough(result.output)) return result;
  }
  stop();
  if (result.failure.empty()) {  // The keeper's last word is the program's status.
    int status = 0;
    const size_t end = result.output.size() - std::min(sizeof status, result.output.size());
    std::memcpy(&status, result.output.data() + end, result.output.size() - end);
    result.output.resize(end);
    result.failure = failure_of(status);
  }
  return result;
}

ProcessResult run_process(const ProcessSpec& spec) { return Process(spec, false).listen(); }

}  // namespace snag
