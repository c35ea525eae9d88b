#include "harness/project/scenes.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/importers/readers.hpp"
#include "harness/parts/parts.hpp"
#include "harness/plan/build.hpp"
#include "harness/project/output.hpp"
#include "harness/shader/load.hpp"
#include "harness/space/units.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view plan_ending = ".plan.toml";

bool is_excluded(const Path& path, const std::string& ending = "") {
  try {
    const Config config = config_for(path);
    const std::string name = path_in_project(config, path);
    return matches_any(config.exclude, name) || matches_any(config.exclude, name + ending);
  } catch (const InputError&) {
    return false;  // It is reported with the scene.
  }
}

bool is_named(const Path& path) {
  try {
    return config_for(path).is_named;
  } catch (const InputError&) {
    return true;  // It is reported with the scene, before anything is run.
  }
}

/// The plans and levels under a folder, and what may hold more but cannot be read.
class Search {
 public:
  Search(const Path& folder, std::vector<Path>& unnamed)
      : top_(fs::canonical(folder)), unnamed_(unnamed) {
    const size_t passed_over = unnamed.size();
    // Links come last, so that a level which can be reached both ways goes by its own path.
    for (waiting_ = {folder}; !waiting_.empty();) {
      for (const Path& next : std::exchange(waiting_, {})) enter(next);
    }
    if (found_.empty() && unnamed.size() == passed_over)
      throw InputError({folder.string()},
                       fmt::format("there is no plan (*.plan.toml) or level ({}) in this folder",
                                   fmt::join(level_extensions(), ", ")));
    std::ranges::sort(found_, {}, &SceneFile::path);
  }

  [[nodiscard]] const std::vector<SceneFile>& found() const { return found_; }

 private:
  void enter(const Path& folder) {
    std::error_code error;
    std::set<Path> entries;
    if (fs::exists(folder / ".", error)) {
      if (!entered_.insert(fs::canonical(folder)).second) return;
      for (fs::directory_iterator entry(folder, error); entry != fs::end(entry);
           entry.increment(error))
        entries.insert(entry->path().lexically_normal());
    }
    if (error) return add_unreadable(folder, "cannot read this folder: " + error.message());
    for (const Path& path : entries) {
      if (!path.filename().string().starts_with('.')) consider(path);
    }
  }

  void consider(const Path& path) {
    std::error_code error;
    const bool is_folder = fs::is_directory(path, error);
    if (is_folder && !fs::is_symlink(path)) {
      enter(path);
    } else if (is_folder) {
      const auto is_above = [&](const Path& folder) {
        return fs::relative(path, folder).filename() == "..";
      };
      if (!is_above(top_) && !is_above(fs::absolute(path).parent_path())) waiting_.push_back(path);
    } else if (const Reader* reader = reader_for(path); reader != nullptr || is_plan_file(path)) {
      if (reader != nullptr && reader->is_one != nullptr && !reader->is_one(path)) return;
      if (is_output_level(path) || is_excluded(path)) return;
      if (reader != nullptr && reader->runs_code && !is_named(path))
        unnamed_.push_back(path);
      else
        found_.push_back({path});
    } else if (error && !path.has_extension()) {
      add_unreadable(path, "cannot follow this link: " + error.message());
    }
  }

  void add_unreadable(const Path& path, const std::string& why) {
    if (!is_excluded(path, "/")) found_.push_back({.path = path, .unreadable = why});
  }

  Path top_;
  std::vector<Path>& unnamed_;
  std::vector<Path> waiting_;
  std::set<Path> entered_;
  std::vector<SceneFile> found_;
};

std::string stem_of(const Path& path) {
  const std::string name = path.filename().string();
  return is_plan_file(path) ? name.substr(0, name.size() - plan_ending.size())
                            : path.stem().string();
}

std::vector<std::string> variants_of(const Path& path) {
  try {
    if (is_plan_file(path)) return variant_names(read_file(path), path);
  } catch (const InputError&) {  // It is reported with the scene.
  }
  return {};
}

/// Splits "PLAN@VARIANT" or "SCENE@SEED", unless a file has that very name.
SceneFile split_variant(const Path& path) {
  const std::string text = path.string();
  if (const size_t mark = text.rfind('@'); mark != std::string::npos && !fs::exists(path) &&
                                           is_played(text.substr(0, mark)) &&
                                           is_seed(text.substr(mark + 1)))
    return {text.substr(0, mark), "", text.substr(mark + 1)};
  const size_t at = lower_case(text).rfind(std::string(plan_ending) + "@");
  if (at == std::string::npos || fs::exists(path)) return {path};
  return {text.substr(0, at + plan_ending.size()), "", text.substr(at + plan_ending.size() + 1)};
}

void attach_shaders(Level& level, const Config& config) {
  for (const auto& [pattern, file] : config.shaders) {
    for (Material& material : level.materials) {
      if (matches(pattern, material.name))
        attach_shader(material, file.source(), file.text(), config.root);
    }
  }
  apply_shaders(level);
}

}  // namespace

bool is_plan_file(const Path& path) {
  return lower_case(path.filename().string()).ends_with(plan_ending);
}

bool is_played(const Path& path) {
  const Reader* reader = reader_for(path);
  return reader != nullptr && reader->play != nullptr;
}

std::string unnamed_text(const std::vector<Path>& unnamed) {
  std::string text = fmt::format(
      "passed over {}, as opening one may run a project's code. To check one, name it on the "
      "command line, or as the path of a [[level]] in snag.toml:",
      counted(unnamed.size(), "file"));
  for (const Path& path : unnamed) text += "\n  " + printable(path.string());
  return text;
}

