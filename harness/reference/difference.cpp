#include "harness/reference/difference.hpp"

#include <cstring>

namespace snag {
namespace {

constexpr int block_px = 16;

template <typename Visit>
void for_each_neighbour(const Image& image, int x, int y, const Visit& visit) {
  for (int v = std::max(0, y - 1); v <= std::min(image.height - 1, y + 1); ++v) {
    for (int u = std::max(0, x - 1); u <= std::min(image.width - 1, x + 1); ++u) visit(u, v);
  }
}

/// Weighted as the eye is: green counts in full, red for three quarters and blue for half.
int visible(const glm::ivec3& difference) {
  return std::max({difference.x * 3 / 4, difference.y, difference.z / 2});
}

/// How far a pixel lies outside the range of its neighbourhood in the other picture.
int excess(const Image& own, const Image& other, int x, int y) {
  glm::ivec3 low(255);
  glm::ivec3 high(0);
  for_each_neighbour(other, x, y, [&](int u, int v) {
    low = glm::min(low, glm::ivec3(other.at(u, v)));
    high = glm::max(high, glm::ivec3(other.at(u, v)));
  });
  return visible(glm::max(low - glm::ivec3(own.at(x, y)), glm::ivec3(own.at(x, y)) - high));
}

/// Whether the other buffers have nothing nearby at this depth. Parts are not compared, as a
/// rename is no change to a picture; the void has depth 0.
bool is_new_surface(const Image& own, const Image& other, int x, int y) {
  bool found = false;
  for_each_neighbour(other, x, y, [&](int u, int v) {
    found = found || std::abs(other.at(u, v).b - own.at(x, y).b) <= 1;
  });
  return !found;
}

bool same_rows(const Image& a, const Image& b, int left, int right, int y) {
  const size_t first = static_cast<size_t>(y) * a.width + left;
  return std::memcmp(&a.pixels[first], &b.pixels[first], (right - left) * sizeof(Pixel)) == 0;
}

void compare_block(const Exposure& before, const Exposure& after, int left, int top,
                   const Tolerance& tolerance, std::vector<uint32_t>& out) {
  const int width = after.picture.width;
  const int right = std::min(width, left + block_px);
  const int bottom = std::min(after.picture.height, top + block_px);
  std::array<uint32_t, size_t{block_px} * block_px> shifted;
  size_t shifted_count = 0;
  for (int y = top; y < bottom; ++y) {
    const bool same_buffers = same_rows(before.buffers, after.buffers, left, right, y);
    if (same_buffers && same_rows(before.picture, after.picture, left, right, y)) continue;
    for (int x = left; x < right; ++x) {
      const int difference = visible(
          glm::abs(glm::ivec3(before.picture.at(x, y)) - glm::ivec3(after.picture.at(x, y))));
      if (difference > tolerance.broad_shades) shifted[shifted_count++] = y * width + x;
      // Another surface is a change even where it has the same shade.
      const bool other_surface =
          !same_buffers && (is_new_surface(before.buffers, after.buffers, x, y) ||
                            is_new_surface(after.buffers, before.buffers, x, y));
      if (other_surface ||
          (difference > tolerance.shades &&
           std::max(excess(before.picture, after.picture, x, y),
                    excess(after.picture, before.picture, x, y)) > tolerance.shades))
        out.push_back(y * width + x);
    }
  }
  if (2 * shifted_count > shifted.size())
    out.insert(out.end(), shifted.begin(),
               shifted.begin() + static_cast<std::ptrdiff_t>(shifted_count));
}

}  // namespace

std::vector<uint32_t> changed_pixels(const Exposure& before, const Exposure& after,
                                     const Tolerance& tolerance) {
  const Image& picture = after.picture;
  const auto suspects = parallel_gather<uint32_t>(
      (picture.height + block_px - 1) / block_px, [&](size_t band, auto& out) {
        for (int left = 0; left < picture.width; left += block_px)
          compare_block(before, after, left, static_cast<int>(band) * block_px, tolerance, out);
      });
  std::vector<bool> waiting(suspects.empty() ? 0 : picture.pixels.size());
  for (const uint32_t index : suspects) waiting[index] = true;
  std::vector<uint32_t> changed;
  for (const uint32_t seed : suspects) {
    if (!waiting[seed]) continue;
    const size_t first = changed.size();
    waiting[seed] = false;
    changed.push_back(seed);
    for (size_t i = first; i < changed.size(); ++i) {
      for_each_neighbour(picture, static_cast<int>(changed[i] % picture.width),
                         static_cast<int>(changed[i] / picture.width), [&](int u, int v) {
                           const uint32_t next = v * picture.width + u;
                           if (waiting[next]) changed.push_back(next);
                           waiting[next] = false;
                         });
    }
    if (changed.size() - first < static_cast<size_t>(tolerance.least_pixels)) changed.resize(first);
  }
  return changed;
}

Image heat_map(const Image& picture, const std::vector<uint32_t>& changed) {
  Image map = picture;
  for (Pixel& pixel : map.pixels) pixel = {glm::ivec3((pixel.r + 2 * pixel.g + pixel.b) / 10), 255};
  for (const uint32_t index : changed)
    for_each_neighbour(map, static_cast<int>(index % map.width),
                       static_cast<int>(index / map.width), [&](int u, int v) {
                         map.at(u, v) = {230, 50, 30, 255};
                       });
  for (const uint32_t index : changed) map.pixels[index] = {255, 200, 40, 255};
  return map;
}

}  // namespace snag
