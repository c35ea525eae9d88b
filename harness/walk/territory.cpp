#include "harness/walk/territory.hpp"

namespace snag {
namespace {

/// Less broad floor than this is the top of a wall or a post.
constexpr double least_floor_m2 = 4;

/// For each region, how much of it is open on to the nodes that are `outside`.
std::vector<double> openness(const Moves& moves, const std::vector<bool>& outside) {
  std::vector<double> shares(moves.first_feature);
  std::vector<std::pair<Vec2, bool>> places;
  for (size_t i = 0; i < moves.brinks.size(); ++i) {
    const Brink& brink = moves.brinks[i];
    places.emplace_back(on_ground(brink.launch.from),
                        brink.leads_to != brink.region && outside[brink.leads_to]);
    if (i + 1 == moves.brinks.size() || moves.brinks[i + 1].region != brink.region)
      shares[brink.region] = open_share(std::exchange(places, {}));
  }
  return shares;
}

/// The void, the floor that is open to it all round, and the walls and roofs that lead to those.
std::vector<bool> find_outside(const Walkable& walkable, const Moves& moves) {
  constexpr int most_terraces = 3;
  std::vector<bool> outside(moves.nodes());
  outside[moves.the_void] = true;
  for (int terrace = 0; terrace < most_terraces; ++terrace) {
    const std::vector<double> shares = openness(moves, outside);
    const std::vector<bool> before = outside;
    for (size_t id = 0; id < shares.size(); ++id) {
      const bool is_floor = walkable.regions[id].area_m2 >= least_floor_m2;
      outside[id] = outside[id] || shares[id] > (is_floor ? most_open_share : most_open_share / 2);
    }
    if (outside == before) break;
  }
  return outside;
}

}  // namespace

double open_share(const std::vector<std::pair<Vec2, bool>>& places) {
  constexpr int sectors = 32;
  if (std::ranges::none_of(places, &std::pair<Vec2, bool>::second)) return 0;
  Box box;
  for (const auto& [place, is_open] : places) box.add(at_height(place, 0));
  std::array<std::pair<double, bool>, sectors> furthest{};
  for (const auto& [place, is_open] : places) {
    const Vec2 off = place - on_ground(box.centre());
    auto& own = furthest[floor_to_int((std::atan2(off.y, off.x) / pi + 3) * sectors / 2) % sectors];
    own = std::max(own, {glm::length(off) + 1e-9, is_open});
  }
  const auto held = std::ranges::count_if(furthest, [](const auto& one) { return one.first > 0; });
  return static_cast<double>(std::ranges::count(furthest, true, &std::pair<double, bool>::second)) /
         static_cast<double>(held);
}

Territory find_territory(const Level& level, const Walkable& walkable, const Moves& moves,
                         const std::vector<uint32_t>& starts, const Surroundings& surroundings) {
  std::vector<bool> outside = find_outside(walkable, moves);
  const auto stays_in = [&](const Move& move) { return !outside[move.to]; };
  const std::vector<bool> anywhere = moves.flood(starts);
  Territory territory{.reached = moves.flood(starts, stays_in)};
  territory.bounded = std::ranges::none_of(starts, [&](uint32_t id) { return outside[id]; });

  // What lies beyond is more of the level if it has pickups, or most of what is built.
  std::vector<uint32_t> beyond;
  for (uint32_t id = 0; id < moves.the_void; ++id) {
    if (!anywhere[id] || territory.reached[id]) continue;
    if (moves.is_region(id))
      beyond.push_back(id);
    else if (level.features[id - moves.first_feature].kind == Feature::Kind::goal)
      territory.bounded = false;
  }
  if (territory.bounded && !beyond.empty()) {
    constexpr double backdrops_share = 4;  // Where there is no way back, it may be only for show.
    const std::vector<double> built = surroundings.detail();
    double within = 0;
    double without = 0;
    for (uint32_t id = 0; id < built.size(); ++id) {
      if (anywhere[id]) (territory.reached[id] ? within : without) += built[id];
    }
    const uint32_t most_built =
        std::ranges::max(beyond, {}, [&](uint32_t id) { return built[id]; });
    const bool leads_back = moves.flood({most_built})[starts[0]];
    territory.bounded = without <= (leads_back ? 1 : backdrops_share) * within;
  }
  if (!territory.bounded) {
    outside.assign(moves.the_void, false);
    outside.push_back(true);
    territory.reached = moves.flood(starts, stays_in);
  }
  territory.on_foot = moves.flood(
      starts, [&](const Move& move) { return move.kind != Move::Kind::jump && stays_in(move); });
  territory.sure = moves.flood(starts, [&](const Move& move) {
    return move.sure && stays_in(move) &&
           (move.kind != Move::Kind::jump || !moves.is_region(move.to) ||
            surroundings.is_firm(move.landing));
  });
  for (const Move& move : moves.all) {
    if (move.sure && territory.sure[move.from] && outside[move.to]) territory.exits.push_back(move);
  }
  return territory;
}

}  // namespace snag
