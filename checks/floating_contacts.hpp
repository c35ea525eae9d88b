#pragma once

// What a prop touches, and how far it is from what it should.

#include "checks/props.hpp"

namespace snag {

struct Contact {
  const Part* part = nullptr;
  const Thing* thing = nullptr;  ///< If it is with another prop.
  double gap_m = infinity;
  Vec3 position{0};  ///< On the prop.
};

struct ContactSearch {
  double reach_m = 0;
  double enough_m = 0;  ///< No nearer approach is looked for once one is within this.
  bool props_too = true;
  double below_y = infinity;  ///< Whatever is higher does not count.
};

/// The nearest approach to `prop` of each other part or prop that comes within reach.
[[nodiscard]] std::vector<Contact> contacts_of(const Survey& survey, const Thing& prop,
                                               const ContactSearch& search);

/// The least drop from the feet of the first of a group of props to anything else.
[[nodiscard]] Contact drop_of(const Survey& survey, const std::vector<const Thing*>& group);

/// That drop or, where it is a long way, the gap to whatever is nearest.
[[nodiscard]] Contact gap_of(const Survey& survey, const std::vector<const Thing*>& group);

}  // namespace snag
