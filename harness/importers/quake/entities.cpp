#include "harness/importers/quake/entities.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag::quake {
namespace {

constexpr double origin_over_feet = 24;

bool is_a(const Entity& entity, const std::vector<std::string>& classes) {
  return matches_any(classes, entity.text("classname"));
}

bool is_teleporter(const Entity& entity) {
  return is_a(entity, {"trigger_teleport", "misc_teleporter"});
}

bool has_only_trigger_faces(const Entity& entity) {
  return std::ranges::all_of(entity.brushes, [](const Brush& brush) {
    return std::ranges::all_of(brush.sides,
                               [](const Side& side) { return matches("*trigger", side.texture); });
  });
}

/// An angle of -1 is up, and -2 down.
Vec3 way_of(const Entity& entity) {
  const Vec3 angles =
      entity.keys.contains("angles") ? entity.vector("angles") : Vec3(0, entity.number("angle"), 0);
  if (angles.y == -1 || angles.y == -2) return {0, 0, 2 * angles.y + 3};
  return {heading(radians(angles.y)) * std::cos(radians(angles.x)), -std::sin(radians(angles.x))};
}

/// To the top of the arc, on which a player may also jump.
Vec3 throw_of(const Entity& push) {
  constexpr double gravity = 800;
  constexpr double jump_speed = 270;
  const Vec3 speed =
      way_of(push) * 10.0 * (push.number("speed") != 0 ? push.number("speed") : 1000);
  const Vec3 capped = glm::clamp(speed, -2000.0, 2000.0);
  const double seconds = std::max(capped.z, jump_speed) / gravity;
  return {Vec2(capped) * seconds, gravity * seconds * seconds / 2};
}

/// A door slides by its own size, less its lip.
Vec3 slide_of(const Entity& door, const Box& bounds) {
  const Vec3 way = way_of(door);
  const double lip = door.number("lip") != 0 ? door.number("lip") : 8;
  return way * (glm::dot(glm::abs(way), bounds.size()) - lip);
}

Box moved(const Box& box, const Vec3& by) { return {box.min + by, box.max + by}; }

}  // namespace

bool is_in_the_world(const Entity& entity) {
  return is_a(entity, {"worldspawn", "func_group", "func_detail*"});
}

Use use_of(const Entity& entity, const Box& bounds) {
  if (is_a(entity, {"func_*illusionary*"})) return Use::illusion;
  if (is_a(entity, {"func_detail_*"})) return Use::overlay;
  if (is_a(entity, {"func_detail"})) return Use::detail;
  if (is_in_the_world(entity)) return Use::world;
  if (is_a(entity, {"trigger_*", "func_areaportal", "func_ladder", "func_killbox"}) ||
      (entity.patches.empty() && has_only_trigger_faces(entity)))
    return Use::volume;
  if (is_a(entity, {"func_door*"})) {
    // One that lies flat is stood on: a lift, a bridge or a trapdoor.
    const Vec3 size = bounds.size();
    return size.z < std::min(size.x, size.y) ? Use::mover : Use::door;
  }
  return is_a(entity, {"func_plat*", "func_train", "func_bobbing", "func_rotating", "func_pendulum",
                       "func_move"})
             ? Use::mover
             : Use::fixed;
}

std::string name_of(const Entity& entity, size_t number) {
  if (std::string name = entity.text("_tb_name"); !name.empty()) return name;
  if (is_a(entity, {"worldspawn"})) return "worldspawn";
  return fmt::format("{} {}", is_a(entity, {""}) ? "entity" : entity.text("classname"), number);
}

Roster::Roster(const MapFile& map) : map_(map) {
  bool has_monsters = false;
  for (size_t i = 0; i < map.entities.size(); ++i) {
    const Entity& entity = map.entities[i];
    by_id_.emplace(entity.text("_tb_id"), i);
    by_name_.emplace(entity.text("targetname"), i);
    if (is_teleporter(entity)) destinations_.insert(entity.text("target"));
    removed_.insert(entity.text("killtarget"));
    has_monsters = has_monsters || is_a(entity, {"monster_*"});
    is_deathmatch_ = is_deathmatch_ || is_a(entity, {"info_player_deathmatch"});
  }
  is_deathmatch_ = is_deathmatch_ && !has_monsters;
  by_id_.erase("");
  by_name_.erase("");
  destinations_.erase("");
  removed_.erase("");
}

std::vector<size_t> Roster::holders_of(size_t index) const {
  constexpr size_t deepest = 100;
  std::vector<size_t> holders;
  while (holders.size() < deepest) {
    const Entity& entity = map_.entities[index];
    const auto holder =
        by_id_.find(entity.text(entity.keys.contains("_tb_group") ? "_tb_group" : "_tb_layer"));
    if (holder == by_id_.end()) break;
    index = holder->second;
    holders.insert(holders.begin(), index);
  }
  return holders;
}

std::string Roster::why_absent(size_t index) const {
  constexpr unsigned not_on_normal_skill = 512;
  constexpr unsigned not_in_deathmatch = 2048;
  const Entity& entity = map_.entities[index];
  const auto holders = holders_of(index);
  const Entity& outermost = holders.empty() ? entity : map_.entities[holders[0]];
  // The default layer's keys are the world's.
  const Entity& layer = outermost.text("_tb_type") == "_tb_layer" ? outermost : map_.entities[0];
  if (layer.number("_tb_layer_omit_from_export") != 0) return "their layer is omitted from export";
  if (map_.dialect == Dialect::quake3 || is_in_the_world(entity)) return "";
  if (is_a(entity, {"func_episodegate"})) return "they appear only once an episode is won";
  const auto flags = static_cast<unsigned>(std::abs(entity.number("spawnflags")));
  if (is_deathmatch_) return (flags & not_in_deathmatch) != 0 ? "they are not in deathmatch" : "";
  return (flags & not_on_normal_skill) != 0 ? "they are not in a game of normal skill" : "";
}

