#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

struct Overlap {
  Vec3 position;
  std::pair<const Part*, const Part*> parts;
  double area_m2;
  Box bounds;
  Vec3 eye;
};

bool look_different(const Face& a, const Face& b, const Polygon& shared) {
  constexpr double one_shade = 0.004;
  const Material& first = *a.material;
  const Material& second = *b.material;
  const auto code = [](const Material& material) {
    return material.shader ? material.shader->code : "";
  };
  if (first.texture != second.texture || code(first) != code(second) ||
      glm::distance(first.glow, second.glow) > one_shade ||
      std::abs(first.roughness - second.roughness) > 0.1)
    return true;
  return std::ranges::any_of(shared, [&](const Vec3& corner) {
    const Vec3 point = glm::mix(corner, shared.centre(), 0.3);
    const auto tint = [&](const Face& face) {
      return face.material->colour * face.part->mesh.colour_at(face.index, point);
    };
    if (glm::distance(tint(a), tint(b)) > one_shade) return true;
    if (!first.texture) return false;
    const Vec2 uv_a = a.part->mesh.uv_at(a.index, point);
    const Vec2 uv_b = b.part->mesh.uv_at(b.index, point);
    if (glm::length(uv_a - uv_b - glm::round(uv_a - uv_b)) < 1e-3) return false;
    // Palette textures give many coordinates one colour, so the texels themselves are compared.
    const Image& image = first.texture->image();
    const auto texel = [&](const Vec2& uv) {
      const glm::ivec2 at(glm::fract(uv) * Vec2(image.width, image.height));
      return Vec3(image.at(std::min(at.x, image.width - 1), std::min(at.y, image.height - 1)));
    };
    return glm::distance(texel(uv_a), texel(uv_b)) > 6;
  });
}

/// The share of `shared` that some eye sees, judged at a few points, and one such eye.
std::optional<std::pair<double, Vec3>> seen_share(const Survey& survey, const Polygon& shared,
                                                  const Vec3& normal, bool both_sides) {
  std::optional<Vec3> witness;
  double tried = 0;
  double seen = 0;
  const auto look_at = [&](const Vec3& point) {
    auto eye = survey.eye_on(point, normal);
    if (!eye && both_sides) eye = survey.eye_on(point, -normal);
    // Faces back to back with a third, as under a crate, are sealed away however they are
    // approached.
    const Vec3 out = eye && glm::dot(*eye - point, normal) < 0 ? -normal : normal;
    if (eye && survey.sight().first_hit({point + out * 3e-4, out, 2e-3})) eye.reset();
    ++tried;
    seen += eye ? 1 : 0;
    if (!witness) witness = eye;
  };
  const Vec3* corner = shared.begin();
  const double spacing_m = std::max(0.15, std::sqrt(shared.area()) / 5);
  for (const Vec3* next = corner + 2; next != shared.end(); ++next) {
    const Triangle piece{{*corner, *(next - 1), *next}};
    if (piece.area() > 1e-8) for_each_sample(piece, spacing_m, look_at);
  }
  return witness ? std::optional(std::pair(seen / tried, *witness)) : std::nullopt;
}

/// Whether `other` is wholly outside an edge of `triangle`, as nearly all its neighbours are.
bool is_beside(const Triangle& triangle, const Triangle& other, const Vec3& normal) {
  for (int i = 0; i < 3; ++i) {
    const Vec3 inward = glm::cross(normal, triangle[i + 1] - triangle[i]);
    const auto is_out = [&](const Vec3& point) {
      return glm::dot(point - triangle[i], inward) < 1e-12;
    };
    if (std::ranges::all_of(other.corners, is_out)) return true;
  }
  return false;
}

