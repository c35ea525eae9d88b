#include "harness/importers/quake/csg.hpp"

#include <atomic>
#include <tuple>
#include <utility>

#include "harness/core/parallel.hpp"
#include "harness/importers/quake/box_tree.hpp"

namespace snag::quake {
namespace {

constexpr double near = 1e-3;

class Budget {
 public:
  void spend(size_t steps) {
    constexpr size_t most_steps = 500'000'000;
    if ((spent_ += steps) > most_steps)
      throw InputError("too many of its brushes overlap each other for their faces to be cut");
  }

 private:
  std::atomic<size_t> spent_ = 0;
};

/// Whether `other` takes away whatever share of `facet` lies in it or on it.
bool hides(const Solid& other, const Solid& solid, const Facet& facet) {
  if (&other == &solid || other.model != solid.model) return false;
  const auto rival = std::ranges::find(other.facets, facet.plane, &Facet::plane);
  if (rival != other.facets.end()) {
    // Then a solid's face is kept before a liquid's, and a later brush's before an earlier one's.
    return std::tuple(rival->look, solid.contents, &other) >
           std::tuple(facet.look, other.contents, &solid);
  }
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
    if (!inside.empty() && cuts(facet)) inside = behind(inside, facet.plane);
  }
  if (inside.empty()) return out.push_back(std::move(piece));
  for (const Facet& facet : other.facets) {
    if (!cuts(facet)) continue;
    if (Winding outside = behind(piece, -facet.plane); !outside.empty())
      out.push_back(std::move(outside));
    piece = behind(piece, facet.plane);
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
  for (Winding& piece : pieces) {
    std::ranges::transform(piece, piece.begin(), snapped);
    piece.erase(std::unique(piece.begin(), piece.end()), piece.end());
    if (piece.front() == piece.back()) piece.pop_back();
  }
  std::erase_if(pieces, [](const Winding& piece) { return piece.size() < 3; });
  return pieces;
}

/// Every corner of what is shown, once for each model that has it.
class Corners {
 public:
  explicit Corners(const std::vector<Solid>& solids) : corners_(all_of(solids)), tree_(boxes()) {}

  /// `piece`, with the model's corners that lie on its edges.
  [[nodiscard]] Winding welded(const Winding& piece, size_t model, Budget& budget) const {
    Winding result;
    for (size_t i = 0; i < piece.size(); ++i) {
      const Ray edge = ray_between(piece[i], piece[(i + 1) % piece.size()]);
      const auto along = [&](const Vec3& point) {
        return glm::dot(point - edge.origin, edge.direction);
      };
      const auto found =
          tree_.overlapping(bounds_of({edge.origin, edge.at(edge.length)}).grown(near));
      budget.spend(found.size());
      Winding between;
      for (const size_t index : found) {
        const auto& [own_model, point] = corners_[index];
        if (own_model == model && along(point) > near && along(point) < edge.length - near &&
            glm::distance(edge.at(along(point)), point) < near / 2 &&
            std::ranges::count(piece, point) == 0)
          between.push_back(point);
      }
      std::ranges::stable_sort(between, {}, along);
      result.push_back(edge.origin);
      result.insert(result.end(), between.begin(), between.end());
    }
    return result;
  }

 private:
  using Corner = std::pair<size_t, Vec3>;

  static std::vector<Corner> all_of(const std::vector<Solid>& solids) {
    std::vector<Corner> corners;
    for (const Solid& solid : solids) {
      for (const Facet& facet : solid.facets) {
        for (const Winding& piece : facet.shown) {
          for (const Vec3& point : piece) corners.emplace_back(solid.model, point);
        }
      }
    }
    std::ranges::sort(corners, {}, [](const Corner& corner) {
      return std::tuple(corner.first, corner.second.x, corner.second.y, corner.second.z);
    });
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    return corners;
  }

  [[nodiscard]] std::vector<Box> boxes() const {
    std::vector<Box> boxes;
    boxes.reserve(corners_.size());
    for (const auto& [model, point] : corners_) boxes.push_back({point, point});
    return boxes;
  }

  std::vector<Corner> corners_;
  BoxTree tree_;
};

}  // namespace

void cut_away_hidden(std::vector<Solid>& solids) {
  std::vector<Box> boxes(solids.size());
  std::ranges::transform(solids, boxes.begin(), &Solid::bounds);
  const BoxTree tree(boxes);
  Budget budget;
  parallel_for(solids.size(), [&](size_t i) {
    for (Facet& facet : solids[i].facets) {
      if (facet.look != Look::unseen)
        facet.shown = shown_of(facet, solids[i], solids, tree, budget);
    }
  });
  const Corners corners(solids);
  parallel_for(solids.size(), [&](size_t i) {
    for (Facet& facet : solids[i].facets) {
      for (Winding& piece : facet.shown) piece = corners.welded(piece, solids[i].model, budget);
    }
  });
}

}  // namespace snag::quake
