#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"
#include "harness/walk/paths.hpp"

namespace snag {
namespace {

/// An upright, flat thing, measured in its own axes.
struct Slab {
  const Part* part;
  Vec3 normal{0, 0, 1};
  Vec3 along{1, 0, 0};
  Vec3 centre{0};
  Vec3 size{0};  ///< Along, up and out.

  explicit Slab(const Part& from) : part(&from) {
    double largest_m2 = 0;
    for (size_t i = 0; i < from.mesh.size(); ++i) {
      const Triangle triangle = from.mesh.triangle(i);
      if (triangle.area() <= largest_m2 || !is_steep(triangle.normal())) continue;
      largest_m2 = triangle.area();
      normal = glm::normalize(without(triangle.normal(), up));
    }
    along = perpendicular(normal);
    Box box;
    for (const Vec3 point : from.mesh.positions)
      box.add({glm::dot(point, along), point.y, glm::dot(point, normal)});
    centre = along * box.centre().x + up * box.centre().y + normal * box.centre().z;
    size = box.size();
  }

  /// The middle and four points towards the corners.
  [[nodiscard]] std::array<Vec3, 5> points() const {
    const Vec3 right = along * (0.36 * size.x);
    const Vec3 high = up * (0.36 * size.y);
    return {centre, centre + right + high, centre + right - high, centre - right + high,
            centre - right - high};
  }
};

bool is_backing(const Face& face) {
  return is_structure(face) || face.part->role == Role::door || is_guessed_prop(*face.part);
}

struct Fault {
  std::string phrase;
  double measured = 0;
  double limit = 0;
};

class Inspector {
 public:
  Inspector(const Survey& survey, const Settings& settings)
      : survey_(survey), settings_(settings), tolerance_m_(settings.number("tolerance")) {
    for (const Part& part : survey.level().parts) {
      if (part.role != Role::door || part.mesh.size() == 0) continue;
      (part.mesh.bounds().size().y > 1 ? doors_ : handles_).emplace_back(part);
    }
  }

  std::optional<Defect> inspect(const Part& part) {
    Slab sign(part);
    const auto room_m = [&](const Vec3& way) {
      const auto hit = survey_.drawn().first_hit({sign.centre, way, 1}, is_backing);
      return hit ? (hit->shows() ? hit->distance_m : 0) : 1;
    };
    if (room_m(sign.normal) < room_m(-sign.normal)) sign.normal = -sign.normal;
    faults_.clear();
    const Slab* door = door_of(sign);
    if (door != nullptr) judge_by_door(sign, *door);
    judge_on_wall(sign, door != nullptr || room_m(-sign.normal) < 0.3);
    if (faults_.empty()) return std::nullopt;
    std::vector<std::string> phrases;
    for (const Fault& fault : faults_) phrases.push_back(fault.phrase);
    Defect defect{.message = part.name + " " + listed(phrases),
                  .position = sign.centre,
                  .parts = {&part},
                  .measured = faults_[0].measured,
                  .limit = faults_[0].limit,
                  .bounds = part.mesh.bounds().grown(0.4),
                  .eye = sign.centre + sign.normal};
    if (door != nullptr) defect.parts.push_back(door->part);
    return defect;
  }

 private:
  [[nodiscard]] const Slab* door_of(const Slab& sign) const {
    const auto gap_m = [&](const Slab& door) {
      const Vec3 reach = door.along * (door.size.x / 2);
      const Vec3 middle = at_height(on_ground(sign.centre), door.centre.y);
      return glm::distance(middle,
                           closest_on_segment(door.centre - reach, door.centre + reach, middle)) -
             sign.size.x / 2 + std::max(0.0, std::abs(sign.centre.y - door.centre.y) - door.size.y);
    };
    const auto nearest = std::ranges::min_element(doors_, {}, gap_m);
    return nearest != doors_.end() && gap_m(*nearest) < settings_.number("door_reach") ? &*nearest
                                                                                       : nullptr;
  }

  void judge_on_wall(const Slab& sign, bool has_wall) {
    constexpr double flat_m = 0.01;
    const Box own = sign.part->mesh.bounds().grown(flat_m);
    const auto is_other = [&](const Face& face) {
      return face.part != sign.part &&
             !(face.part->role == Role::sign && own.contains(face.triangle().centre()));
    };
    std::vector<double> gaps_m;
    const Part* screen = nullptr;
    for (const Vec3& point : sign.points()) {
      const Vec3 front = point + sign.normal * (sign.size.z / 2 + 1e-3);
      const auto wall = survey_.drawn().first_shown({front, -sign.normal, 1}, is_backing);
      const double gap_m = wall ? wall->distance_m - sign.size.z - 1e-3 : 1;
      // A plate whose middle is on a post may overhang it.
      if (gaps_m.empty() || gaps_m[0] > flat_m || gap_m < 0.15) gaps_m.push_back(gap_m);
      if (const auto hit = survey_.sight().first_hit({front, sign.normal, 0.4}, is_other))
        screen = hit->face->part;
    }
    const double widest_m = std::ranges::max(gaps_m);
    bool is_held = false;
    survey_.drawn().for_each_in(own, [&](const Face& face) {
      is_held = is_held || (is_other(face) &&
                            glm::distance(face.triangle().closest_to(sign.centre), sign.centre) <
                                glm::length(sign.size) / 2 + flat_m);
    });
    if (screen != nullptr)
      faults_.push_back({"is hidden by " + screen->name});
    else if (widest_m >= 1 && !is_held)
      faults_.push_back({"hangs in mid-air", 1, flat_m});
    else if ((has_wall || !is_held) && widest_m > flat_m)
      faults_.push_back(
          {fmt::format("is not flat on its wall, by {}", length_text(widest_m)), widest_m, flat_m});
    else if (has_wall && pictured_m2(sign) < -0.5 * sign.size.x * sign.size.y)
      faults_.push_back({"faces its wall"});
  }

