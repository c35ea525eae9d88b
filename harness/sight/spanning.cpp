#include "harness/sight/spanning.hpp"

#include <algorithm>

namespace snag {
namespace {

/// The work grows with the cube of this.
constexpr size_t most_corners = 200;

/// Drops the corners that stand least off the line between their neighbours.
void thin(std::vector<Vec3>& loop) {
  while (loop.size() > most_corners) {
    size_t flattest = 0;
    double least_m2 = infinity;
    for (size_t i = 0; i < loop.size(); ++i) {
      const double area_m2 = Triangle{{loop[(i + loop.size() - 1) % loop.size()], loop[i],
                                       loop[(i + 1) % loop.size()]}}
                                 .area();
      if (area_m2 < least_m2) std::tie(flattest, least_m2) = std::pair(i, area_m2);
    }
    loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(flattest));
  }
}

}  // namespace

// The best span of the corners from `first` to `last` has one triangle on the chord between those
// two, and the best spans of the two shorter runs on its other sides.
std::vector<Triangle> least_span(std::vector<Vec3> loop) {
  thin(loop);
  const size_t count = loop.size();
  struct Run {
    double area_m2 = 0;
    size_t apex = 0;
  };
  std::vector runs(count, std::vector<Run>(count));
  const auto triangle = [&](size_t a, size_t b, size_t c) {
    return Triangle{{loop[a], loop[b], loop[c]}};
  };
  for (size_t length = 2; length < count; ++length) {
    for (size_t first = 0, last = length; last < count; ++first, ++last) {
      Run best{infinity, first + 1};
      for (size_t apex = first + 1; apex < last; ++apex) {
        const double area_m2 = runs[first][apex].area_m2 + runs[apex][last].area_m2 +
                               triangle(first, apex, last).area();
        if (area_m2 < best.area_m2 - 1e-9) best = {area_m2, apex};
      }
      runs[first][last] = best;
    }
  }
  std::vector<Triangle> span;
  std::vector<std::pair<size_t, size_t>> chords{{0, count - 1}};
  while (count >= 3 && !chords.empty()) {
    const auto [first, last] = chords.back();
    chords.pop_back();
    if (last - first < 2) continue;
    const size_t apex = runs[first][last].apex;
    if (triangle(first, apex, last).has_area()) span.push_back(triangle(first, apex, last));
    chords.insert(chords.end(), {{first, apex}, {apex, last}});
  }
  return span;
}

double area_of(const std::vector<Triangle>& span) {
  double area_m2 = 0;
  for (const Triangle& triangle : span) area_m2 += triangle.area();
  return area_m2;
}

}  // namespace snag
