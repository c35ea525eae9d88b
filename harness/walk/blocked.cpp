#include "harness/walk/blocked.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"

namespace snag {
namespace {

using Cause = Blocked::Cause;

constexpr double longest_way_m = 7;
/// A step that is this much too high is no step, but a ledge.
constexpr double most_excess_m = 0.8;
constexpr double steepest_ramp = radians(72);
/// What is under half as wide or as high as the player is a grate or a drain.
constexpr double least_share = 0.45;

/// A straight way between a region and floor that is reached.
struct Way {
  struct Station {
    Vec2 place;
    Air air;
  };

  Vec3 from;
  Vec3 to;
  uint32_t from_region;
  /// The air along it from `from`, if it follows the ground. If not, it is level.
  std::vector<Station> stations;
  bool is_clear = true;

  [[nodiscard]] Vec3 forward() const { return glm::normalize(without(to - from, up)); }
  [[nodiscard]] double length_m() const { return glm::distance(from, to); }
  /// Along it, over both of its ends.
  [[nodiscard]] Ray ray(double height_m, double aside_m = 0) const {
    const double y = std::max(from.y, to.y) + height_m;
    const Vec3 aside = glm::cross(forward(), up) * aside_m;
    return ray_between(at_height(on_ground(from), y) + aside, at_height(on_ground(to), y) + aside);
  }
};

/// Finds ways in the voxels.
class Scout {
 public:
  Scout(const Survey& survey, const std::vector<bool>& reached)
      : walkable_(survey.walkable()),
        grid_(walkable_.grid),
        player_(survey.level().player),
        reached_(reached) {}

  void follow_the_ground(const Verge& verge, const Vec2& heading, std::vector<Way>& out) const {
    const int least = ceil_to_int(least_share * grid_.height);
    const Tread& own = walkable_.treads.all[verge.tread];
    std::vector<Way::Station> stations{
        {grid_.raster.centre(verge.cell), {own.y, own.ceiling, true}}};
    march(verge, heading, longest_way_m, [&](size_t cell, const Vec2& place) {
      const Air last = stations.back().air;
      std::optional<Air> next;
      walkable_.solids.for_each_air(cell, [&](const Air& air) {
        if (!next && std::min(air.ceiling, last.ceiling) - std::max(air.floor, last.floor) >= least)
          next = air;
      });
      if (!next || next->floor == Air::bottomless) return false;
      stations.push_back({place, *next});
      const auto end = tread_at(cell, next->floor, next->floor);
      if (!end) return true;
      if (walkable_.region_of[*end] == verge.region) return false;
      if (!reached_[walkable_.region_of[*end]]) return true;
      out.push_back(way_between(*end, cell, verge));
      out.back().stations.assign(stations.rbegin(), stations.rend());
      return false;
    });
  }

  void keep_level(const Verge& verge, const Vec2& heading, std::vector<Way>& out) const {
    const int y = walkable_.treads.all[verge.tread].y;
    const int jump = std::max(grid_.climb, floor_to_int(player_.jump_m / grid_.layer_m));
    bool is_clear = true;
    bool dips = false;
    const double most_m = std::max(longest_way_m, player_.jumps() ? 2 * player_.leap_m : 0);
    march(verge, heading, most_m, [&](size_t cell, const Vec2& /*place*/) {
      const auto end = tread_at(cell, y - jump, y + jump);
      if (end && walkable_.region_of[*end] == verge.region) return false;
      if (end && reached_[walkable_.region_of[*end]]) {
        if (!is_clear || dips) out.push_back(way_between(*end, cell, verge));
        if (!is_clear) out.back().is_clear = false;
        return false;
      }
      const auto air = walkable_.solids.air_round(cell, y + grid_.climb, y + grid_.height);
      is_clear = is_clear && air;
      dips = dips || (air && air->floor < y - jump);
      return true;
    });
  }

 private:
  template <typename Visit>
  void march(const Verge& verge, const Vec2& heading, double most_m, const Visit& visit) const {
    const Raster& raster = grid_.raster;
    for (int n = 1; n * raster.cell_m < most_m; ++n) {
      const Vec2 place = raster.centre(verge.cell) + heading * (n * raster.cell_m);
      const auto cell = raster.index(place);
      if (!cell || !visit(*cell, place)) return;
    }
  }

