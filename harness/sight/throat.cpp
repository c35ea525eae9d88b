#include "harness/sight/throat.hpp"

namespace snag {
namespace {

/// The two sides of a crack face each other to within 25 degrees; those of a corner do not.
constexpr double opposite_cosine = 0.9;

/// The narrowest place that a ray passes through.
struct Throat {
  Vec3 middle;
  double width_m;
  Vec3 along;   ///< The way that the gap runs.
  Vec3 across;  ///< From one side to the other.
  std::array<const Part*, 2> sides;
};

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
  // An edge that runs the way of the ray lines a tunnel, and says nothing of how the gap runs.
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
    if (glm::dot(one, other) < -opposite_cosine * glm::length(one) * glm::length(other) &&
        !survey.sight().nearest(middle, 0.76 * pinch_m / 2))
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
      if (off_m > 0 && off_m < widest_crack_m / 2)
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
      if (width_m < (best ? 0.99 * best->width_m : widest_crack_m) &&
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

struct Run {
  double length_m;
  bool closes;
};

/// How far a crack runs from its throat, until it closes or the faces beside it end.
Run run_from(const Survey& survey, const Throat& throat, const Vec3& way) {
  // Along the middle each side is half a width away; an end is near once anything is much nearer.
  constexpr double closing_share = 0.3;
  double distance_m = 0;
  for (;;) {
    const double stride_m = std::max(throat.width_m / 8, distance_m / 200);
    const Vec3 point = throat.middle + way * (distance_m + stride_m);
    const auto nearest = survey.sight().nearest(point, throat.width_m);
    if (nearest && nearest->distance_m < closing_share * throat.width_m)
      return {distance_m + stride_m + nearest->distance_m, true};
    const bool has_two_sides = nearest && survey.sight().nearest(2.0 * point - nearest->position,
                                                                 1.6 * nearest->distance_m);
    // The sides are lost from reach only some way past their ends.
    if (!has_two_sides) return {std::max(0.0, distance_m - 0.6 * throat.width_m), false};
    distance_m += stride_m;
  }
}

/// How far a crack goes on along `way` with a face close by on both sides.
double depth_m(const Survey& survey, const Throat& throat, const Vec3& way) {
  constexpr double stride_m = 0.02;
  constexpr int most_strides = 125;
  int strides = 0;
  const auto meets = [&](const Vec3& side) {
    return survey.sight().first_hit(
        {throat.middle + way * ((strides + 1) * stride_m), side, 3 * throat.width_m});
  };
  while (strides < most_strides && meets(throat.across) && meets(-throat.across)) ++strides;
  return strides * stride_m;
}

}  // namespace

std::optional<Pinch> find_pinch(const Survey& survey, const Ray& ray, double distance_m) {
  auto throat = find_throat(survey, ray, distance_m);
  if (!throat) return std::nullopt;
  const auto runs_of = [&](const Throat& one) {
    return std::array{run_from(survey, one, -one.along), run_from(survey, one, one.along)};
  };
  const auto length_m = [](const std::array<Run, 2>& runs) {
    return runs[0].length_m + runs[1].length_m;
  };
  auto runs = runs_of(*throat);
  // The edge that was passed may be the one at a slit's end, which runs through the wall.
  if (!runs[0].closes || !runs[1].closes) {
    Throat turned = *throat;
    turned.along = glm::normalize(glm::cross(throat->along, throat->across));
    turned.middle += throat->along * ((runs[1].length_m - runs[0].length_m) / 2);
    const auto other = runs_of(turned);
    if (length_m(other) > 4 * length_m(runs)) {
      turned.middle += turned.along * ((other[1].length_m - other[0].length_m) / 2);
      throat = turned;
      runs[0].length_m = runs[1].length_m = length_m(other) / 2;
    }
  }
  Vec3 through = glm::normalize(glm::cross(throat->along, throat->across));
  if (glm::dot(through, ray.direction) < 0) through = -through;
  const double inward_m = depth_m(survey, *throat, -through);
  const double onward_m = depth_m(survey, *throat, through) + 0.002;
  const Vec3 inner_end = throat->middle - through * inward_m;
  const double least_m = throat->width_m / 4;
  Pinch pinch{crack_between(inner_end - throat->along * std::max(least_m, runs[0].length_m),
                            inner_end + throat->along * std::max(least_m, runs[1].length_m),
                            through * (inward_m + onward_m), throat->width_m),
              throat->middle + through * onward_m, through};
  pinch.hole.parts = {throat->sides[0]};
  if (throat->sides[1] != throat->sides[0]) pinch.hole.parts.push_back(throat->sides[1]);
  pinch.hole.sight_line = ray;
  return pinch;
}

}  // namespace snag
