#include "harness/sight/holes.hpp"

#include <map>

#include "harness/core/groups.hpp"

namespace snag {
namespace {

/// A leak that passes this near a known crossing is taken to go through the same hole.
double catchment_m(const Crossing& crossing) {
  return crossing.throat ? 0.12 : std::clamp(0.7 * crossing.clearance_m, 0.15, 0.8);
}

bool passes_through(const Ray& ray, const Crossing& crossing) {
  const Vec3 towards = crossing.position - ray.origin;
  const double along_m = glm::dot(towards, ray.direction);
  const double reach_m = catchment_m(crossing);
  return along_m > 0 && glm::dot(towards, towards) - along_m * along_m < reach_m * reach_m;
}

// Finding a crossing costs a thousand rays, so most leaks are matched to one already found. The
// batches are fixed, which keeps the result the same at any number of threads.
std::vector<Crossing> find_crossings(const Survey& survey, const std::vector<Leak>& leaks) {
  constexpr size_t batch = 16;
  constexpr size_t most_crossings = 20000;
  std::vector<Crossing> crossings;
  for (size_t next = 0; next < leaks.size() && crossings.size() < most_crossings;) {
    std::vector<const Leak*> unmatched;
    for (; next < leaks.size() && unmatched.size() < batch; ++next) {
      const auto through = [&](const Crossing& known) {
        return passes_through(leaks[next].ray, known);
      };
      if (std::none_of(crossings.rbegin(), crossings.rend(), through))
        unmatched.push_back(&leaks[next]);
    }
    const auto found = parallel_gather<Crossing>(unmatched.size(), [&](size_t i, auto& out) {
      out.push_back(find_crossing(survey, *unmatched[i]));
    });
    crossings.insert(crossings.end(), found.begin(), found.end());
  }
  return crossings;
}

/// Two crossings are of one hole if they touch, or if the way out stays open all along the line
/// between them.
bool are_one_hole(const Survey& survey, const Crossing& a, const Crossing& b) {
  const double apart_m = glm::distance(a.position, b.position);
  const double slack_m = a.throat && b.throat ? 0.1 : 0.3;
  // Holes in walls that face each other are two, however near.
  if (a.normal && b.normal && !a.throat &&
      std::max(std::abs(glm::dot(b.position - a.position, *a.normal)),
               std::abs(glm::dot(b.position - a.position, *b.normal))) > 0.6)
    return false;
  // So are two slits side by side, with a piece between them.
  if (a.throat && b.throat && std::abs(glm::dot(a.throat->across, b.throat->across)) > 0.99 &&
      std::abs(glm::dot(b.position - a.position, a.throat->across)) >
          0.15 + a.throat->width_m + b.throat->width_m)
    return false;
  if (apart_m < catchment_m(a) + catchment_m(b) + slack_m) return true;
  if (a.flipped != nullptr && a.flipped == b.flipped) return true;
  if (a.throat && b.throat) {
    // Through a thick wall they may lie at different depths, so only the gap itself is followed.
    const double width_m = std::max(a.throat->width_m, b.throat->width_m);
    const Ray between = ray_between(a.position + a.ray.direction * (a.depth_m / 2),
                                    b.position + b.ray.direction * (b.depth_m / 2));
    const int steps = ceil_to_int(between.length / 0.1);
    for (int i = 1; i < steps; ++i) {
      const auto nearest =
          survey.sight().nearest(between.at(between.length * i / steps), 2 * width_m);
      if (!nearest || nearest->distance_m < 0.1 * std::min(a.throat->width_m, b.throat->width_m))
        return false;
    }
    return !survey.sight().first_hit(between);
  }
  if (glm::dot(a.ray.direction, b.ray.direction) < -0.2) return false;
  return std::ranges::all_of(std::array{0.5, 0.25, 0.75}, [&](double share) {
    const Vec3 point = glm::mix(a.position, b.position, share);
    const Vec3 way = glm::normalize(glm::mix(a.ray.direction, b.ray.direction, share));
    return escapes(survey, {point - way * 0.3, way});
  });
}

/// A wide hole that bends is first found in pieces, some no more than a stretch of its rim.
bool are_pieces_of_one(const Survey& survey, const Hole& a, const Hole& b) {
  if (a.thin || b.thin || a.flipped || b.flipped) return false;
  if (std::min(a.width_m, b.width_m) < 1e-3) return a.bounds.grown(3).overlaps(b.bounds);
  if (a.past_rock || !a.bounds.grown(1.2).overlaps(b.bounds) ||
      std::ranges::find_first_of(a.parts, b.parts) == a.parts.end())
    return false;
  const Vec3 near_a = glm::clamp(b.position, a.bounds.min, a.bounds.max);
  const Vec3 near_b = glm::clamp(a.position, b.bounds.min, b.bounds.max);
  return glm::distance(near_a, near_b) < 0.15 ||
         !survey.sight().nearest((near_a + near_b) / 2.0, 0.05);
}

/// The crossing that a rim borders. An edge that is only outlined against a hole borders none.
std::optional<size_t> bordered_by(const Leak& leak, const Leak::Rim& rim,
                                  const std::vector<Crossing>& crossings) {
  std::optional<size_t> best;
  double best_m = 0.45;
  for (size_t i = 0; i < crossings.size(); ++i) {
    const Crossing& crossing = crossings[i];
    if (!passes_through(leak.ray, crossing) && glm::distance(crossing.position, rim.from) > 0.5)
      continue;
    const auto [on_rim, inside] =
        closest_between(rim.from, rim.to, crossing.position,
                        crossing.position + crossing.ray.direction * crossing.depth_m);
    const double off_m = glm::distance(on_rim, inside) + (crossing.throat ? 0.3 : 0);
    if (off_m >= best_m) continue;
    best = i;
    best_m = off_m;
  }
  return best;
}

}  // namespace

std::vector<Hole> find_holes(const Survey& survey, const std::vector<Leak>& leaks) {
  constexpr double furthest_link_m = 3;
  const auto crossings = find_crossings(survey, leaks);
  std::vector<Vec3> positions;
  positions.reserve(crossings.size());
  for (const Crossing& crossing : crossings) positions.push_back(crossing.position);
  const auto groups = cluster(positions, furthest_link_m, [&](size_t a, size_t b) {
    return are_one_hole(survey, crossings[a], crossings[b]);
  });

  std::multimap<size_t, Leak::Rim> rims;
  using Bordering = std::pair<size_t, Leak::Rim>;
  for (const Bordering& found : parallel_gather<Bordering>(leaks.size(), [&](size_t i, auto&out) {
         if (!leaks[i].rim) return;
         if (const auto index = bordered_by(leaks[i], *leaks[i].rim, crossings))
           out.emplace_back(*index, *leaks[i].rim);
       }))
    rims.insert(found);

  const auto measure = [&](const Group& group) {
    std::vector<Crossing> own;
    std::vector<Leak::Rim> own_rims;
    for (const size_t i : group) {
      own.push_back(crossings[i]);
      for (auto [rim, end] = rims.equal_range(i); rim != end; ++rim)
        own_rims.push_back(rim->second);
    }
    return measure_hole(survey, own, own_rims);
  };
  const auto pieces = parallel_gather<Hole>(
      groups.size(), [&](size_t g, auto& out) { out.push_back(measure(groups[g])); });
  Groups whole(pieces.size());
  for (size_t a = 0; a < pieces.size(); ++a) {
    for (size_t b = 0; b < a && !pieces[a].thin; ++b) {
      if (are_pieces_of_one(survey, pieces[a], pieces[b])) whole.join(a, b);
    }
  }
  std::vector<Hole> holes;
  for (const Group& members : whole.all()) {
    Group all;
    for (const size_t g : members) all.insert(all.end(), groups[g].begin(), groups[g].end());
    holes.push_back(members.size() == 1 ? pieces[members[0]] : measure(all));
  }
  std::ranges::stable_sort(holes, std::greater{}, &Hole::floor_share);
  return holes;
}

}  // namespace snag
