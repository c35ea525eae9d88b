#include "harness/plan/site.hpp"

namespace snag {
namespace {

constexpr double widest_cell_m = 0.2;

/// The free floor of one square.
class Clearing {
 public:
  Clearing(const Site& site, const Square& square)
      : square_(square),
        barriers_(barrier_lines(site.layout, square, strip_inset_m)),
        furniture_(site.furniture[site.layout.index_of(square)]) {}

  [[nodiscard]] bool is_free(const Vec2& point, double margin_m) const {
    const Vec3 here = at_height(point, 0);
    for (const WallLine& line : barriers_) {
      for (size_t i = 0; i + 1 < line.points.size(); ++i) {
        const Vec2 off = glm::clamp(point, glm::min(line.points[i], line.points[i + 1]),
                                    glm::max(line.points[i], line.points[i + 1])) -
                         point;
        if (glm::dot(off, off) >= margin_m * margin_m) continue;
        const Vec3 wall = closest_on_segment(at_height(line.points[i], 0),
                                             at_height(line.points[i + 1], 0), here);
        if (glm::distance(here, wall) < margin_m) return false;
      }
    }
    return !is_behind(barriers_, point) &&
           std::ranges::none_of(furniture_, [&](const Footprint& prop) {
             return prop.overlaps({point, Vec2(margin_m), prop.yaw});
           });
  }

  [[nodiscard]] Stand stand(const Vec2& point) const {
    const double floor_y = square_.surface_y(point);
    return {at_height(point, floor_y), square_.ceiling.line_y(point) - floor_y};
  }

 private:
  const Square& square_;
  std::vector<WallLine> barriers_;
  const std::vector<Footprint>& furniture_;
};

/// The middle, the four quarters, then the four sides; each moved to the nearest free place.
void add_spots(const Clearing& clearing, const Rect& rect, int count, std::vector<Stand>& spots) {
  constexpr std::array<Vec2, 9> shares{{{0.5, 0.5},
                                        {0.25, 0.25},
                                        {0.75, 0.25},
                                        {0.75, 0.75},
                                        {0.25, 0.75},
                                        {0.5, 0.25},
                                        {0.75, 0.5},
                                        {0.5, 0.75},
                                        {0.25, 0.5}}};
  constexpr double margin_m = 0.06;
  constexpr int lattice = 16;
  std::vector<Vec2> others;
  bool has_others = false;
  for (int i = 0; i < count; ++i) {
    const Vec2 wanted = glm::mix(rect.min, rect.max, shares[i]);
    if (clearing.is_free(wanted, margin_m)) {
      spots.push_back(clearing.stand(wanted));
      continue;
    }
    for (int n = 0; n < lattice * lattice && !has_others; ++n) {
      const int row = n / lattice;
      const Vec2 point =
          glm::mix(rect.min, rect.max, (Vec2(n % lattice, row) + 0.5) / double{lattice});
      if (clearing.is_free(point, 2 * margin_m)) others.push_back(point);
    }
    has_others = true;
    const auto nearest = std::ranges::min_element(
        others, {}, [&](const Vec2& point) { return glm::distance(point, wanted); });
    if (nearest == others.end()) continue;
    spots.push_back(clearing.stand(*nearest));
    others.erase(nearest);
  }
}

}  // namespace

Ground lay_ground(const Site& site) {
  const auto& squares = site.layout.squares();
  const int across = ceil_to_int(site.plan.square_m / widest_cell_m - 1e-9);
  Ground ground{.raster = {Vec2(0), site.plan.square_m / across, site.layout.columns() * across,
                           site.layout.rows() * across}};
  const auto local = [&](int column, int row) { return row % across * across + column % across; };
  std::vector<std::vector<std::optional<Ground::Storey>>> cells(squares.size());
  ground.spots =
      parallel_gather<Stand>(squares.size(), [&](size_t index, std::vector<Stand>& spots) {
        const Clearing clearing(site, squares[index]);
        add_spots(clearing, squares[index].rect, site.options.player.spots, spots);
        cells[index].resize(static_cast<size_t>(across) * across);
        for (int n = 0; n < across * across; ++n) {
          const int row = n / across;
          const Vec2 point =
              squares[index].rect.min + (Vec2(n % across, row) + 0.5) * ground.raster.cell_m;
          if (!clearing.is_free(point,
                                std::max(0.15, site.options.player.radius_m - widest_cell_m / 2)))
            continue;
          const Stand stand = clearing.stand(point);
          cells[index][n] = {static_cast<float>(stand.position.y),
                             static_cast<float>(stand.headroom_m)};
        }
      });
  ground.first.reserve(ground.raster.size() + 1);
  for (int row = 0; row < ground.raster.rows; ++row) {
    for (int column = 0; column < ground.raster.columns; ++column) {
      if (const Square* square = site.layout.at({column / across, row / across})) {
        if (const auto& storey = cells[site.layout.index_of(*square)][local(column, row)])
          ground.storeys.push_back(*storey);
      }
      ground.finish_cell();
    }
  }
  return ground;
}

}  // namespace snag