  /// The area of a sign's picture that faces out, less what faces in.
  [[nodiscard]] double pictured_m2(const Slab& sign) const {
    const Mesh& mesh = sign.part->mesh;
    double area_m2 = 0;
    for (size_t i = 0; i < mesh.size(); ++i) {
      const Material& material = survey_.level().materials[mesh.materials[i]];
      if (material.texture && !material.double_sided)
        area_m2 += glm::dot(mesh.triangle(i).area_vector(), sign.normal) / 2;
    }
    return area_m2;
  }

  void judge_by_door(const Slab& sign, const Slab& door) {
    const auto has_size = [&](const char* key) {
      const auto& size = settings_.list(key);
      // A plate that hangs a little crooked measures larger.
      return std::abs(sign.size.x - size.front()) <= tolerance_m_ + 0.04 * size.back() &&
             std::abs(sign.size.y - size.back()) <= tolerance_m_ + 0.05 * size.front();
    };
    if (!has_size("size") && !has_size("lift_size"))
      faults_.push_back(
          {fmt::format("is {:.2f} by {:.2f} m, not {:.2f} by {:.2f}", sign.size.x, sign.size.y,
                       settings_.list("size").front(), settings_.list("size").back()),
           sign.size.x, settings_.list("size").front()});
    const bool is_over_door =
        sign.centre.y - sign.size.y / 2 > door.centre.y + door.size.y / 2 &&
        std::abs(glm::dot(sign.centre - door.centre, door.along)) < door.size.x / 2;
    if (!is_over_door || !faults_.empty()) judge_beside(sign, door);
    const Vec3 out =
        glm::dot(sign.centre - door.centre, door.normal) > 0 ? door.normal : -door.normal;
    if (is_beyond(door, out)) faults_.push_back({"is on the inside of the door"});
  }

  void judge_beside(const Slab& sign, const Slab& door) {
    // From the floor under the door, which a ramp in front of it does not change.
    const auto sill = survey_.drawn().first_shown({door.centre, -up, door.size.y}, is_structure);
    const double height_m =
        sign.centre.y - (sill ? sill->position.y : door.centre.y - door.size.y / 2);
    if (std::abs(height_m - settings_.number("height")) > tolerance_m_)
      faults_.push_back({fmt::format("is {} up, not {}", length_text(height_m),
                                     length_text(settings_.number("height"))),
                         height_m, settings_.number("height")});

    // The frame is whatever of the door, or stands proud round it, comes nearest along the sign.
    const Vec3 towards =
        glm::dot(door.centre - sign.centre, sign.along) > 0 ? sign.along : -sign.along;
    const Box surround = door.part->mesh.bounds().grown(0.2);
    double gap_m = infinity;
    survey_.drawn().for_each_in(surround, [&](const Face& face) {
      if (face.part != door.part &&
          !(is_structure(face) && survey_.level().footing(*face.part) == Footing::bare))
        return;
      for (const Vec3& corner : face.triangle().corners) {
        if (surround.contains(corner) && corner.y > door.centre.y)
          gap_m = std::min(gap_m, glm::dot(corner - sign.centre, towards) - sign.size.x / 2);
      }
    });
    if (gap_m < 0)
      faults_.push_back({"overlaps the doorway", gap_m, settings_.number("from_frame")});
    else if (std::abs(gap_m - settings_.number("from_frame")) > tolerance_m_ &&
             !is_cramped(sign, gap_m))
      faults_.push_back({fmt::format("is {} from the frame, not {}", length_text(gap_m),
                                     length_text(settings_.number("from_frame"))),
                         gap_m, settings_.number("from_frame")});

    const auto latch = latch_of(door);
    if (gap_m >= 0 && latch && glm::dot(sign.centre - door.centre, *latch) < 0 &&
        has_wall_beside(door, *latch))
      faults_.push_back({"is on the hinge side"});
  }

  /// With no frame to be found, the gap is to the leaf, and a frame's width more.
  [[nodiscard]] bool is_cramped(const Slab& sign, double gap_m) const {
    const auto is_frame = [&](const Face& face) {
      return is_structure(face) && survey_.level().footing(*face.part) == Footing::bare;
    };
    return gap_m > settings_.number("from_frame") &&
           gap_m < settings_.number("from_frame") + 0.15 &&
           !survey_.drawn().nearest(sign.centre, sign.size.x + 0.6, is_frame);
  }

