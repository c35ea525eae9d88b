#include <fmt/format.h>

#include <set>

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

void require_textures(const Level& level) {
  std::set<std::string> lost;
  for (const Part& part : level.parts) {
    for (size_t i = 0; part.drawn() && i < part.mesh.size(); ++i) {
      const std::string& name = level.materials[part.mesh.materials[i]].lost_texture;
      if (!name.empty()) lost.insert(name);
    }
  }
  if (!lost.empty())
    throw std::runtime_error("texture memory cannot be counted, as snag could not read " +
                             listed({lost.begin(), lost.end()}, "or", 3));
}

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
  if (settings.number("texture_megabytes") > 0) require_textures(level);
  std::set<const Texture*> counted;
  judge("texture_megabytes", "MB of textures", [&](const Part& part) {
    double bytes = 0;
    for (const MaterialId id : part.mesh.materials) {
      const Texture* texture = level.materials[id].texture.get();
      if (texture == nullptr || !counted.insert(texture).second) continue;
      const ImageHeader size = texture->header();
      bytes += static_cast<double>(sizeof(Pixel)) * size.width * size.height * 4 / 3;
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
          "textures in use, at four bytes a pixel with mipmaps. A budget of 0 is not checked. If a "
          "texture is missing or cannot be read, the memory is unknown, and the check ends in an "
          "error.",
      .sample_noun = "budget",
      .settings = {{"triangles", {0}, {0, 1e9}, "The most drawn triangles", Setting::Type::whole},
                   {"texture_megabytes", {0}, {0, 1e9}, "The most texture memory"}},
      .run = run};
}

}  // namespace snag
