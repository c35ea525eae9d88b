#pragma once

// Plants the faults of a dressed level. Few real levels have furniture, so it brings its own.

#include "harness/scorecard/planter.hpp"

namespace snag::scorecard {

/// The checks that should find what it plants.
inline const std::string dressing_checks = "floating,poke-through,hollow,overlap,stretch,stray";

struct Furnishing {
  std::string name;
  Mesh mesh;  ///< Closed, and about as wide as it is tall.
};

/// Writes two copies of `file` under `folder`: one with each prop as a node, and one with all in
/// one mesh. Each has a prop of `kit` in sound places and in faulty ones.
[[nodiscard]] std::vector<Copy> dress(const Entry& entry, const Path& file,
                                      const std::vector<Furnishing>& kit, uint64_t seed,
                                      const Path& folder);

}  // namespace snag::scorecard
