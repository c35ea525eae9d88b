#include "harness/reference/record.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "harness/core/text.hpp"
#include "harness/shader/operations.hpp"

namespace snag {
namespace {

constexpr int format = 2;

std::string short_hash(std::string_view bytes) {
  return fmt::format("{:012x}", stable_hash(bytes) >> 16U);
}

/// To a hundredth of a millimetre, at one metre to the unit.
std::string rounded(const Vec3& vector) {
  const Vec3 near = glm::round(vector * 1e5) / 1e5 + 0.0;
  return fmt::format("{} {} {}", near.x, near.y, near.z);
}

std::string exact(const Vec3& vector) {
  return fmt::format("{} {} {}", vector.x, vector.y, vector.z);
}

/// It ignores the order of triangles, which exporters do not keep.
std::string geometry_hash(const Mesh& mesh) {
  const Box bounds = mesh.bounds();
  uint64_t sum = 0;
  for (const glm::uvec3& corners : mesh.triangles) {
    std::array<std::array<int64_t, 5>, 3> points{};
    for (int c = 0; c < 3; ++c) {
      const Vec3 at = glm::floor((Vec3(mesh.positions[corners[c]]) - bounds.min) * 2e3 + 0.37);
      const Vec2 uv =
          mesh.uvs.empty() ? Vec2(0) : glm::floor(Vec2(mesh.uvs[corners[c]]) * 512.0 + 0.37);
      points[c] = {std::llround(at.x), std::llround(at.y), std::llround(at.z), std::llround(uv.x),
                   std::llround(uv.y)};
    }
    std::rotate(points.begin(), std::ranges::min_element(points), points.end());
    sum += stable_hash({reinterpret_cast<const char*>(points.data()), sizeof points});
  }
  return fmt::format("{:012x}", sum >> 16U);
}

Record::Look look_of(const Material& material) {
  Record::Look look{{"colour", rounded(material.colour)},
                    {"roughness", fmt::format("{:.3g}", material.roughness)}};
  if (material.glow != Vec3(0)) look["glow"] = rounded(material.glow);
  if (material.alpha != Alpha::opaque) look["opacity"] = fmt::format("{:.3g}", material.opacity);
  if (material.double_sided) look["sides"] = "2";
  if (material.texture) look["texture"] = fmt::format("{:x}", material.texture->fingerprint());
  if (material.shader)
    look["shader's operation count"] = fmt::format("{}", count_operations(material).operations);
  return look;
}

std::vector<std::string> light_texts(const Level& level) {
  std::vector<std::string> texts;
  texts.reserve(level.lights.size());
  for (const Light& light : level.lights)
    texts.push_back(rounded(level.space.to_file(light.position)) + rounded(light.colour) +
                    rounded(light.direction.value_or(Vec3(0))));
  return texts;
}

Record::Look lighting_of(const Level& level) {
  const std::string lights = fmt::format("{}", fmt::join(light_texts(level), ""));
  const Atmosphere& air = level.atmosphere;
  return {{lights_aspect, short_hash(lights)},
          {"ambient light", rounded(air.ambient)},
          {"fog", fmt::format("{} {} {}", rounded(air.fog), air.fog_start_m, air.fog_end_m)}};
}

class Fields {
 public:
  Fields(const std::string& line, Source source) : line_(line), source_(std::move(source)) {}

  [[nodiscard]] bool done() const { return line_.eof(); }
  std::string text() {
    std::string field;
    if (done()) fail();
    std::getline(line_, field, '\t');
    return field;
  }
  std::string text_if_any() { return done() ? "" : text(); }
  template <size_t Count>
  std::array<double, Count> numbers() {
    std::istringstream field(text());
    std::array<double, Count> values{};
    for (double& value : values) field >> value;
    if (!field) fail();
    return values;
  }
  Vec3 vec3() {
    const auto [x, y, z] = numbers<3>();
    return {x, y, z};
  }
  [[noreturn]] void fail() const {
    throw InputError(
        source_,
        "this line of the reference is damaged; restore the file, or approve the scene again");
  }

 private:
  std::istringstream line_;
  Source source_;
};

void read_standing(const std::string& kind, Fields& fields, Standing& standing) {
  if (kind == "sealed") standing.sealed = true;
  while (kind == "checked" && !fields.done()) standing.checks.push_back(fields.text());
  if (kind != "coverage") return;
  const auto [floor_m2, reached_m2, seen_from_m2] = fields.numbers<3>();
  standing.coverage = {floor_m2, reached_m2, seen_from_m2};
}

Record::Shot read_shot(Fields& fields) {
  Record::Shot shot{fields.text() == "automatic",
                    {fields.text(), fields.vec3(), fields.vec3(), fields.vec3()}};
  const auto [fov_y, half_height_m, width, height] = fields.numbers<4>();
  if (std::min(width, height) < 1 || std::max(width, height) > 8192) fields.fail();
  shot.camera.fov_y = fov_y;
  if (half_height_m > 0) shot.camera.half_height_m = half_height_m;
  shot.camera.width_px = static_cast<int>(width);
  shot.camera.height_px = static_cast<int>(height);
  return shot;
}

}  // namespace

std::string record_name(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  return name;
}

std::vector<std::string> record_names(const Level& level) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Part& part : level.parts) {
    std::string name = part.mesh.size() == 0 ? "" : record_name(part.name);
    while (part.mesh.size() > 0 && !taken.insert(name).second) name += "'";
    names.push_back(name);
  }
  return names;
}

