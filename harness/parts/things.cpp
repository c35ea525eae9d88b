#include "harness/parts/things.hpp"

#include <map>

#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/guess.hpp"
#include "harness/parts/parts.hpp"
#include "harness/parts/shapes.hpp"

namespace snag {
namespace {

constexpr uint32_t nobody = ~0U;

using Heap = std::vector<const Piece*>;

std::set<std::string> word_set(std::string_view list) {
  std::set<std::string> words;
  for (const std::string& word : words_of(list)) words.insert({word, word + "s", word + "es"});
  return words;
}

const std::set<std::string> leaf_words =
    word_set("leaf leaves foliage grass fern bush shrub hedge plant flower ivy vine reed weed");
const std::set<std::string> tree_words = word_set("tree trunk stump log root mushroom");
const std::set<std::string> stone_words =
    word_set("rock boulder pebble rubble debris cliff crystal");
const std::set<std::string> cloth_words = word_set(
    "cloth curtain drape banner flag tarp tent awning sail rug carpet sack cushion pillow "
    "blanket cobweb card decal billboard waterfall");
const std::set<std::string> vague_words = word_set("prop rigid");

bool has_word(const std::string& name, const std::set<std::string>& words) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return words.contains(word); });
}

Box bounds_of(const Heap& heap) {
  Box box;
  for (const Piece* piece : heap) box.add(piece->bounds);
  return box;
}

/// The shape of some pieces of one part, without their look.
Mesh mesh_of(const Heap& heap) {
  Mesh mesh;
  for (const Piece* piece : heap) {
    const Mesh& whole = piece->part->mesh;
    for (const uint32_t index : piece->triangles) {
      mesh.triangles.push_back(glm::uvec3(0, 1, 2) + static_cast<uint32_t>(mesh.positions.size()));
      for (int i = 0; i < 3; ++i)
        mesh.positions.push_back(whole.positions[whole.triangles[index][i]]);
      mesh.materials.push_back(whole.materials[index]);
    }
  }
  return mesh;
}

/// Heaps together the pieces whose boxes come within `reach` of each other on each axis.
std::vector<Heap> heaps_of(const Heap& pieces, const Vec3& reach) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(pieces.size());
  for (const Piece* piece : pieces) order.emplace_back(piece->bounds.min.x, order.size());
  std::ranges::sort(order);
  Groups near(pieces.size());
  for (size_t i = 0; i < order.size(); ++i) {
    const Box& own = pieces[order[i].second]->bounds;
    const Box box{own.min - reach, own.max + reach};
    for (size_t j = i + 1; j < order.size() && order[j].first <= box.max.x; ++j) {
      if (box.overlaps(pieces[order[j].second]->bounds))
        near.join(order[i].second, order[j].second);
    }
  }
  std::vector<Heap> heaps;
  for (const Group& group : near.all()) {
    heaps.emplace_back();
    for (const size_t i : group) heaps.back().push_back(pieces[i]);
  }
  return heaps;
}

/// The heaps in a part of the structure that could each be a prop.
std::vector<Heap> loose_heaps(Heap pieces) {
  constexpr double widest_trunk_m = 1.5;
  constexpr double least_thing_m = 0.25;  // Less is a bolt, a brick or a knob.
  const Vec3 touch{0.01};
  const size_t count = pieces.size();
  std::erase_if(pieces, [](const Piece* piece) {
    return !is_furniture_sized(piece->bounds) &&
           glm::length(on_ground(piece->bounds.size())) > widest_trunk_m &&
           !Shape(mesh_of({piece})).is_natural();
  });
  std::vector<Heap> heaps;
  for (Heap& heap : heaps_of(pieces, touch)) {
    if (is_furniture_sized(bounds_of(heap)) || Shape(mesh_of(heap)).is_natural()) {
      heaps.push_back(std::move(heap));
      continue;
    }
    // Tiles and panels join up all that stands on them.
    std::erase_if(heap, [](const Piece* piece) {
      return !is_furniture_sized(piece->bounds) || Shape(mesh_of({piece})).is_sheet_or_slab();
    });
    for (Heap& rest : heaps_of(heap, touch)) heaps.push_back(std::move(rest));
  }
  std::erase_if(heaps, [&](const Heap& heap) {
    return heap.size() == count || glm::length(bounds_of(heap).size()) < least_thing_m;
  });
  return heaps;
}

/// Whether a heap is a scrap of some larger surface, which meets it at T-junctions. The foot of a
/// crate with no bottom meets its floor too, so that does not count.
bool is_stitched_in(const RayScene& drawn, const Heap& heap) {
  constexpr int most_points = 12;
  const Box bounds = bounds_of(heap);
  const Piece& largest = *std::ranges::max(heap, {}, &Piece::area_m2);
  const FaceFilter is_of_the_rest = [&](const Face& face) {
    return face.part == largest.part && std::ranges::none_of(heap, [&](const Piece* piece) {
             return piece->has(face.part, face.index);
           });
  };
  int points = 0;
  int met = 0;
  largest.along_rim(hand_m, most_points, [&](const Vec3& point, const Piece::Edge&) {
    ++points;
    met += point.y > bounds.min.y + 0.01 && drawn.nearest(point, 0.002, is_of_the_rest) ? 1 : 0;
  });
  return 4 * met > points;
}

