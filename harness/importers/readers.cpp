#include "harness/importers/readers.hpp"

#include "harness/core/text.hpp"

namespace snag {
namespace {

const std::vector<Reader>& readers() {
  static const std::vector<Reader> table{
      {.extension = ".glb", .read = read_gltf},
      {.extension = ".gltf", .read = read_gltf},
      {.extension = ".obj", .read = read_obj},
      {.extension = ".map",
       .read = read_map,
       .metres_per_unit = 1.0 / 32,
       .z_up = true,
       .is_one = is_working_map,
       .says_roles = true},
      {.extension = ".blend", .read = read_blend, .runs_code = true, .z_up = true},
      {.extension = ".tscn",
       .play = read_godot,
       .runs_code = true,
       .metres_per_unit = 1,
       .z_up = false},
      {.extension = ".scn",
       .play = read_godot,
       .runs_code = true,
       .metres_per_unit = 1,
       .z_up = false},
  };
  return table;
}

}  // namespace

const Reader* reader_for(const Path& path) {
  const auto found =
      std::ranges::find(readers(), lower_case(path.extension().string()), &Reader::extension);
  return found == readers().end() ? nullptr : &*found;
}

bool is_level_file(const Path& path) { return reader_for(path) != nullptr; }

std::vector<std::string> level_extensions() {
  std::vector<std::string> extensions;
  for (const Reader& reader : readers()) extensions.push_back(reader.extension);
  return extensions;
}

}  // namespace snag
