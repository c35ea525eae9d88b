#pragma once

#include <span>

#include "harness/render/canvas.hpp"

namespace snag {

/// What a material's shader adds to the time of the plain material, where it fills the frame.
struct ShaderTiming {
  double extra = 0;      ///< 0.5 is half as long again.
  double extra_low = 0;  ///< With `extra_high`, a 99% confidence interval.
  double extra_high = 0;
  double plain_ms = 0;  ///< At 2560 x 1440, on one thread of a software renderer.
  std::string renderer;
};

/// The median of the pairs' ratios, which other work on the machine barely moves.
[[nodiscard]] ShaderTiming summarize(std::span<const TimedPair> pairs, double pixels);

/// Times `shaded` against `plain` in a process of its own, which has no render threads to blur the
/// clock and can be stopped. Throws InputError for a shader that does not end.
[[nodiscard]] ShaderTiming time_shader(const Material& plain, const Material& shaded,
                                       double seconds);

/// Every program that calls time_shader must call this first in main(). In the timing process, it
/// does the work and exits.
void serve_shader_timing(std::span<char*> arguments);

/// Whether this material's shader never ended, or the driver refused it, when it was timed.
[[nodiscard]] bool failed_in_timing(const Material& material);

}  // namespace snag
