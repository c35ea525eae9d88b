#pragma once

// Makes one finding of a fault that many copies of an asset share.

#include "harness/check/check.hpp"

namespace snag {

struct Copy {
  Defect defect;
  /// The asset, and whatever else must be the same: another asset, a material, a kind of fault.
  std::array<size_t, 3> cause{};
  double size = 0;  ///< Errors are alike only if this is, within 5%.
};

/// A fault in the mesh itself is mended once for all its copies.
inline constexpr size_t in_the_asset = 2;
/// A few props that are set alike were each set by someone. More have a wrong origin, or a script.
inline constexpr size_t in_the_placing = 6;

/// Where at least `least` are alike, they become one defect, at the worst of them and with all
/// their places. Warnings of any size are alike.
[[nodiscard]] std::vector<Defect> gathered(const std::vector<Copy>& copies, size_t least);

}  // namespace snag
