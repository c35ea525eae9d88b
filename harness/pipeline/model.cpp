#include "harness/pipeline/model.hpp"

#include <glib.h>

#include <nlohmann/json.hpp>

#include "harness/render/canvas.hpp"

namespace snag {
namespace {

using Json = nlohmann::json;

constexpr int texture_px = 256;

template <typename List>
std::string base64(const List& list) {
  const std::unique_ptr<char, void (*)(void*)> text(
      g_base64_encode(reinterpret_cast<const guchar*>(list.data()),
                      list.size() * sizeof(typename List::value_type)),
      g_free);
  return text.get();
}

Json numbers(const Vec3& vector) {
  const Vec3 rounded = glm::round(vector * 1e4) / 1e4;
  return {rounded.x, rounded.y, rounded.z};
}

/// Gathers triangles that are drawn alike into batches whose indices take two bytes.
class Batches {
 public:
  /// `era` is "both", "now" or "earlier". Materials are numbered from `first_material`.
  void add(const Level& level, const Part& part, const char* era, int first_material) {
    const bool drawn = part.drawn() || is_painted_sky(part);
    if (!drawn && !part.collides()) return;
    const Mesh& mesh = part.mesh;
    std::vector<std::pair<uint32_t, uint16_t>> places(mesh.positions.size());
    Batch* batch = nullptr;
    for (size_t i = 0; i < mesh.size(); ++i) {
      const int material = drawn ? first_material + static_cast<int>(mesh.materials[i]) : -1;
      if (batch == nullptr || batch->material != material || batch->is_full())
        batch = &open(material, part.collides(), era, drawn && !mesh.colours.empty());
      const bool textured = drawn && level.materials[mesh.materials[i]].texture;
      for (int c = 0; c < 3; ++c) {
        const uint32_t vertex = mesh.triangles[i][c];
        if (places[vertex].first != batch->number) {
          places[vertex] = {batch->number, batch->positions.size()};
          batch->positions.push_back(mesh.positions[vertex]);
          if (textured) batch->uvs.push_back(mesh.uvs.empty() ? glm::vec2(0) : mesh.uvs[vertex]);
          if (drawn && !mesh.colours.empty())
            batch->colours.emplace_back(glm::clamp(mesh.colours[vertex], 0.0F, 1.0F) * 255.0F);
        }
        batch->indices.push_back(places[vertex].second);
      }
    }
  }

  Json finish() {
    for (const auto& [key, batch] : open_) close(key, batch);
    return std::move(closed_);
  }

 private:
  using Key = std::tuple<int, bool, std::string, bool>;
  struct Batch {
    uint32_t number;
    int material;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<glm::u8vec3> colours;
    std::vector<uint16_t> indices;

    [[nodiscard]] bool is_full() const { return positions.size() + 3 > UINT16_MAX; }
  };

  Batch& open(int material, bool solid, const char* era, bool coloured) {
    const Key key{material, solid, era, coloured};
    if (const auto old = open_.find(key); old != open_.end() && old->second.is_full()) {
      close(key, old->second);
      open_.erase(old);
    }
    return open_.try_emplace(key, Batch{++count_, material}).first->second;
  }
  void close(const Key& key, const Batch& batch) {
    closed_.push_back({{"material", batch.material},
                       {"solid", std::get<1>(key)},
                       {"era", std::get<2>(key)},
                       {"positions", base64(batch.positions)},
                       {"uvs", base64(batch.uvs)},
                       {"colours", base64(batch.colours)},
                       {"indices", base64(batch.indices)}});
  }

