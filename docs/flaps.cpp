// A plug-in with one check: no flap hangs downwards.

#include "harness/check/plugin.hpp"
#include "harness/core/text.hpp"

namespace {

snag::Outcome flap_up(const snag::Survey& survey, const snag::Settings& settings) {
  const auto& parts = survey.level().parts;
  const auto hinge = std::ranges::find(parts, "hinge", &snag::Part::name);
  if (hinge == parts.end()) return snag::skipped("there is no hinge");
  const double least_m = settings.number("least_rise");
  snag::Outcome outcome;
  for (const snag::Part& part : parts) {
    if (!snag::matches("flap*", part.name)) continue;
    ++outcome.samples;
    const snag::Vec3 middle = part.mesh.bounds().centre();
    const double rise_m = middle.y - hinge->mesh.bounds().centre().y;
    if (rise_m < least_m)
      outcome.defects.push_back({part.name + " hangs downwards", middle, {&part}, rise_m, least_m});
  }
  return outcome;
}

}  // namespace

SNAG_PLUGIN({.id = "flap-up",
             .summary = "No flap hangs downwards",
             .explanation = "The middle of every flap must be above the hinge.",
             .sample_noun = "flap",
             .settings = {{"least_rise", {0}, {-1, 1}, "Metres above the hinge"}},
             .run = flap_up})
