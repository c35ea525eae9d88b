#pragma once

#include "harness/reference/record.hpp"

namespace snag {

/// A level as its reference had it, as far as a record can tell: a record holds no triangles.
struct Earlier {
  /// Today's level with parts moved back, new ones emptied, lost ones added at the end, and
  /// colours put back. A part whose shape no part has today is its box, unless it is a large one
  /// that is still there.
  Level level;
  std::vector<bool> differs;  ///< For each of its parts.
};

[[nodiscard]] Earlier earlier_level(const Level& now, const Record& before);

}  // namespace snag
