#include "harness/walk/moves.hpp"

#include <map>

#include "harness/core/parallel.hpp"

namespace snag {
namespace {

using Kind = Feature::Kind;

/// A feature that a player sets off by touching it.
struct Trigger {
  uint32_t node;
  Kind kind;
  Box box;

  [[nodiscard]] bool is_in_line_with(const Launch& launch, double slack_m) const {
    const Vec2 off = on_ground(box.centre() - launch.from);
    const Vec2 half = on_ground(box.size()) / 2.0 + slack_m;
    const Vec2 aside = facing_of(launch.way);
    return std::abs(glm::dot(off, aside)) <= glm::dot(half, glm::abs(aside)) &&
           glm::dot(off, launch.way) >= -glm::dot(half, glm::abs(launch.way));
  }
  /// Nobody gets past it.
  [[nodiscard]] bool catches() const { return kind == Kind::kill || kind == Kind::teleporter; }
};

/// The best move that has been found to each node, from one small part of one node.
class Findings {
 public:
  [[nodiscard]] bool would_gain(const Move& move) const {
    constexpr double worth_m = 0.3;
    if (move.to == move.from) return false;
    const auto known = best_.find(move.to);
    if (known == best_.end()) return true;
    return move.sure != known->second.sure ? move.sure
                                           : move.cost_m() < known->second.cost_m() - worth_m;
  }
  void offer(const Move& move) {
    if (would_gain(move)) best_.insert_or_assign(move.to, move);
  }
  void give_to(std::vector<Move>& out) const {
    for (const auto& [to, move] : best_) out.push_back(move);
  }

 private:
  std::map<uint32_t, Move> best_;
};

class Explorer {
 public:
  Explorer(const Level& level, const Walkable& walkable, const std::vector<bool>& barred,
           std::shared_ptr<const std::vector<Verge>> verges)
      : level_(level), walkable_(walkable), barred_(barred), flights_(walkable, level.player) {
    moves_.first_feature = walkable.regions.size();
    moves_.the_void = moves_.first_feature + level.features.size();
    moves_.verges = std::move(verges);
    for (uint32_t i = 0; i < level.features.size(); ++i) {
      const Feature& feature = level.features[i];
      const Kind kind = feature.kind;
      if (kind == Kind::goal || kind == Kind::kill || kind == Kind::teleporter ||
          kind == Kind::pad || (kind == Kind::other && !feature.bounds.empty()))
        triggers_.push_back({moves_.first_feature + i, kind, touching_box(feature)});
    }
  }

  Moves explore(const std::vector<uint32_t>& starts) {
    const auto touches = parallel_gather<Move>(
        triggers_.size(), [&](size_t i, auto& out) { add_touches(triggers_[i], out); });
    std::vector<bool> seen(moves_.nodes());
    std::vector<uint32_t> wave;
    const auto come_to = [&](uint32_t node) {
      if (!seen[node] && node != moves_.the_void) wave.push_back(node);
      seen[node] = true;
    };
    std::ranges::for_each(starts, come_to);
    std::multimap<uint32_t, const Move*> touches_from;
    for (const Move& touch : touches) touches_from.emplace(touch.from, &touch);
    while (!wave.empty()) {
      const size_t first = moves_.all.size();
      // One way to a pickup is enough.
      std::erase_if(triggers_, [&](const Trigger& trigger) {
        return trigger.kind == Kind::goal && seen[trigger.node];
      });
      std::vector<std::span<const Verge>> tiles;
      for (const uint32_t node : std::exchange(wave, {})) {
        if (!moves_.is_region(node)) leave_feature(node);
        for (auto [touch, end] = touches_from.equal_range(node); touch != end; ++touch)
          moves_.all.push_back(*touch->second);
        for (auto verges = moves_.verges_of(node); !verges.empty();
             verges = verges.subspan(tiles.back().size()))
          tiles.emplace_back(verges.begin(),
                             std::ranges::upper_bound(verges, verges[0].tile, {}, &Verge::tile));
      }
      leave_tiles(tiles);
      for (const Move& move : std::span(moves_.all).subspan(first)) come_to(move.to);
    }
    std::ranges::stable_sort(moves_.all, {}, &Move::from);
    return std::move(moves_);
  }

 private:
  /// A move but for where it ends, and the triggers that it may meet.
  struct Attempt {
    Move move;
    std::span<const Trigger> triggers;
  };

