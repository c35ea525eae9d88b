#include "harness/parts/guess.hpp"

#include <map>

#include "harness/core/groups.hpp"
#include "harness/parts/shapes.hpp"
#include "harness/space/space.hpp"

namespace snag {
namespace {

/// How far a mesh reaches along `way`, from `point`.
double reach_m(const Mesh& mesh, const Vec3& point, const Vec3& way) {
  double most_m = 0;
  for (const glm::vec3& position : mesh.positions)
    most_m = std::max(most_m, glm::dot(Vec3(position) - point, way));
  return most_m;
}

/// One mesh among all that is drawn.
class Situation {
 public:
  Situation(const RayScene& drawn, const Mesh& mesh, const Shape& shape, FaceFilter is_other)
      : drawn_(drawn), mesh_(mesh), shape_(shape), is_other_(std::move(is_other)) {}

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

  /// The faces that carry on from its own, in their plane: tiles, steps, a wall's blocks.
  [[nodiscard]] std::vector<const Face*> flush_with() const {
    std::vector<const Face*> faces;
    for (const size_t index : shape_.widest) {
      const Triangle triangle = mesh_.triangle(index);
      const Vec3 normal = triangle.normal();
      // All that stands on one floor has its underside in one plane.
      if (normal.y < -0.99 && stands_on_something(triangle)) continue;
      for (int i = 0; i < 6; ++i) {
        const Vec3 way = glm::normalize(triangle[i + 1] - triangle[i]) * (i < 3 ? 1.0 : -1.0);
        const Vec3 past =
            triangle.centre() + way * (reach_m(mesh_, triangle.centre(), way) + hand_m);
        const auto hit =
            drawn_.first_shown({past + normal * (hand_m / 4), -normal, hand_m / 2}, is_other_);
        if (hit && glm::dot(hit->face->triangle().normal(), normal) > 0.99)
          faces.push_back(hit->face);
      }
    }
    return faces;
  }

 private:
  [[nodiscard]] bool stands_on_something(const Triangle& underside) const {
    const auto floor = drawn_.first_shown(
        {underside.centre() + up * 0.01, -up, 0.02},
        [&](const Face& face) { return is_other_(face) && face.triangle().normal().y > 0.99; });
    return floor.has_value();
  }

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
      const Ray ray{middle, way, reach_m(mesh_, middle, way) + hand_m};
      return drawn_.first_hit(ray, is_other_).has_value();
    };
    const Vec3 along = perpendicular(mesh_.triangle(shape_.widest[0]).normal());
    return touches(along) && touches(-along) && touches(up);
  }

  const RayScene& drawn_;
  const Mesh& mesh_;
  const Shape& shape_;
  FaceFilter is_other_;
};

/// One crate of ten may be in a wall, where nothing but its copies tells what it is.
void add_copies(const std::vector<const Mesh*>& meshes,
                const std::vector<std::optional<Shape>>& shapes, std::vector<bool>& are_props) {
  std::map<AssetKey, Group> assets;
  for (size_t i = 0; i < meshes.size(); ++i) {
    if (shapes[i] && !is_plain(*meshes[i])) assets[asset_key(*meshes[i], "")].push_back(i);
  }
  for (const auto& [key, copies] : assets) {
    const auto props = std::ranges::count_if(copies, [&](size_t i) { return are_props[i]; });
    if (2 * props <= std::ssize(copies)) continue;
    for (const size_t i : copies) are_props[i] = true;
  }
}

}  // namespace

std::vector<bool> guess_props(const RayScene& drawn, const std::vector<const Mesh*>& meshes,
                              const MeshOfFace& mesh_of) {
  struct Guess {
    size_t index;
    std::vector<const Face*> flush;
  };
  std::vector<std::optional<Shape>> shapes(meshes.size());
  parallel_for(shapes.size(), [&](size_t i) {
    if (meshes[i] == nullptr) return;
    Shape shape(*meshes[i]);
    if (!shape.widest.empty() && !shape.is_sheet_or_slab() &&
        (shape.is_furniture_sized() || shape.is_natural()))
      shapes[i] = std::move(shape);
  });
  // Tufts and bushes grow through each other, and none of them buries the rest.
  const FaceFilter is_fixed = [&](const Face& face) {
    const auto index = mesh_of(face);
    return is_structure(face) && !(index && shapes[*index]);
  };
  const auto guesses = parallel_gather<Guess>(shapes.size(), [&](size_t i, auto& out) {
    const std::optional<Shape>& shape = shapes[i];
    if (!shape) return;
    const Situation situation(drawn, *meshes[i], *shape,
                              [&](const Face& face) { return mesh_of(face) != i; });
    if (!situation.stands_free(is_fixed)) return;
    out.push_back({i});
    if (!shape->is_natural()) out.back().flush = situation.flush_with();
  });
  // Things that are flush make one: a stack of crates, or else a wall or a floor of blocks.
  const size_t the_rest = meshes.size();
  Groups flush(meshes.size() + 1);
  std::vector<bool> is_loose(meshes.size() + 1);
  for (const Guess& guess : guesses) {
    is_loose[guess.index] = true;
    for (const Face* other : guess.flush) {
      if (is_structure(*other)) flush.join(guess.index, mesh_of(*other).value_or(the_rest));
    }
  }
  std::vector<bool> are_props(meshes.size());
  for (const Group& group : flush.all()) {
    if (!std::ranges::all_of(group, [&](size_t i) { return is_loose[i]; })) continue;
    Box all;
    for (const size_t i : group) all.add(shapes[i]->bounds);
    for (const size_t i : group) are_props[i] = group.size() == 1 || is_furniture_sized(all);
  }
  add_copies(meshes, shapes, are_props);
  return are_props;
}

}  // namespace snag
