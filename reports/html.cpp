#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reports/commands.hpp"
#include "reports/html_scene.hpp"
#include "reports/phrases.hpp"
#include "reports/report_change.hpp"
#include "reports/report_css.hpp"
#include "reports/report_html.hpp"
#include "reports/report_js.hpp"
#include "reports/reports.hpp"

// three.js is longer than the standard obliges a compiler to take.
#pragma GCC diagnostic ignored "-Woverlength-strings"
#include "reports/report_library.hpp"

namespace snag {
namespace html {
namespace {

using Scenes = std::vector<const SceneResult*>;

/// Sections open at first; the rest wait for a click, which keeps a large report quick.
constexpr size_t most_open_scenes = 12;
/// Lists at the head of the page, beyond which the rest are counted.
constexpr size_t most_listed = 30;

bool has_news(const SceneResult& scene) {
  return scene.newly_unchecked || std::ranges::any_of(scene.checks, [](const CheckResult& check) {
           return std::ranges::any_of(check.findings, &Finding::introduced);
         });
}

/// Those with something new, then those that failed.
Scenes in_order(const Results& results) {
  Scenes scenes;
  for (const SceneResult& scene : results.scenes) scenes.push_back(&scene);
  std::ranges::stable_sort(scenes, {}, [](const SceneResult* scene) {
    return std::pair(!has_news(*scene), std::array{2, 0, 3, 1}[static_cast<size_t>(scene->status)]);
  });
  return scenes;
}

/// Sets `name` to the first of `list`, and "more_" + `name` to how many are left.
void add_shortened(const std::string& name, List list, Object& data) {
  data["has_" + name] = !list.empty();
  if (list.size() > most_listed) data["more_" + name] = std::to_string(list.size() - most_listed);
  list.resize(std::min(list.size(), most_listed));
  data[name] = list;
}

void add_news(const Results& results, const Scenes& scenes, Object& data) {
  std::multimap<int, Object> ranked;
  for (const SceneResult* scene : scenes) {
    const auto add = [&](int rank, const std::string& tone, const std::string& label,
                         const std::string& anchor, const std::string& message) {
      ranked.emplace(rank, Object{{"tone", tone},
                                  {"label", label},
                                  {"anchor", text(anchor)},
                                  {"name", text(scene->name)},
                                  {"message", text(message)}});
    };
    if (scene->newly_unchecked) add(0, "error", "not checked", anchor_of(*scene), scene->reason);
    for (const CheckResult& check : scene->checks) {
      for (const Finding& finding : check.findings) {
        const std::string tone = tone_of(results, check, finding);
        if (finding.introduced)
          add(finding.fails() ? 1 : 2, tone, tone, anchor_of(*scene, finding), finding.message);
      }
    }
  }
  List news;
  for (const auto& [rank, item] : ranked) news.emplace_back(item);
  const std::string earlier = results.sides ? results.sides->before : "the earlier run";
  data["earlier_name"] = text(earlier);
  data["news_title"] = text(fmt::format(
      "{} new since {}", news.empty() ? "No fault is" : std::to_string(news.size()), earlier));
  add_shortened("news", news, data);
}

void add_failures(const Scenes& scenes, Object& data) {
  List failures;
  for (const SceneResult* scene : scenes) {
    if (scenes.size() > 1 && (scene->status == Status::fail || scene->status == Status::error))
      failures.emplace_back(Object{{"name", text(scene->name)},
                                   {"status", name_of(scene->status)},
                                   {"anchor", anchor_of(*scene)}});
  }
  add_shortened("failures", failures, data);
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

std::map<std::string, List> lists_of(const Results& results) {
  std::set<std::string> ids;
  for (const SceneResult& scene : results.scenes) {
    for (const CheckResult& check : scene.checks) {
      if (!check.findings.empty()) ids.insert(check.id);
    }
  }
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
                                          {"anchor", anchor_of(*scenes[0])}});
  }
  if (results.trend.size() >= 2 && !results.sides)
    lists["trends"] = List{
        trend_data("Findings", results.trend,
                   [](const TrendPoint& point) { return static_cast<double>(point.findings); }),
        trend_data("Shader operations", results.trend,
                   [](const TrendPoint& point) { return point.shader_operations; })};
  return lists;
}

Object page_data(const Results& results, const Scenes& scenes) {
  Object data{{"css", std::string(embedded::report_css)},
              {"js", std::string(embedded::report_js)},
              {"totals", totals_text(results)},
              {"verdict", std::array{"pass", "fail", "error"}[results.exit_status()]},
              {"date", text(results.date)},
              {"from", text(from_flag(results))},
              {"compared", !results.trend.empty()},
              {"has_fixed", !results.fixed.empty()},
              {"few_fixed", results.fixed.size() <= 5},
              {"fixed_count", counted(results.fixed.size(), "finding")}};
  if (const auto& sides = results.sides)
    data["sides"] = Object{{"before", text(sides->before)}, {"after", text(sides->after)}};
  if (std::ranges::any_of(scenes, [](const SceneResult* scene) { return !scene->model.empty(); }))
    data["library"] = std::string(embedded::report_library);
  for (auto& [name, list] : lists_of(results)) data.emplace(name, list);
  data["has_groups"] = data.contains("groups");
  add_news(results, scenes, data);
  add_failures(scenes, data);
  return data;
}

}  // namespace
}  // namespace html

std::string html_report(const Results& results) {
  using kainjow::mustache::mustache;
  const auto scenes = html::in_order(results);
  const html::Data whole(html::page_data(results, scenes));
  // The template is cut at its two markers, so that scenes are rendered one at a time.
  const std::string_view page = embedded::report_html;
  const size_t first = page.find("<!--scene-->");
  const size_t last = page.find("<!--/scene-->");
  std::string text = mustache(std::string(page.substr(0, first))).render(whole);
  mustache scene_template{std::string(page.substr(first, last - first))};
  for (size_t i = 0; i < scenes.size(); ++i) {
    html::Object data = html::scene_data(results, *scenes[i], i < html::most_open_scenes);
    data["change_figure"] =
        kainjow::mustache::partial([] { return std::string(embedded::report_change); });
    text += scene_template.render(data);
  }
  return text + mustache(std::string(page.substr(last))).render(whole);
}

}  // namespace snag
