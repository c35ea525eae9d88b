#include "harness/sight/hole.hpp"

#include <numeric>

#include "harness/core/groups.hpp"

namespace snag {
namespace {

struct Rectangle {
  double width_m;
  double length_m;
  Vec3 along;
};

double extent_m(const std::vector<Triangle>& triangles, const Vec3& axis) {
  double low = infinity;
  double high = -infinity;
  for (const Triangle& triangle : triangles) {
    for (const Vec3& corner : triangle.corners) {
      low = std::min(low, glm::dot(corner, axis));
      high = std::max(high, glm::dot(corner, axis));
    }
  }
  return high - low;
}

double distance_m(const Ray& ray, const Triangle& triangle) {
  const double far_m = std::min(
      ray.length, glm::distance(ray.origin, triangle[0]) + glm::length(triangle.bounds().size()));
  const Vec3 normal = triangle.area_vector();
  const double crossing_m =
      glm::dot(triangle[0] - ray.origin, normal) / glm::dot(ray.direction, normal);
  if (crossing_m >= 0 && crossing_m <= far_m) {
    const Vec3 weights = triangle.weights(ray.at(crossing_m));
    if (std::min({weights.x, weights.y, weights.z}) >= 0) return 0;
  }
  double least_m = infinity;
  for (int i = 0; i < 3; ++i) {
    const auto [on_ray, on_edge] =
        closest_between(ray.origin, ray.at(far_m), triangle[i], triangle[i + 1]);
    least_m = std::min(least_m, glm::distance(on_ray, on_edge));
  }
  return least_m;
}

/// A ray, made ready to rule out quickly most of what it does not come near.
class Beam {
 public:
  explicit Beam(const Ray& ray) : ray_(ray), per_m_(1.0 / ray.direction) {}

  [[nodiscard]] bool meets(const Box& box) const {
    double enters_m = 0;
    double leaves_m = ray_.length;
    for (int axis = 0; axis < 3; ++axis) {
      const double one_m = (box.min[axis] - ray_.origin[axis]) * per_m_[axis];
      const double other_m = (box.max[axis] - ray_.origin[axis]) * per_m_[axis];
      enters_m = std::max(enters_m, std::min(one_m, other_m));
      leaves_m = std::min(leaves_m, std::max(one_m, other_m));
    }
    return enters_m <= leaves_m;
  }

  [[nodiscard]] bool comes_within(const Triangle& triangle, double reach_m) const {
    // Seen along the ray, it is outside the line of some edge by more than the reach.
    const double facing = glm::dot(triangle.area_vector(), ray_.direction);
    for (int i = 0; i < 3; ++i) {
      const Vec3 across = glm::cross(triangle[i + 1] - triangle[i], ray_.direction);
      const double off = glm::dot(ray_.origin - triangle[i], across);
      if (off * facing > 0 && off * off > reach_m * reach_m * glm::dot(across, across) &&
          std::abs(facing) > 1e-12)
        return false;
    }
    return distance_m(ray_, triangle) <= reach_m;
  }

