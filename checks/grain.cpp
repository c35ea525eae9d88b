#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double touching_m = 0.003;

struct Reading {
  Vec3 position;
  double own_m;  ///< From the pith, on each side of the joint.
  double other_m;
};

double ring_m(const Face& face, const Vec3& point) {
  const Vec3 grain = face.part->mesh.grain_at(face.index, point);
  return std::hypot(grain.y, grain.z);
}

Outcome run(const Survey& survey, const Settings& settings) {
  Outcome outcome{.skip_reason = "no two boards with a grain touch"};
  std::map<std::pair<const Part*, const Part*>, std::vector<Reading>> joints;
  const Part* last = nullptr;
  double spacing_m = 0;
  for (const Face& face : survey.drawn().faces()) {
    if (face.part->mesh.grain.empty()) continue;
    if (std::exchange(last, face.part) != face.part)
      spacing_m = std::max(0.005, glm::length(face.part->mesh.bounds().size()) / 100);
    for_each_sample(face.triangle(), spacing_m, [&](const Vec3& point) {
      const auto other = survey.drawn().nearest(point, touching_m, [&](const Face& near) {
        return near.part > face.part && !near.part->mesh.grain.empty();
      });
      if (other)
        joints[{face.part, other->face->part}].push_back(
            {point, ring_m(face, point), ring_m(*other->face, other->position)});
    });
  }
  const double limit_m = settings.number("offset");
  for (const auto& [boards, readings] : joints) {
    ++outcome.samples;
    double worst_m = 0;
    for (const Reading& reading : readings)
      worst_m = std::max(worst_m, std::abs(reading.own_m - reading.other_m));
    // A joint too small to cross a ring shows nothing either way.
    const auto [inner, outer] = std::ranges::minmax(readings, {}, &Reading::own_m);
    if (worst_m >= limit_m || outer.own_m - inner.own_m < 3 * limit_m) continue;
    outcome.defects.push_back(
        {.message = fmt::format("the rings of {} run straight on into {}, so the two look like one "
                                "piece; give each a trunk of its own",
                                boards.first->name, boards.second->name),
         .position = middle_of(readings).position,
         .parts = {boards.second, boards.first},
         .measured = worst_m,
         .limit = limit_m,
         .bounds = bounds_of(readings)});
  }
  return outcome;
}

}  // namespace

Check grain_check() {
  return {.id = "grain",
          .summary = "The rings of touching boards break at the joint",
          .explanation =
              "Boards whose rings carry straight on across a joint look carved from one block. "
              "Wherever two boards touch, their distances from the pith are compared; a joint "
              "fails if they agree all over it. A board is a part with trunk coordinates: the "
              "shape `board` in a plan, or the attribute `_GRAIN` in glTF.",
          .sample_noun = "joint",
          .settings = {{"offset",
                        {0.004},
                        {0, 1},
                        "Metres by which the rings must jump, somewhere on the joint"}},
          .run = run};
}

}  // namespace snag
