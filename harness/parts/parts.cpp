#include "harness/parts/parts.hpp"

#include "harness/core/text.hpp"
#include "harness/parts/guess.hpp"

namespace snag {
namespace {

bool is_unknown(const Part& part) {
  return part.role == Role::structure && part.basis == Basis::guessed && part.kind.empty() &&
         part.mesh.size() > 0;
}

/// A shell round everything else, so far from it all that nobody could take it for a building.
bool is_dome(const Level& level, const std::vector<Box>& bounds, size_t index) {
  constexpr double least_radius_m = 40;
  constexpr int directions = 32;
  const Box& own = bounds[index];
  if (std::min(own.size().x, own.size().z) < 2 * least_radius_m || own.size().y < least_radius_m)
    return false;
  Box others;
  for (size_t i = 0; i < bounds.size(); ++i) {
    if (i != index && level.parts[i].drawn() && !bounds[i].empty()) others.add(bounds[i].centre());
  }
  if (others.empty() || !own.grown(1).contains(others.min) || !own.grown(1).contains(others.max))
    return false;
  const RayScene shell(level, [&](const Face& face) { return face.part == &level.parts[index]; });
  if (shell.nearest(others.centre(), std::max(least_radius_m, glm::length(others.size()) / 2)))
    return false;
  for (int i = 0; i < directions; ++i) {
    const Ray ray{others.centre(), sphere_direction(i, 2 * directions)};
    if (ray.direction.y > 0.2 && !shell.first_shown(ray)) return false;
  }
  return true;
}

/// A flat mesh with nothing but water for a material.
bool is_water(const Level& level, const Part& part, const Box& bounds) {
  const auto& materials = part.mesh.materials;
  if (bounds.size().y >= 0.1 * std::max(bounds.size().x, bounds.size().z) ||
      std::ranges::count(materials, materials[0]) != std::ssize(materials))
    return false;
  const Material& material = level.materials[materials[0]];
  const auto words = words_of(material.name);
  return (material.alpha == Alpha::blended || material.shader) &&
         (std::ranges::count(words, "water") > 0 || std::ranges::count(words, "ocean") > 0);
}

void mark_props(Level& level, const RayScene& drawn) {
  std::vector<const Mesh*> meshes;
  meshes.reserve(level.parts.size());
  for (const Part& part : level.parts) meshes.push_back(is_unknown(part) ? &part.mesh : nullptr);
  const std::vector<bool> are_props = guess_props(drawn, meshes, [&](const Face& face) {
    return std::optional<size_t>(face.part - level.parts.data());
  });
  for (size_t i = 0; i < meshes.size(); ++i) {
    if (are_props[i]) level.parts[i].role = Role::prop;
  }
}

/// How alike two boxes are, from 0 for apart to 1 for the same.
double likeness(const Box& a, const Box& b) {
  const auto volume = [](const Vec3& size) { return size.x * size.y * size.z; };
  const double both = volume(glm::max(glm::min(a.max, b.max) - glm::max(a.min, b.min), 0.0));
  return both / (volume(a.size()) + volume(b.size()) - both);
}

/// A collider belongs to the drawn part that is most nearly of its size, in its place.
std::optional<size_t> owner_of(const Level& level, const RayScene& drawn,
                               const std::vector<Box>& bounds, size_t collider) {
  constexpr double furthest_m = 0.5;
  constexpr size_t most_samples = 12;
  const Mesh& mesh = level.parts[collider].mesh;
  std::optional<size_t> owner;
  double best = 0.25;
  for (size_t i = 0; i < mesh.size(); i += mesh.size() / most_samples + 1) {
    const auto near = drawn.nearest(mesh.triangle(i).centre(), furthest_m);
    if (!near) continue;
    const size_t other = near->face->part - level.parts.data();
    const double alike = likeness(bounds[collider].grown(hand_m), bounds[other].grown(hand_m));
    if (alike <= best) continue;
    best = alike;
    owner = other;
  }
  return owner;
}

}  // namespace

void classify_parts(Level& level) {
  std::vector<Box> bounds(level.parts.size());
  parallel_for(bounds.size(), [&](size_t i) { bounds[i] = level.parts[i].mesh.bounds(); });
  for (size_t i = 0; i < bounds.size(); ++i) {
    if (is_unknown(level.parts[i]) && is_dome(level, bounds, i)) level.parts[i].role = Role::sky;
    if (is_unknown(level.parts[i]) && is_water(level, level.parts[i], bounds[i]))
      level.parts[i].role = Role::water;
  }
  const auto is_unowned = [](const Part& part) {
    return part.role == Role::collision && !part.owner && part.mesh.size() > 0;
  };
  if (std::ranges::none_of(level.parts, is_unknown) &&
      std::ranges::none_of(level.parts, is_unowned))
    return;

  const RayScene drawn(level, [](const Face& face) { return face.part->drawn(); });
  mark_props(level, drawn);
  parallel_for(level.parts.size(), [&](size_t i) {
    Part& part = level.parts[i];
    if (!is_unowned(part)) return;
    part.owner = owner_of(level, drawn, bounds, i);
    if (part.owner && level.parts[*part.owner].role == Role::door) part.kind = "door";
  });
}

}  // namespace snag
