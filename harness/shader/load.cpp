#include "harness/shader/load.hpp"

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "harness/shader/godot.hpp"

namespace snag {
namespace {

/// Godot's `res://` is the folder that holds project.godot.
Path resource_root(const Path& shader, const Path& project) {
  for (Path folder = shader.parent_path(); !folder.empty() && folder != folder.root_path();
       folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / "project.godot")) return folder;
  }
  return project;
}

/// Comments become spaces, so that lines keep their numbers.
std::string without_comments(std::string text) {
  for (size_t at = text.find_first_of("/\""); at != std::string::npos;
       at = text.find_first_of("/\"", at + 1)) {
    if (text[at] == '"') {
      at = std::min(text.find_first_of("\"\n", at + 1), text.size() - 1);
      continue;
    }
    size_t end = at;
    if (text.compare(at, 2, "//") == 0) end = std::min(text.find('\n', at), text.size());
    if (text.compare(at, 2, "/*") == 0)
      end = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    for (size_t i = at; i < end; ++i) text[i] = text[i] == '\n' ? '\n' : ' ';
  }
  return text;
}

void append_file(SurfaceShader& shader, const Path& file, const Path& project, int depth) {
  constexpr size_t longest_line = 4000;
  static const std::regex include(R"re(\s*#\s*include\s*"([^"]*)"\s*)re");
  static const std::regex version(R"(\s*#\s*version\b.*)");
  std::string text = read_file(file);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  shader.files.push_back(file.string());
  const size_t number = shader.files.size();
  shader.code += fmt::format("#line 1 {}\n", number);
  std::istringstream lines(without_comments(text));
  Source source{file.string(), 1};
  for (std::string line; std::getline(lines, line); ++source.line) {
    if (line.size() > longest_line)
      throw InputError(source,
                       fmt::format("expected at most {} characters on a line", longest_line));
    std::smatch name;
    if (!std::regex_match(line, name, include)) {
      shader.code += (std::regex_match(line, version) ? "" : line) + "\n";
      continue;
    }
    if (depth > 16 || shader.files.size() > 256)
      throw InputError(source, "includes are nested too deeply; does a file include itself?");
    const bool is_resource = name[1].str().starts_with("res://");
    append_file(
        shader,
        existing_file(source, is_resource ? resource_root(file, project) / "project.godot" : file,
                      name[1].str().substr(is_resource ? 6 : 0), project),
        project, depth + 1);
    shader.code += fmt::format("#line {} {}\n", source.line + 1, number);
  }
}

}  // namespace

void attach_shader(Material& material, const Source& named_at, const std::string& name,
                   const Path& project) {
  const Path file = existing_file(named_at, named_at.file, name, project);
  SurfaceShader shader;
  append_file(shader, file, project, 0);
  material.shader = file.extension() == ".gdshader" ? translate_godot(shader) : shader;
}

}  // namespace snag