  [[nodiscard]] std::optional<uint32_t> tread_at(size_t cell, int low, int high) const {
    const Treads& treads = walkable_.treads;
    for (uint32_t i = treads.first[cell + 1]; i-- > treads.first[cell];) {
      if (treads.all[i].y >= low && treads.all[i].y <= high) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] Way way_between(uint32_t from, size_t cell, const Verge& verge) const {
    return {walkable_.stand(from, cell).position, walkable_.stand(verge.tread, verge.cell).position,
            walkable_.region_of[from]};
  }

  const Walkable& walkable_;
  const VoxelGrid& grid_;
  const Player& player_;
  const std::vector<bool>& reached_;
};

/// Measures with rays what stops a player on a way.
class Judge {
 public:
  explicit Judge(const Survey& survey)
      : survey_(survey),
        grid_(survey.walkable().grid),
        player_(survey.level().player),
        has_collision_(has_collision(survey.level())) {}

  [[nodiscard]] std::optional<Blocked> cause(const Way& way) const {
    if (way.stations.empty()) return way.is_clear ? gap(way) : furniture(way);
    const Way::Station* lowest = way.stations.data();
    int headroom = Air::open_sky;
    const Way::Station* foot = lowest;
    std::pair climb{foot, foot};
    for (const Way::Station& station : std::span(way.stations).subspan(1)) {
      const Air& before = (&station - 1)->air;
      const int room =
          std::min(station.air.ceiling, before.ceiling) - std::max(station.air.floor, before.floor);
      if (room < headroom) std::tie(headroom, lowest) = std::pair(room, &station);
      if (station.air.floor - foot->air.floor > climb.second->air.floor - climb.first->air.floor)
        climb = {foot, &station};
      if (station.air.gentle) foot = &station;
    }
    const int rise = climb.second->air.floor - climb.first->air.floor;
    const bool is_low = headroom < grid_.height;
    if (const auto thing = furniture(way)) return thing;
    if (rise <= grid_.climb) return is_low ? overhead(way, *lowest) : narrows(way);
    if (is_low || rise * grid_.layer_m < player_.jump_m) return std::nullopt;  // A window.
    return slope(way, *climb.first, *climb.second);
  }

 private:
  /// The first thing along a ray that would stop a player.
  [[nodiscard]] std::optional<Hit> obstacle(const Ray& ray) const {
    const auto stops = [&](const Face& face) {
      return stops_player(*face.part, face.index, *face.material, has_collision_);
    };
    const auto solid = survey_.collision().first_hit(ray, stops);
    const auto drawn = survey_.drawn().first_hit(ray, [&](const Face& face) {
      return stops(face) || (solid && face.part->role == Role::prop);
    });
    // A collider is named only where nothing is drawn for it.
    constexpr double same_m = 0.05;
    const bool is_its_own = drawn && solid && solid->face->part->role == Role::collision;
    return drawn && (!solid || is_its_own || drawn->distance_m < solid->distance_m + same_m)
               ? drawn
               : solid;
  }

  [[nodiscard]] Vec3 feet_at(const Way::Station& station) const {
    return at_height(station.place, grid_.y_of(station.air.floor));
  }

  /// Anywhere from the knee to the head, where the walls alone would let a player by.
  [[nodiscard]] std::optional<Blocked> furniture(const Way& way) const {
    constexpr double stride_m = 0.1;
    if (way.length_m() > longest_way_m) return std::nullopt;
    const auto is_wall = [&](const Face& face) {
      return is_structure(face) && !face.part->gives_way;
    };
    for (const double aside_m : {-0.05, 0.05}) {
      for (const double share : {0.3, 0.8}) {
        if (survey_.drawn().first_hit(way.ray(share * player_.height_m, aside_m), is_wall))
          return std::nullopt;
      }
    }
    for (int i = 0; player_.step_m + i * stride_m < player_.height_m; ++i) {
      const auto hit = obstacle(way.ray(player_.step_m + i * stride_m));
      if (!hit || is_structure(*hit->face) || (way.is_clear && hit->face->part->role != Role::prop))
        continue;
      return Blocked{Cause::furniture, hit->face->part, hit->position, 0, 2 * player_.radius_m};
    }
    return std::nullopt;
  }

