#pragma once

#include <vector>

#include "harness/core/error.hpp"
#include "harness/level/material.hpp"

namespace snag {

/// The calls of one costly function that one line makes, loops unrolled and functions inlined.
struct CostlyCall {
  Source source;
  std::string function;
  int calls = 0;
  double operations = 0;
};

/// What a material's program does for each pixel. It is the same on every machine.
struct OperationCount {
  double operations = 0;           ///< Scalar arithmetic, with each function weighted by its cost.
  std::vector<CostlyCall> costly;  ///< In the user's files; the dearest first.
  std::vector<Source> open_loops;  ///< Loops that could not be unrolled, and count only once.
};

/// Throws InputError, with the user's file and line, where the shader does not compile.
[[nodiscard]] OperationCount count_operations(const Material& material);

/// Throws as count_operations does, but is quicker.
void check_compiles(const Material& material);

}  // namespace snag
