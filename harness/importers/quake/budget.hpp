#pragma once

#include <atomic>

#include "harness/core/error.hpp"

namespace snag::quake {

/// Refuses a map whose brushes would take minutes to cut, after the same work on any machine.
class Budget {
 public:
  static constexpr size_t most_steps = 500'000'000;

  void spend(size_t steps) {
    if ((spent_ += steps) > most_steps)
      throw InputError("too many of its brushes overlap each other for their faces to be cut");
  }

 private:
  std::atomic<size_t> spent_ = 0;
};

}  // namespace snag::quake
