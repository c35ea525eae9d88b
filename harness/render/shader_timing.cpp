#include "harness/render/shader_timing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "harness/core/process.hpp"

namespace snag {
namespace {

constexpr std::string_view flag = "--time-shader";
constexpr std::string_view answer = "timed ";
constexpr double patience_s = 8;

std::vector<SurfaceShader>& failed_shaders() {
  static std::vector<SurfaceShader> shaders;
  return shaders;
}

/// A material as four fields: whether it is textured, its alpha mode, and its two stages.
std::string packed(const Material& material) {
  const SurfaceShader shader = material.shader.value_or(SurfaceShader());
  return fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}", '\0', material.texture ? 1 : 0,
                     static_cast<int>(material.alpha), shader.code, shader.vertex_code);
}

Material unpacked(std::istream& input) {
  std::array<std::string, 4> fields;
  for (std::string& field : fields) std::getline(input, field, '\0');
  Material material{.alpha = static_cast<Alpha>(std::stoi(fields[1])),
                    .shader = SurfaceShader{{}, fields[2], fields[3]}};
  if (fields[0] == "1")
    material.texture = std::make_shared<Texture>(0, [] {
      return Image(256, 256, {200, 200, 200, 255});
    });
  return material;
}

ShaderTiming time_in_a_process(const Material& plain, const Material& shaded, double seconds) {
  const ProcessResult run = run_process(
      {.command = {std::filesystem::read_symlink("/proc/self/exe"), std::string(flag),
                   std::to_string(static_cast<int>(chosen_backend())), fmt::format("{}", seconds)},
       .input = packed(plain) + packed(shaded),
       .environment = {"LP_NUM_THREADS=0"},
       .limit_s = seconds + patience_s});
  const Source source{shaded.shader ? shaded.shader->files.at(0) : shaded.name};
  if (!run.failure.empty() && shaded.shader) failed_shaders().push_back(*shaded.shader);
  if (run.failure.starts_with("ran past"))
    throw InputError(source, "the shader does not end, or takes seconds for a thumbnail");
  const size_t start = run.output.rfind(answer);
  if (!run.failure.empty() || start == std::string::npos)
    throw InputError(source,
                     fmt::format("timing it {}: {}", run.failure, run.output.substr(0, 300)));
  ShaderTiming timing;
  std::istringstream fields(run.output.substr(start + answer.size()));
  fields >> timing.extra >> timing.extra_low >> timing.extra_high >> timing.plain_ms >> std::ws;
  std::getline(fields, timing.renderer);
  return timing;
}

}  // namespace

ShaderTiming summarize(std::span<const TimedPair> pairs, double pixels) {
  std::vector<double> extras;
  std::vector<double> plains_s;
  for (const TimedPair& pair : pairs) {
    extras.push_back(pair.shaded_s / pair.plain_s - 1);
    plains_s.push_back(pair.plain_s);
  }
  std::ranges::sort(extras);
  std::ranges::sort(plains_s);
  // The ranks between which a median lies 99 times in 100, whatever the distribution.
  const size_t middle = pairs.size() / 2;
  const auto reach =
      static_cast<size_t>(std::ceil(2.576 * std::sqrt(static_cast<double>(pairs.size())) / 2));
  return {extras[middle], extras[middle - std::min(middle, reach)],
          extras[std::min(pairs.size() - 1, middle + reach)],
          plains_s[middle] * 1e3 * (2560 * 1440) / pixels};
}

bool failed_in_timing(const Material& material) {
  return material.shader && std::ranges::count(failed_shaders(), *material.shader) > 0;
}

// Now and then every pair in one process is off by the same few percent, so three are asked.
ShaderTiming time_shader(const Material& plain, const Material& shaded, double seconds) {
  std::array<ShaderTiming, 3> timings;
  for (ShaderTiming& timing : timings)
    timing = time_in_a_process(plain, shaded, seconds / timings.size());
  std::ranges::sort(timings, {}, &ShaderTiming::extra);
  return timings[1];
}

void serve_shader_timing(std::span<char*> arguments) {
  if (arguments.size() != 4 || arguments[1] != flag) return;
  try {
    std::string text;
    while (read_some(STDIN_FILENO, text)) {
    }
    std::istringstream input(text);
    const Material plain = unpacked(input);
    const Material shaded = unpacked(input);
    choose_backend(static_cast<Backend>(std::stoi(arguments[2])));
    double pixels = 0;
    const auto pairs = canvas().time(plain, shaded, std::stod(arguments[3]), pixels);
    const ShaderTiming timing = summarize(pairs, pixels);
    write_all(STDOUT_FILENO,
              fmt::format("{}{} {} {} {} {}\n", answer, timing.extra, timing.extra_low,
                          timing.extra_high, timing.plain_ms, canvas().renderer()));
    _exit(0);
  } catch (const std::exception& error) {
    write_all(STDOUT_FILENO, error.what());
    _exit(1);
  }
}

}  // namespace snag