  /// Where the feet are when the player touches a feature.
  [[nodiscard]] Box touching_box(const Feature& feature) const {
    constexpr double grasp_m = 0.4;  // A mere point stands for something about this large.
    const Player& player = level_.player;
    Box box = feature.bounds.empty() ? box_around(feature.position, grasp_m) : feature.bounds;
    // A pickup that lies on a trapdoor falls when that opens.
    const Box under{feature.foot() - up * player.height_m, feature.foot()};
    const auto bears_it = [&](const Feature& other) {
      return other.kind == Kind::mover && other.bounds.overlaps(under);
    };
    if (const auto cell = walkable_.grid.raster.index(on_ground(feature.position));
        cell && feature.kind == Kind::goal && std::ranges::any_of(level_.features, bears_it)) {
      const int layer = round_to_int(walkable_.grid.layer_of(feature.position.y));
      if (const auto air = walkable_.solids.air_round(*cell, layer, layer))
        box.min.y = walkable_.grid.y_of(air->floor);
    }
    const double reach_m = feature.kind == Kind::kill ? 0 : player.radius_m;
    box.min -= Vec3(reach_m, player.height_m, reach_m);
    box.max += Vec3(reach_m, 0.05, reach_m);
    return box;
  }

  /// From each region in which a player touches it, standing or with a jump on the spot.
  void add_touches(const Trigger& trigger, std::vector<Move>& out) const {
    std::map<uint32_t, Move> by_region;
    Box box = trigger.box;
    if (trigger.kind != Kind::kill) box.min.y -= level_.player.jump_m;
    const double low = walkable_.grid.layer_of(trigger.box.min.y);
    walkable_.for_each_in(box, [&](uint32_t tread, size_t cell) {
      const uint32_t region = walkable_.region_of[tread];
      if (walkable_.treads.all[tread].ceiling - walkable_.grid.height < low) return;
      const Move move{
          Move::Kind::touch,   region, trigger.node, true, {walkable_.stand(tread, cell).position},
          trigger.box.centre()};
      const auto [known, is_new] = by_region.try_emplace(region, move);
      if (move.cost_m() < known->second.cost_m()) known->second = move;
    });
    for (const auto& [region, move] : by_region) out.push_back(move);
  }

  /// Whether there is a voxel to spare all round a body that falls into the void.
  [[nodiscard]] bool is_a_wide_drop(const Aloft& aloft) const {
    const VoxelGrid& grid = walkable_.grid;
    for (int way = 0; way < 4; ++way) {
      size_t cell = aloft.cell;
      for (int n = 0; n <= grid.radius; ++n) cell = grid.beside(cell, way);
      if (!walkable_.solids.air_round(cell, 0, floor_to_int(aloft.feet))) return false;
    }
    return true;
  }

  /// Offers each move that ends with a drop from `aloft`. Returns whether the flight can go on.
  template <typename Offer>
  bool drop_from(const Attempt& attempt, const Aloft& aloft, const Offer& offer) const {
    constexpr double comfortable = 0.9;  // Of the longest leap.
    const VoxelGrid& grid = walkable_.grid;
    const auto end_at = [&](uint32_t node, double y, bool sure) {
      Move move = attempt.move;
      move.to = node;
      move.landing = at_height(grid.raster.centre(aloft.cell), y);
      const double rise_m = std::max(y - move.launch.from.y, -4 * level_.player.height_m);
      move.sure = move.sure && sure &&
                  aloft.along_m <=
                      comfortable * flights_.range_m(move.launch, rise_m) + level_.player.radius_m;
      offer(move);
    };
    // Most of most flights is over the floor that they left.
    const Treads& treads = walkable_.treads;
    const uint32_t first = treads.first[aloft.cell];
    if (attempt.triggers.empty() && treads.first[aloft.cell + 1] == first + 1 &&
        walkable_.region_of[first] == attempt.move.from && aloft.lowest != Air::bottomless)
      return true;
    double caught_y = -infinity;
    bool is_watched = false;
    const double feet_y = grid.y_of(aloft.feet);
    for (const Trigger& trigger : attempt.triggers) {
      const Box& box = trigger.box;
      const double y = std::min(feet_y, box.max.y);
      if (y < grid.y_of(aloft.lowest - 1) ||
          !box.contains(at_height(grid.raster.centre(aloft.cell), y)))
        continue;
      end_at(trigger.node, y, true);
      if (trigger.catches() && trigger.node != attempt.move.from) caught_y = std::max(caught_y, y);
      is_watched = is_watched || (trigger.kind == Kind::other && y < grid.low_y + 1);
    }
    bool lands = false;
    for (uint32_t i = first; i < treads.first[aloft.cell + 1]; ++i) {
      const Tread& tread = treads.all[i];
      const uint32_t region = walkable_.region_of[i];
      if (!flights_.can_land(aloft, tread) || barred_[region]) continue;
      lands = true;
      const double y = grid.y_of(std::min<double>(aloft.feet, tread.top));
      if (region != attempt.move.from && (y >= caught_y || tread.deadly))
        end_at(region, y, tread.to_wall > 2 * grid.radius && !tread.deadly && !tread.doubtful);
    }
    // An area under the level, of whatever name, is there to catch those who fall.
    if (!lands && aloft.lowest == Air::bottomless && caught_y == -infinity && !is_watched)
      end_at(moves_.the_void,
             std::min(feet_y, attempt.move.launch.from.y) - (aloft.is_off_the_raster ? 0 : 1),
             aloft.is_off_the_raster || is_a_wide_drop(aloft));
    return caught_y < feet_y || attempt.move.kind == Move::Kind::teleport ||
           walkable_.regions[std::min(attempt.move.from, moves_.first_feature - 1)].deadly;
  }