  /// From edge to edge.
  [[nodiscard]] std::optional<Blocked> gap(const Way& way) const {
    const double depth_m = 0.03 + grid_.layer_m;
    const Vec3 middle = glm::mix(way.from, way.to, 0.5);
    const auto edge_of = [&](const Vec3& end) {
      Ray ray = ray_between(at_height(on_ground(middle), end.y - depth_m), end - up * depth_m);
      ray.length += 2 * grid_.raster.cell_m;
      const auto side = obstacle(ray);
      return side ? at_height(on_ground(side->position), end.y) : end;
    };
    const Vec3 far = edge_of(way.to);
    const double width_m = glm::distance(on_ground(edge_of(way.from)), on_ground(far));
    const Flights flights(survey_.walkable(), player_);
    const double limit_m =
        player_.jumps() ? flights.range_m({.rise_m = player_.jump_m}, way.to.y - way.from.y) : 0;
    const auto floor = obstacle({way.to + way.forward() * 0.1 + up * 0.2, -up, 0.5});
    if (!floor || limit_m < 0 || width_m <= limit_m) return std::nullopt;
    return Blocked{Cause::gap, floor->face->part, far, width_m, limit_m};
  }

  /// A ramp that is too steep, or a step that is too high.
  [[nodiscard]] std::optional<Blocked> slope(const Way& way, const Way::Station& foot,
                                             const Way::Station& top) const {
    const Vec3 low = feet_at(foot);
    const Vec3 high = feet_at(top);
    const Vec3 forward = way.forward();
    const auto face_at = [&](double share) {
      return obstacle({at_height(on_ground(low - forward * 0.2), std::lerp(low.y, high.y, share)),
                       forward, glm::distance(on_ground(low), on_ground(high)) + 0.4});
    };
    const auto face = face_at(0.7);
    if (!face) return std::nullopt;
    if (const double angle = std::acos(face->normal.y); angle < steepest_ramp) {
      // What is built is flat, as a hillside is not.
      const auto lower = face_at(0.15);
      if (!lower || glm::dot(lower->normal, face->normal) < 0.9999 || angle < player_.slope)
        return std::nullopt;
      return Blocked{Cause::ramp, face->face->part, face->position,
                     std::round(degrees(angle) * 10) / 10,
                     std::round(degrees(player_.slope) * 10) / 10};
    }
    // From floor to floor, past any kerb along the top.
    const auto below = obstacle({low - forward * 0.1 + up * 0.1, -up, 0.3});
    const auto above =
        obstacle({high + forward * player_.radius_m + up * 0.1, -up, player_.step_m});
    const double limit_m = std::max(player_.step_m, player_.jump_m);
    double step_m = below && above ? above->position.y - below->position.y : 0;
    if (step_m <= limit_m + grid_.layer_m) step_m = high.y - low.y;
    if (step_m > limit_m + most_excess_m) return std::nullopt;
    return Blocked{Cause::step, face->face->part, face->position, step_m, limit_m};
  }

  [[nodiscard]] std::optional<Blocked> overhead(const Way& way, const Way::Station& lowest) const {
    constexpr double stride_m = 0.01;
    const double height_m = player_.least_height_m();
    const double reach_m = 2 * grid_.raster.cell_m;
    const Vec3 knee = feet_at(lowest) + up * (least_share * height_m);
    const auto width = width_at(way, knee);
    if (width && width->measured < 2 * player_.radius_m) return std::nullopt;
    // Along the way and ever higher, as a bare sheet has no underside.
    for (int i = 0; i * stride_m < height_m; ++i) {
      const auto roof = obstacle(
          {knee + up * (i * stride_m) - way.forward() * reach_m, way.forward(), 2 * reach_m});
      if (!roof) continue;
      const auto floor = obstacle({roof->position - up * (2 * stride_m), -up, height_m + reach_m});
      if (!floor || roof->position.y - floor->position.y > height_m) return std::nullopt;
      const bool is_level = std::abs(way.to.y - way.from.y) < 0.1 && way.length_m() < 2;
      return Blocked{is_level ? Cause::lintel : Cause::headroom, roof->face->part, roof->position,
                     std::floor((roof->position.y - floor->position.y) / stride_m + 0.1) * stride_m,
                     height_m};
    }
    return std::nullopt;
  }

  /// Across the way at a point, if that is less than half as much again as the player.
  [[nodiscard]] std::optional<Blocked> width_at(const Way& way, const Vec3& point) const {
    const double body_m = 2 * player_.radius_m;
    const Vec3 aside = glm::cross(way.forward(), up);
    const auto left = obstacle({point, aside, 1.5 * body_m});
    const auto right = obstacle({point, -aside, 1.5 * body_m});
    if (!left || !right || left->distance_m + right->distance_m > 1.5 * body_m) return std::nullopt;
    const Hit& side = right->face->part->role == Role::prop ? *right : *left;
    return Blocked{Cause::narrow, side.face->part, side.position,
                   left->distance_m + right->distance_m, body_m};
  }

