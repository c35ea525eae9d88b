#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

void restyle(Site& site, const MaterialSpec& spec) {
  std::vector<MaterialId> targets{material_named(site.level, spec.name, spec.source)};
  if (targets[0] == paint::wall) targets.push_back(paint::wall_band);
  for (const MaterialId id : targets) {
    Material& material = site.level.materials[id];
    material.colour = spec.colour.value_or(material.colour);
    material.roughness = spec.roughness.value_or(material.roughness);
    if (spec.shader.empty()) continue;
    const Path file = site.file_named(spec.source, spec.shader);
    material.shader = {file.string(), read_file(file)};
  }
}

void add_rock(Site& site) {
  for (const Square& square : site.layout.squares()) {
    Mesh& mesh = site.rock[site.layout.index_of(square)];
    mesh.uvs.clear();
    site.level.parts.push_back({.name = "rock/" + square.cell.text(),
                                .role = Role::collision,
                                .source = square.source,
                                .mesh = std::move(mesh)});
  }
}

}  // namespace

void Site::add(const Square& square, const std::string& kind, const std::string& detail, Mesh mesh,
               Role role) {
  if (mesh.size() == 0) return;
  if (role == Role::structure) rock[layout.index_of(square)].append(mesh);
  level.parts.push_back({.name = kind + "/" + square.cell.text() + (detail.empty() ? "" : "/" + detail),
                         .kind = kind,
                         .role = role,
                         .source = square.source,
                         .mesh = std::move(mesh),
                         .solid = role == Role::door});
}

std::vector<const Square*> Site::squares_near(const Vec2& point, double reach_m) const {
  std::vector<const Square*> squares;
  const Cell first = layout.cell_of(point - reach_m);
  const Cell last = layout.cell_of(point + reach_m);
  for (int row = first.row; row <= last.row; ++row) {
    for (int column = first.column; column <= last.column; ++column) {
      if (const Square* square = layout.at({column, row})) squares.push_back(square);
    }
  }
  return squares;
}

Path Site::file_named(const Source& source, const std::string& name) const {
  try {
    Path file = named_file(plan.file, name, options.project.empty() ? plan.file.parent_path() : options.project);
    if (!std::filesystem::is_regular_file(file)) throw InputError("there is no file " + file.string());
    return file;
  } catch (const InputError& error) {
    throw InputError(source, error.what());
  }
}

MaterialId material_named(const Level& level, const std::string& name, const Source& source) {
  std::vector<std::string> names;
  for (const Material& material : level.materials) {
    if (material.name == name) return names.size();
    names.push_back(material.name);
  }
  throw InputError(source, fmt::format("unknown material '{}'; {}", name, suggestion(name, names)));
}

Level build_level(const Plan& plan, const BuildOptions& options) {
  Site site{plan, options, Layout(plan),
            Level{.file = plan.file.string(),
                  .materials = theme_materials(plan.theme),
                  .cameras = plan.shots,
                  .kinds = plan.kinds,
                  .player = options.player,
                  .expectations = plan.expectations}};
  site.rock.resize(site.layout.squares().size());
  site.furniture.resize(site.layout.squares().size());
  for (const Square& square : site.layout.squares()) {
    build_surfaces(site, square);
    build_walls(site, square);
    build_ledges(site, square);
  }
  hang_lamps(site);
  furnish(site);
  add_rock(site);
  for (const MaterialSpec& spec : plan.materials) restyle(site, spec);

  const Square& entrance = site.layout.entrance();
  const Vec3 middle = at_height(entrance.rect.centre(), entrance.surface_y(entrance.rect.centre()));
  site.level.ground = lay_ground(site);
  const bool furnished = !site.furniture[site.layout.index_of(entrance)].empty();
  const auto free = site.level.ground->nearest(on_ground(middle), plan.square_m, middle.y - 0.1, middle.y + 0.1);
  site.level.start = free && (furnished || entrance.is(SquareKind::door)) ? free->position : middle;
  site.level.landmarks = find_landmarks(site);
  for (const Damage& damage : plan.damage) do_damage(damage, site.level);
  return std::move(site.level);
}

}  // namespace snag
