#include "harness/check/coverage.hpp"

namespace snag {

FloorCoverage floor_coverage(const Survey& survey) {
  if (!survey.level().walked) return {};
  const auto& regions = survey.walkable().regions;
  const double seen_from_m2 = survey.ground().area_m2();
  double floor_m2 = 0;
  double reached_m2 = 0;
  for (size_t i = 0; i < regions.size(); ++i) {
    // The back of a ceiling would bear a player, but it is no floor.
    const auto faces_up = [&](const Stand& stand) {
      return survey.drawn().first_shown({stand.position + up * 0.2, -up, 0.6}).has_value();
    };
    const bool reached = survey.start().reached[i];
    if (reached) reached_m2 += regions[i].area_m2;
    if (reached || std::ranges::any_of(regions[i].samples, faces_up))
      floor_m2 += regions[i].area_m2;
  }
  if (survey.level().ground) floor_m2 = reached_m2;  // Its author has said what is floor.
  const auto rounded = [](double area_m2) { return std::round(area_m2 * 10) / 10; };
  return {rounded(std::max(floor_m2, seen_from_m2)), rounded(reached_m2), rounded(seen_from_m2)};
}

bool is_sealed(const Survey& survey) { return survey.level().sealed; }

}  // namespace snag
