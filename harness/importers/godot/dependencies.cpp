#include "harness/importers/godot/dependencies.hpp"

#include "harness/core/read_log.hpp"

namespace snag::godot {
namespace {

bool mentions(const std::string& text, std::initializer_list<const char*> words) {
  return std::ranges::any_of(
      words, [&](const char* word) { return text.find(word) != std::string::npos; });
}

/// These come in only through the engine's loaders, which say when they do.
bool is_always_loaded(const Path& file) {
  static const std::set<Path> extensions{".tscn", ".scn", ".tres",     ".res",
                                         ".gd",   ".uid", ".gdshader", ".import"};
  return extensions.contains(file.extension());
}

}  // namespace

Dependencies::Dependencies(Project project) : project_(std::move(project)) {
  note_read(project_.settings());
  note_read(project_.file("override.cfg"));
}

void Dependencies::add(const Variant& loaded) {
  const bool opened_files = opens_files_;
  for (const Variant& resource : loaded.items) {
    if (!resource.text.starts_with("res://") || resource.text.starts_with("res://.godot/"))
      continue;
    const Path file = project_.file(resource.text);
    if (!files_.insert(file).second) continue;
    note_read(file);
    if (const Path settings = file.string() + ".import"; std::filesystem::exists(settings))
      note_read(settings);
    read_code(file);
  }
  if (opened_files || !opens_files_) return;
  note_read(project_.root);
  for (const auto& entry : project_.entries()) {
    if (!is_always_loaded(entry.path())) note_read(entry.path().lexically_normal());
  }
}

void Dependencies::read_code(const Path& file) {
  const Path extension = file.extension();
  // Compiled code may read anything, and a model may keep its vertices in another file.
  if (extension == ".cs" || extension == ".gdextension" || extension == ".gltf")
    opens_files_ = true;
  if (extension != ".gd" && extension != ".cs" && extension != ".tscn") return;
  const std::string text = peek(file);
  if (extension == ".tscn" && !mentions(text, {"script/source"})) return;
  if (mentions(text, {"FileAccess", "DirAccess", "ConfigFile", "XMLParser", "ZIPReader",
                      "list_directory", "_from_file", "Image."}))
    opens_files_ = true;
  if (mentions(text, {"set_instance_transform", "instance_set_transform", "SetInstanceTransform"}))
    sets_copies_ = true;
  if (mentions(text, {"RenderingServer.instance_create", "PhysicsServer3D.body_create",
                      "RenderingServer.InstanceCreate", "PhysicsServer3D.BodyCreate"}))
    nodeless_.insert(file.string());
}

}  // namespace snag::godot
