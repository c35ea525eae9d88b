#include "harness/core/triangle.hpp"

namespace snag {
namespace {

using PointPair = std::pair<Vec3, Vec3>;

double gap_squared(const PointPair& pair) {
  return glm::dot(pair.first - pair.second, pair.first - pair.second);
}

bool inside(const Vec3& weights) { return weights.x >= 0 && weights.y >= 0 && weights.z >= 0; }

std::optional<Vec3> piercing(const Vec3& from, const Vec3& to, const Triangle& triangle) {
  const Vec3 normal = triangle.area_vector();
  const double before = glm::dot(from - triangle[0], normal);
  const double after = glm::dot(to - triangle[0], normal);
  if (before * after >= 0) return std::nullopt;
  const Vec3 point = glm::mix(from, to, before / (before - after));
  return inside(triangle.weights(point)) ? std::optional(point) : std::nullopt;
}

}  // namespace

Vec3 Triangle::weights(const Vec3& point) const {
  const Vec3 normal = area_vector();
  const double scale = 1 / glm::dot(normal, normal);
  const double first = glm::dot(glm::cross(corners[1] - point, corners[2] - point), normal) * scale;
  const double second =
      glm::dot(glm::cross(corners[2] - point, corners[0] - point), normal) * scale;
  return {first, second, 1 - first - second};
}

Vec3 Triangle::closest_to(const Vec3& point) const {
  const Vec3 weight = weights(point);
  if (inside(weight)) return corners[0] * weight.x + corners[1] * weight.y + corners[2] * weight.z;
  PointPair best{corners[0], point};
  for (int i = 0; i < 3; ++i) {
    if (weight[i] >= 0) continue;
    const PointPair pair{closest_on_segment((*this)[i + 1], (*this)[i + 2], point), point};
    if (gap_squared(pair) < gap_squared(best)) best = pair;
  }
  return best.first;
}

Polygon::Polygon(const Triangle& triangle) : points_{triangle[0], triangle[1], triangle[2]} {}

void Polygon::keep(const Vec3& point, const Vec3& normal) {
  const auto before = points_;
  const size_t count = std::exchange(count_, 0);
  for (size_t i = 0; i < count && count_ + 2 <= points_.size(); ++i) {
    const Vec3& a = before[i];
    const Vec3& b = before[(i + 1) % count];
    const double height_a = glm::dot(a - point, normal);
    const double height_b = glm::dot(b - point, normal);
    if (height_a >= 0) points_[count_++] = a;
    if (height_a * height_b < 0)
      points_[count_++] = glm::mix(a, b, height_a / (height_a - height_b));
  }
}

void Polygon::keep_over(const Triangle& triangle, double margin) {
  const Vec3 normal = triangle.area_vector();
  for (int i = 0; i < 3 && !empty(); ++i) {
    const Vec3 inward = glm::normalize(glm::cross(normal, triangle[i + 1] - triangle[i]));
    keep(triangle[i] + inward * margin, inward);
  }
}

double Polygon::area() const {
  double sum = 0;
  for (size_t i = 2; i < count_; ++i)
    sum += Triangle{{points_[0], points_[i - 1], points_[i]}}.area();
  return sum;
}

double Polygon::perimeter() const {
  double sum = 0;
  for (size_t i = 0; i < count_; ++i) sum += glm::distance(points_[i], points_[(i + 1) % count_]);
  return sum;
}

Vec3 Polygon::centre() const {
  Vec3 sum{0};
  for (const Vec3& point : *this) sum += point;
  return sum / static_cast<double>(count_);
}

Vec3 closest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point) {
  const double length_squared = glm::dot(b - a, b - a);
  if (length_squared == 0) return a;
  return glm::mix(a, b, std::clamp(glm::dot(point - a, b - a) / length_squared, 0.0, 1.0));
}

PointPair closest_between(const Vec3& a0, const Vec3& a1, const Vec3& b0, const Vec3& b1) {
  const Vec3 across = glm::cross(a1 - a0, b1 - b0);
  const double scale = glm::dot(across, across);
  const double along = scale > 0 ? glm::dot(glm::cross(b0 - a0, b1 - b0), across) / scale : 0;
  const Vec3 on_b = closest_on_segment(b0, b1, glm::mix(a0, a1, std::clamp(along, 0.0, 1.0)));
  return {closest_on_segment(a0, a1, on_b), on_b};
}

PointPair closest_between(const Triangle& a, const Triangle& b) {
  PointPair best{a[0], b[0]};
  const auto consider = [&](const PointPair& pair) {
    if (gap_squared(pair) < gap_squared(best)) best = pair;
  };
  for (int i = 0; i < 3; ++i) {
    if (const auto point = piercing(a[i], a[i + 1], b)) return {*point, *point};
    if (const auto point = piercing(b[i], b[i + 1], a)) return {*point, *point};
    consider({a[i], b.closest_to(a[i])});
    consider({a.closest_to(b[i]), b[i]});
    for (int j = 0; j < 3; ++j) consider(closest_between(a[i], a[i + 1], b[j], b[j + 1]));
  }
  return best;
}

std::optional<PointPair> section(const Triangle& triangle, const Vec3& axis, double offset) {
  std::optional<PointPair> ends;
  for (int i = 0; i < 3; ++i) {
    const double before = glm::dot(triangle[i], axis) - offset;
    const double after = glm::dot(triangle[i + 1], axis) - offset;
    if ((before < 0) == (after < 0)) continue;
    const Vec3 point = glm::mix(triangle[i], triangle[i + 1], before / (before - after));
    if (!ends) ends = {point, point};
    if (point.y < ends->first.y) ends->first = point;
    if (point.y > ends->second.y) ends->second = point;
  }
  return ends;
}

void for_each_station(const Triangle& triangle, double spacing,
                      const std::function<void(const Vec3&, const Vec3&)>& visit) {
  // An odd phase keeps stations off the round numbers where pieces meet.
  constexpr double phase = 0.37;
  const Vec3 along = perpendicular(triangle.normal());
  const auto [low, high] = std::minmax(
      {glm::dot(triangle[0], along), glm::dot(triangle[1], along), glm::dot(triangle[2], along)});
  for (int i = ceil_to_int(low / spacing - phase); (i + phase) * spacing < high; ++i) {
    if (const auto ends = section(triangle, along, (i + phase) * spacing))
      visit(ends->first, ends->second);
  }
}

void for_each_sample(const Triangle& triangle, double spacing,
                     const std::function<void(const Vec3&)>& visit) {
  const auto side = [&](int i) { return glm::distance(triangle[i], triangle[i + 1]); };
  int longest = 0;
  for (int i = 1; i < 3; ++i) longest = side(i) > side(longest) ? i : longest;
  const Vec3& a = triangle[longest];
  const Vec3& b = triangle[longest + 1];
  const Vec3& apex = triangle[longest + 2];
  const int rows = std::max(1, ceil_to_int(2 * triangle.area() / side(longest) / spacing));
  for (int row = 0; row < rows; ++row) {
    const Vec3 left = glm::mix(a, apex, (row + 0.5) / rows);
    const Vec3 right = glm::mix(b, apex, (row + 0.5) / rows);
    const int columns = std::max(1, ceil_to_int(glm::distance(left, right) / spacing));
    for (int column = 0; column < columns; ++column)
      visit(glm::mix(left, right, (column + 0.5) / columns));
  }
}

}  // namespace snag