  std::map<Key, Batch> open_;
  Json closed_ = Json::array();
  uint32_t count_ = 0;
};

/// Adds the materials that batches use, by number, and a small copy of each of their textures.
void add_materials(const std::vector<Material>& materials, Json& model) {
  std::vector<const Texture*> textures;
  model["materials"] = Json::object();
  for (const Json& batch : model["batches"]) {
    const int number = batch["material"];
    if (number < 0) continue;
    const Material& material = materials[number];
    const auto texture = std::ranges::find(textures, material.texture.get()) - textures.begin();
    if (material.texture && texture == std::ssize(textures))
      textures.push_back(material.texture.get());
    model["materials"][std::to_string(number)] = {
        {"colour", numbers(material.colour)},
        {"glow", numbers(material.glow)},
        {"opacity", material.opacity},
        {"blended", material.alpha == Alpha::blended},
        {"cutoff", material.alpha == Alpha::masked ? material.cutoff : 0},
        {"twoSided", material.double_sided},
        {"texture", material.texture ? texture : -1},
        {"wrap", {static_cast<int>(material.wrap_u), static_cast<int>(material.wrap_v)}}};
  }
  std::vector<std::string> pictures(textures.size());
  parallel_for(textures.size(), [&](size_t i) {
    pictures[i] = base64(encode_webp(textures[i]->image().fitted(texture_px, texture_px)));
  });
  model["textures"] = pictures;
}

Json floor_of(const Survey& survey, const FloorPlan& plan) {
  std::vector<float> patches;
  for (const FloorPlan::Patch& patch : plan.patches())
    patches.insert(patches.end(), {patch.min.x, patch.min.y, patch.max.x, patch.max.y, patch.y,
                                   static_cast<float>(patch.access)});
  const Player& player = survey.level().player;
  return {{"patches", base64(patches)},
          {"eye", player.height_m - 0.2},
          {"climb", std::max(player.step_m, player.jump_m)}};
}

Json exhibit_of(const Exhibit& exhibit) {
  std::vector<glm::vec3> corners;
  for (const Triangle& face : exhibit.paint.faces)
    corners.insert(corners.end(), face.corners.begin(), face.corners.end());
  Json json{{"position", numbers(exhibit.position)},
            {"faces", base64(corners)},
            {"route", base64(std::vector<glm::vec3>(exhibit.route.begin(), exhibit.route.end()))}};
  for (const Vec3& place : exhibit.places) json["places"].push_back(numbers(place));
  if (exhibit.camera) json["eye"] = numbers(exhibit.camera->position);
  if (const Box& frame = exhibit.paint.frame; !frame.empty())
    json["frame"] = {numbers(frame.min), numbers(frame.max)};
  return json;
}

}  // namespace

std::string model_script(const Survey& survey, const FloorPlan& plan,
                         const std::optional<Earlier>& earlier,
                         const std::vector<Exhibit>& exhibits) {
  const Level& level = survey.level();
  std::vector<Material> materials = level.materials;
  Batches batches;
  for (size_t i = 0; i < level.parts.size(); ++i)
    batches.add(level, level.parts[i], earlier && earlier->differs[i] ? "now" : "both", 0);
  if (earlier) {
    const Level& old = earlier->level;
    for (size_t i = 0; i < old.parts.size(); ++i) {
      if (earlier->differs[i])
        batches.add(old, old.parts[i], "earlier", static_cast<int>(materials.size()));
    }
    materials.insert(materials.end(), old.materials.begin(), old.materials.end());
  }
  Json model{{"floor", floor_of(survey, plan)}, {"findings", Json::object()}};
  const Mat4 file_from_level = glm::inverse(level.space.level_from_file());
  model["toFile"] = std::vector(&file_from_level[0][0], &file_from_level[0][0] + 16);
  model["batches"] = batches.finish();
  add_materials(materials, model);
  for (const Exhibit& exhibit : exhibits) model["findings"][exhibit.id] = exhibit_of(exhibit);
  if (const auto& spots = survey.ground().spots; !spots.empty())
    model["start"] = numbers(survey.start().stand.value_or(spots.front()).position);
  return "snagModel(" + model.dump() + ");\n";
}

}  // namespace snag
