// tinyobjloader reads the material libraries, but not the geometry. It leaves holes in concave
// polygons, counts a face's corners in a byte, cuts names at a space, and reads "nan" as 0.

#include <fmt/format.h>

#include <charconv>
#include <set>
#include <utility>

#include "harness/importers/obj_materials.hpp"
#include "harness/importers/polygon.hpp"
#include "harness/importers/scene_graph.hpp"

namespace snag {
namespace obj {
namespace {

constexpr size_t none = ~size_t{0};

bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Takes the next word off `rest`; empty at its end, or at a comment.
std::string_view take_word(std::string_view& rest) {
  const auto* start = std::ranges::find_if_not(rest, is_blank);
  const auto* end = std::find_if(start, rest.end(), [](char c) { return is_blank(c) || c == '#'; });
  rest = {end, rest.end()};
  return {start, end};
}

template <typename Number>
std::optional<Number> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc() || end != word.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// Indices from 0 into the file's positions, texture coordinates and normals.
using Corner = std::array<size_t, 3>;

struct Face {
  size_t corners;
  size_t material;  ///< An index into the names that the file uses.
  int line;
};

/// What follows one `o` or `g`.
struct Group {
  std::string name;
  int line = 0;
  std::vector<Face> faces;
  std::vector<Corner> corners;
};

class Reader {
 public:
  Reader(const Path& path, const NamedFiles& files)
      : path_(path), source_{path.string()}, materials_(path, files, graph_.level) {}

  SceneGraph read() {
    read_lines(unmarked(read_file(path_)));
    if (lists_[0].empty()) throw InputError("it has no vertices, so is not an OBJ level");
    std::vector<MaterialId> ids;
    ids.reserve(material_names_.size());
    for (const std::string& name : material_names_) ids.push_back(materials_.named(name));
    const Vec3 origin = glm::round(lists_[0][0] / 64.0) * 64.0;
    for (const Group& group : groups_) {
      if (group.faces.empty()) continue;
      graph_.nodes.push_back({.name = group.name.empty() ? path_.stem().string() : group.name,
                              .line = group.line,
                              .file_from_node = placement(origin),
                              .mesh = std::make_shared<Mesh>(mesh_of(group, ids, origin))});
    }
    return std::move(graph_);
  }

 private:
  void read_lines(std::string_view text) {
    std::string continued;
    while (!text.empty()) {
      const std::string_view line(
          text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
      ++source_.line;
      if (line.ends_with('\\') && !text.empty() && !bare_name(line).starts_with('#'))
        (continued += line).back() = ' ';
      else if (continued.empty())
        read_statement(line);
      else
        read_statement(std::exchange(continued, {}) += line);
    }
  }

  void read_statement(std::string_view rest) {
    const std::string_view key = take_word(rest);
    if (key == "v") {
      read_position(rest);
    } else if (key == "vt" || key == "vn") {
      // Exporters write "nan" for the normals of slivers, and those change no verdict.
      Vec3& value = lists_[key == "vt" ? 1 : 2].emplace_back();
      for (int i = 0; i < 3; ++i) value[i] = number_in<double>(take_word(rest)).value_or(0);
    } else if (key == "f") {
      read_face(rest);
    } else if (key == "o" || key == "g") {
      groups_.push_back({bare_name(rest), source_.line});
    } else if (key == "usemtl") {
      const auto [entry, is_new] =
          material_numbers_.try_emplace(bare_name(rest), material_names_.size());
      if (is_new) material_names_.push_back(entry->first);
      material_ = entry->second;
    } else if (key == "mtllib") {
      materials_.read_libraries(std::string(rest));
    } else if (key == "l" || key == "p" || key == "curv") {
      graph_.level.omit("lines and points", "they have no surface");
    } else if (key == "surf") {
      graph_.level.omit("free-form surfaces", "only polygons are read");
    } else if (!key.empty() && key != "s") {
      leave_out(key);
    }
  }

  void leave_out(std::string_view key) {
    static const std::set<std::string_view> standard{
        "vp",       "cstype", "deg",    "bmat",   "step",       "curv2",     "parm",  "trim",
        "hole",     "scrv",   "sp",     "end",    "con",        "mg",        "bevel", "c_interp",
        "d_interp", "lod",    "maplib", "usemap", "shadow_obj", "trace_obj", "ctech", "stech"};
    if (standard.contains(key)) {
      graph_.level.omit("statements", "they do not concern polygons");
      return;
    }
    graph_.level.omit("statements", "they are not OBJ");
    if (!std::exchange(warned_of_a_statement_, true))
      graph_.level.warnings.push_back(
          fmt::format("line {} is left out: it begins with no keyword of OBJ", source_.line));
  }

  void read_position(std::string_view rest) {
    Vec3& position = lists_[0].emplace_back();
    for (int i = 0; i < 3; ++i) {
      const auto value = number_in<double>(take_word(rest));
      if (!value) throw InputError(source_, "expected three finite numbers after 'v'");
      position[i] = *value;
    }
    // One more number is a weight, and three are a colour.
    if (!take_word(rest).empty() && !take_word(rest).empty())
      graph_.level.omit("vertex colours", "they are no part of standard OBJ");
  }

  void read_face(std::string_view rest) {
    Group& group = groups_.back();
    const size_t before = group.corners.size();
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
      Corner& corner = group.corners.emplace_back(Corner{none, none, none});
      for (size_t i = 0; i < corner.size() && !word.empty(); ++i) {
        const std::string_view field = word.substr(0, word.find('/'));
        word.remove_prefix(std::min(word.size(), field.size() + 1));
        if (i == 0 || !field.empty()) corner[i] = index_in(field, lists_[i].size());
      }
    }
    if (group.corners.size() < before + 3)
      throw InputError(source_, "a face has fewer than three corners; the file may be cut short");
    group.faces.push_back({group.corners.size() - before, material_, source_.line});
  }

