#include "harness/importers/godot/placing.hpp"

#include <sstream>

namespace snag::godot {
namespace {

/// The quoted text that follows `start` in a section's heading.
std::optional<std::string> quoted(const std::string& heading, const std::string& start) {
  size_t at = heading.find(start + '"');
  if (at == std::string::npos) return std::nullopt;
  std::string text;
  for (at += start.size() + 1; at < heading.size() && heading[at] != '"'; ++at)
    text += heading[heading[at] == '\\' ? ++at : at];
  return text;
}

std::optional<size_t> number_of(const Variant& node, const char* key) {
  return node[key].number(-1) < 0 ? std::nullopt : std::optional(node[key].index());
}

}  // namespace

Placing::Placing(const std::vector<Variant>& nodes, Project project)
    : nodes_(nodes), project_(std::move(project)), drawings_(nodes.size()) {
  for (size_t i = nodes.size(); i-- > 0;) {
    drawings_[i] += nodes[i].has("items") ? 2 : nodes[i].has("mesh") ? 1 : 0;
    if (const auto parent = number_of(nodes[i], "parent")) drawings_[*parent] += drawings_[i];
  }
}

const Placing::Sections& Placing::sections_of(const std::string& scene) {
  const auto [entry, is_new] = scenes_.try_emplace(scene);
  if (!is_new || !scene.ends_with(".tscn")) return entry->second;
  std::map<std::string, std::string> resources;
  Section* section = nullptr;
  std::istringstream lines(peek(project_.file(scene)));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.starts_with("[ext_resource ")) {
      resources[quoted(line, " id=").value_or("")] = quoted(line, " path=").value_or("");
    } else if (line.starts_with("[node ")) {
      const auto parent = quoted(line, " parent=");
      const auto instance = quoted(line, " instance=ExtResource(");
      const std::string name = quoted(line, " name=").value_or("");
      section = &entry->second[!parent ? "." : parent == "." ? name : *parent + "/" + name];
      *section = {number, instance || quoted(line, " type="), false,
                  instance ? resources[*instance] : ""};
    } else if (section != nullptr &&
               (line.starts_with("transform ") || line.starts_with("position "))) {
      section->moves = true;
    }
  }
  return entry->second;
}

std::optional<Source> Placing::find(std::string scene, const std::string& path) {
  constexpr int deepest = 32;
  for (int depth = 0; depth < deepest && !scene.empty(); ++depth) {
    const Sections& sections = sections_of(scene);
    if (const auto own = sections.find(path);
        own != sections.end() && (own->second.declares || own->second.moves))
      return Source{project_.file(scene).string(), own->second.line};
    const auto root = sections.find(".");
    scene = root == sections.end() ? "" : root->second.instance;
  }
  return std::nullopt;
}

std::string Placing::path_from(size_t ancestor, size_t node) const {
  std::string path;
  for (std::optional<size_t> at = node; at && at != ancestor; at = number_of(nodes_[*at], "parent"))
    path.insert(0, nodes_[*at]["name"].text + (path.empty() ? "" : "/"));
  return path;
}

Source Placing::of(size_t node) {
  if (const auto known = known_.find(node); known != known_.end()) return known->second;
  const Variant& own = nodes_[node];
  // Of the scenes that hold it, one inside another, the outermost that moves it has the last word.
  std::optional<Source> source;
  for (auto owner = number_of(own, "owner"); owner; owner = number_of(nodes_[*owner], "owner")) {
    if (auto found = find(nodes_[*owner]["scene"].text, path_from(*owner, node))) {
      // A scene that draws one thing is that thing, and is placed where it is instanced.
      const bool is_one_thing = drawings_[*owner] <= 1 && nodes_[*owner].has("owner");
      source = is_one_thing ? of(*owner) : std::move(*found);
    }
  }
  const auto parent = number_of(own, "parent");
  if (!source && own.has("scene")) source = find(own["scene"].text, ".");
  if (!source && parent) source = of(*parent);
  return known_[node] = source.value_or(
             Source{own.has("scene") ? project_.file(own["scene"].text).string() : ""});
}

Source Placing::of_shader(const std::string& resource) const {
  Source source{project_.file(resource).string(), 1};
  const size_t colons = resource.find("::");
  if (colons == std::string::npos && !resource.ends_with(".tres")) return source;
  const std::string text = peek(source.file);
  const size_t section =
      text.find(colons == std::string::npos ? "\n[resource]"
                                            : " id=\"" + resource.substr(colons + 2) + "\"]");
  if (const size_t code = text.find("\ncode = \"", section); code != std::string::npos)
    source.line = 2 + static_cast<int>(std::count(text.data(), text.data() + code, '\n'));
  return source;
}

}  // namespace snag::godot
