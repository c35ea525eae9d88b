#include "harness/walk/floors.hpp"

namespace snag {
namespace {

/// For each region, how many upright surfaces face it from close by, each counted once a metre.
/// Builders spend their work where the player is, and next to none on roofs and backdrops.
/// `side` is 1 for the faces as they are, and -1 for them all reversed.
std::vector<double> detail_round(const Walkable& walkable, const RayScene& drawn, double side) {
  constexpr size_t most_faces = 200'000;
  constexpr double out_m = 0.5;
  constexpr double knee_m = 0.3;  // What is lower is the relief of the floor itself.
  constexpr double highest_m = 3;
  using Mark = std::array<int, 5>;
  const auto faces = drawn.faces();
  const size_t stride = faces.size() / most_faces + 1;
  auto marks = parallel_gather<Mark>(faces.size() / stride, [&](size_t i, std::vector<Mark>& out) {
    const Triangle triangle = faces[i * stride].triangle();
    const Vec3 normal = triangle.normal() * side;
    if (!is_steep(normal)) return;
    const Vec2 place = on_ground(triangle.centre() + normal * out_m);
    const Box box = triangle.bounds();
    for (const Ground::Storey& storey : walkable.floors.over(place)) {
      const double ceiling_y = storey.floor_y + std::min<double>(highest_m, storey.headroom_m);
      if (box.max.y > storey.floor_y + knee_m && box.min.y < ceiling_y - 0.2)
        out.push_back({static_cast<int>(walkable.region(storey)), floor_to_int(place.x + 0.37),
                       floor_to_int(place.y + 0.37), round_to_int(normal.x * 0.9),
                       round_to_int(normal.z * 0.9)});
    }
  });
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  std::vector<double> detail(walkable.regions.size());
  for (const Mark& mark : marks) ++detail[mark[0]];
  return detail;
}

/// The first region whose merit is as good as the best. Regions come in the order of their places,
/// so that between twin rooms neither rounding nor the order of the file decides.
std::optional<uint32_t> best_of(size_t count, const std::function<double(uint32_t)>& merit) {
  constexpr double as_good = 0.95;
  std::vector<double> merits(count);
  for (uint32_t id = 0; id < count; ++id) merits[id] = merit(id);
  const double best = count == 0 ? 0 : std::ranges::max(merits);
  if (best <= 0) return std::nullopt;
  return std::ranges::find_if(merits, [&](double own) { return own >= as_good * best; }) -
         merits.begin();
}

/// The floor of a region that is nearest its middle.
Stand middle_of(const Walkable& walkable, uint32_t id) {
  const Ground& floors = walkable.floors;
  const auto for_each_stand = [&](const auto& visit) {
    for (size_t cell = 0; cell < floors.raster.size(); ++cell) {
      for (const Ground::Storey& storey : floors.in_cell(cell)) {
        if (walkable.region(storey) == id)
          visit(Stand{at_height(floors.raster.centre(cell), storey.floor_y), storey.headroom_m});
      }
    }
  };
  Vec3 sum{0};
  double count = 0;
  for_each_stand([&](const Stand& stand) {
    sum += stand.position;
    ++count;
  });
  Stand best{};
  double best_m = infinity;
  for_each_stand([&](const Stand& stand) {
    // The odd offset keeps the middle of a regular room from lying between two cells.
    const double off_m = glm::distance(stand.position, sum / count + Vec3(0.013, 0, 0.007));
    if (off_m >= best_m) return;
    best = stand;
    best_m = off_m;
  });
  return best;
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
    if (!drawn.first_hit(ray_between(lifted, stand->eye(1)), is_structure)) return stand;
  }
  return std::nullopt;
}

/// Weighs the floors against each other.
class Candidates {
 public:
  Candidates(const Level& level, const Walkable& walkable, const std::vector<Site>& sites,
             const RayScene& drawn)
      : level_(level),
        walkable_(walkable),
        sites_(sites),
        drawn_(drawn),
        detail_(detail_round(walkable, drawn, 1)) {}

  /// The floor that is most built round, and large.
  [[nodiscard]] std::optional<uint32_t> main_floor() const {
    const std::vector<bool> furnished = furnished_shells();
    return best_of(sites_.size(), [&](uint32_t id) {
      if (!sites_[id].is_floor() && !furnished[id]) return 0.0;
      return (1 + detail_[id]) * std::sqrt(area_m2(id));
    });
  }