void add_overlaps(const Survey& survey, const Face& face, double apart_m,
                  std::vector<Overlap>& out) {
  const Triangle triangle = face.triangle();
  const Vec3 normal = triangle.normal();
  std::vector<const Face*> coplanar;
  const auto consider = [&](const Face& other) {
    const Triangle second = other.triangle();
    const Vec3 across = second.area_vector();
    const double facing = glm::dot(across, normal);
    if (facing * facing > 0.9998 * glm::dot(across, across) &&
        (facing > 0 || face.two_sided || other.two_sided) && !is_beside(triangle, second, normal))
      coplanar.push_back(&other);
  };
  survey.drawn().for_each_in(triangle.bounds().grown(apart_m), consider, &face);
  std::ranges::sort(coplanar);
  for (const Face* other : coplanar) {
    Polygon shared(other->triangle());
    shared.keep_over(triangle);
    // A sliver along a shared edge is rounding, and too thin to flicker.
    if (shared.empty() || 2 * shared.area() <= std::max(1e-3, 2 * apart_m) * shared.perimeter())
      continue;
    const auto is_apart = [&](const Vec3& point) {
      return std::abs(glm::dot(point - triangle[0], normal)) > apart_m;
    };
    if (std::ranges::any_of(shared, is_apart) || !look_different(face, *other, shared)) continue;
    const bool opposed = glm::dot(other->triangle().normal(), normal) < 0;
    const Vec3 shown = opposed && face.two_sided && !other->two_sided ? -normal : normal;
    // Its very edge can be seen even where it is buried, as the top of a wall is under a slab.
    Polygon inner(other->triangle());
    inner.keep_over(triangle, 4e-4);
    inner.keep_over(other->triangle(), 4e-4);
    if (inner.empty()) continue;
    const auto seen = seen_share(survey, inner, shown, face.two_sided && other->two_sided);
    if (!seen) continue;
    Box bounds;
    for (const Vec3& point : shared) bounds.add(point);
    out.push_back({shared.centre(),
                   {face.part, other->part},
                   shared.area() * seen->first,
                   bounds,
                   seen->second});
  }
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

Defect placed_twice(std::vector<const Part*> parts) {
  const Box bounds = parts[0]->mesh.bounds();
  const std::string first = parts[0]->name;
  std::rotate(parts.begin(), parts.begin() + 1, parts.end());
  return {.message = fmt::format(
              "{} is placed twice: {} has the same triangles in the same place; delete one", first,
              parts[0]->name),
          .position = bounds.centre(),
          .parts = parts,
          .measured = parts[0]->mesh.area(),
          .unit = "m²",
          .bounds = bounds};
}

Defect fighting(const std::vector<Overlap>& patch) {
  const Overlap& largest = *std::ranges::max_element(patch, {}, &Overlap::area_m2);
  Defect defect{.unit = "m²", .eye = largest.eye};
  // The smaller part is the likelier to be the one that was laid on the other.
  defect.parts = {largest.parts.second};
  add_once(defect.parts, largest.parts.first);
  std::ranges::stable_sort(defect.parts, {}, [](const Part* part) { return part->mesh.area(); });
  for (const Overlap& overlap : patch) {
    defect.measured += overlap.area_m2;
    defect.bounds.add(overlap.bounds);
    defect.position += overlap.position * overlap.area_m2;
    add_once(defect.parts, overlap.parts.first);
    add_once(defect.parts, overlap.parts.second);
  }
  defect.position /= defect.measured;
  defect.message = fmt::format(
      "{} lie in one plane over {:.3g} m² and will flicker; part or trim them",
      defect.parts.size() == 1 ? "two faces of " + defect.parts[0]->name : part_list(defect.parts),
      defect.measured);
  return defect;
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

Outcome run(const Survey& survey, const Settings& settings) {
  require_eyes(survey);
  const auto faces = survey.drawn().faces();
  Outcome outcome{.samples = faces.size()};
  std::vector<const Part*> repeats;
  for (const auto& twins : twins_of(survey)) {
    outcome.defects.push_back(placed_twice(twins));
    repeats.insert(repeats.end(), twins.begin() + 1, twins.end());
  }
  std::ranges::sort(repeats);
  const double apart_m = settings.number("apart");
  auto overlaps = parallel_gather<Overlap>(
      faces.size(), [&](size_t i, auto& out) { add_overlaps(survey, faces[i], apart_m, out); });
  std::erase_if(overlaps, [&](const Overlap& overlap) {
    return std::ranges::binary_search(repeats, overlap.parts.first) ||
           std::ranges::binary_search(repeats, overlap.parts.second);
  });
  for (const auto& patch : patches_of(overlaps)) {
    Defect defect = fighting(patch);
    defect.limit = settings.number("least_area");
    if (defect.measured > defect.limit) outcome.defects.push_back(defect);
  }
  return outcome;
}

}  // namespace

Check z_fighting_check() {
  return {
      .id = "z-fighting",
      .summary = "No two visible faces that look different lie in one plane",
      .explanation =
          "Faces that overlap in one plane flicker as the camera moves. They are a finding where "
          "a player can see the overlap and the two would differ in colour, texture or shader. "
          "Faces that only share an edge, the underside of a crate, an overlap buried in a wall "
          "and a decal 0.4 mm proud all pass.\n\n"
          "A part that is placed twice, triangle for triangle, is a finding however it looks.",
      .sample_noun = "triangle",
      .settings = {{"apart", {0.0002}, {0, 0.1}, "Metres within which two faces lie in one plane"},
                   {"least_area", {0.0004}, {0, 100}, "Square metres of overlap that pass"}},
      .yields_to = {"strip-over-floor", "poke-through"},
      .run = run};
}

}  // namespace snag
