#include "harness/importers/godot/importing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/core/text.hpp"
#include "harness/core/update.hpp"

namespace snag::godot {
namespace {

namespace fs = std::filesystem;

int64_t time_of(const Path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent).time_since_epoch().count();
}

Path data_folder(const Project& project) {
  const bool is_shown =
      peek(project.settings()).find("use_hidden_project_data_directory=false") != std::string::npos;
  return project.root / (is_shown ? "godot" : ".godot");
}

/// Godot ends the import of an asset by writing NAME-HASH.md5 beside what it made.
bool is_imported(const Path& asset, const Path& data) {
  const Path settings = asset.string() + ".import";
  const std::string text = peek(settings);
  const std::string made = "imported/" + asset.filename().string() + "-";
  const size_t at = text.find(made);
  return at != std::string::npos && time_of(data / (text.substr(at, made.size() + 32) + ".md5")) >=
                                        std::max(time_of(asset), time_of(settings));
}

/// The `class_name` of a script; empty if it has none.
std::string class_of(const Path& script) {
  const std::string text = "\n" + peek(script);
  const size_t at = text.find("class_name ");
  if (at == std::string::npos || text.rfind('#', at) + 1 > text.rfind('\n', at) + 1) return "";
  const size_t start = text.find_first_not_of(' ', at + 11);
  return text.substr(std::min(start, text.size()), text.find_first_of(" \t\r\n,:", start) - start);
}

/// A line for each thing that may need an import. Some stay after one, as assets that fail do.
std::vector<std::string> doubts(const Project& project, const Path& data) {
  static const std::set<std::string> assets{
      ".glb", ".gltf", ".blend", ".fbx", ".obj", ".dae", ".png", ".jpg", ".jpeg", ".webp", ".svg",
      ".tga", ".bmp",  ".exr",   ".hdr", ".wav", ".ogg", ".mp3", ".ttf", ".otf",  ".woff2"};
  const std::string classes = peek(data / "global_script_class_cache.cfg");
  std::vector<std::string> lines;
  for (const fs::directory_entry& entry : project.entries()) {
    const Path& path = entry.path();
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".gd") {
      const std::string name = class_of(path);
      const size_t at = classes.find(fmt::format("\"class\": &\"{}\"", name));
      if (!name.empty() &&
          classes.find('"' + project.resource(path) + '"', at) >= classes.find('}', at))
        lines.push_back(fmt::format("{} {}", project.resource(path), name));
    } else if (extension == ".gdextension") {
      if (peek(data / "extension_list.cfg").find(project.resource(path)) == std::string::npos)
        lines.push_back(project.resource(path));
    } else if (const Path settings = path.string() + ".import";
               (assets.contains(extension) || fs::exists(settings)) && !is_imported(path, data)) {
      lines.push_back(
          fmt::format("{} {} {}", project.resource(path), time_of(path), time_of(settings)));
    }
  }
  return lines;
}

}  // namespace

void keep_imported(const Project& project, const ProcessSpec& import, bool anyway) {
  const FolderLock lock(project.root);
  const Path data = data_folder(project);
  const Path record = data / "snag-imported-1.txt";
  const std::string known = peek(record);
  const auto is_known = [&](const std::string& line) {
    return known.find('\n' + line + '\n') != std::string::npos;
  };
  if (!anyway && std::ranges::all_of(doubts(project, data), is_known)) return;
  fmt::print(stderr, "importing {} into Godot\n", printable(project.settings().string()));
  if (const ProcessResult run = run_process(import); !run.failure.empty())
    throw InputError(
        fmt::format("Godot's import of its project {}; open {} in the editor to see why",
                    run.failure, project.settings().string()));
  write_file(record, fmt::format("\n{}\n", fmt::join(doubts(project, data), "\n")));
}

}  // namespace snag::godot
