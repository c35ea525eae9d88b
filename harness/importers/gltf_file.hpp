#pragma once

#include <tiny_gltf.h>

#include <fmt/format.h>

#include "harness/importers/scene_graph.hpp"

namespace snag::gltf {

/// A file as tinygltf reads it, with every buffer view in bounds and decompressed.
struct File {
  tinygltf::Model model;
  int no_view = 0;  ///< The buffer view of accessors that have none, and so are all zeros.
};

[[nodiscard]] File load(const std::string& bytes, const Path& path, const NamedFiles& files,
                        Level& level);

template <typename T>
const T& item(const std::vector<T>& items, int index, const char* noun) {
  if (index < 0 || static_cast<size_t>(index) >= items.size())
    throw InputError(fmt::format("there is no {} {}", noun, index));
  return items[index];
}

[[nodiscard]] std::span<const unsigned char> view_bytes(const File& file, int view);

/// An accessor's elements, `components` numbers each: dequantized, with sparse values put in.
template <typename Number>
[[nodiscard]] std::vector<Number> read_accessor(const File& file, int index, int components);

/// What a material asks of a primitive's vertices: how its texture is laid on them.
struct Laying {
  int set = 0;  ///< Of texture coordinates.
  glm::dmat2 matrix{1};
  Vec2 offset{0};
  bool uses_vertex_alpha = false;

  bool operator==(const Laying&) const = default;
};

/// Adds the file's materials to `level`, then a plain one for primitives that name none. Returns
/// the laying of each.
[[nodiscard]] std::vector<Laying> read_materials(const File& file, Level& level);

/// The triangles of all of a mesh's primitives. Given `joints`, which each take it from its bind
/// pose to where it is wanted, it is skinned; a vertex that names no joint follows the last.
[[nodiscard]] Mesh read_mesh(const File& file, int index, std::span<const Laying> layings,
                             Level& level, std::span<const Mat4> joints = {});

[[nodiscard]] Mat4 local_matrix(const tinygltf::Node& node);

/// A value inside extensions or extras, by its path; null where any step is missing.
[[nodiscard]] const tinygltf::Value& find(const tinygltf::Value& value,
                                          std::initializer_list<const char*> path);
[[nodiscard]] const tinygltf::Value& find(const tinygltf::ExtensionMap& extensions,
                                          const char* name,
                                          std::initializer_list<const char*> path = {});

[[nodiscard]] inline double number_or(const tinygltf::Value& value, double absent) {
  return value.IsNumber() ? value.GetNumberAsDouble() : absent;
}
[[nodiscard]] inline bool is_true(const tinygltf::Value& value) {
  return value.IsBool() && value.Get<bool>();
}
[[nodiscard]] inline std::string text_of(const tinygltf::Value& value) {
  return value.IsString() ? value.Get<std::string>() : "";
}
[[nodiscard]] inline int index_of(const tinygltf::Value& value) {
  return static_cast<int>(std::clamp(number_or(value, -1), -1.0, 2e9));
}
[[nodiscard]] inline double number_at(const tinygltf::Value& list, int index, double absent) {
  return static_cast<size_t>(index) < list.ArrayLen() ? number_or(list.Get(index), absent) : absent;
}

}  // namespace snag::gltf
