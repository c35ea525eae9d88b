#pragma once

// Levels are full of symmetry, so lamps and views often tie. Left to rounding, or to their order in
// the file, the winner would change with the processor and with every export.

#include <vector>

#include "harness/core/math.hpp"

namespace snag {

/// Merits within this share of the best are equal. Single precision is good to a millionth.
inline constexpr double tie_share = 1e-3;

/// Added to a place, this takes it off the grid lines and diagonals that levels are built on.
inline constexpr Vec3 off_grid{0.0137, 0.0071, 0.0093};

template <typename T>
struct Candidate {
  double merit;
  Vec3 place;  ///< Tells it from its equals.
  T value;
};

/// The `count` with the most merit, the best first. Of equals, the one that lies furthest along a
/// slant, which no grid shares, is the better.
template <typename T>
[[nodiscard]] std::vector<T> best_of(std::vector<Candidate<T>> candidates, size_t count) {
  constexpr Vec3 slant{0.8017, 0.3299, 0.4985};
  std::vector<T> best;
  while (best.size() < count && !candidates.empty()) {
    const double most = std::ranges::max_element(candidates, {}, &Candidate<T>::merit)->merit;
    const auto chosen = std::ranges::max_element(candidates, {}, [&](const Candidate<T>& one) {
      return one.merit >= most - tie_share * std::abs(most) ? glm::dot(one.place, slant)
                                                            : -infinity;
    });
    best.push_back(std::move(chosen->value));
    candidates.erase(chosen);
  }
  return best;
}

}  // namespace snag
