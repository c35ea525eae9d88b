#include <fmt/format.h>

#include <algorithm>
#include <kainjow/mustache.hpp>
#include <set>

#include "harness/core/text.hpp"
#include "reports/phrases.hpp"
#include "reports/report_css.hpp"
#include "reports/report_html.hpp"
#include "reports/report_js.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

/// Sections open at first; the rest wait for a click, which keeps a large report quick.
constexpr size_t most_open_scenes = 12;

/// Empty text is false, so that a section can test for it.
Data text(const std::string& value) {
  if (value.empty()) return false;
  return printable(value);
}

/// Paths may come from a downloaded run, so they are never allowed to be URLs.
Data path(const std::string& value) { return text(value.empty() ? "" : "./" + value); }

std::string pin_style(const Pin& pin) {
  return fmt::format("left:{:.2f}%;top:{:.2f}%", 100 * pin.x, 100 * pin.y);
}

std::string approve_command(const Results& results, const SceneResult& scene) {
  return fmt::format("snag approve --from {} --scene={}", shell_word(results.folder),
                     shell_word(scene.name));
}

Object finding_data(const Results& results, const SceneResult& scene, const CheckResult& check,
                    const Finding& finding, size_t number) {
  std::string facts =
      fmt::format("at {} · {}", point_text(finding.position), measure_text(finding));
  if (!finding.also_seen_by.empty()) facts += " · also seen by " + listed(finding.also_seen_by);
  if (finding.details.contains("baseline")) facts += " · worse than in the baseline";
  const bool is_change = check.id == reference_id;
  const std::string accept =
      is_change
          ? approve_command(results, scene)
          : fmt::format("snag waive {} --from {} --scene={} --reason 'why'", shell_word(finding.id),
                        shell_word(results.folder), shell_word(scene.name));
  return {
      {"anchor", fmt::format("f-{}-{}", scene.order, finding.id)},
      {"number", std::to_string(number)},
      {"check", text(check.id)},
      {"state", name_of(finding.state)},
      {"tone", finding.state == State::fresh ? name_of(finding.severity) : name_of(finding.state)},
      {"introduced", finding.introduced},
      {"message", text(finding.message)},
      {"place", text(finding.source.text() +
                     (finding.source.node.empty() ? "" : " " + finding.source.node))},
      {"facts", text(facts)},
      {"parts", text(listed(finding.parts))},
      {"waiver", text(finding.waiver)},
      {"picture", path(finding.picture)},
      {"reproduce", text(scene.command)},
      {"accept", text(finding.state == State::fresh ? accept : "")},
      {"accept_label", is_change ? "Approve" : "Waive"}};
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

void add_check(const Results& results, const SceneResult& scene, const CheckResult& check,
               std::map<std::string, List>& lists) {
  const auto summary = results.summaries.find(check.id);
  lists["checks"].emplace_back(Object{
      {"id", text(check.id)},
      {"verdict", name_of(check.status)},
      {"summary", text(summary == results.summaries.end() ? "" : summary->second)},
      {"samples",
       text(samples_text(check) +
            (check.findings.empty() ? "" : ", " + counted(check.findings.size(), "finding")))}});
  for (const Measurement& item : check.measurements) {
    if (!item.subject.empty())
      lists["measurements"].emplace_back(Object{{"subject", text(item.subject)},
                                                {"what", text(item.name)},
                                                {"value", text(value_text(item))},
                                                {"note", text(item.note)}});
  }
  for (const Picture& figure : check.figures)
    lists[figure.before.empty() ? "figures" : "changes"].emplace_back(Object{
        {"path", path(figure.path)},
        {"before", path(figure.before)},
        {"after", path(figure.after)},
        {"caption", text(figure.caption)},
        {"accept",
         text(scene.snapshot.empty()
                  ? ""
                  : fmt::format("{} --shot {}", approve_command(results, scene), figure.shot))}});
}

Object scene_data(const Results& results, const SceneResult& scene, bool open) {
  std::map<std::string, List> lists;
  std::vector<List> pins(scene.floor_plans.size());
  std::vector<std::pair<const CheckResult*, const Finding*>> findings;
  for (const CheckResult& check : scene.checks) {
    add_check(results, scene, check, lists);
    for (const Finding& finding : check.findings) findings.emplace_back(&check, &finding);
  }
  size_t number = 0;
  std::vector<std::pair<int, Object>> ranked;
  for (const auto& [check, finding] : findings) {
    Object data = finding_data(results, scene, *check, *finding, ++number);
    if (finding->pin && finding->pin->storey < pins.size())
      pins[finding->pin->storey].emplace_back(Object{{"anchor", data["anchor"]},
                                                     {"number", data["number"]},
                                                     {"tone", data["tone"]},
                                                     {"style", pin_style(*finding->pin)}});
    ranked.emplace_back(2 * static_cast<int>(finding->state) + static_cast<int>(finding->severity),
                        std::move(data));
  }
  for (int rank = 0; rank < 8; ++rank) {
    for (auto& [own, data] : ranked) {
      if (own == rank) lists["findings"].emplace_back(data);
    }
  }
  for (size_t i = 0; i < pins.size(); ++i) {
    const bool has_start = scene.start && scene.start->pin && scene.start->pin->storey == i;
    lists["plans"].emplace_back(
        Object{{"path", path(scene.floor_plans[i].path)},
               {"caption", text(scene.floor_plans[i].caption)},
               {"pins", pins[i]},
               {"start", text(has_start ? pin_style(*scene.start->pin) : "")}});
  }
  for (const std::string& warning :
       scene.census ? scene.census->warnings : std::vector<std::string>())
    lists["warnings"].push_back(text(warning));
  Object data{{"name", text(scene.name)},
              {"source", text(scene.source)},
              {"status", name_of(scene.status)},
              {"reason", text(scene.reason)},
              {"open", open},
              {"count", text(findings.empty() ? "" : counted(findings.size(), "finding"))},
              {"coverage", text(coverage_text(scene))},
              {"sheet", path(scene.sheet)},
              {"film", path(scene.film)},
              {"markers", path(scene.markers)},
              {"shrunk", path(scene.shrunk)},
              {"census", census_rows(scene)},
              {"has_measurements", lists.contains("measurements")},
              {"anchor", fmt::format("s-{}", scene.order)}};
  for (auto& [name, list] : lists) data.emplace(name, list);
  return data;
}

Object trend_data(const char* title, const std::vector<TrendPoint>& trend,
                  double (*value)(const TrendPoint&)) {
  const double highest = std::max(1.0, value(std::ranges::max(trend, {}, value)));
  List bars;
  for (const TrendPoint& point : trend)
    bars.emplace_back(Object{{"height", fmt::format("{:.0f}", 100 * value(point) / highest)},
                             {"label", text(fmt::format("{}: {:.0f}", point.date, value(point)))}});
  return {{"title", fmt::format("{}: {:.0f}, from {:.0f}", title, value(trend.back()),
                                value(trend[trend.size() - 2]))},
          {"bars", bars}};
}

}  // namespace

