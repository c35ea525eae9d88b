#include "harness/importers/quake/surfaces.hpp"

#include "harness/core/text.hpp"
#include "harness/importers/conventions.hpp"

namespace snag::quake {
namespace {

Surface liquid(const std::string& name) {
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  return {has("skip") || has("caulk") ? Look::unseen : Look::see_through,
          has("lava") || has("slime") ? Contents::lava
          : has("tele")               ? Contents::portal
                                      : Contents::water};
}

Surface by_name(const std::string& texture, Dialect dialect) {
  const std::string path = lower_case(texture);
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  const bool is_bare = name == path;  // As in a WAD.
  const bool is_common = path.starts_with("common/");
  if (name.starts_with('*') || name.starts_with('!') || path.starts_with("liquids/") ||
      (is_common && matches_any({"water*", "lava*", "slime*"}, name)))
    return liquid(name);
  if (name.starts_with('{')) return {Look::see_through, Contents::window};
  if (is_bare ? name.starts_with("sky")
              : matches_any({"sky", "sky[0-9_]*", "skybox*"}, name) || matches("*skies/*", path))
    return {Look::sky};
  // A solid face that is not drawn, except in Quake 3.
  if (name == "skip" && !is_common) return {Look::unseen, Contents::solid};
  // Only an entity's class makes a trigger in Quake: elsewhere its texture is like any other.
  if (name == "trigger" && is_bare && dialect == Dialect::quake) return {};
  if (is_common && name.starts_with("ladder")) return {Look::unseen, Contents::clip, true};
  if (is_common && name == "nodraw") return {Look::unseen, Contents::window};
  const auto role = tool_role(name);
  if (role == Role::ignore) return {Look::unseen, Contents::nothing};
  if (role) return {Look::unseen, name.ends_with("clip") ? Contents::clip : Contents::solid};
  if (!is_common || dialect != Dialect::quake3 || name == "black" || name == "white") return {};
  // The rest of Quake 3's common shaders are tools too.
  if (matches_any({"slick", "cushion", "*clip*"}, name)) return {Look::unseen, Contents::clip};
  if (matches_any({"*portal", "*hint*", "donotenter", "nodrop", "lightgrid"}, name))
    return {Look::unseen, Contents::nothing};
  return matches_any({"*caulk*", "nodraw*"}, name) ? Surface{Look::unseen} : Surface{};
}

void apply_flags(const Side& side, Surface& surface) {
  // The names are Quake 2's own.
  enum Content : uint32_t {
    window = 0x2,
    lava = 0x8,
    slime = 0x10,
    water = 0x20,
    mist = 0x40,
    areaportal = 0x8000,
    playerclip = 0x10000,
    monsterclip = 0x20000,
    origin = 0x1000000,
    ladder = 0x20000000,
  };
  enum Flag : uint32_t { sky = 0x4, trans = 0x30, nodraw = 0x80, hint = 0x100, skip = 0x200 };
  const auto holds = [&](uint32_t bits) { return (side.contents & bits) != 0; };
  const auto is = [&](uint32_t bits) { return (side.flags & bits) != 0; };

  if (is(trans) || holds(window)) surface = {Look::see_through, Contents::window};
  if (holds(mist)) surface.contents = Contents::mist;
  if (holds(water)) surface = {Look::see_through, Contents::water};
  if (holds(lava | slime)) surface = {Look::see_through, Contents::lava};
  if (is(nodraw | skip)) surface.look = Look::unseen;
  if (is(sky)) surface.look = Look::sky;
  if (holds(areaportal | monsterclip | origin) || is(hint))
    surface = {Look::unseen, Contents::nothing};
  if (holds(playerclip)) surface = {Look::unseen, Contents::clip};
  surface.is_ladder = holds(ladder);
}

}  // namespace

Surface surface_of(const Side& side, Dialect dialect) {
  Surface surface = by_name(side.texture, dialect);
  if (dialect == Dialect::quake2) apply_flags(side, surface);
  constexpr uint32_t detail = 0x8000000;  // The one flag that Quake 3 kept.
  surface.is_detail = (side.contents & detail) != 0;
  return surface;
}

}  // namespace snag::quake
