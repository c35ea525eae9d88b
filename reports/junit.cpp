#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "reports/phrases.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& text) {
  node.append_attribute(name) = printable(text).c_str();
}

void add_case(pugi::xml_node suite, const SceneResult& scene, const CheckResult& check) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", scene.name);
  set(test, "name", check.id);
  set(test, "file", scene.source);
  set(test, "time", fmt::format("{:.3f}", check.seconds));
  std::string lines;
  for (const Finding& finding : check.findings)
    lines +=
        printable(fmt::format("{}: {} {}: {} at {}; {}", finding.source.text(),
                              name_of(finding.state), name_of(finding.severity), finding.message,
                              point_text(finding.position), measure_text(finding))) +
        "\n";
  if (const auto first = std::ranges::find_if(check.findings, &Finding::fails);
      first != check.findings.end()) {
    set(test.append_child("failure"), "message", first->message);
    test.last_child().text() = lines.c_str();
  } else if (check.status != Status::pass) {
    set(test.append_child(check.status == Status::skipped ? "skipped" : "error"), "message",
        check.reason);
  } else if (!lines.empty()) {
    test.append_child("system-out").text() = lines.c_str();
  }
}

void set_counts(pugi::xml_node node, const std::vector<Status>& statuses) {
  node.append_attribute("tests") = statuses.size();
  for (const auto& [name, status] : {std::pair{"failures", Status::fail},
                                     {"errors", Status::error},
                                     {"skipped", Status::skipped}})
    node.append_attribute(name) = std::ranges::count(statuses, status);
}

}  // namespace

std::string junit_report(const Results& results) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "snag");
  std::vector<Status> all;
  for (const SceneResult& scene : results.scenes) {
    pugi::xml_node suite = root.append_child("testsuite");
    set(suite, "name", scene.name);
    std::vector<Status> statuses;
    for (const CheckResult& check : scene.checks) {
      add_case(suite, scene, check);
      statuses.push_back(check.status);
    }
    if (scene.status == Status::error && std::ranges::count(statuses, Status::error) == 0) {
      add_case(suite, scene, {.id = "scene", .status = Status::error, .reason = scene.reason});
      statuses.push_back(Status::error);
    }
    set_counts(suite, statuses);
    all.insert(all.end(), statuses.begin(), statuses.end());
  }
  set_counts(root, all);
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace snag
