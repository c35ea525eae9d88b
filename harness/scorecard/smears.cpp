#include "harness/scorecard/smears.hpp"

#include "harness/level/cover.hpp"

namespace snag::scorecard {
namespace {

/// Whether a triangle's texels are about square, and its picture is busy both ways.
bool is_busy_and_even(const Level& level, const Facet& facet) {
  constexpr int steps = 48;
  constexpr int least_changes = 6;
  const Mesh& mesh = level.parts[facet.part].mesh;
  const Triangle own = facet.corners.moved(-level.space.origin_m);
  size_t index = 0;
  while (index < mesh.size() && glm::distance(mesh.triangle(index).centre(), own.centre()) > 1e-4)
    ++index;
  const Material& material = level.materials[mesh.materials.at(index)];
  if (!material.texture || material.alpha != Alpha::opaque || mesh.uvs.empty()) return false;
  const Vec2 size(material.texture->image().width, material.texture->image().height);
  std::array<Vec2, 3> uvs{};
  std::array<double, 3> densities{};
  for (int i = 0; i < 3; ++i) uvs[i] = mesh.uvs[mesh.triangles[index][i]];
  for (int i = 0; i < 3; ++i)
    densities[i] =
        glm::length((uvs[i] - uvs[(i + 1) % 3]) * size) / glm::distance(own[i], own[i + 1]);
  if (std::ranges::max(densities) > 1.2 * std::ranges::min(densities)) return false;
  const Vec2 middle = (uvs[0] + uvs[1] + uvs[2]) / 3.0;
  const double reach =
      std::sqrt(std::abs(glm::dot(facing_of(uvs[1] - uvs[0]), uvs[2] - uvs[0]))) / 2;
  return std::ranges::all_of(std::array{Vec2(reach, 0), Vec2(0, reach)}, [&](const Vec2& line) {
    const auto green = [&](int step) {
      return int{texel_at(material, middle + line * (1.0 * step / steps - 0.5)).g};
    };
    int changes = 0;
    for (int step = 0; step < steps; ++step)
      changes += std::abs(green(step + 1) - green(step)) > 12 ? 1 : 0;
    return changes >= least_changes;
  });
}

}  // namespace

std::vector<std::pair<Fault, Edit>> smears(const Entry& entry, const Level& level,
                                           const Tracer& sight, const Floor& floor,
                                           Random& random) {
  constexpr size_t wanted = 3;
  constexpr int most_looks = 600;
  constexpr double least_area_m2 = 2;
  std::vector<std::pair<Fault, Edit>> all;
  const auto& stands = floor.stands();
  for (int look = 0;
       look < most_looks && all.size() < wanted && !stands.empty() && entry.file.ends_with(".glb");
       ++look) {
    const Vec3 eye =
        stands[random.whole(0, static_cast<int>(stands.size()) - 1)] + up * standing_eye_m;
    const auto strike = sight.first({eye, sphere_direction(random.whole(0, 9999), 10000), 15});
    if (!strike || strike->facet->corners.area() < least_area_m2) continue;
    const Triangle& face = strike->facet->corners;
    const auto is_seen = [&](const Vec3& corner) {
      const auto first =
          sight.first({eye, glm::normalize(glm::mix(face.centre(), corner, 0.7) - eye)});
      return first && first->facet == strike->facet;
    };
    const auto is_near = [&](const auto& other) {
      const auto [here, there] = closest_between(face, other.first.faces[0]);
      return glm::distance(here, there) < 2;
    };
    if (!std::ranges::all_of(face.corners, is_seen) || std::ranges::any_of(all, is_near) ||
        !is_busy_and_even(level, *strike->facet))
      continue;
    const double stretch = random.pick(std::array{10.0, 16.0, 40.0});
    const Part& part = level.parts[strike->facet->part];
    Edit edit{part.source.node, face, {{{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}}}};
    for (Vec3& corner : edit.face->corners) corner /= entry.metres_per_unit();
    edit.uv_scale = random.chance(0.5) ? Vec2(1, 1 / stretch) : Vec2(1 / stretch, 1);
    all.emplace_back(Fault{.kind = "smeared",
                           .setting = "surface",
                           .check = "stretch",
                           .part = part.name,
                           .faces = {face},
                           .sizes = {{"measured", stretch, stretch}},
                           .seen = face.centre(),
                           .eye = eye},
                     edit);
  }
  return all;
}

}  // namespace snag::scorecard
