#pragma once

// What the checks on a level's dressing share.

#include "checks/copies.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/things.hpp"

namespace snag {

inline const std::string no_props_reason = "no part has the role 'prop'";

/// The faces of walls, floors and ceilings.
[[nodiscard]] FaceFilter fixed_faces(const Survey& survey);

/// Every face but those of `prop`, which may be a whole part that is none of the survey's things.
[[nodiscard]] FaceFilter faces_beside(const Survey& survey, const Thing& prop);

/// The corners that a prop would stand on.
[[nodiscard]] std::vector<Vec3> feet_of(const Thing& prop);

/// The upward face of something else that is under `foot`, or that it is sunk a little into.
[[nodiscard]] std::optional<Hit> support_under(const Survey& survey, const Thing& prop,
                                               const Vec3& foot);

[[nodiscard]] bool stands(const Survey& survey, const Thing& prop);

/// Out of doors, where a jump pad or a vehicle may take a player whom no eye stands for.
[[nodiscard]] bool is_in_the_open(const Survey& survey, const Vec3& point);

/// Whether a prop is wholly inside walls or under the ground.
[[nodiscard]] bool is_buried(const Survey& survey, const Thing& prop);

struct PropFault {
  const Thing* prop;
  Copy copy;
};

/// Of faults in props that are such only by their shape, leaves out those that most copies of the
/// asset share: it is a buttress or a post. One becomes an error if most copies are `clear`.
[[nodiscard]] std::vector<Copy> judged_by_copies(const Things& things,
                                                 const std::function<bool(const Thing&)>& is_clear,
                                                 std::vector<PropFault> faults);

struct Sighting {
  Vec3 point;
  Vec3 eye;
  uint32_t triangle;
  double area_m2 = 0;  ///< Of the piece, that any eye sees.
};

/// The point of a piece that an eye sees best, if any does.
[[nodiscard]] std::optional<Sighting> sighting_of(const Survey& survey, const Piece& piece);

/// `move` as a defect's details, in the file's axes.
[[nodiscard]] std::map<std::string, double> move_details(const Survey& survey, const Vec3& move);

}  // namespace snag
