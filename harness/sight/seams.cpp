#include "harness/sight/seams.hpp"

#include <glm/ext/vector_int3_sized.hpp>
#include <numeric>
#include <tuple>

#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"

namespace snag {
namespace {

constexpr size_t most_to_pair = 16;

struct HalfEdge {
  uint64_t ends;  ///< A hash of both, the same either way round.
  uint32_t face;
  uint8_t corner;
  bool reversed;
  /// A hash of where it is. Sorted by that, edges read their faces from memory in runs.
  uint16_t cube;

  bool operator<(const HalfEdge& other) const {
    return std::tie(cube, ends, face, corner) <
           std::tie(other.cube, other.ends, other.face, other.corner);
  }
};

HalfEdge half_edge(const Triangle& triangle, uint32_t face, uint8_t corner) {
  std::array<glm::vec3, 2> ends{triangle[corner] + 0.0, triangle[corner + 1] + 0.0};
  const bool reversed =
      std::tie(ends[0].x, ends[0].y, ends[0].z) > std::tie(ends[1].x, ends[1].y, ends[1].z);
  if (reversed) std::swap(ends[0], ends[1]);
  constexpr float cube_m = 2;
  const glm::uvec3 cube(glm::i64vec3(ends[0] / cube_m));
  return {stable_hash({reinterpret_cast<const char*>(ends.data()), sizeof ends}), face, corner,
          reversed, static_cast<uint16_t>(cube.x * 1531 + cube.y * 20011 + cube.z)};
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
  const size_t first = out.size();
  std::array<bool, most_to_pair> paired{};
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
      if (fold == Fold::convex && face.part->role != Role::prop)
        out.push_back({&face, &other, sharing[i].corner, sharing[j].corner});
    }
    if (!paired[i] && face.part->role != Role::prop)
      out.push_back({&face, nullptr, sharing[i].corner, 0});
  }
}

/// What the edges with exactly equal ends say.
struct Joints {
  std::vector<FreeEdge> free_edges;
  std::vector<std::pair<uint32_t, uint32_t>> joined;  ///< Faces.
  std::vector<uint32_t> doubtful;  ///< Faces at an edge where it is not plain which joins which.
  std::vector<HalfEdge> open;
};

void add_joints(std::span<const Face> faces, std::span<const HalfEdge> sharing, Joints& out) {
  std::array<bool, most_to_pair> paired{};
  const auto part_of = [&](const HalfEdge& half) { return faces[half.face].part; };
  // Blocks that touch share edges with each other too, so each is first paired within itself.
  for (const bool within_a_part : {true, false}) {
    for (size_t i = 0; i < sharing.size(); ++i) {
      for (size_t j = i + 1; j < sharing.size() && !paired[i]; ++j) {
        if (paired[j] || sharing[i].reversed == sharing[j].reversed ||
            (within_a_part && part_of(sharing[i]) != part_of(sharing[j])))
          continue;
        paired[i] = paired[j] = true;
        if (sharing.size() == 2 ||
            (within_a_part && std::ranges::count(sharing, part_of(sharing[i]), part_of) == 2))
          out.joined.emplace_back(sharing[i].face, sharing[j].face);
        else
          out.doubtful.insert(out.doubtful.end(), {sharing[i].face, sharing[j].face});
      }
    }
  }
  for (size_t i = 0; i < sharing.size(); ++i) {
    if (!paired[i]) out.open.push_back(sharing[i]);
  }
}

/// Half edges are dealt into buckets by their place, so that each bucket sorts and pairs alone.
std::vector<Joints> find_joints(std::span<const Face> faces) {
  constexpr size_t bucket_count = 64;
  constexpr size_t dealers = 16;
  std::vector<std::array<std::vector<HalfEdge>, bucket_count>> dealt(dealers);
  parallel_for(dealers, [&](size_t d) {
    for (uint32_t i = d * faces.size() / dealers; i < (d + 1) * faces.size() / dealers; ++i) {
      if (!is_fabric(faces[i])) continue;
      const Triangle triangle = faces[i].triangle();
      for (uint8_t corner = 0; corner < 3; ++corner) {
        const HalfEdge half = half_edge(triangle, i, corner);
        dealt[d][half.cube % bucket_count].push_back(half);
      }
    }
  });
  std::vector<Joints> joints(bucket_count);
  parallel_for(bucket_count, [&](size_t b) {
    std::vector<HalfEdge> halves;
    for (auto& buckets : dealt) {
      const auto own = std::move(buckets[b]);
      halves.insert(halves.end(), own.begin(), own.end());
    }
    std::sort(halves.begin(), halves.end());
    for (auto first = halves.begin(); first != halves.end();) {
      const auto last = std::find_if(
          first, halves.end(), [&](const HalfEdge& half) { return half.ends != first->ends; });
      const std::span sharing(first, std::min<size_t>(last - first, most_to_pair));
      add_free_edges(faces, sharing, joints[b].free_edges);
      add_joints(faces, sharing, joints[b]);
      first = last;
    }
  });
  return joints;
}

