#include <benchmark/benchmark.h>

#include "harness/core/process.hpp"
#include "harness/core/scratch.hpp"
#include "harness/reference/difference.hpp"
#include "harness/render/studio.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/stopwatch.hpp"

namespace snag {
namespace {

/// Reading and comparing two 1280 x 720 PNG files, beside ImageMagick and OpenImageIO. The second
/// has a crack (argument 0), or is from a camera that has moved (1).
void picture_comparison(benchmark::State& state) {
  const Level level =
      fixtures::plan_level(read_file(fixtures::source_folder() / "scenes/gallery.plan.toml"));
  const Survey survey(level);
  const Studio studio(survey);
  const Scratch folder;
  const std::array files{(folder.path() / "a.png").string(), (folder.path() / "b.png").string()};
  Camera camera = level.cameras.at(5);
  camera.width_px = 1280;
  camera.height_px = 720;
  write_file(files[0], encode_png(studio.photograph(camera)));
  camera.position.x += 0.05 * static_cast<double>(state.range(0));
  Image second = studio.photograph(camera);
  second.fill(600, 600, 20, 1, {0, 0, 0, 255});
  write_file(files[1], encode_png(second));

  std::array<Exposure, 2> pair{{{{}, Image(1280, 720)}, {{}, Image(1280, 720)}}};
  std::array<double, 3> seconds{};
  while (state.KeepRunning()) {
    seconds[0] += seconds_of([&] {
      parallel_for(2, [&](size_t i) { pair[i].picture = decode_image(read_file(files[i])); });
      if (changed_pixels(pair[0], pair[1]).empty()) state.SkipWithError("the change was missed");
    });
    size_t peer = 0;
    for (const auto& command :
         {std::vector<std::string>{"compare", "-metric", "AE", files[0], files[1], "null:"},
          {"idiff", files[0], files[1]}}) {
      seconds[++peer] += seconds_of([&] {
        if (run_process({command}).failure.starts_with("could not"))
          state.SkipWithError("needs imagemagick and openimageio-tools");
      });
    }
  }
  state.counters = {{"ms", 1e3 * seconds[0] / static_cast<double>(state.iterations())},
                    {"times_compare", seconds[1] / seconds[0]},
                    {"times_idiff", seconds[2] / seconds[0]}};
}
BENCHMARK(picture_comparison)
    ->Arg(0)
    ->Arg(1)
    ->Iterations(10)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

}  // namespace
}  // namespace snag
