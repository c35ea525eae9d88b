#include "harness/importers/conventions.hpp"

#include <map>
#include <set>

#include "harness/core/text.hpp"

namespace snag {
namespace {

/// As Godot matches: any case, trailing digits ignored, and "-x", "_x" or "$x".
bool has_suffix(const std::string& lower_name, const std::string& suffix) {
  const std::string stem = lower_name.substr(0, lower_name.find_last_not_of("0123456789 _.") + 1);
  if (stem.ends_with("-" + suffix) || stem.ends_with("_" + suffix)) return true;
  return stem.find("$" + suffix) != std::string::npos;
}

/// "_lod1" and up, before whatever an editor adds to tell copies apart: ".001", "_2" or " (3)".
bool is_lower_detail(const std::string& lower_name) {
  const size_t digits = lower_name.find_last_not_of("0123456789 ._()") + 1;
  return lower_name.substr(0, digits).ends_with("_lod") && lower_name[digits] >= '1' &&
         lower_name[digits] <= '9';
}

const std::map<std::string, Role>& telling_words() {
  static const auto words = [] {
    std::map<std::string, Role> result;
    const auto add = [&](Role role, std::string_view list) {
      for (const std::string& word : words_of(list)) result[word] = role;
    };
    add(Role::structure,
        "wall walls floor floors ceiling ceilings roof room rooms hall level map ground terrain "
        "stair stairs ramp frame doorway doorframe arch corridor building house structure shell "
        "platform area");
    add(Role::prop,
        "prop props furniture crate crates barrel barrels table desk chair stool bench sofa couch "
        "armchair bed shelf bookshelf bookcase wardrobe cabinet cupboard dresser locker chest vat "
        "keg torch lamp lantern candle banner vase statue pot bucket bottle sack fridge stove "
        "computer monitor counter radiator bush shrub fern foliage curtain curtains");
    add(Role::edging, "baseboard baseboards skirting skirtings skirtingboard edging kickboard");
    add(Role::door, "door doors");
    add(Role::collision, "collision collider colliders");
    add(Role::blocker, "blocker");
    return result;
  }();
  return words;
}

/// "SkyBridge" and "water_tower" are neither, and a group called "Sky" may hold anything.
std::optional<Role> scenery_role(const std::string& name, const Vec3& size_m) {
  constexpr double least_sky_m = 20;
  static const std::set<std::string> filler{"sm",  "bp",   "mesh",   "plane",   "surface",
                                            "box", "dome", "sphere", "polygon", "main"};
  static const std::set<std::string> sky{"sky", "skybox", "skydome", "skysphere"};
  static const std::set<std::string> water{"water", "ocean", "sea", "lake", "river", "pond"};
  if (size_m.x > least_sky_m && says_only(name, sky, filler)) return Role::sky;
  if (size_m.y < 0.1 * std::max(size_m.x, size_m.z) && says_only(name, water, filler))
    return Role::water;
  return std::nullopt;
}

}  // namespace

bool says_only(const std::string& name, const std::set<std::string>& telling,
               const std::set<std::string>& filler) {
  const auto words = words_of(name);
  const auto tells = [&](const std::string& word) { return telling.contains(word); };
  return std::ranges::any_of(words, tells) &&
         std::ranges::all_of(
             words, [&](const std::string& word) { return tells(word) || filler.contains(word); });
}

EngineRule engine_rule(const std::string& name, const std::string& mesh_name) {
  const std::string lower = lower_case(name);
  if (has_suffix(lower, "noimp")) return {Role::ignore, false, true, "named -noimp"};
  if (has_suffix(lower, "navmesh")) return {Role::ignore, false, false, "a navigation mesh"};
  if (has_suffix(lower, "occonly")) return {Role::ignore, false, false, "an occluder"};
  if (has_suffix(lower, "colonly")) return {Role::collision};
  if (has_suffix(lower, "convcolonly")) return {.role = Role::collision, .convex = true};
  if (has_suffix(lower, "rigid")) return {.role = Role::prop, .solid = true, .convex = true};
  for (const char* prefix : {"ucx_", "ubx_", "usp_", "ucp_"}) {
    if (lower.starts_with(prefix)) return {Role::collision};
  }
  // Godot heeds these two on a mesh's name as well.
  for (const std::string& either : {lower, lower_case(mesh_name)}) {
    if (has_suffix(either, "col")) return {.solid = true};
    if (has_suffix(either, "convcol")) return {.solid = true, .convex = true};
  }
  if (is_lower_detail(lower)) return {Role::ignore, false, true, "a lower level of detail"};
  return {};
}

std::optional<Role> tool_role(const std::string& material_name) {
  static const std::set<std::string> solid{"clip",  "playerclip", "fullclip",
                                           "caulk", "nodraw",     "invisible"};
  static const std::set<std::string> unfelt{"skip",    "hint",       "hintskip",      "trigger",
                                            "origin",  "areaportal", "monsterclip",   "npcclip",
                                            "botclip", "weapclip",   "nodrawnonsolid"};
  std::string word;
  for (const std::string& piece :
       words_of(std::string_view(material_name).substr(material_name.find_last_of("/\\") + 1)))
    word += piece;
  if (word.starts_with("tools")) word.erase(0, 5);  // As Source has them.
  if (solid.contains(word)) return Role::blocker;
  return unfelt.contains(word) ? std::optional(Role::ignore) : std::nullopt;
}

bool names_a_blended_material(const std::string& name) {
  return has_suffix(lower_case(name), "alpha");
}

std::optional<Role> usual_role(const std::string& name, const Vec3& size_m) {
  constexpr double widest_door_m = 3;
  constexpr double lowest_wall_m = 2.4;
  if (matches("*player*clip*", lower_case(name))) return Role::blocker;
  if (const auto scenery = scenery_role(name, size_m)) return scenery;
  std::optional<Role> role;
  bool names_structure = false;
  bool names_furniture = false;
  for (const std::string& word : words_of(name)) {
    const auto found = telling_words().find(word);
    if (found == telling_words().end()) continue;
    // "cupboard_door" leads nowhere, though "prop_door" may.
    if (found->second == Role::door && names_furniture) continue;
    names_furniture = found->second == Role::prop && !word.starts_with("prop");
    // A baseboard is named after where it is as often as not: "baseboard_wall_north".
    if (role != Role::edging && role != Role::collision && role != Role::blocker)
      role = found->second;
    names_structure = names_structure || found->second == Role::structure;
  }
  // "wall_door" may be the wall with a doorway in it.
  if (role == Role::door && names_structure &&
      (size_m == Vec3(0) || std::max({size_m.x, size_m.y, size_m.z}) >= widest_door_m))
    return Role::structure;
  // Nor is "wall_behind_shelf" a shelf, if it is as tall as a wall.
  if (role == Role::prop && names_structure && size_m.y >= lowest_wall_m) return Role::structure;
  return role;
}

bool is_spawn_name(const std::string& name) {
  static const std::set<std::string> telling{"start", "spawn", "spawnpoint", "playerstart",
                                             "playerspawn"};
  static const std::set<std::string> filler{"player",   "point", "info",     "marker",
                                            "position", "pos",   "location", "d"};
  return says_only(name, telling, filler);
}

}  // namespace snag
