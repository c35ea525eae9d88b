#include "harness/importers/quake/partition.hpp"

#include <set>
#include <utility>

namespace snag::quake {
namespace {

/// qbsp closes a narrower gap.
constexpr double hair = 0.2;
/// Across any film.
constexpr double stride = 2.5 * hair;
/// Enough for the budget to bound memory too.
constexpr size_t steps_in_a_contact = 50;

Vec3 centre_of(const Winding& winding) {
  Vec3 sum{0};
  for (const Vec3& point : winding) sum += point;
  return sum / static_cast<double>(winding.size());
}

Plane across(int axis, double offset) {
  Plane plane{.offset = offset};
  plane.normal[axis] = 1;
  return plane;
}

/// Halves the points along their longest axis, off any grid that a facet might lie on. None if that
/// would leave them all on one side.
std::optional<Plane> halving(std::vector<Vec3> points) {
  const Box box = bounds_of(points);
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return box.size()[a] < box.size()[b]; });
  const auto middle = points.begin() + std::ssize(points) / 2;
  std::ranges::nth_element(points, middle, {}, [&](const Vec3& point) { return point[axis]; });
  const double offset = std::floor((*middle)[axis]) + 0.371937;
  if (offset < box.min[axis] + hair || offset > box.max[axis] - hair) return std::nullopt;
  return across(axis, offset);
}

}  // namespace

Partition::Partition(const std::vector<const Facet*>& facets, Budget& budget) : budget_(budget) {
  std::vector<Piece> pieces;
  for (const Facet* facet : facets) {
    pieces.push_back({facet->plane, facet->whole});
    bounds_.add(bounds_of(facet->whole));
  }
  if (pieces.empty()) return;
  bounds_ = bounds_.grown(16.618);
  root_ = build(std::move(pieces), 0);
  for (int axis = 0; axis < 3; ++axis) {
    for (const Plane& wall : {across(axis, bounds_.max[axis]), -across(axis, bounds_.min[axis])}) {
      nodes_.push_back({wall, 0, root_});
      root_ = nodes_.size() - 1;
    }
  }
  std::vector<Plane> walls;
  std::vector<Contact> contacts;
  add_contacts(root_, walls, contacts);
  measure_cells(contacts);
  for (const Contact& contact : contacts) add_portals(contact);
}

size_t Partition::build(std::vector<Piece> pieces, int depth) {
  constexpr size_t few = 48;
  constexpr int deepest_halving = 20;
  constexpr int deepest = 3000;
  if (pieces.empty()) {
    nodes_.push_back({.cell = middles_.size()});
    middles_.emplace_back(0);
    return nodes_.size() - 1;
  }
  budget_.spend(depth < deepest ? steps_in_a_contact + pieces.size() : Budget::most_steps);
  std::optional<Plane> half;
  if (pieces.size() > few && depth < deepest_halving) {
    std::vector<Vec3> centres;
    centres.reserve(pieces.size());
    for (const Piece& piece : pieces) centres.push_back(centre_of(piece.winding));
    half = halving(std::move(centres));
  }
  const auto area = [](const Piece& piece) { return area_of(piece.winding); };
  const Plane plane = half ? *half : std::ranges::max_element(pieces, {}, area)->plane;
  std::vector<Piece> front;
  std::vector<Piece> back;
  for (Piece& piece : std::exchange(pieces, {})) {
    if (piece.plane == plane || piece.plane == -plane) continue;
    if (Winding share = behind(piece.winding, -plane); !share.empty())
      front.push_back({piece.plane, std::move(share)});
    if (Winding share = behind(std::move(piece.winding), plane); !share.empty())
      back.push_back({piece.plane, std::move(share)});
  }
  const Node node{plane, build(std::move(front), depth + 1), build(std::move(back), depth + 1)};
  nodes_.push_back(node);
  return nodes_.size() - 1;
}

template <typename Visit>
void Partition::sift(size_t node, Winding winding, const Plane& plane, const Visit& visit) const {
  while (!winding.empty() && nodes_[node].plane) {
    const auto& [cut, front, back, cell] = nodes_[node];
    const auto is_before = [&own = *cut](const Vec3& point) { return own.height_of(point) >= 0; };
    if (plane == *cut || (plane != -*cut && std::ranges::all_of(winding, is_before))) {
      node = front;
      continue;
    }
    if (plane != -*cut && std::ranges::any_of(winding, is_before)) {
      sift(front, behind(winding, -*cut), plane, visit);
      winding = behind(std::move(winding), *cut);
    }
    node = back;
  }
  if (!winding.empty()) visit(nodes_[node].cell, winding);
}

