#include "harness/shader/preprocess.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <deque>
#include <regex>
#include <sstream>

#include "harness/shader/compiler.hpp"

namespace snag {
namespace {

// For includes, for lines that are continued, and for the strings in Godot's hints.
constexpr const char* extensions =
    "#extension GL_GOOGLE_include_directive : enable\n"
    "#extension GL_ARB_shading_language_420pack : enable\n"
    "#extension GL_EXT_debug_printf : enable\n";
constexpr const char* godot_defines =
    "#define RENDERER_COMPATIBILITY 0\n#define RENDERER_MOBILE 1\n"
    "#define RENDERER_FORWARD_PLUS 2\n#define CURRENT_RENDERER 2\n";

/// Godot's `res://` is the folder that holds project.godot.
Path resource_root(const Path& shader, const Path& project) {
  for (Path folder = shader.parent_path(); !folder.empty() && folder != folder.root_path();
       folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / "project.godot")) return folder;
  }
  return project;
}

/// The text of a file, less any `#version`, which is snag's to choose.
std::string source_text(Source source, const std::string& bytes) {
  constexpr size_t longest_line = 4000;
  static const std::regex version(R"(\s*#\s*version\b.*)");
  std::istringstream lines(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::string text;
  for (std::string line; std::getline(lines, line); ++source.line) {
    if (line.size() > longest_line)
      throw InputError(source,
                       fmt::format("expected at most {} characters on a line", longest_line));
    if (line.ends_with('\r')) line.pop_back();
    text += (std::regex_match(line, version) ? "" : line) + "\n";
  }
  return text;
}

/// Hands glslang the files that a shader includes. It knows each by its number in `files`, from 1.
class Includes : public glslang::TShader::Includer {
 public:
  Includes(std::vector<std::string>& files, const Path& project, bool is_godot)
      : files_(files), project_(project), is_godot_(is_godot) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    try {
      const std::string& text = texts_.emplace_back(open(name, includer, depth));
      return &results_.emplace_back(std::to_string(files_.size()), text.data(), text.size(),
                                    nullptr);
    } catch (const std::exception& error) {
      if (failure_.empty()) failure_ = error.what();
      return nullptr;
    }
  }
  void releaseInclude(IncludeResult*) override {}

  /// Why the first include that failed did so; empty if none did.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  std::string open(const std::string& name, const char* includer, size_t depth) {
    constexpr size_t deepest = 16;
    constexpr size_t most_files = 256;
    if (depth > deepest || files_.size() > most_files)
      throw InputError("includes are nested too deeply; does a file include itself?");
    const Path from =
        files_[std::clamp<size_t>(std::strtoul(includer, nullptr, 10), 1, files_.size()) - 1];
    const Path file =
        name.starts_with("res://")
            ? named_file(resource_root(from, project_) / "project.godot", name.substr(6), project_)
            : named_file(from, name, project_);
    // Godot includes a file only once, with or without a guard.
    const bool is_repeat = is_godot_ && std::ranges::count(files_, file.string()) > 0;
    files_.push_back(file.string());
    return is_repeat ? "\n" : source_text({file.string(), 1}, read_file(file));
  }

  std::vector<std::string>& files_;
  const Path& project_;
  bool is_godot_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  std::string failure_;
};

SurfaceShader expand(const Source& written_at, const std::string& bytes, const Path& project,
                     const std::string& defines, bool is_godot) {
  start_glslang();
  SurfaceShader shader{{written_at.file}};
  const std::string first_line = fmt::format("#line {} \"1\"", written_at.line);
  const std::string text = fmt::format("{}{}{}{}\n{}", extensions, is_godot ? godot_defines : "",
                                       defines, first_line, source_text(written_at, bytes));
  const char* start = text.c_str();
  const char* name = "0";
  glslang::TShader unit(EShLangFragment);
  unit.setStringsWithLengthsAndNames(&start, nullptr, &name, 1);
  Includes includes(shader.files, project, is_godot);
  std::string output;
  if (!unit.preprocess(GetDefaultResources(), 330, ECoreProfile, true, false, EShMsgDefault,
                       &output, includes)) {
    const auto [source, cause] = first_error(shader, unit.getInfoLog());
    throw InputError(source, cause.starts_with("'#include'") && !includes.failure().empty()
                                 ? includes.failure()
                                 : cause);
  }
  // GLSL itself knows files only by number.
  shader.code = std::regex_replace(output.substr(output.find(first_line)),
                                   std::regex(R"re(#line (\d{1,9}) "(\d{1,9})")re"), "#line $1 $2");
  return shader;
}

}  // namespace

SurfaceShader preprocess(const Path& file, const Path& project, const std::string& defines) {
  return expand({file.string(), 1}, read_file(file), project, defines, is_godot_shader(file));
}

SurfaceShader preprocess_godot(const Source& written_at, const std::string& text,
                               const Path& project) {
  return expand(written_at, text, project, "", true);
}

}  // namespace snag
