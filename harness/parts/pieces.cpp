#include "harness/parts/pieces.hpp"

#include "harness/core/groups.hpp"

namespace snag {
namespace {

/// A number for each vertex, the same for those in one place: exporters split them at every seam.
std::vector<uint32_t> welded(const Mesh& mesh) {
  constexpr double steps_a_metre = 1e4;
  std::vector<std::pair<std::array<int64_t, 3>, uint32_t>> places(mesh.positions.size());
  for (uint32_t i = 0; i < places.size(); ++i) {
    const Vec3 place = glm::floor(Vec3(mesh.positions[i]) * steps_a_metre + 0.4137);
    places[i] = {{static_cast<int64_t>(place.x), static_cast<int64_t>(place.y),
                  static_cast<int64_t>(place.z)},
                 i};
  }
  std::ranges::sort(places);
  std::vector<uint32_t> numbers(places.size());
  for (size_t i = 0, first = 0; i < places.size(); ++i) {
    if (places[i].first != places[first].first) first = i;
    numbers[places[i].second] = first;
  }
  return numbers;
}

}  // namespace

std::pair<Vec3, Vec3> Piece::ends_of(const Edge& edge) const {
  const Triangle triangle = part->mesh.triangle(edge.triangle);
  return {triangle[edge.first], triangle[edge.first + 1]};
}

double Piece::rim_m() const {
  double length_m = 0;
  for (const Edge& edge : rim) {
    const auto [from, to] = ends_of(edge);
    length_m += glm::distance(from, to);
  }
  return length_m;
}

void Piece::along_rim(double spacing_m, int most,
                      const std::function<void(const Vec3&, const Edge&)>& visit) const {
  const double all_m = rim_m();
  const double step_m = all_m / std::clamp(std::ceil(all_m / spacing_m), 1.0, 1.0 * most);
  double ahead_m = 0.47 * step_m;  // Off the corners of a regular rim.
  for (const Edge& edge : rim) {
    const auto [from, to] = ends_of(edge);
    const double length_m = glm::distance(from, to);
    while (ahead_m < length_m) {
      if (part->mesh.triangle(edge.triangle).has_area())
        visit(glm::mix(from, to, ahead_m / length_m), edge);
      ahead_m += step_m;
    }
    ahead_m -= length_m;
  }
}

std::vector<uint32_t> Piece::spread(int most) const {
  std::vector<uint32_t> chosen;
  const double step_m2 = area_m2 / most;
  double ahead_m2 = 0.47 * step_m2;
  for (const uint32_t index : triangles) {
    ahead_m2 -= part->mesh.triangle(index).area();
    while (ahead_m2 < 0) {
      chosen.push_back(index);
      ahead_m2 += step_m2;
    }
  }
  return chosen;
}

std::vector<Piece> pieces_of(const Part& part, const std::function<bool(size_t)>& wanted) {
  const Mesh& mesh = part.mesh;
  std::vector<uint32_t> kept;
  for (uint32_t i = 0; i < mesh.size(); ++i) {
    if (!wanted || wanted(i)) kept.push_back(i);
  }
  if (kept.empty()) return {};

  const std::vector<uint32_t> numbers = welded(mesh);
  std::vector<std::pair<uint64_t, uint32_t>> edges;  // Each with 3 * place in `kept` + corner.
  edges.reserve(3 * kept.size());
  for (uint32_t i = 0; i < 3 * kept.size(); ++i) {
    const glm::uvec3& corners = mesh.triangles[kept[i / 3]];
    const auto [low, high] = std::minmax(numbers[corners[i % 3]], numbers[corners[(i + 1) % 3]]);
    if (low != high) edges.emplace_back(uint64_t{low} << 32U | high, i);
  }
  std::ranges::sort(edges);
  Groups joined(kept.size());
  std::vector<bool> is_rim(3 * kept.size());
  for (size_t i = 0; i < edges.size(); ++i) {
    const bool follows = i > 0 && edges[i - 1].first == edges[i].first;
    if (follows) joined.join(edges[i - 1].second / 3, edges[i].second / 3);
    is_rim[edges[i].second] =
        !follows && (i + 1 == edges.size() || edges[i + 1].first != edges[i].first);
  }

  std::vector<Piece> pieces;
  for (const Group& group : joined.all()) {
    Piece piece{&part};
    for (const size_t i : group) {
      const Triangle triangle = mesh.triangle(kept[i]);
      piece.triangles.push_back(kept[i]);
      piece.bounds.add(triangle.bounds());
      piece.area_m2 += triangle.area();
      for (int corner = 0; corner < 3; ++corner) {
        if (is_rim[3 * i + corner]) piece.rim.push_back({kept[i], corner});
      }
    }
    if (piece.area_m2 > 1e-12) pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace snag
