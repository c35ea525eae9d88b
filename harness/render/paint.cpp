#include "harness/render/paint.hpp"

#include <set>

namespace snag {
namespace {

constexpr size_t most_faces = 20'000;
/// Anything larger may be many props in one mesh.
constexpr double largest_prop_m = 4;
constexpr double near_m = 0.05;

void add_within(const Mesh& mesh, const Box& box, std::vector<Triangle>& faces) {
  for (size_t i = 0; i < mesh.size() && faces.size() < most_faces; ++i) {
    const Triangle triangle = mesh.triangle(i);
    if (!triangle.has_area() || !triangle.bounds().overlaps(box)) continue;
    std::vector<Triangle> pieces{triangle};
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 inward(0);
      inward[axis] = 1;
      for (const Triangle& piece : std::exchange(pieces, {})) {
        Polygon polygon(piece);
        polygon.keep(box.min, inward);
        polygon.keep(box.max, -inward);
        add_triangles(polygon, pieces);
      }
    }
    faces.insert(faces.end(), pieces.begin(), pieces.end());
  }
}

/// The distance from the camera to the nearest paint in each pixel.
class Stencil {
 public:
  explicit Stencil(const Camera& camera)
      : camera_(camera),
        size_(camera.width_px, camera.height_px),
        distances_m_(static_cast<size_t>(camera.width_px) * camera.height_px, infinity) {}

  [[nodiscard]] double at(int x, int y) const { return distances_m_[y * camera_.width_px + x]; }
  [[nodiscard]] Ray ray(int x, int y) const {
    return camera_.ray(((Vec2(x, y) + 0.5) / size_ * 2.0 - 1.0) * Vec2(1, -1));
  }

  /// Edges are drawn too, so that a face thinner than a pixel still shows.
  void add_face(const Triangle& face) {
    for (int i = 0; i < 3; ++i) add_line(face[i], face[i + 1]);
    Polygon seen(face);
    seen.keep(camera_.position + camera_.forward * near_m, camera_.forward);
    if (seen.empty() || !face.has_area()) return;
    Box box;
    for (const Vec3& corner : seen) box.add(Vec3(pixel_of(corner), 0));
    const glm::ivec2 low(glm::clamp(Vec2(box.min), Vec2(0), size_));
    const glm::ivec2 high(glm::clamp(Vec2(box.max) + 1.0, Vec2(0), size_));
    const Vec3 normal = face.normal();
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const Ray line = ray(x, y);
        const double distance_m =
            glm::dot(face[0] - line.origin, normal) / glm::dot(line.direction, normal);
        if (!(distance_m > near_m && distance_m < at(x, y))) continue;
        if (glm::all(glm::greaterThanEqual(face.weights(line.at(distance_m)), Vec3(0))))
          put({x, y}, distance_m);
      }
    }
  }

  void add_line(const Vec3& from, const Vec3& to) {
    const auto depth_m = [&](const Vec3& point) {
      return glm::dot(point - camera_.position, camera_.forward);
    };
    const double length_m = glm::distance(from, to);
    if (length_m == 0 || std::max(depth_m(from), depth_m(to)) < near_m) return;
    const double pixel = std::tan(camera_.fov_y / 2) / size_.y;
    for (double gone_m = 0; gone_m <= length_m;) {
      const Vec3 point = glm::mix(from, to, gone_m / length_m);
      const double distance_m = glm::distance(point, camera_.position);
      if (depth_m(point) > near_m) put(glm::floor(pixel_of(point)), distance_m);
      gone_m += pixel * std::max(distance_m, near_m);
    }
  }

 private:
  [[nodiscard]] Vec2 pixel_of(const Vec3& point) const {
    return (camera_.project(point).value_or(Vec2(0)) * Vec2(1, -1) + 1.0) * size_ / 2.0;
  }
  void put(const Vec2& pixel, double distance_m) {
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size_.x || pixel.y >= size_.y) return;
    double& own = distances_m_[static_cast<size_t>(pixel.y * size_.x + pixel.x)];
    own = std::min(own, distance_m);
  }

  const Camera& camera_;
  Vec2 size_;
  std::vector<double> distances_m_;
};

Stencil stencil_of(const Camera& camera, const Paint& paint) {
  Stencil stencil(camera);
  for (const Triangle& face : paint.faces) stencil.add_face(face);
  const auto corner = [&](unsigned i) {
    return glm::mix(paint.frame.min, paint.frame.max, Vec3(i & 1U, i >> 1U & 1U, i >> 2U));
  };
  for (unsigned i = 0; i < 8 && !paint.frame.empty(); ++i) {
    for (const unsigned axis : {1U, 2U, 4U}) stencil.add_line(corner(i), corner(i | axis));
  }
  return stencil;
}

}  // namespace

Paint paint_of(const Level& level, const Defect& defect) {
  Paint paint{defect.patch};
  paint.faces.resize(std::min(paint.faces.size(), most_faces));
  if (!paint.faces.empty()) return paint;
  const Box place = defect.bounds.grown(glm::length(defect.bounds.size()) < 0.2 ? 0.15 : 0.04);
  const std::set<std::string> names(defect.part_names.begin(), defect.part_names.end());
  for (const Part& part : level.parts) {
    if (names.contains(part.name)) add_within(part.mesh, part.mesh.bounds().grown(1), paint.faces);
  }
  for (const Part* part : defect.parts) {
    const Box own = part->mesh.bounds();
    const bool is_within = place.contains(own.min) && place.contains(own.max);
    if (part == defect.parts[0] && part->role == Role::prop &&
        glm::length(own.size()) < largest_prop_m)
      add_within(part->mesh, own.grown(1), paint.faces);
    else if (is_within || part == defect.parts[0] || part->role == defect.parts[0]->role)
      add_within(part->mesh, place, paint.faces);
  }
  if (paint.faces.empty() || paint.faces.size() >= most_faces) paint = {.frame = place};
  return paint;
}

size_t draw_paint(Image& image, const Survey& survey, const Camera& camera, const Paint& paint) {
  enum Cover : uint8_t { bare, hidden, seen };
  constexpr Pixel colour{255, 40, 40, 255};
  constexpr Pixel rim{255, 230, 40, 255};
  constexpr int rim_px = 2;
  const Stencil stencil = stencil_of(camera, paint);
  std::vector<Cover> covers(image.pixels.size());
  const auto cover = [&](int x, int y) -> Cover& {
    return covers[std::clamp(y, 0, image.height - 1) * image.width +
                  std::clamp(x, 0, image.width - 1)];
  };
  parallel_for(image.height, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < image.width; ++x) {
      if (stencil.at(x, y) == infinity) continue;
      Ray ray = stencil.ray(x, y);
      ray.length = 0.97 * stencil.at(x, y) - 0.02;
      cover(x, y) = survey.sight().first_shown(ray) ? hidden : seen;
    }
  });
  // The rim lies outside the paint, so that a hairline is left as it was drawn.
  parallel_for(image.height, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < image.width; ++x) {
      const Cover own = cover(x, y);
      Cover most = own;
      for (int n = 1; n <= rim_px; ++n)
        most = std::max({most, cover(x - n, y), cover(x + n, y), cover(x, y - n), cover(x, y + n)});
      if (most > own)
        image.blend(x, y, rim, most == seen ? 1 : 0.45);
      else if (own != bare)
        image.blend(x, y, colour, own == seen ? 0.4 : 0.25);
    }
  });
  return std::ranges::count(covers, seen);
}

}  // namespace snag
