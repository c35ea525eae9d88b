#include "harness/project/scenes.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/plan/build.hpp"
#include "harness/shader/load.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view plan_ending = ".plan.toml";

std::vector<Path> files_under(const Path& folder) {
  std::vector<Path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const Path& path = entry->path();
    const bool is_report = fs::exists(path / "results.json") && fs::exists(path / "index.html");
    if (path.filename().string().starts_with('.') || is_report)
      entry.disable_recursion_pending();
    else if (!entry->is_directory() && (is_plan_file(path) || is_level_file(path)))
      files.push_back(path.lexically_normal());
  }
  std::erase_if(files, [](const Path& path) {
    try {
      const Config config = config_for(path);
      return matches_any(config.exclude, path_in_project(config, path));
    } catch (const InputError&) {
      return false;  // It is reported with the scene.
    }
  });
  if (files.empty())
    throw InputError({folder.string()},
                     "there is no plan (*.plan.toml) or level (.glb, .gltf, .obj) in this folder");
  std::ranges::sort(files);
  return files;
}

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

/// Splits "PLAN@VARIANT", unless a file has that very name.
SceneFile split_variant(const Path& path) {
  const std::string text = path.string();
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
}

}  // namespace

bool is_plan_file(const Path& path) {
  return lower_case(path.filename().string()).ends_with(plan_ending);
}

std::vector<SceneFile> find_scenes(const std::vector<Path>& paths) {
  std::vector<Path> files;
  std::set<Path> seen;
  std::map<std::string, int> stems;
  for (const Path& path : paths) {
    for (const Path& file : fs::is_directory(path) ? files_under(path) : std::vector{path}) {
      if (!seen.insert(fs::absolute(file).lexically_normal()).second) continue;
      files.push_back(file);
      ++stems[stem_of(file)];
    }
  }
  std::vector<SceneFile> scenes;
  for (const Path& given : files) {
    const auto [file, unnamed, asked] = split_variant(given);
    const std::string name = stems[stem_of(given)] > 1 ? file.generic_string() : stem_of(file);
    if (asked.empty()) scenes.push_back({file, name});
    for (const std::string& variant : asked.empty() ? variants_of(file) : std::vector{asked})
      scenes.push_back({file, fmt::format("{}@{}", name, variant), variant});
  }
  return scenes;
}

bool scene_exists(const Path& path) {
  const SceneFile scene = split_variant(path);
  if (scene.variant.empty() || !fs::exists(scene.path)) return fs::exists(scene.path);
  return std::ranges::count(variant_names(read_file(scene.path), scene.path), scene.variant) > 0;
}

Level load_level(const SceneFile& scene, const Config& config) {
  const auto read_model = [&](const Path& model) {
    return import_level(model, {.metres_per_unit = 1, .project = config.root});
  };
  Level level =
      is_plan_file(scene.path)
          ? build_level(read_plan(read_file(scene.path), scene.path, config.kinds, scene.variant),
                        {config.player, config.root, read_model})
          : import_level(scene.path, config.import);
  if (!is_plan_file(scene.path)) {
    level.player = config.player;
    level.kinds.declared_by_project = config.kinds.declared_by_project;
    for (const auto& [kind, footing] : config.kinds.footings) {
      if (!Kinds().footings.contains(kind) || Kinds().footings.at(kind) != footing)
        level.kinds.footings[kind] = footing;
    }
  }
  const Mat4 level_from_file = level.space.level_from_file();
  if (config.start) level.start = transformed(level_from_file, *config.start);
  level.open_sky = level.open_sky || config.open_sky;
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
  level.framings.insert(level.framings.end(), config.framings.begin(), config.framings.end());
  return level;
}

std::string scene_key(const SceneFile& scene, const Config& config) {
  return path_in_project(config, scene.path) + (scene.variant.empty() ? "" : "@" + scene.variant);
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
