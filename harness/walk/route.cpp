#include "harness/walk/route.hpp"

#include <queue>

#include "harness/walk/paths.hpp"

namespace snag {
namespace {

/// The last moves of the cheapest way to a node, and the start that it is from.
std::pair<std::vector<Move>, std::optional<Vec3>> way_to(const Survey& survey, uint32_t node) {
  constexpr double a_move_m = 5;  // A detour of this much is easier than one more jump.
  constexpr double a_doubt_m = 1e4;
  const Moves& moves = survey.moves();
  const Walkable& walkable = survey.walkable();
  std::vector<double> cost_m(moves.nodes(), infinity);
  std::vector<const Move*> came_by(moves.nodes());
  std::vector<Vec3> entered_at(moves.nodes());
  std::priority_queue<std::pair<double, uint32_t>> open;
  for (const uint32_t tread : survey.start().treads) {
    const uint32_t id = walkable.region_of[tread];
    if (std::exchange(cost_m[id], 0) != 0) entered_at[id] = walkable.stand(tread).position;
    open.emplace(0, id);
  }
  while (!open.empty() && open.top().second != node) {
    const auto [minus_cost_m, from] = open.top();
    open.pop();
    if (-minus_cost_m > cost_m[from]) continue;
    for (const Move& move : moves.from(from)) {
      // A long leap is harder than a long walk.
      const double to_m = cost_m[from] + glm::distance(entered_at[from], move.launch.from) / 4 +
                          2 * move.cost_m() + std::abs(move.launch.from.y - move.landing.y) +
                          a_move_m + (move.sure ? 0 : a_doubt_m);
      if (to_m >= cost_m[move.to] || !survey.territory().reached[move.to]) continue;
      cost_m[move.to] = to_m;
      came_by[move.to] = &move;
      entered_at[move.to] = move.landing;
      open.emplace(-to_m, move.to);
    }
  }
  if (open.empty()) return {};
  std::vector<Move> way;
  for (; came_by[node] != nullptr; node = came_by[node]->from) way.push_back(*came_by[node]);
  return {{way.rbegin(), way.rend()}, entered_at[node]};
}

/// Adds the arc of a move, and where it ends.
void add_flight(const Survey& survey, const Move& move, std::vector<Vec3>& route) {
  constexpr double apart_m = 0.5;
  const VoxelGrid& grid = survey.walkable().grid;
  const auto last_cell = grid.raster.index(on_ground(move.landing));
  if (move.kind != Move::Kind::touch && move.kind != Move::Kind::teleport) {
    Flights(survey.walkable(), survey.level().player)
        .fly(move.launch, Flights::Girth::body, [&](const Aloft& aloft) {
          const Vec3 feet = at_height(grid.raster.centre(aloft.cell), grid.y_of(aloft.feet));
          if (aloft.cell == last_cell || glm::distance(feet, route.back()) >= apart_m)
            route.push_back(feet);
          return aloft.cell != last_cell;
        });
  }
  if (move.kind == Move::Kind::touch) return;
  if (route.size() > 1 && glm::distance(route.back(), move.landing) < 0.05) route.pop_back();
  route.push_back(move.landing);
}

void add_walk(const Survey& survey, const Vec3& to, std::vector<Vec3>& route) {
  const auto corners = Paths(survey.walkable()).corners_between(route.back(), to);
  if (corners.size() > 2 || corners[0] != corners[1])
    route.insert(route.end(), corners.begin() + 1, corners.end());
}

}  // namespace

std::vector<Move> moves_to(const Survey& survey, uint32_t node) {
  return way_to(survey, node).first;
}

std::vector<Vec3> route_to(const Survey& survey, uint32_t region, const Vec3& place) {
  const auto [way, start] = way_to(survey, region);
  if (!start) return {};
  std::vector<Vec3> route{*start};
  for (const Move& move : way) {
    if (survey.moves().is_region(move.from))
      add_walk(survey, move.launch.from, route);
    else if (move.kind == Move::Kind::thrown)
      route.push_back(move.launch.from);
    add_flight(survey, move, route);
  }
  add_walk(survey, place, route);
  return route;
}

std::vector<Vec3> route_towards(const Survey& survey, const Vec3& place) {
  const auto& spots = survey.reached_ground().spots;
  if (spots.empty()) return {};
  const Vec3 feet = std::ranges::min(spots, {}, [&](const Stand& spot) {
                      return glm::distance(spot.position, place);
                    }).position;
  const auto tread = survey.walkable().nearest(on_ground(feet), 0, feet.y - 0.1, feet.y + 0.1);
  return tread ? route_to(survey, survey.walkable().region_of[*tread], feet) : std::vector<Vec3>();
}

std::vector<Vec3> route_through(const Survey& survey, const Move& last) {
  std::vector<Vec3> route = route_to(survey, last.from, last.launch.from);
  if (!route.empty()) add_flight(survey, last, route);
  return route;
}

}  // namespace snag
