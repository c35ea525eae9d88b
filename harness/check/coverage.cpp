#include "harness/check/coverage.hpp"

namespace snag {

FloorCoverage floor_coverage(const Survey& survey) {
  if (!survey.level().walked) return {};
  const auto& regions = survey.walkable().regions;
  const double seen_from_m2 = survey.ground().area_m2();
  double floor_m2 = 0;
  double reached_m2 = 0;
  for (size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].deadly) continue;
    const Site& site = survey.sites()[i];
    const bool reached = survey.territory().reached[i];
    if (reached) reached_m2 += regions[i].area_m2;
    // The roof of a sealed level is no part of it.
    if (reached || (site.is_floor() && (site.place == Place::room || !survey.is_sealed())))
      floor_m2 += regions[i].area_m2;
  }
  if (survey.level().ground) floor_m2 = reached_m2;  // Its author has said what is floor.
  const auto rounded = [](double area_m2) { return std::round(area_m2 * 10) / 10; };
  return {rounded(std::max(floor_m2, seen_from_m2)), rounded(reached_m2), rounded(seen_from_m2)};
}

bool is_sealed(const Survey& survey) {
  return survey.is_sealed() && !survey.ground().spots.empty();
}

}  // namespace snag
