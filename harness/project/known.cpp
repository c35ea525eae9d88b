#include "harness/project/known.hpp"

#include "harness/core/text.hpp"
#include "harness/results/json.hpp"
#include "harness/results/standing.hpp"

namespace snag {
namespace {

bool is_worse(const Finding& now, const Finding& known) {
  const auto grew = [](double value, double before) { return value > 1.1 * before + 1e-4; };
  const auto detail_grew = [&](const std::string& key) {
    if (!now.details.contains(key) || !known.details.contains(key)) return false;
    // However many places a finding stands for, one more is a new fault.
    return key == "places" ? now.details.at(key) > known.details.at(key)
                           : grew(now.details.at(key), known.details.at(key));
  };
  // Some findings are of too little, such as headroom, and some of too much.
  return (now.severity == Severity::error && known.severity == Severity::warning) ||
         (now.unit == known.unit &&
          grew(std::abs(now.measured - now.limit), std::abs(known.measured - now.limit))) ||
         std::ranges::any_of(size_keys, detail_grew);
}

bool has_outgrown(const Finding& finding, const Waiver& waiver) {
  return is_worse(finding, {.severity = waiver.only_warnings ? Severity::warning : Severity::error,
                            .measured = waiver.measured.value_or(finding.measured),
                            .unit = finding.unit,
                            .details = waiver.sizes});
}

/// The entry of a file that is gone, and that shares a finding with `scene`.
const SceneResult* entry_before_rename(const Results& baseline, const Path& root,
                                       const SceneResult& scene) {
  const auto has = [&](const Finding& known) {
    return std::ranges::any_of(scene.checks, [&](const CheckResult& check) {
      return std::ranges::find(check.findings, known.id, &Finding::id) != check.findings.end();
    });
  };
  for (const SceneResult& entry : baseline.scenes) {
    const bool shares = std::ranges::any_of(entry.checks, [&](const CheckResult& check) {
      return std::ranges::any_of(check.findings, has);
    });
    if (shares && !std::filesystem::exists(root / entry.source)) return &entry;
  }
  return nullptr;
}

}  // namespace

const Results& Baselines::read(const Path& file) {
  if (!read_.contains(file))
    read_[file] = std::filesystem::exists(file) ? results_from_json(read_file(file), file.string())
                                                : Results();
  return read_[file];
}

const SceneResult* Baselines::entry_at(const Home& home) {
  const auto& scenes = read(home.store).scenes;
  const auto entry = std::ranges::find(scenes, home.key, &SceneResult::name);
  return entry == scenes.end() ? nullptr : &*entry;
}

Home Baselines::home_of(const SceneFile& scene, const Config& config) {
  const auto homes = homes_for(scene, config, config.baseline, config.baseline.filename());
  for (const Home& home : homes) {
    if (entry_at(home) != nullptr) return home;
  }
  for (const Home& home : homes) {
    if (home.in_project && !read(home.store).scenes.empty()) return home;
  }
  return homes.front();
}

void put_in_baseline(Results& baseline, const std::string& key, const SceneResult& scene) {
  auto entry = std::ranges::lower_bound(baseline.scenes, key, {}, &SceneResult::name);
  if (entry == baseline.scenes.end() || entry->name != key)
    entry = baseline.scenes.insert(
        entry,
        {key, key.substr(0, key.size() - (scene.variant.empty() ? 0 : scene.variant.size() + 1))});
  for (const CheckResult& check : scene.checks) {
    if (check.status == Status::error || check.id == reference_id || check.id == coverage_id)
      continue;
    std::erase_if(entry->checks, [&](const CheckResult& old) { return old.id == check.id; });
    CheckResult kept{check.id};
    for (const Finding& f : check.findings) {
      if ((f.state == State::fresh || f.state == State::known) && !f.of_a_skip)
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
  entry->accepted = standing_of(scene, entry->accepted);
}

std::optional<Standing> Baselines::apply(const Home& home, const Config& config,
                                         SceneResult& scene) {
  const SceneResult* entry = entry_at(home);
  if (entry == nullptr) entry = entry_before_rename(read(home.store), home.root, scene);
  if (entry == nullptr) return std::nullopt;
  for (CheckResult& check : scene.checks) {
    const auto old = std::ranges::find(entry->checks, check.id, &CheckResult::id);
    if (old == entry->checks.end()) continue;
    std::vector<Finding> unused = old->findings;
    // Equal ids first, so that a new neighbour cannot take a known finding's place.
    for (const double near : {-1.0, 0.3 / config.import.metres_per_unit.value_or(1)}) {
      for (Finding& finding : check.findings) {
        const auto known = std::ranges::find_if(
            unused, [&](const Finding& other) { return is_same_finding(finding, other, near); });
        if (finding.state != State::fresh || finding.of_a_skip || known == unused.end()) continue;
        if (is_worse(finding, *known))
          finding.details["baseline"] = known->measured;
        else
          finding.state = State::known;
        unused.erase(known);
      }
    }
  }
  return entry->accepted;
}

void apply_waivers(const std::vector<Waiver>& waivers, const std::string& today,
                   SceneResult& scene) {
  for (const Waiver& waiver : waivers) {
    WaiverUse use{waiver.source, waiver.reason, false,
                  !waiver.expires.empty() && waiver.expires < today};
    use.unsized = !waiver.id.empty() && !waiver.measured;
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
        if (has_outgrown(finding, waiver)) {
          use.outgrown = true;
          continue;
        }
        finding.state = State::waived;
        finding.waiver = waiver.reason;
        use.used = true;
      }
    }
    if (its_check_ran) scene.waivers.push_back(use);
  }
}

}  // namespace snag
