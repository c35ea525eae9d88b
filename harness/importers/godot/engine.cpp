#include "harness/importers/godot/engine.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/core/text.hpp"
#include "harness/importers/godot/assets_gd.hpp"
#include "harness/importers/godot/boot_gd.hpp"
#include "harness/importers/godot/census_gd.hpp"
#include "harness/importers/godot/complaints.hpp"
#include "harness/importers/godot/importing.hpp"
#include "harness/importers/godot/loads_gd.hpp"
#include "harness/importers/godot/play_gd.hpp"

namespace snag::godot {
namespace {

namespace fs = std::filesystem;

using Release = std::pair<int, int>;
constexpr Release oldest{4, 2};

std::optional<Release> release_in(const std::string& text, const std::string& before) {
  std::smatch found;
  if (!std::regex_search(text, found, std::regex(before + R"((\d{1,3})\.(\d{1,3}))")))
    return std::nullopt;
  return Release(std::stoi(found[1]), std::stoi(found[2]));
}

Project project_around(const Path& scene) {
  std::ignore = read_file(scene);
  const auto project = project_of(scene);
  if (!project) throw InputError("there is no project.godot in its folder, or in one above");
  return *project;
}

/// What follows the last of play.gd's lines to begin with `word`, once that line is whole.
std::optional<std::string> said(const std::string& output, const std::string& word) {
  const std::string start = "\nsnag-engine: " + word;
  const size_t at = output.rfind(start);
  const size_t end = at == std::string::npos ? at : output.find('\n', at + 1);
  if (end == std::string::npos) return std::nullopt;
  return output.substr(at + start.size(), end - at - start.size());
}

/// A likely cause of whatever went wrong.
std::string note_on_versions(const Project& project) {
  const auto saved =
      release_in(peek(project.settings()), R"(config/features=PackedStringArray\(")");
  return saved > release_in(version(), "")
             ? fmt::format(" (the project is of Godot {}.{}, and this is {})", saved->first,
                           saved->second, version())
             : "";
}

}  // namespace

std::string program() {
  const char* named = std::getenv("GODOT");
  return named != nullptr && *named != '\0' ? named : "godot";
}

const std::string& version() {
  static std::map<std::string, std::string> versions;
  if (const auto known = versions.find(program()); known != versions.end()) return known->second;
  const ProcessResult run = run_process({{program(), "--headless", "--version"}});
  const std::string advice =
      fmt::format("put Godot {}.{} or later on the path as 'godot', or name it in $GODOT",
                  oldest.first, oldest.second);
  std::smatch found;
  if (!std::regex_search(run.output, found, std::regex(R"((?:^|\n)(\d{1,3}\.\d{1,3}\.\S{1,80}))")))
    throw InputError(fmt::format("it takes Godot to open a scene, and '{}' {}: {}", program(),
                                 run.failure.starts_with("could not") ? "was not found"
                                 : run.failure.empty()                ? "gave no version"
                                                                      : run.failure,
                                 advice));
  if (release_in(found[1], "") < oldest)
    throw InputError(
        fmt::format("'{}' is Godot {}, which is too old: {}", program(), found.str(1), advice));
  return versions[program()] = found[1];
}

Engine::Engine(Path scene, PlayOptions options, const std::string& script)
    : scene_(std::move(scene)),
      project_(project_around(scene_)),
      options_(std::move(options)),
      script_(scratch_.path() / (script.empty() ? "play.gd" : "own.gd")),
      dependencies_(project_) {
  std::ignore = version();
  for (const auto& [name, text] : {std::pair{"assets.gd", embedded::assets_gd},
                                   {"boot.gd", embedded::boot_gd},
                                   {"census.gd", embedded::census_gd},
                                   {"loads.gd", embedded::loads_gd},
                                   {"play.gd", embedded::play_gd},
                                   {"own.gd", script}})
    write_file(scratch_.path() / name, text);
  import(false);
}

ProcessSpec Engine::launch(const std::vector<std::string>& flags) const {
  ProcessSpec spec{
      .command = {program(), "--xr-mode", "off", "--path", fs::absolute(project_.root)},
      .environment = {"XDG_DATA_HOME=" + (scratch_.path() / "user").string()},
      .limit_s = options_.limit_s};
  spec.command.insert(spec.command.end(), flags.begin(), flags.end());
  return spec;
}

void Engine::import(bool anyway) const {
  ProcessSpec spec = launch({"--headless", "--import"});
  spec.limit_s *= 10;
  keep_imported(project_, spec, anyway);
}

void Engine::start() {
  ProcessSpec spec = is_on_a_screen()
                         ? launch({"--rendering-method", "gl_compatibility", "--rendering-driver",
                                   "opengl3", "--audio-driver", "Dummy", "--disable-render-loop",
                                   "--disable-vsync", "--windowed", "--resolution", "64x64"})
                         : launch({"--headless"});
  if (display_)
    spec.environment.insert(spec.environment.end(), display_->environment().begin(),
                            display_->environment().end());
  spec.command.insert(
      spec.command.end(),
      {"--fixed-fps", "60", "--disable-crash-handler", "-s", scratch_.path() / "boot.gd", "--",
       script_, project_.resource(scene_), options_.ready_signal.value_or("snag_ready"),
       options_.seed_property.value_or("snag_seed")});
  process_.emplace(spec, true);
}

/// Listens until the scene is taken, and returns the engine's lesser complaints.
std::vector<std::string> Engine::hear_out() {
  const auto grave_in = [&](std::string_view output) -> std::optional<Complaint> {
    const std::vector<Complaint> all = complaints_in(output, project_);
    const auto grave = std::ranges::find_if(all, &Complaint::is_grave);
    return grave == all.end() ? std::nullopt : std::optional(*grave);
  };
  size_t heard = 0;
  const ProcessResult run = process_->listen([&](const std::string& output) {
    constexpr size_t overlap = 2000;
    const std::string fresh = output.substr(heard - std::min(heard, overlap));
    heard = output.size();
    return said(fresh, "taken") || said(fresh, "refused ") ||
           (!options_.allows_script_errors && grave_in(fresh));
  });
  const std::vector<Complaint> complaints = complaints_in(run.output, project_);
  if (const auto grave = grave_in(run.output); grave && !options_.allows_script_errors)
    throw InputError(fmt::format(
        "Godot met an error in playing it: {}{}; if the level is whole all the same, pass "
        "--allow-script-errors",
        grave->text, note_on_versions(project_)));
  if (!said(run.output, "taken")) {
    std::string cause =
        said(run.output, "refused ")
            .value_or("Godot " +
                      (run.failure.empty() ? "was quit before the scene was built" : run.failure));
    if (const auto awaited = said(run.output, "waiting /root"))
      cause += fmt::format(", while {} had yet to emit '{}'", *awaited,
                           options_.ready_signal.value_or("snag_ready"));
    if (!complaints.empty()) cause += "; its last error: " + complaints.back().text;
    throw InputError(cause + note_on_versions(project_));
  }
  constexpr size_t most_shown = 5;
  std::vector<std::string> warnings;
  for (size_t i = 0; i < std::min(complaints.size(), most_shown); ++i)
    warnings.push_back("Godot says: " + complaints[i].text);
  if (complaints.size() > most_shown) warnings.emplace_back("Godot printed more errors than these");
  return warnings;
}

Taken Engine::play(std::optional<int64_t> seed) {
  // What the last seed saved is no part of the next.
  std::error_code absent;
  std::vector<Path> saved;
  for (const auto& entry : fs::recursive_directory_iterator(scratch_.path() / "user", absent)) {
    if (entry.is_regular_file()) saved.push_back(entry.path());
  }
  for (const Path& file : saved) fs::remove(file, absent);

  if (!process_) start();
  process_->tell(seed ? fmt::format("{}\n", *seed) : "-\n");
  Taken taken;
  try {
    taken.warnings = hear_out();
  } catch (const InputError& error) {
    process_.reset();
    // Only an import teaches the engine which file a new UID stands for.
    if (!matches("*uid://*", error.what()) || std::exchange(has_imported_anew_, true)) throw;
    import(true);
    return play(seed);
  }
  taken.scene = decode_variant(peek(scratch_.path() / "scene.bin"));
  dependencies_.add(taken.scene["loaded"]);
  return taken;
}

/// With no screen, the engine keeps a MultiMesh's buffer, but forgets what is set copy by copy.
bool Engine::has_lost_copies(const Variant& scene) const {
  return !is_on_a_screen() && std::ranges::any_of(scene["nodes"].items, [&](const Variant& node) {
    return node.has("copies") &&
           (dependencies_.sets_copies() || node["copies"]["buffer"].numbers.empty());
  });
}

const Taken& Engine::take(std::optional<int64_t> seed) {
  if (last_ && last_->first == seed) return last_->second;
  Taken taken = play(seed);
  if (has_lost_copies(taken.scene) && !display_ && display_.emplace(scratch_.path()).exists()) {
    process_.reset();
    taken = play(seed);
  }
  taken.has_true_copies = !has_lost_copies(taken.scene);
  if (options_.ready_signal && !taken.scene["heard"].is_true())
    throw InputError(fmt::format("no node in it has the signal '{}'", *options_.ready_signal));
  if (seed && options_.seed_property && !taken.scene["seeded"].is_true())
    throw InputError(fmt::format("no node in it has the property '{}'", *options_.seed_property));
  if (!taken.scene["settled"].is_true())
    taken.warnings.emplace_back(
        "scripts were still adding nodes when it was taken; a generator can say when it is ready "
        "with 'signal snag_ready'");
  for (const std::string& script : dependencies_.nodeless())
    taken.warnings.push_back(
        fmt::format("what {} makes in the engine's servers, with no node, is left out", script));
  return last_.emplace(seed, std::move(taken)).second;
}

void prepare(const Path& scene, const PlayOptions& options) {
  try {
    const Engine idle(scene, options);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(scene.string() + ":")) throw;
    throw InputError({scene.string()}, error.what());
  }
}

}  // namespace snag::godot
