#pragma once

#include <functional>
#include <iterator>
#include <mutex>
#include <optional>
#include <vector>

namespace snag {

/// Caps the threads of the whole process, the ray tracer's included.
void limit_threads(size_t count);

/// Calls `work` for each index below `count`, on all threads, and rethrows what it throws.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// Calls `work(index, out)` on all threads and returns what it appended to `out`, in the order of
/// the indices, so that the result does not depend on the number of threads.
template <typename T, typename Work>
[[nodiscard]] std::vector<T> parallel_gather(size_t count, const Work& work) {
  const size_t batch = count / 1024 + 1;
  std::vector<std::vector<T>> batches((count + batch - 1) / batch);
  parallel_for(batches.size(), [&](size_t b) {
    for (size_t i = b * batch; i < std::min(count, (b + 1) * batch); ++i) work(i, batches[b]);
  });
  std::vector<T> all;
  size_t total = 0;
  for (const auto& items : batches) total += items.size();
  all.reserve(total);
  for (auto& items : batches) {
    std::move(items.begin(), items.end(), std::back_inserter(all));
    items = std::vector<T>();
  }
  return all;
}

/// Runs `work` so that a thread waiting inside it takes on no task from outside it.
void run_isolated(const std::function<void()>& work);

/// A value made on first use, from any thread. Its maker may itself run in parallel.
template <typename T>
class Lazy {
 public:
  template <typename Make>
  const T& get(const Make& make) const {
    std::call_once(once_, [&] { run_isolated([&] { value_.emplace(make()); }); });
    return *value_;
  }

 private:
  mutable std::once_flag once_;
  mutable std::optional<T> value_;
};

}  // namespace snag
