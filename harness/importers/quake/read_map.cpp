#include <fmt/format.h>

#include <fstream>
#include <span>

#include "harness/core/text.hpp"
#include "harness/importers/quake/csg.hpp"
#include "harness/importers/quake/entities.hpp"
#include "harness/importers/quake/outside.hpp"
#include "harness/importers/quake/triangles.hpp"
#include "harness/importers/quake/weld.hpp"
#include "harness/importers/scene_graph.hpp"

namespace snag {
namespace quake {
namespace {

/// A floor is anything whose normal rises by 0.7. A running jump carries 216 units, and a box is
/// borne by an edge for longer than a round body is.
const Player quakes_player{.radius_m = 16,
                           .height_m = 56,
                           .step_m = 18,
                           .slope = std::acos(0.7),
                           .jump_m = 45,
                           .leap_m = 232};

/// What stands in for a texture: a quiet colour of its own.
Vec3 colour_of(const std::string& texture) {
  const uint64_t hash = stable_hash(texture);
  const auto share = [&](unsigned byte) {
    return static_cast<double>(hash >> 8 * byte & 255U) / 255;
  };
  return 0.2 + 0.3 * share(0) + 0.25 * Vec3(share(1), share(2), share(3));
}

std::shared_ptr<const Mesh> shared(Mesh mesh) {
  return mesh.size() == 0 ? nullptr : std::make_shared<const Mesh>(std::move(mesh));
}

bool stops_player(Contents contents) {
  return contents == Contents::solid || contents == Contents::window || contents == Contents::clip;
}

bool has_sky(const Solid& solid) {
  return std::ranges::count(solid.facets, Look::sky, &Facet::look) > 0;
}

/// What an entity's class makes of a brush's own contents.
void apply_use(Use use, Dialect dialect, Solid& solid) {
  const auto is_opaque = [](const Facet& facet) { return facet.look == Look::opaque; };
  if ((use == Use::detail || use == Use::overlay) && has_sky(solid))
    use = Use::world;  // Sky seals anyway.
  solid.is_detail = solid.is_detail || use != Use::world;
  // Only the world holds liquid in Quake.
  if (dialect == Dialect::quake && solid.model != 0 && is_liquid(solid.contents))
    solid.contents = Contents::window;
  if (use == Use::volume) solid.contents = Contents::nothing;
  if (use == Use::illusion && solid.contents <= Contents::window) solid.contents = Contents::mist;
  if (use == Use::overlay && solid.contents == Contents::solid &&
      !std::ranges::all_of(solid.facets, is_opaque))
    solid.contents = Contents::window;
  for (Facet& facet : solid.facets) {
    if (solid.contents >= Contents::clip) facet.look = Look::unseen;
    if (is_liquid(solid.contents)) facet.look = std::min(facet.look, Look::see_through);
  }
}

/// Quake's engines take an opacity of zero to be none given.
bool is_translucent(double opacity) { return opacity > 0 && opacity < 1; }

/// Quake draws liquids opaque, but later engines take `wateralpha` and its like from the world.
bool shows_through(Contents liquid, const std::string& texture, const Entity& world) {
  const std::string own = liquid == Contents::portal   ? "tele"
                          : liquid == Contents::water  ? "water"
                          : matches("*lava*", texture) ? "lava"
                                                       : "slime";
  for (const std::string& key : {own, "_" + own, std::string("water"), std::string("_water")}) {
    if (const double opacity = world.number(key + "alpha"); opacity > 0)
      return is_translucent(opacity);
  }
  return false;
}

class Reader {
 public:
  explicit Reader(const Path& path)
      : file_(path.string()), map_(parse_map(read_file(path), file_)), roster_(map_) {}

  SceneGraph read() {
    for (size_t i = 0; i < map_.entities.size(); ++i) take_entity(i);
    level().sealed = is_compiled();
    Budget budget;
    cut_away_hidden(solids_, budget);
    if (level().sealed) fill(budget);
    weld(solids_, budget);
    add_solids();
    if (triangles_ == 0) throw InputError("it has no brushes, so is not a level");
    add_start();
    graph_.player = quakes_player;
    graph_.names_tell = false;
    return std::move(graph_);
  }

