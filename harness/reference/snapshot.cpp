#include "harness/reference/snapshot.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/render/coverage.hpp"

namespace snag {
namespace {

Image read_picture(const Path& file) {
  const std::string bytes = read_file(file);
  try {
    return decode_image(bytes);
  } catch (const InputError& error) {
    throw InputError({file.string()}, error.what());
  }
}

}  // namespace

uint16_t part_code(const std::string& name) { return stable_hash(record_name(name)) % 65535 + 1; }

Image id_and_depth_buffers(const Survey& survey, const Camera& camera) {
  constexpr float steps_an_octave = 16;
  const Coverage coverage = coverage_of(survey.drawn(), camera);
  Image image(coverage.width, coverage.height);
  const Part* last = nullptr;
  unsigned code = 0;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    if (coverage.faces[i] == nullptr) continue;
    if (std::exchange(last, coverage.faces[i]->part) != coverage.faces[i]->part)
      code = part_code(last->name);
    image.pixels[i] = {
        code >> 8U, code & 255U,
        std::clamp(80 + steps_an_octave * std::log2(coverage.depths_m[i]), 0.0F, 255.0F), 255};
  }
  return image;
}

std::string picture_file(size_t shot) { return fmt::format("shot-{}.png", shot + 1); }
std::string buffers_file(size_t shot) { return fmt::format("shot-{}-parts.png", shot + 1); }

void write_snapshot(const Snapshot& snapshot, const Path& folder, Packing packing) {
  write_file(folder / record_file, to_text(snapshot.record));
  parallel_for(snapshot.exposures.size(), [&](size_t shot) {
    const auto& exposure = snapshot.exposures[shot];
    if (!exposure) return;
    Image picture = exposure->picture;
    if (packing == Packing::small) {
      for (Pixel& pixel : picture.pixels) pixel = {(glm::uvec3(pixel) & 0xFCU) + 2U, 255};
    }
    write_file(folder / picture_file(shot), encode_png(picture, packing));
    write_file(folder / buffers_file(shot), encode_png(exposure->buffers, packing));
  });
}

std::optional<Snapshot> read_snapshot(const Path& folder, bool pictures) {
  if (!std::filesystem::exists(folder / record_file)) return std::nullopt;
  Snapshot snapshot{
      record_from_text(read_file(folder / record_file), (folder / record_file).string())};
  snapshot.exposures.resize(snapshot.record.shots.size());
  parallel_for(pictures ? snapshot.exposures.size() : 0, [&](size_t shot) {
    Exposure exposure{read_picture(folder / picture_file(shot)),
                      read_picture(folder / buffers_file(shot))};
    if (exposure.picture.width != exposure.buffers.width ||
        exposure.picture.height != exposure.buffers.height)
      throw InputError({(folder / buffers_file(shot)).string()},
                       "it is not the size of its picture");
    snapshot.exposures[shot] = std::move(exposure);
  });
  return snapshot;
}

}  // namespace snag
