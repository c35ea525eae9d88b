#include "harness/importers/features.hpp"

#include <set>

#include "harness/core/text.hpp"
#include "harness/importers/conventions.hpp"

namespace snag {
namespace {

using Kind = Feature::Kind;
using Words = std::set<std::string>;

/// A pad whose strength only a script knows is taken to throw a player over a house.
constexpr double usual_throw_m = 10;

bool has_any(const std::string& name, const Words& words) {
  return std::ranges::any_of(words_of(name),
                             [&](const auto& word) { return words.contains(word); });
}

const Words kill_words{"kill",      "killzone",  "killbox",    "killplane", "killvolume",
                       "killfloor", "deathzone", "deathplane", "death",     "killz"};
const Words pickup_words{"pickup", "collectible", "collectable", "powerup", "goal"};
const Words treasure_words{"coin", "gem", "key", "keycard", "ammo", "medkit", "health", "star"};
const Words teleport_words{"teleport", "teleporter", "warp"};
const Words filler{"sm",    "bp",    "d",       "area",   "zone",  "volume",   "trigger", "box",
                   "plane", "floor", "point",   "marker", "level", "item",     "pack",    "line",
                   "col",   "mesh",  "colonly", "a",      "b",     "platform", "pad",     "z"};

/// An area is there to do something, so one word of its name tells what.
std::optional<Kind> kind_of_area(const std::string& name) {
  if (has_any(name, kill_words) || has_any(name, {"lava", "hazard", "respawn", "reset", "fall"}))
    return Kind::kill;
  if (has_any(name, {"ladder"})) return Kind::ladder;
  if (has_any(name, {"water", "swim"})) return Kind::water;
  if (has_any(name, teleport_words) || has_any(name, {"portal"})) return Kind::teleporter;
  if (has_any(name, {"jumppad", "jumping", "spring", "bounce", "launcher", "trampoline"}) ||
      says_only(name, {"jump", "launch"}, filler))
    return Kind::pad;
  if (has_any(name, pickup_words) || has_any(name, treasure_words) ||
      says_only(name, {"exit", "finish"}, filler))
    return Kind::goal;
  return std::nullopt;
}

/// A mesh or an empty may be called anything, so its whole name must tell.
std::optional<std::pair<Kind, Basis>> kind_of_thing(const SceneNode& node, const Box& drawn,
                                                    bool has_children) {
  constexpr double largest_pickup_m = 3;
  const std::string& name = node.name;
  const auto by_name = [](Kind kind) { return std::pair(kind, Basis::convention); };
  if (has_any(name, {"ladder", "ladders"}) && !has_any(name, {"wall", "room", "floor", "shaft"}))
    return by_name(Kind::ladder);
  if (says_only(name, {"lift", "elevator", "mover", "moving"}, filler) && !has_any(name, {"floor"}))
    return by_name(Kind::mover);
  // An empty that was never put anywhere may be all that is left of a menu's button.
  const bool is_placed = node.file_from_node != Mat4(1);
  if (drawn.empty() && (!is_placed || has_children || node.camera || node.light || node.collider))
    return std::nullopt;
  if (says_only(name, kill_words, filler)) return by_name(Kind::kill);
  if (says_only(name, {"lava"}, filler)) return std::pair(Kind::kill, Basis::guessed);
  if (has_any(name, teleport_words) &&
      has_any(name, {"destination", "dest", "target", "exit", "out"}))
    return by_name(Kind::destination);
  if (says_only(name, teleport_words, filler)) return by_name(Kind::teleporter);
  if (!drawn.empty() && glm::length(drawn.size()) > largest_pickup_m) return std::nullopt;
  if (has_any(name, {"pickup", "collectible", "collectable", "powerup"}) ||
      says_only(name, {"goal", "exit", "finish"}, filler))
    return by_name(Kind::goal);
  // As likely as not, a coin that is only a mesh is there to be looked at.
  if (says_only(name, treasure_words, filler))
    return std::pair(Kind::goal, drawn.empty() ? Basis::convention : Basis::guessed);
  return std::nullopt;
}

void settle_kind(const SceneNode& node, const std::optional<Role>& role, const Box& drawn,
                 bool has_children, Meaning& meaning) {
  const auto take = [&](std::optional<Kind> kind, Basis basis) {
    meaning = {kind, basis, std::nullopt, meaning.travel};
  };
  if (node.feature) return take(node.feature, Basis::declared);
  if (role) return take(role == Role::start ? std::nullopt : feature_kind(*role), Basis::declared);
  if (meaning.kind && meaning.kind != Kind::other && meaning.kind != Kind::mover) return;
  if (node.is_area) return take(kind_of_area(node.name).value_or(Kind::other), Basis::convention);
  if (meaning.kind == Kind::mover && !node.mesh) return;
  if (const auto usual = kind_of_thing(node, drawn, has_children)) {
    if (usual->first != meaning.kind) take(usual->first, usual->second);
  } else if (meaning.kind != Kind::mover && node.body != Body::none && !meaning.travel.empty()) {
    take(Kind::mover, Basis::convention);
  }
}

}  // namespace

bool Meaning::hides(const Box& box) const {
  constexpr double thickest_sheet_m = 0.01;
  if (basis == Basis::guessed || box.empty()) return false;
  const Vec3 size = box.size();
  return kind == Kind::kill &&
         (basis == Basis::convention || std::min({size.x, size.y, size.z}) > thickest_sheet_m);
}

bool Meaning::gives_way() const {
  return kind == Kind::ladder || kind == Kind::mover ||
         (kind == Kind::goal && basis != Basis::guessed) || (kind == Kind::other && !has_a_body);
}

void note_feature(const SceneNode& node, const std::optional<Role>& role, const Box& drawn,
                  bool has_children, const Source& source, Meaning& meaning, Level& level) {
  const Mat4 level_from_file = level.space.level_from_file();
  if (!node.travel.empty())
    meaning.travel = transformed(Mat4(glm::dmat3(level_from_file)), node.travel);
  settle_kind(node, role, drawn, has_children, meaning);
  if (!meaning.kind) return;
  meaning.has_a_body = meaning.has_a_body || node.body != Body::none || node.collider;
  const Mat4 level_from_node = level_from_file * node.file_from_node;
  Box box = transformed(level_from_file, node.volume);
  const bool has_a_volume = !box.empty();
  if (box.empty()) box = drawn;
  if (node.collider) box.add(transformed(level_from_node, node.collider->bounds()));
  if (!meaning.feature) {
    // A group of pickups is not itself one.
    if (box.empty() && has_children && node.body == Body::none && !node.is_area) return;
    meaning.feature = level.features.size();
    level.features.push_back({.kind = *meaning.kind,
                              .name = node.name,
                              .source = source,
                              .position = level_from_node[3],
                              .target = node.target,
                              .basis = meaning.basis});
  }
  Feature& feature = level.features[*meaning.feature];
  const bool is_as_drawn = feature.kind == Kind::ladder || feature.kind == Kind::mover;
  if (box.empty() || (!feature.bounds.empty() && !has_a_volume && !is_as_drawn)) return;
  feature.bounds.add(box);
  feature.position = feature.bounds.centre();
  if (feature.kind == Kind::pad) feature.thrown = up * usual_throw_m;
  if (feature.kind == Kind::water) feature.is_open_ended = !has_a_volume;
  if (feature.kind != Kind::mover) return;
  feature.is_open_ended = meaning.travel.empty();
  if (!meaning.travel.empty())
    feature.bounds.add(Box{box.min + meaning.travel.min, box.max + meaning.travel.max});
}

}  // namespace snag
