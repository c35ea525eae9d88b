#pragma once

#include <functional>
#include <memory>
#include <span>

#include "harness/level/level.hpp"

namespace snag {

/// One triangle of one part. It refers to its level.
struct Face {
  const Part* part = nullptr;
  const Material* material = nullptr;
  uint32_t index = 0;  ///< In the part's mesh.
  /// It stops rays from behind too: a double-sided material, or an opening.
  bool two_sided = false;
  /// It is see-through in places, and its scene lets rays pass there.
  bool patchy = false;

  [[nodiscard]] Triangle triangle() const { return part->mesh.triangle(index); }
  /// Orders faces as their level does.
  [[nodiscard]] std::pair<const Part*, uint32_t> key() const { return {part, index}; }
};

struct Hit {
  const Face* face;
  double distance_m;
  Vec3 position;
  Vec3 normal;  ///< Turned towards the ray's origin.
  bool behind;  ///< The ray met the side that the winding turns away.

  /// Whether an eye at the ray's origin would see the face.
  [[nodiscard]] bool shows() const { return !behind || face->two_sided; }
};

struct Nearest {
  const Face* face;
  double distance_m;
  Vec3 position;
};

using FaceFilter = std::function<bool(const Face&)>;

/// Some of a level's triangles, ready for rays. Every query is safe from any thread.
class RayScene {
 public:
  static constexpr size_t packet_size = 16;

  /// Origins that neighbour each other, laid out for packets.
  struct Origins {
    std::array<std::array<float, packet_size>, 3> axes{};
    size_t count = 0;

    void add(const Vec3& origin) {
      for (int axis = 0; axis < 3; ++axis) axes[axis][count] = static_cast<float>(origin[axis]);
      ++count;
    }
    [[nodiscard]] Vec3 operator[](size_t i) const { return {axes[0][i], axes[1][i], axes[2][i]}; }
  };
  using Distances = std::array<float, packet_size>;

  /// Whether rays pass where a drawn face is see-through. If they do, faces that are so all over
  /// are left out of the scene.
  enum class SeeThrough { stops, passes };

  /// `level` must outlive the scene. Triangles without area are left out.
  RayScene(const Level& level, const FaceFilter& wanted,
           SeeThrough see_through = SeeThrough::stops);
  ~RayScene();
  RayScene(RayScene&&) noexcept;
  RayScene& operator=(RayScene&&) noexcept;
  RayScene(const RayScene&) = delete;
  RayScene& operator=(const RayScene&) = delete;

  /// In the level's order.
  [[nodiscard]] std::span<const Face> faces() const { return faces_; }
  [[nodiscard]] bool empty() const { return faces_.empty(); }
  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// The first face that the ray meets, from either side.
  [[nodiscard]] std::optional<Hit> first_hit(const Ray& ray, const FaceFilter& wanted = {}) const;
  /// The first face that an eye would see: the backs of one-sided faces are passed through.
  [[nodiscard]] std::optional<Hit> first_shown(const Ray& ray, const FaceFilter& wanted = {}) const;
  /// The first face that would hide the ray's origin from an eye further along the ray.
  [[nodiscard]] std::optional<Hit> first_hiding(const Ray& ray) const;
  /// As first_shown, for parallel rays: the distance from each origin, or infinity.
  [[nodiscard]] Distances first_shown(const Origins& origins, const glm::vec3& direction) const;

  /// Calls `visit` with each face whose bounds overlap `box`, in no set order.
  /// With `after`, only those that follow that face, so that each pair is met once.
  void for_each_in(const Box& box, const std::function<void(const Face&)>& visit,
                   const Face* after = nullptr) const;
  [[nodiscard]] std::optional<Nearest> nearest(const Vec3& point, double reach_m,
                                               const FaceFilter& wanted = {}) const;

 private:
  enum class Side { either, front, back };
  struct Embree;
  struct Context;

  [[nodiscard]] std::optional<Hit> cast(const Ray& ray, Side side, const FaceFilter& wanted) const;
  /// Calls `visit` with faces that may lie within a radius of `point`. It returns the radius anew.
  void search(const Vec3& point, double radius_m,
              const std::function<double(const Face&)>& visit) const;

  std::vector<Face> faces_;
  Box bounds_;
  bool has_patchy_ = false;
  std::unique_ptr<Embree> embree_;
};

}  // namespace snag
