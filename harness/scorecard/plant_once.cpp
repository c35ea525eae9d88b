#include <nlohmann/json.hpp>

#include "harness/scorecard/planter.hpp"

template <>
struct nlohmann::adl_serializer<snag::Vec3> {
  static void to_json(json& out, const snag::Vec3& point) { out = {point.x, point.y, point.z}; }
  static void from_json(const json& in, snag::Vec3& point) {
    point = {in.at(0).get<double>(), in.at(1).get<double>(), in.at(2).get<double>()};
  }
};

namespace snag {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Triangle, corners)

// An empty box has infinite corners, which JSON cannot hold.
void to_json(nlohmann::json& out, const Box& box) {
  out = box.empty() ? std::vector<Vec3>() : std::vector{box.min, box.max};
}
void from_json(const nlohmann::json& in, Box& box) {
  for (const Vec3& corner : in.get<std::vector<Vec3>>()) box.add(corner);
}

namespace scorecard {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, key, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, setting, check, part, faces, box, sizes, seen, eye)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Copy, file, faults)

std::vector<Copy> plant_once(const Entry& entry, const Path& file, uint64_t seed,
                             const Path& folder, const Planting& how) {
  static const std::string program = file_hash("/proc/self/exe");
  const nlohmann::json inputs = {
      program,     file_hash(file), folder,        entry.metres_per_unit(),
      entry.floor, entry.props,     entry.scenery, seed};
  const Path list = folder / "faults.json";
  if (std::filesystem::exists(list)) {
    const auto kept = nlohmann::json::parse(read_file(list));
    if (kept.at("inputs") == inputs) return kept.at("copies");
    std::filesystem::remove(list);
  }
  auto copies = how(entry, file, seed, folder);
  write_file(list, nlohmann::json{{"inputs", inputs}, {"copies", copies}}.dump(1));
  return copies;
}

}  // namespace scorecard
}  // namespace snag
