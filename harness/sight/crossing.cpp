#include "harness/sight/crossing.hpp"

namespace snag {
namespace {

constexpr double widest_throat_m = 0.25;
constexpr double widest_clearance_m = 1.2;

/// The share of directions from `point` that show the void or the back of a face. It is about 0
/// inside a level, and a half where a surface should have been.
double exposure(const Survey& survey, const Vec3& point) {
  static const auto probes = [] {
    std::array<Vec3, 64> directions{};
    for (size_t i = 0; i < directions.size(); ++i)
      directions[i] = sphere_direction(static_cast<int>(i), directions.size());
    return directions;
  }();
  int counted = 0;
  int outside = 0;
  for (const Vec3& direction : probes) {
    if (!points_at_void(survey.level(), direction)) continue;
    const auto hit = survey.sight().first_hit({point, direction});
    ++counted;
    outside += !hit || !hit->shows() ? 1 : 0;
  }
  return static_cast<double>(outside) / counted;
}

double first_exposed_m(const Survey& survey, const Ray& ray, double share, double low_m,
                       double high_m) {
  while (high_m - low_m > 0.02) {
    const double middle_m = (low_m + high_m) / 2;
    (exposure(survey, ray.at(middle_m)) >= share ? high_m : low_m) = middle_m;
  }
  return high_m;
}

/// Where a ray passes an edge.
struct Pass {
  double off_m;
  const Face* face;
  Vec3 on_ray, on_edge, along;
};

bool is_behind(const Face& face, const Vec3& towards_it) {
  return glm::dot(towards_it, face.triangle().normal()) > 0.99 * glm::length(towards_it);
}

/// The gap between a passed edge and `face`, if they are its two sides: a ball is pinched
/// between them, here or a little way along, with nothing else much nearer.
std::optional<Throat> gap_to(const Survey& survey, const Ray& ray, const Pass& pass,
                             const Face& face) {
  const Vec3 across = face.triangle().closest_to(pass.on_edge) - pass.on_edge;
  const double width_m = glm::length(across);
  const bool is_tunnel_edge = std::abs(glm::dot(pass.along, ray.direction)) > 0.99;
  const Vec3 along =
      is_tunnel_edge ? glm::normalize(glm::cross(across, ray.direction)) : pass.along;
  for (const double shift : {0.0, 0.25, -0.25, 0.5, -0.5}) {
    const Vec3 middle = pass.on_edge + across / 2.0 + along * (shift * width_m);
    const Vec3 one = pass.face->triangle().closest_to(middle) - middle;
    const Vec3 other = face.triangle().closest_to(middle) - middle;
    const double pinch_m = glm::length(one) + glm::length(other);
    // Between the backs of both is the inside of a slab.
    if (is_behind(*pass.face, one) && is_behind(face, other)) continue;
    if (glm::dot(one, other) < -0.9 * glm::length(one) * glm::length(other) &&
        !survey.sight().nearest(middle, 0.38 * pinch_m))
      return Throat{
          middle, pinch_m, along, glm::normalize(other - one), {pass.face->part, face.part}};
  }
  return std::nullopt;
}

/// Among the edges that `ray` passes near `distance_m`, the one with a face closest opposite it.
std::optional<Throat> find_throat(const Survey& survey, const Ray& ray, double distance_m) {
  constexpr double window_m = 0.4;
  constexpr size_t most_tried = 16;
  std::vector<const Face*> near;
  survey.sight().for_each_in(box_around(ray.at(distance_m), window_m),
                             [&](const Face& face) { near.push_back(&face); });
  std::ranges::sort(near);
  std::vector<Pass> passes;
  for (const Face* face : near) {
    const Triangle triangle = face->triangle();
    for (int i = 0; i < 3; ++i) {
      const auto [on_ray, on_edge] =
          closest_between(ray.at(std::max(0.0, distance_m - window_m)),
                          ray.at(distance_m + window_m), triangle[i], triangle[i + 1]);
      const double off_m = glm::distance(on_ray, on_edge);
      if (off_m > 0 && off_m < widest_throat_m / 2)
        passes.push_back(
            {off_m, face, on_ray, on_edge, glm::normalize(triangle[i + 1] - triangle[i])});
    }
  }
  std::ranges::stable_sort(passes, {}, &Pass::off_m);
  std::optional<Throat> best;
  for (const Pass& pass : std::span(passes).first(std::min(passes.size(), most_tried))) {
    const Vec3 away = (pass.on_ray - pass.on_edge) / pass.off_m;
    std::vector<std::pair<double, const Face*>> opposite;
    for (const Face* face : near) {
      // Faces that touch the edge are on its own side, whichever way they lean.
      const Vec3 across = face->triangle().closest_to(pass.on_edge) - pass.on_edge;
      const double width_m = glm::length(across);
      if (width_m < (best ? 0.99 * best->width_m : widest_throat_m) &&
          glm::dot(across, away) > std::max(0.7 * pass.off_m, 0.1 * width_m) &&
          std::abs(glm::dot(across, pass.along)) < 0.7 * width_m)
        opposite.emplace_back(width_m, face);
    }
    std::ranges::sort(opposite);
    for (const auto& [width_m, face] :
         std::span(opposite).first(std::min(opposite.size(), most_tried))) {
      const auto gap = gap_to(survey, ray, pass, *face);
      if (!gap || (best && gap->width_m >= best->width_m)) continue;
      best = gap;
      break;
    }
  }
  return best;
}

/// A gap between two things inside the level is no way out of it: what lies past it is sheltered,
/// and in plain view of eyes that do not look through it.
bool can_be_gone_round(const Survey& survey, const Ray& ray, const Throat& throat) {
  const Vec3 past = throat.middle + ray.direction * 0.5;
  if (exposure(survey, past) > 0.25) return false;
  int eyes = 0;
  return for_each_eye(survey.ground(), past, up, {}, {}, [&](const Vec3& eye) {
    const auto [on_line, on_gap] = closest_between(eye, past, throat.middle - throat.along * 4.0,
                                                   throat.middle + throat.along * 4.0);
    if (glm::distance(on_line, on_gap) > throat.width_m + 0.1 &&
        !survey.sight().first_hit(ray_between(eye, past)))
      ++eyes;
    return eyes >= 2;
  });
}

/// How far along `ray` it is last over reachable floor, at a height that a player fills.
double last_indoors_m(const Survey& survey, const Ray& ray, double end_m) {
  const EyeRange body{0.1, survey.level().player.height_m};
  const auto point = eye_along(survey.ground(), {ray.at(end_m), -ray.direction, end_m}, body);
  return point ? glm::distance(*point, ray.origin) : 0;
}

/// Where a ray leaves through a hole too wide to have a throat. That is where exposure is half of
/// what it comes to further out, which is less than 1 where there is ground outside.
double half_exposed_m(const Survey& survey, const Ray& ray, double first_m, double end_m) {
  double far_m = first_m;
  for (double stride_m = 1; far_m < end_m && exposure(survey, ray.at(far_m)) < 0.35;
       stride_m *= 1.3)
    far_m += stride_m;
  const double half = std::max(0.47 * exposure(survey, ray.at(far_m + 5)), 0.1);
  double near_m = far_m + 5;
  while (near_m > first_m && exposure(survey, ray.at(near_m)) >= half)
    near_m = std::max(first_m, near_m - 1);
  return first_exposed_m(survey, ray, half, near_m - 0.02, near_m + 1);
}

void enter_throat(const Survey& survey, Crossing& crossing, const Throat& throat) {
  constexpr double stride_m = 0.02;
  const Ray back{throat.middle, -crossing.ray.direction,
                 glm::distance(throat.middle, crossing.ray.origin)};
  // Still in the gap while there is a face close by on both sides.
  const Vec3 across = glm::normalize(glm::cross(throat.along, back.direction));
  const auto is_hemmed = [&](const Vec3& point) {
    return survey.sight().first_hit({point, across, 3 * throat.width_m}) &&
           survey.sight().first_hit({point, -across, 3 * throat.width_m});
  };
  while (crossing.depth_m + stride_m < back.length &&
         is_hemmed(back.at(crossing.depth_m + stride_m)))
    crossing.depth_m += stride_m;
  crossing.position = back.at(crossing.depth_m);
  crossing.throat = throat;
}

}  // namespace

Crossing find_crossing(const Survey& survey, const Leak& leak) {
  constexpr double outside = 0.3;
  const Ray& ray = leak.ray;
  Crossing crossing{.ray = ray, .meets_a_face = leak.rock_m.has_value()};
  const auto is_exit = [&](const std::optional<Hit>& hit) {
    return hit && exposure(survey, ray.at(hit->distance_m + 0.05)) >= outside;
  };
  const auto rock = survey.bare_rock().first_shown(ray);
  const auto back = survey.sight().first_hit(ray, is_structure);
  double end_m = std::min(survey.sight().bounds().exit_m(ray), 1000.0) + 1;

  std::optional<double> known_m;
  if (leak.rock_m || is_exit(rock)) {
    known_m = rock ? rock->distance_m : *leak.rock_m;
    crossing.rock = rock ? rock->face->part : nullptr;
    if (rock) crossing.normal = rock->normal;
  }
  if (back && !back->shows() &&
      (known_m ? std::abs(back->distance_m - *known_m) < 0.01 : is_exit(back))) {
    // A back face is the hole itself only if the ray comes to it from inside.
    end_m = back->distance_m;
    if (known_m ||
        enclosure_at(survey.sight(), back->position + back->normal * 0.05).fronts > 0.3 ||
        !survey.sight()
             .first_hit({back->position + back->normal * 0.05, back->normal})
             .value_or(*back)
             .behind) {
      known_m = back->distance_m;
      crossing.flipped = back->face;
      crossing.normal = back->normal;
    }
  }

  const auto tries_throat = [&](double distance_m) {
    const auto throat = find_throat(survey, ray, distance_m);
    if (throat && !can_be_gone_round(survey, ray, *throat)) enter_throat(survey, crossing, *throat);
    return crossing.throat.has_value();
  };
  if (known_m) {
    if (crossing.flipped == nullptr && !leak.rock_m && tries_throat(*known_m)) return crossing;
    crossing.position = ray.at(*known_m);
  } else {
    const double indoors_m = last_indoors_m(survey, ray, end_m);
    const double first_m =
        first_exposed_m(survey, ray, std::min(outside, exposure(survey, ray.at(indoors_m)) + 0.06),
                        indoors_m, end_m);
    if (tries_throat(first_m)) return crossing;
    // A gap may open into a nook, with no exposure until well past it. Its rim tells where it is.
    if (leak.rim &&
        tries_throat(glm::dot((leak.rim->from + leak.rim->to) / 2.0 - ray.origin, ray.direction)))
      return crossing;
    const double half_m = half_exposed_m(survey, ray, first_m, end_m);
    if (tries_throat(half_m)) return crossing;
    crossing.position = ray.at(half_m);
  }
  const auto nearest =
      survey.sight().nearest(crossing.position, widest_clearance_m,
                             [&](const Face& face) { return &face != crossing.flipped; });
  crossing.clearance_m = nearest ? nearest->distance_m : widest_clearance_m;
  return crossing;
}

}  // namespace snag
