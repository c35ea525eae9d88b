#pragma once

// A part, taken apart where its triangles share no edge.

#include "harness/level/level.hpp"

namespace snag {

struct Piece {
  /// The edge from corner `first` of a triangle to its next.
  struct Edge {
    uint32_t triangle;
    int first;
  };

  const Part* part = nullptr;
  std::vector<uint32_t> triangles;  ///< Indices in the part's mesh, ascending.
  std::vector<Edge> rim;            ///< The edges that only one of them has.
  Box bounds;
  double area_m2 = 0;

  [[nodiscard]] bool has(const Part* other, uint32_t triangle) const {
    return other == part && std::ranges::binary_search(triangles, triangle);
  }
  [[nodiscard]] std::pair<Vec3, Vec3> ends_of(const Edge& edge) const;
  [[nodiscard]] double rim_m() const;
  /// Calls `visit` with up to `most` points that are spread along the rim, about `spacing_m` apart
  /// or more, and with the triangle that each is on.
  void along_rim(double spacing_m, int most,
                 const std::function<void(const Vec3&, const Edge&)>& visit) const;
  /// Up to `most` of its triangles, each as likely as it is large. One may be given twice.
  [[nodiscard]] std::vector<uint32_t> spread(int most) const;
};

/// Of all of a part's triangles, or of those that are `wanted`. Pieces with no area are left out.
[[nodiscard]] std::vector<Piece> pieces_of(const Part& part,
                                           const std::function<bool(size_t)>& wanted = {});

}  // namespace snag
