#include <fmt/format.h>

#include <set>

#include "checks/z_fighting_overlaps.hpp"
#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// The angle that a pixel of an ordinary screen spans.
constexpr double pixel = 1e-3;
/// What flickers must fill this solid angle.
constexpr double least_steradians = 4 * pixel * pixel;
/// A strip that is narrower than a finger only roughens the line between two surfaces.
constexpr double finger_m = 0.01;
/// Colours this near are no further apart than those in the grain of one texture. It takes a patch
/// as wide as a hand for their flicker to catch the eye.
constexpr double faint_contrast = 16.0 / 255;
constexpr double hand_m = 0.1;
/// Patches that differ more than this in area are not alike.
constexpr double like_ratio = 10;
/// Patches this near each other, a room's width, are of one run.
constexpr double run_m = 4;

/// One patch that flickers, or one part that is placed twice.
struct Place {
  Defect defect;
  std::pair<const Part*, const Part*> parts;
  std::pair<const Material*, const Material*> materials{};  ///< None for a part placed twice.
};

/// Most engines keep such faces out of the depth buffer, but can be told not to.
bool is_of_blends(const Overlap& overlap) {
  return overlap.materials.first->alpha == Alpha::blended &&
         overlap.materials.second->alpha == Alpha::blended;
}

/// A shader need not lay its texture by the mesh's coordinates, and many lay it by the world's.
bool is_of_one_shader(const Overlap& overlap) {
  const auto& [first, second] = overlap.materials;
  return first->shader && first->shader == second->shader && first->texture &&
         first->texture == second->texture && first->colour == second->colour;
}

/// Drawn parts with the very same triangles, in the level's order.
std::vector<std::vector<const Part*>> twins_of(const Survey& survey) {
  const auto& all = survey.level().parts;
  std::vector<uint64_t> hashes(all.size());
  parallel_for(all.size(), [&](size_t p) {
    for (size_t i = 0; i < all[p].mesh.size() && all[p].drawn(); ++i) {
      const Triangle triangle = all[p].mesh.triangle(i);
      const auto snap = [](const Vec3& point) { return glm::floor(point * 5e3 + 0.737); };
      if (triangle.has_area())
        hashes[p] += corner_hash({{snap(triangle[0]), snap(triangle[1]), snap(triangle[2])}});
    }
  });
  std::map<uint64_t, std::vector<const Part*>> alike;
  for (size_t p = 0; p < all.size(); ++p) {
    if (hashes[p] != 0) alike[hashes[p]].push_back(&all[p]);
  }
  std::vector<std::vector<const Part*>> twins;
  for (const auto& [hash, parts] : alike) {
    if (parts.size() > 1) twins.push_back(parts);
  }
  std::ranges::sort(twins);
  return twins;
}

Place placed_twice(std::vector<const Part*> parts, bool flickers) {
  const Part* first = parts[0];
  const Box bounds = first->mesh.bounds();
  std::rotate(parts.begin(), parts.begin() + 1, parts.end());
  return {{.message = fmt::format(
               "{} is placed twice: {} has the same triangles in the same place; delete one",
               first->name, parts[0]->name),
           .position = bounds.centre(),
           .parts = parts,
           .measured = first->mesh.area(),
           .unit = "m²",
           .severity = flickers ? Severity::error : Severity::warning,
           .bounds = bounds},
          {first, parts[0]}};
}

/// How a patch shows, unless a player is sure to notice it.
std::optional<std::string> slight_look(const std::vector<Overlap>& patch, const Defect& whole) {
  if (std::ranges::all_of(patch, is_of_blends)) return "if blended faces write their depth";
  if (std::ranges::all_of(patch, is_of_one_shader)) return "if their shader draws them unlike";
  // In a fine mesh, each overlap is narrow however wide the patch is.
  double width_m = whole.measured / glm::length(whole.bounds.size());
  double contrast = 0;
  double nearest_m = infinity;
  for (const Overlap& overlap : patch) {
    width_m = std::max(width_m, overlap.width_m);
    contrast = std::max(contrast, overlap.contrast);
    nearest_m = std::min(nearest_m, glm::distance(overlap.eye, overlap.position));
  }
  if (width_m < std::max(finger_m, pixel * nearest_m))
    return fmt::format("in a line {} wide", length_text(width_m));
  if (width_m < hand_m && contrast < faint_contrast) return "faintly";
  return std::nullopt;
}

