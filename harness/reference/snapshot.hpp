#pragma once

#include "harness/core/files.hpp"
#include "harness/reference/record.hpp"
#include "harness/walk/survey.hpp"

namespace snag {

/// One shot as it was drawn.
struct Exposure {
  Image picture;
  /// Red and green are a hash of the part at each pixel; blue is the logarithm of its depth.
  Image buffers;
};

/// A scene as a run saw it. Once approved, it is the scene's reference.
struct Snapshot {
  Record record;
  std::vector<std::optional<Exposure>> exposures;  ///< By shot; absent in a run without pictures.
};

[[nodiscard]] Image id_and_depth_buffers(const Survey& survey, const Camera& camera);
/// What red and green hold for a part; never 0, which is the void.
[[nodiscard]] uint16_t part_code(const std::string& name);

inline constexpr const char* record_file = "record.tsv";
[[nodiscard]] std::string picture_file(size_t shot);
[[nodiscard]] std::string buffers_file(size_t shot);

/// With `Packing::small`, pictures also lose their two lowest bits, which no comparison reads.
void write_snapshot(const Snapshot& snapshot, const Path& folder, Packing packing);
/// None if the folder has no record. Throws InputError for a damaged one.
[[nodiscard]] std::optional<Snapshot> read_snapshot(const Path& folder, bool pictures);

}  // namespace snag