  /// The inside of a level whose faces all point outwards. From within, that is no different from
  /// a block; what tells is that nothing is built on its outside, and that it is no plain slab.
  [[nodiscard]] std::optional<uint32_t> inverted_floor() const {
    const auto inside = best_of(sites_.size(), [&](uint32_t id) {
      return sites_[id].place == Place::solid && sites_[id].behind_one_sided ? area_m2(id) : 0;
    });
    const auto outside = main_floor();
    if (!inside || !outside) return inside;
    const double within = detail_round(walkable_, drawn_, -1)[*inside];
    if (!rivals(*inside, *outside) || within <= 4 * detail_[*outside]) return std::nullopt;
    const double height_m = walkable_.regions[*inside].samples.at(0).headroom_m;
    const bool is_one_part = std::ranges::count_if(level_.parts, &Part::drawn) == 1;
    constexpr double a_boxs_detail = 8;  // Two triangles a side.
    const bool is_slab = within <= a_boxs_detail && std::sqrt(area_m2(*inside)) > 3 * height_m;
    return is_one_part && is_slab ? std::nullopt : inside;
  }

  /// Whether the inside of something is the level itself, and not a pier or a wall within it.
  [[nodiscard]] bool is_the_level(uint32_t inside) const {
    const auto outside = main_floor();
    return !outside || (rivals(inside, *outside) && sites_[*outside].place != Place::room);
  }

 private:
  [[nodiscard]] double area_m2(uint32_t id) const { return walkable_.regions[id].area_m2; }

  /// A level's own floor is about as large as its roof.
  [[nodiscard]] bool rivals(uint32_t inside, uint32_t outside) const {
    return area_m2(inside) >= 0.4 * area_m2(outside);
  }

  /// A closed double-sided shell is a room, not a block, if furniture stands on its floor.
  [[nodiscard]] std::vector<bool> furnished_shells() const {
    std::vector<bool> furnished(sites_.size());
    for (const Part& part : level_.parts) {
      if (part.role != Role::prop) continue;
      const Box box = part.mesh.bounds();
      const auto stand =
          walkable_.floors.nearest(on_ground(box.centre()), glm::length(box.size()) / 2 + 0.5,
                                   box.min.y - 0.1, box.min.y + 0.1);
      if (!stand) continue;
      const uint32_t id = walkable_.region(*stand);
      const Ray across = ray_between(stand->eye(1), box.centre());
      if (sites_[id].place == Place::solid && !sites_[id].behind_one_sided &&
          !drawn_.first_hit(across, is_structure))
        furnished[id] = true;
    }
    return furnished;
  }

  const Level& level_;
  const Walkable& walkable_;
  const std::vector<Site>& sites_;
  const RayScene& drawn_;
  std::vector<double> detail_;
};

}  // namespace

Start find_start(const Level& level, const Walkable& walkable, const std::vector<Site>& sites,
                 const RayScene& drawn) {
  Start start{.reached = std::vector<bool>(walkable.regions.size())};
  const Lazy<Candidates> lazy;
  const auto candidates = [&]() -> const Candidates& {
    return lazy.get([&] { return Candidates(level, walkable, sites, drawn); });
  };
  if (level.start) {
    start.stand = floor_under(level, walkable, drawn, *level.start);
    start.origin = start.stand ? Start::Origin::given : Start::Origin::floorless;
    if (Space(drawn).at(*level.start + up * level.player.step_m) == Place::solid) {
      if (start.stand && candidates().is_the_level(walkable.region(*start.stand)))
        start.inside_out = sites[walkable.region(*start.stand)].behind_one_sided;
      else
        start = {Start::Origin::buried, std::nullopt, start.reached};
    }
  }
  if (!start.stand) {
    auto region = candidates().inverted_floor();
    start.inside_out = region.has_value();
    if (!region) region = candidates().main_floor();
    if (region) start.stand = middle_of(walkable, *region);
  }
  if (!start.stand) return start;
  // Through a wall that has lost a face, a player could drop into the solid and out anywhere.
  const uint32_t home = walkable.region(*start.stand);
  const auto is_solid = [&](size_t id) {
    return !start.inside_out && id != home && sites[id].place == Place::solid &&
           sites[id].behind_one_sided;
  };
  for (size_t id = 0; id < sites.size(); ++id) start.reached[id] = is_solid(id);
  walkable.flood(home, start.reached);
  for (size_t id = 0; id < sites.size(); ++id)
    start.reached[id] = start.reached[id] && !is_solid(id);
  return start;
}

}  // namespace snag
