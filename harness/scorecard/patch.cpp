#include "harness/scorecard/patch.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace snag::scorecard {
namespace {

/// Patches a file of triangles, and lists the material libraries that it names. New vertices are
/// written just before their face, so every later index is counted anew.
std::string patched_obj(const std::string& text, std::vector<Edit> edits,
                        std::vector<std::string>& libraries) {
  std::vector<std::pair<Vec3, size_t>> vertices;  // Each with its number in the new file.
  size_t written = 0;
  std::string out;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() == 2 && words[0] == "mtllib") libraries.push_back(words[1]);
    if (words.size() >= 4 && words[0] == "v")
      vertices.emplace_back(Vec3(std::stod(words[1]), std::stod(words[2]), std::stod(words[3])),
                            ++written);
    if (words.empty() || words[0] != "f") {
      out += line + "\n";
      continue;
    }
    if (words.size() != 4) throw InputError("a face is not a triangle");
    Triangle face;
    std::array<std::string, 3> rests;  // "/2/5" of "7/2/5".
    line = "f";
    for (size_t i = 0; i < 3; ++i) {
      size_t digits = 0;
      const long index = std::stol(words[i + 1], &digits);
      const auto& [position, number] = vertices.at(index < 0 ? vertices.size() + index : index - 1);
      face.corners[i] = position;
      rests[i] = words[i + 1].substr(digits);
      line += fmt::format(" {}{}", number, rests[i]);
    }
    for (auto edit = edits.begin(); edit != edits.end(); ++edit) {
      const auto corners = replacement_for(*edit, face, false);
      if (!corners) continue;
      line = corners->empty() ? "" : "f";
      for (const Corner& corner : *corners) {
        out += fmt::format("v {} {} {}\n", corner.on(face).x, corner.on(face).y, corner.on(face).z);
        line += fmt::format(" {}{}", ++written, rests[corner.nearest()]);
      }
      edits.erase(edit);
      break;
    }
    out += line + "\n";
  }
  for (const Edit& edit : edits) {
    if (edit.added.empty()) throw InputError("it has no such triangle in " + edit.node);
    out += fmt::format("o {}\nusemtl dressing\n", edit.node);
    for (const Triangle& triangle : edit.added) {
      for (const Vec3& corner : triangle.corners)
        out += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
      out += "f -3 -2 -1\n";
    }
  }
  return out;
}

}  // namespace

std::optional<std::vector<Corner>> replacement_for(const Edit& edit, const Triangle& corners,
                                                   bool mirrored) {
  // A level holds its positions as floats.
  const double slack = 1e-4 + 1e-6 * glm::length(corners[0]) + 1e-3 * std::sqrt(corners.area());
  for (int first = 0; first < 3 && edit.face; ++first) {
    const glm::ivec3 own = (glm::ivec3(0, mirrored ? 2 : 1, mirrored ? 1 : 2) + first) % 3;
    const auto agrees = [&](int i) {
      return glm::distance((*edit.face)[i], corners[own[i]]) < slack;
    };
    if (!agrees(0) || !agrees(1) || !agrees(2)) continue;
    std::vector<Corner> result(edit.replacement ? 3 : 0);
    for (int i = 0; i < 3 && edit.replacement; ++i) {
      for (int j = 0; j < 3; ++j)
        result[own[i]].weights[own[j]] = (*edit.replacement)[i].weights[j];
    }
    return result;
  }
  return std::nullopt;
}

void write_patched(const Path& from, const std::vector<Edit>& edits, const Path& to) {
  const std::string bytes = read_file(from);
  std::vector<std::string> libraries;
  try {
    write_file(to, from.extension() == ".obj" ? patched_obj(bytes, edits, libraries)
                                              : patched_glb(bytes, edits));
  } catch (const std::exception& error) {
    throw InputError({from.string()}, std::string("cannot plant in it: ") + error.what());
  }
  for (const std::string& name : libraries)
    write_file(to.parent_path() / Path(name).filename(), read_file(from.parent_path() / name));
}

}  // namespace snag::scorecard
