#include "harness/sight/leaks.hpp"

#include <set>

#include "harness/sight/flipped.hpp"
#include "harness/sight/judge.hpp"
#include "harness/sight/throat.hpp"
#include "harness/sight/witness.hpp"

namespace snag {
namespace {

void drop_explained(std::vector<Leak>& leaks, const KnownHoles& known) {
  leaks = parallel_gather<Leak>(leaks.size(), [&](size_t i, std::vector<Leak>& out) {
    if (!known.let_through(leaks[i].ray)) out.push_back(leaks[i]);
  });
}

/// Tracing a leak costs a thousand rays, so most are matched to a hole that is traced already. The
/// batches are fixed, which keeps the result the same at any number of threads.
void trace_each(const Survey& survey, std::vector<Leak>& leaks, KnownHoles& known,
                const std::function<std::optional<Hole>(const Leak&)>& trace) {
  constexpr size_t batch = 8;
  for (size_t next = 0; next < leaks.size();) {
    std::vector<const Leak*> unmatched;
    for (; next < leaks.size() && unmatched.size() < batch; ++next) {
      if (!known.let_through(leaks[next].ray)) unmatched.push_back(&leaks[next]);
    }
    known.add(parallel_gather<Hole>(unmatched.size(), [&](size_t i, std::vector<Hole>& out) {
      // The floor of a room runs a little way on into a wall that has lost its face.

      if (!survey.level().ground && survey.space().is_in_an_open_block(unmatched[i]->ray.origin))
        return;
      if (auto hole = trace(*unmatched[i])) out.push_back(std::move(*hole));
    }));
  }
  drop_explained(leaks, known);
}

/// Whether a gap is in the walls, floor or ceiling of the room that it is seen from.
bool is_beside_the_floor(const Survey& survey, const Hole& gap) {
  constexpr double wall_m = 1.2;
  const double eye_y = gap.sight_line.origin.y;
  const auto stand =
      survey.ground().nearest(on_ground(gap.position), wall_m + std::min(gap.width_m / 2, wall_m),
                              eye_y - survey.level().player.height_m, eye_y);
  return stand && gap.position.y > stand->position.y - wall_m &&
         gap.position.y < stand->position.y + stand->headroom_m + wall_m;
}

/// The sweeps' leaks that pass through a hole, or the first `most` of them.
std::vector<size_t> leaks_through(const Hole& hole, const std::vector<Leak>& leaks,
                                  size_t most = SIZE_MAX) {
  KnownHoles one;
  one.add(hole);
  std::vector<size_t> passing;
  for (size_t i = 0; i < leaks.size() && passing.size() < most; ++i) {
    if (leaks[i].edge != nullptr && one.let_through(leaks[i].ray)) passing.push_back(i);
  }
  return passing;
}

/// Wants the faces whose edges the leaks have passed.
FaceFilter passed_by(const std::vector<Leak>& leaks) {
  std::set<const Face*> faces;
  for (const Leak& leak : leaks) {
    if (leak.edge != nullptr) faces.insert(leak.edge->face);
  }
  return [faces = std::move(faces)](const Face& face) { return faces.contains(&face); };
}

/// Adds the tears that leaks go through, if one loop of rims goes all round each. A slice would fit
/// neither a curved wall that is gone nor the ragged mouth of a cave.
void add_bent_tears(const Survey& survey, const Seams& seams, std::vector<Leak>& leaks,
                    KnownHoles& known) {
  const auto tears = bent_tears(survey, seams, passed_by(leaks));
  known.add(parallel_gather<Hole>(tears.size(), [&](size_t i, std::vector<Hole>& out) {
    Hole hole = tears[i];
    for (const size_t leak : leaks_through(hole, leaks)) {
      const Ray& ray = leaks[leak].ray;
      // One that only goes on through it may have come by a pinhole in something else.
      if (survey.is_cut_off(ray.origin) || !hole.is_near(leaks[leak].passing, widest_crack_m))
        continue;
      if (!is_mostly_clear(survey, hole.span)) return;
      hole.sight_line = ray;
      note_what_fills(survey, hole);
      return out.push_back(std::move(hole));
    }
  }));
  drop_explained(leaks, known);
}

/// What the edges that leaks have passed border, if it is no crack and a leak goes through it.
std::vector<Opening> wide_openings_passed(const Survey& survey, const Seams& seams,
                                          const Feeler& feeler, const std::vector<Leak>& leaks) {
  std::set<const FreeEdge*> passed;
  for (const Leak& leak : leaks) {
    if (leak.edge != nullptr) passed.insert(leak.edge);
  }
  if (passed.empty()) return {};
  const std::vector edges(passed.begin(), passed.end());
  auto all = parallel_gather<Opening>(edges.size(), [&](size_t i, std::vector<Opening>& out) {
    for (Opening& opening : openings_beside(survey, *edges[i], feeler)) {
      if (opening.hole.kind != Hole::Kind::crack) out.push_back(std::move(opening));
    }
  });
  for (Opening& opening : torn_openings(survey, seams, feeler, Shapes::all, passed_by(leaks))) {
    if (is_a_wide_guess(opening)) all.push_back(std::move(opening));
  }
  all = without_repeats(std::move(all));
  return parallel_gather<Opening>(all.size(), [&](size_t i, std::vector<Opening>& out) {
    if (!leaks_through(all[i].hole, leaks, 1).empty()) out.push_back(std::move(all[i]));
  });
}

/// An eye that has its back to the outside of a wall sees nothing on half of its sides. One in a
/// room sees walls on more than that, even under a lost ceiling.
bool is_outside(const Survey& survey, const Vec3& eye) {
  constexpr int headings = 24;
  constexpr int least_open = 10;
  if (survey.level().ground) return false;  // Its author has said where eyes are.
  int open = 0;
  for (int i = 0; i < headings; ++i)
    open += view_along(survey, {eye, at_height(heading(2 * pi * (i + 0.37) / headings), 0)}) !=
                    View::front
                ? 1
                : 0;
  return open >= least_open;
}

/// A player who has left by such a hole sees the void all round, and that is no other fault.
bool has_a_way_out(const Survey& survey, const KnownHoles& known) {
  return std::ranges::any_of(known.all(), [&](const Hole& hole) {
    return (hole.kind == Hole::Kind::missing || hole.kind == Hole::Kind::gap) && !hole.past_rock &&
           hole.width_m > 2 * survey.level().player.radius_m;
  });
}

/// Each edge of a rough doorway slices it another way. The slice that is taken is the smallest of
/// those that let through nearly as many leaks as any does.
void add_best_gaps(const std::vector<Leak>& leaks, std::vector<Hole> gaps, KnownHoles& known) {
  constexpr double nearly = 0.9;
  std::ranges::stable_sort(
      gaps, {}, [](const Hole& gap) { return std::round(gap.width_m * gap.length_m * 1e3); });
  std::vector<std::vector<size_t>> passing(gaps.size());
  parallel_for(gaps.size(), [&](size_t g) { passing[g] = leaks_through(gaps[g], leaks); });
  std::vector<bool> explained(leaks.size());
  while (!gaps.empty()) {
    const size_t most = std::ranges::max(passing, {}, &std::vector<size_t>::size).size();
    if (most == 0) break;
    const auto best = std::ranges::find_if(passing, [&](const auto& own) {
      return static_cast<double>(own.size()) >= nearly * static_cast<double>(most);
    });
    Hole gap = gaps[best - passing.begin()];
    // The mouth of a cave strays further from any one plane than a doorway does.
    if (gap.span.size() > most_plain_corners)
      gap.reach_m = std::max(gap.reach_m, 0.15 * gap.width_m);
    known.add(std::move(gap));
    for (const size_t i : *best) explained[i] = true;
    for (auto& own : passing) {
      const size_t before = own.size();
      std::erase_if(own, [&](size_t i) { return explained[i]; });
      if (2 * own.size() < before) own.clear();  // It is a slice of the same gap.
    }
  }
}

std::optional<Pinch> pinch_at_its_edge(const Survey& survey, const Leak& leak) {
  if (leak.edge == nullptr) return std::nullopt;
  return find_pinch(survey, leak.ray, glm::dot(leak.passing - leak.ray.origin, leak.ray.direction));
}

/// A gap between two things in a room is no way out of it, though a hole may show through it.
bool leads_out(const Survey& survey, const Pinch& pinch) {
  return survey.space().beyond(pinch.outer_end, pinch.through) != Place::room;
}

/// How far along a ray the level's own space ends.
double exit_m(const Survey& survey, const Leak& leak) {
  const Ray& ray = leak.ray;
  // From under a lost ceiling, or in a doorway, there is only the edge that it passed to go by.
  if (leak.edge != nullptr && survey.space().at(ray.origin) != Place::room)
    return glm::distance(ray.origin, leak.passing);
  const double end_m = std::min(survey.sight().bounds().exit_m(ray), 1000.0) + 1;
  const EyeRange body{0.1, survey.level().player.height_m};
  const auto last = eye_along(survey.ground(), {ray.at(end_m), -ray.direction, end_m}, body);
  double inside_m = last ? glm::distance(*last, ray.origin) : 0;
  const auto is_out = [&](double along_m) {
    return survey.space().at(ray.at(along_m)) != Place::room;
  };
  double stride_m = 0.2;
  while (inside_m + stride_m < end_m && !is_out(inside_m + stride_m)) {
    inside_m += stride_m;
    stride_m *= 1.3;
  }
  while (stride_m > 0.02) {
    stride_m /= 2;
    if (!is_out(inside_m + stride_m)) inside_m += stride_m;
  }
  return inside_m;
}

/// The last resort: a square across the ray, as wide as the faces round it leave.
Hole rough_hole(const Survey& survey, const Ray& ray, const Vec3& point, const Vec3& normal) {
  constexpr double least_m = 0.05;
  constexpr double most_m = 2;
  const auto nearest = survey.sight().nearest(point, most_m);
  const double half_m = std::max(least_m, nearest ? nearest->distance_m : most_m);
  const Vec3 one = perpendicular(normal) * half_m;
  const Vec3 other = glm::cross(normal, one);
  Hole hole{.kind = Hole::Kind::gap,
            .span = span_of({point + one + other, point - one + other, point - one - other,
                             point + one - other}),
            .reach_m = 0.15,
            .sight_line = ray,
            .rough = true};
  if (nearest) hole.parts = {nearest->face->part};
  measure_span(hole);
  return hole;
}

Hole hole_where_it_leaves(const Survey& survey, const Feeler& feeler, const Leak& leak) {
  constexpr double near_m = 0.4;
  const Ray& ray = leak.ray;
  const double out_m = leak.rock_m ? *leak.rock_m : exit_m(survey, leak);
  const Ray there{ray.at(std::max(0.0, out_m - near_m)), ray.direction, 2 * near_m};
  const auto back = survey.sight().first_hit(ray, is_structure);
  if (back && !back->shows() && back->distance_m < out_m + 0.05 &&
      (!leak.rock_m || back->distance_m > out_m - 0.01)) {
    Hole hole = flipped_hole(survey, {back->face}, ray);
    hole.rough = true;
    return hole;
  }
  if (!leak.rock_m) {
    auto pinch = find_pinch(survey, ray, out_m);
    if (!pinch) pinch = pinch_at_its_edge(survey, leak);
    if (pinch) return pinch->hole;
  }
  // Where glass or collision stands in the hole, its plane is known.
  auto filling = survey.drawn().first_shown(there);
  if (!filling) filling = survey.bare_rock().first_shown(there);
  std::optional<Opening> opening;
  if (filling && !survey.sight().nearest(filling->position, 1e-3))  // Or it is a hole in a cut-out.
    opening =
        opening_round(feeler, filling->position, filling->normal, perpendicular(filling->normal));
  Hole hole = opening ? opening->hole
                      : rough_hole(survey, ray, filling ? filling->position : ray.at(out_m),
                                   filling ? filling->normal : ray.direction);
  hole.sight_line = ray;
  hole.shows_void = !leak.rock_m;
  note_what_fills(survey, hole);
  return hole;
}

}  // namespace

void explain_leaks(const Survey& survey, const Seams& seams, const Feeler& feeler,
                   std::vector<Leak> leaks, const EyeRange& range, KnownHoles& known) {
  drop_explained(leaks, known);
  if (leaks.empty()) return;
  add_bent_tears(survey, seams, leaks, known);
  const auto gaps = wide_openings_passed(survey, seams, feeler, leaks);
  const auto faults = parallel_gather<Hole>(gaps.size(), [&](size_t i, std::vector<Hole>& out) {
    for (Hole& gap : faults_among(survey, seams, {gaps[i]}, range, known)) {
      if (!survey.is_cut_off(gap.sight_line.origin) || is_beside_the_floor(survey, gap))
        out.push_back(std::move(gap));
    }
  });
  add_best_gaps(parallel_gather<Leak>(leaks.size(),
                                      [&](size_t i, std::vector<Leak>& out) {
                                        if (leaks[i].edge != nullptr &&
                                            !is_outside(survey, leaks[i].ray.origin))
                                          out.push_back(leaks[i]);
                                      }),
                faults, known);
  drop_explained(leaks, known);
  if (!has_a_way_out(survey, known)) {
    add_best_gaps(leaks, faults, known);
    drop_explained(leaks, known);
  }

  // The sweeps' leaks come first: each hangs on its own edge alone, where the fan's are thinned.
  std::stable_partition(leaks.begin(), leaks.end(),
                        [](const Leak& leak) { return leak.edge != nullptr; });
  trace_each(survey, leaks, known, [&](const Leak& leak) -> std::optional<Hole> {
    auto pinch = pinch_at_its_edge(survey, leak);
    if (!pinch || !leads_out(survey, *pinch)) return std::nullopt;
    return std::move(pinch->hole);
  });

  // From a room that nothing leads to, a leak with no hole in that room's own walls shows only that
  // it is a hollow among the outsides of others.
  std::erase_if(leaks, [&](const Leak& leak) { return survey.is_cut_off(leak.ray.origin); });
  const bool may_be_outside = has_a_way_out(survey, known);
  trace_each(survey, leaks, known, [&](const Leak& leak) -> std::optional<Hole> {
    if (may_be_outside && is_outside(survey, leak.ray.origin)) return std::nullopt;
    return hole_where_it_leaves(survey, feeler, leak);
  });
}

}  // namespace snag
