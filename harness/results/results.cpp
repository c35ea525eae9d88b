#include "harness/results/results.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

namespace snag {
namespace {

TrendPoint totals_of(const Results& results) {
  TrendPoint point{results.date};
  for (const SceneResult& scene : results.scenes) {
    for (const CheckResult& check : scene.checks) {
      point.findings += std::ranges::count_if(
          check.findings, [](const Finding& finding) { return finding.state != State::expected; });
      for (const Measurement& measurement : check.measurements)
        point.shader_operations +=
            measurement.name == extra_operations_name ? measurement.value : 0;
    }
  }
  return point;
}

/// Returns those of the `earlier` findings that `check` no longer has.
std::vector<Finding> mark_introduced(CheckResult& check, std::vector<Finding> earlier) {
  std::vector<Finding*> unmatched;
  for (Finding& finding : check.findings) unmatched.push_back(&finding);
  // Equal ids first, so that a new neighbour cannot take an old finding's place. Two changes in one
  // place are not the same change.
  for (const double near : {-1.0, check.id == reference_id ? -1.0 : 0.3}) {
    std::erase_if(unmatched, [&](Finding* finding) {
      const auto same = std::ranges::find_if(
          earlier, [&](const Finding& other) { return is_same_finding(*finding, other, near); });
      const bool is_matched = same != earlier.end();
      finding->introduced = !is_matched || (finding->severity == Severity::error &&
                                            same->severity == Severity::warning);
      if (is_matched) earlier.erase(same);
      return is_matched;
    });
  }
  return earlier;
}

}  // namespace

const char* name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

const char* name_of(State state) {
  return std::array{"new", "known", "waived", "expected"}[static_cast<size_t>(state)];
}

const char* name_of(Status status) {
  return std::array{"pass", "fail", "skipped", "error"}[static_cast<size_t>(status)];
}

bool CheckResult::was_skipped() const {
  return status == Status::skipped || std::ranges::any_of(findings, &Finding::of_a_skip);
}

int Results::exit_status() const {
  const auto any = [&](Status status) {
    return std::ranges::any_of(scenes,
                               [&](const SceneResult& scene) { return scene.status == status; });
  };
  if (any(Status::error)) return 2;
  return any(Status::fail) ? 1 : 0;
}

bool is_same_finding(const Finding& a, const Finding& b, double near) {
  return a.id == b.id || std::hypot(a.position[0] - b.position[0], a.position[1] - b.position[1],
                                    a.position[2] - b.position[2]) <= near;
}

void hold_against(Results& results, const Results& earlier) {
  constexpr size_t most_points = 60;
  results.fixed.clear();
  std::map<std::pair<std::string, std::string>, const CheckResult*> before;
  std::set<std::string> unchecked;
  for (const SceneResult& scene : earlier.scenes) {
    if (scene.status == Status::error) unchecked.insert(scene.name);
    for (const CheckResult& check : scene.checks) before[{scene.name, check.id}] = &check;
  }
  for (SceneResult& scene : results.scenes) {
    scene.newly_unchecked = scene.status == Status::error && !unchecked.contains(scene.name);
    for (CheckResult& check : scene.checks) {
      const auto old = before.find({scene.name, check.id});
      const auto gone = mark_introduced(
          check, old == before.end() ? std::vector<Finding>() : old->second->findings);
      // What was not looked for is not fixed.
      if (check.status == Status::error || check.was_skipped()) continue;
      for (const Finding& finding : gone)
        results.fixed.push_back({scene.name, check.id, finding.message, finding.position});
    }
  }
  results.trend = earlier.trend.empty() ? std::vector{totals_of(earlier)} : earlier.trend;
  if (results.trend.size() == most_points) results.trend.erase(results.trend.begin());
  results.trend.push_back(totals_of(results));
}

std::string likeness(const std::string& check, const Finding& finding) {
  std::string message = finding.message.substr(0, finding.message.find(';'));
  for (const std::string& part : finding.parts) {
    if (const size_t at = message.find(part); at != std::string::npos)
      message.replace(at, part.size(), "…");
  }
  static const std::regex list(R"(…(, …)*( and (…|\d+ more))?)");
  static const std::regex number(R"(-?\d[\d.e+]*( mm\b| m²| m\b)?)");
  return check + ": " +
         std::regex_replace(std::regex_replace(message.substr(0, 1000), list, "…"), number, "…");
}

}  // namespace snag
