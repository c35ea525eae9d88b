#pragma once

// What a reader makes of a file, before any convention is applied: in the file's own space.

#include "harness/importers/import.hpp"
#include "harness/importers/named_files.hpp"

namespace snag {

inline constexpr size_t most_triangles = 50'000'000;

/// How a physics engine moves a node and what lies under it.
enum class Body {
  none,  ///< It is not a body of its own.
  fixed,
  loose,    ///< It falls, and can be pushed.
  steered,  ///< A script or an animation moves it.
  character,
};

struct SceneNode {
  std::string name;
  std::optional<size_t> parent;  ///< Always an earlier node.
  std::string file;              ///< Where it is written, if not in the level's own file.
  int line = 0;
  std::string part_name;  ///< For its parts, where its own name would tell the reader nothing.
  Mat4 file_from_node{1};
  std::shared_ptr<const Mesh> mesh;
  std::vector<Mat4> instances;           ///< If any, the mesh stands at each of these instead.
  std::shared_ptr<const Mesh> collider;  ///< A physics shape.
  std::optional<Role> role;
  std::string kind;
  std::optional<Camera> camera;
  std::optional<Light> light;
  std::string mesh_name;
  /// The role that snag had found for it, undeclared, when it wrote the file.
  std::optional<std::pair<Role, Basis>> earlier_role;
  Body body = Body::none;
  bool collider_is_round = false;
  bool skinned = false;
  bool hidden = false;
  std::optional<Feature::Kind> feature;  ///< Declared, where no role can say it.
  std::string target;                    ///< For a teleporter: the name of its destination.
  bool gives_way = false;
  bool is_area = false;  ///< It senses a player, and stops none.
  Box volume;            ///< That it senses in, in the file's space.
  Box travel;            ///< How far animations move it from where it is, in the file's space.
};

struct SceneGraph {
  std::vector<SceneNode> nodes;
  Level level;  ///< Its materials, kinds, omissions and warnings, and features in file space.
  bool names_tell = true;  ///< False where the format says what each thing is, in `earlier_role`.
  bool names_hidden = false;  ///< The census is to name the meshes that are hidden from render.
  std::optional<double> metres_per_unit;  ///< Where the file itself says.
  std::optional<Player> player;           ///< Where the file or its game says; in file units.
  /// An engine has said what is drawn and what is solid, so no name says otherwise.
  bool is_as_played = false;
  double vertex_rounding = 0;  ///< In file units, where text gives fewer digits than a float holds.
};

/// As Level::omit, with the first of the names.
void omit_by_name(Level& level, const std::string& what, const std::string& why,
                  const std::vector<std::string>& names);

[[nodiscard]] SceneGraph read_gltf(const Path& path, const NamedFiles& files);
/// As if the file at `path` held `bytes`.
[[nodiscard]] SceneGraph read_gltf_bytes(const std::string& bytes, const Path& path,
                                         const NamedFiles& files);
[[nodiscard]] SceneGraph read_blend(const Path& path, const NamedFiles& files);
[[nodiscard]] SceneGraph read_godot(const Path& path, const ImportOptions& options);
[[nodiscard]] SceneGraph read_obj(const Path& path, const NamedFiles& files);
[[nodiscard]] SceneGraph read_map(const Path& path, const NamedFiles& files);

/// Whether a .map file is a Quake map, and not an editor's backup of one, a source map or a
/// linker's.
[[nodiscard]] bool is_working_map(const Path& path);

}  // namespace snag