  /// Returns the first node that it can end at, or that which it began at.
  uint32_t fly(const Attempt& attempt, Findings& findings) const {
    uint32_t first = attempt.move.from;
    const auto offer = [&](const Move& move) {
      const bool ends_it = moves_.is_region(move.to) || move.to == moves_.the_void;
      if (first == attempt.move.from && ends_it) first = move.to;
      findings.offer(move);
    };
    flights_.fly(attempt.move.launch, Flights::Girth::body,
                 [&](const Aloft& aloft) { return drop_from(attempt, aloft, offer); });
    return first;
  }

  /// Most flights find nothing new, which a thread tells sooner than a body.
  void fly_if_promising(const Attempt& attempt, Findings& findings) const {
    bool promising = false;
    const auto weigh = [&](const Move& move) {
      promising = promising || findings.would_gain(move);
    };
    flights_.fly(attempt.move.launch, Flights::Girth::thread, [&](const Aloft& aloft) {
      return drop_from(attempt, aloft, weigh) && !promising;
    });
    if (promising) fly(attempt, findings);
  }

  void leave_verge(const Verge& verge, std::span<const Trigger> triggers, Findings& findings,
                   std::vector<Brink>& brinks) const {
    const Player& player = level_.player;
    const Tread& tread = walkable_.treads.all[verge.tread];
    const bool is_open = verge.way == Verge::any_way;
    Attempt attempt{{Move::Kind::drop,
                     verge.region,
                     verge.region,
                     !tread.deadly && !tread.doubtful,
                     {walkable_.stand(verge.tread, verge.cell).position, verge.outwards()}},
                    triggers};
    Launch& launch = attempt.move.launch;
    if (!is_open) brinks.push_back({launch, verge.region, fly(attempt, findings)});
    if (!player.jumps() && !tread.is_lofted()) return;
    attempt.move.kind = player.jumps() ? Move::Kind::jump : Move::Kind::drop;
    launch.rise_m = player.jump_m;
    if (is_open) launch.from.y = walkable_.grid.y_of(tread.top);
    std::vector<Trigger> in_line;
    const int turns = is_open ? 8 : 5;
    for (int turn = 0; turn < turns; ++turn) {
      const int aside = turn % 2 == 0 ? turn / 2 : -(turn + 1) / 2;  // Straight on first.
      launch.way = verge.outwards(aside * pi / (is_open ? 4 : 8));
      in_line.clear();
      std::ranges::copy_if(triggers, std::back_inserter(in_line), [&](const Trigger& trigger) {
        return trigger.is_in_line_with(launch, walkable_.grid.raster.cell_m);
      });
      attempt.triggers = in_line;
      fly_if_promising(attempt, findings);
    }
  }

  /// Of moves that are as good as each other the first is kept, so it is not one off a corner.
  [[nodiscard]] std::vector<Verge> from_the_middle(std::span<const Verge> tile) const {
    const Raster& raster = walkable_.grid.raster;
    Vec2 middle{0};
    for (const Verge& verge : tile)
      middle += raster.centre(verge.cell) / static_cast<double>(tile.size());
    std::vector<Verge> verges(tile.begin(), tile.end());
    std::ranges::stable_sort(verges, {}, [&](const Verge& verge) {
      return round_to_int(glm::distance(raster.centre(verge.cell), middle) / raster.cell_m);
    });
    return verges;
  }

  void leave_tiles(const std::vector<std::span<const Verge>>& tiles) {
    std::vector<std::vector<Brink>> brinks(tiles.size());
    const double reach_m = 6 + 4 * level_.player.leap_m;
    const auto found = parallel_gather<Move>(tiles.size(), [&](size_t i, std::vector<Move>& out) {
      const Vec2 place = walkable_.grid.raster.centre(tiles[i][0].cell);
      const Box round{at_height(place - reach_m, -infinity), at_height(place + reach_m, infinity)};
      std::vector<Trigger> near;
      for (const Trigger& trigger : triggers_) {
        if (trigger.box.overlaps(round)) near.push_back(trigger);
      }
      Findings findings;
      for (const Verge& verge : from_the_middle(tiles[i]))
        leave_verge(verge, near, findings, brinks[i]);
      findings.give_to(out);
    });
    moves_.all.insert(moves_.all.end(), found.begin(), found.end());
    for (const auto& some : brinks)
      moves_.brinks.insert(moves_.brinks.end(), some.begin(), some.end());
  }

