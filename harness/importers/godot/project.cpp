#include "harness/importers/godot/project.hpp"

#include <fstream>
#include <set>
#include <sstream>

namespace snag::godot {

namespace fs = std::filesystem;

Path Project::file(const std::string& resource) const {
  const size_t start = resource.starts_with("res://") ? 6 : 0;
  return (root / resource.substr(start, resource.find("::") - start)).lexically_normal();
}

std::string Project::resource(const Path& file) const {
  const auto whole = [](const Path& path) { return fs::absolute(path).lexically_normal(); };
  return "res://" + whole(file).lexically_relative(whole(root)).generic_string();
}

std::vector<fs::directory_entry> Project::entries() const {
  std::vector<fs::directory_entry> found;
  std::set<Path> linked{fs::canonical(root)};
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root,
                                              fs::directory_options::follow_directory_symlink |
                                                  fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); entry.increment(error)) {
    const Path& path = entry->path();
    const bool is_passed_over =
        path.filename().string().starts_with('.') ||
        (entry->is_directory(error) &&
         (fs::exists(path / ".gdignore", error) || fs::exists(path / "project.godot", error) ||
          (entry->is_symlink() && !linked.insert(fs::canonical(path)).second)));
    if (is_passed_over)
      entry.disable_recursion_pending();
    else
      found.push_back(*entry);
  }
  return found;
}

std::optional<Project> project_of(const Path& path) {
  for (Path folder = fs::absolute(path).lexically_normal();; folder = folder.parent_path()) {
    if (std::error_code error; fs::exists(folder / "project.godot", error))
      return Project{path.is_absolute() ? folder : folder.lexically_proximate(fs::current_path())};
    if (folder == folder.root_path()) return std::nullopt;
  }
}

void hide_from_godot(const Path& folder) {
  const auto project = project_of(folder);
  // A folder that holds anything of Godot's is not snag's alone.
  if (!project || fs::exists(folder / ".gdignore") || fs::equivalent(project->root, folder)) return;
  for (const auto& entry : Project{folder}.entries()) {
    static const std::set<Path> own{".gd", ".cs", ".tscn", ".scn", ".tres", ".res", ".import"};
    if (own.contains(entry.path().extension())) return;
  }
  write_file(folder / ".gdignore", "");
}

std::string peek(const Path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(text).str();
}

}  // namespace snag::godot
