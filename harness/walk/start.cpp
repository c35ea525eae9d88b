#include "harness/walk/start.hpp"

#include <map>

namespace snag {
namespace {

constexpr double least_room_m2 = 1;
constexpr double most_spots = 200e3;

/// The share of a region's floor that is drawn facing up.
double upright_share(const RayScene& drawn, const Walkable::Region& region) {
  const auto upright = std::ranges::count_if(region.samples, [&](const Stand& stand) {
    return drawn.first_shown({stand.position + up * 0.2, -up, 0.6}).has_value();
  });
  return static_cast<double>(upright) / static_cast<double>(region.samples.size());
}

// A roof has nothing round it, and the inside of a wall has only backs, so the main floor is the
// one that is largest and most enclosed by fronts. Where nothing is enclosed by fronts, and most of
// the floor is enclosed by backs, the level is inside out, and that is where a player would be.
std::optional<uint32_t> main_region(const Walkable& walkable, const RayScene& drawn) {
  struct Candidate {
    uint32_t id = 0;
    double area_m2 = 0;
    Enclosure around;
    double upright = 0;
  };
  const auto candidates =
      parallel_gather<Candidate>(walkable.regions.size(), [&](size_t id, auto& out) {
        const Walkable::Region& region = walkable.regions[id];
        if (region.area_m2 >= least_room_m2)
          out.push_back({static_cast<uint32_t>(id), region.area_m2, enclosure_of(drawn, region),
                         upright_share(drawn, region)});
      });
  const auto merit = [](const Candidate& c) {
    const bool plausible = c.around.backs < 0.5 && (c.upright > 0.5 || c.around.fronts > 0.5);
    return plausible ? c.area_m2 * (std::pow(c.around.fronts, 3) + 1e-4) : 0;
  };
  const auto inverted_m2 = [](const Candidate& c) { return c.around.backs >= 0.5 ? c.area_m2 : 0; };
  if (candidates.empty()) return std::nullopt;
  const Candidate& best = *std::ranges::max_element(candidates, {}, merit);
  const Candidate& inverted = *std::ranges::max_element(candidates, {}, inverted_m2);
  if (merit(best) > 0 && (best.around.fronts > 0.15 || inverted_m2(inverted) < 0.4 * best.area_m2))
    return best.id;
  return inverted_m2(inverted) > 0 ? std::optional(inverted.id) : std::nullopt;
}

Stand middle_of(const Walkable::Region& region) {
  Box box;
  for (const Stand& stand : region.samples) box.add(stand.position);
  return *std::ranges::min_element(region.samples, {}, [&](const Stand& stand) {
    return glm::distance(stand.position, box.centre());
  });
}

/// The floor under `start`, or under a point a stride away that can be seen from it.
std::optional<Stand> floor_under(const Level& level, const Walkable& walkable,
                                 const RayScene& drawn, const Vec3& start) {
  const Vec3 lifted = start + up * level.player.step_m;
  const auto below = drawn.first_shown({lifted, -up});
  const double top_y = lifted.y + 0.05;
  for (const double low_y : {(below ? below->position.y : start.y) - 0.5, -infinity}) {
    auto stand = walkable.floors.nearest(on_ground(start), 1, low_y, top_y);
    if (!stand) continue;
    for (const Ground::Storey& storey : walkable.floors.over(on_ground(stand->position))) {
      if (storey.floor_y <= top_y)
        stand = {at_height(on_ground(stand->position), storey.floor_y), storey.headroom_m};
    }
    const auto is_wall = [](const Face& face) { return face.part->role == Role::structure; };
    if (!drawn.first_hit(ray_between(lifted, stand->eye(1)), is_wall)) return stand;
  }
  return std::nullopt;
}

/// Picks the floor nearest the middle of each cell of a coarser lattice, storey by storey.
std::vector<Stand> scatter_spots(const Ground& ground, int spots_a_square) {
  constexpr double square_m2 = 4;
  constexpr double storey_m = 1.5;
  constexpr int tile = 4;
  const double pitch_m =
      std::sqrt(std::max(square_m2 / spots_a_square, ground.area_m2() / most_spots));
  std::map<std::array<int, 4>, std::vector<Stand>> lattice;
  for (size_t cell = 0; cell < ground.raster.size(); ++cell) {
    if (ground.in_cell(cell).empty()) continue;
    const Vec2 centre = ground.raster.centre(cell);
    const glm::ivec2 index((centre - ground.raster.origin) / pitch_m);
    const auto off_m = [&](const Vec2& point) {
      return glm::distance(point, ground.raster.origin + (Vec2(index) + 0.5) * pitch_m);
    };
    auto& stands = lattice[{index.y / tile, index.x / tile, index.y, index.x}];
    for (const Ground::Storey& storey : ground.in_cell(cell)) {
      const Stand stand{at_height(centre, storey.floor_y), storey.headroom_m};
      const auto same = std::ranges::find_if(stands, [&](const Stand& other) {
        return std::abs(other.position.y - storey.floor_y) < storey_m;
      });
      if (same == stands.end())
        stands.push_back(stand);
      else if (off_m(centre) < off_m(on_ground(same->position)))
        *same = stand;
    }
  }
  std::vector<Stand> spots;
  for (const auto& [key, stands] : lattice) spots.insert(spots.end(), stands.begin(), stands.end());
  return spots;
}

/// The storeys that a closed door fills: a player passes through them, but no eye rests there.
std::vector<bool> storeys_in_doors(const Level& level, const Ground& floors) {
  std::vector<bool> filled(floors.storeys.size());
  for (const Part& part : level.parts) {
    if (part.role != Role::door) continue;
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      for_each_sample(part.mesh.triangle(i), floors.raster.cell_m, [&](const Vec3& point) {
        for (int n = 0; n < 9; ++n) {
          const int row = n / 3;
          for (const auto& storey :
               floors.over(on_ground(point) + (Vec2(n % 3, row) - 1.0) * floors.raster.cell_m)) {
            if (point.y > storey.floor_y + 0.5 && point.y < storey.floor_y + level.player.height_m)
              filled[&storey - floors.storeys.data()] = true;
          }
        }
      });
    }
  }
  return filled;
}

}  // namespace

