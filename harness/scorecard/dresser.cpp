#include "harness/scorecard/dresser.hpp"

#include <fmt/format.h>

#include "harness/core/text.hpp"
#include "harness/scorecard/oracle.hpp"
#include "harness/scorecard/patch.hpp"
#include "harness/scorecard/sites.hpp"
#include "harness/scorecard/smears.hpp"

namespace snag::scorecard {
namespace {

constexpr double height_m = 0.9;  ///< Of a prop.
constexpr int sound_copies = 4;

using Solid = std::vector<Triangle>;

Box bounds_of(const Solid& solid) {
  Box box;
  for (const Triangle& triangle : solid) box.add(triangle.bounds());
  return box;
}

Solid placed(Solid solid, const Mat4& matrix) {
  for (Triangle& triangle : solid) {
    for (Vec3& corner : triangle.corners) corner = transformed(matrix, corner);
  }
  return solid;
}

/// With its +Z along the site's way out.
Solid placed(const Solid& solid, const Site& site, const Vec3& by = Vec3(0)) {
  return placed(solid, placement(site.foot + by, std::atan2(site.out.x, site.out.z)));
}

Mat4 scaling(double by) { return Mat4(glm::dmat3(by)); }

/// How far along the ray is the first face of a solid, if it is met from behind.
std::optional<double> back_along(const Solid& solid, const Ray& ray) {
  double first_m = infinity;
  bool behind = false;
  for (const Triangle& triangle : solid) {
    const double closing = glm::dot(ray.direction, triangle.area_vector());
    const double distance_m = glm::dot(triangle[0] - ray.origin, triangle.area_vector()) / closing;
    if (!(distance_m > 0 && distance_m < first_m)) continue;
    const Vec3 weights = triangle.weights(ray.at(distance_m));
    if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
    first_m = distance_m;
    behind = closing > 0;
  }
  return behind ? std::optional(first_m) : std::nullopt;
}

/// A lumpy dome about 1 m in radius, with no underside.
Solid make_rock(Random& random) {
  constexpr int sides = 9;
  constexpr int rings = 3;
  std::array<std::array<Vec3, sides>, rings + 1> points{};
  for (int ring = 0; ring <= rings; ++ring) {
    const Vec2 rise = heading(ring * pi / 2 / rings);
    for (int i = 0; i < sides; ++i)
      points[ring][i] =
          at_height(heading(2 * pi * i / sides) * rise.x * random.between(0.85, 1.1), 0.8 * rise.y);
  }
  Solid rock;
  for (int ring = 0; ring < rings; ++ring) {
    for (int i = 0; i < sides; ++i) {
      const int next = (i + 1) % sides;
      rock.push_back({{points[ring][next], points[ring][i], points[ring + 1][i]}});
      if (ring + 1 < rings)
        rock.push_back({{points[ring][next], points[ring + 1][i], points[ring + 1][next]}});
    }
  }
  return rock;
}

class Dresser {
 public:
  Dresser(const Entry& entry, const Path& file, uint64_t seed)
      : entry_(entry),
        file_(file),
        level_(read_level(entry, file)),
        sight_(level_, Tracer::Of::sight),
        body_(level_, Tracer::Of::body),
        floor_(level_, entry.floor),
        random_(stable_hash(fmt::format("dress {} {}", entry.file, seed))),
        sites_(
            body_, floor_, [this](const Facet& facet) { return is_ground(facet); }, random_) {}

  Copy make_copy(const std::vector<Furnishing>& kit, bool merged, const Path& to) {
    take_up(random_.pick(kit), merged);
    for (int i = 0; i < sound_copies; ++i) {
      const auto site = i == 0 ? sites_.at_a_wall() : sites_.open();
      if (site) add(placed(prop_, *site, site->out * (i == 0 ? back_m_ : 0)));
    }
    push();
    lift();
    open_a_rock();
    open_a_back();
    lose();
    if (!merged) {
      double_up();
      sink();
      bury();
      turn_inside_out();
      spill();
      shrink();
      strip();
      for (auto& [fault, edit] : smears(entry_, level_, sight_, floor_, random_)) {
        faults_.push_back(std::move(fault));
        edits_.push_back(std::move(edit));
      }
    }
    write_patched(file_, edits_, to);
    return {to, faults_};
  }

 private:
  [[nodiscard]] bool is_ground(const Facet& facet) const {
    // Colliders are in the way, but only what is drawn there can be stood on.
    const Part& part = level_.parts[facet.part];
    const Vec3 normal = facet.corners.normal();
    const auto is_drawn_from = [&](double side) {
      const auto strike =
          sight_.first({facet.corners.centre() + normal * (0.002 * side), -normal * side, 0.004});
      return strike && strike->facet->opaque;
    };
    const auto is_listed = [&](const std::string& pattern) {
      return matches(pattern + "*", part.source.node);
    };
    return (part.role == Role::structure || !part.drawn()) &&
           (is_drawn_from(1) || is_drawn_from(-1)) &&
           std::ranges::none_of(entry_.props, is_listed) &&
           !matches_any(entry_.scenery, part.source.node);
  }

