#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "glb_py.hpp"
#include "harness/core/process.hpp"
#include "harness/core/scratch.hpp"
#include "harness/core/text.hpp"
#include "harness/importers/scene_graph.hpp"
#include "meshes_py.hpp"
#include "take_py.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr double limit_s = 300;

/// Not through read_file, as the cache is not to follow a file that is gone by the next run.
std::string handed_over(const Path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

/// Leaves scene.glb in `folder`, and returns the notes that go with it: see take.py.
nlohmann::json run_blender(const Path& path, const Path& folder) {
  write_file(folder / "take.py", embedded::take_py);
  write_file(folder / "glb.py", embedded::glb_py);
  write_file(folder / "meshes.py", embedded::meshes_py);
  const char* named = std::getenv("BLENDER");
  const std::string program = named != nullptr && *named != '\0' ? named : "blender";
  // The user's add-ons and start-up scripts stay out too, and a crash leaves its log in `folder`.
  const ProcessResult result = run_process(
      {.command = {program, "--background", "--factory-startup", "--disable-autoexec", "-noaudio",
                   "--python", folder / "take.py", "--", fs::absolute(path), folder},
       .environment = {"TMPDIR=" + folder.string(), "BLENDER_USER_SCRIPTS=" + folder.string()},
       .limit_s = limit_s});
  if (result.failure.starts_with("could not be started"))
    throw InputError(fmt::format(
        "it needs Blender, and '{}' could not be started; install it, or set BLENDER to its path",
        program));
  if (result.failure.starts_with("crashed"))
    throw InputError(
        fmt::format("Blender ('{}') {}; it does if the file is damaged, or is from a newer Blender",
                    program, result.failure));
  auto notes = nlohmann::json::parse(handed_over(folder / "notes.json"), nullptr, false);
  if (!result.failure.empty() || !notes.is_object()) {
    const std::string output = result.output.substr(0, result.output.find_last_not_of('\n') + 1);
    const std::string last = output.substr(output.rfind('\n') + 1, 200);
    throw InputError(fmt::format("Blender ('{}') {}{}", program,
                                 result.failure.empty() ? "gave no scene" : result.failure,
                                 last.empty() ? "" : "; it last said: " + last));
  }
  if (notes.contains("error")) throw InputError(notes["error"].get<std::string>());
  return notes;
}

/// Reads what Blender has read, so that the cache follows it.
void follow_linked_files(const nlohmann::json& notes, const Path& path, const NamedFiles& files) {
  const auto follow = [](const auto& read) {
    try {
      std::ignore = read();
    } catch (const InputError&) {  // Whatever needed it has said so already.
    }
  };
  for (const std::string& library : notes.at("libraries").get<Names>())
    follow([&] { return read_file(fs::proximate(library)); });
  for (const std::string& name : notes.at("files").get<Names>())
    follow([&] { return files.read(path, name); });
}

}  // namespace

SceneGraph read_blend(const Path& path, const NamedFiles& files) {
  std::ignore = read_file(path);
  const Scratch scratch;
  const nlohmann::json notes = run_blender(path, scratch.path());
  follow_linked_files(notes, path, files);

  SceneGraph graph = read_gltf_bytes(handed_over(scratch.path() / "scene.glb"), path, files);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (const auto& parent = notes.at("parents").at(i); !parent.is_null())
      graph.nodes[i].parent = parent.get<size_t>();
  }
  // As the user typed it, and not as a float holds it.
  graph.metres_per_unit = std::stod(fmt::format("{}", notes.at("metres_per_unit").get<float>()));
  graph.names_hidden = true;
  for (const auto& [why, names] : notes.at("unread").get<std::map<std::string, Names>>())
    omit_by_name(graph.level, "objects", why, names);
  graph.level.omit("scenes", "only the one that was open is checked", notes.at("other_scenes"));
  for (const std::string& warning : notes.at("warnings").get<Names>())
    graph.level.warnings.push_back(warning);
  return graph;
}

}  // namespace snag
