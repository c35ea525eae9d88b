#pragma once

// How far two solids are in each other.

#include "checks/props.hpp"

namespace snag {

/// The things of one model, such as a chest and its lid.
struct Model {
  std::vector<const Thing*> things;  ///< The largest first.
  Box bounds;
};

struct Parting {
  Vec3 move;    ///< The shortest that takes the first clear of the second.
  Vec3 inside;  ///< A point in both.
};

/// None unless they share some volume: a chair under a table shares none, nor does a sheet.
[[nodiscard]] std::optional<Parting> parting_of(const Survey& survey, const Model& first,
                                                const Model& second);

}  // namespace snag
