#include "harness/importers/quake/csg.hpp"

#include <tuple>
#include <utility>

#include "harness/core/parallel.hpp"

namespace snag::quake {
namespace {

constexpr double near = 1e-3;

/// Whether `other` takes away whatever share of `facet` lies in it or on it.
bool hides(const Solid& other, const Solid& solid, const Facet& facet) {
  if (&other == &solid || other.model != solid.model) return false;
  const auto rival = std::ranges::find(other.facets, facet.plane, &Facet::plane);
  if (rival != other.facets.end()) {
    // Then a solid's face is kept before a liquid's, and a later brush's before an earlier one's.
    return std::tuple(rival->look, solid.contents, &other) >
           std::tuple(facet.look, other.contents, &solid);
  }
  // A liquid is drawn from inside too, but there is only ever one face between two brushes.
  const auto lid = std::ranges::find(other.facets, -facet.plane, &Facet::plane);
  if (is_liquid(solid.contents) && lid != other.facets.end() && lid->look == Look::opaque)
    return true;
  return other.contents == Contents::solid ||
         (is_liquid(other.contents) && is_liquid(solid.contents));
}

/// Adds to `out` what lies outside `other` of a piece in `plane`; uncut, if that is all of it.
void add_outside(Winding piece, const Plane& plane, const Solid& other, std::vector<Winding>& out) {
  const auto cuts = [&](const Facet& facet) {
    return facet.plane != plane && facet.plane != -plane;
  };
  Winding inside = bounds_of(piece).overlaps(other.bounds.grown(near)) ? piece : Winding();
  for (const Facet& facet : other.facets) {
    if (!inside.empty() && cuts(facet)) inside = behind(std::move(inside), facet.plane);
  }
  if (inside.empty()) return out.push_back(std::move(piece));
  for (const Facet& facet : other.facets) {
    if (!cuts(facet)) continue;
    if (Winding outside = behind(piece, -facet.plane); !outside.empty())
      out.push_back(std::move(outside));
    piece = behind(std::move(piece), facet.plane);
  }
}

std::vector<Winding> shown_of(const Facet& facet, const Solid& solid,
                              const std::vector<Solid>& solids, const BoxTree& tree,
                              Budget& budget) {
  std::vector<Winding> pieces{facet.whole};
  const auto neighbours = tree.overlapping(bounds_of(facet.whole).grown(near));
  budget.spend(neighbours.size());
  for (size_t i = 0; i < neighbours.size() && !pieces.empty(); ++i) {
    const Solid& other = solids[neighbours[i]];
    budget.spend((pieces.size() + facet.whole.size()) * other.facets.size());
    if (!hides(other, solid, facet)) continue;
    for (Winding& piece : std::exchange(pieces, {}))
      add_outside(std::move(piece), facet.plane, other, pieces);
  }
  return pieces;
}

}  // namespace

void cut_away_hidden(std::vector<Solid>& solids, Budget& budget) {
  const BoxTree tree = tree_of(solids);
  parallel_for(solids.size(), [&](size_t i) {
    for (Facet& facet : solids[i].facets) {
      if (facet.look != Look::unseen)
        facet.shown = shown_of(facet, solids[i], solids, tree, budget);
    }
  });
}

}  // namespace snag::quake
