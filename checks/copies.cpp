#include "checks/copies.hpp"

#include <set>

#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

Defect one_of(const std::vector<Copy>& copies, const Group& group) {
  double worst = 0;
  for (const size_t i : group) worst = std::max(worst, copies[i].defect.measured);
  // Copies tie in size, and often in each coordinate, but not along an odd direction.
  const auto rank = [&](size_t i) {
    const Defect& defect = copies[i].defect;
    return std::pair(defect.measured < 0.99 * worst,
                     glm::dot(defect.position, Vec3(1, 0.3719, 0.6173)));
  };
  Defect defect = copies[std::ranges::min(group, {}, rank)].defect;
  std::set<const Part*> named(defect.parts.begin(), defect.parts.end());
  for (const size_t i : group) {
    const Defect& copy = copies[i].defect;
    defect.places.push_back(copy.position);
    if (named.insert(copy.parts[0]).second) defect.parts.push_back(copy.parts[0]);
  }
  defect.details["places"] = static_cast<double>(group.size());
  defect.message += " (and " + counted(group.size() - 1, "more place") + " like it)";
  return defect;
}

}  // namespace

std::vector<Defect> gathered(const std::vector<Copy>& copies, size_t least) {
  std::map<std::pair<std::array<size_t, 3>, Severity>, std::multimap<double, size_t>> causes;
  for (size_t i = 0; i < copies.size(); ++i) {
    const Severity severity = copies[i].defect.severity;
    causes[{copies[i].cause, severity}].emplace(severity == Severity::error ? copies[i].size : 0,
                                                i);
  }
  Groups alike(copies.size());
  for (const auto& [cause, by_size] : causes) {
    auto first = by_size.begin();
    for (auto copy = first; copy != by_size.end(); ++copy) {
      if (copy->first > 1.05 * first->first) first = copy;
      alike.join(first->second, copy->second);
    }
  }
  std::vector<Defect> defects;
  for (const Group& group : alike.all()) {
    if (group.size() >= least) {
      defects.push_back(one_of(copies, group));
      continue;
    }
    for (const size_t i : group) defects.push_back(copies[i].defect);
  }
  return defects;
}

}  // namespace snag
