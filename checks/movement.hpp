#pragma once

// What the checks of movement share.

#include "harness/check/check.hpp"

namespace snag {

/// What a player stands on or is stopped by at a point: the drawn part, or else a collider.
[[nodiscard]] const Part* part_at(const Survey& survey, const Vec3& point);

/// Whether a door, or an opening that its author declared, lies in `box`: either may lead on to
/// another scene.
[[nodiscard]] bool has_a_way_on(const Level& level, const Box& box);

/// Whether so many pickups are out of reach that the player must have moves of which snag has not
/// been told. What follows from the player's limits is then only a warning.
[[nodiscard]] bool is_player_in_doubt(const Survey& survey);

/// Folds defects that are `alike` into the one with the largest "area" among its details, which
/// then counts the others as more of `noun`.
void merge_like(std::vector<Defect>& defects, const std::string& noun,
                const std::function<bool(const Defect&, const Defect&)>& alike);

/// What is wrong with the place where a player starts, if anything. `name` is for the message.
[[nodiscard]] std::optional<Defect> bad_spawn(const Survey& survey, const Vec3& place,
                                              const std::string& name);

}  // namespace snag
