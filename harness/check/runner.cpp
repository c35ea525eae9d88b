#include "harness/check/runner.hpp"

#include <fmt/format.h>

#include <chrono>

#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr size_t most_parts_named = 12;

struct Run {
  const Check* check;
  CheckResult result;
  std::vector<Defect> defects;
  std::vector<std::vector<std::string>> also_seen_by;
  std::vector<Figure> figures;
  bool folded = false;   ///< Its folding has begun,
  bool settled = false;  ///< and has ended.
};

/// To six significant digits, which is more than any check resolves.
double tidy(double value) { return std::stod(fmt::format("{:.6g}", value)); }

Run run_one(const Survey& survey, const ConfiguredCheck& configured, const RunContext& context) {
  const Check& check = *configured.check;
  Run run{&check, {.id = check.id, .sample_noun = check.sample_noun}};
  const auto began = std::chrono::steady_clock::now();
  try {
    if (!configured.failure.empty()) throw std::runtime_error("it " + configured.failure);
    Outcome outcome = check.run != nullptr
                          ? check.run(survey, configured.settings)
                          : check.run_in_context(survey, configured.settings, context);
    run.result.samples = outcome.samples;
    run.result.measurements = std::move(outcome.measurements);
    run.defects = std::move(outcome.defects);
    run.figures = std::move(outcome.figures);
    if (outcome.samples == 0 && run.defects.empty()) {
      run.result.status = Status::skipped;
      run.result.reason =
          outcome.skip_reason.empty() ? "found nothing to measure" : outcome.skip_reason;
    }
  } catch (const Skip& skip) {
    run.result.status = Status::skipped;
    run.result.reason = skip.what();
  } catch (const std::exception& error) {
    run.result.status = Status::error;
    run.result.reason = error.what();
  }
  run.result.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  for (Defect& defect : run.defects) defect.bounds.add(defect.position);
  run.also_seen_by.resize(run.defects.size());
  return run;
}

bool is_same_defect(const Defect& lesser, const Defect& greater) {
  if (lesser.severity == Severity::error && greater.severity == Severity::warning) return false;
  if (!lesser.cause.empty() && lesser.cause == greater.cause) return true;
  // A mesh that is wholly inside out accounts for the holes in it. No other hollow does.
  if (lesser.details.contains("flipped")) return false;
  if (lesser.extent && greater.zoom && !greater.extent)
    return greater.details.contains("flipped") && !lesser.parts.empty() &&
           std::ranges::count(greater.parts, lesser.parts[0]) > 0 &&
           (lesser.parts[0]->role == Role::prop ||
            greater.bounds.grown(0.35).contains(lesser.position));
  if (lesser.details.contains("places") && lesser.details.at("places") > 1) return false;
  // A piece of furniture is at fault as a whole; a wall, only in one place.
  const bool same_part =
      !lesser.parts.empty() && !greater.parts.empty() && lesser.parts[0] == greater.parts[0];
  // One mesh may hold several props.
  const bool same_prop = same_part && lesser.bounds.grown(0.35).overlaps(greater.bounds) &&
                         (lesser.parts[0]->role == Role::prop || (greater.zoom && !greater.extent));
  const bool about_props =
      std::ranges::any_of(std::array{&lesser, &greater}, [](const Defect* defect) {
        return !defect->parts.empty() && defect->parts[0]->role == Role::prop;
      });
  if (about_props && !greater.extent) return same_prop;
  if (greater.zoom) return same_prop;  // A hairline gap accounts for nothing else.
  return greater.bounds.grown(0.35).contains(lesser.position);
}

