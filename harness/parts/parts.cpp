#include "harness/parts/parts.hpp"

#include "harness/core/groups.hpp"
#include "harness/parts/shapes.hpp"
#include "harness/space/space.hpp"

namespace snag {
namespace {

constexpr double hand_m = 0.12;

bool is_unknown(const Part& part) {
  return part.role == Role::structure && part.basis == Basis::guessed && part.kind.empty() &&
         part.mesh.size() > 0;
}

/// How far a mesh reaches along `way`, from `point`.
double reach_m(const Mesh& mesh, const Vec3& point, const Vec3& way) {
  double most_m = 0;
  for (const glm::vec3& position : mesh.positions)
    most_m = std::max(most_m, glm::dot(Vec3(position) - point, way));
  return most_m;
}

/// One part among all that is drawn.
class Situation {
 public:
  Situation(const RayScene& drawn, const Part& part, const Shape& shape)
      : drawn_(drawn),
        part_(part),
        shape_(shape),
        is_other_([&part](const Face& face) { return face.part != &part; }) {}

  /// It stands or hangs in the air over a floor, and the level would be whole without it.
  [[nodiscard]] bool stands_free(const FaceFilter& is_fixed) const {
    const Box& box = shape_.bounds;
    const Vec3 top = glm::mix(box.centre(), at_height(on_ground(box.centre()), box.max.y), 0.8);
    const auto floor = drawn_.first_shown({top, -up}, [&](const Face& face) {
      return is_other_(face) && (face.two_sided || !is_steep(face.triangle().normal()));
    });
    if (!floor || Space(drawn_).burial(top, is_fixed) == Space::Burial::by_one_sided) return false;
    // Whatever is larger than furniture and off the ground may be a roof.
    if (!shape_.is_furniture_sized()) return reaches_the_ground();
    return !fills_a_gap();
  }

  /// The parts whose faces carry on from its own, in their plane: tiles, steps, a wall's blocks.
  [[nodiscard]] std::vector<const Part*> flush_with() const {
    std::vector<const Part*> parts;
    for (const size_t index : shape_.widest) {
      const Triangle triangle = part_.mesh.triangle(index);
      const Vec3 normal = triangle.normal();
      for (int i = 0; i < 6; ++i) {
        const Vec3 way = glm::normalize(triangle[i + 1] - triangle[i]) * (i < 3 ? 1.0 : -1.0);
        const Vec3 past =
            triangle.centre() + way * (reach_m(part_.mesh, triangle.centre(), way) + hand_m);
        const auto hit =
            drawn_.first_shown({past + normal * (hand_m / 4), -normal, hand_m / 2}, is_other_);
        if (hit && glm::dot(hit->face->triangle().normal(), normal) > 0.99)
          parts.push_back(hit->face->part);
      }
    }
    return parts;
  }

 private:
  [[nodiscard]] bool reaches_the_ground() const {
    constexpr double slip_m = 1;  // It may have been set that much too high.
    const Box& box = shape_.bounds;
    const Ray down{box.centre(), -up, box.size().y / 2 + slip_m};
    return drawn_.first_shown(down, is_other_).has_value();
  }

  /// As a pane or a panel does: it is held between two sides, and something is close over it.
  [[nodiscard]] bool fills_a_gap() const {
    const Vec3 middle = shape_.bounds.centre();
    const auto touches = [&](const Vec3& way) {
      const Ray ray{middle, way, reach_m(part_.mesh, middle, way) + hand_m};
      return drawn_.first_hit(ray, is_other_).has_value();
    };
    const Vec3 along = perpendicular(part_.mesh.triangle(shape_.widest[0]).normal());
    return touches(along) && touches(-along) && touches(up);
  }

