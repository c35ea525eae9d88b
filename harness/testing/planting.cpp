#include "harness/testing/planting.hpp"

#include <fmt/format.h>

#include <glm/matrix.hpp>

#include "harness/core/random.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/importers/import.hpp"
#include "harness/plan/random_plan.hpp"
#include "harness/sight/leak.hpp"

namespace snag::planting {
namespace {

using namespace fixtures;

/// Rooms on a grid, made of closed blocks that abut or overlap, as a modular kit's do.
Level kit_level(Random& random) {
  const double pitch = random.pick(std::array{2.0, 3.0, 4.0});
  const double thick = random.pick(std::array{0.1, 0.25, 0.5, 1.0});
  const double tall = random.between(2.6, 4);
  const double lap = random.chance(0.5) ? thick : 0;
  std::array<std::array<bool, 7>, 7> open{};
  for (int step = 0, x = 3, z = 3; step < 14; ++step) {
    open[x][z] = true;
    int& moved = random.chance(0.5) ? x : z;
    moved = std::clamp(moved + (random.chance(0.5) ? 1 : -1), 1, 5);
  }
  Level level = empty_level();
  const auto block = [&](const char* name, const Box& box) {
    add_box(level, fmt::format("{}/{}", name, level.parts.size()), box, Role::structure, grey);
  };
  for (int x = 1; x < 6; ++x) {
    for (int z = 1; z < 6; ++z) {
      if (!open[x][z]) continue;
      const Vec3 low(x * pitch, 0, z * pitch);
      const Vec3 high((x + 1) * pitch, tall, (z + 1) * pitch);
      block("floor", {low - up * thick, {high.x, 0, high.z}});
      block("ceiling", {{low.x, tall, low.z}, high + up * thick});
      if (!open[x - 1][z])
        block("wall", {{low.x - thick, -lap, low.z}, {low.x, tall + lap, high.z}});
      if (!open[x + 1][z])
        block("wall", {{high.x, -lap, low.z}, {high.x + thick, tall + lap, high.z}});
      if (!open[x][z - 1])
        block("wall", {{low.x, -lap, low.z - thick}, {high.x, tall + lap, low.z}});
      if (!open[x][z + 1])
        block("wall", {{low.x, -lap, high.z}, {high.x, tall + lap, high.z + thick}});
    }
  }
  level.start = {3.5 * pitch, 0, 3.5 * pitch};
  return level;
}

Level sealed_map(Random& random) {
  const bool first = random.chance(0.8);
  Level level = import_level(
      shared_levels().value_or("") / "librequake" / (first ? "lqdm11.obj" : "lqdm13.obj"),
      {.metres_per_unit = 0.03125});
  level.start = snag::transformed(level.space.level_from_file(),
                                  first ? Vec3(-192, 46, -224) : Vec3(112, 174, -1136));
  level.space = {};
  return level;
}

Level base_level(Base base, Random& random) {
  if (base == Base::plan)
    return plan_level(
        random_plan(random.whole(0, 1000000), random.whole(1, 2), random.whole(1, 2)));
  return base == Base::kit ? kit_level(random) : sealed_map(random);
}

Mat4 random_placement(Random& random) {
  return placement({random.between(-60, 60), random.between(-20, 20), random.between(-60, 60)},
                   random.between(0, 2 * pi));
}

/// A point of the structure that an eye looks at square on, with axes across and along it.
struct Site {
  size_t part;
  Vec3 position, normal, across, along;
  double depth_m;  ///< To the last face behind it.
};

std::optional<Site> pick_site(const Survey& survey, Random& random) {
  const Vec3 eye = random.pick(survey.ground().spots).eye(random.between(0.95, 1.55));
  auto hit = survey.drawn().first_shown({eye, sphere_direction(random.whole(0, 999), 1000)});
  if (hit && !survey.level().ground) hit = survey.drawn().first_shown({eye, -hit->normal});
  if (!hit || !is_structure(*hit->face)) return std::nullopt;
  Site site{static_cast<size_t>(hit->face->part - survey.level().parts.data()), hit->position,
            hit->normal, perpendicular(hit->normal)};
  if (random.chance(0.4)) site.across = glm::cross(site.normal, site.across);
  site.along = glm::cross(site.normal, site.across);
  while (const auto next =
             survey.level().ground
                 ? std::nullopt
                 : survey.drawn().first_hit(
                       {site.position - site.normal * (site.depth_m + 1e-3), -site.normal}))
    site.depth_m += next->distance_m + 1e-3;
  return site.depth_m <= 2.01 ? std::optional(site) : std::nullopt;
}

/// Cuts right through, and lines the cut where the wall is thick. Returns points in its middle.
std::vector<Vec3> bore(Level& level, const Site& site, double width_m, double length_m) {
  const Vec3 middle = site.position - site.normal * (site.depth_m / 2);
  const auto cube = [&](double depth_m) {
    return Mat4({site.across * width_m, 0}, {site.along * length_m, 0}, {site.normal * depth_m, 0},
                {middle, 1});
  };
  for (Part& part : level.parts) {
    if (part.drawn() &&
        part.mesh.bounds().overlaps(box_around(middle, length_m + site.depth_m + 0.1)))
      carve(part.mesh, cube(site.depth_m + 0.02));
  }
  if (site.depth_m > 0.01) {
    Mesh lining = make_box(box_around(Vec3(0), 0.5), 0).subset([](size_t i) { return i < 8; });
    lining.flip();
    lining.transform(cube(site.depth_m));
    level.parts.push_back({.name = "lining", .mesh = lining});
  }
  return {middle};
}

/// Moves the corners of a part that `is_moved` picks. Returns points in the gap that opens.
std::vector<Vec3> pull(Part& part, const Vec3& by,
                       const std::function<bool(const Vec3&)>& is_moved) {
  Box gap;
  for (glm::vec3& position : part.mesh.positions) {
    if (!is_moved(position)) continue;
    gap.add(Vec3(position) + by / 2.0);
    position += by;
  }
  return {gap.centre(), glm::mix(gap.min, gap.max, 0.3), glm::mix(gap.min, gap.max, 0.7)};
}

std::vector<Vec3> open_gap(Planting& planting, const Site& site, Random& random) {
  Part& part = planting.level.parts[site.part];
  const Box box = part.mesh.bounds();
  const double size_m = planting.size_m;
  const bool is_wall = part.name.starts_with("wall");
  planting.reach_m = 0.5 + glm::length(box.size()) / 2;
  if (planting.fault == Fault::short_wall) {
    const bool at_top = random.chance(0.5);
    if (!is_wall) return {};
    return pull(part, up * (at_top ? -size_m : size_m), [&](const Vec3& point) {
      return std::abs(point.y - (at_top ? box.max.y : box.min.y)) < 1e-3;
    });
  }
  if (planting.fault == Fault::missed_arc) {
    const Vec2 end = on_ground(part.mesh.positions[0]);
    const Vec3 way = random.chance(0.5)
                         ? part.mesh.triangle(0).normal()
                         : glm::normalize(Vec3(part.mesh.positions[1] - part.mesh.positions[0]));
    return pull(part, way * size_m,
                [&](const Vec3& point) { return glm::distance(on_ground(point), end) < 1e-4; });
  }
  if (planting.fault == Fault::slit && planting.base == Base::kit &&
      random.chance(0.5)) {  // Between two blocks.
    const int axis = box.size().x > box.size().z ? 0 : 2;
    Vec3 by{0};
    by[axis] = -size_m;
    return pull(part, by, [&](const Vec3& point) { return point[axis] > box.max[axis] - 1e-3; });
  }
  const double length_m = planting.fault == Fault::pinhole ? size_m : random.between(0.2, 1.2);
  planting.reach_m = 0.6 + length_m / 2 + site.depth_m;
  return bore(planting.level, site, size_m, length_m);
}

/// Whether some eye sees the void through `target`, with a little room on every side.
bool has_witness(const Survey& survey, const Vec3& target, const Vec3& normal, const Vec3& across) {
  const Ground& ground = survey.ground();
  const auto sees = [&](const Vec3& eye) {
    const Vec3 way = glm::normalize(target - eye);
    const Vec3 side = perpendicular(way) * 1.5e-4;
    return std::ranges::all_of(
        std::array{side, -side, glm::cross(way, side), -glm::cross(way, side)},
        [&](const Vec3& off) {
          return escapes(survey, {eye + off, way});
        });
  };
  for (const double lean : {0.0, 0.5, -0.5, 1.0, -1.0}) {
    if (const auto eye = eye_along(ground, {target, glm::normalize(normal + across * lean)}, {});
        eye && sees(*eye))
      return true;
  }
  for (size_t cell = 0; cell < ground.raster.size(); cell += 3) {
    for (const Ground::Storey& storey : ground.in_cell(cell)) {
      const Stand stand{at_height(ground.raster.centre(cell), storey.floor_y), storey.headroom_m};
      if (sees(stand.eye(0.9)) || sees(stand.eye(1.6))) return true;
    }
  }
  return false;
}

/// Plants anything but a gap. False where the site does not suit it.
bool spoil(Planting& planting, const Site& site, const Survey& survey) {
  Level& level = planting.level;
  Part& part = level.parts[site.part];
  const Box box = part.mesh.bounds();
  planting.position = site.position;
  planting.reach_m = 0.5 + glm::length(box.size());
  const auto is_clear = [&](const Vec3& point, double radius_m) {
    return !survey.drawn().nearest(point, radius_m, [&](const Face& face) {
      return std::abs(glm::dot(face.triangle().normal(), site.normal)) < 0.99 ||
             !is_structure(face);
    });
  };
  const bool on_floor = site.normal.y > 0.999 && is_clear(site.position + up * 0.3, 0.7) &&
                        part.name.starts_with("floor");
  switch (planting.fault) {
    case Fault::missing_face:
      part.mesh = {};
      return box.size().y > 1 && glm::length(on_ground(box.size())) > 1 && part.kind == "wall";
    case Fault::flipped_face:
      part.mesh.flip();
      return box.size().y > 1 && glm::length(on_ground(box.size())) > 1 && part.kind == "wall";
    case Fault::overlap:
      level.materials.push_back({.name = "patch", .colour = {1, 0, 0}});
      add_quad(level, "patch",
               {site.position, site.position + site.across * 0.2,
                site.position + (site.across + site.along) * 0.2, site.position + site.along * 0.2},
               level.materials.size() - 1);
      return is_clear(site.position, 0.4);
    case Fault::floating_prop:
      add_box(
          level, "planted",
          {site.position + Vec3(-0.2, planting.size_m, -0.2), site.position + Vec3(0.2, 0.5, 0.2)});
      return on_floor;
    case Fault::poking_prop: {
      const auto floor = survey.drawn().first_shown({site.position + site.normal * 0.3, -up});
      if (!floor || site.normal.y != 0 || floor->normal.y < 0.999 ||
          !is_clear(site.position, 0.6) || !part.name.starts_with("wall"))
        return false;
      add_box(level, "planted", {{-0.2, 0, -planting.size_m}, {0.2, floor->distance_m + 0.1, 0.35}})
          .mesh.transform(placement(at_height(on_ground(site.position), floor->position.y),
                                    std::atan2(site.normal.x, site.normal.z)));
      return floor->distance_m < 2;
    }
    default:
      if (planting.base != Base::plan) level = with_collision(level);
      for (Part& rock : level.parts) {
        if (rock.role == Role::collision)
          carve(rock.mesh,
                Box{site.position - Vec3(0.4, 1.5, 0.4), site.position + Vec3(0.4, 0.1, 0.4)});
      }
      return on_floor;
  }
}

const char* check_for(Fault fault) {
  constexpr std::array others{"z-fighting", "floating", "poke-through", "collision"};
  return fault <= Fault::flipped_face
             ? "sky"
             : others[static_cast<size_t>(fault) - static_cast<size_t>(Fault::overlap)];
}

}  // namespace

bool is_gap(Fault fault) { return fault <= Fault::missed_arc; }

Level sound_level(Base base, uint64_t seed) {
  Random random(seed);
  Level level = base_level(base, random);
  return fixtures::transformed(std::move(level), random_placement(random));
}

Planting plant(uint64_t seed, bool with_maps) {
  using enum Fault;
  Random random(seed);
  const Base base = with_maps && seed % 10 == 9 ? Base::map
                    : seed % 2 == 0             ? Base::plan
                                                : Base::kit;
  const std::vector<std::vector<Fault>> gaps{
      {slit, pinhole, short_wall, missed_arc}, {slit, slit, pinhole, short_wall}, {slit, pinhole}};
  // Some faults cannot be seen at some sizes, such as a wall 1 mm short of a ceiling that overhangs
  // it. After a few tries, another is drawn.
  for (;;) {
    Fault fault = random.pick(gaps[static_cast<size_t>(base)]);
    if (base != Base::map && random.chance(0.2))
      fault = static_cast<Fault>(
          random.whole(static_cast<int>(base == Base::plan ? missing_face : overlap),
                       static_cast<int>(lost_collision)));
    const double size_m = is_gap(fault) ? random.pick(std::array{0.001, 0.001, 0.003, 0.01, 0.1})
                                        : random.pick(std::array{0.015, 0.05, 0.2});
    const Level sound = base_level(base, random);
    const Survey survey(sound);
    for (int tries = 0, searched = 0; tries < 200 && searched < 4; ++tries) {
      const auto site = pick_site(survey, random);
      if (!site) continue;
      if (fault == missed_arc && sound.parts[site->part].name.find("/arc") == std::string::npos)
        continue;
      Planting planting{base, fault, size_m, sound};
      const auto targets = is_gap(fault) ? open_gap(planting, *site, random) : std::vector<Vec3>();
      if (is_gap(fault) ? targets.empty() : !spoil(planting, *site, survey)) continue;
      ++searched;
      const Mat4 moved = random_placement(random);
      planting.level = fixtures::transformed(std::move(planting.level), moved);
      planting.position =
          snag::transformed(moved, targets.empty() ? planting.position : targets[0]);
      const Survey damaged(planting.level);
      const glm::dmat3 turn(moved);
      const auto is_seen = [&](const Vec3& target) {
        return has_witness(damaged, snag::transformed(moved, target), turn * site->normal,
                           turn * site->along);
      };
      if (is_gap(fault)
              ? std::ranges::any_of(targets, is_seen)
              : damaged.eye_on(planting.position + turn * site->normal * 0.6, turn * site->normal)
                    .has_value())
        return planting;
    }
  }
}

Score score(const Planting& planting, const std::string& settings) {
  Score result;
  for (const Finding& finding :
       run_check(check_for(planting.fault), planting.level, settings).findings) {
    const double off_m = glm::distance(
        Vec3(finding.position[0], finding.position[1], finding.position[2]), planting.position);
    result.notes += fmt::format("  {:.2f} m away: {}\n", off_m, finding.message);
    if (!result.found && off_m <= planting.reach_m)
      result.found = true;
    else
      ++result.extra;
  }
  return result;
}

}  // namespace snag::planting
