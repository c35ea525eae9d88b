#include "harness/shader/load.hpp"

#include "harness/shader/operations.hpp"
#include "harness/shader/preprocess.hpp"
#include "harness/shader/see_through.hpp"

namespace snag {
namespace {

/// With the project's folder taken off each path in it, so that it reads the same on any machine.
std::string from_the_project(std::string message, const Path& project) {
  const std::string folder = (project / "").lexically_normal().string();
  if (!folder.starts_with('/') || folder.size() < 2) return message;
  for (size_t at = message.find(folder); at != std::string::npos; at = message.find(folder, at))
    message.erase(at, folder.size());
  return message;
}

void take_godot_shader(Material& material, SurfaceShader shader, const Uniforms& values) {
  const std::string foreseen =
      translate_godot(material.shader.emplace(std::move(shader)), material, values);
  check_compiles(material);
  // It takes the whole material's place, where one in GLSL starts from its alpha.
  material.alpha = Alpha::opaque;
  material.opacity = 1;
  material.cutoff = Material().cutoff;
  judge_alpha(material, foreseen);
}

void take_or_refuse(Material& material, const Path& file, const Path& project,
                    const std::function<void()>& take) {
  material.shader.reset();
  try {
    take();
  } catch (const std::runtime_error& error) {
    material.shader = {.files = {file.string()},
                       .refusal = from_the_project(error.what(), project),
                       .culls_front = material.shader && material.shader->culls_front};
  }
}

}  // namespace

void attach_shader(Material& material, const Source& named_at, const std::string& name,
                   const Path& project, const std::string& defines) {
  const Path file = existing_file(named_at, named_at.file, name, project);
  take_or_refuse(material, file, project, [&] {
    SurfaceShader shader = preprocess(file, project, defines);
    if (is_godot_shader(file)) return take_godot_shader(material, std::move(shader), {});
    material.shader = shader;
    check_compiles(material);
    judge_alpha(material, shader.code);
  });
}

void attach_godot_shader(Material& material, const Source& written_at, const std::string& text,
                         const Uniforms& values, const Path& project) {
  take_or_refuse(material, written_at.file, project, [&] {
    take_godot_shader(material, preprocess_godot(written_at, text, project), values);
  });
}

void apply_shaders(Level& level) {
  std::vector<bool> is_reversed;
  for (const Material& material : level.materials) {
    is_reversed.push_back(material.shader && material.shader->culls_front);
    if (!material.shader || material.shader->refusal.empty()) continue;
    const std::string warning = "a shader is left out: " + material.shader->refusal;
    if (std::ranges::count(level.warnings, warning) == 0) level.warnings.push_back(warning);
  }
  if (std::ranges::count(is_reversed, true) == 0) return;
  for (Part& part : level.parts) {
    for (size_t i = 0; part.drawn() && i < part.mesh.size(); ++i) {
      if (is_reversed[part.mesh.materials[i]])
        std::swap(part.mesh.triangles[i].y, part.mesh.triangles[i].z);
    }
  }
}

}  // namespace snag
