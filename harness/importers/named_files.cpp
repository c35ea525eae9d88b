#include "harness/importers/named_files.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "harness/core/text.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

bool holds(const Path& folder, const char* name) {
  std::error_code unreadable;
  return fs::exists(folder / name, unreadable);
}

/// Whether a folder holds far more than one project: a home, what lies above one, or /tmp.
bool is_common(const Path& folder) {
  std::error_code unknown;
  if (!folder.has_relative_path() ||
      (fs::status(folder, unknown).permissions() & fs::perms::sticky_bit) != fs::perms::none)
    return true;
  const char* home = std::getenv("HOME");
  const Path to_home =
      fs::weakly_canonical(home != nullptr ? home : "/", unknown).lexically_relative(folder);
  return !to_home.empty() && *to_home.begin() != "..";
}

Path surroundings_of(const Path& project) {
  if (holds(project, "snag.toml")) return {};
  const Path own = fs::canonical(project);
  for (Path folder = own; !is_common(folder); folder = folder.parent_path()) {
    for (const char* mark : {".git", "project.godot", "ProjectSettings"}) {
      if (holds(folder, mark)) return folder;
    }
  }
  return is_common(own.parent_path()) ? Path() : own.parent_path();
}

/// Whether a file, with links followed, is of a kind that levels name and is not hidden.
bool is_asset(const Path& file, const Path& surroundings) {
  const Path inside = fs::weakly_canonical(fs::absolute(file)).lexically_relative(surroundings);
  return matches_any({"*.png", "*.jpg", "*.jpeg", "*.webp", "*.tga", "*.bmp", "*.mtl", "*.bin"},
                     inside.string()) &&
         std::ranges::none_of(inside,
                              [](const Path& step) { return step.string().starts_with('.'); });
}

bool is_absolute(const std::string& name) {
  return name.find("://") == std::string::npos && matches_any({"[/\\\\]*", "[a-z]:[/\\\\]*"}, name);
}

}  // namespace

NamedFiles::NamedFiles(Path project) : project_(project.empty() ? "." : std::move(project)) {
  if (fs::is_directory(project_)) surroundings_ = surroundings_of(project_);
}

Path NamedFiles::find(const Path& from, const std::string& name) const {
  if (name.find("://") != std::string::npos)
    throw InputError("it is a URL, and snag opens only files");
  const auto under = [&](const Path& root) -> std::optional<Path> {
    try {
      return root.empty() ? std::nullopt : std::optional(named_file(from, name, root));
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  try {
    std::optional<Path> file = under(project_);
    if (!file && (file = under(surroundings_)) && !is_asset(*file, surroundings_)) file.reset();
    // Exporters write paths of the artist's machine, for files that are then shipped alongside.
    if (is_absolute(name) && !(file && fs::exists(*file)))
      return find(from, "./" + shown_name(name));
    if (file) return *file;
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot read it: " + error.code().message());
  }
  throw InputError("it is outside the project; put a snag.toml in a folder that holds both files");
}

std::string NamedFiles::read(const Path& from, const std::string& name) const {
  const Path file = find(from, name);
  try {
    return read_file(file);
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()).substr((file.string() + ": ").size()));
  }
}

std::string shown_name(const std::string& name) {
  return is_absolute(name) || name.starts_with("file:") ? name.substr(name.find_last_of("/\\") + 1)
                                                        : name;
}

}  // namespace snag