const Entity* Roster::target_of(const Entity& entity) const {
  const auto found = by_name_.find(entity.text("target"));
  return found == by_name_.end() ? nullptr : &map_.entities[found->second];
}

Vec3 Roster::shift_of(size_t index, const Box& bounds) const {
  const Entity& entity = map_.entities[index];
  const Entity* corner = target_of(entity);
  constexpr unsigned starts_open = 1;
  if (is_a(entity, {"func_door"}) &&
      (static_cast<unsigned>(std::abs(entity.number("spawnflags"))) & starts_open) != 0)
    return slide_of(entity, bounds);
  // Quake 3 moves a train by its origin brush, which is commonly on the track already.
  if (!is_a(entity, {"func_train"}) || corner == nullptr || bounds.empty() ||
      map_.dialect == Dialect::quake3)
    return Vec3(0);
  return corner->vector("origin") - bounds.min;
}

Box Roster::swept_by(size_t index, const Box& bounds) const {
  constexpr int longest_track = 1000;
  const Entity& entity = map_.entities[index];
  const Box at_rest = moved(bounds, shift_of(index, bounds));
  Box swept = at_rest;
  if (is_a(entity, {"func_plat*"})) {
    const double height = entity.number("height");
    swept.add(moved(bounds, {0, 0, height != 0 ? -height : 8 - bounds.size().z}));
  } else if (is_a(entity, {"func_door"})) {
    swept.add(bounds);
    swept.add(moved(bounds, slide_of(entity, bounds)));
  } else if (const Entity* first = target_of(entity);
             first != nullptr && is_a(entity, {"func_train"})) {
    const Entity* corner = first;
    for (int i = 0;
         i < longest_track && (corner = target_of(*corner)) != nullptr && corner != first; ++i)
      swept.add(moved(at_rest, corner->vector("origin") - first->vector("origin")));
  }
  return swept;
}

bool Roster::gives_way(size_t index, Use use) const {
  const Entity& entity = map_.entities[index];
  return use == Use::mover ||
         (use == Use::fixed && !entity.brushes.empty() &&
          (removed_.contains(entity.text("targetname")) ||
           is_a(entity, {"func_*break*", "func_explosive", "func_togglewall"})));
}

std::optional<Feature> Roster::feature_of(size_t index, const Box& bounds) const {
  using enum Feature::Kind;
  const Entity& entity = map_.entities[index];
  Feature feature{.name = name_of(entity, index),
                  .position = bounds.empty() ? entity.vector("origin") : bounds.centre(),
                  .bounds = bounds,
                  .target = entity.text("target")};
  const Use use = bounds.empty() ? Use::fixed : use_of(entity, bounds);
  if (is_a(entity, {"info_player_*"}) && !is_a(entity, {"*intermission"})) {
    feature.kind = start;
    feature.position.z -= origin_over_feet;
  } else if (is_a(entity, {"team_*spawn", "team_ctf_*player"})) {
    feature.kind = start;
  } else if (is_a(entity, {"item_*", "weapon_*", "ammo_*", "key_*", "holdable_*", "team_ctf_*flag",
                           "trigger_changelevel"})) {
    feature.kind = goal;
    // Boxes of health and ammunition have their origin at a corner.
    const bool is_a_box =
        map_.dialect == Dialect::quake &&
        is_a(entity, {"item_health", "item_shells", "item_spikes", "item_rockets", "item_cells"});
    if (is_a_box) feature.position += Vec3(16, 16, 0);
    if (bounds.empty())
      feature.bounds = {feature.position - Vec3(16, 16, 0), feature.position + Vec3(16, 16, 56)};
    feature.position = feature.bounds.centre();
  } else if (is_a(entity, {"trigger_push"})) {
    feature.kind = pad;
    const Entity* apex = target_of(entity);
    feature.thrown = apex != nullptr && map_.dialect == Dialect::quake3
                         ? apex->vector("origin") - bounds.centre()
                         : throw_of(entity);
    feature.thrown.z = std::max(feature.thrown.z, 1.0);
  } else if (is_teleporter(entity)) {
    feature.kind = teleporter;
  } else if (bounds.empty() && destinations_.contains(entity.text("targetname"))) {
    feature.kind = destination;
    feature.name = entity.text("targetname");
  } else if (is_a(entity, {"trigger_hurt", "func_killbox"})) {
    feature.kind = kill;
  } else if (is_a(entity, {"func_ladder", "trigger_ladder"})) {
    feature.kind = ladder;
  } else if (gives_way(index, use) || (is_a(entity, {"func_door"}) && way_of(entity).z != 0)) {
    feature.kind = mover;
    feature.position += shift_of(index, bounds) + Vec3(0, 0, bounds.size().z / 2);
    feature.bounds = swept_by(index, bounds);
  } else if (use != Use::volume) {
    return std::nullopt;
  }
  if (feature.kind != teleporter) feature.target.clear();
  return feature;
}

}  // namespace snag::quake