/// Cuts the open edges wherever another ends on them. Edge `i` has the ends 2i and 2i + 1.
std::vector<Rim> cut_at_junctions(const RayScene& scene, const std::vector<HalfEdge>& open,
                                  double weld_m) {
  const auto faces = scene.faces();
  const auto end_at = [&](size_t id) {
    return faces[open[id / 2].face].triangle()[open[id / 2].corner + static_cast<int>(id % 2)];
  };
  struct Meeting {
    uint32_t edge;
    double along_m;
    uint32_t end;
    auto operator<=>(const Meeting&) const = default;  // NOLINT(modernize-use-nullptr)
  };
  std::vector<uint32_t> first(faces.size() + 1);
  for (const HalfEdge& half : open) ++first[half.face + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  auto meetings = parallel_gather<Meeting>(2 * open.size(), [&](size_t id, auto& out) {
    const Vec3 point = end_at(id);
    scene.for_each_in(box_around(point, weld_m), [&](const Face& face) {
      const size_t index = &face - faces.data();
      for (uint32_t edge = first[index]; edge < first[index + 1]; ++edge) {
        const Vec3 from = end_at(2 * edge);
        const Vec3 nearest = closest_on_segment(from, end_at(2 * edge + 1), point);
        if (glm::distance(nearest, point) < weld_m)
          out.push_back({edge, glm::distance(from, nearest), static_cast<uint32_t>(id)});
      }
    });
  });
  std::sort(meetings.begin(), meetings.end());
  Groups welded(2 * open.size());
  for (size_t i = 1; i < meetings.size(); ++i) {
    if (meetings[i].edge == meetings[i - 1].edge &&
        meetings[i].along_m - meetings[i - 1].along_m < weld_m)
      welded.join(meetings[i].end, meetings[i - 1].end);
  }
  std::vector<Rim> pieces;
  for (size_t i = 1; i < meetings.size(); ++i) {
    const Meeting& a = meetings[i - 1];
    const Meeting& b = meetings[i];
    const auto from_id = static_cast<uint32_t>(welded.root(a.end));
    const auto to_id = static_cast<uint32_t>(welded.root(b.end));
    if (a.edge != b.edge || from_id == to_id) continue;
    const Ray edge = ray_between(end_at(2 * a.edge), end_at(2 * a.edge + 1));
    pieces.push_back(
        {&faces[open[a.edge].face], edge.at(a.along_m), edge.at(b.along_m), from_id, to_id});
  }
  return pieces;
}

/// Pieces that run back along each other join their faces. Two that run the same way are of faces
/// that disagree, unless one face is a copy of the other. The rest are rims.
void pair_pieces(std::span<const Face> faces, std::vector<Rim> pieces, Groups& joined,
                 std::vector<std::pair<Rim, Rim>>& clashes, std::vector<Rim>& rims) {
  const auto ends = [](const Rim& rim) { return std::minmax({rim.from_id, rim.to_id}); };
  const auto index = [&](const Rim& rim) -> size_t { return rim.face - faces.data(); };
  std::ranges::stable_sort(pieces, {}, ends);
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto last = std::find_if(first, pieces.end(),
                                   [&](const Rim& rim) { return ends(rim) != ends(*first); });
    const uint32_t from_id = first->from_id;
    const auto back =
        std::stable_partition(first, last, [&](const Rim& rim) { return rim.from_id == from_id; });
    const auto pairs = std::min(back - first, last - back);
    if (last - first == 2 && pairs == 1) joined.join(index(*first), index(*back));
    const std::span left =
        back - first > pairs ? std::span(first + pairs, back) : std::span(back + pairs, last);
    if (left.size() >= 2 &&
        glm::dot(left[0].face->triangle().normal(), left[1].face->triangle().normal()) < 0.999)
      clashes.emplace_back(left[0], left[1]);
    else if (!left.empty() &&
             !left[0].face->patchy)  // A cut-out has its true edges in its picture.
      rims.push_back(left[0]);
    first = last;
  }
}