 private:
  Ray ray_;
  Vec3 per_m_;
};

bool come_within(const Hole& a, const Hole& b, double reach_m) {
  for (const Triangle& one : a.span) {
    const Box near = one.bounds().grown(reach_m);
    for (const Triangle& other : b.span) {
      if (!near.overlaps(other.bounds())) continue;
      const auto [on_one, on_other] = closest_between(one, other);
      if (glm::distance(on_one, on_other) <= reach_m) return true;
    }
  }
  return false;
}

/// Whether all of `small` is within `reach_m` of `large`.
bool lies_in(const Hole& small, const Hole& large, double reach_m) {
  return std::ranges::all_of(small.span, [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle.corners,
                               [&](const Vec3& corner) { return large.is_near(corner, reach_m); });
  });
}

/// Whether `hole` is one lost triangle, with faces of its own between it and `other`.
bool only_touches(const Hole& hole, const Hole& other, double reach_m) {
  return hole.certain && hole.span.size() == 1 && !other.is_near(hole.position, reach_m) &&
         !hole.is_near(other.position, reach_m);
}

/// The two faces of a wall that one hole goes through are at most this far apart.
constexpr double thickest_wall_m = 0.8;

/// Whether one crack is where another comes out, on the far face of its wall.
bool is_behind(const Hole& crack, const Hole& other) {
  const Triangle& run = other.span[0];
  const Vec3 through = glm::normalize(run[2] - run[1]);
  const double apart_m = glm::dot(crack.position - other.position, through);
  const auto is_in_line = [&](const Vec3& end) {
    const Vec3 moved = end - through * apart_m;
    return glm::distance(closest_on_segment(run[0], run[1], moved), moved) < other.reach_m;
  };
  return crack.torn && other.torn && std::abs(apart_m) < thickest_wall_m &&
         is_in_line(crack.span[0][0]) && is_in_line(crack.span[0][1]);
}

/// Beams and posts that stand against a long crack show it in pieces.
bool are_along_one_edge(const Hole& a, const Hole& b) {
  if (a.lip == nullptr || a.lip != b.lip || std::abs(a.width_m - b.width_m) > 0.2 * a.width_m)
    return false;
  const Ray line = ray_between(a.span[0][0], a.span[0][1]);
  return glm::length(without(b.position - line.origin, line.direction)) < a.reach_m;
}

bool are_one(const Hole& a, const Hole& b) {
  using enum Hole::Kind;
  if (a.kind == crack && b.kind == crack)
    return come_within(a, b, a.reach_m + b.reach_m) || is_behind(a, b) || is_behind(b, a);
  if (a.kind == crack || b.kind == crack) return false;
  if ((a.kind == flipped) != (b.kind == flipped)) return false;
  // A face that is lost beside a doorway is not that doorway.
  const bool may_run_on = a.certain == b.certain ? !a.certain : a.kind == b.kind;
  const double reach_m = a.reach_m + b.reach_m;
  if (may_run_on && come_within(a, b, reach_m) && !only_touches(a, b, reach_m) &&
      !only_touches(b, a, reach_m))
    return true;
  const Vec3 normal = a.span[0].normal();
  const double apart_m = std::abs(glm::dot(b.position - a.position, normal));
  return std::abs(glm::dot(normal, b.span[0].normal())) > 0.99 && apart_m < thickest_wall_m &&
         (lies_in(a, b, 1.05 * apart_m + 0.02) || lies_in(b, a, 1.05 * apart_m + 0.02));
}

/// A crack that lies all within a hole is of that hole; one that only ends there is its own fault.
/// A speck of a hole on a crack is of that crack.
bool is_part_of(const Hole& small, const Hole& large) {
  using enum Hole::Kind;

  if (small.kind == crack && small.certain && large.kind == gap)
    return false;  // A tear in its frame.
  if (small.kind == crack)
    return large.length_m > widest_crack_m &&
           lies_in(small, large, 2 * small.reach_m + (small.certain ? 0 : large.reach_m));
  return small.length_m <= widest_crack_m &&
         come_within(small, large, small.reach_m + large.reach_m);
}

/// A crack of several pieces is as wide as most of its length, and as long as it reaches.
void measure_crack(Hole& whole, std::vector<const Hole*> pieces) {
  std::ranges::stable_sort(pieces, {}, &Hole::width_m);
  double left_m = 0;
  for (const Hole* piece : pieces) left_m += piece->length_m / 2;
  whole.width_m = (*std::ranges::find_if(pieces, [&](const Hole* piece) {
                    return (left_m -= piece->length_m) <= 0;
                  }))->width_m;
  double longest_m = 0;
  for (const Hole* piece : pieces) {
    const Ray line = ray_between(piece->span[0][0], piece->span[0][1]);
    whole.length_m = std::max(whole.length_m, extent_m(whole.span, line.direction));
    // Its place is the middle of its longest straight run.
    double low_m = 0;
    double high_m = line.length;
    for (const Hole* other : pieces) {
      const std::array ends{other->span[0][0] - line.origin, other->span[0][1] - line.origin};
      const auto is_in_line = [&](const Vec3& end) {
        return glm::length(without(end, line.direction)) < 2 * piece->reach_m;
      };
      if (!std::ranges::all_of(ends, is_in_line)) continue;
      for (const Vec3& end : ends) {
        low_m = std::min(low_m, glm::dot(end, line.direction));
        high_m = std::max(high_m, glm::dot(end, line.direction));
      }
    }
    // Between runs that are as long as each other, the place decides, and not the rounding.
    const Vec3 middle = line.at((low_m + high_m) / 2);
    const bool is_first = glm::dot(middle - whole.position, Vec3(0.9, 0.4, 0.2)) < 0;
    if (high_m - low_m < (is_first ? 0.98 : 1.02) * longest_m) continue;
    longest_m = std::max(longest_m, high_m - low_m);
    whole.position = middle;
  }
}

Hole join(std::vector<const Hole*> pieces) {
  std::ranges::stable_sort(pieces, std::greater{}, [](const Hole* piece) {
    return std::pair(piece->seen, std::round(piece->width_m * piece->length_m * 1e6));
  });
  Hole whole = *pieces[0];

  for (const Hole* piece : std::span(pieces).subspan(1)) {
    whole.span.insert(whole.span.end(), piece->span.begin(), piece->span.end());
    for (const Part* part : piece->parts) {
      if (std::ranges::count(whole.parts, part) == 0) whole.parts.push_back(part);
    }
    if (!piece->seen) continue;
    if (piece->shows_void && !whole.shows_void) whole.sight_line = piece->sight_line;
    whole.shows_void = whole.shows_void || piece->shows_void;
    whole.rough = whole.rough && piece->rough;

    whole.may_be_meant = whole.may_be_meant && piece->may_be_meant;
  }
  if (pieces.size() == 1) return whole;
  if (whole.kind == Hole::Kind::crack)
    measure_crack(whole, pieces);
  else
    measure_span(whole);
  return whole;
}

}  // namespace

