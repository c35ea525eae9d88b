#include "harness/shader/compiler.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <regex>
#include <spirv-tools/optimizer.hpp>

namespace snag {
namespace {

/// glslang can follow `#line` into SPIR-V only by file name, so each file's number becomes one.
std::string with_named_lines(std::string text) {
  text.insert(text.find('\n') + 1, "#extension GL_GOOGLE_cpp_style_line_directive : enable\n");
  return std::regex_replace(text, std::regex(R"(#line (\d+) (\d+))"), "#line $1 \"$2\"");
}

[[noreturn]] void fail(const SurfaceShader& shader, const std::string& log) {
  const auto [source, cause] = first_error(shader, log);
  throw InputError(source, source.line == 0 && cause.starts_with("'surface'")
                               ? "expected a function 'void surface(inout Surface s)'"
                               : cause);
}

}  // namespace

void start_glslang() { [[maybe_unused]] static const bool ready = glslang::InitializeProcess(); }

Source source_at(const SurfaceShader& shader, size_t file, int line) {
  return file >= 1 && file <= shader.files.size() ? Source{shader.files[file - 1], line}
                                                  : Source{shader.files.at(0)};
}

std::pair<Source, std::string> first_error(const SurfaceShader& shader, const std::string& log) {
  static const std::regex line(R"(ERROR: (\d{1,9}):(\d{1,9}): *(?:'' *: *)?([^\n]{0,400}[^\n ]))");
  std::smatch error;
  if (!std::regex_search(log, error, line))
    return {source_at(shader, 0, 0), log.substr(0, log.find_last_not_of('\n') + 1)};
  return {source_at(shader, std::stoul(error[1]), std::stoi(error[2])), error[3]};
}

Words compile(const SurfaceShader& users, Stage which, const std::string& source) {
  start_glslang();
  const EShLanguage stage = which == Stage::vertex ? EShLangVertex : EShLangFragment;
  const std::string text = with_named_lines(source);
  const char* start = text.c_str();
  const char* name = "0";
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&start, nullptr, &name, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientOpenGL, 100);
  shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setAutoMapLocations(true);
  shader.setAutoMapBindings(true);
  if (!shader.parse(GetDefaultResources(), 330, false, EShMsgDebugInfo))
    fail(users, shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault) || !program.mapIO()) fail(users, program.getInfoLog());
  Words words;
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words, &options);
  return words;
}

Words flatten(const Words& words) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_0);
  optimizer.RegisterPassesFromFlags(
      {"--wrap-opkill", "--eliminate-dead-branches", "--merge-return",
       "--inline-entry-points-exhaustive", "--eliminate-dead-functions", "--private-to-local",
       "--scalar-replacement=100", "--convert-local-access-chains", "--ssa-rewrite", "--ccp",
       "--eliminate-dead-code-aggressive", "--loop-unroll", "--eliminate-dead-branches",
       "--simplify-instructions", "--redundancy-elimination", "--eliminate-dead-code-aggressive"});
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words flat;
  if (!optimizer.Run(words.data(), words.size(), &flat, options))
    throw std::runtime_error("SPIRV-Tools could not unroll the shader");
  return flat;
}

}  // namespace snag