/// A prop that is larger than furniture may be several, if they stand apart.
std::vector<Heap> prop_heaps(const Heap& pieces) {
  if (is_furniture_sized(bounds_of(pieces))) return {pieces};
  auto heaps = heaps_of(pieces, {2 * hand_m, infinity, 2 * hand_m});
  // The outermost leaves of a tree are apart from the rest too.
  const bool has_leaves = std::ranges::any_of(
      heaps, [](const Heap& heap) { return heap.size() == 1 && heap[0]->triangles.size() <= 2; });
  return has_leaves ? std::vector<Heap>{pieces} : heaps;
}

Thing thing_of(const Part& part, const Mesh& mesh) {
  Thing thing{.part = &part,
              .name = part.name,
              .guessed = part.role != Role::prop || is_guessed_prop(part)};
  thing.triangles.reserve(mesh.size());
  for (size_t i = 0; i < mesh.size(); ++i) {
    const Triangle triangle = mesh.triangle(i);
    if (!triangle.has_area()) continue;
    thing.triangles.push_back(triangle);
    thing.bounds.add(triangle.bounds());
  }
  return thing;
}

/// `is_dressing`: it is mostly of materials that the structure is not.
Thing::Make make_of(const Thing& thing, const Mesh& mesh, bool is_dressing) {
  constexpr double least_lid_share = 0.05;  // As of a barrel, whose staves slope every way.
  const Part& part = *thing.part;
  const std::string& path = part.source.node;
  // A model's meshes are often nameless, under a node that says what it is.
  const size_t parent = path.rfind('/', path.rfind('/') - 1);
  const std::string name = part.name + (parent == std::string::npos ? "" : path.substr(parent));
  if (!part.kind.empty()) return Thing::Make::furniture;
  if (part.role == Role::prop) {
    if (has_word(name, leaf_words) || has_word(name, tree_words) || has_word(name, stone_words))
      return Thing::Make::natural;
    if (has_word(name, cloth_words)) return Thing::Make::soft;
  }
  if (thing.guessed || (part.basis != Basis::declared && has_word(path, vague_words))) {
    const Shape shape(mesh);
    if (shape.is_natural() && shape.lid_share < least_lid_share) return Thing::Make::natural;
  }
  return thing.guessed && thing.plain && !is_dressing ? Thing::Make::block : Thing::Make::furniture;
}

/// The topmost node over a part that holds no more than one piece of furniture would. A node that
/// is named for many, such as "Props", is a folder.
std::string model_path(const Part& part, const std::map<std::string, Box>& nodes) {
  const std::string path = part.source.node + "/";
  for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
    std::string node = path.substr(0, end);
    const auto words = words_of(node.substr(node.rfind('/')));
    const bool is_folder =
        !words.empty() && (words.back() == "furniture" ||
                           (words.back().ends_with("s") && !words.back().ends_with("ss")));
    if (!is_folder && is_furniture_sized(nodes.at(node))) return node;
  }
  return "";
}

void number_models(const Level& level, const std::vector<Piece>& pieces,
                   std::vector<Thing>& things) {
  std::vector<Box> bounds(level.parts.size());
  for (const Piece& piece : pieces) bounds[piece.part - level.parts.data()].add(piece.bounds);
  std::map<std::string, Box> nodes;
  for (size_t i = 0; i < bounds.size(); ++i) {
    const std::string path = level.parts[i].source.node + "/";
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1))
      nodes[path.substr(0, end)].add(bounds[i]);
  }
  std::map<std::string, size_t> firsts;
  for (size_t i = 0; i < things.size(); ++i) {
    const std::string path = model_path(*things[i].part, nodes);
    things[i].model = path.empty() ? i : firsts.try_emplace(path, i).first->second;
    // Two crates under one node are still two, where four legs are one table.
    if (!path.empty() && !things[i].plain && things[things[i].model].asset == things[i].asset &&
        2 * glm::length(things[i].bounds.size()) > glm::length(nodes.at(path).size()))
      things[i].model = i;
  }
}

/// For each material, how much more of it is on props than on the structure, in m².
std::vector<double> dressing_m2(const Level& level, const RayScene& drawn, const Things& things) {
  std::vector<double> areas(level.materials.size());
  for (const Face& face : drawn.faces()) {
    const bool is_dressing = things.of(face) != nullptr && !face.material->unassigned;
    areas[face.part->mesh.materials[face.index]] += face.triangle().area() * (is_dressing ? 1 : -1);
  }
  return areas;
}

}  // namespace

