#include "harness/testing/planting.hpp"

#include <fmt/format.h>

#include <glm/matrix.hpp>

#include "harness/core/random.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/importers/import.hpp"
#include "harness/plan/random_plan.hpp"
#include "harness/scorecard/oracle.hpp"

namespace snag::planting {
namespace {

using namespace fixtures;
using scorecard::Facet;
using scorecard::Tracer;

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

/// A level before its fault is planted.
struct Sound {
  Level level;
  Tracer sight{level, Tracer::Of::sight};
  Tracer body{level, Tracer::Of::body};
  scorecard::Floor floor{level, {level.start.value_or(Vec3(0))}};

  [[nodiscard]] bool is_structure(const Facet& facet) const {
    return level.parts[facet.part].role == Role::structure;
  }
};

/// A point of the structure that an eye looks at square on, with axes across and along it.
struct Site {
  size_t part;
  Vec3 position, normal, across, along;
  double depth_m;  ///< To the last face behind it.
};

std::optional<Site> pick_site(const Sound& sound, Base base, Random& random) {
  const bool is_thick = base != Base::plan;
  Ray look{random.pick(sound.floor.stands()) + up * random.between(0.95, 1.55),
           sphere_direction(random.whole(0, 999), 1000)};
  auto strike = sound.sight.first(look);
  if (strike && is_thick) {
    look.direction = -strike->normal;
    strike = sound.sight.first(look);
  }
  if (!strike || !sound.is_structure(*strike->facet)) return std::nullopt;
  Site site{strike->facet->part, look.at(strike->distance_m), strike->normal,
            perpendicular(strike->normal)};
  if (random.chance(0.4)) site.across = glm::cross(site.normal, site.across);
  site.along = glm::cross(site.normal, site.across);
  while (const auto next =
             is_thick ? sound.body.first(
                            {site.position - site.normal * (site.depth_m + 1e-3), -site.normal})
                      : std::nullopt)
    site.depth_m += next->distance_m + 1e-3;
  return site.depth_m <= 2.01 ? std::optional(site) : std::nullopt;
}

std::vector<Triangle> triangles_of(const Mesh& mesh) {
  std::vector<Triangle> triangles(mesh.size());
  for (size_t i = 0; i < mesh.size(); ++i) triangles[i] = mesh.triangle(i);
  return triangles;
}

/// A gap runs between two points.
using Gap = std::optional<std::pair<Vec3, Vec3>>;

/// Cuts right through, and lines the cut where the wall is thick.
Gap bore(Planting& planting, const Site& site, double length_m) {
  const Vec3 middle = site.position - site.normal * (site.depth_m / 2);
  const auto cube = [&](double depth_m) {
    return Mat4({site.across * planting.size_m, 0}, {site.along * length_m, 0},
                {site.normal * depth_m, 0}, {middle, 1});
  };
  for (Part& part : planting.level.parts) {
    if (part.drawn() &&
        part.mesh.bounds().overlaps(box_around(middle, length_m + site.depth_m + 0.1)))
      carve(part.mesh, cube(site.depth_m + 0.02));
  }
  Mesh lining = make_box(box_around(Vec3(0), 0.5), 0).subset([](size_t i) { return i < 8; });
  lining.flip();
  lining.transform(cube(std::max(0.01, site.depth_m)));
  planting.truth.faces = triangles_of(lining);
  if (site.depth_m > 0.01) planting.level.parts.push_back({.name = "lining", .mesh = lining});
  return {{middle - site.along * (length_m / 2), middle + site.along * (length_m / 2)}};
}

/// Moves the corners of a part that `is_moved` picks.
Gap pull(Planting& planting, Part& part, const Vec3& by,
         const std::function<bool(const Vec3&)>& is_moved) {
  for (const Triangle& triangle : triangles_of(part.mesh)) {
    if (std::ranges::all_of(triangle.corners, is_moved)) planting.truth.faces.push_back(triangle);
    for (int i = 0; i < 3; ++i) {
      const Triangle swept{{triangle[i], triangle[i + 1], triangle[i] + by}};
      if (is_moved(swept[0]) && is_moved(swept[1]) && swept.has_area())
        planting.truth.faces.push_back(swept);
    }
  }
  std::vector<Vec3> middles;
  for (glm::vec3& position : part.mesh.positions) {
    if (!is_moved(position)) continue;
    middles.push_back(Vec3(position) + by / 2.0);
    position += by;
  }
  if (planting.truth.faces.empty()) return std::nullopt;
  const auto farthest_from = [&](const Vec3& from) {
    return std::ranges::max(middles, {}, [&](const Vec3& to) { return glm::distance(from, to); });
  };
  return {{farthest_from(middles[0]), farthest_from(farthest_from(middles[0]))}};
}

Gap open_gap(Planting& planting, const Site& site, Random& random) {
  Part& part = planting.level.parts[site.part];
  const Box box = part.mesh.bounds();
  const double size_m = planting.size_m;
  if (planting.fault == Fault::short_wall) {
    const bool at_top = random.chance(0.5);
    if (!part.name.starts_with("wall")) return {};
    return pull(planting, part, up * (at_top ? -size_m : size_m), [&](const Vec3& point) {
      return std::abs(point.y - (at_top ? box.max.y : box.min.y)) < 1e-3;
    });
  }
  if (planting.fault == Fault::missed_arc) {
    const Vec2 end = on_ground(part.mesh.positions[0]);
    const Vec3 way = random.chance(0.5)
                         ? part.mesh.triangle(0).normal()
                         : glm::normalize(Vec3(part.mesh.positions[1] - part.mesh.positions[0]));
    return pull(planting, part, way * size_m,
                [&](const Vec3& point) { return glm::distance(on_ground(point), end) < 1e-4; });
  }
  if (planting.fault == Fault::slit && planting.base == Base::kit &&
      random.chance(0.5)) {  // Between two blocks.
    const int axis = box.size().x > box.size().z ? 0 : 2;
    Vec3 by{0};
    by[axis] = -size_m;
    return pull(planting, part, by,
                [&](const Vec3& point) { return point[axis] > box.max[axis] - 1e-3; });
  }
  return bore(planting, site, planting.fault == Fault::pinhole ? size_m : random.between(0.2, 1.2));
}

/// Opens a gap. Absent where the site does not suit it; false where no eye sees the void through
/// it.
std::optional<bool> plant_gap(Planting& planting, const Site& site, const Sound& sound,
                              Random& random) {
  const Gap gap = open_gap(planting, site, random);
  if (!gap) return std::nullopt;
  std::vector<Vec3> targets;
  for (const double share : {0.1, 0.3, 0.5, 0.7, 0.9})
    targets.push_back(glm::mix(gap->first, gap->second, share));
  scorecard::Looking looking;
  for (const double lean : {0.0, 0.5, -0.5, 1.0, -1.0})
    looking.ways_out.push_back(glm::normalize(site.normal + site.along * lean));
  const Tracer sight(planting.level, Tracer::Of::sight);
  const auto witness = void_witness(
      sound.floor, targets, looking,
      [&](const Ray& ray) { return sound.sight.first(ray).has_value(); },
      [&](const Ray& ray) { return !sight.first(ray); });
  if (!witness) return false;
  planting.truth.eye = witness->eye;
  planting.truth.seen = witness->through;
  planting.truth.sizes = {{"width", planting.size_m, planting.size_m},
                          {"length", glm::distance(witness->seen.front(), witness->seen.back()),
                           glm::distance(gap->first, gap->second)}};
  return true;
}

/// Plants anything but a gap. False where the site does not suit it.
bool spoil(Planting& planting, const Site& site, const Sound& sound) {
  Level& level = planting.level;
  scorecard::Fault& truth = planting.truth;
  Part& part = level.parts[site.part];
  const auto is_clear = [&](const Vec3& point, double radius_m) {
    return std::ranges::none_of(
        sound.sight.within(box_around(point, radius_m)), [&](const Facet* facet) {
          return glm::distance(facet->corners.closest_to(point), point) < radius_m &&
                 (std::abs(glm::dot(facet->corners.normal(), site.normal)) < 0.99 ||
                  !sound.is_structure(*facet));
        });
  };
  const bool on_floor = site.normal.y > 0.999 && is_clear(site.position + up * 0.3, 0.7) &&
                        part.name.starts_with("floor");
  truth.sizes = {{"measured", planting.size_m, planting.size_m}};
  switch (planting.fault) {
    case Fault::missing_face:
    case Fault::flipped_face: {
      const Vec3 size = part.mesh.bounds().size();
      const auto [width_m, length_m] = std::minmax({size.y, glm::length(on_ground(size))});
      truth.faces = triangles_of(part.mesh);
      truth.sizes = {{"width", width_m, width_m}, {"length", length_m, length_m}};
      part.mesh.flip();
      if (planting.fault == Fault::missing_face) part.mesh = {};
      return width_m > 1 && part.kind == "wall";
    }
    case Fault::overlap: {
      constexpr double side_m = 0.2;
      level.materials.push_back({.name = "patch", .colour = {1, 0, 0}});
      truth.faces = triangles_of(add_quad(level, "patch",
                                          {site.position, site.position + site.across * side_m,
                                           site.position + (site.across + site.along) * side_m,
                                           site.position + site.along * side_m},
                                          level.materials.size() - 1)
                                     .mesh);
      truth.sizes = {{"measured", side_m * side_m, side_m * side_m}};
      return is_clear(site.position, 0.4);
    }
    case Fault::floating_prop:
      truth.faces = triangles_of(add_box(level, "planted",
                                         {site.position + Vec3(-0.2, planting.size_m, -0.2),
                                          site.position + Vec3(0.2, 0.5, 0.2)})
                                     .mesh);
      return on_floor;
    case Fault::poking_prop: {
      const auto floor = sound.sight.first({site.position + site.normal * 0.3, -up});
      if (!floor || site.normal.y != 0 || floor->normal.y < 0.999 ||
          !is_clear(site.position, 0.6) || !part.name.starts_with("wall"))
        return false;
      Mesh& prop = add_box(level, "planted",
                           {{-0.2, 0, -planting.size_m}, {0.2, floor->distance_m + 0.1, 0.35}})
                       .mesh;
      prop.transform(placement(site.position - up * floor->distance_m,
                               std::atan2(site.normal.x, site.normal.z)));
      truth.faces = triangles_of(prop);
      return floor->distance_m < 2;
    }
    default: {
      const Box lost{site.position - Vec3(0.4, 1.5, 0.4), site.position + Vec3(0.4, 0.1, 0.4)};
      if (planting.base != Base::plan) level = with_collision(level);
      for (Part& rock : level.parts) {
        if (rock.role == Role::collision) carve(rock.mesh, lost);
      }
      truth.faces = triangles_of(make_box(lost, 0));
      const double area_m2 = lost.size().x * lost.size().z;
      truth.sizes = {{"measured", area_m2, area_m2}};
      return on_floor;
    }
  }
}

/// As plant_gap, for the other faults. An eye must see the place where it is.
std::optional<bool> plant_other(Planting& planting, const Site& site, const Sound& sound) {
  if (!spoil(planting, site, sound)) return std::nullopt;
  planting.truth.seen = site.position;
  const auto eye = eye_on(sound.floor, sound.sight, site.position + site.normal * 0.01,
                          [](const Facet&) { return false; });
  planting.truth.eye = eye.value_or(Vec3(0));
  return eye.has_value();
}

void place(Planting& planting, const Mat4& matrix) {
  planting.level = fixtures::transformed(std::move(planting.level), matrix);
  for (Vec3* point : {&planting.truth.seen, &planting.truth.eye})
    *point = snag::transformed(matrix, *point);
  for (Triangle& face : planting.truth.faces) {
    for (Vec3& corner : face.corners) corner = snag::transformed(matrix, corner);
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
    const Sound sound{base_level(base, random)};
    for (int tries = 0, searched = 0; tries < 200 && searched < 4 && !sound.floor.stands().empty();
         ++tries) {
      const auto site = pick_site(sound, base, random);
      if (!site) continue;
      const std::string& part = sound.level.parts[site->part].name;
      if (fault == missed_arc && part.find("/arc") == std::string::npos) continue;
      Planting planting{base,
                        fault,
                        size_m,
                        sound.level,
                        {fault_names[static_cast<size_t>(fault)],
                         base_names[static_cast<size_t>(base)], check_for(fault), part}};
      const auto is_seen = is_gap(fault) ? plant_gap(planting, *site, sound, random)
                                         : plant_other(planting, *site, sound);
      searched += is_seen.has_value() ? 1 : 0;
      if (!is_seen.value_or(false)) continue;
      place(planting, random_placement(random));
      return planting;
    }
  }
}

Score score(const Planting& planting, const std::string& settings) {
  using scorecard::Catch;
  const SceneResult scene{.checks = {run_check(planting.truth.check, planting.level, settings)}};
  const auto marking = scorecard::mark({planting.truth}, {}, scorecard::reports_of(scene, 1));
  const auto& mark = marking.marks[0];
  Score result{mark.result <= Catch::wrong_size, mark.result == Catch::found,
               static_cast<int>(marking.extra.size()), describe(planting.truth, mark, 1)};
  for (const auto& report : marking.extra)
    result.notes += fmt::format("    extra, at {}: {}\n", scorecard::place_text(report.position, 1),
                                report.finding.message);
  return result;
}

}  // namespace snag::planting
