#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

void alter(const Damage& damage, const Level& level, Part& part) {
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
    if (std::ranges::any_of(level.parts, [&](const Part& part) { return matches(pattern, part.name); })) continue;
    std::vector<std::string> names;
    names.reserve(level.parts.size());
    for (const Part& part : level.parts) names.push_back(part.name);
    throw InputError(damage.source, fmt::format("no part matches '{}'; {}", pattern, suggestion(pattern, names)));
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
