#pragma once

// What the classes of entities, and TrenchBroom's layers and groups, mean.

#include <set>

#include "harness/importers/quake/map_file.hpp"
#include "harness/level/level.hpp"

namespace snag::quake {

/// What becomes of an entity's brushes.
enum class Use {
  world,     ///< They are compiled with the world's.
  detail,    ///< Likewise, but they do not seal it.
  overlay,   ///< Detail that takes away no face that could show through them.
  illusion,  ///< Drawn, and walked through.
  fixed,     ///< Solid, and compiled apart.
  door,
  mover,
  volume,  ///< Neither drawn nor solid.
};

/// `bounds` are of its brushes.
[[nodiscard]] Use use_of(const Entity& entity, const Box& bounds);
[[nodiscard]] bool is_in_the_world(const Entity& entity);

/// "func_door 12", with the number that editors give it; or a layer's or a group's own name.
[[nodiscard]] std::string name_of(const Entity& entity, size_t number);

/// Where each entity stands among the others.
class Roster {
 public:
  /// `map` must outlive it.
  explicit Roster(const MapFile& map);

  /// The layers and groups that hold an entity, from the outermost.
  [[nodiscard]] std::vector<size_t> holders_of(size_t index) const;
  /// Empty for an entity that is in the game.
  [[nodiscard]] std::string why_absent(size_t index) const;
  /// How far the game moves it before play begins: a train goes to the start of its track.
  [[nodiscard]] Vec3 shift_of(size_t index, const Box& bounds) const;
  /// Whether it moves, or is taken away by a trigger.
  [[nodiscard]] bool gives_way(size_t index, Use use) const;
  /// What it is to a player, if anything, without its source.
  [[nodiscard]] std::optional<Feature> feature_of(size_t index, const Box& bounds) const;

 private:
  [[nodiscard]] const Entity* target_of(const Entity& entity) const;
  [[nodiscard]] Box swept_by(size_t index, const Box& bounds) const;

  const MapFile& map_;
  std::map<std::string, size_t> by_id_;
  std::map<std::string, size_t> by_name_;
  std::set<std::string> destinations_;
  std::set<std::string> removed_;
  bool is_deathmatch_ = false;
};

}  // namespace snag::quake
