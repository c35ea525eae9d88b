#include "harness/importers/gltf_physics.hpp"

#include "harness/geometry/shapes.hpp"
#include "harness/importers/hull.hpp"
#include "harness/importers/round_shapes.hpp"

namespace snag::gltf {
namespace {

using tinygltf::Value;

constexpr const char* omi_body = "OMI_physics_body";
constexpr const char* khr_body = "KHR_physics_rigid_bodies";

bool is_trigger(const tinygltf::Node& node) {
  return find(node.extensions, omi_body, {"trigger"}).IsObject() ||
         find(node.extensions, khr_body, {"trigger"}).IsObject() ||
         text_of(find(node.extensions, omi_body, {"type"})) == "trigger";
}

Body body_of(const tinygltf::Node& node) {
  if (const Value& motion = find(node.extensions, khr_body, {"motion"}); motion.IsObject())
    return is_true(find(motion, {"isKinematic"})) ? Body::steered : Body::loose;
  const Value& motion = find(node.extensions, omi_body, {"motion"});
  const std::string type =
      text_of(find(motion.IsObject() ? motion : find(node.extensions, omi_body), {"type"}));
  if (type == "character") return Body::character;
  if (type == "kinematic" || type == "animatable") return Body::steered;
  if (type == "dynamic" || type == "rigid" || type == "vehicle") return Body::loose;
  return type == "static" ? Body::fixed : Body::none;
}

std::shared_ptr<const Mesh> hulled(const std::shared_ptr<const Mesh>& mesh) {
  std::optional<Mesh> hull = convex_hull(*mesh);
  return hull ? std::make_shared<Mesh>(std::move(*hull)) : mesh;
}

}  // namespace

struct Physics::Shape {
  const Value* value;
  bool is_khronos = false;  ///< The two families differ in their defaults.

