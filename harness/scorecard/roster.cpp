#include "harness/scorecard/roster.hpp"

#include "harness/core/toml.hpp"

namespace snag::scorecard {
namespace {

Toml parse(const Path& path, const std::vector<std::string>& keys) {
  Toml root = Toml::parse(read_file(path), path.string());
  root.allow_format(1);
  root.allow(keys);
  return root;
}

Entry entry_of(const std::string& file, const Toml& table) {
  table.allow({"scale", "floor", "props", "scenery", "quick", "project", "allow_script_errors"});
  Entry entry{file};
  if (const auto scale = table.find("scale")) entry.scale = scale->number({1e-6, 1e6});
  for (const Toml& place : table.require("floor").items())
    entry.floor.push_back(place.vec3() * entry.metres_per_unit());
  if (const auto props = table.find("props")) entry.props = props->texts();
  if (const auto scenery = table.find("scenery")) entry.scenery = scenery->texts();
  table.read("quick", entry.quick);
  table.read("project", entry.is_in_a_project);
  table.read("allow_script_errors", entry.allows_script_errors);
  return entry;
}

Label label_of(const Toml& table, const Entry& entry) {
  table.allow({"check", "at", "within", "is", "why"});
  if (table.require("why").text().empty()) table.fail("a label needs its reason");
  Label label{.check = table.require("check").text(),
              .position = table.require("at").vec3() * entry.metres_per_unit(),
              .truth = static_cast<Truth>(table.require("is").choice(truth_names))};
  table.read("within", label.within_m, {0, 1e6});
  return label;
}

}  // namespace

Truth Entry::truth_of(const Report& report) const {
  Truth truth = Truth::unlabelled;
  double nearest_m = infinity;
  for (const Label& label : labels) {
    const double away_m = glm::distance(label.position, report.position);
    if (label.check != report.check || away_m > std::min(label.within_m, nearest_m)) continue;
    truth = label.truth;
    nearest_m = away_m;
  }
  return truth;
}

std::optional<Path> projects_folder() {
  const char* folder = std::getenv("SNAG_GODOT_PROJECTS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::absolute(folder);
}

Roster read_roster(const Path& folder) {
  Roster roster;
  const Toml levels = parse(folder / "levels.toml", {"format", "quick", "levels"});
  for (const auto& [file, table] : levels.entries("levels"))
    roster.entries.push_back(entry_of(file, table));
  const auto figure = [&](const char* key) { return levels.require("quick").require(key).whole(); };
  roster.quick = {figure("refused"),      figure("starts"),         figure("real_errors"),
                  figure("other_errors"), figure("other_warnings"), figure("found"),
                  figure("extra")};
  for (const auto& [file, list] :
       parse(folder / "labels.toml", {"format", "labels"}).entries("labels")) {
    const auto entry = std::ranges::find(roster.entries, file, &Entry::file);
    if (entry == roster.entries.end()) list.fail("levels.toml has no such level");
    for (const Toml& table : list.items()) entry->labels.push_back(label_of(table, *entry));
  }
  return roster;
}

}  // namespace snag::scorecard