Box Hole::bounds() const {
  Box box;
  for (const Triangle& triangle : span) box.add(triangle.bounds());
  return box;
}

bool Hole::is_near(const Vec3& point, double within_m) const {
  return std::ranges::any_of(span, [&](const Triangle& triangle) {
    return glm::distance(triangle.closest_to(point), point) <= within_m;
  });
}

std::vector<Triangle> span_of(const std::vector<Vec3>& outline) {
  if (outline.size() == 3) return {{{outline[0], outline[1], outline[2]}}};
  const Vec3 middle = std::accumulate(outline.begin(), outline.end(), Vec3(0)) /
                      static_cast<double>(outline.size());
  std::vector<Triangle> span;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Triangle triangle{{outline[i], outline[(i + 1) % outline.size()], middle}};
    if (triangle.has_area()) span.push_back(triangle);
  }
  return span;
}

Hole crack_between(const Vec3& from, const Vec3& to, const Vec3& depth, double width_m) {
  constexpr double margin_m = 0.01;
  return {.kind = Hole::Kind::crack,
          .span = {{{from, to, to + depth}}, {{from, to + depth, from + depth}}},
          .reach_m = width_m + margin_m,
          .position = (from + to) / 2.0,
          .width_m = width_m,
          .length_m = std::max(width_m, glm::distance(from, to))};
}

