#include "harness/sight/openings.hpp"

#include <map>

#include "harness/sight/spanning.hpp"
#include "harness/sight/witness.hpp"

namespace snag {
namespace {

constexpr double widest_hole_m = 100;

/// The parts of `faces`, the commonest first.
std::vector<const Part*> parts_of(const std::vector<const Face*>& faces) {
  std::map<const Part*, int> counts;
  for (const Face* face : faces) ++counts[face->part];
  std::vector<const Part*> parts;
  parts.reserve(counts.size());
  for (const auto& [part, count] : counts) parts.push_back(part);
  std::ranges::stable_sort(parts, std::greater{}, [&](const Part* part) { return counts[part]; });
  return parts;
}

std::optional<Opening> opening_of(const std::vector<Vec3>& corners, const Vec3& normal,
                                  std::vector<const Face*> sides) {
  constexpr double margin_m = 0.005;
  if (corners.size() < 3) return std::nullopt;
  Opening opening{.hole = {.span = span_of(corners), .reach_m = margin_m, .parts = parts_of(sides)},
                  .normal = normal,
                  .triangle = corners.size() == 3,
                  .corners = corners.size()};
  opening.sides = std::move(sides);
  if (opening.hole.span.empty() || !opening.hole.span[0].has_area()) return std::nullopt;
  Hole& hole = opening.hole;
  const Vec3 along = measure_span(hole);
  if (hole.width_m > widest_crack_m || hole.length_m < 3 * hole.width_m) return opening;
  const auto [first, last] =
      std::ranges::minmax(corners, {}, [&](const Vec3& corner) { return glm::dot(corner, along); });
  const auto level_with = [&](const Vec3& end) {
    return hole.position + along * glm::dot(end - hole.position, along);
  };
  hole = crack_between(level_with(first), level_with(last), -normal * 0.002, hole.width_m);
  hole.parts = parts_of(opening.sides);
  opening.across = glm::cross(normal, along);
  opening.triangle = false;
  return opening;
}

/// Whether anything but the front of a face shows through `point`, looking against `normal`.
bool leads_anywhere(const Survey& survey, const Vec3& point, const Vec3& normal, const Vec3& along,
                    double before_m) {
  return std::ranges::any_of(std::array{0.0, 1.0, -1.0, 3.0, -3.0}, [&](double slant) {
    const Vec3 way = glm::normalize(along * slant - normal);
    return view_along(survey, {point - way * before_m, way}) != View::front;
  });
}

/// An edge, and a plane through it in which to look for its other side.
struct Lip {
  const Face* face;
  Vec3 from;
  Vec3 to;
  Vec3 normal;
  Vec3 out;  ///< In the plane, away from the edge.
  bool torn;
};

/// The search along one lip.
class LipSearch {
 public:
  LipSearch(const Survey& survey, const Feeler& feeler, const Lip& lip)
      : survey_(survey),
        feeler_(feeler),
        lip_(lip),
        edge_(ray_between(lip.from, lip.to)),
        clear_m_(feeler.clearance_m()) {}

  void run(Shapes shapes, std::vector<Opening>& out) const {
    // What lies against an edge may cover only some of it, so a long one is tried in several
    // places.
    constexpr double every_m = 1.5;
    const int count = std::clamp(ceil_to_int(edge_.length / every_m), 1, 16);
    double done_m = 0;
    for (int i = 0; i < count; ++i) {
      const double along_m = (i + 0.463) * edge_.length / count;
      const auto far = along_m < done_m ? std::nullopt : other_side(along_m);
      if (!far) continue;
      const Vec3 middle = edge_.at(along_m) + lip_.out * (far->distance_m / 2);
      const bool is_narrow = far->distance_m <= widest_crack_m;
      if (!is_narrow && shapes != Shapes::all && !may_be_a_triangle(middle, *far)) continue;
      if (!leads_through(middle)) continue;
      auto opening = is_narrow ? crack_at(middle, *far, along_m) : hole_at(middle);
      if (!opening) continue;
      for (const Triangle& triangle : opening->hole.span) {
        for (const Vec3& corner : triangle.corners)
          done_m = std::max(done_m, glm::dot(corner - edge_.origin, edge_.direction));
      }
      opening->hole.torn = lip_.torn;
      out.push_back(std::move(*opening));
    }
  }