 private:
  /// An entity that is in the game.
  struct Taken {
    Use use;
    Vec3 shift;
  };

  Level& level() { return graph_.level; }

  /// func_godot has no compiler, and TrenchBroom marks its maps with the name of their own game.
  [[nodiscard]] bool is_compiled() const {
    return map_.game.empty() ||
           matches_any({"*quake*", "half-life*", "hexen*", "heretic*"}, map_.game) ||
           std::ranges::any_of(solids_, has_sky);
  }

  void fill(Budget& budget) {
    const Filling filling = fill_outside(solids_, occupants_, budget);
    level().omit(
        "faces",
        "a compiler removes those that face the outside, or a closed space with no entity in it",
        filling.faces_removed);
    is_tight_ = filling.leaking == nullptr;
    if (is_tight_) return;
    const Entity& entity = map_.entities[filling.leaking->entity];
    level().warnings.push_back(fmt::format(
        "a compiler would find a leak: {} the {} at line {} from the outside",
        filling.plug != nullptr ? fmt::format("only detail, such as the brush at line {}, parts",
                                              filling.plug->brush->line)
                                : "no brush that seals parts",
        entity.text("classname"), entity.line));
  }

  void take_entity(size_t index) {
    const Entity& entity = map_.entities[index];
    if (const std::string why = roster_.why_absent(index); !why.empty())
      return level().omit("entities", why);
    const size_t first = solids_.size();
    const Box bounds = shape_brushes(index);
    const Use use = use_of(entity, bounds);
    taken_[index] = {use, roster_.shift_of(index, bounds)};
    for (size_t i = first; i < solids_.size(); ++i) {
      apply_use(use, map_.dialect, solids_[i]);
      if (solids_[i].model == 0 || !is_translucent(entity.number("alpha"))) continue;
      for (Facet& facet : solids_[i].facets) facet.look = std::min(facet.look, Look::see_through);
    }
    for (const Patch& patch : entity.patches) add_patch(patch, index);
    auto feature = roster_.feature_of(index, bounds);
    if (entity.keys.contains("origin") && entity.brushes.empty() && entity.patches.empty())
      occupants_.push_back({index, entity.vector("origin"), feature.has_value()});
    if (feature) {
      feature->source = {file_, entity.line};
      if (feature->kind == Feature::Kind::start &&
          (!start_ || (is_first_start(entity) && !is_first_start(map_.entities[start_->first]))))
        start_ = {index, feature->position};
      level().features.push_back(std::move(*feature));
    } else if (entity.keys.contains("model") || entity.keys.contains("_external_map")) {
      level().omit("models", "they are in other files");
    } else if (bounds.empty() && entity.patches.empty() && !is_in_the_world(entity)) {
      level().omit("entities", "lights, monsters, sounds and logic have no shape in the map");
    }
  }

  static bool is_first_start(const Entity& entity) {
    return entity.text("classname") == "info_player_start";
  }

  Box shape_brushes(size_t index) {
    const Entity& entity = map_.entities[index];
    const size_t model = is_in_the_world(entity) ? 0 : index + 1;
    Box bounds;
    for (const Brush& brush : entity.brushes) {
      Solid solid{&brush, index, model};
      shape(solid, map_.dialect, planes_);
      if (solid.facets.empty()) {
        constexpr size_t most_warnings = 10;
        level().omit("brushes", "their faces enclose nothing");
        if (level().warnings.size() < most_warnings)
          level().warnings.push_back(fmt::format(
              "the brush at line {} is left out: its faces enclose nothing", brush.line));
        continue;
      }
      bounds.add(solid.bounds);
      solids_.push_back(std::move(solid));
    }
    return bounds;
  }

