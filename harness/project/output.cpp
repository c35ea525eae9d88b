#include "harness/project/output.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

#include "harness/core/text.hpp"
#include "harness/core/update.hpp"
#include "harness/importers/godot/project.hpp"
#include "harness/project/scenes.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

constexpr const char* scenes_folder = "scenes";
/// Lists the folders in `scenes/` that are snag's, one to a line.
constexpr const char* list_file = ".snag-scenes";

/// A report is known by how it begins, so that one which a user has since replaced is theirs.
bool is_our_report(const Path& file) {
  static const std::map<std::string, std::string> beginnings{
      {".html", "<!doctype html>*Content-Security-Policy*<title>snag: *"},
      {".json", "{\n \"format\": [0-9]*,\n \"scenes\": *"},
      {".md", "## snag: *"},
      {".sarif", "{*\"driver\": {\n     \"name\": \"snag\",*"},
      {".xml", "<?xml *<testsuites name=\"snag\" *"}};
  std::error_code absent;
  if (!fs::is_regular_file(fs::symlink_status(file, absent))) return false;
  std::string head(512, '\0');
  std::ifstream(file).read(head.data(), static_cast<std::streamsize>(head.size()));
  return matches(beginnings.at(file.extension()), head);
}

bool holds_a_report(const Path& out) {
  return is_our_report(out / "results.json") || is_our_report(out / sheet_page);
}

bool is_vacant(const Path& path) {
  const fs::file_status status = fs::symlink_status(path);
  return !fs::exists(status) || (!fs::is_symlink(status) && fs::is_empty(path));
}

[[noreturn]] void refuse(const Path& path) {
  throw InputError({path.string()},
                   "snag did not write this, and would replace it; move it, or choose another "
                   "folder with --out");
}

/// A report without the list is from 0.1, or has lost its hidden files on the way from CI.
std::set<std::string> our_scene_folders(const Path& out, const std::optional<std::string>& list) {
  std::set<std::string> names;
  std::istringstream lines(list.value_or(""));
  for (std::string name; std::getline(lines, name);) names.insert(name);
  if (!list && holds_a_report(out) && fs::is_directory(out / scenes_folder)) {
    for (const Path& folder : fs::directory_iterator(out / scenes_folder))
      names.insert(folder.filename());
  }
  return names;
}

}  // namespace

Path scene_folder(const std::string& name) { return Path(scenes_folder) / folder_name(name); }

void claim_output(const Path& out, const std::vector<std::string>& files,
                  const std::vector<std::string>& scenes) {
  if (fs::is_symlink(out / list_file)) refuse(out / list_file);
  update_file(out / list_file, [&](const std::optional<std::string>& list) {
    for (const std::string& name : files) {
      if (!is_vacant(out / name) && !is_our_report(out / name)) refuse(out / name);
    }
    std::set<std::string> ours = our_scene_folders(out, list);
    for (const std::string& scene : scenes) {
      const Path folder = out / scene_folder(scene);
      if (ours.insert(folder.filename()).second && !is_vacant(folder)) refuse(folder);
    }
    return fmt::format("{}", fmt::join(ours, "\n"));
  });
  godot::hide_from_godot(out);
}

bool is_output_level(const Path& level) {
  const Path folder = fs::absolute(level).lexically_normal().parent_path();
  const Path out = folder.parent_path().parent_path();
  return folder.parent_path().filename() == scenes_folder &&
         (level.filename() == "markers.glb" || matches("seed-[0-9]*", folder.filename())) &&
         (fs::exists(out / list_file) || holds_a_report(out));
}

}  // namespace snag
