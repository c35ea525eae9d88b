#include "harness/sight/holes.hpp"

#include "harness/sight/alike.hpp"
#include "harness/sight/flipped.hpp"
#include "harness/sight/gap_search.hpp"
#include "harness/sight/judge.hpp"
#include "harness/sight/leaks.hpp"
#include "harness/sight/witness.hpp"

namespace snag {
namespace {

/// Counts the floor that sees a hole, and for a wide one takes the eye that shows it best: square
/// on, and far enough off to take it all in.
void look_from_all_round(const Survey& survey, Hole& hole) {
  constexpr size_t most_spots = 2000;
  constexpr size_t most_targets = 4;
  const auto& spots = survey.ground().spots;
  const bool is_wide = hole.kind != Hole::Kind::crack;
  const double best_m = std::max(2.5, 1.2 * hole.length_m);
  bool is_eye_cut_off = survey.is_cut_off(hole.sight_line.origin);
  double best = 0;
  double tried = 0;
  double seeing = 0;
  for (size_t s = 0; s < spots.size(); s += spots.size() / most_spots + 1, ++tried) {
    const Vec3 eye = spots[s].eye(EyeRange::of(survey.level().player).standing_m);
    const auto sees = [&](const Vec3& target) {
      Ray ray = ray_between(eye, target);
      ray.length = hole.shows_void ? infinity : ray.length - 0.01;
      return escapes(survey, ray);
    };
    bool seen = sees(hole.position);
    const Ray line = ray_between(eye, hole.position);
    // A hole in a floor may cut off the very eye that found it.
    if (seen && is_eye_cut_off && !survey.is_cut_off(eye) &&
        !survey.sight().first_hit({eye, line.direction, line.length - 0.01})) {
      hole.sight_line = {eye, line.direction};
      is_eye_cut_off = false;
    }
    const double merit = std::abs(glm::dot(line.direction, hole.span[0].normal())) *
                         std::min(line.length / best_m, best_m / line.length);
    if (seen && is_wide && merit > 1.02 * best &&
        glm::dot(line.direction, hole.sight_line.direction) > 0 &&
        !survey.sight().first_hit({eye, line.direction, line.length - 0.01})) {
      best = merit;
      hole.best_eye = eye;
    }
    for (size_t t = 0; t < hole.span.size() && !seen && is_wide;
         t += hole.span.size() / most_targets + 1)
      seen = sees(hole.span[t].centre());
    seeing += seen ? 1 : 0;
  }
  hole.floor_share = std::max(seeing, 0.5) / tried;  // Some eye does see it.
}

/// Through a lost wall an eye sees the space behind it, which never had a floor or a ceiling.
std::vector<Hole> without_the_screened(const Survey& survey, std::vector<Hole> holes,
                                       const EyeRange& range) {
  KnownHoles all;
  all.add(std::move(holes));
  return parallel_gather<Hole>(all.all().size(), [&](size_t i, std::vector<Hole>& out) {
    const Hole& hole = all.all()[i];
    const auto is_direct = [&](const Ray& line) { return all.is_first_on(line, hole); };
    const Vec3 normal = hole.span[0].normal();
    const Ray& line = hole.sight_line;
    const double rate = glm::dot(line.direction, normal);
    const auto back =
        hole.kind == Hole::Kind::flipped ? survey.sight().first_hit(line) : std::nullopt;
    const double far_m =
        back ? back->distance_m : glm::dot(hole.position - line.origin, normal) / rate;
    if (hole.kind == Hole::Kind::crack || (back && hole.certain) ||
        is_direct({line.origin, line.direction, far_m}) ||
        find_sighting(survey, survey.any_ground(), hole, rate < 0 && !back ? normal : -normal,
                      range, View::inside, is_direct))
      out.push_back(hole);
  });
}

/// Whether a point is within half a hole's width of it, across open air.
bool is_at_the_mouth(const Survey& survey, const Vec3& point, const Hole& hole) {
  return std::ranges::any_of(hole.span, [&](const Triangle& triangle) {
    const Vec3 near = triangle.closest_to(point);
    return glm::distance(near, point) < hole.width_m / 2 &&
           !survey.sight().first_hit(ray_between(point, glm::mix(near, triangle.centre(), 0.2)));
  });
}

/// A floor runs on a little way past a wall that is gone, and from there an eye looks out without
/// looking through the hole. What it sees is no other hole.
KnownHoles without_the_spill(const Survey& survey, const std::vector<Hole>& holes) {
  KnownHoles kept;
  kept.add(parallel_gather<Hole>(holes.size(), [&](size_t i, std::vector<Hole>& out) {
    const Hole& hole = holes[i];
    const Ray& line = hole.sight_line;
    const auto spills_here = [&](const Hole& wide) {
      if (wide.rough || wide.kind == Hole::Kind::crack || wide.kind == Hole::Kind::flipped)
        return false;
      const Vec3 normal = wide.span[0].normal();
      const auto side_of = [&](const Vec3& eye) {
        return glm::dot(eye - wide.position, normal) > 0;
      };
      // A little way back towards the eye, so as to be clear of the edge that it passed.
      return is_at_the_mouth(survey, hole.position - line.direction * 0.05, wide) ||
             (side_of(line.origin) != side_of(wide.sight_line.origin) &&
              is_at_the_mouth(survey, line.origin, wide));
    };
    if (!hole.rough || std::ranges::none_of(holes, spills_here)) out.push_back(hole);
  }));
  return kept;
}

/// Out of doors nearly every edge has the sky beside it, so the faults are told by their shape.
void search_outdoors(const Survey& survey, const Seams& seams, const Feeler& feeler,
                     const EyeRange& range, KnownHoles& known, HoleSearch& search) {
  const auto& edges = seams.free_edges;
  auto openings = parallel_gather<Opening>(edges.size(), [&](size_t i, std::vector<Opening>& out) {
    std::ranges::move(openings_beside(survey, edges[i], feeler), std::back_inserter(out));
  });
  std::vector<Hole> gaps = faults_among(survey, seams, std::move(openings), range, known);
  KnownHoles all = known;
  all.add(gaps);
  search.worlds_edge = find_worlds_edge(survey, all, range);
  // Where the ground ends in the open anyway, a way to its end between two walls is no breach.
  if (search.worlds_edge && search.worlds_edge->within_reach)
    std::erase_if(gaps, [](const Hole& hole) {
      return hole.kind == Hole::Kind::gap && is_steep(hole.span[0].normal());
    });
  known.add(std::move(gaps));
  search.samples = survey.sight().faces().size();
}

/// Where the border of the ground runs all but straight, its next edge can pass for the far side of
/// a hairline. A true one is at the foot of a wall, or has ground on both sides.
bool has_one_side_only(const Survey& survey, const Hole& hole) {
  constexpr double hairline_m = 0.005;
  constexpr int headings = 12;
  if (hole.kind != Hole::Kind::crack || hole.width_m > hairline_m || hole.parts.size() != 1)
    return false;
  constexpr double hand_m = 0.2;
  const auto is_a_wall = [](const Face& face) { return is_steep(face.triangle().normal()); };
  if (survey.sight().nearest(hole.position, hand_m, is_a_wall)) return false;
  int over_the_void = 0;
  for (int h = 0; h < headings; ++h) {
    const Vec3 beside =
        hole.position + at_height(heading(2 * pi * (h + 0.37) / headings), 1) * hand_m;
    over_the_void += survey.sight().first_hit({beside, -up}) ? 0 : 1;
  }
  return 3 * over_the_void >= headings;
}

}  // namespace

HoleSearch find_holes(const Survey& survey, const FanSpec& fan, bool aimed) {
  const auto [crouching_m, standing_m] = std::ranges::minmax(fan.eye_heights_m);
  const EyeRange range{crouching_m, standing_m};
  const Seams seams = find_seams(survey.sight(), 4 * resolution_m(survey));
  const Feeler feeler(survey, seams.rims);
  HoleSearch search;
  KnownHoles known;
  if (aimed || !survey.is_sealed()) {
    known.add(find_flipped(survey, seams, range));
    // In a sealed level a wide hole leaks, so the guesses at one can wait until something does.
    auto torn = torn_openings(survey, seams, feeler,
                              survey.is_sealed() ? Shapes::cracks_and_triangles : Shapes::all);
    if (survey.is_sealed()) std::erase_if(torn, is_a_wide_guess);
    // What is certain goes first, so that a guess at the same hole is seen to be nothing new.
    const auto doubtful = std::stable_partition(
        torn.begin(), torn.end(), [](const Opening& one) { return one.hole.certain; });
    known.add(faults_among(survey, seams, {torn.begin(), doubtful}, range, known));
    known.add(faults_among(survey, seams, {doubtful, torn.end()}, range, known));
  }
  if (survey.is_sealed()) {
    search.samples =
        survey.ground().spots.size() * fan.eye_heights_m.size() * fan.directions().size();
    auto leaks = confirm_leaks(survey, fan, cast_fan(survey, fan));
    if (aimed) {
      const GapSearch gaps = search_for_gaps(survey, seams.free_edges, range);
      leaks.insert(leaks.end(), gaps.leaks.begin(), gaps.leaks.end());
      search.aimed_rays = gaps.rays;
    }
    explain_leaks(survey, seams, feeler, std::move(leaks), range, known);
  } else {
    search_outdoors(survey, seams, feeler, range, known, search);
  }
  auto holes = without_the_screened(survey, without_the_spill(survey, known.all()).joined(), range);
  if (!survey.is_sealed())
    std::erase_if(holes, [&](const Hole& hole) { return has_one_side_only(survey, hole); });
  // How widely it is seen says which rough hole stands for the rest; seams can have thousands.
  const auto look_at = [&](std::vector<Hole>& all, bool rough) {
    parallel_for(all.size(), [&](size_t i) {
      if (all[i].rough == rough) look_from_all_round(survey, all[i]);
    });
  };
  look_at(holes, true);
  search.holes = with_the_alike_joined(std::move(holes));
  look_at(search.holes, false);
  std::ranges::stable_sort(search.holes, std::greater{}, &Hole::floor_share);
  return search;
}

}  // namespace snag
