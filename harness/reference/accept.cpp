#include "harness/reference/accept.hpp"

#include <set>

namespace snag {
namespace {

void take_lines(Record& before, const Record& after, const Change& change) {
  for (const std::string& name : change.lines) {
    before.parts.erase(name);
    if (after.parts.contains(name)) before.parts.emplace(name, after.parts.at(name));
  }
  before.looks.erase(change.look);
  before.looks.insert(after.looks.begin(), after.looks.end());  // Only those that it lacks.
  if (change.look == lighting_look) before.lights = after.lights;
}

bool shows(const Exposure& exposure, const Change& change) {
  std::set<uint16_t> codes;
  for (const std::string& name : change.parts) codes.insert(part_code(name));
  return change.look == lighting_look ||
         std::ranges::any_of(exposure.buffers.pixels, [&](const Pixel& pixel) {
           return codes.contains(pixel.r * 256 + pixel.g);
         });
}

}  // namespace

void take_shot(Snapshot& before, const Snapshot& after, size_t shot) {
  before.record.shots[shot] = after.record.shots[shot];
  before.exposures[shot] = after.exposures[shot];
}

void take_shots(Snapshot& before, const Snapshot& after) {
  before.record.shots = after.record.shots;
  before.record.renderer = after.record.renderer;
  before.record.studio = after.record.studio;
  before.exposures = after.exposures;
}

Snapshot with_change(Snapshot before, const Snapshot& after, const Change& change,
                     const Settings& settings) {
  if (change.shot) {
    take_shot(before, after, *change.shot);
    return before;
  }
  if (!change.is_of_the_record()) {
    take_shots(before, after);
    return before;
  }
  take_lines(before.record, after.record, change);
  if (!renderer_change(before.record, after.record).empty()) return before;
  const auto left = compare_snapshots(before, after, settings).changes;
  for (size_t i = 0; i < std::min(before.exposures.size(), after.exposures.size()); ++i) {
    const auto is_shown = [&](const Change& other) {
      if (!other.is_of_the_record()) return other.shot == i && other.moves_camera;
      return !other.harmless &&
             (shows(*before.exposures[i], other) || shows(*after.exposures[i], other));
    };
    if (std::ranges::none_of(left, is_shown)) take_shot(before, after, i);
  }
  return before;
}

}  // namespace snag
