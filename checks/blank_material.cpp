#include <fmt/format.h>

#include <regex>

#include "harness/check/check.hpp"
#include "harness/level/alpha_map.hpp"
#include "harness/render/studio.hpp"
#include "harness/shader/godot.hpp"

namespace snag {
namespace {

/// Whether the part, drawn alone, leaves the picture as it was from every side.
bool draws_nothing(const Level& level, const Part& part) {
  const Level alone{.parts = {part},
                    .materials = level.materials,
                    .atmosphere = {.vignette = 0},
                    .walked = false};
  const Survey survey(alone);
  const Studio studio(survey);
  const Box box = part.mesh.bounds();
  for (int i = 0; i < 6; ++i) {
    Camera camera = camera_towards(
        "", box.centre() + sphere_direction(i, 6) * glm::length(box.size()), box.centre());
    camera.width_px = camera.height_px = 128;
    const Image image = studio.photograph(camera, false);
    if (std::ranges::count(image.pixels, image.pixels[0]) != std::ssize(image.pixels)) return false;
  }
  return true;
}

/// Why a material cannot show on this part; empty if it can.
std::string blank_reason(const Level& level, const Part& part, const Material& material) {
  const char* const all_discarded = "changes no pixel: its shader discards them all";
  static const std::regex sampler(R"(\buniform\s+sampler2D\s+(\w+))");
  static const std::regex can_vanish(R"(\bdiscard\s*;|\.\s*alpha\b)");
  if (material.texture && part.mesh.uvs.empty())
    return "has a texture that is never bound, as the mesh has no texture coordinates";
  const auto godots = material.shader ? own_godot_code(*material.shader) : std::nullopt;
  if (const auto& shader = material.shader; shader && !godots) {
    if (std::smatch found; std::regex_search(shader->code, found, sampler))
      return fmt::format("declares the texture '{}', which nothing binds", found[1].str());
    return std::regex_search(shader->code, can_vanish) && draws_nothing(level, part) ? all_discarded
                                                                                     : "";
  }
  // The engine sets a Godot shader's uniforms, so it is judged only with none.
  if (godots) {
    static const std::regex set_outside(R"(\b(uniform|TIME)\b)");
    static const std::regex discards(R"(\bdiscard\s*;)");
    if (std::regex_search(*godots, discards) && !std::regex_search(*godots, set_outside) &&
        draws_nothing(level, part))
      return all_discarded;
  }
  if (material.alpha == Alpha::opaque || material.glow != Vec3(0)) return "";
  double most = material.opacity;
  if (material.texture && material.texture->header().has_alpha)
    most *= material.texture->alphas().range().most / 255.0;
  return most < (material.alpha == Alpha::masked ? material.cutoff : 0.004)
             ? "changes no pixel: it is wholly transparent"
             : "";
}

/// Whether any of a part faces open air, rather than the inside of something or a surface against
/// it.
bool is_exposed(const Survey& survey, const Part& part) {
  bool exposed = false;
  const double spacing_m = glm::length(part.mesh.bounds().size()) / 8;
  for (size_t i = 0; i < part.mesh.size() && !exposed; ++i) {
    const Triangle triangle = part.mesh.triangle(i);
    if (triangle.area() < 1e-12) continue;
    const bool both_sides = survey.level().materials[part.mesh.materials[i]].double_sided;
    for_each_sample(triangle, spacing_m, [&](const Vec3& point) {
      for (const Vec3& out :
           {triangle.normal(), both_sides ? -triangle.normal() : triangle.normal()}) {
        const auto hit = survey.sight().first_hit({point - out * 1e-4, out}, [&](const Face& face) {
          return face.part->role != part.role;
        });
        exposed = exposed || !hit || (hit->shows() && hit->distance_m > 0.02);
      }
    });
  }
  return exposed;
}

Outcome run(const Survey& survey, const Settings& /*settings*/) {
  const Level& level = survey.level();
  Outcome outcome;
  std::map<std::pair<MaterialId, bool>, std::string> reasons;
  std::map<std::pair<MaterialId, bool>, std::vector<const Part*>> blank;
  const auto add = [&](const std::string& message, const std::vector<const Part*>& parts) {
    const Box bounds = parts[0]->mesh.bounds();
    outcome.defects.push_back({.message = message,
                               .position = bounds.centre(),
                               .parts = parts,
                               .measured = static_cast<double>(parts.size()),
                               .unit = "parts",
                               .bounds = bounds});
  };
  for (const Part& part : level.parts) {
    if (!part.drawn() || part.mesh.size() == 0) continue;
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      if (i > 0 && part.mesh.materials[i] == part.mesh.materials[i - 1]) continue;
      const Material& material = level.materials[part.mesh.materials[i]];
      const std::pair key(part.mesh.materials[i], part.mesh.uvs.empty());
      if (!reasons.contains(key)) reasons[key] = blank_reason(level, part, material);
      if (!reasons[key].empty() && (blank[key].empty() || blank[key].back() != &part))
        blank[key].push_back(&part);
      // A plain colour cannot fail, so it is no measurement.
      outcome.samples +=
          material.texture || material.shader || material.alpha != Alpha::opaque ? 1 : 0;
    }
    if (part.role != Role::lettering && part.role != Role::label && part.role != Role::sign)
      continue;
    ++outcome.samples;
    if (!is_exposed(survey, part))
      add(part.name + " is drawn but changes no pixel: it is buried in what it is on, or faces it",
          {&part});
  }
  // An export that has lost its texture coordinates is one fault, however many materials show it.
  // It may be meant, as engines can project textures on to a level, which no file format records.
  const auto is_unbound = [&](const auto& entry) {
    return entry.first.second && level.materials[entry.first.first].texture;
  };
  if (const auto count = std::ranges::count_if(blank, is_unbound); count > 2) {
    const std::vector<const Part*> parts = std::ranges::find_if(blank, is_unbound)->second;
    std::erase_if(blank, is_unbound);
    add(fmt::format(
            "{} materials have textures that are never bound, as {} have no texture coordinates",
            count, part_list(parts)),
        parts);
    outcome.defects.back().severity = Severity::warning;
    outcome.defects.back().details["places"] = static_cast<double>(count);
  }
  for (const auto& [key, parts] : blank)
    add(fmt::format("the material '{}' of {} {}", level.materials[key.first].name, part_list(parts),
                    reasons[key]),
        parts);
  outcome.skip_reason = "every material is a plain colour";
  return outcome;
}

}  // namespace

Check blank_material_check() {
  return {
      .id = "blank-material",
      .summary = "Everything that is drawn shows",
      .explanation =
          "Finds parts that are drawn but change no pixel: a wholly transparent material, a "
          "shader that discards everything, or lettering, a label or a sign that is buried in "
          "what it is on. Also finds textures that are declared and never bound: on a mesh "
          "with no texture coordinates, or as a sampler in a GLSL surface shader. Three or more "
          "materials with no coordinates are one warning, as the engine may project them. A Godot "
          "shader's samplers are bound by the engine, so pass.",
      .sample_noun = "surface",
      .yields_to = {"label-fit", "sign-placement"},
      .run = run};
}

}  // namespace snag