Things::Things(const Level& level, const RayScene& drawn)
    : parts_(level.parts.data()), owners_(level.parts.size()) {
  pieces_ = parallel_gather<Piece>(level.parts.size(), [&](size_t i, std::vector<Piece>& out) {
    if (!level.parts[i].drawn()) return;
    for (Piece& piece : pieces_of(level.parts[i])) out.push_back(std::move(piece));
  });
  std::vector<Heap> by_part(level.parts.size());
  for (const Piece& piece : pieces_) by_part[piece.part - parts_].push_back(&piece);

  struct Candidate {
    Heap heap;
    std::optional<Mesh> own;  ///< None for a whole part.

    [[nodiscard]] const Part& part() const { return *heap[0]->part; }
    [[nodiscard]] const Mesh& mesh() const { return own ? *own : part().mesh; }
  };
  auto candidates = parallel_gather<Candidate>(by_part.size(), [&](size_t i, auto& out) {
    const Part& part = level.parts[i];
    const Heap& pieces = by_part[i];
    std::vector<Heap> heaps;
    if (part.role == Role::prop && !pieces.empty())
      heaps = part.kind.empty() ? prop_heaps(pieces) : std::vector<Heap>{pieces};
    // A tile or a length of wall from a kit is made of many pieces, and none of them is a prop.
    if (part.role == Role::structure && part.basis != Basis::declared && part.kind.empty() &&
        pieces.size() > 1 && !is_furniture_sized(bounds_of(pieces))) {
      heaps = loose_heaps(pieces);
      std::erase_if(heaps, [&](const Heap& heap) { return is_stitched_in(drawn, heap); });
    }
    for (const Heap& heap : heaps)
      out.push_back(
          {heap, heap.size() == pieces.size() ? std::nullopt : std::optional(mesh_of(heap))});
  });
  const auto own_all = [&](Owners& owners) {
    for (uint32_t i = 0; i < candidates.size(); ++i) {
      const Candidate& candidate = candidates[i];
      auto& indices = owners[&candidate.part() - parts_];
      indices.resize(candidate.own ? candidate.part().mesh.size() : 1, candidate.own ? nobody : i);
      if (!candidate.own) continue;
      for (const Piece* piece : candidate.heap) {
        for (const uint32_t triangle : piece->triangles) indices[triangle] = i;
      }
    }
  };

  Owners doubtful(level.parts.size());
  own_all(doubtful);
  std::vector<const Mesh*> meshes;
  meshes.reserve(candidates.size());
  for (const Candidate& one : candidates)
    meshes.push_back(one.part().role == Role::prop ? nullptr : &one.mesh());
  const std::vector<bool> are_props =
      guess_props(drawn, meshes, [&](const Face& face) { return owner(doubtful, face); });
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (meshes[i] != nullptr && !are_props[i]) candidates[i].heap.clear();
  }
  std::erase_if(candidates, [](const Candidate& one) { return one.heap.empty(); });
  own_all(owners_);

  things_.resize(candidates.size());
  const std::vector<double> dressing = dressing_m2(level, drawn, *this);
  std::vector<AssetKey> keys(candidates.size());
  parallel_for(things_.size(), [&](size_t i) {
    const Mesh& mesh = candidates[i].mesh();
    Thing& thing = things_[i] = thing_of(candidates[i].part(), mesh);
    thing.is_piece = candidates[i].own.has_value();
    if (thing.is_piece) thing.name = "a piece of " + thing.name;
    thing.plain = is_plain(mesh);
    thing.make = make_of(thing, mesh, dressing[mesh.materials[mesh.size() / 2]] > 0);
    keys[i] = asset_key(mesh, thing.part->name);
  });
  std::map<AssetKey, size_t> numbers;
  const auto number_of = [&](const AssetKey& key) {
    return numbers.try_emplace(key, numbers.size()).first->second;
  };
  for (size_t i = 0; i < things_.size(); ++i) things_[i].asset = number_of(keys[i]);
  for (const Part& part : level.parts)
    assets_.push_back(part.drawn() ? number_of(asset_key(part.mesh, part.name)) : nobody);
  number_models(level, pieces_, things_);
}

std::optional<size_t> Things::owner(const Owners& owners, const Face& face) const {
  const auto& indices = owners[face.part - parts_];
  if (indices.empty()) return std::nullopt;
  const uint32_t index = indices[indices.size() == 1 ? 0 : face.index];
  return index == nobody ? std::nullopt : std::optional<size_t>(index);
}

const Thing* Things::of(const Face& face) const {
  const auto index = owner(owners_, face);
  return index ? &things_[*index] : nullptr;
}

Thing thing_of(const Part& part) { return thing_of(part, part.mesh); }

bool is_a_tree(const Thing& thing) {
  const Vec3 size = thing.bounds.size();
  if (thing.make != Thing::Make::natural || is_furniture_sized(thing.bounds)) return false;
  Box foot;
  for (const Triangle& triangle : thing.triangles) {
    for (const Vec3& corner : triangle.corners) {
      if (corner.y < thing.bounds.min.y + size.y / 10) foot.add(corner);
    }
  }
  return 3 * glm::length(on_ground(foot.size())) < glm::length(on_ground(size));
}

bool names_a_sheet(const std::string& name) {
  return (has_word(name, leaf_words) || has_word(name, cloth_words)) &&
         !has_word(name, stone_words);
}

}  // namespace snag
