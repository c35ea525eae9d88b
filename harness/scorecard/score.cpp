#include "harness/scorecard/score.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "harness/core/process.hpp"
#include "harness/core/scratch.hpp"
#include "harness/results/json.hpp"
#include "harness/scorecard/dresser.hpp"
#include "harness/scorecard/floor.hpp"
#include "harness/scorecard/trapper.hpp"

namespace snag::scorecard {
namespace {

struct Run {
  SceneResult scene;
  std::map<std::string, double> coverage;
  double seconds = 0;
};

Run run_snag(const Entry& entry, const Path& file, const Options& options,
             const std::string& only = "") {
  constexpr double limit_s = 1200;
  const Scratch scratch;
  ProcessSpec spec{{options.snag, "check", file, "--no-pictures", "--out", scratch.path() / "out"}};
  spec.limit_s = limit_s;
  if (entry.scale) spec.command.push_back(fmt::format("--scale={}", *entry.scale));
  if (entry.allows_script_errors) spec.command.emplace_back("--allow-script-errors");
  if (!only.empty()) spec.command.push_back("--only=" + only);
  const auto began = std::chrono::steady_clock::now();
  const ProcessResult process = run_process(spec);
  Run run{.seconds =
              std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()};
  const Path results = scratch.path() / "out" / "results.json";
  if (!std::filesystem::exists(results))
    throw InputError({options.snag.string()},
                     fmt::format("{} on {}, and wrote no results\n{}", process.failure,
                                 file.string(), process.output));
  const std::string text = read_file(results);
  run.scene = results_from_json(text, results.string()).scenes.at(0);
  run.coverage = nlohmann::json::parse(text)["scenes"][0].value("coverage", run.coverage);
  return run;
}

void judge_start(const Entry& entry, const Path& file, const SceneResult& scene, Score& score) {
  const Level level = read_level(entry, file);
  const auto upright = [&](const Vec3& place) {
    return level.space.z_up ? Vec3(place.x, place.z, -place.y) : place;
  };
  std::vector<Vec3> places(entry.floor.size());
  std::ranges::transform(entry.floor, places.begin(), upright);
  const Floor floor(level, places);
  if (!floor.unsupported().empty())
    throw InputError({file.string()},
                     "levels.toml gives a place with no floor to stand on: " +
                         place_text(level.space.direction_to_file(floor.unsupported()[0]),
                                    entry.metres_per_unit()));
  if (!scene.start) return;
  const auto& [x, y, z] = scene.start->position;
  const Vec3 start = Vec3(x, y, z) * entry.metres_per_unit();
  score.start_on_floor = floor.holds(upright(start));
  if (!score.start_on_floor)
    score.notes += fmt::format("  the start, at {}, is off the play floor\n",
                               place_text(start, entry.metres_per_unit()));
}

void score_labels(const Entry& entry, const Path& file, const Options& options, Score& score) {
  Run run = run_snag(entry, file, options);
  score.seconds = run.seconds;
  if (run.scene.status == Status::error) {
    score.refusal = run.scene.reason;
    score.notes += "  refused: " + score.refusal + "\n";
  }
  judge_start(entry, file, run.scene, score);
  if (run.coverage["floor"] > 0) {
    score.reached = run.coverage["reached"] / run.coverage["floor"];
    score.seen_from = run.coverage["seen_from"] / run.coverage["floor"];
  }
  for (const Report& report : reports_of(run.scene, entry.metres_per_unit())) {
    const Truth truth = entry.truth_of(report);
    const Finding& finding = report.finding;
    Truths& counts = finding.severity == Severity::error ? score.errors : score.warnings;
    ++counts[static_cast<size_t>(truth)];
    if (truth == Truth::real) continue;
    score.notes += fmt::format(
        "  {} {}: check = \"{}\", at = {}{}\n    {}\n",
        truth == Truth::unlabelled ? "unlabelled" : truth_names[static_cast<size_t>(truth)],
        name_of(finding.severity), report.check,
        place_text(report.position, entry.metres_per_unit()),
        finding.eye ? fmt::format(", seen from [{:.6g}]", fmt::join(*finding.eye, ", ")) : "",
        finding.message);
  }
}

/// `checks` are those that should find the faults in `copies`.
void score_copies(const Entry& entry, const Path& file, const std::vector<Copy>& copies,
                  const std::string& checks, const Options& options, Score& score) {
  const double scale = entry.metres_per_unit();
  const auto reports_on = [&](const Path& level) {
    return at_each_place(reports_of(run_snag(entry, level, options, checks).scene, scale), scale);
  };
  const auto before = reports_on(file);
  for (const Copy& copy : copies) {
    const Marking marking = mark(copy.faults, before, reports_on(copy.file));
    std::string notes;
    for (size_t i = 0; i < copy.faults.size(); ++i) {
      const Fault& fault = copy.faults[i];
      const Catch result = marking.marks[i].result;
      for (Catches* counts :
           {&score.catches, &score.by_kind[fault.kind], &score.by_setting[fault.setting]})
        ++(*counts)[static_cast<size_t>(result)];
      if (result != Catch::found) notes += "  " + describe(fault, marking.marks[i], scale);
    }
    score.extra += static_cast<int>(marking.extra.size());
    for (const Report& report : marking.extra) {
      const auto away_m = [&](const Fault& fault) { return fault.distance_m(report.position); };
      const Fault& nearest = *std::ranges::min_element(copy.faults, {}, away_m);
      notes += fmt::format("  extra {} {} at {}, {:.2f} m from what was {}\n    {}\n", report.check,
                           name_of(report.finding.severity), place_text(report.position, scale),
                           away_m(nearest), nearest.kind, report.finding.message);
    }
    if (!notes.empty()) score.notes += fmt::format(" in {}\n{}", copy.file.string(), notes);
  }
}

void score_plantings(const Entry& entry, const Path& file, const Options& options, Score& score) {
  if (file.extension() == ".map") return;  // It has no triangles to damage.
  const Path folder =
      options.planted / std::to_string(options.seed) / Path(entry.file).replace_extension();
  if (options.gaps)
    score_copies(entry, file, plant_once(entry, file, options.seed, folder),
                 entry.props.empty() ? "sky" : "sky,floating", options, score);
  const auto with_the_kit = [&](const Entry& own, const Path& level, uint64_t seed,
                                const Path& to) {
    std::vector<Furnishing> kit;
    for (const auto& [name, model] : {std::pair{"crate", "box_large"}, {"barrel", "barrel_large"}})
      kit.push_back(
          {name,
           import_level(options.levels / "kaykit-dungeon" / (model + std::string(".gltf.glb")), {})
               .parts.at(0)
               .mesh});
    return dress(own, level, kit, seed, to);
  };
  if (options.dressing)
    score_copies(entry, file,
                 plant_once(entry, file, options.seed, folder / "dressed", with_the_kit),
                 dressing_checks, options, score);
  if (!options.traps) return;
  for (const Copy& copy : plant_once(entry, file, options.seed, folder / "traps", lay_traps))
    score_copies(entry, with_only_a_start(copy.file), {copy}, movement_checks, options, score);
}

}  // namespace

Score score(const Entry& entry, const Options& options) {
  Score result;
  const Path file =
      (entry.is_in_a_project ? projects_folder().value_or("") : options.levels) / entry.file;
  if (options.labels) score_labels(entry, file, options, result);
  if (options.plantings && !entry.is_in_a_project) score_plantings(entry, file, options, result);
  return result;
}

}  // namespace snag::scorecard