std::string html_report(const Results& results) {
  std::vector<const SceneResult*> order;
  std::set<std::string> ids;
  for (const SceneResult& scene : results.scenes) {
    order.push_back(&scene);
    for (const CheckResult& check : scene.checks) {
      if (!check.findings.empty()) ids.insert(check.id);
    }
  }
  std::ranges::stable_sort(order, {}, [](const SceneResult* scene) {
    return std::array{2, 0, 3, 1}[static_cast<size_t>(scene->status)];
  });

  std::map<std::string, List> lists;
  for (const std::string& id : ids) lists["check_ids"].push_back(text(id));
  for (const std::string& note : waiver_notes(results)) lists["notes"].push_back(text(note));
  for (const FixedFinding& fixed : results.fixed)
    lists["fixed"].push_back(
        text(fmt::format("{}: {} [{}]", fixed.scene, fixed.message, fixed.check)));
  for (const auto& [kind, scenes] : like_findings(results)) {
    if (scenes.size() > 1)
      lists["groups"].emplace_back(Object{{"kind", text(kind)},
                                          {"scenes", counted(scenes.size(), "scene")},
                                          {"anchor", fmt::format("s-{}", scenes[0]->order)}});
  }
  if (results.trend.size() >= 2)
    lists["trends"] = List{
        trend_data("Findings", results.trend,
                   [](const TrendPoint& point) { return static_cast<double>(point.findings); }),
        trend_data("Shader operations", results.trend,
                   [](const TrendPoint& point) { return point.shader_operations; })};

  // The template is cut at its two markers, so that scenes are rendered one at a time.
  const std::string_view page = embedded::report_html;
  const size_t first = page.find("<!--scene-->");
  const size_t last = page.find("<!--/scene-->");
  Object data{{"css", std::string(embedded::report_css)},
              {"js", std::string(embedded::report_js)},
              {"totals", totals_text(results)},
              {"verdict", std::array{"pass", "fail", "error"}[results.exit_status()]},
              {"date", text(results.date)},
              {"compared", !results.trend.empty()},
              {"has_fixed", !results.fixed.empty()},
              {"has_groups", lists.contains("groups")}};
  for (auto& [name, list] : lists) data.emplace(name, list);
  const Data whole(data);
  std::string html = kainjow::mustache::mustache(std::string(page.substr(0, first))).render(whole);
  kainjow::mustache::mustache scene_template{std::string(page.substr(first, last - first))};
  for (size_t i = 0; i < order.size(); ++i)
    html += scene_template.render(scene_data(results, *order[i], i < most_open_scenes));
  return html + kainjow::mustache::mustache(std::string(page.substr(last))).render(whole);
}

}  // namespace snag
