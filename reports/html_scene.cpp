#include "reports/html_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/commands.hpp"
#include "reports/phrases.hpp"

namespace snag::html {
namespace {

using Lists = std::map<std::string, List>;

/// Paths may come from a downloaded run, so they are never allowed to be URLs.
Data path(const std::string& value) { return text(value.empty() ? "" : "./" + value); }

std::string pin_style(const Pin& pin) {
  return fmt::format("left:{:.2f}%;top:{:.2f}%", 100 * pin.x, 100 * pin.y);
}

std::string name_hash(const SceneResult& scene) {
  return fmt::format("{:010x}", stable_hash(scene.name) >> 24U);
}

Object picture_data(const Results& results, const Picture& picture) {
  const auto& sides = results.sides;
  return {{"path", path(picture.path)},
          {"before", path(picture.before)},
          {"after", path(picture.after)},
          {"before_name", text(sides ? "before: " + sides->before : "before: the reference")},
          {"after_name", text(sides ? "after: " + sides->after : "after: this run")},
          {"caption", text(picture.caption)}};
}

/// A label and the command that accepts just this finding; nothing, where none would.
std::pair<std::string, std::string> acceptance(const Results& results, const SceneResult& scene,
                                               const CheckResult& check, const Finding& finding) {
  if (finding.state != State::fresh || is_difference(results, check) ||
      (results.sides && results.sides->after_is_a_revision))
    return {};
  if (check.id != reference_id || scene.snapshot.empty() || finding.of_a_skip)
    return {"Waive", waive_command(results, scene, finding)};
  return {check.findings.size() > 1 ? "Approve just this" : "Approve",
          approve_command(results, scene, finding)};
}

Object finding_data(const Results& results, const SceneResult& scene, const CheckResult& check,
                    const Finding& finding, size_t number) {
  std::string facts = "at " + point_text(finding.position);
  if (check.id != reference_id) facts += " · " + measure_text(finding);
  if (!finding.also_seen_by.empty()) facts += " · also seen by " + listed(finding.also_seen_by);
  if (finding.details.contains("baseline")) facts += " · worse than in the baseline";
  const auto [label, accept] = acceptance(results, scene, check, finding);
  const std::string state = finding.state == State::fresh ? "open" : name_of(finding.state);
  return {{"anchor", text(anchor_of(scene, finding))},
          {"id", text(finding.id)},
          {"number", std::to_string(number)},
          {"check", text(check.id)},
          {"severity", is_difference(results, check) ? "change" : name_of(finding.severity)},
          {"state", state + (finding.introduced ? " new" : "")},
          {"tone", tone_of(results, check, finding)},
          {"introduced", finding.introduced},
          {"message", text(finding.message)},
          {"place", text(finding.source.text() +
                         (finding.source.node.empty() ? "" : " " + finding.source.node))},
          {"facts", text(facts + " · id " + finding.id)},
          {"position", fmt::format("{}", fmt::join(finding.position, ", "))},
          {"parts", text(listed(finding.parts))},
          {"waiver", text(finding.waiver)},
          {"picture", path(finding.picture)},
          {"change", finding.change ? Data(picture_data(results, *finding.change)) : Data(false)},
          {"accept", text(accept)},
          {"accept_label", label}};
}

List census_rows(const SceneResult& scene) {
  List rows;
  const auto add = [&](const std::string& name, const std::string& value) {
    rows.emplace_back(Object{{"key", text(name)}, {"value", text(value)}});
  };
  if (const auto& census = scene.census) {
    add("drawn", counted(census->triangles, "triangle"));
    add("collides", counted(census->collision_triangles, "triangle"));
    for (const auto& [role, count] : census->roles) add(role, counted(count.parts, "part"));
    for (const Census::LeftOut& item : census->left_out)
      add("left out", fmt::format("{} ({}): {}", item.what, item.count, item.why));
  }
  if (const auto& start = scene.start)
    add(start->chosen ? "start, chosen" : "start",
        fmt::format("{}, reaching {:.0f} m²", point_text(start->position), start->floor_m2));
  if (const auto& coverage = scene.coverage)
    add("floor", fmt::format("{:.0f} m², of which {:.0f} m² is reached and {:.0f} m² looked from",
                             coverage->floor_m2, coverage->reached_m2, coverage->seen_from_m2));
  if (scene.sealed) add("sealed", "all sky is a fault");
  if (!scene.renderer.empty()) add("renderer", scene.renderer);
  return rows;
}

/// A table for each subject.
void add_measurements(const CheckResult& check, Lists& lists) {
  std::map<std::string, List> rows;
  for (const Measurement& item : check.measurements) {
    if (item.subject.empty()) continue;
    rows[item.subject].emplace_back(Object{{"what", text(item.name)},
                                           {"value", text(value_text(item))},
                                           {"budget", text(budget_text(item))},
                                           {"over", item.budget && item.value > *item.budget},
                                           {"note", text(item.note)}});
  }
  for (const auto& [subject, own] : rows)
    lists["subjects"].emplace_back(
        Object{{"subject", text(check.id + ": " + subject)}, {"rows", own}});
}

void add_check(const Results& results, const CheckResult& check, Lists& lists) {
  const auto summary = results.summaries.find(check.id);
  lists["checks"].emplace_back(Object{
      {"id", text(check.id)},
      {"verdict", name_of(check.status)},
      {"summary", text(summary == results.summaries.end() ? "" : summary->second)},
      {"samples",
       text(samples_text(check) +
            (check.findings.empty() ? "" : ", " + counted(check.findings.size(), "finding")))}});
  add_measurements(check, lists);
  for (const Picture& figure : check.figures)
    lists[figure.before.empty() ? "figures" : "changes"].emplace_back(
        picture_data(results, figure));
}

/// What is new comes first, then what is open, errors before warnings.
void add_findings(const Results& results, const SceneResult& scene, Lists& lists) {
  std::vector<List> pins(scene.floor_plans.size());
  std::multimap<std::tuple<bool, State, Severity>, Object> ranked;
  for (const CheckResult& check : scene.checks) {
    for (const Finding& finding : check.findings) {
      Object data = finding_data(results, scene, check, finding, ranked.size() + 1);
      if (finding.pin && finding.pin->storey < pins.size())
        pins[finding.pin->storey].emplace_back(Object{{"anchor", data["anchor"]},
                                                      {"number", data["number"]},
                                                      {"tone", data["tone"]},
                                                      {"style", pin_style(*finding.pin)}});
      ranked.emplace(std::tuple(!finding.introduced, finding.state, finding.severity),
                     std::move(data));
    }
  }
  for (const auto& [rank, data] : ranked) lists["findings"].emplace_back(data);
  for (size_t i = 0; i < pins.size(); ++i) {
    const bool has_start = scene.start && scene.start->pin && scene.start->pin->storey == i;
    lists["plans"].emplace_back(
        Object{{"path", path(scene.floor_plans[i].path)},
               {"caption", text(scene.floor_plans[i].caption)},
               {"pins", pins[i]},
               {"start", text(has_start ? pin_style(*scene.start->pin) : "")}});
  }
}

}  // namespace

Data text(const std::string& value) {
  if (value.empty()) return false;
  return printable(value);
}

std::string anchor_of(const SceneResult& scene) { return "s-" + name_hash(scene); }

std::string anchor_of(const SceneResult& scene, const Finding& finding) {
  return fmt::format("f-{}-{}", name_hash(scene), finding.id);
}

std::string tone_of(const Results& results, const CheckResult& check, const Finding& finding) {
  if (is_difference(results, check)) return "changed";
  return finding.state == State::fresh ? name_of(finding.severity) : name_of(finding.state);
}

Object scene_data(const Results& results, const SceneResult& scene, bool open) {
  Lists lists;
  size_t findings = 0;
  size_t changes = 0;
  for (const CheckResult& check : scene.checks) {
    add_check(results, check, lists);
    findings += check.findings.size();
    if (check.id == reference_id && !results.sides) changes = check.findings.size();
  }
  add_findings(results, scene, lists);
  for (const Picture& frame : scene.frames)
    lists["frames"].emplace_back(
        Object{{"path", path(frame.path)},
               {"caption", text(fmt::format("{}. {}", frame.shot, frame.caption))}});
  for (const std::string& warning :
       scene.census ? scene.census->warnings : std::vector<std::string>())
    lists["warnings"].push_back(text(warning));
  const bool is_unchecked = scene.status == Status::error;
  Object data{{"name", text(scene.name)},
              {"source", text(scene.source)},
              {"status", name_of(scene.status)},
              {"severity", is_unchecked ? "error" : ""},
              {"state", scene.newly_unchecked ? "open new"
                        : is_unchecked        ? "open"
                                              : ""},
              {"reason", text(scene.reason)},
              {"open", open},
              {"count", text(findings == 0 ? "" : counted(findings, "finding"))},
              {"coverage", text(coverage_text(scene))},
              {"reproduce", text(reproduce_command(results, scene))},
              {"approve_all", text(changes > 1 ? approve_command(results, scene) : "")},
              {"approve_all_label", fmt::format("Approve all {} changes to this scene", changes)},
              {"sheet", path(scene.sheet)},
              {"model", path(scene.model)},
              {"has_earlier", scene.model_has_earlier},
              {"film", path(scene.film)},
              {"markers", path(scene.markers)},
              {"shrunk", path(scene.shrunk)},
              {"census", census_rows(scene)},
              {"anchor", anchor_of(scene)}};
  for (auto& [name, list] : lists) data.emplace(name, list);
  return data;
}

}  // namespace snag::html
