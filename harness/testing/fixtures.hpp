#pragma once

// Small levels whose answers can be worked out on paper, and ways to run checks on them.

#include "harness/check/runner.hpp"
#include "harness/core/files.hpp"

namespace snag::fixtures {

/// Materials of every hand-built level.
enum : MaterialId { grey, red, two_sided, glass };

/// With the roles that loading it would guess.
[[nodiscard]] Level classified(Level level);

/// A level with those materials and no parts.
[[nodiscard]] Level empty_level();

/// One-sided faces that point inward, named "wall/north", "wall/east", "floor", "ceiling" and so
/// on.
[[nodiscard]] std::vector<Part> room_parts(const Box& inside, const std::string& prefix = "");

/// ROOM: 4 by 3 by 4 m, centred on X and Z, with its floor at `floor_y`.
[[nodiscard]] Level box_room(double floor_y = 0);

/// ROOM and a second one `gap_m` to its east, with doorways facing each other and a start in the
/// first.
[[nodiscard]] Level two_rooms(double gap_m = 0, double door_width_m = 1,
                              double door_height_m = 2.1);

[[nodiscard]] Level plan_level(const std::string& text);

Part& add_box(Level& level, const std::string& name, const Box& box, Role role = Role::prop,
              MaterialId material = red);
Part& add_quad(Level& level, const std::string& name, const std::vector<Vec3>& corners,
               MaterialId material = grey);
[[nodiscard]] Part& part_named(Level& level, const std::string& name);
[[nodiscard]] Level without(Level level, const std::string& pattern);
/// Gives every structure part a collider of the same shape, named "rock/<name>".
[[nodiscard]] Level with_collision(Level level);
/// Moves all of it; where a player stands is then searched for.
[[nodiscard]] Level transformed(Level level, const Mat4& matrix);

/// Cuts out of `mesh` whatever lies inside the unit cube about the origin, once that is placed.
void carve(Mesh& mesh, const Mat4& level_from_cube);
void carve(Mesh& mesh, const Box& box);

/// `settings` is the TOML of a `[checks.<id>]` table.
[[nodiscard]] CheckResult run_check(const std::string& id, const Level& level,
                                    const std::string& settings = "");
[[nodiscard]] SceneResult run_all(const Level& level);
/// "sky: ...; reach: ...": every finding and error, or nothing if the scene is clean.
[[nodiscard]] std::string complaints(const SceneResult& scene);
[[nodiscard]] std::string complaints(const CheckResult& check);

/// The `snag` that was built beside this program.
[[nodiscard]] Path program();
[[nodiscard]] Path source_folder();
/// Other people's levels, where they lie beside the checkout.
[[nodiscard]] std::optional<Path> shared_levels();

}  // namespace snag::fixtures
