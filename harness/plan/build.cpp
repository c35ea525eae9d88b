#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

void add_rock(Site& site) {
  for (const Square& square : site.layout.squares()) {
    Mesh& mesh = site.rock[site.layout.index_of(square)];
    mesh.uvs = {};
    site.level.parts.push_back({.name = "rock/" + square.cell.text(),
                                .role = Role::collision,
                                .source = square.source,
                                .mesh = std::move(mesh)});
  }
}

/// The middle of the entrance, or the nearest free floor if something stands there.
Vec3 start_of(const Site& site, const Ground& ground) {
  const Square& entrance = site.layout.entrance();
  const Vec3 middle = at_height(entrance.rect.centre(), entrance.surface_y(entrance.rect.centre()));
  if (!ground.over(on_ground(middle)).empty()) return middle;
  const auto free =
      ground.nearest(on_ground(middle), site.plan.square_m, middle.y - 0.1, middle.y + 0.1);
  return free ? free->position : middle;
}

}  // namespace

void Site::add(const Square& square, const std::string& kind, const std::string& detail, Mesh mesh,
               Role role) {
  if (mesh.size() == 0) return;
  if (role == Role::structure) rock[layout.index_of(square)].append(mesh);
  level.parts.push_back(
      {.name = kind + "/" + square.cell.text() + (detail.empty() ? "" : "/" + detail),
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

Path Site::project() const {
  return options.project.empty() ? plan.file.parent_path() : options.project;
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
                  .framings = plan.framings,
                  .lights = plan.showcase.lights,
                  .atmosphere = plan.showcase.atmosphere,
                  .kinds = plan.kinds,
                  .player = options.player,
                  .walked = !plan.map.empty(),
                  .expectations = plan.expectations}};
  site.rock.resize(site.layout.squares().size());
  site.furniture.resize(site.layout.squares().size());
  mix_materials(site);
  for (const Square& square : site.layout.squares()) {
    build_surfaces(site, square);
    build_walls(site, square);
    build_ledges(site, square);
  }
  hang_lamps(site);
  hang_signs(site);
  place_parts(site);
  furnish(site);
  add_rock(site);
  if (site.level.walked) {
    site.level.start = start_of(site, site.level.ground.emplace(lay_ground(site)));
    site.level.landmarks = find_landmarks(site);
  }
  for (const Damage& damage : plan.damage) do_damage(damage, site.level);
  for (Part& part : site.level.parts) {
    part.basis = Basis::declared;
    const auto kind = feature_kind(part.role);
    if (!kind) continue;
    const Box box = part.mesh.bounds();
    Feature& feature =
        site.level.features.emplace_back(Feature{*kind, part.name, part.source, box.centre(), box});
    if (part.role == Role::start) feature.position = feature.foot();
    feature.is_open_ended = part.role == Role::water || part.role == Role::mover;
    part.gives_way = true;
  }
  return std::move(site.level);
}

}  // namespace snag