/// `walls` are the planes that the node's own space lies behind.
void Partition::add_contacts(size_t node, std::vector<Plane>& walls,
                             std::vector<Contact>& contacts) {
  const Node& own = nodes_[node];
  if (!own.plane) return;
  const Plane plane = *own.plane;
  budget_.spend(walls.size());
  Winding whole = square_on(plane, bounds_.centre(), glm::length(bounds_.size()));
  for (const Plane& wall : walls) whole = behind(std::move(whole), wall);
  sift(own.front, std::move(whole), plane, [&](size_t front, const Winding& before) {
    sift(own.back, before, plane, [&](size_t back, const Winding& portal) {
      budget_.spend(steps_in_a_contact);
      contacts.push_back({{front, back}, {plane, portal}});
    });
  });
  walls.push_back(-plane);
  add_contacts(own.front, walls, contacts);
  walls.back() = plane;
  add_contacts(own.back, walls, contacts);
  walls.pop_back();
}

void Partition::measure_cells(const std::vector<Contact>& contacts) {
  std::vector<double> areas(middles_.size(), 1e-30);
  for (const auto& [cells, piece] : contacts) {
    const double area = area_of(piece.winding);
    for (const size_t cell : {cells.front, cells.back}) {
      middles_[cell] += centre_of(piece.winding) * area;
      areas[cell] += area;
    }
  }
  for (size_t i = 0; i < middles_.size(); ++i) middles_[i] /= areas[i];
  middles_[outside] = bounds_.max + 1.0;
  is_film_.resize(middles_.size());
  for (const auto& [cells, piece] : contacts) {
    for (const size_t cell : {cells.front, cells.back}) {
      if (std::abs(piece.plane.height_of(middles_[cell])) < hair / 2) is_film_[cell] = true;
    }
  }
}

void Partition::add_portals(const Contact& contact) {
  const size_t front = contact.cells.front;
  const size_t back = contact.cells.back;
  const auto& [plane, winding] = contact.piece;
  if (width_of(winding) <= hair || (is_film_[front] && is_film_[back])) return;
  if (!is_film_[front] && !is_film_[back]) return portals_.push_back(contact.cells);
  const Plane onward = is_film_[front] ? plane : -plane;
  for (const auto& [cell, share] : cells_past_film(winding, onward)) {
    // A film may be the tip of a notch, which is open only straight ahead of its middle.
    constexpr int samples = 8;
    std::set<size_t> between;
    for (const Vec3& corner : share) {
      const Vec3 point = glm::mix(centre_of(share), corner, 0.5);
      for (int i = 1; i < samples; ++i)
        between.insert(cell_at(point - onward.normal * (stride * i / samples)));
    }
    portals_.push_back({is_film_[front] ? back : front, cell, {between.begin(), between.end()}});
  }
}

std::vector<std::pair<size_t, Winding>> Partition::cells_past_film(Winding winding,
                                                                   Plane plane) const {
  for (Vec3& point : winding) point += plane.normal * stride;
  plane.offset += stride;
  std::vector<std::pair<size_t, Winding>> cells;
  // Its very edge may have been carried past a corner.
  sift(root_, std::move(winding), plane, [&](size_t cell, const Winding& share) {
    if (!is_film_[cell] && width_of(share) > 2 * stride) cells.emplace_back(cell, share);
  });
  return cells;
}

size_t Partition::cell_at(const Vec3& point) const {
  const Node* node = &nodes_[root_];
  while (node->plane) node = &nodes_[node->plane->height_of(point) > 0 ? node->front : node->back];
  return node->cell;
}

std::vector<size_t> Partition::cells_before(const Winding& winding, const Plane& plane) const {
  std::vector<size_t> cells;
  sift(root_, winding, plane, [&](size_t cell, const Winding& share) {
    if (width_of(share) <= hair) return;
    if (!is_film_[cell]) return cells.push_back(cell);
    for (const auto& past : cells_past_film(share, plane)) cells.push_back(past.first);
  });
  if (cells.empty()) cells.push_back(cell_at(centre_of(winding) + plane.normal * stride));
  return cells;
}

}  // namespace snag::quake
