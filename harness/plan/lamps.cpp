#include "harness/geometry/shapes.hpp"
#include "harness/plan/site.hpp"

namespace snag {

// Every square is at most one step from a lamp, and no two lamps are neighbours.
void hang_lamps(Site& site) {
  const auto& squares = site.layout.squares();
  std::vector<bool> lit(squares.size());
  const auto openness = [&](const Square* square) {
    return site.squares_near(square->rect.centre(), site.plan.square_m).size();
  };
  std::vector<const Square*> order;
  for (const Square& square : squares) {
    if (!square.is(SquareKind::door)) order.push_back(&square);
  }
  std::ranges::stable_sort(order, std::greater{}, openness);
  for (const Square* square : order) {
    if (lit[site.layout.index_of(*square)]) continue;
    const Vec2 centre = square->rect.centre();
    for (const Square* near : site.squares_near(centre, site.plan.square_m))
      lit[site.layout.index_of(*near)] = true;
    const double half_m = std::min(0.3, site.plan.square_m / 8);
    Mesh lamp =
        make_box({at_height(centre - half_m, -0.04), at_height(centre + half_m, 0)}, paint::lamp);
    for (glm::vec3& position : lamp.positions)
      position.y += static_cast<float>(square->ceiling.line_y(on_ground(position)));
    site.add(*square, "lamp", "", lamp);
    const double ceiling_y = square->ceiling.line_y(centre);
    const double room_m = ceiling_y - square->surface_y(centre);
    site.level.lights.push_back({at_height(centre, ceiling_y - std::min(0.6, room_m / 4)),
                                 site.level.materials[paint::lamp].glow * (1.9 * room_m)});
  }
}

}  // namespace snag
