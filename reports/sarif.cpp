#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "reports/phrases.hpp"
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

/// GitHub wants a whole region, so a file without lines is marked at its first character.
Json location_of(const Source& source) {
  const int line = std::max(1, source.line);
  const int column = std::max(1, source.column);
  const Json region = {
      {"startLine", line}, {"startColumn", column}, {"endLine", line}, {"endColumn", column + 1}};
  const std::string uri = uri_of(Path(source.file).lexically_normal().string());
  Json location = {
      {"physicalLocation", {{"artifactLocation", {{"uri", uri}}}, {"region", region}}}};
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

/// A scene's name depends on what else was in the run, and its path does not.
std::string fingerprint_of(const SceneResult& scene, const Finding& finding) {
  const std::string path = Path(scene.source).lexically_normal().string();
  return fmt::format("{:016x}:1",
                     stable_hash(fmt::format("{}@{} {}", path, scene.variant, finding.id)));
}

Json result_of(const SceneResult& scene, const CheckResult& check, const Finding& finding) {
  return {{"ruleId", check.id},
          {"level", name_of(finding.severity)},
          {"message", message_of(fmt::format("{}. At {}; id {}.", finding.message,
                                             point_text(finding.position), finding.id))},
          {"locations", Json::array({location_of(finding.source)})},
          {"partialFingerprints",
           {{"primaryLocationLineHash", fingerprint_of(scene, finding)},
            {"snag/v1", scene.name + ":" + finding.id}}},
          {"properties",
           {{"position", finding.position},
            {"measured", finding.measured},
            {"limit", finding.limit},
            {"unit", finding.unit}}}};
}

/// The first paragraph of `text`, as far as GitHub takes a description.
Json description_of(const std::string& text) {
  constexpr size_t most_characters = 1024;
  auto characters = characters_of(text.substr(0, text.find("\n\n")));
  characters.resize(std::min(characters.size(), most_characters));
  return {{"text", fmt::format("{}", fmt::join(characters, ""))}};
}

/// GitHub takes no empty text, which a plug-in or an older run may give.
Json rule_of(const Results& results, const std::string& id, std::string summary) {
  if (summary.empty()) summary = id;
  const auto found = results.explanations.find(id);
  const std::string& explanation =
      found == results.explanations.end() || found->second.empty() ? summary : found->second;
  return {{"id", id},
          {"shortDescription", description_of(summary)},
          {"fullDescription", description_of(explanation)},
          {"help", {{"text", explanation}}}};
}

}  // namespace

std::string sarif_report(const Results& results) {
  Json rules = Json::array();
  for (const auto& [id, summary] : results.summaries)
    rules.push_back(rule_of(results, id, summary));
  Json found = Json::array();
  Json notifications = Json::array();
  for (const SceneResult& scene : results.scenes) {
    if (scene.status == Status::error)
      notifications.push_back({{"level", "error"},
                               {"message", message_of(scene.reason)},
                               {"locations", Json::array({location_of({scene.source})})}});
    for (const CheckResult& check : scene.checks) {
      for (const Finding& finding : check.findings) {
        // GitHub ignores `suppressions`, so whatever is listed becomes an open alert.
        if (finding.state == State::fresh) found.push_back(result_of(scene, check, finding));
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