  /// A negative number counts back from the latest of the `count` so far.
  [[nodiscard]] size_t index_in(std::string_view field, size_t count) const {
    const int64_t number = number_in<int32_t>(field).value_or(0);
    if (number == 0) throw InputError(source_, "expected a face's corners as numbers other than 0");
    if (-number > static_cast<int64_t>(count))
      throw InputError(source_, "a face names a vertex that does not exist");
    return number > 0 ? number - 1 : count + number;
  }

  [[nodiscard]] Vec3 value_of(const Corner& corner, size_t list, const Face& face) const {
    if (corner[list] == none || lists_[list].empty()) return Vec3(0);
    if (corner[list] >= lists_[list].size())
      throw InputError({source_.file, face.line}, "a face names a vertex that does not exist");
    return lists_[list][corner[list]];
  }

  /// Positions are made relative to `origin` while they are still in double precision.
  [[nodiscard]] Mesh mesh_of(const Group& group, const std::vector<MaterialId>& ids,
                             const Vec3& origin) const {
    Mesh mesh;
    std::vector<Vec3> polygon;
    auto corner = group.corners.begin();
    for (const Face& face : group.faces) {
      const auto first = static_cast<unsigned>(mesh.positions.size());
      const Laying laying = materials_.laying(ids[face.material]);
      for (polygon.clear(); polygon.size() < face.corners; ++corner) {
        mesh.positions.emplace_back(polygon.emplace_back(value_of(*corner, 0, face)) - origin);
        const Vec2 uv = Vec2(value_of(*corner, 1, face)) * laying.scale + laying.offset;
        if (!lists_[1].empty()) mesh.uvs.emplace_back(uv.x, 1 - uv.y);
        if (!lists_[2].empty()) mesh.normals.emplace_back(value_of(*corner, 2, face));
      }
      for (const glm::uvec3& triangle : triangulate(polygon))
        mesh.triangles.push_back(triangle + first);
      mesh.materials.resize(mesh.size(), ids[face.material]);
    }
    return mesh;
  }

  const Path& path_;
  Source source_;
  SceneGraph graph_;
  Materials materials_;
  std::array<std::vector<Vec3>, 3> lists_;  ///< As a Corner orders them.
  std::vector<Group> groups_{1};
  std::vector<std::string> material_names_{""};
  std::map<std::string, size_t> material_numbers_{{"", 0}};
  size_t material_ = 0;
  bool warned_of_a_statement_ = false;
};

}  // namespace
}  // namespace obj

SceneGraph read_obj(const Path& path, const NamedFiles& files) {
  return obj::Reader(path, files).read();
}

}  // namespace snag
