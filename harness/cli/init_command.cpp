#include <fmt/format.h>

#include <set>

#include "harness/check/coverage.hpp"
#include "harness/check/runner.hpp"
#include "harness/cli/commands.hpp"
#include "harness/core/text.hpp"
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
  return text + roles_text(level);
}

}  // namespace

int init_command(const Path& folder) {
  const Path file = folder / "snag.toml";
  if (std::filesystem::exists(std::filesystem::symlink_status(file)))
    throw InputError({file.string()}, "it exists already, and is left as it is");
  std::string levels;
  std::vector<std::string> excluded;
  for (const SceneFile& scene : find_scenes({folder})) {
    if (is_plan_file(scene.path)) continue;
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
  write_file(file, text + levels);
  fmt::print("wrote {}; look it over, then run 'snag check {}'\n", printable(file.string()),
             printable(shell_word(folder.string())));
  return 0;
}

}  // namespace snag