Place fighting(const std::vector<Overlap>& patch) {
  const Overlap& largest = *std::ranges::max_element(patch, {}, &Overlap::area_m2);
  Defect defect{.unit = "m²", .eye = largest.eye};
  // The smaller part is the likelier to be the one that was laid on the other.
  defect.parts = {largest.parts.second};
  add_once(defect.parts, largest.parts.first);
  std::ranges::stable_sort(defect.parts, {}, [](const Part* part) { return part->mesh.area(); });
  for (const Overlap& overlap : patch) {
    defect.measured += overlap.area_m2;
    defect.bounds.add(overlap.bounds);
    add_triangles(overlap.shared, defect.patch);
    defect.position += overlap.position * overlap.area_m2;
    add_once(defect.parts, overlap.parts.first);
    add_once(defect.parts, overlap.parts.second);
  }
  defect.position /= defect.measured;
  const auto slight = slight_look(patch, defect);
  defect.severity = slight ? Severity::warning : Severity::error;
  defect.message = fmt::format(
      "{} lie in one plane over {:.3g} m² and {}; part or trim them",
      defect.parts.size() == 1 ? "two faces of " + defect.parts[0]->name : part_list(defect.parts),
      defect.measured, slight ? "may shimmer " + *slight : "will flicker");
  return {defect, largest.parts, largest.materials};
}

/// Whether some eye is near enough for the patch to be more than a speck.
bool is_noticed(const std::vector<Overlap>& patch, double area_m2) {
  return std::ranges::any_of(patch, [&](const Overlap& overlap) {
    const Vec3 way = overlap.position - overlap.eye;
    return area_m2 >= least_steradians * glm::dot(way, way);
  });
}

/// Overlaps that touch, and have a part in common, are one patch.
std::vector<std::vector<Overlap>> patches_of(const std::vector<Overlap>& overlaps) {
  std::map<const Part*, Group> by_part;
  Groups groups(overlaps.size());
  for (size_t i = 0; i < overlaps.size(); ++i) {
    for (const Part* part : {overlaps[i].parts.first, overlaps[i].parts.second}) {
      for (const size_t j : by_part[part]) {
        if (overlaps[i].bounds.grown(0.05).overlaps(overlaps[j].bounds)) groups.join(i, j);
      }
      by_part[part].push_back(i);
    }
  }
  std::vector<std::vector<Overlap>> patches;
  for (const Group& group : groups.all()) {
    patches.emplace_back();
    for (const size_t i : group) patches.back().push_back(overlaps[i]);
  }
  return patches;
}

/// Numbers the parts of `places`, alike for copies of one asset however they are turned.
std::map<const Part*, size_t> assets_of(const std::vector<Place>& places) {
  using Shape = std::tuple<size_t, std::set<MaterialId>, double>;
  std::map<const Part*, size_t> assets;
  std::multimap<Shape, const Part*> shapes;
  for (const Place& place : places) {
    for (const Part* part : {place.parts.first, place.parts.second}) {
      const Mesh& mesh = part->mesh;
      if (assets.emplace(part, 0).second)
        shapes.emplace(
            Shape(mesh.size(), {mesh.materials.begin(), mesh.materials.end()}, mesh.area()), part);
    }
  }
  size_t number = 0;
  Shape last;
  for (const auto& [shape, part] : shapes) {
    const auto& [triangles, materials, area_m2] = shape;
    if (triangles != std::get<0>(last) || materials != std::get<1>(last) ||
        area_m2 > 1.001 * std::get<2>(last))
      ++number;
    assets[part] = number;
    last = shape;
  }
  return assets;
}

/// For two places between the same two assets.
bool share_a_cause(const Place& a, const Place& b) {
  const auto [less_m2, more_m2] = std::minmax(a.defect.measured, b.defect.measured);
  if (a.defect.severity != b.defect.severity ||
      (a.materials.first == nullptr) != (b.materials.first == nullptr))
    return false;
  // Slight patches between two materials are alike at any length, as along a seam.
  if (a.defect.severity == Severity::warning && a.materials.first != nullptr &&
      a.materials == b.materials)
    return true;
  if (more_m2 > like_ratio * less_m2) return false;
  if (std::minmax(a.parts.first, a.parts.second) != std::minmax(b.parts.first, b.parts.second))
    return true;
  // A part may be a whole level, so in one pair only a run, or the very same overlap, is one cause.
  return (a.parts.first != a.parts.second || a.materials == b.materials) &&
         (a.defect.bounds.grown(run_m).overlaps(b.defect.bounds) || more_m2 < 1.01 * less_m2);
}

