#include "reports/commands.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {
namespace {

std::string folder_word(const std::string& folder) {
  return shell_word(folder.starts_with('-') ? "./" + folder : folder);
}

std::string scene_flags(const Results& results, const SceneResult& scene) {
  return fmt::format("{} --scene={}", from_flag(results), shell_word(scene.name));
}

}  // namespace

std::string reproduce_command(const Results& results, const SceneResult& scene) {
  if (scene.command.empty()) return "";
  // What follows " -- " is a sweep's generator.
  const size_t generator =
      scene.command.starts_with("snag sweep ") ? scene.command.find(" -- ") : std::string::npos;
  const size_t flags = std::min(generator, scene.command.size());
  const std::string folder = results.folder.empty() ? "snag-report" : results.folder;
  return std::string(scene.command).insert(flags, " --out " + folder_word(folder + "/reproduce"));
}

std::string from_flag(const Results& results) { return "--from " + folder_word(results.folder); }

std::string approve_command(const Results& results, const SceneResult& scene) {
  return "snag approve " + scene_flags(results, scene);
}

std::string approve_command(const Results& results, const SceneResult& scene,
                            const Finding& change) {
  return fmt::format("{} --change={}", approve_command(results, scene), shell_word(change.id));
}

std::string waive_command(const Results& results, const SceneResult& scene,
                          const Finding& finding) {
  return fmt::format("snag waive {} {}", scene_flags(results, scene), shell_word(finding.id));
}

}  // namespace snag
