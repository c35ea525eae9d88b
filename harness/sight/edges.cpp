#include "harness/sight/edges.hpp"

#include <tuple>

#include "harness/core/text.hpp"

namespace snag {
namespace {

struct HalfEdge {
  uint64_t ends;  ///< A hash of both, the same either way round.
  uint32_t face;
  uint8_t corner;
  bool reversed;

  bool operator<(const HalfEdge& other) const {
    return std::tie(ends, face, corner) < std::tie(other.ends, other.face, other.corner);
  }
};

HalfEdge half_edge(const Triangle& triangle, uint32_t face, uint8_t corner) {
  std::array<glm::vec3, 2> ends{triangle[corner] + 0.0, triangle[corner + 1] + 0.0};
  const bool reversed =
      std::tie(ends[0].x, ends[0].y, ends[0].z) > std::tie(ends[1].x, ends[1].y, ends[1].z);
  if (reversed) std::swap(ends[0], ends[1]);
  return {stable_hash({reinterpret_cast<const char*>(ends.data()), sizeof ends}), face, corner,
          reversed};
}

enum class Fold { flat, concave, convex };

Fold fold_of(const Face& face, const Face& other, int other_corner) {
  constexpr double flat_cosine = 0.99996;  // Half a degree.
  const Triangle first = face.triangle();
  const Triangle second = other.triangle();
  const Vec3 normal = first.normal();
  const double cosine = glm::dot(normal, second.normal());
  if (cosine > flat_cosine) return Fold::flat;
  const bool rises = glm::dot(second[other_corner + 2] - first[0], normal) > 0;
  return rises && cosine > -flat_cosine && !face.two_sided ? Fold::concave : Fold::convex;
}

/// `sharing` are all the half edges with the same ends.
void add_free_edges(std::span<const Face> faces, std::span<const HalfEdge> sharing,
                    std::vector<FreeEdge>& out) {
  constexpr size_t most_to_pair = 16;
  const size_t first = out.size();
  std::array<bool, most_to_pair> paired{};
  sharing = sharing.first(std::min(sharing.size(), most_to_pair));
  for (size_t i = 0; i < sharing.size(); ++i) {
    const Face& face = faces[sharing[i].face];
    for (size_t j = i + 1; j < sharing.size(); ++j) {
      if (sharing[i].reversed == sharing[j].reversed) continue;
      const Face& other = faces[sharing[j].face];
      const Fold fold = fold_of(face, other, sharing[j].corner);
      if (fold == Fold::flat) {  // The surface carries straight on across this edge.
        out.resize(first);
        return;
      }
      if (paired[i] || paired[j] || (sharing.size() > 2 && face.part != other.part)) continue;
      paired[i] = paired[j] = true;
      if (fold == Fold::convex)
        out.push_back({&face, &other, sharing[i].corner, sharing[j].corner});
    }
    if (!paired[i]) out.push_back({&face, nullptr, sharing[i].corner, 0});
  }
}

}  // namespace

std::vector<FreeEdge> find_free_edges(const RayScene& scene) {
  // Half edges are dealt into buckets by their hash, so that each bucket sorts and pairs alone.
  constexpr size_t bucket_count = 64;
  const auto faces = scene.faces();
  constexpr size_t dealers = 16;
  std::vector<std::array<std::vector<HalfEdge>, bucket_count>> dealt(dealers);
  parallel_for(dealers, [&](size_t d) {
    for (uint32_t i = d * faces.size() / dealers; i < (d + 1) * faces.size() / dealers; ++i) {
      if (faces[i].part->role != Role::structure && faces[i].part->role != Role::door) continue;
      const Triangle triangle = faces[i].triangle();
      for (uint8_t corner = 0; corner < 3; ++corner) {
        const HalfEdge half = half_edge(triangle, i, corner);
        dealt[d][half.ends % bucket_count].push_back(half);
      }
    }
  });
  auto edges = parallel_gather<FreeEdge>(bucket_count, [&](size_t b, std::vector<FreeEdge>& out) {
    std::vector<HalfEdge> halves;
    for (const auto& buckets : dealt)
      halves.insert(halves.end(), buckets[b].begin(), buckets[b].end());
    std::sort(halves.begin(), halves.end());
    for (auto first = halves.begin(); first != halves.end();) {
      const auto last = std::find_if(
          first, halves.end(), [&](const HalfEdge& half) { return half.ends != first->ends; });
      add_free_edges(faces, {first, last}, out);
      first = last;
    }
  });
  std::ranges::sort(edges, {},
                    [](const FreeEdge& edge) { return std::pair(edge.face, edge.corner); });
  return edges;
}

}  // namespace snag