  [[nodiscard]] std::string type() const { return text_of(find(*value, {"type"})); }
  /// Older files have a shape's fields beside its type, and newer ones under it.
  [[nodiscard]] const Value& field(const char* key) const {
    return value->Has(key) ? value->Get(key) : find(*value, {type().c_str(), key});
  }
  [[nodiscard]] double radius_m(const char* end) const {
    return number_or(field(end),
                     number_or(field("radius"), is_khronos && type() != "sphere" ? 0.25 : 0.5));
  }
  [[nodiscard]] double height_m() const { return number_or(field("height"), is_khronos ? 0.5 : 2); }
};

std::optional<Physics::Shape> Physics::shape_of(const tinygltf::Node& from) const {
  const auto listed = [&](const Value& number, const char* extension, const char* key) {
    const Value& list = find(file_.model.extensions, extension, {key});
    if (static_cast<size_t>(index_of(number)) >= list.ArrayLen())
      throw InputError(fmt::format("there is no physics shape {}", index_of(number)));
    return Shape{&list.Get(index_of(number)), extension[0] == 'K'};
  };
  const tinygltf::ExtensionMap& own = from.extensions;
  for (const Value* number :
       {&find(own, omi_body, {"collider", "shape"}), &find(own, "OMI_physics_shape", {"shape"})}) {
    if (index_of(*number) >= 0) return listed(*number, "OMI_physics_shape", "shapes");
  }
  if (const Value& old = find(own, "OMI_collider"); old.IsObject())
    return old.Has("collider") ? listed(old.Get("collider"), "OMI_collider", "colliders")
                               : Shape{&old};
  const Value& collider = find(own, khr_body, {"collider"});
  if (collider.Has("shape"))
    return listed(collider.Get("shape"),
                  file_.model.extensions.contains("KHR_collision_shapes") ? "KHR_collision_shapes"
                                                                          : "KHR_implicit_shapes",
                  "shapes");
  const Value& geometry = find(collider, {"geometry"});
  if (geometry.Has("shape")) return listed(geometry.Get("shape"), "KHR_implicit_shapes", "shapes");
  if (collider.IsObject()) return Shape{&geometry, true};
  return std::nullopt;
}

std::shared_ptr<const Mesh> Physics::mesh_of(const Shape& shape) {
  const std::string type = shape.type();
  const double bottom_m = shape.radius_m("radiusBottom");
  const double top_m = shape.radius_m("radiusTop");
  const double height_m = shape.height_m();
  if (type == "box") {
    Vec3 half;
    for (int i = 0; i < 3; ++i)
      half[i] =
          number_at(shape.field("size"), i, 2 * number_at(shape.field("extents"), i, 0.5)) / 2;
    return std::make_shared<Mesh>(make_box({-half, half}, plain_));
  }
  if (type == "sphere") return std::make_shared<Mesh>(make_capsule(top_m, top_m, 0, plain_));
  if (type == "capsule") {
    // Godot measures a capsule from tip to tip; those who give it two radii, between its centres.
    const bool by_tips = !shape.is_khronos && !shape.field("radiusTop").IsNumber();
    return std::make_shared<Mesh>(make_capsule(
        bottom_m, top_m, by_tips ? std::max(0.0, height_m - 2 * top_m) : height_m, plain_));
  }
  if (type == "cylinder")
    return std::make_shared<Mesh>(make_cylinder(bottom_m, top_m, height_m, plain_));
  if (type == "plane") {
    const double x = number_or(shape.field("sizeX"), 0) / 2;
    const double z = number_or(shape.field("sizeZ"), 0) / 2;
    if (x * z == 0) return nullptr;
    auto mesh = std::make_shared<Mesh>();
    add_face(*mesh, {{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, plain_);
    return mesh;
  }
  std::shared_ptr<const Mesh> mesh;
  if (shape.field("mesh").IsNumber()) mesh = mesh_(index_of(shape.field("mesh")));
  if (shape.field("node").IsNumber()) mesh = gather(index_of(shape.field("node")));
  const bool is_convex = type == "convex" || type == "hull" || is_true(shape.field("convexHull"));
  return mesh && is_convex ? hulled(mesh) : mesh;
}

std::shared_ptr<const Mesh> Physics::gather(int index) {
  auto all = std::make_shared<Mesh>();
  std::set<int> seen;
  for (std::vector<std::pair<int, Mat4>> due{{index, Mat4(1)}}; !due.empty();) {
    const auto [own, root_from_node] = due.back();
    due.pop_back();
    const tinygltf::Node& node = item(file_.model.nodes, own, "node");
    if (!seen.insert(own).second)
      throw InputError(
          fmt::format("node {} is its own ancestor, or has two parents: a cycle", own));
    for (const int child : node.children)
      due.emplace_back(child,
                       root_from_node * local_matrix(item(file_.model.nodes, child, "node")));
    if (node.mesh < 0) continue;
    Mesh mesh = *mesh_(node.mesh);
    mesh.transform(root_from_node);
    all->append(mesh);
    if (all->size() > most_triangles) throw InputError("a collider has too many triangles");
  }
  used_.merge(seen);
  return all;
}

void Physics::read(const tinygltf::Node& from, const tinygltf::Node* parent, SceneNode& node) {
  node.body = body_of(from);
  const std::optional<Shape> shape = shape_of(from);
  const bool in_trigger = parent != nullptr && is_trigger(*parent);
  // Up to Godot 4.2, a trigger's shapes were written as any others are.
  const bool only_senses =
      shape && (is_true(shape->field("isTrigger")) ||
                (in_trigger && text_of(find(parent->extensions, omi_body, {"type"})) == "trigger"));
  if (!in_trigger && (only_senses || is_trigger(from)))
    level_.omit("physics shapes", "a trigger is not solid");
  if (!shape || only_senses) return;
  const auto [made, is_new] = shapes_.try_emplace(shape->value);
  if (is_new) made->second = mesh_of(*shape);
  const std::string type = shape->type();
  if (made->second && made->second->size() > 0) {
    node.collider = made->second;
    node.collider_is_round = type == "capsule" || type == "sphere";
  } else if (made->second || type.empty()) {
    level_.omit("physics shapes", "the export left them empty");
  } else {
    level_.omit("physics shapes", type == "plane"
                                      ? "a plane has no end"
                                      : fmt::format("the type '{}' is not supported", type));
  }
}

}  // namespace snag::gltf
