#include "reports/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace snag {
namespace {

std::string short_number(double value) {
  return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

/// "2 parts", "1 part", "1 ms".
std::string with_unit(const std::string& number, std::string unit) {
  if (number == "1" && unit.size() > 3 && unit.ends_with('s')) unit.pop_back();
  return unit.empty() ? number : number + " " + unit;
}

}  // namespace

std::string point_text(const Point& point) {
  return fmt::format("({:.7g}, {:.7g}, {:.7g})", point[0], point[1], point[2]);
}

std::string measure_text(const Finding& finding) {
  // As many digits as tell the two apart.
  int digits = 4;
  const auto text = [&](double value) {
    return with_unit(fmt::format("{:.{}g}", value, digits), finding.unit);
  };
  while (digits < 9 && finding.measured != finding.limit &&
         text(finding.measured) == text(finding.limit))
    ++digits;
  std::string whole =
      fmt::format("measured {}, limit {}", text(finding.measured), text(finding.limit));
  if (const auto least = finding.details.find("fails_from"); least != finding.details.end())
    return fmt::format("{} (it cannot be read exactly, so {} fails)", whole, text(least->second));
  if (finding.limit != 0 && text(finding.measured) == text(finding.limit))
    whole += " (reaching the limit fails)";
  return whole;
}

std::string value_text(const Measurement& measurement) {
  std::string text = with_unit(short_number(measurement.value), measurement.unit);
  if (const auto& interval = measurement.interval)
    text += fmt::format(" ({} to {})", short_number((*interval)[0]), short_number((*interval)[1]));
  return text;
}

std::string budget_text(const Measurement& measurement) {
  return measurement.budget ? with_unit(short_number(*measurement.budget), measurement.unit) : "";
}

bool is_difference(const Results& results, const CheckResult& check) {
  return results.sides && check.id == reference_id;
}

std::string samples_text(const CheckResult& check) {
  return check.reason.empty() ? counted(check.samples, check.sample_noun) : check.reason;
}

std::string coverage_text(const SceneResult& scene) {
  if (!scene.coverage || scene.coverage->floor_m2 == 0) return "";
  return fmt::format("looked from {:.0f} of {:.0f} m² of floor", scene.coverage->seen_from_m2,
                     scene.coverage->floor_m2);
}

std::string totals_text(const Results& results) {
  const auto scenes = [&](Status status) {
    return std::ranges::count(results.scenes, status, &SceneResult::status);
  };
  std::string text =
      fmt::format("{}: {} passed, {} failed", counted(results.scenes.size(), "scene"),
                  scenes(Status::pass), scenes(Status::fail));
  if (scenes(Status::error) > 0)
    text += fmt::format(", {} could not be checked", scenes(Status::error));
  std::map<std::string, uint64_t> counts;
  int64_t introduced = 0;
  for (const SceneResult& scene : results.scenes) {
    for (const CheckResult& check : scene.checks) {
      introduced += std::ranges::count_if(check.findings, &Finding::introduced);
      for (const Finding& finding : check.findings)
        ++counts[is_difference(results, check) ? "change"
                 : finding.state == State::fresh
                     ? name_of(finding.severity)
                     : name_of(finding.state) + std::string(" finding")];
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [noun, count] : counts) parts.push_back(counted(count, noun));
  if (!results.trend.empty())
    parts.push_back(fmt::format("{} introduced, {} fixed", introduced, results.fixed.size()));
  if (const auto lost = std::ranges::count_if(results.scenes, &SceneResult::newly_unchecked);
      lost > 0)
    parts.push_back(counted(lost, "scene") + " newly unchecked");
  return parts.empty() ? text : fmt::format("{}; {}", text, fmt::join(parts, ", "));
}

std::vector<std::string> waiver_notes(const Results& results) {
  std::map<std::string, WaiverUse> waivers;
  for (const SceneResult& scene : results.scenes) {
    for (const WaiverUse& use : scene.waivers) {
      WaiverUse& all = waivers.try_emplace(use.source.text(), use).first->second;
      all.used |= use.used;
      all.outgrown |= use.outgrown;
    }
  }
  std::vector<std::string> notes;
  for (const auto& [place, waiver] : waivers) {
    const char* fault = nullptr;
    if (waiver.expired)
      fault = "has expired";
    else if (waiver.outgrown)
      fault = "was for a lesser finding than there is now";
    else if (waiver.used && waiver.unsized)
      fault = "holds at any size; run 'snag waive' again to hold it to today's";
    else if (!waiver.used && !results.shard)  // Another shard may hold the finding.
      fault = "is stale: it matched no finding in this run";
    if (fault != nullptr)
      notes.push_back(fmt::format("{}: the waiver \"{}\" {}", place, waiver.reason, fault));
  }
  return notes;
}

std::vector<std::pair<std::string, std::vector<const SceneResult*>>> like_findings(
    const Results& results) {
  std::map<std::string, std::vector<const SceneResult*>> groups;
  for (const SceneResult& scene : results.scenes) {
    for (const CheckResult& check : scene.checks) {
      for (const Finding& finding : check.findings) {
        if (finding.state != State::fresh) continue;
        auto& scenes = groups[likeness(check.id, finding)];
        if (scenes.empty() || scenes.back() != &scene) scenes.push_back(&scene);
      }
    }
  }
  std::vector<std::pair<std::string, std::vector<const SceneResult*>>> sorted(groups.begin(),
                                                                              groups.end());
  std::ranges::stable_sort(sorted, std::greater{},
                           [](const auto& group) { return group.second.size(); });
  return sorted;
}

}  // namespace snag