  /// Towards the handle: what stands out furthest from the leaf, at about waist height.
  [[nodiscard]] std::optional<Vec3> latch_of(const Slab& door) const {
    std::vector<glm::vec3> points = door.part->mesh.positions;
    for (const Slab& handle : handles_) {
      if (glm::distance(handle.centre, door.centre) < 0.3 + door.size.x / 2)
        points.insert(points.end(), handle.part->mesh.positions.begin(),
                      handle.part->mesh.positions.end());
    }
    double sum_m = 0;
    double count = 0;
    for (const Vec3 point : points) {
      if (std::abs(glm::dot(point - door.centre, door.normal)) < 0.45 * door.size.z ||
          std::abs(point.y - door.centre.y) > 0.3)
        continue;
      sum_m += glm::dot(point - door.centre, door.along);
      ++count;
    }
    if (count == 0 || std::abs(sum_m / count) < 0.15 * door.size.x) return std::nullopt;
    return sum_m > 0 ? door.along : -door.along;
  }

  /// Whether the latch side has a wall of its own, rather than another door or an opening.
  [[nodiscard]] bool has_wall_beside(const Slab& door, const Vec3& latch) const {
    const bool paired = std::ranges::any_of(doors_, [&](const Slab& other) {
      const Vec3 off = other.centre - door.centre;
      return &other != &door && std::abs(glm::dot(off, door.normal)) < 0.3 &&
             glm::dot(off, latch) > 0 && glm::length(off) < 3 * door.size.x + 0.5;
    });
    const Vec3 beside = door.centre + latch * (door.size.x / 2 + 0.2) + door.normal * 0.5;
    return !paired && survey_.drawn().first_hit({beside, -door.normal, 1}, is_structure);
  }

  /// Whether the shortest route from the start to the `out` side of a door leads through it.
  bool is_beyond(const Slab& door, const Vec3& out) {
    constexpr double probe_m = 0.6;
    const auto& start = survey_.start().stand;
    if (survey_.start().origin != Start::Origin::given || !start) return false;
    const Paths paths(survey_.walkable());
    if (!ways_) ways_ = paths.search(survey_.start().treads[0], [](size_t) { return 1.0; });
    const Vec3 sill = door.centre - up * (door.size.y / 2);
    const auto near = paths.node_at(sill + out * probe_m);
    const auto far = paths.node_at(sill - out * probe_m);
    return near && far && std::isfinite((*ways_)[*far].cost_m) &&
           (*ways_)[*near].cost_m - (*ways_)[*far].cost_m > 1.5 * probe_m;
  }

  const Survey& survey_;
  const Settings& settings_;
  double tolerance_m_;
  std::vector<Slab> doors_;
  std::vector<Slab> handles_;  ///< And whatever else of a door is a part of its own.
  std::vector<Fault> faults_;
  std::optional<Paths::Tree> ways_;
};

Outcome run(const Survey& survey, const Settings& settings) {
  Outcome outcome{.skip_reason = "no part has the role 'sign'"};
  Inspector inspector(survey, settings);
  std::vector<std::pair<const Part*, Box>> signs;
  for (const Part& part : survey.level().parts) {
    if (part.role == Role::sign && part.mesh.size() > 0)
      signs.emplace_back(&part, part.mesh.bounds());
  }
  for (const auto& sign : signs) {
    const auto is_its_plate =
        [&](const auto& other) {  // A face or a screw may be a part of its own.
          return other.second.grown(0.01).contains(sign.second.centre()) &&
                 std::pair(glm::length(other.second.size()), &other) >
                     std::pair(glm::length(sign.second.size()), &sign);
        };
    if (std::ranges::any_of(signs, is_its_plate)) continue;
    ++outcome.samples;
    if (const auto defect = inspector.inspect(*sign.first)) outcome.defects.push_back(*defect);
  }
  return outcome;
}

}  // namespace

Check sign_placement_check() {
  using enum Setting::Type;
  return {
      .id = "sign-placement",
      .summary = "Each sign is where a visitor would look for it",
      .explanation =
          "Every sign must be flat on its wall and unhidden. One that belongs to a door must also "
          "be of a plate's size, at the right height and distance from the frame, on the latch "
          "side where that has a wall, and on the outside: the side that the route from the start "
          "comes from. A plate of the right size may go over the door instead.\n\n"
          "The latch side is found from the door's handle. All that is wrong with one sign makes "
          "one finding.",
      .sample_noun = "sign",
      .settings =
          {{"size", {0.2, 0.28}, {0.01, 10}, "Metres: a room plate's width and height", list},
           {"lift_size", {0.9, 0.24}, {0.01, 10}, "The same for a lift's sign", list},
           {"height", {1.45}, {0, 10}, "Metres from the floor to a plate's middle"},
           {"from_frame", {0.15}, {0, 10}, "Metres from the frame to its near edge"},
           {"tolerance", {0.03}, {0, 10}, "Metres by which each of these may be off"},
           {"door_reach", {1.2}, {0, 10}, "Metres from a door within which a sign belongs to it"}},
      .run = run};
}

}  // namespace snag
