#include <fmt/format.h>

#include <glm/matrix.hpp>

#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

/// The way that a sheet or a plate faces, across the ground.
double yaw_of(const Mesh& mesh) {
  Vec3 facing{0};
  for (size_t i = 0; i < mesh.size(); ++i) facing += mesh.triangle(i).area_vector();
  return std::atan2(facing.x, facing.z);
}

void put_stand_in(Damage::StandIn shape, const Vec3& size_m, Mesh& mesh) {
  if (shape == Damage::StandIn::one_trunk) {
    mesh.grain = mesh.positions;
    return;
  }
  if (shape == Damage::StandIn::backless) {
    mesh = mesh.subset([&](size_t i) { return mesh.triangle(i).normal().z > -0.7; });
    return;
  }
  if (shape == Damage::StandIn::smeared) {
    for (glm::vec2& uv : mesh.uvs) uv.y /= 10;
    return;
  }
  const Mat4 level_from_own = placement(mesh.bounds().centre(), yaw_of(mesh));
  mesh.transform(glm::inverse(level_from_own));
  const MaterialId material = mesh.materials.at(0);
  const Box old = mesh.bounds();
  if (shape == Damage::StandIn::box)
    mesh = make_box({old.centre() - size_m / 2.0, old.centre() + size_m / 2.0}, material);
  if (shape == Damage::StandIn::card) {
    const Vec3 half{Vec2(size_m) / 2.0, 0};
    const Vec3 middle{Vec2(old.centre()), old.max.z};
    add_face(mesh = {},
             {middle - half, middle + half * Vec3(1, -1, 0), middle + half,
              middle - half * Vec3(1, -1, 0)},
             material);
  }
  const Box box = mesh.bounds();
  mesh.uvs.clear();
  for (const Vec3 point : mesh.positions)
    mesh.uvs.emplace_back((point.x - box.min.x) / box.size().x,
                          (box.max.y - point.y) / box.size().y);
  mesh.transform(level_from_own);
}

void alter(const Damage& damage, const Level& level, Part& part) {
  if (damage.shape) put_stand_in(*damage.shape, damage.size_m, part.mesh);
  if (damage.action == Damage::Action::flip) part.mesh.flip();
  if (damage.by_m != Vec3(0) || damage.turn != 0) {
    const Vec3 centre = part.mesh.bounds().centre();
    part.mesh.transform(placement(centre + damage.by_m, damage.turn) * placement(-centre));
  }
  if (damage.material)
    std::ranges::fill(part.mesh.materials, material_named(level, *damage.material, damage.source));
  part.name = damage.name.value_or(part.name);
  part.kind = damage.kind.value_or(part.kind);
  part.role = damage.role.value_or(part.role);
}

}  // namespace

void do_damage(const Damage& damage, Level& level) {
  for (const std::string& pattern : damage.parts) {
    if (std::ranges::any_of(level.parts,
                            [&](const Part& part) { return matches(pattern, part.name); }))
      continue;
    std::vector<std::string> names;
    names.reserve(level.parts.size());
    for (const Part& part : level.parts) names.push_back(part.name);
    throw InputError(damage.source,
                     fmt::format("no part matches '{}'; {}", pattern, suggestion(pattern, names)));
  }
  const auto is_hit = [&](const Part& part) { return matches_any(damage.parts, part.name); };
  if (damage.action == Damage::Action::remove) {
    std::erase_if(level.parts, is_hit);
    return;
  }
  for (size_t i = 0, count = level.parts.size(); i < count; ++i) {
    if (!is_hit(level.parts[i])) continue;
    if (damage.action != Damage::Action::copy) {
      alter(damage, level, level.parts[i]);
      continue;
    }
    Part copy = level.parts[i];
    copy.name += "/copy";
    copy.source = damage.source;
    alter(damage, level, copy);
    level.parts.push_back(std::move(copy));
  }
}

}  // namespace snag
