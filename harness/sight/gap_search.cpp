// From any eye, the void is bounded by edges. So each free edge is swept: a ray passes just beside
// it, and whichever triangle stops the ray says exactly how much of the edge can be skipped. That
// finds a pinhole of any size with a handful of rays.
//
// A slit between thick blocks shows the void only to an eye in its plane. A ray that enters one
// from elsewhere is made to slide along what it hits; in a sealed level it can never get out. When
// one does, lines in the plane that it slid along are traced back in search of an eye.

#include "harness/sight/gap_search.hpp"

#include <atomic>

namespace snag {
namespace {

constexpr double longest_stretch_m = 4;
constexpr double deepest_slit_m = 2.5;
constexpr int enough_eyes = 3;

/// A way out that no eye has been found for yet.
struct Slide {
  Ray ray;
  Vec3 normal;  ///< Of the last face slid along.
};

/// The search along one stretch of one edge.
class EdgeSearch {
 public:
  EdgeSearch(const Survey& survey, const EyeRange& range, const FreeEdge& edge, double from_share,
             double to_share, double resolution_m, std::vector<Leak>& leaks)
      : sight_(survey.sight()),
        ground_(survey.ground()),
        range_(range),
        edge_(edge),
        beside_m_(resolution_m),
        leaks_(leaks) {
    const Triangle triangle = edge.face->triangle();
    from_ = glm::mix(triangle[edge.corner], triangle[edge.corner + 1], from_share);
    const Vec3 to = glm::mix(triangle[edge.corner], triangle[edge.corner + 1], to_share);
    length_m_ = glm::distance(from_, to);
    along_ = (to - from_) / length_m_;
    normals_.fill(triangle.normal());
    wings_.fill(triangle[edge.corner + 2] - from_);
    if (edge.other != nullptr) {
      normals_[1] = edge.other->triangle().normal();
      wings_[1] = edge.other->triangle()[edge.other_corner + 2] - from_;
    }
  }

  /// Returns the number of rays cast.
  uint64_t run() {
    look({});
    if (!seen_) look_square_on();
    if (!slides_.empty()) {
      for (const Slide& slide : slides_) trace_back(slide);
      if (leaks_found_ == 0) look({.headings = 72, .growth = 1.25});
      look_from_close_by();
      if (leaks_found_ == 0) look_from_spots();
    }
    return rays_;
  }

 private:
  void look(const Rings& rings) {
    const Vec3& steeper =
        std::abs(normals_[0].y) <= std::abs(normals_[1].y) ? normals_[0] : normals_[1];
    for_each_eye(ground_, point(length_m_ / 2), steeper, range_, rings, [&](const Vec3& eye) {
      const int before = leaks_found_;
      const bool is_closed = sweep(eye);
      eyes_that_saw_ += leaks_found_ > before ? 1 : 0;
      return is_closed || eyes_that_saw_ >= enough_eyes;
    });
  }

  /// For an edge at the end of a long, narrow view, which rings do not fall in.
  void look_square_on() {
    Ray out{point(length_m_ / 2) + normals_[0] * (4 * beside_m_), normals_[0]};
    const auto across = sight_.first_hit(out);
    ++rays_;
    if (across && !across->shows()) return;
    out.length = across ? across->distance_m : sight_.bounds().exit_m(out);
    // A little to each side, so that rays which pass the edge meet whatever lines the gap.
    const auto eye = eye_along(ground_, out, range_);
    for (int i = 0; eye && i < 2; ++i)
      sweep(*eye + glm::cross(along_, normals_[0]) * (i == 0 ? 0.04 : -0.04));
  }

  /// A hole through a thick floor or ceiling shows only from nearly straight over or under it.
  void look_from_close_by() {
    constexpr double pitch_m = 0.1;
    constexpr int reach = 4;
    for (int z = -reach; z <= reach; ++z) {
      for (int x = -reach; x <= reach && leaks_found_ == 0; ++x) {
        const Vec2 place = on_ground(point(length_m_ / 2)) + Vec2(x, z) * pitch_m;
        for (const Ground::Storey& storey : ground_.over(place)) {
          const bool is_underfoot = storey.floor_y > from_.y - 0.5;
          sweep(Stand{at_height(place, storey.floor_y), storey.headroom_m}.eye(
              is_underfoot ? range_.standing_m : range_.crouching_m));
        }
      }
    }
  }

  /// Some gaps show only at a grazing angle, from a patch of floor that rings pass by.
  void look_from_spots() {
    constexpr double furthest_m = 60;
    for (const Stand& spot : ground_.spots) {
      if (leaks_found_ > 0) return;
      if (glm::distance(spot.position, from_) > furthest_m) continue;
      for (const double height_m : {range_.crouching_m, range_.standing_m})
        sweep(spot.eye(height_m));
    }
  }

  [[nodiscard]] Vec3 point(double along_m) const { return from_ + along_ * along_m; }

