#include "checks/stretch_laying.hpp"

#include "harness/level/cover.hpp"

namespace snag {
namespace {

Vec2 size_of(const Material& material) {
  const ImageHeader header = material.texture->header();
  return {header.width, header.height};
}

/// Counts turns of more than the noise of a compressed picture, between two places in texels.
int turns_between(const Material& material, const Vec2& from, const Vec2& to) {
  constexpr int least_swing = 3 * 6;  // Summed over red, green and blue.
  constexpr double most_steps = 512;
  const int steps = floor_to_int(std::min(most_steps, glm::distance(from, to)));
  const Vec2 size = size_of(material);
  int turns = 0;
  int rising = 0;
  int peak = 0;
  for (int step = 0; step < steps; ++step) {
    const Pixel texel = texel_at(material, glm::mix(from, to, (step + 0.5) / steps) / size);
    const int value = texel.r + texel.g + texel.b;
    if (step == 0 || (value - peak) * rising > 0) peak = value;
    if (std::abs(value - peak) < least_swing) continue;
    turns += std::abs(rising);
    rising = value > peak ? 1 : -1;
    peak = value;
  }
  return turns;
}

}  // namespace

std::optional<TextureLaying> laying_of(const Level& level, const Mesh& mesh, size_t triangle) {
  const Material& material = level.materials[mesh.materials[triangle]];
  if (!material.texture || material.shader || material.triplanar || mesh.uvs.empty())
    return std::nullopt;
  const Triangle corners = mesh.triangle(triangle);
  if (corners.area() < 1e-8) return std::nullopt;
  const Vec2 size = size_of(material);
  const auto texel = [&](int i) { return Vec2(mesh.uvs[mesh.triangles[triangle][i]]) * size; };
  // The texels that a metre along each of two axes of the triangle's plane goes over.
  const Vec3 x = glm::normalize(corners[1] - corners[0]);
  const Vec3 y = glm::cross(corners.normal(), x);
  const Vec3 side = corners[2] - corners[0];
  const Vec2 by_x = (texel(1) - texel(0)) / glm::distance(corners[0], corners[1]);
  const Vec2 by_y = (texel(2) - texel(0) - by_x * glm::dot(side, x)) / glm::dot(side, y);
  const Vec2 way = heading(
      std::atan2(2 * glm::dot(by_x, by_y), glm::dot(by_x, by_x) - glm::dot(by_y, by_y)) / 2);
  return TextureLaying{glm::length(by_x * way.x + by_y * way.y),
                       glm::length(by_y * way.x - by_x * way.y), x * way.x + y * way.y};
}

Detail detail_of(const Level& level, const Mesh& mesh, size_t triangle, double scale) {
  const Material& material = level.materials[mesh.materials[triangle]];
  const Triangle corners = mesh.triangle(triangle);
  const Vec3 way = laying_of(level, mesh, triangle).value().dense_way;
  // Each line stays on the triangle, and so within its own swatch of an atlas.
  const Vec3 change = corners.weights(corners.centre() + way) - 1.0 / 3;
  Detail detail;
  for (int line = 0; line < 3; ++line) {
    const Vec3 start = glm::mix(corners.centre(), corners[line], 0.25);
    const Vec3 weights = corners.weights(start);
    double ahead_m = infinity;
    double behind_m = infinity;
    for (int i = 0; i < 3; ++i) {
      double& reach_m = change[i] < 0 ? ahead_m : behind_m;
      reach_m = std::min(reach_m, weights[i] / (std::abs(change[i]) + 1e-12));
    }
    const Vec2 from = mesh.uv_at(triangle, start - way * behind_m) * size_of(material);
    const Vec2 to = mesh.uv_at(triangle, start + way * ahead_m) * size_of(material);
    const Vec2 middle = (from + to) / 2.0;
    const Vec2 half = (to - from) * (scale / 2);
    detail.along = std::max(detail.along, turns_between(material, middle - half, middle + half));
    const int across = turns_between(material, middle - facing_of(half), middle + facing_of(half));
    detail.across = line == 0 ? across : std::min(detail.across, across);
  }
  return detail;
}

}  // namespace snag
