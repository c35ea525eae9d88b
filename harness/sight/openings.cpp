#include "harness/sight/openings.hpp"

#include "harness/sight/loops.hpp"

namespace snag {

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
    add_openings_along(survey, feeler, lips[i], shapes, out);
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
    add_openings_along(survey, feeler, lip_of(*face, triangle[corner], triangle[corner + 1], false),
                       Shapes::all, openings);
  }
  for (Opening& opening : openings) {
    if (opening.hole.kind == Hole::Kind::missing) opening.hole.kind = Hole::Kind::gap;
  }
  return openings;
}

}  // namespace snag
