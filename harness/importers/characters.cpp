#include "harness/importers/characters.hpp"

#include <set>

#include "harness/core/text.hpp"

namespace snag {
namespace {

/// What lies under a body, short of any other body.
struct Load {
  bool camera = false;
  bool skin = false;
  size_t shapes = 0;
  size_t round_shapes = 0;
};

/// By the name's last word, so that "player_lift" is a lift.
Character named(const std::string& name) {
  static const std::set<std::string> filler{"body", "d", "controller", "instance"};
  static const std::set<std::string> others{"character", "enemy", "npc", "monster", "mob"};
  std::vector<std::string> words = words_of(name);
  while (!words.empty() && filler.contains(words.back())) words.pop_back();
  if (words.empty()) return Character::none;
  if (words.back() == "player") return Character::player;
  return others.contains(words.back()) ? Character::other : Character::none;
}

}  // namespace

std::vector<Character> find_characters(const std::vector<SceneNode>& nodes) {
  std::vector<Load> loads(nodes.size());
  std::vector<size_t> carriers(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const SceneNode& node = nodes[i];
    carriers[i] = node.body == Body::none && node.parent ? carriers[*node.parent] : i;
    Load& load = loads[carriers[i]];
    load.camera = load.camera || node.camera;
    load.skin = load.skin || node.skinned;
    load.shapes += node.collider ? 1 : 0;
    load.round_shapes += node.collider_is_round ? 1 : 0;
  }
  std::vector<Character> characters(nodes.size(), Character::none);
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Body body = nodes[i].body;
    if (body == Body::none || body == Body::fixed) continue;
    const Load& load = loads[i];
    const bool is_round = load.shapes > 0 && load.round_shapes == load.shapes;
    characters[i] = load.camera ? Character::player : named(nodes[i].name);
    if (characters[i] == Character::none &&
        (body == Body::character || load.skin || (body == Body::steered && is_round)))
      characters[i] = Character::other;
  }
  return characters;
}

}  // namespace snag