/// A patch is contrary if much of its border is against larger patches that look the other way. A
/// wall that was flipped has its top free and its foot on the floor, and still has its two sides.
void find_contrary(std::span<const Face> faces, const std::vector<std::pair<Rim, Rim>>& clashes,
                   Seams& seams) {
  constexpr double least_share = 0.3;
  std::vector<double> inlaid_m(seams.patches.size());
  std::vector<double> against_m(seams.patches.size());
  const auto patch_of = [&](const Rim& rim) { return seams.patch_of[rim.face - faces.data()]; };
  for (const Rim& rim : seams.rims)
    seams.patches[patch_of(rim)].border_m += glm::distance(rim.from, rim.to);
  for (const auto& [a, b] : clashes) {
    for (const auto& [own, other] :
         {std::pair{patch_of(a), patch_of(b)}, {patch_of(b), patch_of(a)}}) {
      const double length_m = glm::distance(a.from, a.to);
      seams.patches[own].border_m += length_m;
      if (seams.patches[other].area_m2 <=
          std::max(least_surface_m2, 2 * seams.patches[own].area_m2))
        continue;
      against_m[own] += length_m;
      if (glm::dot(a.face->triangle().normal(), b.face->triangle().normal()) < -0.5)
        inlaid_m[own] += length_m;
    }
  }
  for (size_t p = 0; p < seams.patches.size(); ++p) {
    Patch& patch = seams.patches[p];
    patch.closed = patch.closed && patch.border_m == 0;
    patch.contrary = against_m[p] > least_share * patch.border_m;
    patch.inlaid = patch.contrary && inlaid_m[p] > against_m[p] / 3;
  }
}

}  // namespace

bool is_fabric(const Face& face) {
  return face.part->role == Role::structure || face.part->role == Role::door ||
         is_guessed_prop(*face.part);
}

Seams find_seams(const RayScene& scene, double weld_m) {
  const auto faces = scene.faces();
  Seams seams;
  Groups joined(faces.size());
  std::vector<HalfEdge> open;
  std::vector<size_t> unclosed;
  for (Joints& bucket : find_joints(faces)) {
    const Joints joints = std::move(bucket);
    seams.free_edges.insert(seams.free_edges.end(), joints.free_edges.begin(),
                            joints.free_edges.end());
    open.insert(open.end(), joints.open.begin(), joints.open.end());
    unclosed.insert(unclosed.end(), joints.doubtful.begin(), joints.doubtful.end());
    for (const auto& [a, b] : joints.joined) joined.join(a, b);
  }
  const auto place = [](const auto& edge) { return std::pair(edge.face, edge.corner); };
  std::ranges::sort(seams.free_edges, {}, place);
  std::ranges::sort(open, {}, place);
  std::vector<std::pair<Rim, Rim>> clashes;
  pair_pieces(faces, cut_at_junctions(scene, open, weld_m), joined, clashes, seams.rims);

  seams.patches.resize(1);
  seams.patch_of.resize(faces.size());
  for (size_t i = 0; i < faces.size(); ++i) {
    if (!is_fabric(faces[i])) continue;
    const size_t root = joined.root(i);
    seams.patch_of[i] = root == i ? seams.patches.size() : seams.patch_of[root];
    Patch& patch = root == i ? seams.patches.emplace_back() : seams.patches[seams.patch_of[i]];
    const Triangle triangle = faces[i].triangle();
    patch.area_m2 += triangle.area();
    patch.volume_m3 +=
        glm::dot(triangle[0] - faces[root].triangle()[0], triangle.area_vector()) / 6;
  }
  for (const size_t face : unclosed) seams.patches[seams.patch_of[face]].closed = false;
  find_contrary(faces, clashes, seams);
  return seams;
}

}  // namespace snag
