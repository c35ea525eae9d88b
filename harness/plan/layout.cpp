#include "harness/plan/layout.hpp"

#include <fmt/format.h>

#include <queue>

#include "harness/core/groups.hpp"

namespace snag {
namespace {

constexpr double same_m = 1e-6;
constexpr size_t most_squares = 100000;

/// A straight line of like ramp or stair squares, and what lies off each end.
struct Run {
  int axis;
  const Square* first;
  const Square* last;
  const Square* before;
  const Square* after;

  [[nodiscard]] bool joins_floors() const {
    return before != nullptr && after != nullptr && !before->is_run() && !after->is_run();
  }
  [[nodiscard]] double rise_m() const { return after->floor.from_y - before->floor.from_y; }
  [[nodiscard]] double length_m() const { return last->rect.max[axis] - first->rect.min[axis]; }
};

Run run_through(const Layout& layout, const Square& square, int axis) {
  const auto end = [&](int side) {
    const Square* last = &square;
    const Square* next = layout.at(last->cell.beyond(side));
    for (; next != nullptr && next->entry == square.entry;
         next = layout.at(last->cell.beyond(side)))
      last = next;
    return std::pair{last, next};
  };
  const auto [first, before] = end(opposite_side(forward_side(axis)));
  const auto [last, after] = end(forward_side(axis));
  return {axis, first, last, before, after};
}

[[noreturn]] void fail_open_end(const Run& run, const char* noun) {
  const bool at_start = run.before == nullptr || run.before->is_run();
  const Square* found = at_start ? run.before : run.after;
  const int side = at_start ? opposite_side(forward_side(run.axis)) : forward_side(run.axis);
  throw InputError(
      (at_start ? run.first : run.last)->source,
      fmt::format("expected floor at both ends of this {}, but there is {} to its {}", noun,
                  found == nullptr ? "rock" : "another ramp or stair", side_names[side]));
}

/// A run lies the way that joins two floors; of two such ways, the one that climbs, then the
/// longer.
Run choose_run(const Layout& layout, const Square& square) {
  const char* noun = square.is(SquareKind::ramp) ? "ramp" : "stair";
  const auto merit = [&](const Run& run) {
    const int ends = (run.before != nullptr ? 1 : 0) + (run.after != nullptr ? 1 : 0);
    return std::tuple(square.entry->axis == run.axis, run.joins_floors(),
                      run.joins_floors() && run.rise_m() != 0, ends,
                      std::round(run.length_m() / same_m));
  };
  const Run across = run_through(layout, square, 0);
  const Run along = run_through(layout, square, 1);
  const Run& best = merit(across) > merit(along) ? across : along;
  if (!best.joins_floors()) fail_open_end(best, noun);
  if (merit(across) == merit(along) && best.rise_m() != 0)
    throw InputError(square.source,
                     fmt::format("this {} could run either way; expected runs = \"north-south\" or "
                                 "\"east-west\" in its legend entry",
                                 noun));
  return best;
}

bool leaves_by_end(const Square& square, int side) {
  return square.is_run() && side % 2 != square.axis;
}

/// Whether `square` is where a corridor, one square wide, turns.
bool is_bend(const Layout& layout, const Square& square) {
  const auto open = [&](Cell cell) { return layout.at(cell) != nullptr; };
  for (int side = 0; side < 4; ++side) {
    const Cell cell = square.cell;
    if (open(cell.beyond(side)) && open(cell.beyond(previous_side(side))) &&
        !open(cell.past_corner(side)) && !open(cell.beyond(next_side(side))) &&
        !open(cell.beyond(opposite_side(side))))
      return true;
  }
  return false;
}

}  // namespace

bool Square::under_ledge() const {
  return std::ranges::any_of(corner_ledge_y, [](const auto& top) { return top.has_value(); });
}

double Square::foot_y() const { return std::min(floor.line_y(rect.min), floor.line_y(rect.max)); }

double Square::wedge_m(const Vec2& point) const {
  double lift_m = 0;
  for (int side = 0; side < 4; ++side) {
    const double in_m = glm::dot(point - rect.corner(side), in_from_side(side));
    lift_m = std::max(lift_m, wedge_rise_m[side] * (1 - in_m / wedge_run_m));
  }
  return lift_m;
}

Layout::Layout(const Plan& plan) : plan_(plan), rows_(static_cast<int>(plan.map.size())) {
  read_squares();
  for (Square& square : squares_) {
    if (square.is(SquareKind::door)) settle_door(square);
  }
  for (Square& square : squares_) {
    if (square.is_run()) settle_run(square);
  }
  settle_ceilings();
  for (Square& square : squares_) settle_edges(square);
  const auto from_entrance = distances();
  for (Square& square : squares_) {
    if (square.is(SquareKind::door)) hang_door(square, from_entrance);
  }
}

const Square* Layout::at(Cell cell) const {
  if (cell.column < 0 || cell.row < 0 || cell.column >= columns_ || cell.row >= rows_)
    return nullptr;
  const int index = indices_[cell.row * columns_ + cell.column];
  return index < 0 ? nullptr : &squares_[index];
}

Cell Layout::cell_of(const Vec2& point) const {
  return {floor_to_int(point.x / plan_.square_m), floor_to_int(point.y / plan_.square_m)};
}

void Layout::read_squares() {
  for (const MapRow& row : plan_.map)
    columns_ = std::max(columns_, static_cast<int>(row.symbols.size()));
  indices_.assign(static_cast<size_t>(columns_) * rows_, -1);
  bool has_entrance = false;
  for (int row = 0; row < rows_; ++row) {
    Source source = plan_.map[row].source;
    int column = 0;
    for (const std::string& symbol : plan_.map[row].symbols) {
      if (symbol == "\t")
        throw InputError(source, "a tab has no width in a map; expected spaces or '#'");
      const auto entry = plan_.legend.find(symbol);
      if (entry == plan_.legend.end())
        throw InputError(source,
                         fmt::format("unknown character '{}'; expected '#', a space, '.', 'E' "
                                     "or a character that [legend] defines",
                                     symbol));
      if (entry->second.kind == SquareKind::entrance) {
        if (std::exchange(has_entrance, true))
          throw InputError(source, "expected one entrance, but this is a second");
        entrance_ = squares_.size();
      }
      if (entry->second.kind != SquareKind::rock) {
        indices_[row * columns_ + column] = static_cast<int>(squares_.size());
        const Vec2 corner(column, row);
        squares_.push_back({.cell = {column, row},
                            .source = source,
                            .entry = &entry->second,
                            .rect = {corner * plan_.square_m, (corner + 1.0) * plan_.square_m},
                            .floor = level_at(entry->second.floor_y.value_or(0))});
      }
      ++column;
      ++source.column;
    }
  }
  if (squares_.size() > most_squares)
    throw InputError(plan_.map_source, "expected at most 100,000 squares of floor");
  if (squares_.empty() && rows_ > 0)
    throw InputError(plan_.map_source, "expected at least one square of floor");
}

void Layout::settle_door(Square& square) {
  constexpr double least_square_m = 1.5;
  if (plan_.square_m < least_square_m)
    throw InputError(square.source, "expected square = 1.5 or more, for a door to fit");
  const auto room = [&](int side) {
    const Square* other = at(square.cell.beyond(side));
    return other != nullptr && !other->is(SquareKind::door) ? other : nullptr;
  };
  const bool north_south = room(0) != nullptr || room(2) != nullptr;
  if (north_south == (room(1) != nullptr || room(3) != nullptr))
    throw InputError(square.source,
                     "expected rock or another door on two opposite sides of this "
                     "door, and floor in front of it");
  square.axis = north_south ? 1 : 0;
  if (square.entry->floor_y) return;
  std::optional<double> lowest_y;
  for (int side = 0; side < 4; ++side) {
    if (const Square* other = room(side); other != nullptr && !other->is_run())
      lowest_y = std::min(lowest_y.value_or(infinity), other->floor.from_y);
  }
  square.floor = level_at(lowest_y.value_or(0));
}

void Layout::settle_run(Square& square) {
  constexpr double highest_riser_m = 0.18;
  constexpr double longest_tread_m = 0.6;
  const Run run = choose_run(*this, square);
  square.axis = run.axis;
  square.floor = {.axis = run.axis,
                  .from_m = run.first->rect.min[run.axis],
                  .to_m = run.last->rect.max[run.axis],
                  .from_y = run.before->floor.from_y,
                  .to_y = run.after->floor.from_y};
  if (square.is(SquareKind::stair) && run.rise_m() != 0)
    square.floor.steps = ceil_to_int(
        std::max(std::abs(run.rise_m()) / highest_riser_m, run.length_m() / longest_tread_m));
  if (run.first != &square &&
      at(square.cell.beyond(opposite_side(forward_side(run.axis))))->floor != square.floor)
    throw InputError(square.source,
                     "this square and the one before it run different ways; expected "
                     "a straight run, or a legend character for each");
  if (run.last != &square && choose_run(*this, *run.last).axis != run.axis)
    throw InputError(run.last->source,
                     "this square turns a corner; expected floor between two runs");
}

// Squares that are open to each other share a ceiling above their highest floor. A ramp or stair
// between walls parts them, and its own ceiling follows its slope.
void Layout::settle_ceilings() {
  Groups spaces(squares_.size());
  for (const Square& square : squares_) {
    for (const int side : {1, 2}) {
      const Square* other = at(square.cell.beyond(side));
      if (other != nullptr && (other->floor == square.floor ||
                               (!leaves_by_end(square, side) && !leaves_by_end(*other, side))))
        spaces.join(index_of(square), index_of(*other));
    }
  }
  for (const Group& space : spaces.all()) {
    double highest_y = -infinity;
    bool one_floor = true;
    for (const size_t i : space) {
      highest_y = std::max({highest_y, squares_[i].floor.from_y, squares_[i].floor.to_y});
      one_floor = one_floor && squares_[i].floor == squares_[space[0]].floor;
    }
    for (const size_t i : space) {
      Square& square = squares_[i];
      square.ceiling = one_floor || square.entry->height_m ? square.floor : level_at(highest_y);
      square.ceiling.steps = 0;
      square.ceiling.from_y += square.entry->height_m.value_or(plan_.height_m);
      square.ceiling.to_y += square.entry->height_m.value_or(plan_.height_m);
    }
  }
}

void Layout::settle_edges(Square& square) {
  constexpr double least_opening_m = 0.5;
  const auto ledge_over = [](const Square* other, double low_y) {
    const bool ledge = other != nullptr && !other->is_run() &&
                       other->floor.from_y - low_y > highest_step_m + same_m;
    return ledge ? std::optional(other->floor.from_y + kerb_height_m) : std::nullopt;
  };
  for (int side = 0; side < 4; ++side) {
    const Square* other = at(square.cell.beyond(side));
    if (other == nullptr) continue;
    const Vec2 a = square.rect.corner(side);
    const Vec2 b = square.rect.corner(side + 1);
    if (std::min(square.ceiling.line_y(a) - other->floor.line_y(a),
                 square.ceiling.line_y(b) - other->floor.line_y(b)) < least_opening_m)
      throw InputError(
          square.source,
          fmt::format("expected this square's ceiling at least 0.5 m above the floor to "
                      "its {}; give it a greater 'height'",
                      side_names[side]));
    square.side_ledge_y[side] =
        ledge_over(other, std::min(square.floor.line_y(a), square.floor.line_y(b)));
    if (plan_.smooth_steps && !square.side_ledge_y[side] && !square.is_run() && !other->is_run())
      square.wedge_rise_m[side] = std::max(0.0, other->floor.from_y - square.floor.from_y);
  }
  for (int corner = 0; corner < 4; ++corner) {
    square.corner_ledge_y[corner] =
        std::max({square.side_ledge_y[corner], square.side_ledge_y[previous_side(corner)],
                  ledge_over(at(square.cell.past_corner(corner)),
                             square.floor.line_y(square.rect.corner(corner)))});
  }
  square.round = square.entry->round || (plan_.curved_corners && !square.is_run() &&
                                         !square.is(SquareKind::door) && is_bend(*this, square));
}

std::vector<double> Layout::distances() const {
  std::vector<double> result(squares_.size(), infinity);
  std::priority_queue<std::pair<double, size_t>> open;
  if (!squares_.empty()) open.emplace(0, entrance_);
  while (!open.empty()) {
    const auto [minus_distance, index] = open.top();
    open.pop();
    if (std::isfinite(result[index])) continue;
    result[index] = -minus_distance;
    const Square& square = squares_[index];
    const auto way_on = [&](int side) {
      return square.side_ledge_y[side] ? nullptr : at(square.cell.beyond(side));
    };
    for (int side = 0; side < 4; ++side) {
      if (way_on(side) == nullptr) continue;
      open.emplace(minus_distance - 1, index_of(*way_on(side)));
      const Square* diagonal = at(square.cell.past_corner(side));
      if (diagonal != nullptr && way_on(previous_side(side)) != nullptr &&
          !square.corner_ledge_y[side])
        open.emplace(minus_distance - std::numbers::sqrt2, index_of(*diagonal));
    }
  }
  return result;
}

void Layout::hang_door(Square& square, const std::vector<double>& distances) {
  constexpr double jamb_to_far_edge_of_sign_m = 0.48;
  const auto distance = [&](int side) {
    const Square* other = at(square.cell.beyond(side));
    return other == nullptr ? std::pair(infinity, 1) : std::pair(distances[index_of(*other)], 0);
  };
  const int ahead = forward_side(square.axis);
  square.outside = distance(ahead) < distance(opposite_side(ahead)) ? ahead : opposite_side(ahead);
  // On a visitor's right, unless a second leaf is on the left: then the handles meet.
  const int left = next_side(square.outside);
  square.latch = at(square.cell.beyond(left)) != nullptr ? left : opposite_side(left);
  const double spare_m = (plan_.square_m - door_width_m(plan_.square_m)) / 2 - wall_inset_m;
  const double wanted_m = jamb_to_far_edge_of_sign_m - spare_m;
  const bool faces_a_room = at(square.cell.beyond(square.outside).beyond(square.latch)) != nullptr;
  if (!square.entry->name.empty() && faces_a_room &&
      at(square.cell.beyond(square.latch)) == nullptr && wanted_m > 0 && wanted_m < spare_m - 0.13)
    square.door_shift_m = wanted_m;
}

}  // namespace snag
