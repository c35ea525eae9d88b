#include <fmt/format.h>

#include <unistd.h>

#include <iostream>
#include <set>

#include "harness/addon/install.hpp"
#include "harness/check/coverage.hpp"
#include "harness/check/runner.hpp"
#include "harness/cli/commands.hpp"
#include "harness/core/text.hpp"
#include "harness/importers/godot/project.hpp"
#include "harness/importers/readers.hpp"
#include "harness/parts/parts.hpp"
#include "harness/space/units.hpp"
#include "reports/phrases.hpp"

namespace snag {
namespace {

/// Patterns for the parts that have a role by their name alone, and for props by their shape.
std::string roles_text(const Level& level) {
  constexpr size_t most_patterns = 12;
  std::map<std::string, std::set<std::string>> patterns;
  for (const Part& part : level.parts) {
    const std::string stem =
        part.name.substr(0, std::min(part.name.find_first_of("#*?[\\"),
                                     part.name.find_last_not_of("0123456789._ ") + 1));
    if (stem.empty() || !part.drawn() || part.source.node.empty()) continue;
    if (is_guessed_prop(part))
      patterns["# Props by their shape:\n# prop"].insert(toml_string(stem + "*"));
    else if (part.role != Role::structure)
      patterns[name_of(part.role)].insert(toml_string(stem + "*"));
  }
  std::string text;
  for (const auto& [role, names] : patterns)
    text += fmt::format("{} = [{}]\n", role,
                        fmt::join(names.begin(),
                                  std::next(names.begin(), static_cast<std::ptrdiff_t>(std::min(
                                                               names.size(), most_patterns))),
                                  ", "));
  return text.empty() ? "" : "[level.roles]\n" + text;
}

std::string suggestions_for(const Path& file, const Path& folder) {
  ImportOptions options{.project = folder};
  Level level = import_level(file, options);
  std::string text;
  const Reader& reader = *reader_for(file);
  UnitGuess guess = guess_units(level);
  if (reader.metres_per_unit) guess.metres_per_unit.reset();
  if (reader.z_up) guess.z_up = false;
  if (guess.z_up || guess.metres_per_unit) {
    options.metres_per_unit = guess.metres_per_unit;
    if (guess.z_up) options.z_up = true;
    if (guess.metres_per_unit)
      text += fmt::format("scale = {}  # Metres in a unit, guessed from the height of the walls.\n",
                          *guess.metres_per_unit);
    if (guess.z_up) text += "up = \"z\"\n";
    level = import_level(file, options);
  }
  classify_parts(level);
  const Survey survey(level);
  const auto& stand = survey.start().stand;
  if (!stand) throw InputError("no floor was found");
  if (survey.start().origin != Start::Origin::given)
    text += fmt::format("start = [{}]  # On the main floor.\n",
                        fmt::join(file_point(level, stand->position), ", "));
  if (is_sealed(survey)) text += "sealed = true  # It has no outdoors, so all sky is a fault.\n";
  return reader.says_roles ? text : text + roles_text(level);
}

/// Scenes that look like levels, in a table for the user to switch on. None is run to find out.
std::string scenes_text(const std::vector<Path>& unnamed, const Path& folder) {
  std::string paths;
  for (const Path& scene : unnamed) {
    const std::string path = path_in_project({.root = folder}, scene);
    const bool is_a_piece =
        scene.extension() == ".tscn" &&
        !matches_any({"*type=\"DirectionalLight3D\"*", "*type=\"WorldEnvironment\"*",
                      "*type=\"GridMap\"*", "*type=\"CSG*"},
                     godot::peek(scene));
    if (!is_a_piece && !matches_any({"addons/*", "*/addons/*"}, path))
      paths += fmt::format("#   {},\n", toml_string(path));
  }
  if (unnamed.empty()) return "";
  return fmt::format(
      "\n# Opening these may run the project's code, so a check of the folder takes only those "
      "that\n"
      "# are named here.\n# [[level]]\n# path = [\n{}# ]\n",
      paths);
}

void write_settings(const Path& file, const Path& folder) {
  std::vector<Path> unnamed;
  std::string levels;
  std::vector<std::string> excluded;
  for (const SceneFile& scene : find_scenes({folder}, &unnamed)) {
    const Reader* reader = reader_for(scene.path);
    if (is_plan_file(scene.path) || (reader != nullptr && reader->runs_code)) continue;
    const std::string path = toml_string(path_in_project({.root = folder}, scene.path));
    try {
      if (!scene.unreadable.empty()) throw InputError(scene.unreadable);
      if (const std::string text = suggestions_for(scene.path, folder); !text.empty())
        levels += fmt::format("\n[[level]]\npath = {}\n{}", path, text);
    } catch (const InputError& error) {
      // A file that cannot be read stays in, so that the check reports it.
      if (std::string_view(error.what()) == "no floor was found") excluded.push_back(path);
      fmt::print(stderr, "{}: {}\n", printable(scene.path.string()), printable(error.what()));
    }
  }
  std::string text = "format = 1\n";
  if (!excluded.empty())
    text += fmt::format(
        "\n# These have no floor to stand on, so are taken to be models.\nexclude = [\n  {},\n]\n",
        fmt::join(excluded, ",\n  "));
  write_file(file, text + scenes_text(unnamed, folder) + levels);
  fmt::print("wrote {}; look it over, then run 'snag check {}'\n", printable(file.string()),
             printable(shell_word(folder.string())));
}

/// Asks, if there is anybody to ask.
bool wants_addon(const Path& folder) {
  if (isatty(STDIN_FILENO) == 0) {
    fmt::print(
        "to check scenes from Godot's editor, install its add-on with 'snag init --addon {}'\n",
        printable(shell_word(folder.string())));
    return false;
  }
  fmt::print("Install snag's add-on for Godot's editor, in addons/snag? [y/N] ");
  std::fflush(stdout);
  std::string answer;
  std::getline(std::cin, answer);
  return matches_any({"y", "yes"}, answer);
}

}  // namespace

int init_command(const Path& folder, bool with_addon) {
  const Path file = folder / "snag.toml";
  const auto project = godot::project_of(folder);
  if (with_addon && !project)
    throw InputError({folder.string()},
                     "there is no project.godot in this folder, or in one above");
  if (!std::filesystem::exists(std::filesystem::symlink_status(file)))
    write_settings(file, folder);
  else if (!with_addon)
    throw InputError({file.string()}, "it exists already, and is left as it is");
  if (project && (with_addon || wants_addon(folder)))
    fmt::print("installed and enabled {}; open the project again, and look for the Snag panel\n",
               printable(install_addon(project->root).string()));
  return 0;
}

}  // namespace snag
