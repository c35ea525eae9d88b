#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/core/error.hpp"
#include "harness/level/ground.hpp"
#include "harness/level/kinds.hpp"
#include "harness/level/material.hpp"
#include "harness/level/mesh.hpp"

namespace snag {

enum class Role {
  structure,
  prop,
  door,
  edging,
  sign,
  label,
  lettering,
  water,  ///< A surface that is drawn, and bears nobody.
  goal,   ///< A pickup or an exit.
  ladder,
  mover,
  kill,
  teleporter,
  collision,
  blocker,
  opening,
  start,
  sky,  ///< A dome or backdrop, which counts as void.
  ignore
};

/// In the order of Role.
inline const std::vector<std::string> role_names{
    "structure", "prop",    "door",   "edging", "sign",  "label",      "lettering",
    "water",     "goal",    "ladder", "mover",  "kill",  "teleporter", "collision",
    "blocker",   "opening", "start",  "sky",    "ignore"};

inline const std::string& name_of(Role role) { return role_names[static_cast<size_t>(role)]; }

/// What a part's role rests on.
enum class Basis {
  guessed,     ///< Nothing in the file says.
  convention,  ///< A name, or an engine's extension.
  declared,    ///< Extras, a pattern in snag.toml, or a plan.
};

struct Part {
  std::string name;
  std::string kind;  ///< Empty where the file declares none.
  Role role = Role::structure;
  Source source;
  Mesh mesh;
  bool solid = false;  ///< A drawn part that is also its own collider.
  Basis basis = Basis::guessed;
  /// For a collider: the index in Level::parts of the drawn part that it belongs to.
  std::optional<size_t> owner;
  bool loose = false;      ///< It is of a body that falls once the game starts.
  bool gives_way = false;  ///< It is of a ladder, a mover or a pickup, so is never in the way.

  [[nodiscard]] bool drawn() const { return role < Role::collision; }
  [[nodiscard]] bool collides() const {
    return role == Role::collision || role == Role::blocker || (solid && drawn());
  }
};

struct Camera {
  std::string caption;
  Vec3 position{0};
  Vec3 forward{0, 0, -1};
  Vec3 top = up;
  double fov_y = radians(62);
  std::optional<double> half_height_m;  ///< Set for an orthographic camera.
  int width_px = 640;
  int height_px = 360;

  [[nodiscard]] double aspect() const { return static_cast<double>(width_px) / height_px; }
  /// The ray through a point of the picture, which runs from -1 to 1 rightward and upward.
  [[nodiscard]] Ray ray(const Vec2& point) const;
  /// Where `point` falls in the picture, in the same measure; none if it is behind the camera.
  [[nodiscard]] std::optional<Vec2> project(const Vec3& point) const;
};

/// A level camera at `from` that looks towards `to`.
[[nodiscard]] Camera camera_towards(std::string caption, const Vec3& from, const Vec3& to);

/// Parts that a shot must show whole.
struct Framing {
  Source source;
  std::string shot;                ///< A camera's caption.
  std::vector<std::string> parts;  ///< Patterns.
  std::vector<double> aspects;     ///< Width over height; the camera's own if empty.
  double most_empty = 1;           ///< The share of the frame that may lie outside the parts' box.
};

/// Something that an automatic tour should show.
struct Landmark {
  std::string caption;
  Vec3 position{0};
  Vec3 best_from{0};  ///< About where to stand, on the floor.
};

/// A place or a volume that means something to the game, and is neither drawn nor solid.
struct Feature {
  enum class Kind { start, goal, kill, ladder, water, teleporter, destination, mover, pad, other };

  Kind kind = Kind::other;
  std::string name;
  Source source;
  Vec3 position{0};
  Box bounds;          ///< Empty for a point.
  std::string target;  ///< The name of the feature that it leads to.
  Vec3 thrown{0};      ///< For a pad: from where a player leaves it to the top of the arc.
  /// How deep the water is, or how far the lift goes, is not known.
  bool is_open_ended = false;
  Basis basis = Basis::declared;

  [[nodiscard]] Vec3 foot() const {
    return bounds.empty() ? position : at_height(on_ground(bounds.centre()), bounds.min.y);
  }
};

/// What a part with this role is to a player, if anything.
[[nodiscard]] std::optional<Feature::Kind> feature_kind(Role role);

struct Light {
  Vec3 position{0};
  Vec3 colour{1};                 ///< Linear, at one metre.
  std::optional<Vec3> direction;  ///< Set for a sun: the way that it shines.
  bool shadows = true;            ///< Only the strongest such light in a picture casts them.
};

/// The air and the surround of a level's pictures. Colours are linear.
struct Atmosphere {
  Vec3 ambient{0.16, 0.17, 0.2};
  Vec3 fog{0.03, 0.034, 0.04};
  double fog_start_m = 4;
  double fog_end_m = 90;

  double vignette = 0.3;
  bool contact_shadows = true;
};

/// How a level's file relates to the recentred, Y-up metres that parts are held in.
struct FileSpace {
  double metres_per_unit = 1;
  bool z_up = false;
  Vec3 origin_m{0};  ///< Our origin, in the file's space once that is scaled and turned.

  [[nodiscard]] Mat4 level_from_file() const;
  [[nodiscard]] Vec3 to_file(const Vec3& point) const;
  [[nodiscard]] Vec3 direction_to_file(const Vec3& direction) const;
};

/// Something in the file that no check sees.
struct Omission {
  std::string what;
  std::string why;
  size_t count = 1;
};

/// A finding that a faulty scene must give.
struct Expectation {
  std::string check;
  std::optional<std::string> part;  ///< A pattern that one of the finding's parts matches.
  std::optional<std::string> says;  ///< Words in its message.
  std::optional<double> measured;
  double within = 0.005;
  int count = 1;
  Source source;
};

/// What checks and the renderer see, whichever way it came in.
struct Level {
  std::string file;
  FileSpace space;
  double rounding_m = 0;  ///< How far the file's own precision may have moved a vertex.
  std::vector<Part> parts;
  std::vector<Material> materials;
  std::vector<Camera> cameras;
  std::vector<Framing> framings;
  std::vector<Landmark> landmarks;  ///< The most telling first.
  std::vector<Feature> features;
  std::vector<Light> lights;
  Atmosphere atmosphere;
  Kinds kinds;
  Player player;
  bool open_sky = false;
  bool sealed = false;  ///< All sky is a fault.
  bool walked = true;   ///< False for a table top or a showcase, which only cameras see.
  std::optional<Vec3> start;
  std::optional<Ground>
      ground;  ///< Where the author said a player stands; else it is searched for.
  std::vector<Omission> omissions;
  std::vector<std::string> warnings;
  std::optional<std::string>
      wrong_units;  ///< Why it is plainly not in metres, so cannot be checked.
  std::vector<Expectation> expectations;

  [[nodiscard]] Box drawn_bounds() const;
  [[nodiscard]] size_t drawn_triangles() const;
  [[nodiscard]] bool has(Role role) const;
  /// As declared for the part's kind; where it has none, as the words of its name suggest.
  [[nodiscard]] Footing footing(const Part& part) const;
  /// Counts `count` more of `what`, left out because `why`.
  void omit(const std::string& what, const std::string& why, size_t count = 1);
};

/// A direction in the file's own axes, for messages: "+X", or "(0.71, 0, -0.71)".
[[nodiscard]] std::string direction_text(const FileSpace& space, const Vec3& direction);

}  // namespace snag