 private:
  /// None where the edge is free, and none where it rests on something.
  [[nodiscard]] std::optional<Stop> other_side(double along_m) const {
    const Vec3 point = edge_.at(along_m);
    const double start_m = 3 * clear_m_;
    const Vec3 front = lip_.face->triangle().normal() * clear_m_;
    if (survey_.sight().first_hit({point + front - lip_.out * start_m, lip_.out, 2 * start_m},
                                  [&](const Face& face) { return &face != lip_.face; }))
      return std::nullopt;
    auto stop = feeler_.feel({point + lip_.out * start_m, lip_.out, widest_hole_m}, lip_.normal);
    if (!stop || survey_.sight().first_hit({point + lip_.out * start_m + lip_.normal * start_m,
                                            -lip_.normal, start_m * 1.5}))
      return std::nullopt;
    stop->distance_m += start_m;
    return stop;
  }

  [[nodiscard]] bool leads_through(const Vec3& middle) const {
    const double before_m = 2 * clear_m_;
    return leads_anywhere(survey_, middle, lip_.normal, edge_.direction, before_m) ||
           (lip_.face->two_sided && lip_.torn &&
            leads_anywhere(survey_, middle, -lip_.normal, edge_.direction, before_m));
  }

  /// No side of a triangle is parallel to another, and of the two that do not lie along this edge,
  /// the one that is across from it is also to its left or its right.
  [[nodiscard]] bool may_be_a_triangle(const Vec3& middle, const Stop& far) const {
    constexpr double parallel_cosine = 0.99999;
    const double slant = glm::dot(far.normal, edge_.direction);
    if (std::abs(glm::dot(far.normal, lip_.out)) > parallel_cosine) return false;
    const auto side = feeler_.feel(
        {middle, edge_.direction * (slant < 0 ? 1.0 : -1.0), widest_hole_m}, lip_.normal);
    return side && glm::dot(side->normal, far.normal) > 0.999;
  }

  [[nodiscard]] std::optional<Opening> hole_at(const Vec3& middle) const {
    return opening_round(feeler_, middle, lip_.normal, edge_.direction);
  }

  /// The far side is an open edge too, and carries on the same surface or is within a finger or
  /// two.
  [[nodiscard]] bool were_joined(const Stop& far) const {
    constexpr double fingers_m = 0.05;
    if (!far.on_a_rim && !feeler_.is_on_a_rim(far.position, far.distance_m / 2)) return false;
    return far.distance_m < fingers_m ||
           (far.face->material == lip_.face->material &&
            glm::dot(far.face->triangle().normal(), lip_.face->triangle().normal()) > 0.999);
  }

  /// Between bevelled blocks a crack is narrower further in.
  [[nodiscard]] double narrowest_m(const Vec3& middle, double width_m) const {
    for (const double depth_m : {0.01, 0.03, 0.08, 0.2}) {
      const Vec3 point = middle - lip_.normal * depth_m;
      const auto one = survey_.sight().first_hit({point, lip_.out, width_m});
      const auto other = survey_.sight().first_hit({point, -lip_.out, width_m});
      if (one && other) width_m = std::min(width_m, one->distance_m + other->distance_m);
    }
    return width_m;
  }

