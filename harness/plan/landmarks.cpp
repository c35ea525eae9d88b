#include <fmt/format.h>

#include <set>

#include "harness/core/text.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

/// Landmarks by sort, so that a tour shows one of each before a second of any.
using Sorts = std::array<std::vector<Landmark>, 8>;
enum Sort : size_t { ramp, stair, ledge, room, door, descent, prop, bend };

void add_run(const Site& site, const Square& square, Sorts& sorts) {
  const Slope& slope = square.floor;
  const auto end = [&](bool top, double beyond_m) {
    const bool is_far = top == (slope.to_y > slope.from_y);
    Vec2 point = square.rect.centre();
    point[slope.axis] = is_far ? slope.to_m + beyond_m : slope.from_m - beyond_m;
    return at_height(point, is_far ? slope.to_y : slope.from_y);
  };
  const bool is_ramp = square.is(SquareKind::ramp);
  const std::string name =
      !square.entry->name.empty()
          ? square.entry->name
          : fmt::format("{} at {}", is_ramp ? "Ramp" : "Stair", square.cell.text());
  const Vec3 middle = (end(false, 0) + end(true, 0)) / 2.0;
  sorts[is_ramp ? ramp : stair].push_back(
      {fmt::format("{}, rising {}", name, length_text(std::abs(slope.to_y - slope.from_y))),
       middle + up * 0.6, end(false, 1.4 * site.plan.square_m)});
  sorts[descent].push_back({name + ", from the top", middle + up * 0.4, end(true, 0.5)});
}

void add_ledge(const Square& square, int side, double top_y, Sorts& sorts) {
  const Vec2 middle =
      (square.rect.corner(side) + square.rect.corner(side + 1)) / 2.0 + in_from_side(side) * 0.4;
  sorts[ledge].push_back(
      {fmt::format("Ledge at {}, {} high", square.cell.text(),
                   length_text(top_y - kerb_height_m - square.floor.from_y)),
       at_height(middle, top_y - 0.3),
       at_height(middle + in_from_side(side) * 5.0 + along_side(side) * 2.5, square.floor.from_y)});
}

void add_room(const Square& square, const Rect& extent, Sorts& sorts) {
  const double y = square.floor.from_y;
  const std::string name =
      !square.entry->name.empty() ? square.entry->name : "Round room at " + square.cell.text();
  sorts[room].push_back(
      {name, at_height(glm::mix(extent.min, extent.max, 0.3), y + 1), at_height(extent.max, y)});
}

void add_door(const Site& site, const Square& square, Sorts& sorts) {
  const Vec2 centre = square.rect.centre();
  Vec2 out = -in_from_side(forward_side(square.axis));
  if (glm::dot(out, site.layout.entrance().rect.centre() - centre) < 0) out = -out;
  sorts[door].push_back(
      {square.entry->name.empty() ? "Door at " + square.cell.text() : "Door: " + square.entry->name,
       at_height(centre + out * 0.3, square.floor.from_y + 1.2),
       at_height(centre + out * 3.5, square.floor.from_y)});
}

}  // namespace

std::vector<Landmark> find_landmarks(const Site& site) {
  Sorts sorts;
  std::map<const LegendEntry*, Rect> extents;
  for (const Square& square : site.layout.squares()) {
    Rect& extent = extents.try_emplace(square.entry, square.rect).first->second;
    extent = {glm::min(extent.min, square.rect.min), glm::max(extent.max, square.rect.max)};
  }
  for (const Square& square : site.layout.squares()) {
    const auto continues = [&](int side) {
      const Square* other = site.layout.at(square.cell.beyond(side));
      return other != nullptr && other->entry == square.entry;
    };
    const bool is_first = !continues(0) && !continues(3);
    if (square.is_run()) {
      if (is_first) add_run(site, square, sorts);
      continue;
    }
    if (square.is(SquareKind::door) && is_first) add_door(site, square, sorts);
    if (!square.is(SquareKind::door) && (square.entry->round || !square.entry->name.empty()) &&
        extents.contains(square.entry))
      add_room(square, extents.extract(square.entry).mapped(), sorts);
    for (int side = 0; side < 4; ++side) {
      if (square.side_ledge_y[side] && !continues(side % 2 == 0 ? 3 : 0))
        add_ledge(square, side, *square.side_ledge_y[side], sorts);
    }
    if (square.round && !square.entry->round) {
      const Vec3 middle = at_height(square.rect.centre(), square.floor.from_y);
      sorts[bend].push_back({"Curved corner at " + square.cell.text(), middle + up, middle});
    }
  }
  for (const Part& part : site.level.parts) {
    if (part.role != Role::prop) continue;
    const Box box = part.mesh.bounds();
    const Vec3 middle = at_height(on_ground(box.centre()), box.min.y);
    sorts[prop].push_back({"Furniture: " + part.name, box.centre(), middle});
  }
  std::vector<Landmark> landmarks;
  for (size_t round = 0; round < 4; ++round) {
    for (const auto& sort : sorts) {
      if (round < sort.size()) landmarks.push_back(sort[round]);
    }
  }
  return landmarks;
}

}  // namespace snag
