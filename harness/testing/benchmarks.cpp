#include <benchmark/benchmark.h>

#include "harness/render/shader_timing.hpp"

int main(int count, char** words) {
  snag::serve_shader_timing({words, static_cast<size_t>(count)});
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
