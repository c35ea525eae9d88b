#pragma once

#include "harness/importers/quake/budget.hpp"
#include "harness/importers/quake/solid.hpp"

namespace snag::quake {

/// Space cut into convex cells that no facet crosses: a BSP tree, with its portals.
class Partition {
 public:
  /// The one cell that is not convex: all that lies beyond the facets' bounds.
  static constexpr size_t outside = 0;

  /// Where two cells touch, over more than a hair's width. A film, which is a cell of next to no
  /// thickness, has none: it is looked straight across, as a way along it is no way at all.
  struct Portal {
    size_t front;
    size_t back;
    std::vector<size_t> between;  ///< Across a film: the cells on the way, which may be solid.
  };

  Partition(const std::vector<const Facet*>& facets, Budget& budget);

  /// A point inside each cell.
  [[nodiscard]] const std::vector<Vec3>& middles() const { return middles_; }
  [[nodiscard]] const std::vector<Portal>& portals() const { return portals_; }
  [[nodiscard]] size_t cell_at(const Vec3& point) const;
  /// The cells that lie just in front of a polygon in `plane`; at least one.
  [[nodiscard]] std::vector<size_t> cells_before(const Winding& winding, const Plane& plane) const;

 private:
  struct Piece {
    Plane plane;
    Winding winding;
  };
  struct Contact {
    Portal cells;
    Piece piece;
  };
  struct Node {
    std::optional<Plane> plane;  ///< None for a cell.
    size_t front = 0;
    size_t back = 0;
    size_t cell = outside;
  };

  size_t build(std::vector<Piece> pieces, int depth);
  void add_contacts(size_t node, std::vector<Plane>& walls, std::vector<Contact>& contacts);
  void measure_cells(const std::vector<Contact>& contacts);
  void add_portals(const Contact& contact);
  /// Each cell that is a stride in front of the polygon, with its share of it.
  [[nodiscard]] std::vector<std::pair<size_t, Winding>> cells_past_film(Winding winding,
                                                                        Plane plane) const;
  /// Calls `visit(cell, winding)` with each share of a polygon.
  template <typename Visit>
  void sift(size_t node, Winding winding, const Plane& plane, const Visit& visit) const;

  Budget& budget_;
  Box bounds_;
  size_t root_ = 0;
  std::vector<Node> nodes_{1};
  std::vector<Vec3> middles_{Vec3(0)};
  std::vector<bool> is_film_{false};
  std::vector<Portal> portals_;
};

}  // namespace snag::quake