  /// The stretch of the edge, round `along_m`, that has another side close by all the way.
  [[nodiscard]] std::optional<Opening> crack_at(const Vec3& middle, const Stop& far,
                                                double along_m) const {
    constexpr double least_parallel = 0.94;  // Twenty degrees; a sharper wedge is a hole's corner.
    if (std::abs(glm::dot(far.normal, lip_.out)) < least_parallel) return std::nullopt;
    const auto is_crack_at = [&](double at_m) {
      const auto side = other_side(at_m);
      return side && side->distance_m <= std::min(1.2 * widest_crack_m, 4 * far.distance_m);
    };
    const auto end_towards = [&](double limit_m) {
      constexpr double stride_m = 0.25;
      const int strides = std::clamp(ceil_to_int(std::abs(limit_m - along_m) / stride_m), 1, 64);
      double inside_m = along_m;
      for (int i = 1; i <= strides; ++i) {
        double outside_m = std::lerp(along_m, limit_m, (i - 1e-3) / strides);
        if (is_crack_at(outside_m)) {
          inside_m = outside_m;
          continue;
        }
        for (int halves = 0; halves < 8; ++halves)
          (is_crack_at((inside_m + outside_m) / 2) ? inside_m : outside_m) =
              (inside_m + outside_m) / 2;
        return inside_m;
      }
      return limit_m;
    };
    const double from_m = end_towards(0);
    const double to_m = end_towards(edge_.length);
    if (to_m - from_m < 0.5 * far.distance_m) return std::nullopt;
    const auto width_at = [&](double at_m) {
      const auto side = other_side(std::lerp(at_m, (from_m + to_m) / 2, 0.02));
      return side && side->distance_m <= 2 * widest_crack_m ? side->distance_m : far.distance_m;
    };
    const double width_m = width_at((from_m + to_m) / 2);
    Opening opening{.hole = crack_between(edge_.at(from_m) + lip_.out * (width_at(from_m) / 2),
                                          edge_.at(to_m) + lip_.out * (width_at(to_m) / 2),
                                          -lip_.normal * 0.002,
                                          lip_.torn ? width_m : narrowest_m(middle, width_m)),
                    .normal = lip_.normal,
                    .sides = {lip_.face, far.face},

                    .across = lip_.out};
    opening.hole.certain = lip_.torn && were_joined(far);
    opening.hole.reach_m += width_m - opening.hole.width_m;
    opening.hole.parts = parts_of(opening.sides);
    return opening;
  }

