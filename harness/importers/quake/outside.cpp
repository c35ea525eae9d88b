#include "harness/importers/quake/outside.hpp"

#include <deque>

#include "harness/core/groups.hpp"
#include "harness/core/parallel.hpp"
#include "harness/importers/quake/partition.hpp"

namespace snag::quake {
namespace {

bool fills_space(const Solid& solid) {
  return solid.model == 0 && solid.contents == Contents::solid;
}

std::vector<const Facet*> facets_of(const std::vector<Solid>& solids) {
  std::vector<const Facet*> facets;
  for (const Solid& solid : solids) {
    for (const Facet& facet : solid.facets) {
      if (fills_space(solid)) facets.push_back(&facet);
    }
  }
  return facets;
}

bool meets(const Partition::Portal& portal, const std::function<bool(size_t)>& is_shut) {
  return is_shut(portal.front) || is_shut(portal.back) ||
         std::ranges::any_of(portal.between, is_shut);
}

class World {
 public:
  World(const std::vector<Solid>& solids, Budget& budget)
      : cells_(facets_of(solids), budget), fillers_(cells_.middles().size()) {
    const BoxTree tree = tree_of(solids);
    parallel_for(fillers_.size(), [&](size_t cell) {
      const Vec3& point = cells_.middles()[cell];
      const auto is_behind = [&](const Facet& facet) { return facet.plane.height_of(point) <= 0; };
      for (const size_t i : tree.overlapping({point, point})) {
        budget.spend(solids[i].facets.size());
        if (!seals(cell) && fills_space(solids[i]) &&
            std::ranges::all_of(solids[i].facets, is_behind))
          fillers_[cell] = &solids[i];
      }
    });
  }

  [[nodiscard]] const Partition& cells() const { return cells_; }
  [[nodiscard]] bool is_air(size_t cell) const { return fillers_[cell] == nullptr; }

  /// One that stands on a floor is taken to be over it.
  [[nodiscard]] size_t cell_of(const Occupant& occupant) const {
    return cells_.cell_at(occupant.position + Vec3(0.013, 0.007, 0.1));
  }

  /// For each cell, the lowest that it is joined to through air: for the outside, that is itself.
  [[nodiscard]] std::vector<size_t> spaces() const {
    Groups groups(fillers_.size());
    for (const Partition::Portal& portal : cells_.portals()) {
      if (!meets(portal, [&](size_t cell) { return !is_air(cell); }))
        groups.join(portal.front, portal.back);
    }
    std::vector<size_t> spaces(fillers_.size());
    for (size_t cell = 0; cell < spaces.size(); ++cell) spaces[cell] = groups.root(cell);
    return spaces;
  }

  /// For each cell that a compiler's flood reaches from the outside, the first detail on the way
  /// there that has least of it; null if there is a way with none.
  [[nodiscard]] std::vector<std::optional<const Solid*>> flood() const {
    std::vector<std::vector<size_t>> neighbours(fillers_.size());
    for (const Partition::Portal& portal : cells_.portals()) {
      if (meets(portal, [&](size_t cell) { return seals(cell); })) continue;
      neighbours[portal.front].push_back(portal.back);
      neighbours[portal.back].push_back(portal.front);
    }
    std::vector<std::optional<const Solid*>> plugs(fillers_.size());
    std::deque<std::pair<size_t, const Solid*>> waiting{{Partition::outside, nullptr}};
    while (!waiting.empty()) {
      const auto [cell, plug] = waiting.front();
      waiting.pop_front();
      if (plugs[cell]) continue;
      plugs[cell] = plug;
      for (const size_t next : neighbours[cell]) {
        if (is_air(next))
          waiting.emplace_front(next, plug);
        else
          waiting.emplace_back(next, plug != nullptr ? plug : fillers_[next]);
      }
    }
    return plugs;
  }

 private:
  [[nodiscard]] bool seals(size_t cell) const {
    return !is_air(cell) && !fillers_[cell]->is_detail;
  }

  Partition cells_;
  std::vector<const Solid*> fillers_;  ///< By cell: a solid that holds it, and seals if any does.
};

/// A player's place is named before a light's.
Filling leak_of(const World& world, const std::vector<Occupant>& occupants) {
  const auto plugs = world.flood();
  Filling filling;
  for (const Occupant& occupant : occupants) {
    const size_t cell = world.cell_of(occupant);
    const auto& plug = plugs[cell];
    if (plug && world.is_air(cell) &&
        (filling.leaking == nullptr || (occupant.is_visited && !filling.leaking->is_visited)))
      filling = {0, &occupant, *plug};
  }
  return filling;
}

}  // namespace

Filling fill_outside(std::vector<Solid>& solids, const std::vector<Occupant>& occupants,
                     Budget& budget) {
  if (occupants.empty()) return {};
  const World world(solids, budget);
  Filling filling = leak_of(world, occupants);

  const auto spaces = world.spaces();
  std::vector<bool> in_use(spaces.size());
  bool is_played = false;
  for (const Occupant& occupant : occupants) {
    const size_t cell = world.cell_of(occupant);
    if (!world.is_air(cell)) continue;
    if (occupant.is_visited || spaces[cell] != Partition::outside) in_use[spaces[cell]] = true;
    is_played = is_played || occupant.is_visited;
  }
  if (!is_played) return filling;

  std::atomic<size_t> removed = 0;
  parallel_for(solids.size(), [&](size_t i) {
    for (Facet& facet : solids[i].facets) {
      if (solids[i].model != 0 || facet.shown.empty()) continue;
      std::erase_if(facet.shown, [&](const Winding& piece) {
        // The side of a slit may be in view, and so may a piece whose cell only seems closed.
        constexpr double narrow = 4;
        const bool is_narrow = width_of(piece) < narrow;
        const auto cells = world.cells().cells_before(piece, facet.plane);
        return std::ranges::none_of(cells, [&](size_t cell) {
          return in_use[spaces[cell]] || !world.is_air(cell) ||
                 (is_narrow && spaces[cell] != Partition::outside);
        });
      });
      removed += facet.shown.empty() ? 1 : 0;
    }
  });
  filling.faces_removed = removed;
  return filling;
}

}  // namespace snag::quake
