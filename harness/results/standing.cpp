#include "harness/results/standing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "harness/core/text.hpp"

namespace snag {
namespace {

/// Furniture that is moved about costs a few hundredths of the floor. A quarter is rooms.
constexpr double most_share_lost = 0.25;
/// In a small level, one wardrobe can cover a quarter.
constexpr double least_area_lost_m2 = 4;

Finding finding_about(const SceneResult& scene, const std::string& check, std::string message) {
  return {.id = fmt::format("{:010x}", stable_hash(check + " measured less") >> 24U),
          .message = std::move(message),
          .position = scene.start ? scene.start->position : Point(),
          .source = {scene.source}};
}

void fail_skip(const SceneResult& scene, CheckResult& check, const std::string& objection) {
  Finding finding =
      finding_about(scene, check.id,
                    fmt::format("{} was skipped ({}), but {}", check.id, check.reason, objection));
  finding.limit = 1;
  finding.unit = "samples";
  finding.of_a_skip = true;
  check.findings.push_back(finding);
  check.status = Status::fail;
}

/// Which stores object, and how each is brought up to date; empty if neither does.
std::string objectors(const std::optional<Standing>& reference,
                      const std::optional<Standing>& baseline,
                      const std::function<bool(const Standing&)>& objects) {
  std::vector<std::string> occasions;
  std::vector<std::string> commands;
  if (reference && objects(*reference)) {
    occasions.emplace_back("the scene was approved");
    commands.emplace_back("'snag approve'");
  }
  if (baseline && objects(*baseline)) {
    occasions.emplace_back("the baseline was taken");
    commands.emplace_back("'snag baseline'");
  }
  return occasions.empty() ? ""
                           : fmt::format("when {}; if that is meant, run {}", listed(occasions),
                                         listed(commands));
}

double most_lost_m2(double before_m2) {
  return std::max(most_share_lost * before_m2, least_area_lost_m2);
}

/// Holds one `measure` of the floor, of which `verb` is said. Returns whether too much was lost.
bool hold_coverage(const std::optional<Standing>& baseline, const FloorCoverage& now,
                   double FloorCoverage::*measure, const char* verb, SceneResult& scene) {
  const double now_m2 = now.*measure;
  double before_m2 = 0;
  const std::string when = objectors(scene.accepted, baseline, [&](const Standing& standing) {
    const double then_m2 = standing.coverage ? (*standing.coverage).*measure : 0;
    before_m2 = std::max(before_m2, then_m2);
    return then_m2 - now_m2 > most_lost_m2(then_m2);
  });
  if (when.empty()) return false;
  Finding finding = finding_about(scene, coverage_id,
                                  fmt::format("only {:.0f} m² of floor is {}, but {:.0f} m² was {}",
                                              now_m2, verb, before_m2, when));
  finding.measured = before_m2 - now_m2;
  finding.limit = most_lost_m2(before_m2);
  finding.unit = "m²";
  scene.checks.push_back({.id = coverage_id,
                          .status = Status::fail,
                          .samples = 1,
                          .sample_noun = "scene",
                          .findings = {finding}});
  return true;
}

}  // namespace

Standing standing_of(const SceneResult& scene, const std::optional<Standing>& earlier) {
  Standing standing = earlier.value_or(Standing());
  std::set<std::string> checks(standing.checks.begin(), standing.checks.end());
  for (const CheckResult& check : scene.checks) {
    if (check.was_skipped())
      checks.erase(check.id);
    else if (check.status != Status::error && check.id != coverage_id)
      checks.insert(check.id);
  }
  standing.checks.assign(checks.begin(), checks.end());
  if (scene.coverage) {
    standing.coverage = scene.coverage;
    standing.sealed = scene.sealed;
  }
  return standing;
}

void hold_to_required(const std::vector<std::string>& ids, SceneResult& scene) {
  for (CheckResult& check : scene.checks) {
    if (check.status == Status::skipped && std::ranges::count(ids, check.id) > 0)
      fail_skip(scene, check, "snag.toml requires it");
  }
}

void hold_to_standing(const std::optional<Standing>& baseline, SceneResult& scene) {
  for (CheckResult& check : scene.checks) {
    if (check.status != Status::skipped) continue;
    const std::string when = objectors(scene.accepted, baseline, [&](const Standing& standing) {
      return std::ranges::count(standing.checks, check.id) > 0;
    });
    if (!when.empty()) fail_skip(scene, check, "it ran " + when);
  }
  if (const auto now = scene.coverage;
      now && !hold_coverage(baseline, *now, &FloorCoverage::seen_from_m2, "looked from", scene))
    hold_coverage(baseline, *now, &FloorCoverage::reached_m2, "reached", scene);
}

}  // namespace snag