  std::optional<Hit> cast(const Ray& ray) {
    ++rays_;
    return sight_.first_shown(ray);
  }

  bool gets_out(const Ray& ray) { return !cast(ray); }

  /// The way off the edge's faces as `eye` sees them; none unless the edge is their outline.
  [[nodiscard]] std::optional<Vec3> free_side(const Vec3& eye) const {
    const Vec3 view = from_ - eye;
    if (!edge_.face->two_sided && glm::dot(view, normals_[0]) >= 0 &&
        glm::dot(view, normals_[1]) >= 0)
      return std::nullopt;
    const Vec3 side = glm::cross(view, along_);
    const double first = glm::dot(side, wings_[0]);
    if (first * glm::dot(side, wings_[1]) <= 0) return std::nullopt;
    return glm::normalize(first > 0 ? -side : side);
  }

  /// How far along the edge rays from `eye` go on meeting `triangle`.
  [[nodiscard]] double hidden_until_m(const Triangle& triangle, const Vec3& eye,
                                      const Vec3& offset) const {
    const double sign = glm::dot(triangle.area_vector(), triangle[0] - eye) > 0 ? 1 : -1;
    double until_m = infinity;
    for (int i = 0; i < 3; ++i) {
      const Vec3 inward = sign * glm::cross(triangle[i] - eye, triangle[i + 1] - eye);
      const double rate = glm::dot(inward, along_);
      if (rate < 0) until_m = std::min(until_m, -glm::dot(inward, from_ + offset - eye) / rate);
    }
    return until_m;
  }

  /// Whether the edge lies on the face that was hit, in a flat or an inside corner. No eye can then
  /// look between them.
  [[nodiscard]] bool rests_on(const Hit& hit, double along_m) const {
    const Vec3 on_face = hit.face->triangle()[0];
    return !hit.behind && std::abs(glm::dot(point(along_m) - on_face, hit.normal)) < beside_m_ &&
           std::abs(glm::dot(along_, hit.normal)) * length_m_ < beside_m_ &&
           glm::distance(hit.position, point(along_m)) < 10 * beside_m_ &&
           std::min(glm::dot(wings_[0], hit.normal), glm::dot(wings_[1], hit.normal)) > -beside_m_;
  }

  /// Returns whether the whole stretch was seen to rest on other faces.
  bool sweep(const Vec3& from) {
    const Vec3 eye = glm::vec3(from);  // As the ray tracer will have it.
    constexpr int most_steps = 400;
    const auto side = free_side(eye);
    if (!side) return false;
    bool is_closed = true;
    const Vec3 offset = *side * beside_m_;
    const double nudge_m = 5 * beside_m_;
    double along_m = std::min(nudge_m, length_m_ / 2);
    for (int step = 0; step < most_steps && along_m < length_m_; ++step) {
      Ray ray = ray_between(eye, point(along_m) + offset);
      const double edge_m = std::exchange(ray.length, infinity);
      const auto hit = cast(ray);
      is_closed = is_closed && hit && rests_on(*hit, along_m);
      if (!hit) {
        along_m = follow_opening(eye, offset, along_m) + nudge_m;
        continue;
      }
      const double beyond_m = hit->distance_m - edge_m;
      seen_ = seen_ || beyond_m > -0.3;
      double next_m =
          std::max(along_m, hidden_until_m(hit->face->triangle(), eye, offset)) + nudge_m;
      // What lies well before or behind the edge borders no gap of this edge's, so is hurried over.
      if (beyond_m < -0.3 || beyond_m > deepest_slit_m)
        next_m = std::max(next_m, along_m + std::max(0.05, length_m_ / 4));
      else if (beyond_m > 0 && -glm::dot(ray.direction, hit->normal) * beyond_m > nudge_m)
        slide(ray, *hit);
      along_m = next_m;
    }
    return is_closed && along_m >= length_m_;
  }

  /// Records the opening that starts `start_m` along the edge, and returns where it ends.
  double follow_opening(const Vec3& eye, const Vec3& offset, double start_m) {
    constexpr double longest_stride_m = 0.1;
    constexpr double leak_every_m = 0.5;
    const auto ray_past = [&](double along_m, double times) {
      return Ray{eye, glm::normalize(point(along_m) + offset * times - eye)};
    };
    double open_m = start_m;
    double stride_m = 4 * beside_m_;
    for (bool growing = true; stride_m > beside_m_ && open_m < length_m_;) {
      const double tried_m = std::min(open_m + stride_m, length_m_);
      const bool open = gets_out(ray_past(tried_m, 1));
      growing = growing && open;
      if (open) open_m = tried_m;
      stride_m = growing ? std::min(2 * stride_m, longest_stride_m) : stride_m / 2;
    }
    const int pieces = std::max(1, ceil_to_int((open_m - start_m) / leak_every_m));
    for (int i = 0; i < pieces; ++i) {
      const double along_m = std::lerp(start_m, open_m, (i + 0.5) / pieces);
      // A second ray further from the edge tells a gap from a slip through an exact seam.
      const Ray ray = ray_past(along_m, 2);
      if (!gets_out(ray) || !gets_out(ray_past(along_m, 1))) continue;
      leaks_.push_back({ray, &edge_, point(along_m)});
      ++leaks_found_;
    }
    return open_m;
  }

