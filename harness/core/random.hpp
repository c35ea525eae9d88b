#pragma once

#include <cstdint>
#include <random>

namespace snag {

/// Seeded numbers that repeat with any standard library, as its distributions do not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }
  /// From `low` to `high`, both included.
  int whole(int low, int high) { return low + static_cast<int>(between(0, high - low + 1)); }
  bool chance(double probability) { return between(0, 1) < probability; }
  template <typename Range>
  auto pick(const Range& range) {
    return range[whole(0, static_cast<int>(std::size(range)) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace snag