  void take_up(const Furnishing& furnishing, bool merged) {
    edits_.clear();
    faults_.clear();
    sites_.forget();
    is_merged_ = merged;
    name_ = !merged && random_.chance(0.5) ? furnishing.name : "Mesh";
    prop_.clear();
    for (size_t i = 0; i < furnishing.mesh.size(); ++i)
      prop_.push_back(furnishing.mesh.triangle(i));
    const Box box = bounds_of(prop_);
    prop_ = placed(prop_, scaling(height_m / box.size().y) *
                              placement(-at_height(on_ground(box.centre()), box.min.y)));
    back_m_ = -bounds_of(prop_).min.z;
  }

  void add(const Solid& solid, const std::string& name = "") {
    if (!is_merged_ || edits_.empty())
      edits_.push_back(
          {.node = fmt::format("{}.{}", name.empty() ? name_ : name, 900 + edits_.size())});
    for (const Triangle& triangle : placed(solid, scaling(1 / entry_.metres_per_unit())))
      edits_.back().added.push_back(triangle);
  }

  /// Notes the fault of what was last added.
  void note(const std::string& kind, const std::string& check, const Box& box, const Vec3& seen,
            std::vector<Size> sizes = {}) {
    const auto eye = eye_on(floor_, sight_, seen, [](const Facet&) { return false; });
    faults_.push_back({.kind = kind,
                       .setting = is_merged_        ? "merged prop"
                                  : name_ == "Mesh" ? "unnamed prop"
                                                    : "named prop",
                       .check = check,
                       .part = edits_.back().node,
                       .box = box,
                       .sizes = std::move(sizes),
                       .seen = seen,
                       .eye = eye.value_or(seen)});
  }

  void plant(const std::string& kind, const std::string& check, const Solid& solid,
             const Site& site, std::optional<double> size_m = {}) {
    add(solid);
    note(kind, check, bounds_of(solid), site.foot + site.out * 0.6 + up * 0.1,
         size_m ? std::vector<Size>{{"measured", *size_m, *size_m}} : std::vector<Size>());
  }

  void push() {
    const double depth_m = random_.pick(std::array{0.08, 0.15, 0.3});
    if (const auto site = sites_.at_a_wall())
      plant("in a wall", "poke-through", placed(prop_, *site, site->out * (back_m_ - depth_m)),
            *site, depth_m);
  }

  void lift() {
    const double gap_m = random_.pick(std::array{0.05, 0.15, 0.4});
    if (const auto site = sites_.open())
      plant("set high", "floating", placed(prop_, *site, up * gap_m), *site, gap_m);
  }

  void double_up() {
    const double depth_m = random_.pick(std::array{0.12, 0.25, 0.5});
    const auto site = sites_.open();
    if (!site) return;
    const Vec3 apart = site->out * (back_m_ - depth_m / 2);
    add(placed(prop_, *site, -apart));
    plant("in another", "overlap", placed(prop_, *site, apart), *site, depth_m);
  }

  void sink() {
    const double depth_m = height_m * random_.pick(std::array{0.3, 0.5, 0.7});
    if (const auto site = sites_.open())
      plant("sunk", "overlap", placed(prop_, *site, -up * depth_m), *site, depth_m);
  }

  /// Only where the ground is solid that far down, and not a slab over a room or the void.
  void bury() {
    constexpr double depth_m = height_m + 0.1;
    const auto site = sites_.open();
    if (!site) return;
    const Solid solid = placed(prop_, *site, -up * depth_m);
    const auto below = body_.first({site->foot - up * 0.01, -up});
    const Box box = bounds_of(solid);
    const auto is_seen = [&](const Vec3& point) {
      return eye_on(floor_, sight_, point, [](const Facet&) { return false; }).has_value();
    };
    if (!is_seen(box.min) && !is_seen(box.max) && !is_seen(box.centre()) &&
        body_.within(box.grown(0.05)).empty() && (!below || below->behind))
      plant("buried", "overlap", solid, *site, depth_m);
  }

  /// Only if an eye then sees into it at `seen`.
  bool plant_hollow(const std::string& kind, const Solid& solid, const Vec3& seen,
                    const std::string& name = "") {
    const auto eye = eye_into(solid, seen);
    if (!eye) return false;
    add(solid, name);
    note(kind, "hollow", bounds_of(solid), seen);
    faults_.back().eye = *eye;
    return true;
  }

