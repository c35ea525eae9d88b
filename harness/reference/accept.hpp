#pragma once

#include "harness/reference/changes.hpp"

namespace snag {

/// `before` with one of the changes between it and `after` made, and no other. It also takes the
/// new picture of each shot that shows nothing of the changes that are left.
[[nodiscard]] Snapshot with_change(Snapshot before, const Snapshot& after, const Change& change,
                                   const Settings& settings);

/// `before` with the camera and picture of one shot, counted from 0, as `after` has them.
void take_shot(Snapshot& before, const Snapshot& after, size_t shot);

/// `before` with every camera and picture as `after` has them.
void take_shots(Snapshot& before, const Snapshot& after);

}  // namespace snag
