#include "harness/scorecard/fault.hpp"

#include <fmt/format.h>

namespace snag::scorecard {
namespace {

std::optional<double> measure_of(const Finding& finding, const std::string& key) {
  if (key == "measured") return finding.measured;
  const auto found = finding.details.find(key);
  return found == finding.details.end() ? std::nullopt : std::optional(found->second);
}

Catch catch_of(const Fault& fault, const Report& report) {
  if (report.check != fault.check || fault.distance_m(report.position) > place_slack_m)
    return Catch::missed;
  if (report.finding.severity != Severity::error) return Catch::only_warned;
  const auto is_right = [&](const Size& size) {
    const auto value = measure_of(report.finding, size.key);
    return value && *value >= size.least / size_factor && *value <= size.most * size_factor;
  };
  return std::ranges::all_of(fault.sizes, is_right) ? Catch::found : Catch::wrong_size;
}

/// Each earlier finding accounts for one later one: the nearest like it, if that has hardly moved.
void drop_old(const std::vector<Report>& before, std::vector<Report>& after) {
  for (const Report& old : before) {
    const auto away_m = [&](const Report& report) {
      return report.check == old.check && report.finding.severity == old.finding.severity
                 ? glm::distance(report.position, old.position)
                 : infinity;
    };
    const auto same = std::ranges::min_element(after, {}, away_m);
    if (same != after.end() && away_m(*same) <= place_slack_m) after.erase(same);
  }
}

}  // namespace

double Fault::distance_m(const Vec3& point) const {
  double least_m =
      box.empty() ? infinity : glm::distance(point, glm::clamp(point, box.min, box.max));
  for (const Triangle& face : faces)
    least_m = std::min(least_m, glm::distance(point, face.closest_to(point)));
  return least_m;
}

std::pair<double, double> width_and_length(const std::vector<Vec3>& points, const Vec3& normal) {
  constexpr int turns = 180;
  const Vec3 across = perpendicular(normal);
  double width_m = infinity;
  double length_m = 0;
  for (int turn = 0; turn < turns; ++turn) {
    const Vec2 way = heading(pi * turn / turns);
    const auto along = [axis = across * way.x + glm::cross(normal, across) * way.y](
                           const Vec3& point) { return glm::dot(point, axis); };
    const auto [low, high] = std::ranges::minmax(points, {}, along);
    width_m = std::min(width_m, along(high) - along(low));
    length_m = std::max(length_m, along(high) - along(low));
  }
  return {width_m, length_m};
}

std::vector<Report> reports_of(const SceneResult& scene, double metres_per_unit) {
  std::vector<Report> reports;
  for (const CheckResult& check : scene.checks) {
    for (const Finding& finding : check.findings) {
      const auto& [x, y, z] = finding.position;
      reports.push_back({check.id, Vec3(x, y, z) * metres_per_unit, finding});
    }
  }
  return reports;
}

std::vector<Report> at_each_place(const std::vector<Report>& reports, double metres_per_unit) {
  std::vector<Report> all;
  for (const Report& report : reports) {
    if (report.finding.places.empty()) all.push_back(report);
    for (const auto& [x, y, z] : report.finding.places)
      all.push_back({report.check, Vec3(x, y, z) * metres_per_unit, report.finding});
  }
  return all;
}

Marking mark(const std::vector<Fault>& faults, const std::vector<Report>& before,
             std::vector<Report> after) {
  drop_old(before, after);
  Marking marking{.extra = after};
  for (const Fault& fault : faults) {
    const auto rank = [&](const Report& report) {
      return std::pair(catch_of(fault, report), fault.distance_m(report.position));
    };
    Marking::Mark& own = marking.marks.emplace_back();
    const auto best = std::ranges::min_element(marking.extra, {}, rank);
    if (best != marking.extra.end() && catch_of(fault, *best) != Catch::missed) {
      own = {catch_of(fault, *best), *best};
      marking.extra.erase(best);
    } else if (!after.empty()) {
      own.report = std::ranges::min(after, {}, rank);
    }
  }
  return marking;
}

std::string place_text(const Vec3& point, double metres_per_unit) {
  const Vec3 place = glm::round(point / metres_per_unit * 1e3) / 1e3 + 0.0;
  return fmt::format("[{}, {}, {}]", place.x, place.y, place.z);
}

std::string describe(const Fault& fault, const Marking::Mark& mark, double metres_per_unit) {
  const auto at = [&](const Vec3& point) { return place_text(point, metres_per_unit); };
  std::string text = fmt::format("{}: {}, {} ({}), at {}, seen from {}\n   ",
                                 catch_names[static_cast<size_t>(mark.result)], fault.kind,
                                 fault.setting, fault.part, at(fault.seen), at(fault.eye));
  for (const Size& size : fault.sizes)
    text += fmt::format(" {} {:.3g} to {:.3g};", size.key, size.least, size.most);
  if (fault.faces.size() == 1)
    text += fmt::format(" corners {} {} {}", at(fault.faces[0][0]), at(fault.faces[0][1]),
                        at(fault.faces[0][2]));
  if (!mark.report) return text + "\n    no new finding\n";
  const Report& report = *mark.report;
  return text + fmt::format("\n    {:.2f} m away, at {}: {} {}: {}\n",
                            fault.distance_m(report.position), at(report.position), report.check,
                            name_of(report.finding.severity), report.finding.message);
}

}  // namespace snag::scorecard