  const RayScene& drawn_;
  const Part& part_;
  const Shape& shape_;
  FaceFilter is_other_;
};

/// A shell round everything else, so far from it all that nobody could take it for a building.
bool is_dome(const Level& level, const std::vector<Box>& bounds, size_t index) {
  constexpr double least_radius_m = 40;
  constexpr int directions = 32;
  const Box& own = bounds[index];
  if (std::min(own.size().x, own.size().z) < 2 * least_radius_m || own.size().y < least_radius_m)
    return false;
  Box others;
  for (size_t i = 0; i < bounds.size(); ++i) {
    if (i != index && level.parts[i].drawn() && !bounds[i].empty()) others.add(bounds[i].centre());
  }
  if (others.empty() || !own.grown(1).contains(others.min) || !own.grown(1).contains(others.max))
    return false;
  const RayScene shell(level, [&](const Face& face) { return face.part == &level.parts[index]; });
  if (shell.nearest(others.centre(), std::max(least_radius_m, glm::length(others.size()) / 2)))
    return false;
  for (int i = 0; i < directions; ++i) {
    const Ray ray{others.centre(), sphere_direction(i, 2 * directions)};
    if (ray.direction.y > 0.2 && !shell.first_shown(ray)) return false;
  }
  return true;
}

void guess_props(Level& level, const RayScene& drawn, const std::vector<Box>& bounds) {
  struct Guess {
    size_t index;

    std::vector<const Part*> flush;
  };
  std::vector<std::optional<Shape>> shapes(level.parts.size());
  parallel_for(shapes.size(), [&](size_t i) {
    if (!is_unknown(level.parts[i])) return;
    Shape shape(level.parts[i].mesh);
    if (!shape.widest.empty() && !shape.is_sheet_or_slab() &&
        (shape.is_furniture_sized() || shape.is_natural()))
      shapes[i] = std::move(shape);
  });
  // Tufts and bushes grow through each other, and none of them buries the rest.
  const FaceFilter is_fixed = [&](const Face& face) {
    return is_structure(face) && !shapes[face.part - level.parts.data()];
  };
  const auto guesses = parallel_gather<Guess>(shapes.size(), [&](size_t i, auto& out) {
    const std::optional<Shape>& shape = shapes[i];
    if (!shape) return;
    const Situation situation(drawn, level.parts[i], *shape);
    if (!situation.stands_free(is_fixed)) return;
    out.push_back({i});
    if (!shape->is_natural()) out.back().flush = situation.flush_with();
  });
  // Things that are flush make one: a stack of crates, or else a wall or a floor of blocks.
  Groups flush(level.parts.size());
  std::vector<bool> is_loose(level.parts.size());
  for (const Guess& guess : guesses) {
    is_loose[guess.index] = true;
    for (const Part* other : guess.flush) {
      if (other->role == Role::structure) flush.join(guess.index, other - level.parts.data());
    }
  }
  for (const Group& group : flush.all()) {
    Box all;
    for (const size_t i : group) all.add(bounds[i]);
    if (std::ranges::all_of(group, [&](size_t i) { return is_loose[i]; }) &&
        (group.size() == 1 || is_furniture_sized(all))) {
      for (const size_t i : group) level.parts[i].role = Role::prop;
    }
  }
}

/// How alike two boxes are, from 0 for apart to 1 for the same.
double likeness(const Box& a, const Box& b) {
  const auto volume = [](const Vec3& size) { return size.x * size.y * size.z; };
  const double both = volume(glm::max(glm::min(a.max, b.max) - glm::max(a.min, b.min), 0.0));
  return both / (volume(a.size()) + volume(b.size()) - both);
}

/// A collider belongs to the drawn part that is most nearly of its size, in its place.
std::optional<size_t> owner_of(const Level& level, const RayScene& drawn,
                               const std::vector<Box>& bounds, size_t collider) {
  constexpr double furthest_m = 0.5;
  constexpr size_t most_samples = 12;
  const Mesh& mesh = level.parts[collider].mesh;
  std::optional<size_t> owner;
  double best = 0.25;
  for (size_t i = 0; i < mesh.size(); i += mesh.size() / most_samples + 1) {
    const auto near = drawn.nearest(mesh.triangle(i).centre(), furthest_m);
    if (!near) continue;
    const size_t other = near->face->part - level.parts.data();
    const double alike = likeness(bounds[collider].grown(hand_m), bounds[other].grown(hand_m));
    if (alike <= best) continue;
    best = alike;
    owner = other;
  }
  return owner;
}

}  // namespace

void classify_parts(Level& level) {
  std::vector<Box> bounds(level.parts.size());
  parallel_for(bounds.size(), [&](size_t i) { bounds[i] = level.parts[i].mesh.bounds(); });
  for (size_t i = 0; i < bounds.size(); ++i) {
    if (is_unknown(level.parts[i]) && is_dome(level, bounds, i)) level.parts[i].role = Role::sky;
  }
  const auto is_unowned = [](const Part& part) {
    return part.role == Role::collision && !part.owner && part.mesh.size() > 0;
  };
  if (std::ranges::none_of(level.parts, is_unknown) &&
      std::ranges::none_of(level.parts, is_unowned))
    return;

  const RayScene drawn(level, [](const Face& face) { return face.part->drawn(); });
  guess_props(level, drawn, bounds);
  parallel_for(level.parts.size(), [&](size_t i) {
    Part& part = level.parts[i];
    if (!is_unowned(part)) return;
    part.owner = owner_of(level, drawn, bounds, i);
    if (part.owner && level.parts[*part.owner].role == Role::door) part.kind = "door";
  });
}

}  // namespace snag
