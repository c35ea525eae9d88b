#include "harness/walk/survey.hpp"

#include <set>

#include "harness/core/text.hpp"
#include "harness/parts/things.hpp"

namespace snag {
namespace {

/// Whether a door stands between reachable floor and a room with none behind the door. A player
/// can open it, and only its near side has eyes. A door with nothing behind it is scenery.
bool hides_a_room(const Survey& survey, const Part& door) {
  constexpr double stride_m = 0.6;
  const Box box = door.mesh.bounds();
  if (door.mesh.size() == 0 || box.size().y < 1.2) return false;
  Triangle leaf = door.mesh.triangle(0);
  for (size_t i = 1; i < door.mesh.size(); ++i) {
    if (door.mesh.triangle(i).area() > leaf.area()) leaf = door.mesh.triangle(i);
  }
  if (leaf.area() == 0) return false;
  const auto has_floor = [&](const Vec3& way) {
    return survey.ground()
        .nearest(on_ground(box.centre() + way * stride_m), 0.2, box.min.y - 0.5, box.min.y + 0.5)
        .has_value();
  };
  const bool ahead = has_floor(leaf.normal());
  if (ahead == has_floor(-leaf.normal())) return false;
  const Ray beyond{box.centre(), ahead ? -leaf.normal() : leaf.normal()};
  const auto wall = survey.drawn().first_hit(beyond, is_structure);
  return wall && wall->shows() && wall->distance_m > 1 &&
         survey.space().at(beyond.at(wall->distance_m - 0.5)) == Place::room;
}

std::vector<uint64_t> sorted(std::vector<uint64_t> hashes) {
  std::ranges::sort(hashes);
  return hashes;
}

}  // namespace

uint64_t corner_hash(const Triangle& triangle) {
  uint64_t sum = 0;
  for (int i = 0; i < 3; ++i) {
    const std::array<glm::vec3, 2> edge{triangle[i] + 0.0, triangle[i + 1] + 0.0};
    sum += stable_hash({reinterpret_cast<const char*>(edge.data()), sizeof edge});
  }
  return sum;
}

const RayScene& Survey::drawn() const {
  return drawn_.get(
      [&] { return RayScene(level_, [](const Face& face) { return face.part->drawn(); }); });
}

const Things& Survey::things() const {
  return *things_.get([&] { return std::make_shared<const Things>(level_, drawn()); });
}

const RayScene& Survey::sight() const {
  const auto& own = sight_.get([&]() -> std::optional<RayScene> {
    const auto opaque = [](const Material& material) { return material.alpha == Alpha::opaque; };
    std::set<const Part*> opened;
    for (const Part& part : level_.parts) {
      if (part.role == Role::door && hides_a_room(*this, part)) opened.insert(&part);
    }
    if (opened.empty() && !level_.has(Role::opening) &&
        std::ranges::all_of(level_.materials, opaque))
      return std::nullopt;
    const auto screens = [&](const Face& face) {
      return (face.part->drawn() && !opened.contains(face.part)) ||
             face.part->role == Role::opening;
    };
    return RayScene(level_, screens, RayScene::SeeThrough::passes);
  });
  return own ? *own : drawn();
}

const RayScene& Survey::collision() const {
  return collision_.get(
      [&] { return RayScene(level_, [](const Face& face) { return face.part->collides(); }); });
}

const RayScene& Survey::bare_rock() const {
  return bare_rock_.get([&] {
    const auto faces = level_.has(Role::collision) ? drawn().faces() : std::span<const Face>();
    if (!faces.empty()) std::ignore = is_twinned(faces[0]);  // Made once, on all threads.
    const auto covered = sorted(parallel_gather<uint64_t>(faces.size(), [&](size_t i, auto& out) {
      if (is_twinned(faces[i])) out.push_back(corner_hash(faces[i].triangle()));
    }));
    return RayScene(level_, [&](const Face& face) {
      return face.part->role == Role::collision &&
             !std::ranges::binary_search(covered, corner_hash(face.triangle()));
    });
  });
}

bool Survey::is_twinned(const Face& drawn_face) const {
  const auto& hashes = collision_hashes_.get([&] {
    return sorted(parallel_gather<uint64_t>(level_.parts.size(), [&](size_t p, auto& out) {
      const Part& part = level_.parts[p];
      for (size_t i = 0; part.collides() && i < part.mesh.size(); ++i)
        out.push_back(corner_hash(part.mesh.triangle(i)));
    }));
  });
  return std::ranges::binary_search(hashes, corner_hash(drawn_face.triangle()));
}

const Walkable& Survey::walkable() const {
  return walkable_.get([&] { return find_walkable(level_); });
}

const std::vector<Site>& Survey::sites() const {
  return sites_.get([&] { return find_sites(walkable(), drawn()); });
}

const Start& Survey::start() const {
  return start_.get([&] { return find_start(level_, walkable(), sites(), drawn()); });
}

std::vector<uint32_t> Survey::start_regions() const {
  std::vector<uint32_t> regions = start().treads;
  for (uint32_t& id : regions) id = walkable().region_of[id];
  return regions;
}

const Moves& Survey::moves() const {
  return moves_.get([&] {
    // Through a wall that has lost a face, a player could drop into the solid and out anywhere.
    std::vector<bool> barred(sites().size());
    for (size_t id = 0; id < barred.size() && !start().inside_out; ++id)
      barred[id] = sites()[id].place == Place::solid && sites()[id].behind_one_sided;
    for (const uint32_t id : start_regions()) barred[id] = false;
    return find_moves(level_, walkable(), start_regions(), barred);
  });
}

const Territory& Survey::territory() const {
  return territory_.get([&] {
    // A cloud or a bush bears nobody in a level whose own floor collides. In one where nothing
    // does, only leaves are in doubt.
    const auto collides = [&](const Vec3& feet) {
      return collision().nearest(feet, level_.player.radius_m).has_value();
    };
    const bool floor_collides = start().stand && collides(start().stand->position);
    const auto is_firm = [&](const Vec3& feet) {
      if (floor_collides) return collides(feet);
      const auto near = drawn().nearest(feet, level_.player.radius_m);
      return !near || near->face->material->alpha == Alpha::opaque;
    };
    return find_territory(level_, walkable(), moves(), start_regions(),
                          {[&] { return detail_round(walkable(), drawn()); }, is_firm});
  });
}

std::vector<bool> Survey::reached_regions() const {
  std::vector<bool> regions(moves().first_feature);
  for (size_t id = 0; id < regions.size(); ++id) {
    // Nobody stays to look round in a kill volume.
    regions[id] =
        territory().reached[id] && (!walkable().regions[id].deadly || id == start_regions()[0]);
  }
  return regions;
}

const Play& Survey::play() const {
  return play_.get(
      [&] { return find_play(level_, walkable(), sites(), start(), reached_regions(), drawn()); });
}

const Ground& Survey::ground() const {
  static const Ground none;
  if (!level_.walked) return none;
  return level_.ground ? *level_.ground : play().ground;
}

const Ground& Survey::reached_ground() const {
  if (!level_.walked || level_.ground) return ground();
  const auto& own = reached_ground_.get([&]() -> std::optional<Ground> {
    constexpr double least_landing_m2 = 2.5;
    constexpr double largest_platform_m2 = 400;
    std::vector<bool> regions = reached_regions();
    for (size_t id = 0; id < regions.size(); ++id) {
      const double area_m2 = walkable().regions[id].area_m2;
      const bool is_a_perch = !sites()[id].is_floor() || area_m2 < least_landing_m2;
      const bool is_a_backdrop = !territory().sure[id] && area_m2 > largest_platform_m2;
      if (area_m2 > 0 && !territory().on_foot[id] && (is_a_perch || is_a_backdrop))
        regions[id] = false;
    }
    if (regions == play().played) return std::nullopt;
    return ground_of(level_, walkable(), regions, start(), drawn());
  });
  return own ? *own : ground();
}

const Ground& Survey::any_ground() const {
  if (level_.ground || !level_.walked || is_sealed()) return ground();
  const Ground& own = any_ground_.get([&] {
    std::vector<bool> regions = play().adjoining;
    for (size_t id = 0; id < regions.size(); ++id)
      regions[id] = regions[id] || sites()[id].is_floor();
    return regions == play().played ? Ground()
                                    : ground_of(level_, walkable(), regions, start(), drawn());
  });
  return own.spots.empty() ? ground() : own;
}

bool Survey::is_sealed() const {
  if (level_.open_sky || !level_.walked) return false;
  return level_.sealed || level_.ground || !play().has_outdoors;
}

bool Survey::is_inside_out() const {
  if (!level_.ground) return start().inside_out;
  const auto& spots = ground().spots;
  return !spots.empty() && std::ranges::all_of(std::array{0.1, 0.5, 0.9}, [&](double share) {
    const auto spot = static_cast<size_t>(share * static_cast<double>(spots.size()));
    return space().burial(spots[spot].eye(1)) == Space::Burial::by_one_sided;
  });
}

bool Survey::has_rooms_for_show() const {
  return start().origin != Start::Origin::given || !is_sealed();
}

bool Survey::is_cut_off(const Vec3& eye) const {
  if (level_.ground || !is_sealed()) return false;
  const auto tread = walkable().nearest(on_ground(eye), 0.2, eye.y - level_.player.height_m, eye.y);
  return tread && !play().intended[walkable().region_of[*tread]];
}

std::optional<Vec3> Survey::eye_on(const Vec3& point, const Vec3& normal,
                                   const FaceFilter& screens) const {
  const RayScene& scene = sight();
  const Vec3 lifted = point + normal * std::max(2e-4, level_.rounding_m);
  std::optional<Vec3> found;
  const auto sees = [&](const Vec3& eye) {
    const Ray ray = ray_between(eye, lifted);
    if (glm::dot(ray.direction, normal) < -0.02 && !scene.first_shown(ray, screens)) found = eye;
    return found.has_value();
  };
  for_each_eye(ground(), point, normal, EyeRange::of(level_.player), {}, sees);
  for (const Camera& camera : level_.cameras) {
    if (!level_.walked && !found) sees(camera.position);
  }
  return found;
}

}  // namespace snag
