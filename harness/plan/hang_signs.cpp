#include <fmt/format.h>

#include <glm/gtc/color_space.hpp>

#include "harness/core/text.hpp"
#include "harness/plan/site.hpp"

namespace snag {
namespace {

constexpr double sign_height_m = 1.45;
constexpr double from_frame_m = 0.15;

MaterialId find_or_add(Level& level, const Material& material) {
  const auto same = std::ranges::find(level.materials, material.name, &Material::name);
  if (same != level.materials.end()) return same - level.materials.begin();
  level.materials.push_back(material);
  return level.materials.size() - 1;
}

/// `place` is on the wall, and `out` the way that the wall faces.
Part sign_part(Site& site, const std::string& name, const SignSpec& spec, const std::string& theme,
               const Source& source, const Vec3& place, const Vec2& out) {
  const Vec3 plate = glm::convertSRGBToLinear(spec.theme.plate);
  Mesh mesh =
      make_sign(spec,
                find_or_add(site.level, {.name = theme + "/plate",
                                         .colour = plate,
                                         .glow = plate * spec.theme.edge_glow,
                                         .roughness = spec.theme.roughness}),
                sign_face_material(site, spec, theme, source),
                find_or_add(site.level, {.name = theme + "/fastener",
                                         .colour = glm::convertSRGBToLinear(spec.theme.fastener),
                                         .roughness = 0.3}));
  mesh.transform(placement(place, std::atan2(out.x, out.y)));
  return {name, "sign", Role::sign, source, std::move(mesh)};
}

/// Whether a straight wall is behind the whole width of a plate.
bool is_backed(const Site& site, const Vec2& place, const Vec2& out, double width_m) {
  for (const double share : {-0.5, -0.25, 0.0, 0.25, 0.5}) {
    const Vec2 point = place + facing_of(out) * (share * width_m);
    const Square* square = site.layout.at(site.layout.cell_of(point + out * 0.01));
    if (square == nullptr) return false;
    auto lines = rock_lines(site.layout, *square, wall_inset_m);
    for (const WallLine& half : partition_lines(site.layout, *square, wall_inset_m, 0))
      lines.push_back(half);
    if (is_behind(lines, point + out * 0.001) || !is_behind(lines, point - out * 0.001))
      return false;
  }
  return true;
}

void hang_by_door(Site& site, const Square& door) {
  const auto is_worn = [&](int turns) {
    const Square* room = site.layout.at(door.cell.beyond((door.outside + turns) % 4));
    return room != nullptr && room->entry->worn;
  };
  const SignSpec spec =
      sign_for(door.entry->name, site.plan.showcase.sign_themes.at(site.plan.theme),
               door.entry->worn || is_worn(0) || is_worn(2));
  const Vec2 out = -in_from_side(door.outside);
  const Vec2 latch = -in_from_side(door.latch);
  const DoorwaySpec doorway = doorway_of(site, door);
  const Vec2 middle = door.rect.centre() - latch * door.door_shift_m;
  const double half_m = spec.size_m.x / 2;
  // On the door's own wall beside the jamb, or else on the wall that runs out from it.
  std::vector<std::pair<Vec2, Vec2>> places;
  for (const Vec2& side : {latch, -latch}) {
    const Square* flank =
        site.layout.at(site.layout.cell_of(door.rect.centre() + side * site.plan.square_m));
    if (flank != nullptr) continue;
    places.emplace_back(middle + out * wall_inset_m +
                            side * (doorway.width_m / 2 + doorway.frame_m + from_frame_m + half_m),
                        out);
    places.emplace_back(door.rect.centre() + side * (site.plan.square_m / 2 - wall_inset_m) +
                            out * (wall_inset_m + frame_proud_m + from_frame_m + half_m),
                        -side);
  }
  const auto found = std::ranges::find_if(places, [&](const auto& place) {
    return is_backed(site, place.first, place.second, spec.size_m.x + 0.02);
  });
  const double over_door_m = doorway.height_m + doorway.frame_m + from_frame_m + spec.size_m.y / 2;
  const auto [place, facing] =
      found != places.end() ? *found : std::pair(middle + out * wall_inset_m, out);
  const double y = door.floor.from_y + (found != places.end() ? sign_height_m : over_door_m);
  if (y + spec.size_m.y / 2 > door.ceiling.from_y)
    throw InputError(
        door.source,
        "there is no room for this door's sign; expected a wall beside it or a higher ceiling");
  site.level.parts.push_back(sign_part(site, "sign/" + door.cell.text(), spec, site.plan.theme,
                                       door.source, at_height(place, y), facing));
}

void hang_on_wall(Site& site, const WallSignSpec& sign) {
  const Square* square = site.layout.at(sign.at);
  const SignSpec spec = sign_for(sign.words, site.plan.showcase.sign_themes.at(sign.theme),
                                 sign.worn || (square != nullptr && square->entry->worn));
  const Vec2 out = in_from_side(sign.against);
  const Vec2 place = square == nullptr
                         ? Vec2(-1)
                         : square->rect.centre() - out * (site.plan.square_m / 2 - wall_inset_m) +
                               along_side(sign.against) * sign.offset_m.x;
  if (square == nullptr || !is_backed(site, place, out, spec.size_m.x))
    throw InputError(
        sign.source,
        fmt::format(
            "expected a straight wall behind the whole sign, to the {} of column {}, row {}",
            side_names[sign.against], sign.at.column, sign.at.row));
  const std::string name = fmt::format("sign/{}/{}/{}{}", sign.at.text(), sign.theme, sign.words,
                                       sign.worn ? "/worn" : "");
  site.level.parts.push_back(sign_part(
      site, name, spec, sign.theme, sign.source,
      at_height(place, square->floor.line_y(place) + sign_height_m + sign.offset_m.y), out));
}

}  // namespace

MaterialId sign_face_material(Site& site, const SignSpec& spec, const std::string& theme,
                              const Source& source) {
  std::ignore = font_for(site, spec.theme.font, spec.words, source);
  // The name holds all that the picture depends on, so equal signs share one.
  const std::string name = fmt::format("{}/{}{} {:.2f}x{:.2f}", theme, spec.words,
                                       spec.worn ? ", worn" : "", spec.size_m.x, spec.size_m.y);
  const SignTheme& look = spec.theme;
  const uint64_t fingerprint =
      stable_hash(fmt::format("{} {} {} {}", name, look.font,
                              glm::length(look.field + 3.0 * look.ink), look.relief + look.mottle));
  return find_or_add(site.level, {.name = name,
                                  .colour = Vec3(1),
                                  .roughness = look.roughness,
                                  .self_light = look.ink_glow,
                                  .texture = std::make_shared<Texture>(
                                      fingerprint, [spec] { return draw_sign_face(spec); }),
                                  .wrap_u = Wrap::clamp,
                                  .wrap_v = Wrap::clamp});
}

void hang_signs(Site& site) {
  for (const Square& square : site.layout.squares()) {
    if (square.is(SquareKind::door) && !square.entry->name.empty()) hang_by_door(site, square);
  }
  for (const WallSignSpec& sign : site.plan.showcase.signs) hang_on_wall(site, sign);
}

}  // namespace snag