  void slide(Ray ray, Hit hit) {
    constexpr int most_turns = 3;
    constexpr size_t most_slides = 4;
    std::optional<Vec3> previous;
    for (int turn = 0; turn < most_turns && slides_.size() < most_slides; ++turn) {
      // Backing off along the ray, rather than along the normal, stays out of every other face.
      const double back_m =
          std::min(hit.distance_m, 4 * beside_m_ / std::abs(glm::dot(ray.direction, hit.normal)));
      Vec3 way = without(ray.direction, hit.normal);
      if (previous && glm::dot(way, *previous) < 0) {  // Caught in a crease: run along it.
        const Vec3 crease = glm::cross(*previous, hit.normal);
        way = crease * glm::dot(crease, ray.direction);
      }
      if (glm::length(way) < 1e-3) return;
      ray = {ray.at(hit.distance_m - back_m), glm::normalize(way)};
      const auto next = cast(ray);
      // Having left the level, it may come back in through the back of another room's wall.
      const auto is_outside = [&] {
        ++rays_;
        const auto first = sight_.first_hit(ray, is_structure);
        return first && !first->shows() && first->distance_m < next->distance_m - 0.01;
      };
      if (!next || (next->distance_m > deepest_slit_m && is_outside())) {
        const auto same = [&](const Slide& other) {
          return glm::dot(other.normal, hit.normal) > 0.999 &&
                 glm::distance(other.ray.origin, ray.origin) < 1;
        };
        if (std::ranges::none_of(slides_, same)) slides_.push_back({ray, hit.normal});
        return;
      }
      if (next->distance_m > deepest_slit_m) return;
      previous = hit.normal;
      hit = *next;
    }
  }

  /// Records a leak if `line` gets out, and an eye can be somewhere behind its origin.
  bool try_line(const Ray& line) {
    if (!gets_out(line)) return false;
    Ray back{line.origin, -line.direction, sight_.bounds().exit_m({line.origin, -line.direction})};
    ++rays_;
    if (const auto screen = sight_.first_hiding(back)) back.length = screen->distance_m;
    const auto eye = eye_along(ground_, back, range_);
    if (!eye || !gets_out({*eye, line.direction})) return false;
    leaks_.push_back({{*eye, line.direction}, &edge_, line.origin});
    ++leaks_found_;
    return true;
  }

  void trace_back(const Slide& slide) {
    constexpr double every_m = 0.2;
    constexpr int angles = 90;
    try_line(slide.ray);
    const Vec3 across = perpendicular(slide.normal);
    const Vec3 over = glm::cross(slide.normal, across);
    const Vec3 sideways = without(along_, slide.normal);
    const double here_m = glm::dot(slide.ray.origin - from_, along_);
    for (int i = ceil_to_int(-here_m / every_m); here_m + i * every_m <= length_m_; ++i) {
      const Vec3 origin = slide.ray.origin + sideways * (i * every_m);
      for (int a = 0; a < angles; ++a) {
        const Vec2 share = heading(2 * pi * (a * 37 % angles) / angles);
        if (try_line({origin, across * share.x + over * share.y})) break;
      }
    }
  }

  const RayScene& sight_;
  const Ground& ground_;
  const EyeRange& range_;
  const FreeEdge& edge_;
  double beside_m_;
  std::vector<Leak>& leaks_;
  Vec3 from_{};
  Vec3 along_{};
  double length_m_;
  std::array<Vec3, 2> normals_{};
  std::array<Vec3, 2> wings_{};  ///< From the edge to the far corner of each face.
  std::vector<Slide> slides_;
  bool seen_ = false;  ///< Some ray has come as far as the edge.
  int leaks_found_ = 0;
  int eyes_that_saw_ = 0;
  uint64_t rays_ = 0;
};

}  // namespace

GapSearch search_for_gaps(const Survey& survey, const std::vector<FreeEdge>& edges,
                          const EyeRange& range) {
  constexpr int most_stretches = 64;
  const double resolution = resolution_m(survey);
  std::atomic<uint64_t> rays = 0;
  auto leaks = parallel_gather<Leak>(edges.size(), [&](size_t i, std::vector<Leak>& out) {
    const Triangle triangle = edges[i].face->triangle();
    const double length_m = glm::distance(triangle[edges[i].corner], triangle[edges[i].corner + 1]);
    const int count = std::min(most_stretches, ceil_to_int(length_m / longest_stretch_m));
    for (int n = 0; n < count; ++n)
      rays +=
          EdgeSearch(survey, range, edges[i], 1.0 * n / count, (n + 1.0) / count, resolution, out)
              .run();
  });
  return {std::move(leaks), rays};
}

}  // namespace snag