  /// Two sides that are too near each other, at the knee, the hip or the shoulder.
  [[nodiscard]] std::optional<Blocked> narrows(const Way& way) const {
    constexpr double stride_m = 0.02;
    std::optional<Blocked> least;
    for (int i = 0; i * stride_m < way.length_m(); ++i) {
      for (const double share : {0.05, 0.3, 0.7}) {
        const Vec3 point = glm::mix(way.from, way.to, i * stride_m / way.length_m()) +
                           up * std::lerp(player_.step_m, player_.least_height_m(), share);
        const auto here = width_at(way, point);
        if (here && (!least || here->measured < least->measured)) least = here;
      }
    }
    // A doorway in a bare sheet has no sides for a ray to meet, so rays go along the way instead.
    if (!least) least = between_edges(way);
    if (least && least->measured < least_share * least->limit) return std::nullopt;
    // A straight way may be wider than the narrowest bend in it.
    if (least && least->measured > 0.95 * least->limit) least->measured = 0;
    return least;
  }

  [[nodiscard]] std::optional<Blocked> between_edges(const Way& way) const {
    constexpr double stride_m = 0.01;
    const double body_m = 2 * player_.radius_m;
    std::optional<Hit> side;
    double width_m = 0;
    for (const double sign : {1.0, -1.0}) {
      side.reset();
      for (int i = 0; !side && width_m < 1.5 * body_m; ++i, width_m += side ? 0 : stride_m)
        side = obstacle(way.ray(player_.least_height_m() / 2, sign * (i + 0.5) * stride_m));
    }
    if (!side) return std::nullopt;
    return Blocked{Cause::narrow, side->face->part, side->position, width_m, body_m};
  }

  const Survey& survey_;
  const VoxelGrid& grid_;
  const Player& player_;
  bool has_collision_;
};

}  // namespace

std::string Blocked::text() const {
  const std::string size = length_text(measured);
  switch (cause) {
    case Cause::furniture:
      return part->name + " blocks the way";
    case Cause::lintel:
      return fmt::format("the lintel {} leaves only {} of headroom", part->name, size);
    case Cause::headroom:
      return fmt::format("the headroom under {} is only {}", part->name, size);
    case Cause::narrow:
      return measured > 0 ? fmt::format("the way past {} is only {} wide", part->name, size)
                          : part->name + " leaves too little room to pass";
    case Cause::ramp:
      return fmt::format("the ramp {} is {:.3g} degrees, and the limit {:.3g}", part->name,
                         measured, limit);
    case Cause::step:
      return fmt::format("the step up at {} is {} high", part->name, size);
    default:
      return fmt::format("the gap to {} needs a leap of {:.2g} m, and the player {}", part->name,
                         measured,
                         limit > 0 ? fmt::format("makes {:.2g} m", limit) : "cannot jump");
  }
}

std::optional<Blocked> find_blocked(const Survey& survey, uint32_t region,
                                    const std::vector<bool>& reached,
                                    const std::function<bool(const Blocked&)>& wanted) {
  constexpr size_t most_ways = 600;
  const auto verges = survey.moves().verges_of(region);
  const Scout scout(survey, reached);
  auto ways = parallel_gather<Way>(verges.size(), [&](size_t i, std::vector<Way>& out) {
    if (verges[i].way == Verge::any_way) return;
    for (const int turn : {0, 1, -1, 2, -2, 3}) {
      scout.follow_the_ground(verges[i], verges[i].outwards(turn * pi / 12), out);
      scout.keep_level(verges[i], verges[i].outwards(turn * pi / 12), out);
    }
  });
  std::ranges::stable_sort(ways, {},
                           [](const Way& way) { return std::round(way.length_m() * 1e3); });
  const Judge judge(survey);
  // Each sort has its own share, as those to the ground beside a platform are all shorter than any
  // across a gap.
  std::array<size_t, 3> tried{};
  for (const Way& way : ways) {
    if (++tried[way.stations.empty() ? (way.is_clear ? 1 : 2) : 0] > most_ways) continue;
    auto blocked = judge.cause(way);
    if (!blocked) continue;
    std::tie(blocked->from, blocked->to, blocked->from_region) =
        std::tuple(way.from, way.to, way.from_region);
    if (!wanted || wanted(*blocked)) return blocked;
  }
  return std::nullopt;
}

}  // namespace snag