  /// The node that an entity's shapes hang from, under those of its layer and groups.
  size_t node_of(size_t entity) {
    if (const auto known = nodes_.find(entity); known != nodes_.end()) return known->second;
    auto chain = roster_.holders_of(entity);
    chain.push_back(entity);
    std::optional<size_t> parent;
    for (const size_t link : chain) {
      const auto [node, is_new] = nodes_.emplace(link, graph_.nodes.size());
      if (is_new) graph_.nodes.push_back({name_of(map_.entities[link], link), parent});
      parent = node->second;
    }
    return nodes_.at(entity);
  }

  SceneNode shape_node(size_t entity, const char* what, size_t number, int line) {
    const std::string classname = map_.entities[entity].text("classname");
    return {
        .name = fmt::format("{}{} {}", entity == 0 ? "" : fmt::format("{} {} ", classname, entity),
                            what, number),
        .parent = node_of(entity),
        .line = line,
        .file_from_node = placement(taken_.at(entity).shift),
        .kind = taken_.at(entity).use == Use::door ? "door" : "",
        .gives_way = roster_.gives_way(entity, taken_.at(entity).use)};
  }

  /// Either mesh may be empty.
  void add(SceneNode node, const char* ending, Role role, Mesh drawn, Mesh collider) {
    if (drawn.size() + collider.size() == 0) return;
    if ((triangles_ += drawn.size() + collider.size()) > most_triangles)
      throw InputError("it has over " + counted(most_triangles, "triangle"));
    node.name += ending;
    if (role == Role::opening) node.kind = "sky";
    node.earlier_role = {role, Basis::convention};
    node.mesh = shared(std::move(drawn));
    node.collider = shared(std::move(collider));
    graph_.nodes.push_back(std::move(node));
  }

  /// Role::water is the one for whatever is drawn and bears nobody; its kind tells the two apart.
  Role role_of(Contents contents, SceneNode& node) {
    if (contents >= Contents::clip || stops_player(contents))
      return node.kind == "door" ? Role::door : Role::structure;
    node.kind = is_liquid(contents) ? "liquid" : "illusion";
    level().kinds.footings[node.kind] = Footing::none;
    return Role::water;
  }

  /// Each brush is a part, but a door is one, as it opens as one.
  void add_solids() {
    for (auto first = solids_.begin(); first != solids_.end();) {
      const bool is_door = taken_.at(first->entity).use == Use::door;
      const auto end = std::find_if(first + 1, solids_.end(), [&](const Solid& solid) {
        return !is_door || solid.entity != first->entity;
      });
      add_part({first, end});
      first = end;
    }
  }

  void add_part(std::span<const Solid> solids) {
    const Solid& first = solids[0];
    const Use use = taken_.at(first.entity).use;
    SceneNode node = shape_node(first.entity, "brush", first.brush->number, first.brush->line);
    if (use == Use::door) node.name = name_of(map_.entities[first.entity], first.entity);
    const Role role = use == Use::door ? Role::door : role_of(first.contents, node);
    Mesh drawn;
    Mesh sky;
    Mesh rock;
    Mesh clip;  // Collision that is not meant to be seen, or that opens.
    for (const Solid& solid : solids) {
      if (solid.contents == Contents::nothing) {
        level().omit("brushes", "a player neither sees nor feels their tool textures",
                     use == Use::volume ? 0 : 1);
        continue;
      }
      for (const Facet& facet : solid.facets) {
        const MaterialId id = material(facet.side->texture, facet.look, solid.contents);
        for (const Winding& piece : facet.shown)
          add_winding(piece, id, facet.look == Look::sky ? sky : drawn);
        if (stops_player(solid.contents))
          add_winding(facet.whole, id,
                      facet.look == Look::opaque && role != Role::door ? rock : clip);
      }
      add_volume(solid, node);
    }
    add(node, "", role, std::move(drawn), std::move(rock));
    add(node, "/clip", Role::blocker, {}, std::move(clip));
    add(node, "/sky", Role::opening, std::move(sky), {});
  }

