#include <fmt/format.h>

#include "checks/props.hpp"
#include "harness/parts/parts.hpp"
#include "harness/parts/shapes.hpp"

namespace snag {
namespace {

enum Kind : size_t { far, collapsed, bare };

/// Pieces that are near each other, and far from the rest.
struct Island {
  Box bounds;
  std::vector<const Piece*> pieces;
};

/// From the nearest point of `from` to the nearest of `to`.
Vec3 gap_between(const Box& from, const Box& to) {
  return glm::max(to.min - from.max, 0.0) - glm::max(from.min - to.max, 0.0);
}

/// The one with the largest piece first. None if there are so many that scatter is the design.
std::vector<Island> islands_of(const std::vector<Piece>& pieces, double apart_m) {
  constexpr size_t most_islands = 200;
  std::vector<const Piece*> left;
  left.reserve(pieces.size());
  for (const Piece& piece : pieces) left.push_back(&piece);
  std::vector<Island> islands;
  while (!left.empty()) {
    if (islands.size() == most_islands) return {};
    Island& island = islands.emplace_back();
    island.bounds = std::ranges::max(left, {}, &Piece::area_m2)->bounds;
    const auto gap_m = [&](const Piece* piece) {
      return glm::length(gap_between(island.bounds, piece->bounds));
    };
    // Nearest first, so that a long chain is taken in few passes.
    std::ranges::stable_sort(left, {}, gap_m);
    const auto joins = [&](const Piece* piece) {
      if (gap_m(piece) > apart_m) return false;
      island.bounds.add(piece->bounds);
      island.pieces.push_back(piece);
      return true;
    };
    while (std::erase_if(left, joins) > 0) continue;
  }
  return islands;
}

bool is_played_on(const Survey& survey, const Island& island) {
  const Level& level = survey.level();
  const Box near = island.bounds.grown(level.player.height_m);
  const auto& spots = survey.ground().spots;
  return (level.start && near.contains(*level.start)) ||
         (!spots.empty() && near.contains(spots[0].position)) ||
         std::ranges::any_of(level.features, [&](const Feature& feature) {
           return near.contains(feature.position);
         });
}

void find_far(const Survey& survey, double limit_m, std::vector<Copy>& out) {
  // A backdrop is large enough to be seen from where it is: it fills over 3 degrees.
  constexpr double sizes_away = 20;
  const auto islands = islands_of(survey.things().pieces(), limit_m);
  const auto most_built = std::ranges::max_element(
      islands, {}, [](const Island& island) { return island.pieces.size(); });
  for (size_t i = 1; i < islands.size(); ++i) {
    const Island& island = islands[i];
    if (&island == &*most_built) continue;
    const double size_m = glm::length(island.bounds.size());
    const Island* nearest = islands.data();
    const auto gap_to = [&](const Island& other) {
      return gap_between(island.bounds, other.bounds);
    };
    for (const Island& other : islands) {
      if (glm::length(other.bounds.size()) > 4 * size_m &&
          glm::length(gap_to(other)) < glm::length(gap_to(*nearest)))
        nearest = &other;
    }
    const Vec3 gap = gap_to(*nearest);
    const double gap_m = glm::length(gap);
    if (gap_m < sizes_away * size_m || is_played_on(survey, island)) continue;
    Defect defect{.position = island.bounds.centre(),
                  .measured = gap_m,
                  .limit = limit_m,
                  .bounds = island.bounds,
                  .details = move_details(survey, gap)};
    for (const Piece* piece : island.pieces) add_once(defect.parts, piece->part);
    std::ranges::sort(defect.parts);
    // What is overhead may be a bird or a star.
    if (gap.y < 0) defect.severity = Severity::warning;
    defect.message = fmt::format(
        "{} {} {} from the rest of the level, which lies along {}; bring {} back, or delete {}",
        part_list(defect.parts), defect.parts.size() == 1 ? "is" : "are", length_text(gap_m),
        direction_text(survey.level().space, gap), defect.parts.size() == 1 ? "it" : "them",
        defect.parts.size() == 1 ? "it" : "them");
    // From beyond it, with the level behind.
    const Vec3 way = glm::normalize(nearest->bounds.centre() - defect.position);
    defect.eye = defect.position - (way * 3.0 + perpendicular(way) * 0.8) * size_m;
    defect.zoom = {glm::normalize(defect.position - *defect.eye), size_m};
    out.push_back({defect, {survey.things().asset_of(*defect.parts[0]), far}, gap_m});
  }
}

std::optional<Defect> collapsed_part(const Survey& survey, const Part& part, double limit_m) {
  const Box bounds = part.mesh.bounds();
  const double size_m = glm::length(bounds.size());
  const bool is_a_speck = size_m < limit_m;
  // Scaled to nothing on two axes, it is a line.
  if (!is_a_speck && part.mesh.area() > size_m * std::max(1e-6, survey.level().rounding_m) * 10)
    return std::nullopt;
  // A flash or a shield may wait at no size for its animation.
  const Material& material = survey.level().materials[part.mesh.materials[0]];
  const bool is_an_effect = material.alpha == Alpha::blended || material.shader ||
                            material.glow != Vec3(0) || material.self_light > 0;
  return Defect{.message = fmt::format(
                    "{} is scaled to {} {} {}, and cannot be seen; restore its scale, or delete it",
                    part.name, is_a_speck ? "a speck" : "a line", length_text(size_m),
                    is_a_speck ? "across" : "long"),
                .position = bounds.centre(),
                .parts = {&part},
                .measured = is_a_speck ? size_m : 0,
                .limit = limit_m,
                .severity = is_an_effect ? Severity::warning : Severity::error,
                .bounds = bounds};
}

/// Vertex colours are a look of their own.
bool is_bare(const Level& level, const Part& part, size_t triangle) {
  const Mesh& mesh = part.mesh;
  return level.materials[mesh.materials[triangle]].unassigned &&
         (mesh.colours.empty() || mesh.colours[mesh.triangles[triangle].x] == glm::vec3(1));
}

Piece bare_share_of(const Level& level, const Part& part) {
  Piece share{&part};
  for (uint32_t i = 0; i < part.mesh.size() && part.drawn(); ++i) {
    if (!is_bare(level, part, i)) continue;
    share.triangles.push_back(i);
    share.area_m2 += part.mesh.triangle(i).area();
    share.bounds.add(part.mesh.triangle(i).bounds());
  }
  return share;
}

/// `shares` are the bare ones of all its parts.
bool otherwise_has_materials(const Survey& survey, const std::vector<Piece>& shares) {
  // Copies count once, or a thousand tufts of grass would speak for a blockout.
  std::map<std::pair<size_t, int>, bool> meshes;
  double bare_m2 = 0;
  double all_m2 = 0;
  for (const Piece& share : shares) {
    const Part& part = *share.part;
    if (!part.drawn()) continue;
    const double own_m2 = part.mesh.area();
    all_m2 += own_m2;
    bare_m2 += share.area_m2;
    const int size =
        part.mesh.size() <= triangles_in_a_box ? round_to_int(std::min(own_m2, 1e6) * 10) : 0;
    meshes[{survey.things().asset_of(part), size}] = 2 * share.area_m2 > own_m2;
  }
  const auto count = std::ranges::count_if(meshes, [](const auto& mesh) { return mesh.second; });
  return 3 * count <= std::ssize(meshes) && 2 * bare_m2 <= all_m2;
}

std::vector<Copy> bare_parts(const Survey& survey) {
  constexpr double framed_m = 1.5;
  const Level& level = survey.level();
  const auto shares = parallel_gather<Piece>(level.parts.size(), [&](size_t i, auto& out) {
    out.push_back(bare_share_of(level, level.parts[i]));
  });
  const auto is_dressed = [](const Piece& share) { return share.area_m2 < 1e-9; };
  if (std::ranges::all_of(shares, is_dressed) || !otherwise_has_materials(survey, shares))
    return {};
  std::map<std::pair<size_t, size_t>, int> dressed_copies;
  const auto shape_of = [](const Part& part) {
    return std::pair(part.mesh.size(), part.mesh.positions.size());
  };
  for (const Piece& share : shares) {
    if (share.part->drawn() && !is_plain(share.part->mesh))
      dressed_copies[shape_of(*share.part)] += is_dressed(share) ? 1 : -1;
  }
  return parallel_gather<Copy>(shares.size(), [&](size_t i, std::vector<Copy>& out) {
    const Piece& share = shares[i];
    const auto seen = is_dressed(share) ? std::nullopt : sighting_of(survey, share);
    if (!seen) return;
    // Plain grey may be what its author wants, unless most of its copies have more.
    const auto copies = dressed_copies.find(shape_of(*share.part));
    const bool is_odd = copies != dressed_copies.end() && copies->second > 0;
    const Box near = box_around(seen->point, framed_m);
    out.push_back(
        {{.message = fmt::format(
              "{} has no material on {:.3g} m², in a level that otherwise has them; give it one",
              share.part->name, share.area_m2),
          .position = seen->point,
          .parts = {share.part},
          .measured = share.area_m2,
          .unit = "m²",
          .severity = is_odd ? Severity::error : Severity::warning,
          .bounds = {glm::max(near.min, share.bounds.min), glm::min(near.max, share.bounds.max)},
          .eye = seen->eye},
         {is_odd ? survey.things().asset_of(*share.part) : 0, bare}});
  });
}

Outcome run(const Survey& survey, const Settings& settings) {
  Outcome outcome;
  std::vector<Copy> faults;
  find_far(survey, settings.number("far"), faults);
  for (const Part& part : survey.level().parts) {
    if (!part.drawn() || part.mesh.size() == 0) continue;
    ++outcome.samples;
    if (const auto defect = collapsed_part(survey, part, settings.number("least_size")))
      faults.push_back({*defect, {survey.things().asset_of(part), collapsed}});
  }
  for (Copy& fault : bare_parts(survey)) faults.push_back(std::move(fault));
  outcome.defects = gathered(faults, in_the_asset);
  return outcome;
}

}  // namespace

Check stray_check() {
  return {
      .id = "stray",
      .summary = "No part is lost far away, scaled to nothing or left without a material",
      .explanation =
          "A part, or a piece of one, is lost if it is further than `far` from the rest of the "
          "level, and 20 times its own size. So a backdrop passes, as does anything with a start "
          "or a marker at it. One that is overhead may be a bird or a star, and is a warning.\n\n"
          "A part is scaled to nothing if it is a speck or a line. One that glows or is "
          "see-through may be an effect at rest, and is a warning.\n\n"
          "A part with neither a material nor vertex colours is a finding if a player sees it, and "
          "two in three of the level's meshes and half its area have them. That is one warning for "
          "all such parts, but an error for one whose copies have a material.",
      .sample_noun = "part",
      .settings = {{"far", {50}, {1, 1e6}, "Metres from the rest within which no part is lost"},
                   {"least_size", {0.002}, {0, 1}, "Metres across, under which a part is a speck"}},
      .run = run};
}

}  // namespace snag
