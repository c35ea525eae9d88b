#pragma once

// glslang and SPIRV-Tools, for this folder's own use.

#include <glslang/SPIRV/spirv.hpp>
#include <span>

#include "harness/core/error.hpp"
#include "harness/level/material.hpp"

namespace snag {

using Words = std::vector<uint32_t>;

enum class Stage { vertex, fragment };

void start_glslang();

/// A line of one of the user's files, by the number that `#line` gives that file.
[[nodiscard]] Source source_at(const SurfaceShader& shader, size_t file, int line);

/// The place and the cause of the first error in a log of glslang's.
[[nodiscard]] std::pair<Source, std::string> first_error(const SurfaceShader& shader,
                                                         const std::string& log);

/// `source` is a whole stage, with `shader` in it. Throws InputError with the user's file and line.
[[nodiscard]] Words compile(const SurfaceShader& shader, Stage stage, const std::string& source);

/// With functions inlined, marked loops unrolled, constants folded, and what has no effect taken
/// out.
[[nodiscard]] Words flatten(const Words& words);

template <typename Visit>
void for_each_instruction(Words& words, const Visit& visit) {
  constexpr size_t header = 5;
  for (size_t at = header; at < words.size(); at += words[at] >> spv::WordCountShift)
    visit(static_cast<spv::Op>(words[at] & spv::OpCodeMask),
          std::span(words).subspan(at + 1, (words[at] >> spv::WordCountShift) - 1));
}

}  // namespace snag