  void add_volume(const Solid& solid, const SceneNode& node) {
    using enum Feature::Kind;
    if (!solid.is_ladder && solid.contents != Contents::water && solid.contents != Contents::lava)
      return;
    level().features.push_back({solid.is_ladder                     ? ladder
                                : solid.contents == Contents::water ? water
                                                                    : kill,
                                node.name,
                                {file_, solid.brush->line},
                                solid.bounds.centre(),
                                solid.bounds});
  }

  void add_patch(const Patch& patch, size_t entity) {
    SceneNode node = shape_node(entity, "patch", patch.number, patch.line);
    const Use use = taken_.at(entity).use;
    Surface surface = surface_of({.texture = patch.texture}, map_.dialect);
    if (use == Use::volume || surface.contents == Contents::nothing)
      return level().omit("patches", "a player neither sees nor feels them");
    if (use == Use::illusion) surface.contents = Contents::mist;
    const Mesh mesh = mesh_of(patch, material(patch.texture, surface.look, surface.contents));
    const Role role = role_of(surface.contents, node);
    const bool is_rock = surface.look == Look::opaque && role == Role::structure;
    if (surface.look != Look::unseen)
      add(node, "", surface.look == Look::sky ? Role::opening : role, mesh,
          is_rock ? mesh : Mesh());
    if (stops_player(surface.contents) && !is_rock) add(node, "/clip", Role::blocker, {}, mesh);
  }

  void add_start() {
    if (!start_) return;
    const Entity& entity = map_.entities[start_->first];
    graph_.nodes.push_back({.name = name_of(entity, start_->first),
                            .line = entity.line,
                            .file_from_node = placement(start_->second),
                            .role = Role::start});
  }

  MaterialId material(const std::string& texture, Look look, Contents contents) {
    const std::string name = lower_case(texture);
    const bool is_liquid = quake::is_liquid(contents);
    // A player may make any liquid clear, so none is trusted to hide a leak.
    const bool is_murky = is_liquid && is_tight_ && map_.dialect == Dialect::quake &&
                          !shows_through(contents, name, map_.entities[0]);
    const bool is_clear = look == Look::see_through && !is_murky;
    const bool is_sky = look == Look::sky;
    const auto [known, is_new] =
        materials_.emplace(std::tuple(name, is_clear, is_sky, is_liquid), level().materials.size());
    if (is_new)
      level().materials.push_back({.name = texture,
                                   .colour = is_sky ? Vec3(0) : colour_of(name),
                                   .glow = is_sky ? Vec3(0.3, 0.5, 0.85) : Vec3(0),
                                   .opacity = is_clear ? 0.6 : 1,
                                   .alpha = is_clear ? Alpha::blended : Alpha::opaque,
                                   .double_sided = is_liquid});
    return known->second;
  }

  std::string file_;
  MapFile map_;
  Roster roster_;
  PlaneTable planes_;
  std::vector<Solid> solids_;
  std::map<size_t, Taken> taken_;
  std::map<size_t, size_t> nodes_;  ///< By entity.
  std::map<std::tuple<std::string, bool, bool, bool>, MaterialId> materials_;
  std::optional<std::pair<size_t, Vec3>> start_;  ///< An entity, and where its feet are.
  size_t triangles_ = 0;
  bool is_tight_ = false;  ///< It is compiled, and does not leak.
  std::vector<Occupant> occupants_;
  SceneGraph graph_;
};

}  // namespace
}  // namespace quake

SceneGraph read_map(const Path& path, const NamedFiles& /*files*/) {
  return quake::Reader(path).read();
}

bool is_working_map(const Path& path) {
  if (matches_any({"*/autosave/*.[0-9]*.map", "*.autosave.map"}, "/" + path.generic_string()))
    return false;
  std::string head(size_t{1} << 16U, '\0');
  std::error_code unknown;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, unknown)) file.open(path, std::ios::binary);
  // What cannot be read is reported with the scene.
  if (!file.is_open()) return true;
  file.read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.find("\"worldspawn\"") != std::string::npos;
}

}  // namespace snag