std::vector<Group> causes_of(const std::vector<Place>& places) {
  const auto assets = assets_of(places);
  std::map<std::pair<size_t, size_t>, Group> by_assets;
  Groups causes(places.size());
  for (size_t i = 0; i < places.size(); ++i) {
    Group& earlier =
        by_assets[std::minmax(assets.at(places[i].parts.first), assets.at(places[i].parts.second))];
    for (const size_t j : earlier) {
      if (causes.root(i) != causes.root(j) && share_a_cause(places[i], places[j]))
        causes.join(i, j);
    }
    earlier.push_back(i);
  }
  return causes.all();
}

/// It stands at one of its largest places, and counts them all, so that one more is seen to be new.
Defect defect_of(const std::vector<Place>& places, const Group& cause) {
  double largest_m2 = 0;
  double area_m2 = 0;
  for (const size_t i : cause) {
    largest_m2 = std::max(largest_m2, places[i].defect.measured);
    area_m2 += places[i].defect.measured;
  }
  // Copies tie in area, and often in each coordinate, but not along an odd direction.
  const auto rank = [&](size_t i) {
    const Defect& defect = places[i].defect;
    return std::pair(defect.measured < 0.93 * largest_m2,
                     glm::dot(defect.position, Vec3(1, 0.3719, 0.6173)));
  };
  Defect defect = places[std::ranges::min(cause, {}, rank)].defect;
  std::set<const Part*> named(defect.parts.begin(), defect.parts.end());
  for (const size_t i : cause) {
    for (const Part* part : places[i].defect.parts) {
      if (named.insert(part).second) defect.parts.push_back(part);
    }
  }
  defect.details = {{"places", static_cast<double>(cause.size())}, {"area", area_m2}};
  if (cause.size() > 1)
    defect.message += fmt::format(", here and in {} like it ({:.3g} m² in all)",
                                  counted(cause.size() - 1, "more place"), area_m2);
  return defect;
}

Outcome run(const Survey& survey, const Settings& settings) {
  require_eyes(survey);
  auto overlaps = find_overlaps(survey, settings.number("apart"));
  const auto twins = twins_of(survey);
  std::map<const Part*, const Part*> originals;
  for (const auto& parts : twins) {
    for (size_t i = 1; i < parts.size(); ++i) originals[parts[i]] = parts[0];
  }
  std::set<const Part*> flickering;
  std::erase_if(overlaps, [&](const Overlap& overlap) {
    const auto& [first, second] = overlap.parts;
    const auto original = [&](const Part* part) {
      return originals.contains(part) ? originals.at(part) : part;
    };
    if (first != second && original(first) == original(second) && !is_of_blends(overlap))
      flickering.insert(original(first));
    return originals.contains(first) || originals.contains(second);
  });

  std::vector<Place> places;
  places.reserve(twins.size());
  for (const auto& parts : twins)
    places.push_back(placed_twice(parts, flickering.contains(parts[0])));
  for (const auto& patch : patches_of(overlaps)) {
    Place place = fighting(patch);
    place.defect.limit = settings.number("least_area");
    if (place.defect.measured > place.defect.limit && is_noticed(patch, place.defect.measured))
      places.push_back(std::move(place));
  }
  Outcome outcome{.samples = survey.drawn().faces().size()};
  for (const Group& cause : causes_of(places)) outcome.defects.push_back(defect_of(places, cause));
  return outcome;
}

}  // namespace

Check z_fighting_check() {
  return {
      .id = "z-fighting",
      .summary = "No two visible faces that look different lie in one plane",
      .explanation =
          "Faces that overlap in one plane flicker as the camera moves. They are a finding where "
          "a player sees the overlap as more than a speck, and the two differ there in colour, "
          "texel, gloss or shader. Faces that only share an edge, the underside of a crate, an "
          "overlap buried in a wall, a pane that fits its frame and a decal 0.4 mm proud all "
          "pass.\n\n"
          "It is only a warning if it is narrower than 1 cm, or than a pixel from the nearest eye, "
          "or if it is narrower than 10 cm and its colours are within 16 steps of 255, or if both "
          "faces are blended or have one shader and texture.\n\n"
          "Overlaps of a like size are one finding if they are between copies of the same two "
          "meshes, or run along one pair of parts. It shows the largest, and counts its `places`: "
          "against a baseline, one more place makes it new.\n\n"
          "A part that is placed twice, triangle for triangle, is an error if the two would "
          "flicker, and otherwise a warning.",
      .sample_noun = "triangle",
      .settings = {{"apart", {0.0002}, {0, 0.1}, "Metres within which two faces lie in one plane"},
                   {"least_area", {0.0004}, {0, 100}, "Square metres of overlap that pass"}},
      .yields_to = {"strip-over-floor", "poke-through"},
      .run = run};
}

}  // namespace snag
