#include "harness/core/workers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <deque>
#include <utility>

#include "harness/core/process.hpp"

namespace snag {
namespace {

using Clock = std::chrono::steady_clock;

// A message is a tag, a space, its length in bytes, a line break and the bytes.
struct Message {
  size_t tag;
  std::string text;
};
enum : size_t { step_tag, answer_tag };

void send(int channel, const Message& message) {
  write_all(channel, fmt::format("{} {}\n{}", message.tag, message.text.size(), message.text));
}

std::optional<Message> take(std::string& received) {
  const size_t start = received.find('\n') + 1;
  if (start == 0) return std::nullopt;
  const size_t length = std::stoull(received.substr(received.find(' '), 24));
  if (received.size() < start + length) return std::nullopt;
  Message message{std::stoull(received.substr(0, 24)), received.substr(start, length)};
  received.erase(0, start + length);
  return message;
}

struct Worker {
  pid_t pid = -1;
  int channel = -1;
  std::optional<size_t> job;
  std::string received;
  std::string step;
  Clock::time_point since;

  void start(const WorkerPool& pool) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail();
    pid = fork();
    if (pid < 0) fail();
    channel = ends[pid == 0 ? 1 : 0];
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0) serve(pool);
  }

  int stop() {
    int status = 0;
    kill(pid, SIGKILL);
    waitpid(std::exchange(pid, -1), &status, 0);
    close(channel);
    received.clear();
    return status;
  }

 private:
  [[noreturn]] static void fail() {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }

  [[noreturn]] void serve(const WorkerPool& pool) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // Standard output belongs to the report.
    while (read_some(channel, received)) {
      if (const auto message = take(received))
        send(channel,
             {answer_tag, pool.work(message->tag, message->text, [&](const std::string& name) {
                send(channel, {step_tag, name});
              })});
    }
    _exit(0);
  }
};

std::optional<JobEnd> attend(Worker& worker, size_t job, bool readable, double limit_s) {
  if (readable && !read_some(worker.channel, worker.received)) {
    const std::string failure = failure_of(worker.stop());
    return JobEnd{job, "", failure.empty() ? "ended early" : failure, worker.step};
  }
  while (const auto message = take(worker.received)) {
    if (message->tag == answer_tag) return JobEnd{job, message->text};
    worker.step = message->text;
    worker.since = Clock::now();
  }
  if (Clock::now() - worker.since < std::chrono::duration<double>(limit_s)) return std::nullopt;
  worker.stop();
  return JobEnd{job, "", fmt::format("ran past {} s, and was stopped", limit_s), worker.step};
}

}  // namespace

void WorkerPool::run(size_t count) const {
  signal(SIGPIPE, SIG_IGN);
  std::deque<Message> retries;
  size_t next = 0;
  size_t done = 0;
  std::vector<Worker> pool(std::min(workers, count));
  while (done < count) {
    std::vector<pollfd> waits;
    for (Worker& worker : pool) {
      if (!worker.job && retries.empty() && next < count) retries.push_back({next++, ""});
      if (!worker.job && !retries.empty()) {
        if (worker.pid < 0) worker.start(*this);
        worker = {worker.pid, worker.channel, retries.front().tag, "", "", Clock::now()};
        send(worker.channel, retries.front());
        retries.pop_front();
      }
      waits.push_back({worker.job ? worker.channel : -1, POLLIN, 0});
    }
    poll(waits.data(), waits.size(), 100);
    for (size_t i = 0; i < pool.size(); ++i) {
      const auto job = pool[i].job;
      const auto end =
          job ? attend(pool[i], *job, waits[i].revents != 0, step_limit_s) : std::nullopt;
      if (!end) continue;
      pool[i].job.reset();
      if (const auto note = finished(*end))
        retries.push_back({end->index, *note});
      else
        ++done;
    }
  }
  for (Worker& worker : pool) {
    if (worker.pid > 0) worker.stop();
  }
}

}  // namespace snag
