#include "harness/geometry/sign.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

/// The furthest point of `host` from the Y axis at this height and heading.
std::optional<Vec3> outermost(const Mesh& host, double y, double angle) {
  const Vec3 out{std::sin(angle), 0, std::cos(angle)};
  std::optional<Vec3> best;
  for (size_t i = 0; i < host.size(); ++i) {
    const Triangle triangle = host.triangle(i);
    const double facing = glm::dot(triangle.area_vector(), out);
    const double distance_m =
        facing > 1e-12 ? glm::dot(triangle.area_vector(), triangle[0] - up * y) / facing : 0;
    const Vec3 point = up * y + out * distance_m;
    const Vec3 weights = triangle.weights(point);
    if (distance_m > (best ? glm::length(on_ground(*best)) : 0) &&
        std::min({weights.x, weights.y, weights.z}) > -1e-6)
      best = point;
  }
  return best;
}

}  // namespace

const std::map<std::string, SignTheme>& built_in_sign_themes() {
  const std::string serif = "DejaVu Serif:bold";
  static const std::map<std::string, SignTheme> themes{{"plant",
                                                        {.field = from_hex(0xf2f2ee),
                                                         .ink = from_hex(0x141414),
                                                         .plate = from_hex(0xe4e4e0),
                                                         .fastener = from_hex(0xb4b8bc),
                                                         .fasteners = 2,
                                                         .relief = -0.3}},
                                                       {"steampunk",
                                                        {.font = serif,
                                                         .field = from_hex(0x1c3c8c),
                                                         .ink = from_hex(0xf2e6c4),
                                                         .plate = from_hex(0x14285c),
                                                         .fastener = from_hex(0xd0a440),
                                                         .thickness_m = 0.003,
                                                         .roughness = 0.25}},
                                                       {"fantasy",
                                                        {.font = serif,
                                                         .field = from_hex(0x5c1626),
                                                         .ink = from_hex(0xe6bc54),
                                                         .plate = from_hex(0x8a6238),
                                                         .fastener = from_hex(0x38383c),
                                                         .thickness_m = 0.022,
                                                         .roughness = 0.6,
                                                         .relief = 0.6,
                                                         .mottle = 0.1}},
                                                       {"meat",
                                                        {.field = from_hex(0xe2a49c),
                                                         .ink = from_hex(0x4a1a14),
                                                         .plate = from_hex(0xcc8880),
                                                         .thickness_m = 0.008,
                                                         .roughness = 0.5,
                                                         .fasteners = 0,
                                                         .border = Border::none,
                                                         .relief = -0.8,
                                                         .mottle = 0.16}},
                                                       {"eldritch",
                                                        {.font = serif,
                                                         .field = from_hex(0x2c3434),
                                                         .ink = from_hex(0xb48cf4),
                                                         .plate = from_hex(0x242a2a),
                                                         .thickness_m = 0.016,
                                                         .roughness = 0.85,
                                                         .fasteners = 0,
                                                         .border = Border::broken,
                                                         .ink_glow = 0.25,
                                                         .relief = -0.7,
                                                         .mottle = 0.3}},
                                                       {"cyberpunk",
                                                        {.font = "DejaVu Sans Mono:bold",
                                                         .field = from_hex(0x0a0c10),
                                                         .ink = from_hex(0x30e4f4),
                                                         .plate = from_hex(0x30e4f4),
                                                         .fastener = from_hex(0x50545c),
                                                         .thickness_m = 0.008,
                                                         .roughness = 0.15,
                                                         .ink_glow = 0.5,
                                                         .edge_glow = 0.8}}};
  return themes;
}

Pictogram pictogram_for(const std::string& words) {
  const auto all = words_of(words);
  const auto has = [&](std::string_view list) {
    return std::ranges::find_first_of(all, words_of(list)) != all.end();
  };
  const bool men = has("men mens man gents gentlemen male boys");
  const bool women = has("women womens woman ladies female girls");
  if (has("lift lifts elevator elevators")) return Pictogram::lift;
  if (men != women) return men ? Pictogram::man : Pictogram::woman;
  return men || has("toilet toilets wc restroom restrooms washroom unisex lavatory")
             ? Pictogram::both
             : Pictogram::none;
}

SignSpec sign_for(const std::string& words, const SignTheme& theme, bool worn) {
  SignSpec spec{.words = words, .pictogram = pictogram_for(words), .theme = theme, .worn = worn};
  if (spec.pictogram == Pictogram::lift) spec.size_m = {0.9, 0.24};
  return spec;
}

Mesh make_sign(const SignSpec& spec, MaterialId plate, MaterialId face, MaterialId fastener) {
  constexpr double screw_in_m = 0.013;
  constexpr double screw_m = 0.005;
  const Vec2 half = spec.size_m / 2.0;
  const double front_z = spec.theme.thickness_m + sign_face_proud_m;
  Mesh mesh = make_box({{-half, 0}, {half, spec.theme.thickness_m}}, plate);
  const Vec2 inner =
      half - std::min(0.004, spec.theme.thickness_m / 3);  // A rim of the plate shows.
  add_face(mesh,
           {{-inner, front_z},
            {inner.x, -inner.y, front_z},
            {inner, front_z},
            {-inner.x, inner.y, front_z}},
           face, std::array<Vec2, 4>{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}});
  constexpr std::array<Vec2, 4> corners{{{-1, 1}, {1, 1}, {-1, -1}, {1, -1}}};
  for (int i = 0; i < spec.theme.fasteners - (spec.worn ? 1 : 0); ++i) {
    Mesh screw = make_lathe({{screw_m, -0.001},
                             {screw_m, 0.0008},
                             {0.8 * screw_m, 0.002},
                             {0.45 * screw_m, 0.003},
                             {0, 0.0033}},
                            12, fastener);
    screw.transform(
        glm::rotate(placement({corners[i] * (half - screw_in_m), front_z}), pi / 2, Vec3(1, 0, 0)));
    mesh.append(screw);
  }
  if (spec.worn) mesh.transform(glm::rotate(Mat4(1), radians(-4), Vec3(0, 0, 1)));
  return mesh;
}

Mesh make_wrapped_label(const Mesh& host, const Vec2& size_m, double middle_y,
                        MaterialId material) {
  constexpr unsigned columns = 48;
  constexpr unsigned rows = 5;
  constexpr double proud_m = 0.002;
  const auto middle = outermost(host, middle_y, 0);
  if (!middle) return {};
  const double span = std::min(size_m.x / middle->z, pi);
  Mesh mesh;
  for (unsigned row = 0; row < rows; ++row) {
    std::vector<double> along_m;
    for (unsigned column = 0; column < columns; ++column) {
      const auto hit = outermost(host, middle_y + size_m.y * (0.5 - row / (rows - 1.0)),
                                 span * (column / (columns - 1.0) - 0.5));
      if (!hit) return {};
      const glm::vec3 point = *hit + glm::normalize(without(*hit, up)) * proud_m;
      along_m.push_back(column == 0 ? 0
                                    : along_m.back() + glm::distance(point, mesh.positions.back()));
      mesh.positions.push_back(point);
      const unsigned here = row * columns + column;
      if (row > 0 && column > 0)
        mesh.triangles.insert(
            mesh.triangles.end(),
            {{here - 1, here, here - columns}, {here - 1, here - columns, here - columns - 1}});
    }
    for (const double distance_m : along_m)
      mesh.uvs.emplace_back(distance_m / along_m.back(), row / (rows - 1.0));
  }
  mesh.materials.assign(mesh.size(), material);
  return mesh;
}

}  // namespace snag
