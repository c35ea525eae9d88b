#pragma once

// The props of a level as a player sees them, however its meshes were merged. docs/roles.md gives
// the rules.

#include "harness/parts/pieces.hpp"
#include "harness/rays/ray_scene.hpp"

namespace snag {

/// A part that is a prop, or some pieces of a larger part that together make one.
struct Thing {
  enum class Make {
    furniture,
    block,    ///< A plain solid of the same stuff as the walls and floors, as in a blockout.
    natural,  ///< A rock or a plant, which may be bedded in anything.
    soft,     ///< Cloth, which has no inside and gives way.
  };

  const Part* part = nullptr;
  std::string name;
  std::vector<Triangle> triangles;  ///< Those with area.
  Box bounds;
  Make make = Make::furniture;
  bool is_piece = false;  ///< Its part has more in it.
  bool guessed = false;   ///< Only its shape says that it is a prop.
  bool plain = false;     ///< A box, a cylinder or the like.
  size_t asset = 0;       ///< Shared by its copies.
  /// Shared by the parts of one model, such as a chest and its lid: the index of the first.
  size_t model = 0;
};

/// It refers to the level.
class Things {
 public:
  Things(const Level& level, const RayScene& drawn);

  [[nodiscard]] const std::vector<Thing>& all() const { return things_; }
  [[nodiscard]] size_t index_of(const Thing& thing) const { return &thing - things_.data(); }
  /// Null for a face of no prop.
  [[nodiscard]] const Thing* of(const Face& face) const;
  /// It is of a wall, a floor or a ceiling.
  [[nodiscard]] bool is_fixed(const Face& face) const {
    return face.part->role == Role::structure && of(face) == nullptr;
  }
  /// Of every drawn part, in the level's order.
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  /// The same for copies of a part, and for the things that are those parts.
  [[nodiscard]] size_t asset_of(const Part& part) const { return assets_[&part - parts_]; }

 private:
  /// Which of some things each triangle is in: for each part nothing, one index for all, or one
  /// for each.
  using Owners = std::vector<std::vector<uint32_t>>;

  [[nodiscard]] std::optional<size_t> owner(const Owners& owners, const Face& face) const;

  const Part* parts_;
  std::vector<Piece> pieces_;
  std::vector<Thing> things_;
  Owners owners_;
  std::vector<size_t> assets_;
};

/// A part as one thing, whatever its role.
[[nodiscard]] Thing thing_of(const Part& part);

/// Natural, larger than furniture, and on a foot that is narrow beside its crown.
[[nodiscard]] bool is_a_tree(const Thing& thing);

/// Whether a name says that something is leaves, cloth or a card, and so a sheet on purpose.
[[nodiscard]] bool names_a_sheet(const std::string& name);

}  // namespace snag
