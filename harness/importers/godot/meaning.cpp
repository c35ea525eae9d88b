#include "harness/importers/godot/meaning.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/core/text.hpp"

namespace snag::godot {
namespace {

using Kind = Feature::Kind;

/// Those that are not roles.
const std::map<std::string, Kind> feature_kinds{{"destination", Kind::destination},
                                                {"pad", Kind::pad}};

/// Groups of a game's own whose names can mean only one thing.
const std::map<std::string, std::string> plain_groups{
    {"prop", "prop"},      {"props", "prop"},      {"door", "door"},        {"doors", "door"},
    {"water", "water"},    {"blocker", "blocker"}, {"blockers", "blocker"}, {"ladder", "ladder"},
    {"ladders", "ladder"}, {"player", "player"},   {"players", "player"}};

/// What a node says that it is; empty if it does not.
std::string word_of(const Variant& node) {
  std::string word = node["snag_role"].text;
  std::string plain;
  for (const Variant& group : node["groups"].items) {
    const std::string name = lower_case(group.text);
    if (word.empty() && name.starts_with("snag_")) word = name.substr(5);
    if (const auto found = plain_groups.find(name); found != plain_groups.end())
      plain = found->second;
  }
  if (word.empty()) return plain;
  std::set<std::string> known(role_names.begin(), role_names.end());
  known.insert("player");
  for (const auto& [name, kind] : feature_kinds) known.insert(name);
  if (!known.contains(word))
    throw InputError(fmt::format("node '{}' has the unknown role '{}'; {}", node["name"].text, word,
                                 suggestion(word, {known.begin(), known.end()})));
  return word;
}

bool has_word(const std::string& name, const std::set<std::string>& words) {
  return std::ranges::any_of(words_of(name),
                             [&](const auto& word) { return words.contains(word); });
}

}  // namespace

std::optional<Role> role_of(const Variant& node, const ImportOptions& options) {
  if (const auto named = std::ranges::find(role_names, word_of(node)); named != role_names.end())
    return static_cast<Role>(named - role_names.begin());
  for (const auto& [role, patterns] : options.roles) {
    for (const Variant& group : node["groups"].items) {
      if (matches_any(patterns, group.text)) return role;
    }
  }
  return std::nullopt;
}

std::optional<Kind> kind_of_feature(const Variant& node) {
  const auto found = feature_kinds.find(word_of(node));
  return found == feature_kinds.end() ? std::nullopt : std::optional(found->second);
}

Body body_of(const Variant& node) {
  const std::string& body = node["body"].text;
  // A headset's rig holds the player's hands, beside the body.
  if (node["class"].text == "XROrigin3D") return Body::character;
  if (body.empty()) return Body::none;
  if (body == "fixed") return Body::fixed;
  if (body == "loose") return Body::loose;
  // Before there was an AnimatableBody3D, lifts were made of the same body as characters are.
  const bool is_a_lift = !node.has("scripted") || word_of(node) == "mover" ||
                         has_word(node["name"].text, {"lift", "elevator", "platform", "door"});
  return body == "character" && !is_a_lift ? Body::character : Body::steered;
}

std::optional<size_t> find_player(const std::vector<Variant>& nodes) {
  enum { by_class = 1, by_camera = 2, by_name = 4, by_role = 8 };
  std::vector<unsigned> signs(nodes.size());
  std::vector<std::optional<size_t>> carriers(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Variant& node = nodes[i];
    const bool has_parent = node["parent"].number() >= 0;
    if (has_parent) carriers[i] = carriers[node["parent"].index()];
    if (const Body body = body_of(node); body != Body::none && body != Body::fixed) {
      carriers[i] = i;
      const bool is_a_character = node["body"].text == "character";
      if (is_a_character) signs[i] |= by_class;
      if ((is_a_character || body == Body::loose) && has_word(node["name"].text, {"player"}) &&
          !has_word(node["name"].text, {"lift", "elevator", "platform", "door"}))
        signs[i] |= by_name;
      // A scene's root often only holds the body.
      if (word_of(node) == "player" ||
          (has_parent && word_of(nodes[node["parent"].index()]) == "player"))
        signs[i] |= by_role;
    }
    if (node.has("camera") && carriers[i] && nodes[*carriers[i]]["body"].text != "steered")
      signs[*carriers[i]] |= by_camera;
  }
  const auto best = std::ranges::max_element(signs);
  if (best == signs.end() || *best == 0) return std::nullopt;
  if (*best > by_class) return best - signs.begin();
  // With no other sign, it is the one character that there is.
  std::vector<size_t> characters;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (body_of(nodes[i]) == Body::character) characters.push_back(i);
  }
  if (characters.size() != 1 ||
      has_word(nodes[characters[0]]["name"].text, {"enemy", "npc", "monster", "mob"}))
    return std::nullopt;
  return characters[0];
}

uint32_t likely_mask(const std::vector<Variant>& nodes) {
  std::array<size_t, 32> uses{};
  for (const Variant& node : nodes) {
    if (body_of(node) != Body::fixed && body_of(node) != Body::none) continue;
    size_t pieces = node["shapes"].items.size() + (node.has("collides_as_drawn") ? 1 : 0);
    for (const Variant& item : node["items"].items) pieces += item["cells"].items.size();
    for (size_t bit = 0; bit < uses.size(); ++bit)
      uses[bit] += (node["layer"].index() >> bit & 1U) * pieces;
  }
  return 1U | 1U << static_cast<unsigned>(std::ranges::max_element(uses) - uses.begin());
}

}  // namespace snag::godot