Record record_of(const Level& level) {
  Record record{.metres_per_unit = level.space.metres_per_unit};
  std::vector<std::string> hashes(level.parts.size());
  parallel_for(hashes.size(), [&](size_t i) { hashes[i] = geometry_hash(level.parts[i].mesh); });
  std::set<MaterialId> used;
  const auto part_names = record_names(level);
  for (const Part& part : level.parts) {
    if (part.mesh.size() == 0) continue;
    std::set<std::string> names;
    for (const MaterialId id :
         part.drawn() ? std::set(part.mesh.materials.begin(), part.mesh.materials.end())
                      : std::set<MaterialId>()) {
      used.insert(id);
      names.insert(record_name(level.materials[id].name));
    }
    const Box bounds = part.mesh.bounds();
    record.parts[part_names[&part - level.parts.data()]] = {
        name_of(part.role),
        level.space.to_file(bounds.centre()),
        glm::abs(level.space.direction_to_file(bounds.size())) / level.space.metres_per_unit,
        fmt::format("{}", fmt::join(names, ", ")),
        hashes[&part - level.parts.data()],
        std::array{"guessed", "convention", "declared"}[static_cast<size_t>(part.basis)]};
  }
  for (const MaterialId id : used) {
    std::string name = record_name(level.materials[id].name);
    while (record.looks.contains(name)) name += "'";
    record.looks[name] = look_of(level.materials[id]);
  }
  record.looks[lighting_look].merge(lighting_of(level));
  auto lights = light_texts(level);
  std::ranges::sort(lights);
  record.lights = short_hash(fmt::format("{}", fmt::join(lights, "")));
  return record;
}

std::string preamble_of(const Record& record) {
  std::string text = fmt::format("snag-reference\t{}\nscene\t{}\nscale\t{}\nstudio\t{}\n", format,
                                 record_name(record.scene), record.metres_per_unit, record.studio);
  if (!record.standing) return text;
  text += "checked";
  for (const std::string& id : record.standing->checks) text += "\t" + record_name(id);
  if (const auto& coverage = record.standing->coverage)
    text += fmt::format("\ncoverage\t{} {} {}", coverage->floor_m2, coverage->reached_m2,
                        coverage->seen_from_m2);
  return text + (record.standing->sealed ? "\nsealed\n" : "\n");
}

std::string to_text(const Record& record) {
  std::string text = preamble_of(record) +
                     fmt::format("renderer\t{}\nlights\t{}\n", record.renderer, record.lights);
  for (const auto& [automatic, camera] : record.shots)
    text += fmt::format("shot\t{}\t{}\t{}\t{}\t{}\t{} {} {} {}\n", automatic ? "automatic" : "own",
                        record_name(camera.caption), exact(camera.position), exact(camera.forward),
                        exact(camera.top), camera.fov_y, camera.half_height_m.value_or(0),
                        camera.width_px, camera.height_px);
  for (const auto& [name, look] : record.looks) {
    text += "look\t" + name;
    for (const auto& [aspect, value] : look) text += fmt::format("\t{}\t{}", aspect, value);
    text += "\n";
  }
  for (const auto& [name, part] : record.parts)
    text += fmt::format("part\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", name, part.role, rounded(part.centre),
                        rounded(part.size), part.materials, part.geometry, part.basis);
  return text;
}

Record record_from_text(const std::string& text, const std::string& file) {
  if (!text.starts_with("snag-reference\t"))
    throw InputError({file, 1}, "this is not a snag reference");
  Record record;
  std::istringstream lines(text);
  Source source{file, 1};
  for (std::string line; std::getline(lines, line); ++source.line) {
    if (line.ends_with('\r')) line.pop_back();
    Fields fields(line, source);
    const std::string kind = fields.text();
    if (kind == "snag-reference") {
      if (fields.numbers<1>()[0] > format)
        throw InputError(source, "this reference needs a newer snag");
    } else if (kind == "scene" || kind == "renderer") {
      (kind == "scene" ? record.scene : record.renderer) = fields.text_if_any();
    } else if (kind == "lights") {
      record.lights = fields.text_if_any();
    } else if (kind == "studio") {
      record.studio = static_cast<int>(std::clamp(fields.numbers<1>()[0], 0.0, 1e6));
    } else if (kind == "checked" || kind == "coverage" || kind == "sealed") {
      read_standing(kind, fields, record.standing ? *record.standing : record.standing.emplace());
    } else if (kind == "scale") {
      record.metres_per_unit = fields.numbers<1>()[0];
    } else if (kind == "shot") {
      record.shots.push_back(read_shot(fields));
    } else if (kind == "look") {
      for (Record::Look& look = record.looks[fields.text()]; !fields.done();) {
        const std::string aspect = fields.text();
        look[aspect] = fields.text();
      }
    } else if (kind == "part") {
      const std::string name = fields.text();
      record.parts[name] = {fields.text(), fields.vec3(), fields.vec3(),
                            fields.text(), fields.text(), fields.text_if_any()};
    } else if (!kind.empty()) {
      fields.fail();
    }
  }
  return record;
}

Camera camera_to_file(const FileSpace& space, Camera camera) {
  camera.position = space.to_file(camera.position);
  camera.forward = space.direction_to_file(camera.forward);
  camera.top = space.direction_to_file(camera.top);
  return camera;
}

Camera camera_from_file(const FileSpace& space, Camera camera) {
  const glm::dmat3 turn = glm::dmat3(space.level_from_file()) / space.metres_per_unit;
  camera.position = transformed(space.level_from_file(), camera.position);
  camera.forward = turn * camera.forward;
  camera.top = turn * camera.top;
  return camera;
}

}  // namespace snag
