// The fragment shader is compiled to SPIR-V, inlined and unrolled, and what is left is added up.

#include "harness/shader/operations.hpp"

#include <map>

#include "harness/shader/compiler.hpp"
#include "harness/shader/program.hpp"

namespace snag {
namespace {

SurfaceShader shader_of(const Material& material) {
  return material.shader.value_or(SurfaceShader{{material.name}});
}

Words marked_for_unrolling(Words words) {
  for_each_instruction(words, [](spv::Op op, std::span<uint32_t> operands) {
    if (op == spv::OpLoopMerge) operands[2] = spv::LoopControlUnrollMask;
  });
  return words;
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
  std::ignore = compile(shader_of(material), Stage::fragment, program.fragment);
  std::ignore = compile(shader_of(material), Stage::vertex, program.vertex);
}

OperationCount count_operations(const Material& material) {
  Words words = flatten(marked_for_unrolling(
      compile(shader_of(material), Stage::fragment, program_for(material).fragment)));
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
