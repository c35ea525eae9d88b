#include "harness/importers/godot/complaints.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/text.hpp"

namespace snag::godot {
namespace {

std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1))
    lines.push_back(text.substr(0, end));
  return lines;
}

/// From "at: _ready (res://level.gd:12)", or a line of a backtrace.
std::string place_in(std::string_view line, const Project& project) {
  const size_t start = line.find("(res://");
  const size_t colon = line.rfind(':');
  if (start == std::string_view::npos || colon < start + 7 || !line.ends_with(')')) return "";
  const std::string resource(line.substr(start + 1, colon - start - 1));
  const std::string_view number = line.substr(colon + 1, line.size() - colon - 2);
  return resource.find("::") == std::string::npos
             ? fmt::format("{}:{}: ", project.file(resource).string(), number)
             : fmt::format("{}, line {} of a built-in script: ", project.file(resource).string(),
                           number);
}

bool is_a_lost_piece(const std::string& words) {
  return matches_any({"Failed loading resource*", "No loader found for resource*",
                      "Failed to load script*", "*Failed to instantiate an autoload*"},
                     words) &&
         matches_any({"*.gd*", "*.cs*", "*.tscn*", "*.scn*", "*.glb*", "*.gltf*", "*.blend*",
                      "*.fbx*", "*.obj*", "*.mesh*"},
                     words);
}

}  // namespace

std::vector<Complaint> complaints_in(std::string_view output, const Project& project) {
  constexpr size_t most = 50;
  constexpr size_t longest = 400;
  const std::vector<std::string_view> lines = whole_lines(output);
  std::vector<Complaint> complaints;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    std::string_view line = lines[i];
    if (line.starts_with("USER ")) line.remove_prefix(5);
    const bool is_of_a_script = line.starts_with("SCRIPT ERROR: ");
    if (!is_of_a_script && !line.starts_with("ERROR: ")) continue;
    const std::string words(line.substr(line.find(": ") + 2, longest));
    std::string place;
    while (i + 1 < lines.size() && lines[i + 1].starts_with(' ') && place.empty())
      place = place_in(lines[++i], project);
    Complaint complaint{place + words, is_of_a_script || is_a_lost_piece(words)};
    if ((complaint.is_grave || complaints.size() < most) &&
        std::ranges::count(complaints, complaint) == 0)
      complaints.push_back(std::move(complaint));
  }
  return complaints;
}

}  // namespace snag::godot
