// From regions of floor to the ground that eyes stand on.

#include <numeric>
#include <unordered_map>

#include "harness/walk/floors.hpp"

namespace snag {
namespace {

/// The treads that a closed door fills: a player passes through them, but no eye rests there.
std::vector<bool> treads_in_doors(const Level& level, const Walkable& walkable) {
  const double cell_m = walkable.grid.raster.cell_m;
  std::vector<bool> filled(walkable.treads.all.size());
  for (const Part& part : level.parts) {
    if (part.role != Role::door) continue;
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      for_each_sample(part.mesh.triangle(i), cell_m, [&](const Vec3& point) {
        walkable.for_each_in({point - Vec3(cell_m, level.player.height_m, cell_m),
                              point + Vec3(cell_m, -0.5, cell_m)},
                             [&](uint32_t tread, size_t /*cell*/) { filled[tread] = true; });
      });
    }
  }
  return filled;
}

/// Squares of floor, each with one spot a storey. They are laid from the file's own origin, so
/// that a change in one place moves no spot elsewhere.
class Lattice {
 public:
  Lattice(const Level& level, double area_m2) : origin_(on_ground(level.space.origin_m)) {
    constexpr double square_m2 = 4;
    constexpr double most_spots = 200e3;
    pitch_m_ = std::sqrt(square_m2 / level.player.spots);
    while (area_m2 > most_spots * pitch_m_ * pitch_m_) pitch_m_ *= std::numbers::sqrt2;
  }

  /// Returns the index of the spot that stands for this floor. It is the one nearest the middle.
  /// Floor must come row by row.
  size_t add(const Stand& stand, uint32_t region) {
    constexpr double storey_m = 1.5;
    const Vec2 place = (on_ground(stand.position) + origin_) / pitch_m_;
    const glm::ivec2 index(glm::floor(place));
    if (index.y != last_.y) row_.clear();
    if (row_.empty() || index.x != last_.x) square_ = &row_[index.x];
    last_ = index;
    const double off = glm::distance(place, Vec2(index) + 0.5);
    for (const size_t i : *square_) {
      if (spots_[i].region != region ||
          std::abs(spots_[i].stand.position.y - stand.position.y) >= storey_m)
        continue;
      if (off < spots_[i].off) spots_[i] = {stand, off, region, index};
      return i;
    }
    square_->push_back(spots_.size());
    spots_.push_back({stand, off, region, index});
    return spots_.size() - 1;
  }

  [[nodiscard]] size_t size() const { return spots_.size(); }
  [[nodiscard]] const Stand& operator[](size_t i) const { return spots_[i].stand; }

  template <typename Visit>
  void for_each_in_order(const Visit& visit) const {
    std::vector<size_t> order(spots_.size());
    std::iota(order.begin(), order.end(), 0);
    // Tiles of four by four come together, as a packet's eyes must be neighbours.
    std::ranges::stable_sort(order, {}, [&](size_t i) {
      const glm::ivec2& square = spots_[i].square;
      return std::tuple(square.y >> 2, square.x >> 2, square.y, square.x);
    });
    std::ranges::for_each(order, visit);
  }

 private:
  struct Spot {
    Stand stand;
    double off;
    uint32_t region;
    glm::ivec2 square;
  };

  Vec2 origin_;
  double pitch_m_;
  std::unordered_map<int, std::vector<size_t>> row_;  ///< The spots in each of its squares.
  glm::ivec2 last_{0};
  std::vector<size_t>* square_ = nullptr;  ///< Those at `last_`.
  std::vector<Spot> spots_;
};

/// A wall that has lost a face lets the floor run on into the solid, where no eye belongs.
bool is_in_the_solid(const RayScene& drawn, const Stand& spot) {
  const Space space(drawn);
  constexpr double shin_m = 0.15;
  if (space.is_in_an_open_block(spot.eye(shin_m))) return true;
  const auto roof = space.roof_over(spot.eye(1));
  return roof && !roof->shows() && space.at(spot.eye(1)) == Place::solid &&
         space.burial(spot.eye(1)) == Space::Burial::by_one_sided;
}

}  // namespace

Ground ground_of(const Level& level, const Walkable& walkable, const std::vector<bool>& regions,
                 const Start& start, const RayScene& drawn) {
  constexpr uint32_t unused = ~0U;
  const std::vector<bool> in_door = treads_in_doors(level, walkable);
  double area_m2 = 0;
  for (size_t id = 0; id < regions.size(); ++id)
    area_m2 += regions[id] ? walkable.regions[id].area_m2 : 0;
  Lattice lattice(level, area_m2);
  std::vector<uint32_t> spot_of(in_door.size(), unused);
  walkable.for_each([&](uint32_t tread, size_t cell) {
    const uint32_t region = walkable.region_of[tread];
    if (regions[region] && walkable.is_broad(tread) && !in_door[tread])
      spot_of[tread] = lattice.add(walkable.stand(tread, cell), region);
  });
  std::vector<uint8_t> buried(lattice.size());
  if (!start.inside_out)
    parallel_for(buried.size(), [&](size_t i) { buried[i] = is_in_the_solid(drawn, lattice[i]); });

  Ground ground{.raster = walkable.grid.raster};
  const Treads& treads = walkable.treads;
  ground.first.reserve(treads.first.size());
  ground.storeys.reserve(spot_of.size() - std::ranges::count(spot_of, unused));
  for (size_t cell = 0; cell < ground.raster.size(); ++cell) {
    for (size_t i = treads.first[cell]; i < treads.first[cell + 1]; ++i) {
      if (spot_of[i] == unused || buried[spot_of[i]] != 0) continue;
      const Tread& tread = treads.all[i];
      ground.storeys.push_back({static_cast<float>(walkable.grid.y_of(tread.y)),
                                static_cast<float>(walkable.headroom_m(tread))});
    }
    ground.finish_cell();
  }
  lattice.for_each_in_order([&](size_t i) {
    if (buried[i] == 0) ground.spots.push_back(lattice[i]);
  });
  // A room whose whole floor is missing still has its start, or its middle, to look from.
  if (start.origin == Start::Origin::floorless || !start.stand) {
    const Vec3 point = level.start.value_or(drawn.bounds().centre() - up);
    if (!drawn.empty() && drawn.bounds().size().y > level.player.height_m &&
        Space(drawn).at(point + up) == Place::room)
      ground.spots.push_back({point, 1.1});
  }
  return ground;
}

}  // namespace snag