  void open_a_rock() {
    constexpr int most_tries = 8;
    for (int i = 0; i < most_tries; ++i) {
      const auto site = sites_.on_a_slope();
      if (!site ||
          plant_hollow("open rock", placed(make_rock(random_), *site, up * 0.1),
                       site->foot + site->out * 0.5 + up * 0.1, name_ == "Mesh" ? "" : "rock"))
        return;
    }
  }

  void open_a_back() {
    Solid solid = prop_;
    std::erase_if(solid,
                  [&](const Triangle& triangle) { return triangle.bounds().min.z > back_m_ / 4; });
    if (const auto site = sites_.open())
      plant_hollow("no back", placed(solid, *site), site->foot + up * (height_m / 2));
  }

  void turn_inside_out() {
    Solid solid = prop_;
    for (Triangle& triangle : solid) std::swap(triangle.corners[1], triangle.corners[2]);
    if (const auto site = sites_.open())
      plant_hollow("inside out", placed(solid, *site), site->foot + up * (height_m / 2));
  }

  void spill() {
    const double drop_m = random_.pick(std::array{0.1, 0.2, 0.4});
    const auto site = sites_.open();
    if (!site) return;
    const Solid sheet = placed({{{Vec3(-0.7, 0, 0.7), {0.7, 0, 0.7}, {0.7, 0, -0.7}}},
                                {{Vec3(-0.7, 0, 0.7), {0.7, 0, -0.7}, {-0.7, 0, -0.7}}}},
                               *site, up * drop_m);
    add(sheet, "Water");
    note("water", "hollow", bounds_of(sheet), site->foot + up * drop_m,
         {{"measured", drop_m, drop_m}});
    faults_.back().setting = "surface";
  }

  void lose() {
    const double gap_m = random_.pick(std::array{80.0, 300.0, 2000.0});
    const Box& level = sight_.bounds();
    const Site site{random_.chance(0.5)
                        ? Vec3(level.max.x + gap_m, level.min.y, level.centre().z)
                        : at_height(on_ground(level.centre()), level.min.y - gap_m)};
    plant("far away", "stray", placed(prop_, site), site, gap_m);
  }

  void shrink() {
    if (const auto site = sites_.open())
      plant("no size", "stray",
            placed(placed(prop_, scaling(random_.pick(std::array{0.0, 1e-4, 1e-3}))), *site),
            *site);
  }

  /// Only in a level where all else has a material.
  void strip() {
    const auto is_bare = [&](const Facet& facet) {
      return level_.materials[level_.parts[facet.part].mesh.materials[0]].unassigned;
    };
    if (file_.extension() != ".glb" || std::ranges::any_of(sight_.facets(), is_bare)) return;
    const auto site = sites_.open();
    if (!site) return;
    plant("no material", "stray", placed(prop_, *site), *site);
    edits_.back().bare = true;
  }

  /// An eye, standing or crouched, that meets the backs of a solid's faces over a hand's breadth.
  [[nodiscard]] std::optional<Vec3> eye_into(const Solid& solid, const Vec3& target) const {
    for (const Vec3& stand : floor_.stands()) {
      for (const Vec3& eye : {stand + up * standing_eye_m, stand + up * 0.9}) {
        const double distance_m = glm::distance(eye, target);
        if (distance_m < 1.5 || distance_m > 15) continue;
        const Vec3 way = (target - eye) / distance_m;
        const Vec3 side = perpendicular(way) * 0.05;
        const auto sees_a_back = [&](const Vec3& off) {
          const auto back_m = back_along(solid, {eye + off, way});
          return back_m && !body_.first({eye + off, way, *back_m});
        };
        if (std::ranges::all_of(
                std::array{side, -side, glm::cross(way, side), glm::cross(side, way)}, sees_a_back))
          return eye;
      }
    }
    return std::nullopt;
  }

  const Entry& entry_;
  Path file_;
  Level level_;
  Tracer sight_;
  Tracer body_;
  Floor floor_;
  Random random_;
  Sites sites_;
  Solid prop_;         ///< Standing on the origin.
  double back_m_ = 0;  ///< How far it reaches along -Z.
  std::string name_;
  bool is_merged_ = false;
  std::vector<Edit> edits_;
  std::vector<Fault> faults_;
};

}  // namespace

std::vector<Copy> dress(const Entry& entry, const Path& file, const std::vector<Furnishing>& kit,
                        uint64_t seed, const Path& folder) {
  Dresser dresser(entry, file, seed);
  return {dresser.make_copy(kit, false, folder / "apart" / file.filename()),
          dresser.make_copy(kit, true, folder / "merged" / file.filename())};
}

}  // namespace snag::scorecard