std::vector<SceneFile> find_scenes(const std::vector<Path>& paths, std::vector<Path>* unnamed) {
  std::vector<Path> passed_over;
  std::vector<SceneFile> files;
  std::set<Path> seen;
  std::map<std::string, int> stems;
  for (const Path& path : paths) {
    const auto found =
        fs::is_directory(path) ? Search(path, passed_over).found() : std::vector<SceneFile>{{path}};
    for (const SceneFile& file : found) {
      if (!seen.insert(fs::absolute(file.path).lexically_normal()).second) continue;
      files.push_back(file);
      ++stems[stem_of(file.path)];
    }
  }
  std::erase_if(passed_over, [&](const Path& path) {
    return !seen.insert(fs::absolute(path).lexically_normal()).second;
  });
  if (unnamed != nullptr) *unnamed = passed_over;
  if (unnamed == nullptr && files.empty() && !passed_over.empty())
    throw InputError(
        {paths[0].string()},
        "nothing in this folder is named in snag.toml, or can be read without an engine");
  std::vector<SceneFile> scenes;
  for (const SceneFile& given : files) {
    const auto [file, nameless, asked, readable] = split_variant(given.path);
    const std::string name = stems[stem_of(given.path)] > 1 ? file.generic_string() : stem_of(file);
    if (asked.empty()) scenes.push_back({file, name, "", given.unreadable});
    for (const std::string& variant : asked.empty() ? variants_of(file) : std::vector{asked})
      scenes.push_back({file, fmt::format("{}@{}", name, variant), variant});
  }
  return scenes;
}

bool scene_exists(const Path& path) {
  const SceneFile scene = split_variant(path);
  if (scene.variant.empty() || is_played(scene.path) || !fs::exists(scene.path))
    return fs::exists(scene.path);
  return std::ranges::count(variant_names(read_file(scene.path), scene.path), scene.variant) > 0;
}

Level load_level(const SceneFile& scene, const Config& config) {
  if (!scene.unreadable.empty()) throw InputError({scene.path.string()}, scene.unreadable);
  const auto read_model = [&](const Path& model) {
    if (const Reader* reader = reader_for(model); reader != nullptr && reader->runs_code)
      throw InputError({model.string()}, "a plan starts no engine; export this model as glTF");
    return import_level(model, {.metres_per_unit = 1, .project = config.root});
  };
  Level level =
      is_plan_file(scene.path)
          ? build_level(read_plan(read_file(scene.path), scene.path, config.kinds, scene.variant),
                        {player_for(config), config.root, read_model})
          : import_level(scene.path, config.import);
  if (!is_plan_file(scene.path)) {
    level.player = player_for(config, level.player);
    level.kinds.declared_by_project = config.kinds.declared_by_project;
    for (const auto& [kind, footing] : config.kinds.footings) {
      if (!Kinds().footings.contains(kind) || Kinds().footings.at(kind) != footing)
        level.kinds.footings[kind] = footing;
    }
  }
  const Mat4 level_from_file = level.space.level_from_file();
  if (config.start) level.start = transformed(level_from_file, *config.start);
  level.open_sky = level.open_sky || config.open_sky;
  level.sealed = config.sealed.value_or(level.sealed && !config.open_sky);
  if (level.sealed && level.open_sky)
    throw InputError({level.file},
                     "it says 'open_sky', and snag.toml says 'sealed'; expected one of them");
  for (const Box& box : config.openings) {
    Box own;
    own.add(transformed(level_from_file, box.min));
    own.add(transformed(level_from_file, box.max));
    level.parts.push_back({.name = "opening",
                           .role = Role::opening,
                           .source = {config.file.value_or("").string()},
                           .mesh = make_box(own, 0),
                           .basis = Basis::declared});
  }
  attach_shaders(level, config);
  if (const Reader* reader = reader_for(scene.path)) {
    classify_parts(level);
    doubt_units(level, config.import.metres_per_unit || reader->metres_per_unit,
                config.import.z_up || reader->z_up);
  }
  level.framings.insert(level.framings.end(), config.framings.begin(), config.framings.end());
  return level;
}

std::string scene_key(const SceneFile& scene, const Config& config) {
  return path_in_project(config, scene.path) + (scene.variant.empty() ? "" : "@" + scene.variant);
}

std::vector<Home> homes_for(const SceneFile& scene, const Config& config, const Path& configured,
                            const Path& usual_name) {
  std::vector<Home> homes{{config.root, configured, scene_key(scene, config)}};
  const Path level = fs::absolute(scene.path).lexically_normal();
  bool in_project = true;
  for (Path folder = level; folder != folder.root_path();) {
    folder = folder.parent_path();
    const Path root =
        scene.path.is_absolute() ? folder : folder.lexically_proximate(fs::current_path());
    homes.push_back({root, root / usual_name, scene_key(scene, {.root = root}), in_project});
    in_project = in_project && homes.back().key != homes.front().key;
  }
  return homes;
}

std::string folder_name(const std::string& name) {
  constexpr size_t longest = 60;
  std::string safe = name.substr(name.size() - std::min(name.size(), longest));
  std::ranges::replace_if(
      safe,
      [](char c) {
        return std::string_view("abcdefghijklmnopqrstuvwxyz0123456789-_@").find(c) ==
                   std::string_view::npos &&
               (c < 'A' || c > 'Z');
      },
      '-');
  return safe == name && !safe.empty() ? safe
                                       : fmt::format("{}-{:08x}", safe, stable_hash(name) >> 32U);
}

}  // namespace snag