Vec3 measure_span(Hole& hole) {
  constexpr size_t most_tried = 24;
  std::vector<Triangle> largest = hole.span;
  std::ranges::stable_sort(largest, std::greater{},
                           [](const Triangle& triangle) { return triangle.area(); });
  largest.resize(std::min(largest.size(), most_tried));
  // The normal is that of the plane in which most of it lies, counting both ways round.
  const auto area_along = [&](const Vec3& normal) {
    double sum = 0;
    for (const Triangle& triangle : hole.span)
      sum += std::abs(glm::dot(triangle.area_vector(), normal));
    return sum;
  };
  const Vec3 normal = std::ranges::max(largest, {}, [&](const Triangle& t) {
                        return area_along(t.normal());
                      }).normal();
  // Every side of a triangle gives a rectangle of the same area, so the shortest way round decides.
  Rectangle best{infinity, infinity, up};
  for (const Triangle& triangle : largest) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 side = without(triangle[i + 1] - triangle[i], normal);
      if (glm::length(side) < 1e-6) continue;
      const double along_m = extent_m(hole.span, glm::normalize(side));
      const double across_m = extent_m(hole.span, glm::normalize(glm::cross(normal, side)));
      if (along_m + across_m < best.width_m + best.length_m)
        best = {std::min(along_m, across_m), std::max(along_m, across_m),
                glm::normalize(along_m > across_m ? side : glm::cross(normal, side))};
    }
  }
  hole.width_m = best.width_m;
  hole.length_m = best.length_m;
  Vec3 sum{0};
  double area_m2 = 0;
  for (const Triangle& triangle : hole.span) {
    sum += triangle.centre() * triangle.area();
    area_m2 += triangle.area();
  }
  hole.position = sum / area_m2;
  // The middle of a curved wall is in the air. The odd offset chooses between the sides of a block.
  if (hole.kind == Hole::Kind::flipped) {
    const Vec3 middle = hole.position + Vec3(7e-4, 3e-4, 1e-4);
    hole.position = std::ranges::min(hole.span, {}, [&](const Triangle& triangle) {
                      return glm::distance(triangle.closest_to(middle), middle);
                    }).closest_to(hole.position);
  }
  return best.along;
}

void KnownHoles::add(Hole hole) {
  bounds_.push_back(hole.bounds().grown(hole.reach_m));
  holes_.push_back(std::move(hole));
}

void KnownHoles::add(std::vector<Hole> holes) {
  for (Hole& hole : holes) add(std::move(hole));
}

bool KnownHoles::let_through(const Ray& ray, const Hole* but) const {
  const Beam beam(ray);
  for (size_t i = 0; i < holes_.size(); ++i) {
    const Hole& hole = holes_[i];
    const auto is_passed = [&](const Triangle& triangle) {
      return beam.comes_within(triangle, hole.reach_m);
    };
    if (beam.meets(bounds_[i]) && &hole != but && hole.seen &&
        std::ranges::any_of(hole.span, is_passed))
      return true;
  }
  return false;
}

bool KnownHoles::is_first_on(Ray line, const Hole& hole) const {
  // Stopping short leaves out the pieces that are of that same hole.
  line.length = std::max(0.0, line.length - 4 * hole.reach_m - 0.05);
  return !let_through(line, &hole);
}

std::vector<Hole> KnownHoles::joined() const {
  Groups groups(holes_.size());
  for (size_t a = 0; a < holes_.size(); ++a) {
    const Box near = bounds_[a].grown(thickest_wall_m);
    for (size_t b = 0; b < a; ++b) {
      if (are_along_one_edge(holes_[a], holes_[b]) ||
          (near.overlaps(bounds_[b]) && groups.root(a) != groups.root(b) &&
           are_one(holes_[a], holes_[b])))
        groups.join(a, b);
    }
  }
  std::vector<Hole> holes;
  for (const Group& group : groups.all()) {
    std::vector<const Hole*> pieces;
    for (const size_t i : group) pieces.push_back(&holes_[i]);
    if (std::ranges::any_of(pieces, &Hole::seen)) holes.push_back(join(pieces));
  }
  return parallel_gather<Hole>(holes.size(), [&](size_t i, std::vector<Hole>& out) {
    const Box near = holes[i].bounds().grown(holes[i].reach_m);
    const auto holds_it = [&](const Hole& other) {
      return (other.kind == Hole::Kind::crack) != (holes[i].kind == Hole::Kind::crack) &&
             near.overlaps(other.bounds().grown(other.reach_m)) && is_part_of(holes[i], other);
    };
    if (std::ranges::none_of(holes, holds_it)) out.push_back(holes[i]);
  });
}

}  // namespace snag