  const Survey& survey_;
  const Feeler& feeler_;
  Lip lip_;
  Ray edge_;
  double clear_m_;
};

Lip lip_of(const Face& face, const Vec3& from, const Vec3& to, bool torn) {
  const Vec3 normal = face.triangle().normal();
  return {&face, from, to, normal, glm::normalize(glm::cross(to - from, normal)), torn};
}

/// Follows rims end to start, and cuts off a loop wherever the way comes back on itself.
std::vector<std::vector<const Rim*>> loops_of(const std::vector<Rim>& rims) {
  std::multimap<uint32_t, const Rim*> unused;
  for (const Rim& rim : rims) unused.emplace(rim.from_id, &rim);
  std::vector<std::vector<const Rim*>> loops;
  while (!unused.empty()) {
    std::vector<const Rim*> path;
    std::map<uint32_t, size_t> places;
    for (auto next = unused.begin(); next != unused.end();) {
      const Rim* rim = next->second;
      unused.erase(next);
      places.emplace(rim->from_id, path.size());
      path.push_back(rim);
      if (const auto met = places.find(rim->to_id); met != places.end()) {
        const size_t first = met->second;
        loops.emplace_back(path.begin() + static_cast<std::ptrdiff_t>(first), path.end());
        for (const Rim* done : loops.back()) places.erase(done->from_id);
        path.resize(first);
      }
      next = unused.find(rim->to_id);
    }
    if (!path.empty()) loops.push_back(path);  // Copies of a face can leave a way unclosed.
  }
  return loops;
}

/// How much of a span has a face that looks the same way within `near_m` of it.
double filled_share(const Survey& survey, const std::vector<Triangle>& span, const Vec3& normal,
                    double near_m) {
  double filled_m2 = 0;
  for (const Triangle& triangle : span) {
    const auto filler = survey.sight().first_hit(
        {triangle.centre() + normal * near_m, -normal, 2 * near_m},
        [&](const Face& face) { return glm::dot(face.triangle().normal(), normal) > 0.9; });
    filled_m2 += filler ? triangle.area() : 0;
  }
  return filled_m2 / area_of(span);
}

/// The hole that a loop goes round, if it goes round nothing else.
std::optional<Opening> hole_in(const Survey& survey, const std::vector<const Rim*>& loop) {
  if (loop.back()->to_id != loop.front()->from_id) return std::nullopt;
  std::vector<Vec3> corners;
  std::vector<const Face*> sides;
  Vec3 area{0};
  for (const Rim* rim : loop) {
    corners.push_back(rim->from);
    sides.push_back(rim->face);
    area += glm::cross(rim->to - loop[0]->from, rim->from - loop[0]->from);
  }
  if (glm::length(area) < 1e-9) return std::nullopt;
  const Vec3 normal = glm::normalize(area);  // The face that is missing ran the other way round.
  double length_m = 0;
  double inset_m = 0;
  double folded_m = 0;
  double thickness_m = 0;
  for (const Rim* rim : loop) {
    const double own_m = glm::distance(rim->from, rim->to);
    const double cosine = glm::dot(rim->face->triangle().normal(), normal);
    length_m += own_m;
    inset_m += cosine > 0.5 ? own_m : 0;
    folded_m += cosine < -0.9 ? own_m : 0;
    thickness_m = std::max(thickness_m, std::abs(glm::dot(rim->from - loop[0]->from, normal)));
  }
  // The border of a sheet is a loop too, but what would close it is the sheet itself.
  if (folded_m > 0.4 * length_m) return std::nullopt;
  auto opening = opening_of(without_straight_corners(corners), normal, sides);
  // A crack that bends goes round much, and opens little. Its lips measure it.
  const double mean_width_m = glm::length(area) / length_m;
  if (!opening || (opening->hole.length_m > widest_hole_m && !opening->triangle) ||
      thickness_m > 0.5 * opening->hole.width_m + 1e-3 ||
      mean_width_m < 0.2 * opening->hole.width_m)
    return std::nullopt;
  opening->hole.torn = true;
  opening->torn_share = 1;
  opening->inset = inset_m > 0.2 * length_m;
  opening->hole.certain = opening->inset || opening->corners == 3;
  // Round a shrunken face, the loop's span is not all hole.
  const auto span = span_of(without_straight_corners(corners));
  const double near_m = std::min(0.02, opening->hole.width_m / 10) + thickness_m / 2;
  if (filled_share(survey, span, normal, near_m) >= 0.2) return std::nullopt;
  if (opening->hole.kind == Hole::Kind::crack) {
    // Every tenth of a millimetre counts here, so no corner is left out.
    const auto aside = [&](const Vec3& corner) { return glm::dot(corner, opening->across); };
    const auto [left, right] = std::ranges::minmax(corners, {}, aside);
    opening->hole.width_m = aside(right) - aside(left);
    return opening;
  }
  const bool is_flat_enough = area_of(span) < glm::length(area);  // `area` is twice its shadow.
  return is_flat_enough ? opening : std::nullopt;
}

/// The hole that a loop goes round, if no plane comes within a crack's width of most of it.
std::optional<Hole> bent_hole_in(const Survey& survey, const std::vector<const Rim*>& loop) {
  constexpr size_t most_rims = 5000;  // A longer loop is the border of a whole level.
  if (loop.size() > most_rims || loop.back()->to_id != loop.front()->from_id) return std::nullopt;
  std::vector<Vec3> corners;
  std::vector<const Face*> sides;
  for (auto rim = loop.rbegin(); rim != loop.rend(); ++rim) {
    corners.push_back((*rim)->from);
    sides.push_back((*rim)->face);
  }
  Hole hole{.span = least_span(without_straight_corners(corners)),
            .reach_m = 0.02,
            .parts = parts_of(sides),
            .torn = true};
  const double all_m2 = area_of(hole.span);
  // The border of a sheet is a loop too, but what would close it is the sheet itself.
  std::erase_if(hole.span, [&](const Triangle& one) {
    return survey.sight().nearest(one.centre(), 0.01).has_value();
  });
  const double open_m2 = area_of(hole.span);
  if (open_m2 <= 0.8 * all_m2) return std::nullopt;
  std::ranges::stable_sort(hole.span, std::greater{},
                           [](const Triangle& one) { return one.area(); });
  const Triangle& largest = hole.span[0];
  double astray_m2 = 0;
  for (const Triangle& one : hole.span) {
    if (std::abs(glm::dot(one.centre() - largest[0], largest.normal())) > widest_crack_m)
      astray_m2 += one.area();
  }
  if (astray_m2 < 0.1 * open_m2) return std::nullopt;
  double round_m = 0;
  for (const Rim* rim : loop) round_m += glm::distance(rim->from, rim->to);
  if (4 * open_m2 / round_m < widest_crack_m) return std::nullopt;  // It is a crack that bends.
  measure_span(hole);
  return hole;
}

/// The lip of a rim in the plane of the corner that it makes with the next, if they turn towards
/// each other round an opening and that is not the plane of its own face.
std::optional<Lip> corner_lip(const Rim& rim, const Rim& next) {
  Lip lip = lip_of(*rim.face, rim.from, rim.to, true);
  const Vec3 along = glm::normalize(rim.to - rim.from);
  const Vec3 turn = without(glm::normalize(next.to - next.from), along);
  if (glm::length(turn) < 0.05) return std::nullopt;
  const double cosine = glm::dot(glm::normalize(turn), lip.out);
  if (cosine > 0.9999 || cosine < -0.5) return std::nullopt;
  lip.out = glm::normalize(turn);
  lip.normal = glm::cross(lip.out, along);
  return lip;
}

}  // namespace

std::optional<Opening> opening_round(const Feeler& feeler, const Vec3& point, const Vec3& normal,
                                     const Vec3& along) {
  constexpr double most_open_share = 0.42;  // Beside a free edge, half of all ways are open.
  Outline outline = feeler.outline(point, normal, along);
  if (outline.open_share > most_open_share) return std::nullopt;
  auto opening = opening_of(outline.corners, normal, std::move(outline.sides));
  if (!opening) return std::nullopt;
  opening->closed = outline.open_share < 0.01;
  opening->triangle = opening->triangle && opening->closed;
  double round_m = 0;
  for (size_t i = 0; i < outline.corners.size(); ++i) {
    const Vec3& from = outline.corners[i];
    const Vec3& to = outline.corners[(i + 1) % outline.corners.size()];
    round_m += glm::distance(from, to);
    if (feeler.is_on_a_rim(glm::mix(from, to, 0.3)) && feeler.is_on_a_rim(glm::mix(from, to, 0.7)))
      opening->torn_share += glm::distance(from, to);
  }
  opening->torn_share /= round_m;
  // One slice through rough stone is narrower in places than the way through is.
  if (opening->corners > most_plain_corners) opening->hole.reach_m = widest_crack_m;
  return opening;
}

std::vector<Opening> without_repeats(std::vector<Opening> openings) {
  const auto key = [](const Opening& opening) {
    const Hole& hole = opening.hole;
    const glm::ivec3 place(glm::floor(hole.position * 100.0 + 0.37));
    return std::array{place.x, place.y, place.z, round_to_int(hole.length_m * 20),
                      round_to_int(2 * glm::dot(opening.normal, Vec3(1, 2, 4)))};
  };
  std::ranges::stable_sort(openings, {}, [&](const Opening& opening) {
    return std::tuple(key(opening), !opening.hole.torn, !opening.inset);
  });
  const auto same = [&](const Opening& a, const Opening& b) { return key(a) == key(b); };
  openings.erase(std::unique(openings.begin(), openings.end(), same), openings.end());
  return openings;
}

std::vector<Opening> torn_openings(const Survey& survey, const Seams& seams, const Feeler& feeler,
                                   Shapes shapes, const FaceFilter& wanted) {
  const auto is_surface = [&](const Rim* rim) {
    const size_t face = rim->face - survey.sight().faces().data();
    return seams.patches[seams.patch_of[face]].area_m2 >= least_surface_m2;
  };
  const auto is_wanted = [&](const Rim* rim) { return !wanted || wanted(*rim->face); };
  const auto loops = loops_of(seams.rims);
  std::vector<std::optional<Opening>> holes(loops.size());
  const auto lips = parallel_gather<Lip>(loops.size(), [&](size_t l, std::vector<Lip>& out) {
    const auto& loop = loops[l];
    if (std::ranges::none_of(loop, is_surface) || std::ranges::none_of(loop, is_wanted)) return;
    auto& hole = holes[l] = hole_in(survey, loop);
    if (hole && hole->hole.certain) return;
    // Nothing is meant to meet the edges of what stands free, unless a triangle has come loose.
    if (loop[0]->face->part->role == Role::prop && loop.size() > 3) return;
    for (size_t i = 0; i < loop.size(); ++i) {
      if (!is_wanted(loop[i])) continue;
      out.push_back(lip_of(*loop[i]->face, loop[i]->from, loop[i]->to, true));
      if (const auto lip = corner_lip(*loop[i], *loop[(i + 1) % loop.size()])) out.push_back(*lip);
    }
  });
  auto openings = parallel_gather<Opening>(lips.size(), [&](size_t i, std::vector<Opening>& out) {
    const size_t first = out.size();
    LipSearch(survey, feeler, lips[i]).run(shapes, out);
    const auto is_guess_at_a_prop = [&](const Opening& one) {
      return !one.hole.certain && lips[i].face->part->role == Role::prop;
    };
    out.erase(std::remove_if(out.begin() + static_cast<std::ptrdiff_t>(first), out.end(),
                             is_guess_at_a_prop),
              out.end());
    for (Opening& opening : std::span(out).subspan(first)) {
      opening.inset = glm::dot(lips[i].normal, lips[i].face->triangle().normal()) > 0.5;
      // Its loop is not closed, as one side of the lost face only rested on another.
      if (opening.triangle && opening.inset && opening.torn_share > 0.5)
        opening.hole.certain = true;
    }
  });
  for (auto& hole : holes) {
    if (hole) openings.push_back(std::move(*hole));
  }
  return openings;
}

std::vector<Hole> bent_tears(const Survey& survey, const Seams& seams, const FaceFilter& wanted) {
  const auto loops = loops_of(seams.rims);
  return parallel_gather<Hole>(loops.size(), [&](size_t l, std::vector<Hole>& out) {
    if (std::ranges::none_of(loops[l], [&](const Rim* rim) { return wanted(*rim->face); })) return;
    if (auto hole = bent_hole_in(survey, loops[l])) out.push_back(std::move(*hole));
  });
}

std::vector<Opening> openings_beside(const Survey& survey, const FreeEdge& edge,
                                     const Feeler& feeler) {
  constexpr double sharp_cosine = 0.87;  // What turns by under 30 degrees is a curve.
  std::vector<Opening> openings;
  if (edge.other == nullptr ||
      glm::dot(edge.face->triangle().normal(), edge.other->triangle().normal()) > sharp_cosine)
    return openings;
  for (const auto& [face, corner] :
       {std::pair{edge.face, edge.corner}, {edge.other, edge.other_corner}}) {
    const Triangle triangle = face->triangle();
    LipSearch(survey, feeler, lip_of(*face, triangle[corner], triangle[corner + 1], false))
        .run(Shapes::all, openings);
  }
  for (Opening& opening : openings) {
    if (opening.hole.kind == Hole::Kind::missing) opening.hole.kind = Hole::Kind::gap;
  }
  return openings;
}

}  // namespace snag
