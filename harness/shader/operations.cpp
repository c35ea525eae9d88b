// The fragment shader is compiled to SPIR-V, inlined and unrolled, and what is left is added up.

#include "harness/shader/operations.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <glslang/SPIRV/spirv.hpp>
#include <map>
#include <regex>
#include <span>
#include <spirv-tools/optimizer.hpp>

#include "harness/shader/program.hpp"

namespace snag {
namespace {

using Words = std::vector<uint32_t>;

/// glslang can follow `#line` into SPIR-V only by file name, so each file's number becomes one.
std::string with_named_lines(std::string text) {
  text.insert(text.find('\n') + 1, "#extension GL_GOOGLE_cpp_style_line_directive : enable\n");
  return std::regex_replace(text, std::regex(R"(#line (\d+) (\d+))"), "#line $1 \"$2\"");
}

Source source_at(const SurfaceShader& shader, size_t file, int line) {
  return file >= 1 && file <= shader.files.size() ? Source{shader.files[file - 1], line}
                                                  : Source{shader.files.at(0)};
}

[[noreturn]] void fail(const SurfaceShader& shader, const std::string& log) {
  std::smatch error;
  if (!std::regex_search(log, error,
                         std::regex(R"(ERROR: (\d+):(\d+): *(?:'' *: *)?([^\n]*[^\n ]))")))
    throw InputError(source_at(shader, 0, 0), log.substr(0, log.find_last_not_of('\n') + 1));
  const size_t file = std::stoul(error[1]);
  const bool lacks_entry = file == 0 && error[3].str().starts_with("'surface'");
  throw InputError(
      source_at(shader, file, std::stoi(error[2])),
      lacks_entry ? "expected a function 'void surface(inout Surface s)'" : error[3].str());
}

Words compile(const Material& material, EShLanguage stage, const std::string& source) {
  [[maybe_unused]] static const bool ready = glslang::InitializeProcess();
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
  const SurfaceShader users = material.shader.value_or(SurfaceShader{{material.name}});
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

template <typename Visit>
void for_each_instruction(Words& words, const Visit& visit) {
  constexpr size_t header = 5;
  for (size_t at = header; at < words.size(); at += words[at] >> spv::WordCountShift)
    visit(static_cast<spv::Op>(words[at] & spv::OpCodeMask),
          std::span(words).subspan(at + 1, (words[at] >> spv::WordCountShift) - 1));
}

Words flatten(Words words) {
  for_each_instruction(words, [](spv::Op op, std::span<uint32_t> operands) {
    if (op == spv::OpLoopMerge) operands[2] = spv::LoopControlUnrollMask;
  });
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

struct Price {
  const char* function;  ///< Null for what is not worth naming.
  double operations;     ///< For each component.
};

/// By number in the GLSL.std.450 set. With `sin` at 30, counts rank shaders as llvmpipe's times do.
Price price_of_function(uint32_t number) {
  static const std::map<uint32_t, Price> prices{
      {13, {"sin", 30}},  {14, {"cos", 30}},   {15, {"tan", 60}},  {16, {"asin", 20}},
      {17, {"acos", 20}}, {18, {"atan", 25}},  {19, {"sinh", 30}}, {20, {"cosh", 30}},
      {21, {"tanh", 30}}, {25, {"atan", 30}},  {26, {"pow", 30}},  {27, {"exp", 15}},
      {28, {"log", 15}},  {29, {"exp2", 15}},  {30, {"log2", 15}}, {31, {nullptr, 4}},
      {32, {nullptr, 4}}, {43, {nullptr, 2}},  {46, {nullptr, 3}}, {49, {nullptr, 8}},
      {66, {nullptr, 8}}, {67, {nullptr, 10}}, {68, {nullptr, 3}}, {69, {nullptr, 4}}};
  const auto found = prices.find(number);
  return found == prices.end() ? Price{nullptr, 1} : found->second;
}

Price price_of(spv::Op op, std::span<const uint32_t> operands) {
  if (op == spv::OpExtInst) return price_of_function(operands[3]);
  if (op >= spv::OpImageSampleImplicitLod && op <= spv::OpImageDrefGather) return {"texture", 25};
  if (op == spv::OpDot) return {nullptr, 5};
  if (op >= spv::OpVectorTimesMatrix && op <= spv::OpMatrixTimesMatrix) return {nullptr, 6};
  if (op >= spv::OpUDiv && op <= spv::OpFMod) return {nullptr, 4};
  const bool is_arithmetic = (op >= spv::OpConvertFToU && op <= spv::OpConvertUToF) ||
                             (op >= spv::OpSNegate && op <= spv::OpFwidthCoarse);
  return {nullptr, is_arithmetic ? 1.0 : 0.0};
}

}  // namespace

void check_compiles(const Material& material) {
  const ProgramText program = program_for(material);
  compile(material, EShLangFragment, program.fragment);
  compile(material, EShLangVertex, program.vertex);
}

OperationCount count_operations(const Material& material) {
  Words words = flatten(compile(material, EShLangFragment, program_for(material).fragment));
  OperationCount count;
  std::map<uint32_t, uint32_t> components;
  std::map<uint32_t, size_t> files;
  std::map<std::tuple<size_t, int, std::string>, CostlyCall> costly;
  size_t file = 0;
  int line = 0;
  for_each_instruction(words, [&](spv::Op op, std::span<const uint32_t> operands) {
    if (op == spv::OpTypeVector) components[operands[0]] = operands[2];
    if (op == spv::OpString)
      files[operands[0]] = std::strtoul(reinterpret_cast<const char*>(&operands[1]), nullptr, 10);
    if (op == spv::OpLine)
      std::tie(file, line) = std::pair(files[operands[0]], static_cast<int>(operands[1]));
    const bool is_users = file > 0 && material.shader;
    if (op == spv::OpLoopMerge && is_users)
      count.open_loops.push_back(source_at(*material.shader, file, line));
    const Price price = price_of(op, operands);
    if (price.operations == 0) return;
    const double operations = price.operations * std::max(1U, components[operands[0]]);
    count.operations += operations;
    if (price.function == nullptr || !is_users) return;
    CostlyCall& call = costly[{file, line, price.function}];
    call = {source_at(*material.shader, file, line), price.function, call.calls + 1,
            call.operations + operations};
  });
  for (const auto& [place, call] : costly) count.costly.push_back(call);
  std::ranges::stable_sort(count.costly, std::greater{}, &CostlyCall::operations);
  return count;
}

}  // namespace snag
