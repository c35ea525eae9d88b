#pragma once

// Levels for the checks of movement.

#include "harness/testing/test.hpp"

namespace snag::fixtures {

inline Part& add_block(Level& level, const std::string& name, const Box& box) {
  return add_box(level, name, box, Role::structure, grey);
}

/// A player who jumps, in a yard from 0 to 20 on X and from 0 to 10 on Z, with walls and no floor.
inline Level walled(double height_m = 6) {
  Level level = empty_level();
  add_block(level, "north", {{-0.4, -4, -0.4}, {20.4, height_m, 0}});
  add_block(level, "south", {{-0.4, -4, 10}, {20.4, height_m, 10.4}});
  add_block(level, "west", {{-0.4, -4, 0}, {0, height_m, 10}});
  add_block(level, "east", {{20, -4, 0}, {20.4, height_m, 10}});
  level.start = {2, 0, 5};
  level.player.jump_m = 1;
  return level;
}

inline Level court(double height_m = 6) {
  Level level = walled(height_m);
  add_block(level, "ground", {{0, -4, 0}, {20, 0, 10}});
  return level;
}

/// With a pit from 10 to 12 on X, and from 4 to 6 on Z.
inline Level court_with_a_pit(double depth_m) {
  Level level = walled();
  for (const Box& box : {Box{{0, -4, 0}, {10, 0, 10}}, Box{{12, -4, 0}, {20, 0, 10}},
                         Box{{10, -4, 0}, {12, 0, 4}}, Box{{10, -4, 6}, {12, 0, 10}}})
    add_block(level, "ground", box);
  add_block(level, "bottom", {{10, -4.5, 4}, {12, -depth_m, 6}});
  return level;
}

inline Feature& add_feature(Level& level, Feature::Kind kind, const std::string& name,
                            const Box& box) {
  return level.features.emplace_back(Feature{kind, name, {}, box.centre(), box});
}

inline Feature& add_feature(Level& level, Feature::Kind kind, const std::string& name,
                            const Vec3& point) {
  return level.features.emplace_back(Feature{kind, name, {}, point});
}

/// Whether the player gets to the floor at a point.
inline bool reaches(const Level& level, const Vec3& point) {
  const Survey survey(level);
  const auto tread = survey.walkable().nearest(on_ground(point), 0, point.y - 0.1, point.y + 0.1);
  return tread && survey.territory().reached[survey.walkable().region_of[*tread]];
}

}  // namespace snag::fixtures
