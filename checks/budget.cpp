#include <fmt/format.h>

#include <set>

#include "harness/check/check.hpp"

namespace snag {
namespace {

Outcome run(const Survey& survey, const Settings& settings) {
  const Level& level = survey.level();
  Outcome outcome{.skip_reason = "no budget is set under [checks.budget]"};
  const auto judge = [&](const char* key, const char* unit,
                         const std::function<double(const Part&)>& cost_of) {
    const double limit = settings.number(key);
    if (limit == 0) return;
    ++outcome.samples;
    double total = 0;
    std::pair<double, const Part*> dearest{-1, nullptr};
    for (const Part& part : level.parts) {
      const double cost = part.drawn() ? cost_of(part) : 0;
      total += cost;
      if (cost > dearest.first) dearest = {cost, &part};
    }
    outcome.measurements.push_back({"level", key, total, unit});
    if (total <= limit) return;
    const Box bounds = dearest.second->mesh.bounds();
    outcome.defects.push_back(
        {.message =
             fmt::format("the level has {:.6g} {}, over its budget of {}; {} accounts for {:.6g}",
                         total, unit, limit, dearest.second->name, dearest.first),
         .position = bounds.centre(),
         .parts = {dearest.second},
         .measured = total,
         .limit = limit,
         .unit = unit,
         .bounds = bounds});
  };
  judge("triangles", "triangles",
        [](const Part& part) { return static_cast<double>(part.mesh.size()); });
  std::set<const Texture*> counted;
  judge("texture_megabytes", "MB of textures", [&](const Part& part) {
    double bytes = 0;
    for (const MaterialId id : part.mesh.materials) {
      const Texture* texture = level.materials[id].texture.get();
      if (texture != nullptr && counted.insert(texture).second)
        bytes += static_cast<double>(texture->image().pixels.size() * sizeof(Pixel)) * 4 / 3;
    }
    return bytes / 1e6;
  });
  return outcome;
}

}  // namespace

Check budget_check() {
  return {
      .id = "budget",
      .summary = "The level is within its budgets of triangles and texture memory",
      .explanation =
          "Counts drawn triangles, with every instance, and the memory of the base-colour "
          "textures in use, at four bytes a pixel with mipmaps. A budget of 0 is not checked.",
      .sample_noun = "budget",
      .settings = {{"triangles", {0}, {0, 1e9}, "The most drawn triangles", Setting::Type::whole},
                   {"texture_megabytes", {0}, {0, 1e9}, "The most texture memory"}},
      .run = run};
}

}  // namespace snag
