#include "harness/project/waive.hpp"

#include <fmt/format.h>

#include <sstream>

#include "harness/core/text.hpp"

namespace snag {
namespace {

/// The keys that follow `id`, each with its value in TOML, or nothing if it is to be left out.
std::vector<std::pair<std::string, std::string>> terms_of(const NewWaiver& waiver) {
  const Finding& finding = waiver.finding;
  std::vector<std::pair<std::string, std::string>> terms{
      {"measured", fmt::format("{:.6g}", finding.measured)}};
  for (const std::string& key : size_keys)
    terms.emplace_back(
        key, finding.details.contains(key) ? fmt::format("{:.6g}", finding.details.at(key)) : "");
  terms.emplace_back("severity", finding.severity == Severity::warning ? "\"warning\"" : "");
  terms.emplace_back("reason", toml_string(waiver.reason));
  terms.emplace_back("expires", printable(waiver.expires));
  return terms;
}

bool is_for(const Toml& table, const NewWaiver& waiver) {
  const auto path = table.find("path");
  return table.text_or("id") == waiver.finding.id &&
         (!path || matches_any(path->texts(), waiver.scene));
}

/// Each of `lines` keeps its place, so that the numbers in `table` stay true.
void set_terms(const Toml& table, const NewWaiver& waiver, std::vector<std::string>& lines) {
  if (lines.at(table.source().line - 1).find("[[") == std::string::npos)
    table.fail("expected this waiver as a [[waive]] table, to bring it up to date");
  std::string& id_line = lines.at(table.require("id").last_line() - 1);
  for (const auto& [key, value] : terms_of(waiver)) {
    const std::string line = value.empty() ? "" : fmt::format("{} = {}\n", key, value);
    const auto old = table.find(key);
    if (!old) {
      id_line += line;
      continue;
    }
    std::string& first = lines.at(old->source().line - 1);
    if (first.starts_with(fmt::format("{} = {} ", key, value)) && !value.empty())
      continue;  // With a comment.
    for (int number = old->source().line; number <= old->last_line(); ++number)
      lines.at(number - 1).clear();
    first = line;
  }
}

std::vector<Toml> waivers_in(const std::string& text, const std::string& file,
                             const NewWaiver& waiver) {
  std::vector<Toml> tables = Toml::parse(text, file).list("waive");
  std::erase_if(tables, [&](const Toml& table) { return !is_for(table, waiver); });
  return tables;
}

}  // namespace

std::string with_waiver(const std::string& text, const std::string& file, const NewWaiver& waiver) {
  std::string result = text;
  if (waivers_in(text, file, waiver).empty())
    result +=
        fmt::format("\n[[waive]]\npath = {}\ncheck = {}\nid = {}\n", toml_string(waiver.scene),
                    toml_string(waiver.check), toml_string(waiver.finding.id));
  std::vector<std::string> lines;
  std::istringstream stream(result);
  for (std::string line; std::getline(stream, line);) lines.push_back(line + "\n");
  for (const Toml& table : waivers_in(result, file, waiver)) set_terms(table, waiver, lines);
  result = fmt::format("{}", fmt::join(lines, ""));
  for (const Toml& table : Toml::parse(result, file).list("waive"))
    std::ignore = read_waiver(table);
  return result;
}

}  // namespace snag
