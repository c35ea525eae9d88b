#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"
#include "harness/render/coverage.hpp"
#include "harness/render/shader_timing.hpp"
#include "harness/render/tour.hpp"
#include "harness/shader/operations.hpp"

namespace snag {
namespace {

/// Materials that share a shader, and what it costs.
struct Cost {
  std::vector<const Material*> materials;
  const Part* part = nullptr;  ///< The one that shows most of it.
  Vec3 position{0};
  double screen_share = 0;
  double extra_operations = 0;
  OperationCount count;
  ShaderTiming timing;

  [[nodiscard]] bool covers(const Face* face) const {
    return face != nullptr && std::ranges::find(materials, face->material) != materials.end();
  }
  [[nodiscard]] const std::string& name() const { return materials[0]->name; }
};

std::vector<Cost> shaders_in_use(const Survey& survey) {
  std::vector<Cost> costs;
  for (const Face& face : survey.drawn().faces()) {
    const auto& shader = face.material->shader;
    if (!shader || std::ranges::any_of(costs, [&](const Cost& cost) { return cost.covers(&face); }))
      continue;
    const auto same = std::ranges::find_if(
        costs, [&](const Cost& cost) { return cost.materials[0]->shader == shader; });
    if (same == costs.end())
      costs.push_back({{face.material}, face.part, face.triangle().centre()});
    else
      same->materials.push_back(face.material);
  }
  return costs;
}

std::vector<Camera> walking_views(const Survey& survey) {
  constexpr size_t most_spots = 24;
  const auto& spots = survey.ground().spots;
  std::vector<Camera> views;
  for (size_t i = 0; i < spots.size(); i += spots.size() / most_spots + 1) {
    const Vec3 eye = spots[i].eye(EyeRange::of(survey.level().player).standing_m);
    for (int turn = 0; turn < 4; ++turn)
      views.push_back(camera_towards("", eye, eye + at_height(heading(turn * pi / 2 + 0.4), -0.1)));
  }
  return views;
}

/// Raises each cost's share of the screen to its mean over `views`, if that is more.
void weigh(const Survey& survey, const std::vector<Camera>& views, std::vector<Cost>& costs) {
  std::vector<double> shares(costs.size());
  for (const Camera& view : views) {
    const Coverage coverage =
        coverage_of(survey.drawn(), view, std::max(view.width_px, view.height_px) / 64);
    for (size_t i = 0; i < costs.size(); ++i) {
      const auto covered = std::ranges::count_if(
          coverage.faces, [&](const Face* face) { return costs[i].covers(face); });
      shares[i] +=
          static_cast<double>(covered) / static_cast<double>(coverage.faces.size() * views.size());
    }
  }
  for (size_t i = 0; i < costs.size(); ++i)
    costs[i].screen_share = std::max(costs[i].screen_share, shares[i]);
}

void measure(Cost& cost, double seconds) {
  const Material& material = *cost.materials[0];
  if (!material.shader->refusal.empty()) throw InputError(material.shader->refusal);
  Material plain = material;
  plain.shader.reset();
  check_compiles(material);
  cost.count = count_operations(material);
  cost.extra_operations = std::max(0.0, cost.count.operations - count_operations(plain).operations);
  cost.timing = time_shader(plain, material, seconds);
}

std::string costly_calls(const Cost& cost) {
  std::vector<std::string> calls;
  for (const CostlyCall& call : cost.count.costly)
    calls.push_back(fmt::format("{} × {} at {}", call.calls, call.function, call.source.text()));
  return listed(calls, "and", 3);
}

void report(const Cost& cost, const Settings& settings, Outcome& outcome) {
  const ShaderTiming& timing = cost.timing;
  const auto timed = [&](const char* name, double factor, const char* unit,
                         const std::string& note) {
    outcome.measurements.push_back({cost.name(),
                                    name,
                                    timing.extra * factor,
                                    unit,
                                    {{timing.extra_low * factor, timing.extra_high * factor}},
                                    note});
  };
  outcome.measurements.push_back(
      {cost.name(), "share of the screen", 100 * cost.screen_share, "%"});
  timed("cost over the plain material", 100, "%", "timed on " + timing.renderer);
  timed("share of the frame", 100 * cost.screen_share, "%", "");
  outcome.measurements.back().budget = 100 * settings.number("budget");
  timed("time at 2560x1440", timing.plain_ms * cost.screen_share, "ms",
        fmt::format("a plain frame takes {:.1f} ms", timing.plain_ms));
  std::string note = costly_calls(cost);
  for (const Source& loop : cost.count.open_loops)
    note += fmt::format("{}the loop at {} counts once", note.empty() ? "" : "; ", loop.text());
  outcome.measurements.push_back(
      {cost.name(), extra_operations_name, cost.extra_operations, "", {}, note});
  outcome.measurements.push_back({.subject = cost.name(),
                                  .name = "operations added to the average pixel",
                                  .value = cost.extra_operations * cost.screen_share,
                                  .budget = settings.number("operations")});
}

std::optional<Defect> over_budget(const Cost& cost, const Settings& settings) {
  Defect defect{.position = cost.position, .parts = {cost.part}};
  defect.source = cost.count.costly.empty() ? Source{cost.materials[0]->shader->files.at(0)}
                                            : cost.count.costly[0].source;
  // The count is judged first: it gives the same finding on every machine.
  if (const double weighted = cost.extra_operations * cost.screen_share;
      weighted > settings.number("operations")) {
    defect.message = fmt::format("the shader of '{}' adds {:.0f} operations to the average pixel",
                                 cost.name(), weighted);
    defect.measured = weighted;
    defect.limit = settings.number("operations");
    defect.unit = "operations";
  } else if (cost.timing.extra_low * cost.screen_share > settings.number("budget")) {
    defect.measured = cost.timing.extra * cost.screen_share;
    defect.message = fmt::format("the shader of '{}' adds {:.0f}% to the frame", cost.name(),
                                 100 * defect.measured);
    defect.limit = settings.number("budget");
    defect.unit = "share";
  } else {
    return std::nullopt;
  }
  if (!cost.count.costly.empty()) defect.message += "; the dearest calls are " + costly_calls(cost);
  return defect;
}

/// Plain surfaces are grey; shaded ones run from yellow to red as their count nears `hottest`.
Image heat_map(const Survey& survey, const Camera& camera, const std::vector<Cost>& costs,
               double hottest) {
  const Coverage coverage =
      coverage_of(survey.drawn(), camera, std::max(camera.width_px, camera.height_px) / 640);
  Image image(coverage.width, coverage.height);
  for (size_t i = 0; i < coverage.faces.size(); ++i) {
    const Face* face = coverage.faces[i];
    if (face == nullptr) continue;
    Vec3 colour{0.3, 0.33, 0.38};
    for (const Cost& cost : costs) {
      if (cost.covers(face))
        colour = glm::mix(Vec3(1, 0.9, 0.3), Vec3(0.95, 0.1, 0.1),
                          std::min(1.0, cost.extra_operations / hottest));
    }
    image.pixels[i] = to_pixel(
        colour * (0.6 + 0.4 * std::abs(glm::dot(face->triangle().normal(),
                                                glm::normalize(up - camera.forward * 1.3)))));
  }
  return image;
}

Outcome run(const Survey& survey, const Settings& settings) {
  std::vector<Cost> costs = shaders_in_use(survey);
  if (costs.empty()) return skipped("no material names a shader");

  const auto shots = survey.level().cameras.empty() ? tour_of(survey) : survey.level().cameras;
  weigh(survey, shots, costs);
  weigh(survey, walking_views(survey), costs);
  Outcome outcome{.samples = costs.size()};
  std::vector<std::string> failures;
  for (Cost& cost : costs) {
    // The rest are still timed, which is how the renderer learns of any that would never end.
    try {
      measure(cost, settings.number("seconds"));
    } catch (const InputError& error) {
      failures.emplace_back(error.what());
      continue;
    }
    report(cost, settings, outcome);
    if (const auto defect = over_budget(cost, settings)) outcome.defects.push_back(*defect);
  }
  if (!failures.empty()) {
    for (const Defect& defect : outcome.defects) failures.push_back(defect.message);
    throw InputError(fmt::format("{}", fmt::join(failures, "; ")));
  }

  const double hottest = std::max(1.0, settings.number("operations"));
  outcome.figures.push_back(
      {fmt::format("Operations over the plain material: grey none, yellow few, red {:.0f} or more",
                   hottest),
       [&survey, costs, hottest, view = shots.at(0)] {
         return std::vector{heat_map(survey, view, costs, hottest)};
       }});
  return outcome;
}

}  // namespace

Check shader_cost_check() {
  return {
      .id = "shader-cost",
      .summary = "No surface shader costs more than its budget",
      .explanation =
          "Each shader is measured against the plain material in two ways: a count of its "
          "operations, which is the same on every machine, and a timing, with a 99% interval. "
          "Both are weighed by the share of the screen that the material covers, in the scene's "
          "shots or from reachable eyes, whichever is more.\n\n"
          "A shader fails if its count is over `operations`, or if even the low end of its timing "
          "is over `budget`. The finding names the dearest calls and their lines. Timings "
          "describe the renderer that the report names: a software renderer ranks shaders, but "
          "its milliseconds are not a GPU's.",
      .sample_noun = "shader",
      .settings =
          {{"budget", {0.75}, {0, 1000}, "The share of a plain frame's time that a shader may add"},
           {"operations", {600}, {0, 1e9}, "Operations that a shader may add to the average pixel"},
           {"seconds", {0.5}, {0.05, 60}, "Spent timing each shader; one second resolves 1%"}},
      .run = run};
}

}  // namespace snag
