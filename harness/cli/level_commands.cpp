#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/core/text.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/pipeline/album.hpp"
#include "harness/pipeline/run.hpp"
#include "harness/render/film.hpp"
#include "harness/results/json.hpp"
#include "reports/phrases.hpp"
#include "reports/reports.hpp"

namespace snag {
namespace {

SceneFile one_scene(const std::string& path) {
  if (std::filesystem::is_directory(path))
    throw InputError({path}, "expected a plan or a level, not a folder");
  return find_scenes({path}).at(0);
}

Level load(const SceneFile& scene, const RunOptions& options) {
  apply_process_options(options);
  return load_level(scene, config_for(scene.path, options.overrides, scene.variant));
}

std::vector<Camera> film_frames(const Survey& survey, const FilmOptions& film) {
  if (film.turntable.empty()) return walk_through(survey, film.seconds);
  const auto& parts = survey.level().parts;
  const auto part = std::ranges::find_if(parts, [&](const Part& other) {
    return other.drawn() && matches(film.turntable, other.name);
  });
  if (part == parts.end())
    throw InputError({survey.level().file},
                     fmt::format("no drawn part matches '{}'", film.turntable));
  return swing_round(*part, film.seconds);
}

}  // namespace

int info_command(const std::string& scene, const RunOptions& options) {
  const Census census = take_census(load(one_scene(scene), options));
  fmt::print("{}", options.format == "json" ? to_json(census) : terminal_census(scene, census));
  return 0;
}

int build_command(const std::string& scene, const Path& glb, const RunOptions& options) {
  const SceneFile file = one_scene(scene);
  if (lower_case(glb.extension().string()) != ".glb" ||
      (std::filesystem::exists(glb) && std::filesystem::equivalent(glb, file.path)))
    throw InputError({glb.string()}, "expected a .glb file to write, other than the level itself");
  const Level level = load(file, options);
  write_file(glb, encode_glb(level));
  fmt::print("{}: {} drawn\n", printable(glb.string()),
             counted(level.drawn_triangles(), "triangle"));
  return 0;
}

int sheet_command(const std::string& scene, const RunOptions& options, const FilmOptions& film) {
  const SceneFile file = one_scene(scene);
  Level level = load(file, options);
  if (level.wrong_units || level.drawn_triangles() == 0)
    throw InputError({level.file}, level.wrong_units.value_or("it draws nothing"));
  claim_output(options.out, {sheet_page}, {file.name});
  Verdict verdict{{.name = file.name, .source = level.file, .census = take_census(level)}};
  const bool filmed = options.film || !film.turntable.empty();
  // A walk goes through doors, so they are taken as open.
  if (filmed) std::erase_if(level.parts, [](const Part& part) { return part.role == Role::door; });
  const Survey survey(level);
  Album album(survey, options.out, scene_folder(file.name));
  const auto frames = filmed ? film_frames(survey, film) : std::vector<Camera>();
  if (filmed) {
    constexpr size_t stills = 8;
    std::vector<Camera> cameras;
    for (size_t i = 0; i < stills; ++i) {
      const size_t frame = i * frames.size() / stills;
      cameras.push_back(frames[frame]);
      cameras.back().caption = fmt::format("{} s: {}", frame / film_rate, frames[frame].caption);
    }
    album.shoot(cameras);
  }
  album.illustrate(verdict);
  SceneResult& result = verdict.result;
  if (filmed)
    write_film(album.studio(), frames,
               options.out / (result.film = (scene_folder(file.name) / "film.webm").string()));
  write_file(options.out / sheet_page, html_report({.scenes = {result}, .date = today()}));
  for (const std::string& name : {result.sheet, result.film, sheet_page}) {
    if (!name.empty()) fmt::print("{}\n", printable((options.out / name).string()));
  }
  return 0;
}

}  // namespace snag
