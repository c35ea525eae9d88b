#include "harness/sight/lips.hpp"

#include "harness/sight/witness.hpp"

namespace snag {
namespace {

/// Whether anything but the front of a face shows through `point`, looking against `normal`.
bool leads_anywhere(const Survey& survey, const Vec3& point, const Vec3& normal, const Vec3& along,
                    double before_m) {
  return std::ranges::any_of(std::array{0.0, 1.0, -1.0, 3.0, -3.0}, [&](double slant) {
    const Vec3 way = glm::normalize(along * slant - normal);
    return view_along(survey, {point - way * before_m, way}) != View::front;
  });
}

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
    if (lip_.torn) opening.hole.lip = lip_.face;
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

}  // namespace

Lip lip_of(const Face& face, const Vec3& from, const Vec3& to, bool torn) {
  const Vec3 normal = face.triangle().normal();
  return {&face, from, to, normal, glm::normalize(glm::cross(to - from, normal)), torn};
}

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

void add_openings_along(const Survey& survey, const Feeler& feeler, const Lip& lip, Shapes shapes,
                        std::vector<Opening>& out) {
  LipSearch(survey, feeler, lip).run(shapes, out);
}

}  // namespace snag
