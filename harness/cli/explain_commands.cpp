#include <fmt/format.h>

#include <sstream>

#include "checks/catalogue.hpp"
#include "harness/cli/commands.hpp"
#include "harness/pipeline/selection.hpp"

namespace snag {
namespace {

std::vector<const Check*> checks_here() { return checks_for(catalogue(), config_for("level")); }

std::string default_text(const Setting& setting) {
  return setting.type == Setting::Type::list ? fmt::format("[{}]", fmt::join(setting.value, ", "))
                                             : fmt::format("{}", setting.value[0]);
}

std::string wrapped(const std::string& text, size_t width) {
  std::string result;
  std::istringstream paragraphs(text);
  for (std::string paragraph; std::getline(paragraphs, paragraph); result += "\n") {
    std::istringstream words(paragraph);
    size_t column = 0;
    for (std::string word; words >> word; column += word.size()) {
      const bool breaks = column > 0 && column + 1 + word.size() > width;
      if (column > 0) result += breaks ? "\n" : " ";
      column = breaks || column == 0 ? 0 : column + 1;
      result += word;
    }
  }
  return result;
}

void print_manual_page() {
  fmt::print(
      "# Checks\n\n<!-- Written by `snag checks --markdown`, from the checks' own text. -->\n\n"
      "A setting goes in `snag.toml` under `[checks.<id>]`.\n\n| Check | Passes when "
      "|\n|---|---|\n");
  for (const Check* check : checks_here())
    fmt::print("| [`{0}`](#{0}) | {1} |\n", check->id, check->summary);
  for (const Check* check : checks_here()) {
    fmt::print("\n## {}\n\n{}", check->id, wrapped(check->explanation, 100));
    if (!check->settings.empty()) fmt::print("\n| Setting | Default | Meaning |\n|---|---|---|\n");
    for (const Setting& setting : check->settings)
      fmt::print("| `{}` | {} | {} |\n", setting.key, default_text(setting), setting.meaning);
  }
}

}  // namespace

int checks_command(bool markdown) {
  if (markdown) print_manual_page();
  for (const Check* check : markdown ? std::vector<const Check*>() : checks_here())
    fmt::print("{:18}{}\n", check->id, check->summary);
  return 0;
}

int explain_command(const std::string& id) {
  const Check& check = check_named(checks_here(), id, {"explain"});
  fmt::print("{}: {}\n\n{}", check.id, check.summary, wrapped(check.explanation, 80));
  if (!check.settings.empty())
    fmt::print("\nIts settings in snag.toml, with their defaults:\n\n[checks.{}]\n", check.id);
  for (const Setting& setting : check.settings)
    fmt::print("{:28}# {}\n", setting.key + " = " + default_text(setting), setting.meaning);
  return 0;
}

}  // namespace snag
