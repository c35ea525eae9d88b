#include "harness/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace snag {

void limit_threads(size_t count) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, count);
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  tbb::parallel_for(size_t{0}, count, work);
}

void run_isolated(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

}  // namespace snag
