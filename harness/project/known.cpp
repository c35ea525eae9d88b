#include "harness/project/known.hpp"

#include "harness/core/text.hpp"
#include "harness/results/json.hpp"

namespace snag {
namespace {

bool is_worse(const Finding& now, const Finding& known) {
  const auto grew = [](double value, double before) { return value > 1.1 * before + 1e-4; };
  const auto detail_grew = [&](const char* key) {
    return now.details.contains(key) && known.details.contains(key) &&
           grew(now.details.at(key), known.details.at(key));
  };
  // Some findings are of too little, such as headroom, and some of too much.
  return (now.severity == Severity::error && known.severity == Severity::warning) ||
         (now.unit == known.unit &&
          grew(std::abs(now.measured - now.limit), std::abs(known.measured - now.limit))) ||
         detail_grew("length") || detail_grew("area");
}

/// A scene's own entry or, if its file was renamed, the entry of a file that is gone and that
/// shares a finding with it.
const SceneResult* entry_for(const Results& baseline, const Config& config, const std::string& key,
                             const SceneResult& scene) {
  const auto own = std::ranges::find(baseline.scenes, key, &SceneResult::name);
  if (own != baseline.scenes.end()) return &*own;
  const auto has = [&](const Finding& known) {
    return std::ranges::any_of(scene.checks, [&](const CheckResult& check) {
      return std::ranges::find(check.findings, known.id, &Finding::id) != check.findings.end();
    });
  };
  for (const SceneResult& entry : baseline.scenes) {
    const bool shares = std::ranges::any_of(entry.checks, [&](const CheckResult& check) {
      return std::ranges::any_of(check.findings, has);
    });
    if (shares && !std::filesystem::exists(config.root / entry.source)) return &entry;
  }
  return nullptr;
}

}  // namespace

Results read_baseline(const Path& file) {
  return std::filesystem::exists(file) ? results_from_json(read_file(file), file.string())
                                       : Results();
}

void put_in_baseline(Results& baseline, const std::string& key, const SceneResult& scene) {
  auto entry = std::ranges::lower_bound(baseline.scenes, key, {}, &SceneResult::name);
  if (entry == baseline.scenes.end() || entry->name != key)
    entry = baseline.scenes.insert(
        entry,
        {key, key.substr(0, key.size() - (scene.variant.empty() ? 0 : scene.variant.size() + 1))});
  for (const CheckResult& check : scene.checks) {
    if (check.status == Status::error || check.id == "reference") continue;
    std::erase_if(entry->checks, [&](const CheckResult& old) { return old.id == check.id; });
    CheckResult kept{check.id};
    for (const Finding& f : check.findings) {
      if (f.state == State::fresh || f.state == State::known)
        kept.findings.push_back({f.id,
                                 f.severity,
                                 State::known,
                                 f.message,
                                 f.position,
                                 f.parts,
                                 f.measured,
                                 f.limit,
                                 f.unit,
                                 {entry->source},
                                 {},
                                 f.details});
    }
    if (!kept.findings.empty()) entry->checks.push_back(kept);
  }
  std::ranges::sort(entry->checks, {}, &CheckResult::id);
  if (entry->checks.empty()) baseline.scenes.erase(entry);
}

void apply_baseline(const Results& baseline, const Config& config, const std::string& key,
                    SceneResult& scene) {
  const SceneResult* entry = entry_for(baseline, config, key, scene);
  if (entry == nullptr) return;
  for (CheckResult& check : scene.checks) {
    const auto old = std::ranges::find(entry->checks, check.id, &CheckResult::id);
    if (old == entry->checks.end()) continue;
    std::vector<Finding> unused = old->findings;
    // Equal ids first, so that a new neighbour cannot take a known finding's place.
    for (const double near : {-1.0, 0.3 / config.import.metres_per_unit.value_or(1)}) {
      for (Finding& finding : check.findings) {
        const auto known = std::ranges::find_if(
            unused, [&](const Finding& other) { return is_same_finding(finding, other, near); });
        if (finding.state != State::fresh || known == unused.end()) continue;
        if (is_worse(finding, *known))
          finding.details["baseline"] = known->measured;
        else
          finding.state = State::known;
        unused.erase(known);
      }
    }
  }
}

void apply_waivers(const std::vector<Waiver>& waivers, const std::string& today,
                   SceneResult& scene) {
  for (const Waiver& waiver : waivers) {
    WaiverUse use{waiver.source, waiver.reason, false,
                  !waiver.expires.empty() && waiver.expires < today};
    bool its_check_ran = false;
    for (CheckResult& check : scene.checks) {
      if (!waiver.check.empty() && waiver.check != check.id) continue;
      its_check_ran = true;
      for (Finding& finding : check.findings) {
        const auto is_part = [&](const std::string& name) { return matches(waiver.part, name); };
        if (use.expired || finding.state == State::expected ||
            (!waiver.id.empty() && waiver.id != finding.id) ||
            (!waiver.part.empty() && std::ranges::none_of(finding.parts, is_part)))
          continue;
        finding.state = State::waived;
        finding.waiver = waiver.reason;
        use.used = true;
      }
    }
    if (its_check_ran) scene.waivers.push_back(use);
  }
}

}  // namespace snag
