#include "harness/sight/crossing.hpp"

namespace snag {
namespace {

constexpr double widest_throat_m = 0.25;
constexpr double widest_clearance_m = 1.2;

/// The share of directions from `point` that show the void or the back of a face. It is about 0
/// inside a level, and a half where a surface should have been.
double exposure(const Survey& survey, const Vec3& point) {
  constexpr int probes = 64;
  int counted = 0;
  int outside = 0;
  for (int i = 0; i < probes; ++i) {
    const Vec3 direction = sphere_direction(i, probes);
    if (!points_at_void(survey.level(), direction)) continue;
    const auto hit = survey.sight().first_hit({point, direction});
    ++counted;
    outside += !hit || !hit->shows() ? 1 : 0;
  }
  return static_cast<double>(outside) / counted;
}

double first_exposed_m(const Survey& survey, const Ray& ray, double share, double low_m, double high_m) {
  while (high_m - low_m > 0.02) {
    const double middle_m = (low_m + high_m) / 2;
    (exposure(survey, ray.at(middle_m)) >= share ? high_m : low_m) = middle_m;
  }
  return high_m;
}

/// Among the edges that `ray` passes near `distance_m`, the one with a face closest opposite it.
std::optional<Throat> find_throat(const Survey& survey, const Ray& ray, double distance_m) {
  constexpr double window_m = 0.4;
  constexpr size_t most_edges = 8;
  struct Pass {
    double off_m;
    const Face* face;
    Vec3 on_ray, on_edge, along;
  };
  std::vector<Pass> passes;
  survey.sight().for_each_in(box_around(ray.at(distance_m), window_m), [&](const Face& face) {
    const Triangle triangle = face.triangle();
    for (int i = 0; i < 3; ++i) {
      const auto [on_ray, on_edge] = closest_between(ray.at(std::max(0.0, distance_m - window_m)),
                                                     ray.at(distance_m + window_m), triangle[i], triangle[i + 1]);
      const double off_m = glm::distance(on_ray, on_edge);
      if (off_m > 0 && off_m < widest_throat_m / 2)
        passes.push_back({off_m, &face, on_ray, on_edge, glm::normalize(triangle[i + 1] - triangle[i])});
    }
  });
  std::ranges::stable_sort(passes, {}, [](const Pass& pass) { return std::pair(pass.off_m, pass.face); });
  std::optional<Throat> best;
  for (const Pass& pass : std::span(passes).first(std::min(passes.size(), most_edges))) {
    const Vec3 away = (pass.on_ray - pass.on_edge) / pass.off_m;
    const auto opposite = survey.sight().nearest(pass.on_edge, widest_throat_m, [&](const Face& face) {
      // Faces that touch the edge are on its own side, whichever way they lean.
      const Vec3 across = face.triangle().closest_to(pass.on_edge) - pass.on_edge;
      const double beyond_m = glm::dot(across, away);
      return beyond_m > pass.off_m * 0.99 && beyond_m > 0.1 * glm::length(across) &&
             std::abs(glm::dot(across, pass.along)) < 0.7 * glm::length(across);
    });
    if (!opposite || (best && opposite->distance_m >= best->width_m)) continue;
    const Vec3 across = opposite->position - pass.on_edge;
    const bool is_tunnel_edge = std::abs(glm::dot(pass.along, ray.direction)) > 0.99;
    best = {pass.on_edge + across / 2.0, opposite->distance_m,
            is_tunnel_edge ? glm::normalize(glm::cross(across, ray.direction)) : pass.along,
            {pass.face->part, opposite->face->part}};
  }
  return best;
}

void enter_throat(const Survey& survey, Crossing& crossing, const Throat& throat) {
  constexpr double stride_m = 0.02;
  const Ray back{throat.middle, -crossing.ray.direction, glm::distance(throat.middle, crossing.ray.origin)};
  // Still in the gap while there is a face close by on both sides.
  const Vec3 across = glm::normalize(glm::cross(throat.along, back.direction)) ;
  const auto is_hemmed = [&](const Vec3& point) {
    return survey.sight().first_hit({point, across, 3 * throat.width_m}) &&
           survey.sight().first_hit({point, -across, 3 * throat.width_m});
  };
  while (crossing.depth_m + stride_m < back.length && is_hemmed(back.at(crossing.depth_m + stride_m)))
    crossing.depth_m += stride_m;
  crossing.position = back.at(crossing.depth_m);
  crossing.throat = throat;
}

}  // namespace

Crossing find_crossing(const Survey& survey, const Leak& leak) {
  constexpr double outside = 0.3;
  const Ray& ray = leak.ray;
  Crossing crossing{.ray = ray, .meets_a_face = leak.rock_m.has_value()};
  const auto is_exit = [&](const std::optional<Hit>& hit) { return hit && exposure(survey, ray.at(hit->distance_m + 0.05)) >= outside; };
  const auto rock = survey.bare_rock().first_shown(ray);
  const auto back = survey.sight().first_hit(ray, is_structure);
  const Box& bounds = survey.sight().bounds();
  double end_m = glm::distance(ray.origin, bounds.centre()) + glm::length(bounds.size());

  std::optional<double> known_m;
  if (leak.rock_m || is_exit(rock)) {
    known_m = rock ? rock->distance_m : *leak.rock_m;
    crossing.rock = rock ? rock->face->part : nullptr;
  }
  if (back && !back->shows() && (known_m ? std::abs(back->distance_m - *known_m) < 0.01 : is_exit(back))) {
    // A back face is the hole itself only if the ray comes to it from inside.
    end_m = back->distance_m;
    if (known_m || enclosure_at(survey.sight(), back->position + back->normal * 0.05).fronts > 0.3 ||
        !survey.sight().first_hit({back->position + back->normal * 0.05, back->normal}).value_or(*back).behind) {
      known_m = back->distance_m;
      crossing.flipped = back->face;
    }
  }

  const double first_m = known_m ? *known_m : first_exposed_m(survey, ray, std::min(outside, exposure(survey, ray.origin) + 0.06), 0, end_m);
  const auto throat = crossing.flipped != nullptr || leak.rock_m ? std::nullopt : find_throat(survey, ray, first_m);
  if (throat) {
    enter_throat(survey, crossing, *throat);
    return crossing;
  }
  crossing.position = ray.at(first_m);
  if (!known_m) {
    // Half of the exposure further out, which is less than 1 where there is ground outside.
    const double far_m = std::min(first_m + 6, end_m);
    const double half_m = first_exposed_m(survey, ray, std::max(exposure(survey, ray.at(far_m)) * 0.47, 0.1), first_m - 0.02, far_m);
    if (const auto later = find_throat(survey, ray, half_m)) {
      enter_throat(survey, crossing, *later);
      return crossing;
    }
    crossing.position = ray.at(half_m);
  }
  const auto nearest = survey.sight().nearest(crossing.position, widest_clearance_m, [&](const Face& face) {
    return &face != crossing.flipped;
  });
  crossing.clearance_m = nearest ? nearest->distance_m : widest_clearance_m;
  return crossing;
}

}  // namespace snag
