#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <glm/gtc/color_space.hpp>
#include <sstream>

#include "harness/importers/scene_graph.hpp"

namespace snag {
namespace {

/// Opens material libraries inside the project only.
class Libraries : public tinyobj::MaterialReader {
 public:
  Libraries(Path obj, Path project, Level& level)
      : obj_(std::move(obj)), project_(std::move(project)), level_(level) {}

  bool operator()(const std::string& name, std::vector<tinyobj::material_t>* materials,
                  std::map<std::string, int>* indices, std::string* warnings,
                  std::string* errors) override {
    try {
      const Path file = named_file(obj_, name, project_);
      std::istringstream text(read_file(file));
      tinyobj::LoadMtl(indices, materials, &text, warnings, errors);
      homes_.resize(materials->size(), file);
      return true;
    } catch (const InputError& error) {
      level_.warnings.push_back(
          fmt::format("the materials in '{}' are left out: {}", name, error.what()));
      return false;
    }
  }

  void add_material(const tinyobj::material_t& from) {
    Material material{.name = from.name,
                      .colour = {from.diffuse[0], from.diffuse[1], from.diffuse[2]},
                      .glow = {from.emission[0], from.emission[1], from.emission[2]},
                      .opacity = from.dissolve,
                      .alpha = from.dissolve < 1 ? Alpha::blended : Alpha::opaque};
    if (!from.diffuse_texname.empty()) material.texture = texture(from.diffuse_texname);
    if (material.texture || material.colour == Vec3(0))
      material.colour = Vec3(material.texture ? 1 : 0.02);
    settle_alpha(material);
    if (!from.alpha_texname.empty()) material.alpha = Alpha::masked;
    level_.materials.push_back(material);
  }

 private:
  std::shared_ptr<const Texture> texture(const std::string& name) {
    const auto [entry, is_new] = textures_.try_emplace(name);
    try {
      if (is_new)
        entry->second = texture_from(
            read_file(named_file(homes_[level_.materials.size()], name, project_)), name, level_);
    } catch (const InputError& error) {
      level_.warnings.push_back(
          fmt::format("the texture '{}' is left out: {}", name, error.what()));
    }
    return entry->second;
  }

  Path obj_;
  Path project_;
  Level& level_;
  std::vector<Path> homes_;  ///< The library that each material came from.
  std::map<std::string, std::shared_ptr<const Texture>> textures_;
};

/// What tinyobjloader does not tell, or lets pass.
struct Scan {
  std::vector<std::string> used_materials;
  std::map<std::string, int> lines;  ///< Of each object and group.
};

bool is_number(std::string_view word) {
  return word.find_first_not_of("0123456789+-.eE") == std::string_view::npos &&
         word.find_first_of("0123456789") != std::string_view::npos;
}

/// The library reads a coordinate that is missing, or is "nan", as 0.
void check_vertex(std::string_view rest, const Source& source) {
  for (int i = 0; i < 3; ++i) {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t")));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
    if (!is_number(word)) throw InputError(source, "expected three finite numbers after 'v'");
    rest.remove_prefix(word.size());
  }
}

Scan scan(std::string_view text, const Path& path) {
  Scan result;
  for (Source source{path.string(), 1}; !text.empty(); ++source.line) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    line = line.substr(0, std::min(line.find('\r'), line.find_last_not_of(" \t\r") + 1));
    if (line.starts_with("v ")) check_vertex(line.substr(2), source);
    if (line.starts_with("o ") || line.starts_with("g "))
      result.lines.try_emplace(std::string(line.substr(2)), source.line);
    if (line.starts_with("usemtl ") &&
        std::ranges::find(result.used_materials, line.substr(7)) == result.used_materials.end())
      result.used_materials.emplace_back(line.substr(7));
  }
  return result;
}

template <int Size>
glm::vec<Size, double> element(const std::vector<double>& values, int index) {
  if (index < 0 || static_cast<size_t>(index) >= values.size() / Size)
    throw InputError("a face names a vertex that does not exist");
  glm::vec<Size, double> result{};
  for (int i = 0; i < Size; ++i) result[i] = values[static_cast<size_t>(index) * Size + i];
  return result;
}

/// Positions are made relative to `origin` while they are still in double precision.
Mesh mesh_of(const tinyobj::attrib_t& attributes, const tinyobj::mesh_t& faces, const Vec3& origin,
             MaterialId plain) {
  Mesh mesh;
  for (const tinyobj::index_t& corner : faces.indices) {
    mesh.positions.emplace_back(element<3>(attributes.vertices, corner.vertex_index) - origin);
    if (!attributes.normals.empty())
      mesh.normals.emplace_back(
          corner.normal_index < 0 ? Vec3(0) : element<3>(attributes.normals, corner.normal_index));
    if (attributes.texcoords.empty()) continue;
    const Vec2 uv = corner.texcoord_index < 0
                        ? Vec2(0)
                        : element<2>(attributes.texcoords, corner.texcoord_index);
    mesh.uvs.emplace_back(uv.x, 1 - uv.y);
  }
  for (unsigned i = 0; i < faces.indices.size() / 3; ++i) {
    mesh.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
    mesh.materials.push_back(faces.material_ids[i] < 0 ? plain : faces.material_ids[i]);
  }
  return mesh;
}

}  // namespace

SceneGraph read_obj(const Path& path, const Path& project) {
  SceneGraph graph;
  std::string text = read_file(path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    const size_t end = text.find_first_not_of('\r', at + 1);  // A line that is continued.
    if (end != std::string::npos && text[end] == '\n') std::fill(&text[at], &text[end] + 1, ' ');
  }
  const Scan found = scan(text, path);
  Libraries libraries(path, project, graph.level);
  tinyobj::attrib_t attributes;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> materials;
  std::string warnings;
  std::string errors;
  std::istringstream stream(std::move(text));
  if (!tinyobj::LoadObj(&attributes, &shapes, &materials, &warnings, &errors, &stream, &libraries,
                        true, false))
    throw InputError(errors.substr(0, errors.find('\n')));
  if (warnings.find("out of bounds") != std::string::npos ||
      warnings.find("invalid vertex index") != std::string::npos)
    throw InputError("a face names a vertex that does not exist");
  if (warnings.find("Degenerated face") != std::string::npos)
    throw InputError("a face has fewer than three corners; the file may be cut short");
  if (attributes.vertices.empty()) throw InputError("it has no vertices, so is not an OBJ level");
  for (const tinyobj::material_t& material : materials) libraries.add_material(material);
  for (const std::string& name : found.used_materials) {
    if (graph.level.warnings.empty() &&
        std::ranges::find(materials, name, &tinyobj::material_t::name) == materials.end())
      graph.level.warnings.push_back(fmt::format("no material library defines '{}'", name));
  }
  const auto plain = static_cast<MaterialId>(graph.level.materials.size());
  graph.level.materials.push_back({.name = "default"});

  const Vec3 origin = glm::round(element<3>(attributes.vertices, 0) / 64.0) * 64.0;
  for (const tinyobj::shape_t& shape : shapes) {
    graph.level.omit("lines and points", "they have no surface",
                     shape.lines.num_line_vertices.size() + shape.points.indices.size());
    if (shape.mesh.indices.empty()) continue;
    const auto line = found.lines.find(shape.name);
    graph.nodes.push_back(
        {.name = shape.name.empty() ? path.stem().string() : shape.name,
         .line = line == found.lines.end() ? 0 : line->second,
         .file_from_node = placement(origin),
         .mesh = std::make_shared<Mesh>(mesh_of(attributes, shape.mesh, origin, plain))});
  }
  return graph;
}

}  // namespace snag