  void fly_all_round(Move move, Findings& findings) const {
    constexpr int headings = 32;
    for (int h = 0; h < headings; ++h) {
      move.launch.way = heading(2 * pi * h / headings);
      fly({move, triggers_}, findings);
    }
  }

  /// One that names no destination may lead to any, or to any other teleporter.
  void teleport(uint32_t node, const Feature& feature, Findings& findings) const {
    const Player& player = level_.player;
    for (const Feature& other : level_.features) {
      const bool is_an_end = other.kind == Kind::destination || other.kind == Kind::teleporter;
      if (&other == &feature ||
          (feature.target.empty() ? !is_an_end : other.name != feature.target))
        continue;
      Vec3 point = other.foot();
      Move move{Move::Kind::teleport, node, node, !feature.target.empty(), {point}};
      if (const auto tread = walkable_.nearest(on_ground(point), 2 * player.radius_m,
                                               point.y - player.height_m, point.y + player.step_m);
          tread && !barred_[walkable_.region_of[*tread]]) {
        move.to = walkable_.region_of[*tread];
        move.landing = walkable_.stand(*tread).position;
        findings.offer(move);
      } else {
        fly_all_round(move, findings);
      }
    }
  }

  void throw_off(uint32_t node, const Feature& pad, Findings& findings) const {
    const Box box = pad.bounds.empty() ? box_around(pad.position, 0.1) : pad.bounds;
    for (const double y : {box.min.y + 0.1, box.centre().y, box.max.y}) {
      Move move{
          Move::Kind::thrown,
          node,
          node,
          false,
          {.from = at_height(on_ground(box.centre()), y), .rise_m = box.max.y - y + pad.thrown.y}};
      fly_all_round(move, findings);
      const double across_m = glm::length(on_ground(pad.thrown));
      if (across_m == 0) continue;
      const Vec2 way = on_ground(pad.thrown) / across_m;
      move.launch.pace = across_m / flights_.range_m({.rise_m = pad.thrown.y}, pad.thrown.y);
      for (const double aside : {0.0, -0.1, 0.1, -0.2, 0.2}) {
        move.launch.way = glm::normalize(way + facing_of(way) * aside);
        fly({move, triggers_}, findings);
      }
    }
  }

  void leave_feature(uint32_t node) {
    const Feature& feature = level_.features[node - moves_.first_feature];
    Findings findings;
    if (feature.kind == Kind::teleporter) teleport(node, feature, findings);
    if (feature.kind == Kind::pad) throw_off(node, feature, findings);
    findings.give_to(moves_.all);
  }

  const Level& level_;
  const Walkable& walkable_;
  const std::vector<bool>& barred_;
  Flights flights_;
  std::vector<Trigger> triggers_;
  Moves moves_;
};

}  // namespace

std::span<const Move> Moves::from(uint32_t node) const {
  return {std::ranges::lower_bound(all, node, {}, &Move::from),
          std::ranges::upper_bound(all, node, {}, &Move::from)};
}

std::span<const Verge> Moves::verges_of(uint32_t region) const {
  return {std::ranges::lower_bound(*verges, region, {}, &Verge::region),
          std::ranges::upper_bound(*verges, region, {}, &Verge::region)};
}

std::vector<bool> Moves::flood(const std::vector<uint32_t>& starts,
                               const std::function<bool(const Move&)>& allowed) const {
  std::vector<bool> reached(nodes());
  for (std::vector pending = starts; !pending.empty();) {
    const uint32_t node = pending.back();
    pending.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    for (const Move& move : from(node)) {
      if (!reached[move.to] && (!allowed || allowed(move))) pending.push_back(move.to);
    }
  }
  return reached;
}

Moves find_moves(const Level& level, const Walkable& walkable, const std::vector<uint32_t>& starts,
                 const std::vector<bool>& barred) {
  auto verges =
      std::make_shared<const std::vector<Verge>>(find_verges(walkable, level.player, barred));
  return Explorer(level, walkable, barred, std::move(verges)).explore(starts);
}

std::vector<bool> find_beyond(const Level& level, const Walkable& walkable, const Moves& moves,
                              uint32_t region, const std::vector<bool>& reached) {
  return Explorer(level, walkable, reached, moves.verges).explore({region}).flood({region});
}

}  // namespace snag
