#include "harness/plan/random_plan.hpp"

#include <fmt/format.h>

#include "harness/core/random.hpp"
#include "harness/geometry/furniture.hpp"
#include "harness/plan/grid.hpp"
#include "harness/plan/theme.hpp"

namespace snag {
namespace {

// Each room lies round the middle of its own plot. Corridors run from middle to middle.
constexpr int plot = 10;
constexpr int middle = 4;
constexpr std::array floors_y{0.0, -1.0, -1.5, -0.25, 0.3, -0.6};

class Planner {
 public:
  Planner(uint64_t seed, int across, int down)
      : random_(seed),
        rows_(static_cast<size_t>(down) * plot,
              std::string(static_cast<size_t>(across) * plot, '#')) {
    for (int row = 0; row < down; ++row) {
      for (int column = 0; column < across; ++column) {
        const Cell centre{column * plot + middle, row * plot + middle};
        dig_room(centre);
        const bool west = column > 0 && (row == 0 || random_.chance(0.5));
        if (west) dig_corridor(centre, 3);
        if (row > 0 && (!west || random_.chance(0.3))) dig_corridor(centre, 0);
      }
    }
  }

  std::string text() {
    std::string plan = "format = 1\n";
    plan += fmt::format("theme = \"{}\"\n", random_.pick(theme_names()));
    plan += fmt::format("square = {}\n", random_.pick(std::array{2.0, 2.0, 2.2, 2.5, 3.0}));
    plan += fmt::format("steps = \"{}\"\n", random_.chance(0.7) ? "smooth" : "sharp");
    plan += fmt::format("stair_edging = \"{}\"\n", random_.chance(0.7) ? "slope" : "steps");
    plan += fmt::format("curved_corners = {}\n", random_.chance(0.6));
    const size_t first_floor = floor_index(at({middle, middle}));
    at({middle, middle}) = 'E';
    plan += fmt::format("map = \"\"\"\n{}\n\"\"\"\n\n[legend]\n", fmt::join(rows_, "\n"));
    plan += fmt::format("E = {{ floor = {} }}\n", floors_y[first_floor]);
    plan += "v = { kind = \"ramp\" }\ns = { kind = \"stair\" }\n\"+\" = { kind = \"door\" }\n";
    plan +=
        "V = { kind = \"ramp\", runs = \"north-south\" }\nS = { kind = \"stair\", runs = "
        "\"north-south\" }\n";
    for (size_t i = 0; i < floors_y.size(); ++i) {
      plan += fmt::format("{} = {{ floor = {} }}\n", symbol(i, false), floors_y[i]);
      plan += fmt::format("{} = {{ floor = {}, round = true }}\n", symbol(i, true), floors_y[i]);
    }
    return plan + props_;
  }

 private:
  static char symbol(size_t floor, bool round) {
    return static_cast<char>((round ? 'a' : '0') + floor);
  }
  static size_t floor_index(char symbol) { return symbol - (symbol >= 'a' ? 'a' : '0'); }
  char& at(Cell cell) { return rows_[cell.row][cell.column]; }
  size_t any_floor() { return random_.whole(0, floors_y.size() - 1); }

  void fill(Cell first, Cell last, char symbol) {
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) at({column, row}) = symbol;
    }
  }

  void dig_room(Cell centre) {
    const size_t floor = any_floor();
    const bool round = random_.chance(0.4);
    const Cell first{centre.column - random_.whole(1, 2), centre.row - random_.whole(1, 2)};
    const Cell last{centre.column + random_.whole(1, 3), centre.row + random_.whole(1, 3)};
    fill(first, last, symbol(floor, round));
    if (random_.chance(0.3)) at({last.column, first.row}) = symbol(floor, !round);
    // A platform or a pit in the south-east, with a way on to it from the north.
    if (last.row - centre.row == 3 && last.column - centre.column >= 2) {
      fill({centre.column + 1, centre.row + 2}, last, symbol(any_floor(), round));
      at({random_.whole(centre.column + 1, last.column), centre.row + random_.whole(1, 2)}) =
          random_.chance(0.5) ? 'V' : 'S';
    }
    if (first.column == centre.column - 2 && last.row - centre.row >= 2 && random_.chance(0.4)) {
      at({centre.column - 1, centre.row + 1}) = '#';  // A pillar, with a bend round it.
      if (last.row - centre.row == 3)
        fill({first.column, last.row}, {centre.column - 1, last.row}, '#');
    }
    if (first.column == centre.column - 2 && first.row == centre.row - 2 && random_.chance(0.8)) {
      props_ += fmt::format("\n[[prop]]\nkind = \"{}\"\n", random_.pick(furniture_names));
      props_ += fmt::format("at = [{}, {}]\nagainst = \"{}\"\n", first.column, first.row,
                            random_.chance(0.5) ? "north" : "west");
    }
  }

  /// Digs from a room's middle to the room beyond `side`.
  void dig_corridor(Cell centre, int side) {
    std::vector<Cell> rock;
    Cell cell = centre;
    for (int i = 0; i < plot; ++i) {
      cell = cell.beyond(side);
      if (at(cell) == '#') rock.push_back(cell);
    }
    const size_t near_floor = floor_index(at(centre));
    const size_t far_floor = floor_index(at(cell));
    const bool needs_run = std::abs(floors_y[near_floor] - floors_y[far_floor]) > 0.31;
    const char run = random_.chance(0.5) ? 'v' : 's';
    const auto run_end = static_cast<size_t>(random_.whole(2, 4));
    for (size_t i = 0; i < rock.size(); ++i) {
      at(rock[i]) = symbol(i == 0 ? near_floor : far_floor, false);
      if (needs_run && i > 0 && i < run_end) at(rock[i]) = run;
    }
    if (random_.chance(0.4)) at(rock[0]) = '+';
  }

  Random random_;
  std::vector<std::string> rows_;
  std::string props_;
};

}  // namespace

std::string random_plan(uint64_t seed, int across, int down) {
  return Planner(seed, across, down).text();
}

}  // namespace snag
