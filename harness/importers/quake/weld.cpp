#include "harness/importers/quake/weld.hpp"

#include <tuple>

#include "harness/core/parallel.hpp"

namespace snag::quake {
namespace {

constexpr double near = 1e-3;

void snap(std::vector<Winding>& pieces) {
  for (Winding& piece : pieces) {
    std::ranges::transform(piece, piece.begin(), snapped);
    piece.erase(std::unique(piece.begin(), piece.end()), piece.end());
    if (piece.front() == piece.back()) piece.pop_back();
  }
  std::erase_if(pieces, [](const Winding& piece) { return piece.size() < 3; });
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

void weld(std::vector<Solid>& solids, Budget& budget) {
  for (Solid& solid : solids) {
    for (Facet& facet : solid.facets) snap(facet.shown);
  }
  const Corners corners(solids);
  parallel_for(solids.size(), [&](size_t i) {
    for (Facet& facet : solids[i].facets) {
      for (Winding& piece : facet.shown) piece = corners.welded(piece, solids[i].model, budget);
    }
  });
}

}  // namespace snag::quake
