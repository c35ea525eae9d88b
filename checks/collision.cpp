#include <fmt/format.h>

#include <atomic>
#include <set>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/level/cover.hpp"
#include "harness/parts/parts.hpp"
#include "harness/parts/shapes.hpp"

namespace snag {
namespace {

constexpr double station_m = 0.05;

// Walls: upright faces of one sort, drawn or colliding, with none of the other sort near them.

struct Station {
  Vec3 position;  ///< At the floor.
  Vec3 normal;
  const Part* part;
  bool far_off;  ///< Nothing of the other sort is near, even to the side.
};

/// The floor from which a player could walk into this section of a face, if there is any.
std::optional<Stand> floor_before(const Survey& survey, const Vec3& low, const Vec3& high,
                                  const Vec3& normal) {
  const Player& player = survey.level().player;
  const double knee_m = player.step_m + 0.08;
  const auto stand = survey.reached_ground().nearest(
      on_ground(low + normal * (player.radius_m + 0.05)), 0.2, low.y - knee_m, high.y - knee_m);
  if (!stand) return std::nullopt;
  const Ray approach =
      ray_between(stand->position + up * knee_m,
                  at_height(on_ground(low + normal * 0.01), stand->position.y + knee_m));
  return survey.collision().first_hit(approach) || survey.drawn().first_hit(approach, is_structure)
             ? std::nullopt
             : stand;
}

/// Reads the upright faces of `own` against `other`, at every height of a player's body.
std::vector<Station> unmatched_stations(const Survey& survey, const RayScene& own,
                                        const FaceFilter& wanted, const RayScene& other,
                                        double tolerance_m, std::atomic<uint64_t>& samples) {
  const Player& player = survey.level().player;
  return parallel_gather<Station>(own.faces().size(), [&](size_t i, std::vector<Station>& out) {
    const Face& face = own.faces()[i];
    const Triangle triangle = face.triangle();
    if (!wanted(face) || face.part->gives_way || !is_steep(triangle.normal())) return;
    const auto read = [&](const Vec3& low, const Vec3& high, const Vec3& normal) {
      const auto stand = floor_before(survey, low, high, normal);
      if (!stand) return;
      ++samples;
      // A face that leans, or is sunk in the ground, is somewhere else at each height.
      const auto level_with = [&](double height_m) {
        const double y = stand->position.y + height_m;
        const double share = std::clamp((y - low.y) / std::max(high.y - low.y, 1e-6), 0.0, 1.0);
        return at_height(on_ground(glm::mix(low, high, share)), y);
      };
      const Vec3 foot = level_with(0);
      const auto at_some_height = [&](double every_m, const auto& test) {
        for (int n = 0; 0.15 + n * every_m < player.height_m; ++n) {
          if (test(level_with(0.15 + n * every_m))) return true;
        }
        return false;
      };
      if (at_some_height(0.05, [&](const Vec3& point) {
            return other.first_hit({point + normal * tolerance_m, -normal, 2 * tolerance_m})
                .has_value();
          }))
        return;
      const auto is_above_floor = [&](const Face& near) {
        return near.triangle().bounds().max.y > foot.y + 0.12;
      };
      const bool near = at_some_height(0.2, [&](const Vec3& point) {
        return other.nearest(point, tolerance_m, is_above_floor).has_value();
      });
      out.push_back({foot, normal, face.part, !near});
    };
    const Vec3 normal = glm::normalize(without(triangle.normal(), up));
    for_each_station(triangle, station_m, [&](const Vec3& low, const Vec3& high) {
      read(low, high, normal);
      if (face.two_sided || face.part->role == Role::collision) read(low, high, -normal);
    });
  });
}

/// How much of a line a stretch covers, counting the two sides of a thin wall once.
double length_of(const std::vector<Station>& stretch) {
  size_t best = 0;
  for (size_t i = 0; i < stretch.size(); i += stretch.size() / 16 + 1) {
    std::vector<int> bins;
    const Vec3 along = perpendicular(stretch[i].normal);
    for (const Station& station : stretch) {
      if (std::abs(glm::dot(station.normal, stretch[i].normal)) > 0.5)
        bins.push_back(floor_to_int(glm::dot(station.position, along) / station_m));
    }
    std::ranges::sort(bins);
    best = std::max<size_t>(best, std::unique(bins.begin(), bins.end()) - bins.begin());
  }
  return static_cast<double>(best) * station_m;
}

/// Whether a tree or a rock stands behind a station, inside the collider that it is on. No simple
/// shape fits those, and builders choose one that is too wide over one that lets a camera in.
bool stands_in_for_nature(const Survey& survey, const Station& station) {
  constexpr double arm_m = 1;
  if (station.part->role != Role::collision) return false;
  const auto hit = survey.drawn().first_hit({station.position + up * 0.5, -station.normal, arm_m});
  return hit && hit->face->part->role == Role::prop &&
         station.part->mesh.bounds().contains(hit->position) &&
         Shape(hit->face->part->mesh).is_natural();
}

void add_wall_defects(const Survey& survey, const std::vector<Station>& stations,
                      const char* wording, double least_m, double tolerance_m, Outcome& outcome) {
  const auto joined = [](const Station& a, const Station& b) {
    return a.part == b.part || glm::distance(a.position, b.position) < 0.35;
  };
  // One part that is wrong in many places is one fault, and so are the colliders of many props.
  std::map<const Part*, std::vector<Defect>> by_cause;
  for (const auto& stretch : cluster_items<Station>(stations, 2, joined)) {
    const double length_m = length_of(stretch);
    if (std::ranges::none_of(stretch, &Station::far_off) || length_m < least_m) continue;
    const Station& middle = middle_of(stretch);
    Defect defect{.position = middle.position + up,
                  .parts = {middle.part},
                  .measured = length_m,
                  .limit = tolerance_m,
                  .bounds = bounds_of(stretch),
                  .eye = middle.position + middle.normal * 0.5 + up * 1.6};
    for (const Station& station : stretch) add_once(defect.parts, station.part);
    if (std::ranges::all_of(defect.parts,
                            [](const Part* part) { return is_guessed_prop(*part); }) ||
        std::ranges::all_of(
            stretch, [&](const Station& station) { return stands_in_for_nature(survey, station); }))
      defect.severity = Severity::warning;
    defect.message =
        fmt::format(fmt::runtime(wording), part_list(defect.parts), length_text(length_m));
    by_cause[defect.severity == Severity::warning ? nullptr : middle.part].push_back(defect);
  }
  for (const auto& [part, defects] : by_cause) {
    Defect& longest =
        outcome.defects.emplace_back(std::ranges::max(defects, {}, &Defect::measured));
    if (defects.size() == 1) continue;
    longest.message +=
        fmt::format("; it is the same in {}", counted(defects.size() - 1, "other place"));
    for (const Defect& defect : defects) longest.places.push_back(defect.position);
    longest.details["places"] = static_cast<double>(defects.size());
  }
}

// Floors: the drawn height against the colliding one, all over the reachable floor.

enum class Mismatch { no_collision, not_drawn, other_height };

struct Probe {
  Vec3 position;
  Mismatch mismatch;
  const Part* part;
  double off_m = 0;  ///< How far the collision is above what is drawn.
};

std::optional<Probe> probe(const Survey& survey, const Vec3& floor, double limit_m) {
  const double step_m = survey.level().player.step_m;
  const Ray down{floor + up * step_m, -up, step_m + 1};
  const auto solid = survey.collision().first_hit(down);
  const auto drawn = survey.drawn().first_shown(down, [&](const Face& face) {
    return is_structure(face) ||
           (solid && face.part->role == Role::prop && solid->face->part->role == Role::collision &&
            face.triangle().bounds().max.y < solid->position.y + limit_m) ||
           face.part->solid;
  });
  if (!solid)
    return drawn ? std::optional(Probe{drawn->position, Mismatch::no_collision, drawn->face->part})
                 : std::nullopt;
  if (solid->face->part->role == Role::blocker) return std::nullopt;
  if (!drawn) return Probe{solid->position, Mismatch::not_drawn, solid->face->part};
  const double off_m = solid->position.y - drawn->position.y;
  const bool ramp_for_steps =
      std::abs(solid->normal.y - drawn->normal.y) > 0.01 && std::abs(off_m) <= step_m;
  if (std::abs(off_m) <= limit_m || ramp_for_steps) return std::nullopt;
  return Probe{drawn->position, Mismatch::other_height,
               off_m > 0 ? solid->face->part : drawn->face->part, off_m};
}

/// A mismatch counts only where it is as wide as a foot: slits and grooves are stepped over.
bool is_broad(const Survey& survey, const Probe& middle, const Vec3& floor, double limit_m) {
  const double radius_m = 0.6 * survey.level().player.radius_m;
  for (int i = 0; i < 8; ++i) {
    const auto other = probe(survey, floor + at_height(heading(i * pi / 4) * radius_m, 0), limit_m);
    if (!other || other->mismatch != middle.mismatch) return false;
  }
  return true;
}

Defect floor_defect(const std::vector<Probe>& patch, double cell_m, double limit_m) {
  const double area_m2 = static_cast<double>(patch.size()) * cell_m * cell_m;
  const Probe& middle = middle_of(patch);
  Defect defect{.position = middle.position,
                .parts = {middle.part},
                .measured = area_m2,
                .unit = "m²",
                .bounds = bounds_of(patch),
                .details = {{"area", area_m2}}};
  for (const Probe& probe : patch) add_once(defect.parts, probe.part);
  const std::string parts = part_list(defect.parts);
  if (middle.mismatch == Mismatch::no_collision) {
    defect.message = fmt::format("the player falls through {:.3g} m² of {}, which has no collision",
                                 area_m2, parts);
  } else if (middle.mismatch == Mismatch::not_drawn) {
    defect.message = fmt::format(
        "the player walks on air over {:.3g} m² of {}, where no floor is drawn", area_m2, parts);
  } else {
    defect.measured = std::abs(middle.off_m);
    defect.limit = limit_m;
    defect.unit = "m";
    defect.message = fmt::format("the floor collides {} {} where it is drawn, over {:.3g} m² of {}",
                                 length_text(defect.measured), middle.off_m > 0 ? "above" : "below",
                                 area_m2, parts);
  }
  return defect;
}

void check_floors(const Survey& survey, double limit_m, Outcome& outcome) {
  const Ground& ground = survey.reached_ground();
  struct Found : Probe {
    bool broad;
  };
  const auto probes =
      parallel_gather<Found>(ground.raster.size(), [&](size_t cell, std::vector<Found>& out) {
        for (const Ground::Storey& storey : ground.in_cell(cell)) {
          const Vec3 floor = at_height(ground.raster.centre(cell), storey.floor_y);
          if (const auto found = probe(survey, floor, limit_m))
            out.push_back({*found, is_broad(survey, *found, floor, limit_m)});
        }
      });
  outcome.samples += ground.storeys.size();
  const auto alike = [](const Found& a, const Found& b) { return a.mismatch == b.mismatch; };
  // One collider that is at the wrong height is one fault, wherever the drawn floor dips under it.
  std::map<std::pair<const Part*, bool>, std::vector<std::vector<Probe>>> misplaced;
  for (const auto& patch :
       cluster_items<Found>(probes, std::max(0.45, 2.5 * ground.raster.cell_m), alike)) {
    if (std::ranges::none_of(patch, &Found::broad)) continue;
    const Found& middle = middle_of(patch);
    if (middle.mismatch == Mismatch::other_height)
      misplaced[{middle.part, middle.off_m > 0}].emplace_back(patch.begin(), patch.end());
    else
      outcome.defects.push_back(
          floor_defect({patch.begin(), patch.end()}, ground.raster.cell_m, limit_m));
  }
  for (const auto& [cause, patches] : misplaced) {
    Defect defect = floor_defect(std::ranges::max(patches, {}, &std::vector<Probe>::size),
                                 ground.raster.cell_m, limit_m);
    if (patches.size() > 1) {
      defect.message += fmt::format(", and in {}", counted(patches.size() - 1, "other place"));
      defect.details["places"] = static_cast<double>(patches.size());
    }
    outcome.defects.push_back(std::move(defect));
  }
}

/// Whether any floor or wall collides. Colliders on the furniture alone mean that the level's own
/// are made in the engine, or were lost on export.
bool shell_collides(const Survey& survey) {
  const auto& spots = survey.reached_ground().spots;
  for (size_t i = 0; i < spots.size(); i += spots.size() / 256 + 1) {
    for (const Vec3& way : {-up, Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
      const auto drawn = survey.drawn().first_shown({spots[i].eye(1), way});
      const bool is_large = drawn && glm::length(drawn->face->part->mesh.bounds().size()) > 1.5;
      if (is_large && is_structure(*drawn->face) &&
          survey.collision().nearest(drawn->position, 0.5))
        return true;
    }
  }
  return false;
}

Outcome run(const Survey& survey, const Settings& settings) {
  if (!has_collision(survey.level())) return skipped("the level has no collision");
  require_ground(survey);
  Outcome outcome;
  std::atomic<uint64_t> samples = 0;
  const double tolerance_m = settings.number("wall_tolerance");
  const auto is_not_door = [](const Face& face) { return face.part->kind != "door"; };
  add_wall_defects(survey,
                   unmatched_stations(survey, survey.bare_rock(), is_not_door, survey.drawn(),
                                      tolerance_m, samples),
                   "{} makes an invisible wall {} long; trim it, or give it the role 'blocker'", 0,
                   tolerance_m, outcome);
  if (shell_collides(survey)) {
    // Plants are walked through on purpose, but a block that nobody has called a prop may be a
    // wall.
    std::set<const Part*> blocks;
    for (const Part& part : survey.level().parts) {
      if (is_guessed_prop(part) && !Shape(part.mesh).is_natural()) blocks.insert(&part);
    }
    const auto is_wall = [&](const Face& face) {
      return (is_structure(face) || blocks.contains(face.part)) && !face.part->solid &&
             cover_of(*face.material, face.part->mesh, face.index) == Cover::opaque &&
             !survey.is_twinned(face);
    };
    add_wall_defects(survey,
                     unmatched_stations(survey, survey.drawn(), is_wall, survey.collision(),
                                        tolerance_m, samples),
                     "the player passes through {} for {}: it is drawn but has no collision",
                     1.5 * survey.level().player.radius_m, tolerance_m, outcome);
    check_floors(survey, settings.number("floor_tolerance"), outcome);
  } else {
    outcome.defects.push_back({.message = "no floor or wall has collision, though other parts do; "
                                          "it may have been lost on export",
                               .position = survey.reached_ground().spots.front().position,
                               .severity = Severity::warning});
  }
  outcome.samples += samples;
  return outcome;
}

}  // namespace

Check collision_check() {
  return {.id = "collision",
          .summary = "What is drawn and what collides agree",
          .explanation =
              "Wherever a player can get to, collision is held against what is drawn, both ways: "
              "invisible walls, walls and floors that the player passes through, and floors that "
              "collide at another height than they are drawn.\n\n"
              "A ramp laid over stairs, a box round a table, a slit narrower than a foot, a prop "
              "or a door with no collider, and any part with the role `blocker` all pass. A block "
              "that is a prop only by its shape, with no collider, is a warning, and so is a "
              "collider that is too wide for its tree or rock. The check is "
              "skipped where a level has no collision.",
          .sample_noun = "point",
          .settings = {{"wall_tolerance",
                        {0.3},
                        {0.01, 5},
                        "Metres between a drawn wall and its collision"},
                       {"floor_tolerance",
                        {0.06},
                        {0.001, 5},
                        "Metres between a drawn floor and its collision"}},
          .yields_to = {"sky", "escape", "lip"},
          .run = run};
}

}  // namespace snag