/// Folds the defects of one run into those of the checks that it yields to. Those are folded first,
/// so that nothing yields to a defect that is not itself reported.
void fold_shared_defects(Run& run, std::vector<Run>& runs) {
  if (std::exchange(run.folded, true)) return;
  for (Run& other : runs) {
    if (std::ranges::count(run.check->yields_to, other.check->id) == 0) continue;
    fold_shared_defects(other, runs);

    for (size_t i = run.defects.size(); i-- > 0;) {
      const auto same = std::ranges::find_if(other.defects, [&](const Defect& defect) {
        // If it yields to this one in turn, only its errors are sure to stand.
        return (other.settled || defect.severity == Severity::error) &&
               is_same_defect(run.defects[i], defect);
      });
      if (same == other.defects.end()) continue;
      auto& seen_by = other.also_seen_by[same - other.defects.begin()];
      if (std::ranges::count(seen_by, run.check->id) == 0) seen_by.push_back(run.check->id);
      run.defects.erase(run.defects.begin() + static_cast<std::ptrdiff_t>(i));
      run.also_seen_by.erase(run.also_seen_by.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  run.settled = true;
}

Finding finding_of(const Level& level, const Defect& defect) {
  Finding finding{.severity = defect.severity,
                  .message = defect.message,
                  .position = file_point(level, defect.position),
                  .parts = defect.part_names,
                  .measured = tidy(defect.measured),
                  .limit = defect.limit,
                  .unit = defect.unit,
                  .source = defect.source.value_or(defect.parts.empty() ? Source{level.file}
                                                                        : defect.parts[0]->source)};
  for (const Part* part : defect.parts) {
    if (finding.parts.size() < most_parts_named) finding.parts.push_back(part->name);
  }
  finding.parts.resize(std::min(finding.parts.size(), most_parts_named));
  if (defect.eye) {
    const Vec3 eye = level.space.to_file(*defect.eye);
    finding.eye = {eye.x, eye.y, eye.z};
  }
  for (const Vec3& point : defect.route) finding.route.push_back(file_point(level, point));
  for (const auto& [key, value] : defect.details) finding.details[key] = tidy(value);
  for (const Vec3& place : defect.places) finding.places.push_back(file_point(level, place));
  return finding;
}

/// An id comes from the check and the place alone, so it survives renames and edits elsewhere.
void assign_ids(const Level& level, const std::vector<Defect>& defects, CheckResult& result) {
  constexpr double cell_m = 0.5;
  std::map<std::string, int> uses;
  for (size_t i = 0; i < result.findings.size(); ++i) {
    Finding& finding = result.findings[i];
    std::string key = result.id + (i < defects.size() ? defects[i].identity : "");
    // The odd offset keeps the round numbers that levels are built on away from cell boundaries.
    for (const double coordinate : finding.position)
      key += fmt::format(" {}",
                         std::floor(coordinate * level.space.metres_per_unit / cell_m + 0.4137));
    finding.id = fmt::format("{:010x}", stable_hash(fmt::format("{} {}", key, uses[key]++)) >> 24U);
  }
}

bool fulfils(const Finding& finding, const Expectation& expected) {
  const auto is_part = [&](const std::string& name) { return matches(*expected.part, name); };
  return finding.state == State::fresh &&
         (!expected.part || std::ranges::any_of(finding.parts, is_part)) &&
         (!expected.says || finding.message.find(*expected.says) != std::string::npos) &&
         (!expected.measured || std::abs(finding.measured - *expected.measured) <= expected.within);
}

void hold_to_expectations(const Level& level, CheckResult& result) {
  std::vector<Finding> absent;
  for (const Expectation& expected : level.expectations) {
    if (expected.check != result.id || result.status == Status::error) continue;
    int found = 0;
    for (Finding& finding : result.findings) {
      if (found == expected.count || !fulfils(finding, expected)) continue;
      finding.state = State::expected;
      ++found;
    }
    if (found < expected.count)
      absent.push_back({.message = fmt::format("expected {} like this, but {} appeared",
                                               counted(expected.count, "finding"), found),
                        .measured = static_cast<double>(found),
                        .limit = static_cast<double>(expected.count),
                        .unit = "findings",
                        .source = expected.source});
  }
  result.findings.insert(result.findings.end(), absent.begin(), absent.end());
}

}  // namespace

void settle_status(SceneResult& scene) {
  if (scene.status == Status::fail) scene.status = Status::pass;
  for (CheckResult& check : scene.checks) {
    if (check.status == Status::fail)
      check.status = check.was_skipped() ? Status::skipped : Status::pass;
    if (std::ranges::none_of(check.findings, &Finding::fails)) continue;
    check.status = Status::fail;
    if (scene.status != Status::error) scene.status = Status::fail;
    if (!check.was_skipped()) check.reason.clear();
  }
  const auto broken = std::ranges::find(scene.checks, Status::error, &CheckResult::status);
  if (broken != scene.checks.end()) {
    scene.status = Status::error;
    scene.reason =
        fmt::format("{}: {} could not run: {}", scene.source, broken->id, broken->reason);
  } else if (std::ranges::all_of(scene.checks, &CheckResult::was_skipped)) {
    scene.status = Status::error;
    scene.reason = scene.source + ": nothing could be measured";
    if (scene.checks.size() == 1) scene.reason += ": " + scene.checks[0].reason;
  }
}

Point file_point(const Level& level, const Vec3& point) {
  const double steps = std::pow(10, 4 + std::ceil(std::log10(level.space.metres_per_unit)));
  const Vec3 rounded = glm::round(level.space.to_file(point) * steps) / steps + 0.0;
  return {rounded.x, rounded.y, rounded.z};
}

Census take_census(const Level& level) {
  Census census{.triangles = level.drawn_triangles(),
                .cameras = level.cameras.size(),
                .lights = level.lights.size(),
                .warnings = level.warnings};
  std::vector<bool> used(level.materials.size());
  for (const Part& part : level.parts) {
    Census::Count& count = census.roles[name_of(part.role)];
    ++count.parts;
    count.declared += part.basis == Basis::declared ? 1 : 0;
    count.guessed += part.basis == Basis::guessed ? 1 : 0;
    count.owned += part.owner ? 1 : 0;
    count.triangles += part.mesh.size();
    if (part.collides()) census.collision_triangles += part.mesh.size();
    if (!part.drawn()) continue;
    for (const MaterialId material : part.mesh.materials) used[material] = true;
  }
  census.materials = std::count(used.begin(), used.end(), true);
  if (level.start) census.roles[name_of(Role::start)].parts = 1;
  if (const Box box = level.drawn_bounds(); !box.empty()) {
    census.bounds = {file_point(level, box.min), file_point(level, box.max)};
    auto& [low, high] = *census.bounds;
    if (low[1] > high[1]) std::swap(low[1], high[1]);  // Z up turns this axis round.
  }
  for (const Omission& omission : level.omissions)
    census.left_out.push_back({omission.what, omission.why, omission.count});
  if (level.wrong_units) census.warnings.push_back(*level.wrong_units);
  return census;
}

Verdict run_checks(const Survey& survey, const std::vector<ConfiguredCheck>& checks,
                   const std::function<void(const std::string&)>& starting,
                   const RunContext& context) {
  const Level& level = survey.level();
  std::vector<Run> runs;
  runs.reserve(checks.size());
  for (const ConfiguredCheck& check : checks) {
    if (starting) starting(check.check->id);
    runs.push_back(run_one(survey, check, context));
  }
  for (Run& run : runs) fold_shared_defects(run, runs);

  Verdict verdict{{.source = level.file}};
  for (Run& run : runs) {
    for (size_t i = 0; i < run.defects.size(); ++i) {
      run.result.findings.push_back(finding_of(level, run.defects[i]));
      run.result.findings.back().also_seen_by = run.also_seen_by[i];
    }
    hold_to_expectations(level, run.result);
    assign_ids(level, run.defects, run.result);
    verdict.evidence.push_back({std::move(run.defects), std::move(run.figures)});
    verdict.result.checks.push_back(std::move(run.result));
  }
  settle_status(verdict.result);
  return verdict;
}

}  // namespace snag
