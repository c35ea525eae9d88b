#include "harness/reference/earlier.hpp"

#include <sstream>

#include "harness/geometry/shapes.hpp"

namespace snag {
namespace {

/// The box round anything larger would hide more than it tells.
constexpr double largest_stand_in_m = 6;
constexpr double least_move_m = 5e-5;

std::optional<MaterialId> material_named(const Level& level, const std::string& name) {
  for (MaterialId id = 0; id < level.materials.size(); ++id) {
    if (record_name(level.materials[id].name) == name) return id;
  }
  return std::nullopt;
}

/// Returns which materials look other than they did.
std::vector<bool> restore_colours(const Record& before, const Record& today, Level& level) {
  std::vector<bool> changed(level.materials.size());
  for (const auto& [name, look] : before.looks) {
    const auto id = material_named(level, name);
    if (!id || !today.looks.contains(name) || today.looks.at(name) == look) continue;
    changed[*id] = true;
    Vec3& colour = level.materials[*id].colour;
    if (look.contains("colour"))
      std::istringstream(look.at("colour")) >> colour.r >> colour.g >> colour.b;
  }
  return changed;
}

Box box_of(const Level& level, const Record::PartLine& line) {
  return transformed(level.space.level_from_file(),
                     Box{line.centre - line.size / 2.0, line.centre + line.size / 2.0});
}

Role role_of(const Record::PartLine& line) {
  const auto name = std::ranges::find(role_names, line.role);
  return name == role_names.end() ? Role::structure : static_cast<Role>(name - role_names.begin());
}

/// `like`, put where `line` has it; or its box, if there is nothing like it.
Mesh mesh_for(const Level& level, const Record::PartLine& line, const Mesh* like) {
  const Box box = box_of(level, line);
  const auto material = material_named(level, line.materials);
  if (like == nullptr) return make_box(box, material.value_or(level.materials.size() - 1));
  Mesh mesh = *like;
  mesh.transform(placement(box.centre() - mesh.bounds().centre()));
  if (material) std::ranges::fill(mesh.materials, *material);
  return mesh;
}

}  // namespace

Earlier earlier_level(const Level& now, const Record& before) {
  const Record today = record_of(now);
  const auto names = record_names(now);
  Earlier earlier{now, std::vector<bool>(now.parts.size())};
  Level& level = earlier.level;
  const auto recoloured = restore_colours(before, today, level);
  level.materials.push_back({.name = "stand-in"});

  std::map<std::string, const Mesh*> shapes;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) shapes.emplace(today.parts.at(names[i]).geometry, &now.parts[i].mesh);
  }
  const auto shape_of = [&](const Record::PartLine& line) {
    return shapes.contains(line.geometry) ? shapes.at(line.geometry) : nullptr;
  };
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    Part& part = level.parts[i];
    earlier.differs[i] = true;
    if (!before.parts.contains(names[i])) {
      part.mesh = {};
      continue;
    }
    const Record::PartLine& was = before.parts.at(names[i]);
    const Record::PartLine& is = today.parts.at(names[i]);
    const bool same_shape = was.geometry == is.geometry;
    if (same_shape && was.materials == is.materials &&
        glm::distance(was.centre, is.centre) * today.metres_per_unit < least_move_m)
      earlier.differs[i] = part.drawn() && std::ranges::any_of(part.mesh.materials, [&](auto id) {
                             return recoloured[id];
                           });
    else if (const Mesh* like = same_shape ? &now.parts[i].mesh : shape_of(was);
             like != nullptr || glm::length(box_of(now, was).size()) < largest_stand_in_m)
      part.mesh = mesh_for(level, was, like);
  }
  for (const auto& [name, was] : before.parts) {
    if (today.parts.contains(name)) continue;
    level.parts.push_back(
        {.name = name, .role = role_of(was), .mesh = mesh_for(level, was, shape_of(was))});
    earlier.differs.push_back(true);
  }
  return earlier;
}

}  // namespace snag