Enclosure enclosure_at(const RayScene& drawn, const Vec3& point) {
  constexpr int directions = 32;
  // Backs of double-sided faces count for less, which favours a room over the inside of its wall.
  constexpr double two_sided_share = 0.8;
  Enclosure around;
  double both = 0;
  for (int i = 0; i < directions; ++i) {
    const Vec3 direction = sphere_direction(i, 2 * directions);
    const auto hit = drawn.first_hit({point, direction});
    if (!hit) continue;
    const Ray ray{point, direction, hit->distance_m + 1e-3};
    const bool back_to_back =
        !hit->face->two_sided && (hit->behind ? drawn.first_shown(ray) : drawn.first_hiding(ray));
    (back_to_back   ? both
     : hit->shows() ? around.fronts
                    : around.backs) +=
        (hit->behind && hit->shows() ? two_sided_share : 1.0) / directions;
  }
  // Faces back to back are a thin wall between rooms, or a block against a wall: the rest say
  // which.
  (around.backs > around.fronts ? around.backs : around.fronts) += both;
  return around;
}

Enclosure enclosure_of(const RayScene& drawn, const Walkable::Region& region) {
  Enclosure mean;
  for (const Stand& stand : region.samples) {
    const Enclosure around = enclosure_at(drawn, stand.eye(1));
    mean.fronts += around.fronts / static_cast<double>(region.samples.size());
    mean.backs += around.backs / static_cast<double>(region.samples.size());
  }
  return mean;
}

Start find_start(const Level& level, const Walkable& walkable, const RayScene& drawn) {
  Start start{.reached = std::vector<bool>(walkable.regions.size())};
  const auto main = [&] { return main_region(walkable, drawn); };
  if (level.start) {
    start.stand = floor_under(level, walkable, drawn, *level.start);
    start.origin = start.stand ? Start::Origin::given : Start::Origin::floorless;
    if (enclosure_at(drawn, *level.start + up * level.player.step_m).backs > 0.6) {
      const auto region = main();
      const bool inside_out = region && enclosure_of(drawn, walkable.regions[*region]).backs >= 0.5;
      if (!inside_out) start = {Start::Origin::buried, std::nullopt, start.reached};
    }
  }
  if (!start.stand) {
    if (const auto region = main()) start.stand = middle_of(walkable.regions[*region]);
  }
  if (start.stand) walkable.flood(walkable.region(*start.stand), start.reached);
  return start;
}

Ground reachable_ground(const Level& level, const Walkable& walkable, const Start& start,
                        const RayScene& drawn) {
  const Ground& floors = walkable.floors;
  const std::vector<bool> in_door = storeys_in_doors(level, floors);
  Ground ground{.raster = floors.raster};
  for (size_t cell = 0; cell < floors.raster.size(); ++cell) {
    for (size_t i = floors.first[cell]; i < floors.first[cell + 1]; ++i) {
      if (start.reached[walkable.region_of[i]] && !in_door[i])
        ground.storeys.push_back(floors.storeys[i]);
    }
    ground.finish_cell();
  }
  ground.spots = scatter_spots(ground, level.player.spots);
  // A room whose whole floor is missing still has its start, or its middle, to look from.
  if (start.origin == Start::Origin::floorless || !start.stand) {
    const Vec3 point = level.start.value_or(drawn.bounds().centre() - up);
    if (!drawn.empty() && drawn.bounds().size().y > level.player.height_m &&
        enclosure_at(drawn, point + up).fronts > 0.7)
      ground.spots.push_back({point, 1.1});
  }
  return ground;
}

}  // namespace snag
