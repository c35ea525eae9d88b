#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "reports/reports.hpp"

namespace snag {
namespace {

using Json = nlohmann::ordered_json;

std::string uri_of(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    uri += std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos
               ? std::string(1, c)
               : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json location_of(const Source& source) {
  Json location = {{"physicalLocation", {{"artifactLocation", {{"uri", uri_of(source.file)}}}}}};
  if (source.line > 0)
    location["physicalLocation"]["region"] = {{"startLine", source.line},
                                              {"startColumn", std::max(1, source.column)}};
  if (!source.node.empty())
    location["logicalLocations"] = Json::array({{{"fullyQualifiedName", source.node}}});
  return location;
}

/// In a message, square brackets would make a link, and braces a placeholder.
Json message_of(const std::string& text) {
  std::string plain;
  for (const char c : text) {
    if (c == '[' || c == ']') plain += '\\';
    if (c == '{' || c == '}') plain += c;
    plain += c;
  }
  return {{"text", plain}};
}

Json result_of(const SceneResult& scene, const CheckResult& check, const Finding& finding) {
  Json result = {{"ruleId", check.id},
                 {"level", name_of(finding.severity)},
                 {"message", message_of(finding.message)},
                 {"locations", Json::array({location_of(finding.source)})},
                 {"partialFingerprints", {{"snag/v1", scene.name + ":" + finding.id}}},
                 {"properties",
                  {{"position", finding.position},
                   {"measured", finding.measured},
                   {"limit", finding.limit},
                   {"unit", finding.unit}}}};
  if (finding.state != State::fresh)
    result["suppressions"] =
        Json::array({{{"kind", "external"}, {"justification", name_of(finding.state)}}});
  return result;
}

}  // namespace

std::string sarif_report(const Results& results) {
  Json rules = Json::array();
  for (const auto& [id, summary] : results.summaries)
    rules.push_back({{"id", id}, {"shortDescription", {{"text", summary}}}});
  Json found = Json::array();
  Json notifications = Json::array();
  for (const SceneResult& scene : results.scenes) {
    if (scene.status == Status::error)
      notifications.push_back({{"level", "error"},
                               {"message", message_of(scene.reason)},
                               {"locations", Json::array({location_of({scene.source})})}});
    for (const CheckResult& check : scene.checks) {
      for (const Finding& finding : check.findings) {
        // A faulty scene's own faults are no alerts.
        if (finding.state != State::expected) found.push_back(result_of(scene, check, finding));
      }
    }
  }
  const Json run = {
      {"tool", {{"driver", {{"name", "snag"}, {"version", SNAG_VERSION}, {"rules", rules}}}}},
      {"invocations", Json::array({{{"executionSuccessful", notifications.empty()},
                                    {"toolExecutionNotifications", notifications}}})},
      {"columnKind", "unicodeCodePoints"},
      {"results", found}};
  const Json root = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Json::array({run})}};
  return root.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace snag
