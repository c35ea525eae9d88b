#include "harness/level/cover.hpp"

#include "harness/level/alpha_map.hpp"

namespace snag {
namespace {

/// The alpha below which a fragment is see-through. Paint programs leave 253 or 254 for 255.
double threshold_of(const Material& material) {
  return material.alpha == Alpha::masked ? material.cutoff : 0.99;
}

bool has_alpha(const Material& material) {
  return material.texture && material.texture->header().has_alpha;
}

Vec3 corner_alphas(const Mesh& mesh, size_t triangle) {
  if (mesh.alphas.empty()) return Vec3(1);
  const glm::uvec3& corners = mesh.triangles[triangle];
  return {mesh.alphas[corners.x], mesh.alphas[corners.y], mesh.alphas[corners.z]};
}

Vec2 corner_uv(const Mesh& mesh, size_t triangle, int corner) {
  return mesh.uvs.empty() ? Vec2(0) : Vec2(mesh.uvs[mesh.triangles[triangle][corner]]);
}

int texel_at(double coordinate, int size, Wrap wrap) {
  if (wrap == Wrap::repeat) coordinate -= std::floor(coordinate);
  if (wrap == Wrap::mirror) coordinate = std::abs(std::remainder(coordinate, 2));
  return coordinate > 0 ? static_cast<int>(std::min(coordinate * size, size - 1.0)) : 0;
}

/// The first and last texel that coordinates from `low` to `high` may fall on.
std::pair<int, int> texel_span(double low, double high, int size, Wrap wrap) {
  // A face that is mapped up to the edge of an atlas's cell does not reach into the next.
  const double inset = std::min((high - low) / 2, 0.01 / size);
  low += inset;
  high -= inset;
  if (wrap != Wrap::clamp && std::floor(low) != std::floor(high)) return {0, size - 1};
  return std::minmax({texel_at(low, size, wrap), texel_at(high, size, wrap)});
}

glm::ivec2 texel_at(const Material& material, const Vec2& uv, const glm::ivec2& size) {
  return {texel_at(uv.x, size.x, material.wrap_u), texel_at(uv.y, size.y, material.wrap_v)};
}

AlphaRange texture_range(const Material& material, const Mesh& mesh, size_t triangle) {
  const Vec2 a = corner_uv(mesh, triangle, 0);
  const Vec2 b = corner_uv(mesh, triangle, 1);
  const Vec2 c = corner_uv(mesh, triangle, 2);
  const Vec2 low = glm::min(a, glm::min(b, c));
  const Vec2 high = glm::max(a, glm::max(b, c));
  const AlphaMap& alphas = material.texture->alphas();
  const auto [left, right] = texel_span(low.x, high.x, alphas.size().x, material.wrap_u);
  const auto [top, bottom] = texel_span(low.y, high.y, alphas.size().y, material.wrap_v);
  return alphas.range({left, top}, {right, bottom});
}

}  // namespace

bool is_taken_as_clear(const Material& material) {
  return material.alpha != Alpha::opaque &&
         (!material.lost_texture.empty() || (material.shader && material.shader->see_through));
}

Cover cover_of(const Material& material, const Mesh& mesh, size_t triangle) {
  if (material.alpha == Alpha::opaque) return Cover::opaque;
  if (is_taken_as_clear(material)) return Cover::clear;
  const double threshold = threshold_of(material);
  const Vec3 alphas = material.opacity * corner_alphas(mesh, triangle);
  double least = std::min({alphas.x, alphas.y, alphas.z});
  double most = std::max({alphas.x, alphas.y, alphas.z});
  if (most >= threshold && threshold > 0 && has_alpha(material)) {
    const AlphaRange range = texture_range(material, mesh, triangle);
    least *= range.least / 255.0;
    most *= range.most / 255.0;
  }
  if (least >= threshold) return Cover::opaque;
  return most < threshold ? Cover::clear : Cover::patchy;
}

Pixel texel_at(const Material& material, const Vec2& uv) {
  const Image& image = material.texture->preview();
  const glm::ivec2 texel = texel_at(material, uv, {image.width, image.height});
  return image.at(texel.x, texel.y);
}

bool is_clear_at(const Material& material, const Mesh& mesh, size_t triangle, const Vec3& weights) {
  double alpha = material.opacity;
  if (!mesh.alphas.empty()) alpha *= glm::dot(corner_alphas(mesh, triangle), weights);
  if (has_alpha(material)) {
    // Drawn in a little, so that a ray along an edge takes its texel from inside the face.
    const Vec3 inner = glm::mix(weights, Vec3(1.0 / 3), 1e-4);
    Vec2 uv{0};
    for (int corner = 0; corner < 3; ++corner)
      uv += inner[corner] * corner_uv(mesh, triangle, corner);
    const AlphaMap& alphas = material.texture->alphas();
    alpha *= alphas.at(texel_at(material, uv, alphas.size())) / 255.0;
  }
  return alpha < threshold_of(material);
}

}  // namespace snag
