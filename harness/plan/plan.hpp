#pragma once

// A plan as it was written; docs/plans.md describes every key.

#include <map>

#include "harness/core/files.hpp"
#include "harness/geometry/furniture.hpp"
#include "harness/level/level.hpp"
#include "harness/plan/showcase.hpp"

namespace snag {

enum class SquareKind { floor, entrance, door, ramp, stair, rock };

struct LegendEntry {
  SquareKind kind = SquareKind::floor;
  std::optional<double> floor_y;
  std::optional<double> height_m;
  std::optional<int> axis;  ///< Of a ramp or stair, where the map leaves it open.
  bool round = false;
  bool worn = false;  ///< Of a room, or of its door: the door's sign has seen better days.
  std::string name;   ///< For captions: a room's name, or a door's sign.
};

struct MapRow {
  Source source;
  std::vector<std::string> symbols;  ///< One character each, in UTF-8.
};

struct PropSpec {
  Source source;
  std::string name;
  std::optional<Furniture> furniture;
  std::string model;  ///< A glTF or OBJ file, where `furniture` is absent.
  Cell at;
  std::optional<int> against;
  double turn = 0;
  Vec2 offset_m{0};
  std::optional<Vec3> size_m;
  double scale = 1;
  std::string label;  ///< Words to wrap on its front.
};

struct Damage {
  enum class Action { remove, flip, move, copy, swap };
  /// What `swap` can put in a part's place: a box or a flat card of `size_m`, or the same mesh with
  /// its picture projected flat, or with its grain from a trunk that all such parts share, or with
  /// no faces that look north,
  /// or with its picture drawn out tenfold.
  enum class StandIn { box, card, projected, one_trunk, backless, smeared };

  Source source;
  Action action = Action::remove;
  std::vector<std::string> parts;
  Vec3 by_m{0};
  double turn = 0;
  std::optional<std::string> name;
  std::optional<std::string> material;
  std::optional<std::string> kind;
  std::optional<Role> role;
  std::optional<StandIn> shape;
  Vec3 size_m{1};
};

struct Plan {
  Path file;
  std::string theme = "plant";
  double square_m = 2;
  double height_m = 3;
  bool smooth_steps = true;
  bool stepped_edging = false;
  bool curved_corners = false;
  Source map_source;
  std::vector<MapRow> map;
  std::map<std::string, LegendEntry> legend;
  std::vector<PropSpec> props;
  std::vector<Camera> shots;
  std::vector<Framing> framings;
  Showcase showcase;
  Kinds kinds;
  std::vector<Damage> damage;
  std::vector<Expectation> expectations;
};

/// Throws InputError with the line, the column and what was expected there.
/// `kinds` are those that the project already declares.
[[nodiscard]] Plan read_plan(const std::string& text, const Path& file, const Kinds& kinds = {},
                             const std::string& variant = "");

[[nodiscard]] std::vector<std::string> variant_names(const std::string& text, const Path& file);

}  // namespace snag
