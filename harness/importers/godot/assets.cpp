#include "harness/importers/godot/assets.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "harness/core/text.hpp"
#include "harness/importers/hull.hpp"
#include "harness/importers/round_shapes.hpp"
#include "harness/importers/scene_graph.hpp"
#include "harness/shader/load.hpp"

namespace snag::godot {
namespace {

// As Mesh and BaseMaterial3D number them.
constexpr int primitive_triangles = 3;
constexpr int primitive_strip = 4;
constexpr int transparency_none = 0;
constexpr int transparency_scissor = 2;
constexpr int cull_front = 1;
constexpr int cull_disabled = 2;

template <int Components>
std::vector<glm::vec<Components, float>> vectors(const Variant& packed,
                                                 size_t stride = Components) {
  std::vector<glm::vec<Components, float>> list(packed.numbers.size() / stride);
  for (size_t i = 0; i < list.size(); ++i) {
    for (int c = 0; c < Components; ++c)
      list[i][c] = static_cast<float>(packed.numbers[i * stride + c]);
  }
  return list;
}

/// Godot's fronts are clockwise. With no `indices`, the vertices are taken in order.
void add_triangles(Mesh& mesh, std::vector<double> indices, bool is_strip, MaterialId material) {
  if (indices.empty()) {
    indices.resize(mesh.positions.size());
    std::iota(indices.begin(), indices.end(), 0);
  }
  const auto is_vertex = [&](double i) {
    return i >= 0 && i < static_cast<double>(mesh.positions.size());
  };
  if (!std::ranges::all_of(indices, is_vertex))
    throw InputError("a mesh has an index beyond its vertices");
  for (size_t i = 0; i + 2 < indices.size(); i += is_strip ? 1 : 3) {
    const size_t turn = is_strip ? i % 2 : 0;
    mesh.triangles.emplace_back(indices[i], indices[i + 2 - turn], indices[i + 1 + turn]);
  }
  mesh.materials.assign(mesh.size(), material);
}

/// Where a triplanar material has its texture at a vertex, once that is placed by `matrix`.
glm::vec2 triplanar_uv(const Mesh& mesh, size_t vertex, const Variant& look, const Mat4& matrix) {
  const Vec3 p =
      transformed(matrix, Vec3(mesh.positions[vertex])) * look["uv1_scale"].vec3(Vec3(1)) +
      look["uv1_offset"].vec3();
  const Vec3 n = glm::abs(
      Vec3(matrix * glm::dvec4(mesh.normals.empty() ? up : Vec3(mesh.normals[vertex]), 0)));
  return n.y >= std::max(n.x, n.z) ? Vec2(p.x, p.z) : Vec2(n.x > n.z ? p.z : p.x, -p.y);
}

void lay_texture(Mesh& mesh, const Variant& look) {
  if (look["uv1_triplanar"].is_true()) {
    mesh.uvs.resize(mesh.positions.size());
    for (size_t i = 0; i < mesh.uvs.size(); ++i) mesh.uvs[i] = triplanar_uv(mesh, i, look, Mat4(1));
    return;
  }
  const glm::vec2 scale = look["uv1_scale"].vec3(Vec3(1));
  const glm::vec2 offset = look["uv1_offset"].vec3();
  for (glm::vec2& uv : mesh.uvs) uv = uv * scale + offset;
}

Mesh surface_of(const Variant& surface, const Variant& look, MaterialId material) {
  Mesh mesh{.positions = vectors<3>(surface["positions"]),
            .normals = vectors<3>(surface["normals"]),
            .uvs = vectors<2>(surface["uvs"])};
  if (look["vertex_color_use_as_albedo"].is_true() || look.has("shader")) {
    mesh.colours = vectors<3>(surface["colours"], 4);
    for (size_t i = 0; i < mesh.colours.size() && !look.has("shader"); ++i)
      mesh.alphas.push_back(static_cast<float>(surface["colours"].numbers[4 * i + 3]));
  }
  add_triangles(mesh, surface["indices"].numbers, surface["primitive"].number() == primitive_strip,
                material);
  lay_texture(mesh, look);
  if (look["cull_mode"].number() == cull_front) mesh.flip();
  return mesh;
}

/// A grid of unit squares about the origin. A height that is not a number makes a hole.
Mesh height_map(const Variant& shape, MaterialId material) {
  const auto width = static_cast<uint32_t>(shape["map_width"].index());
  const auto depth = static_cast<uint32_t>(shape["map_depth"].index());
  const std::vector<double>& heights = shape["map_data"].numbers;
  Mesh mesh;
  for (uint32_t z = 0; z < depth; ++z) {
    for (uint32_t x = 0; x < width; ++x) {
      const uint32_t i = z * width + x;
      mesh.positions.emplace_back(x - (width - 1) / 2.0, heights.at(i), z - (depth - 1) / 2.0);
      if (x == 0 || z == 0) continue;
      mesh.triangles.insert(mesh.triangles.end(),
                            {{i - width - 1, i - 1, i - width}, {i - width, i - 1, i}});
    }
  }
  mesh.materials.assign(mesh.size(), material);
  return mesh.subset([&](size_t i) { return std::isfinite(mesh.triangle(i).centre().y); });
}

Mesh shape_of(const Variant& shape, int facets, double reach_m, MaterialId material) {
  const std::string& type = shape["class"].text;
  const double radius_m = shape["radius"].number();
  const double height_m = shape["height"].number();
  if (type == "BoxShape3D")
    return make_box({shape["size"].vec3() / -2.0, shape["size"].vec3() / 2.0}, material);
  if (type == "SphereShape3D" || type == "CapsuleShape3D")
    return make_capsule(radius_m, radius_m, std::max(0.0, height_m - 2 * radius_m), material,
                        facets);
  if (type == "CylinderShape3D")
    return make_cylinder(radius_m, radius_m, height_m, material, facets);
  if (type == "ConvexPolygonShape3D") return hull_of_points(vectors<3>(shape["points"]), material);
  if (type == "HeightMapShape3D") return height_map(shape, material);
  Mesh mesh;
  if (type == "ConcavePolygonShape3D") {
    mesh.positions = vectors<3>(shape["data"]);
    add_triangles(mesh, {}, false, material);
  } else if (const Vec3 way = shape["plane"].vec3(); way != Vec3(0)) {
    const Vec3 normal = glm::normalize(way);
    const Vec3 middle = normal * (shape["plane"].numbers.at(3) / glm::length(way));
    const Vec3 u = perpendicular(normal) * reach_m;
    const Vec3 v = glm::cross(normal, u);
    add_face(mesh, {middle - u - v, middle + u - v, middle + u + v, middle - u + v}, material);
  }
  return mesh;
}

void flatten(const Variant& value, std::vector<double>& numbers) {
  for (const double number : value.numbers) numbers.push_back(std::isfinite(number) ? number : 0);
  for (const Variant& item : value.items) flatten(item, numbers);
}

}  // namespace

Assets::Assets(const Variant& scene, const Project& project, const Placing& placing, Level& level)
    : scene_(scene), project_(project), placing_(placing), level_(level) {}

SharedMesh Assets::drawing(const Variant& drawer) {
  if (!drawer.has("mesh")) return nullptr;
  std::vector<size_t> key{drawer["mesh"].index()};
  for (const Variant& number : drawer["materials"].items) key.push_back(number.index());
  const auto [made, is_new] = drawings_.try_emplace(key);
  if (!is_new) return made->second;
  Mesh mesh;
  const std::vector<Variant>& surfaces = scene_["meshes"].items.at(key[0]).items;
  for (size_t i = 0; i < surfaces.size(); ++i) {
    const size_t look = key.at(i + 1);
    if (surfaces[i]["primitive"].number() < primitive_triangles)
      level_.omit("surfaces", "they are points or lines");
    else
      mesh.append(surface_of(surfaces[i], scene_["materials"].items.at(look), material(look)));
  }
  if (mesh.size() > 0) made->second = std::make_shared<Mesh>(std::move(mesh));
  return made->second;
}

SharedMesh Assets::as_placed(const SharedMesh& mesh, const Mat4& file_from_mesh) {
  const auto is_laid = [&](MaterialId id) { return laid_in_the_world_.contains(id); };
  // A level with more is refused.
  if (laid_in_the_world_.empty() || triangles_copied_ > most_triangles ||
      std::ranges::none_of(mesh->materials, is_laid))
    return mesh;
  triangles_copied_ += mesh->size();
  auto copy = std::make_shared<Mesh>(*mesh);
  for (size_t i = 0; i < mesh->size(); ++i) {
    const auto look = laid_in_the_world_.find(mesh->materials[i]);
    for (int corner = 0; corner < 3 && look != laid_in_the_world_.end(); ++corner) {
      const size_t vertex = mesh->triangles[i][corner];
      copy->uvs[vertex] = triplanar_uv(*mesh, vertex, *look->second, file_from_mesh);
    }
  }
  return copy;
}

SharedMesh Assets::shape(size_t number, const Mat4& file_from_shape, double reach_m) {
  const Variant& from = scene_["shapes"].items.at(number);
  const double scale = std::max(glm::length(file_from_shape[0]), glm::length(file_from_shape[2]));
  const int facets = facets_for(from["radius"].number() * (std::isfinite(scale) ? scale : 1));
  const auto [made, is_new] = shapes_.try_emplace({number, facets});
  if (!is_new) return made->second;
  Mesh mesh = shape_of(from, facets, reach_m, plain());
  if (mesh.size() > 0) made->second = std::make_shared<Mesh>(std::move(mesh));
  return made->second;
}

const std::string& Assets::class_of_shape(size_t number) const {
  return scene_["shapes"].items.at(number)["class"].text;
}

MaterialId Assets::plain() {
  if (!plain_) {
    plain_ = level_.materials.size();
    level_.materials.push_back({.name = "default", .unassigned = true});
  }
  return *plain_;
}

MaterialId Assets::material(size_t number) {
  const auto [made, is_new] = materials_.try_emplace(number, level_.materials.size());
  if (!is_new) return made->second;
  const Variant& from = scene_["materials"].items.at(number);
  const Variant& colour = from["colour"];
  Material material{.name = from["name"].text,
                    .colour = colour.vec3(Material().colour),
                    .glow = from["glow"].vec3(),
                    .roughness = from["roughness"].number(Material().roughness),
                    .self_light = from["shading_mode"].number(1) == 0 ? 1.0 : 0.0,
                    .double_sided = from["cull_mode"].number() == cull_disabled ||
                                    from["billboard_mode"].is_true(),
                    .unassigned = from["unassigned"].is_true(),
                    .triplanar = from["uv1_triplanar"].is_true()};
  if (const double mode = from["transparency"].number(); mode != transparency_none) {
    material.alpha = mode == transparency_scissor ? Alpha::masked : Alpha::blended;
    material.opacity = colour.numbers.at(3);
    material.cutoff = from["alpha_scissor_threshold"].number(material.cutoff);
  }
  if (from["texture_repeat"].number(1) == 0) material.wrap_u = material.wrap_v = Wrap::clamp;
  if (from.has("texture"))
    material.texture = texture(from["texture"].index(), material.lost_texture);
  if (from.has("texture") && from["uv1_triplanar"].is_true() &&
      from["uv1_world_triplanar"].is_true())
    laid_in_the_world_[made->second] = &from;
  if (from.has("shader")) add_shader(from, material);
  // Whatever adds to what is behind it, or bends it, shows it.
  const bool shows_behind = from["blend_mode"].is_true() || from["refraction_enabled"].is_true();
  if (const double fade = std::max(from["fade"].number(), shows_behind ? 0.5 : 0); fade > 0) {
    material.alpha = Alpha::blended;
    material.opacity *= 1 - fade;
  }
  if (from["next_pass"].is_true())
    level_.omit("passes", fmt::format("the next pass of the material '{}'", material.name));
  level_.materials.push_back(std::move(material));
  return made->second;
}

void Assets::add_shader(const Variant& from, Material& material) const {
  const Variant& shader = scene_["shaders"].items.at(from["shader"].index());
  const Variant& parameters = from["parameters"];
  Uniforms values;
  for (size_t i = 0; i < parameters.keys.size(); ++i)
    flatten(parameters.items[i], values[parameters.keys[i]]);
  const std::string& path = shader["path"].text;
  material.colour = Vec3(1);
  attach_godot_shader(
      material,
      path.empty() ? Source{project_.file("(a script's shader)"), 1} : placing_.of_shader(path),
      shader["code"].text, values, project_.root);
}

SharedTexture Assets::texture(size_t number, std::string& lost) {
  const Variant& from = scene_["textures"].items.at(number);
  const auto [made, is_new] = textures_.try_emplace(number);
  SharedTexture& texture = made->second;
  const std::vector<double>& size = from["size"].numbers;
  const ImageHeader header{static_cast<int>(size.at(0)), static_cast<int>(size.at(1))};
  if (is_new && from.has("file")) {
    texture = texture_from(read_file(project_.file(from["file"].text)), from["name"].text, level_);
    // An import may have shrunk it.
    if (texture && header.width > 0 && texture->header().width > header.width)
      texture = std::make_shared<Texture>(
          texture->fingerprint() + header.width,
          [whole = texture, header] { return whole->image().fitted(header.width, header.height); },
          ImageHeader{header.width, header.height, texture->header().has_alpha});
  } else if (is_new && from.has("pixels")) {
    const std::string& bytes = from["pixels"].text;
    Image image(header.width, header.height);
    std::memcpy(static_cast<void*>(image.pixels.data()), bytes.data(),
                std::min(bytes.size(), image.pixels.size() * sizeof(Pixel)));
    texture = std::make_shared<Texture>(
        stable_hash(bytes), [image = std::move(image)] { return image; }, header);
  } else if (is_new) {
    level_.omit("textures",
                fmt::format("'{}' has no pixels until the game is drawn", from["name"].text));
  }
  if (!texture && from.has("file")) lost = from["name"].text;
  return texture;
}

}  // namespace snag::godot
