#include "harness/render/pictures.hpp"

#include <fmt/format.h>

#include "harness/image/caption.hpp"
#include "harness/render/tour.hpp"
#include "harness/render/trail.hpp"

namespace snag {
namespace {

constexpr Pixel backing{16, 18, 22, 255};
constexpr int gap_px = 4;

void mark(Image& image, const Vec2& centre, double radius_px) {
  image.ring(centre, radius_px, 6, {0, 0, 0, 170});
  image.ring(centre, radius_px, 3, {255, 64, 48, 255});
}

/// From above and to one side, with the fault and the last of its route in view.
std::optional<Camera> route_camera(const Survey& survey, const Defect& defect) {
  constexpr double last_m = 5;
  constexpr int headings = 12;
  std::vector<Vec3> shown;
  for (const Vec3& point : defect.route) {
    if (glm::distance(point, defect.position) < last_m) shown.push_back(point);
  }
  if (shown.empty() || defect.eye) return std::nullopt;
  // The fault itself may be inside something, and the route is not.
  const Vec3 focus = std::ranges::min(
      shown, {}, [&](const Vec3& point) { return glm::distance(point, defect.position); });
  const Vec2 way = on_ground(
      defect.route.back() -
      defect.route[defect.route.size() - std::min<size_t>(defect.route.size(), shown.size() + 1)]);
  const double back = std::atan2(-way.y, -way.x);
  std::optional<Camera> best;
  double best_score = 0;
  for (const double rise : {0.5, 1.2, 0.1, 4.0}) {
    for (int h = 0; h < headings; ++h) {
      const double turn = 2 * pi * (h + 0.5) / headings;
      Ray out{focus + up * 0.4, glm::normalize(at_height(heading(back + turn), rise)),
              1.4 * last_m};
      if (const auto wall = survey.drawn().first_hit(out)) out.length = wall->distance_m - 0.3;
      if (out.length < 1.5) continue;
      const Vec3 eye = out.at(out.length);
      const auto seen = std::ranges::count_if(shown, [&](const Vec3& point) {
        return !survey.drawn().first_hit(ray_between(eye, point + up * 0.15));
      });
      const double score = (1.0 + static_cast<double>(seen)) * std::sqrt(out.length) *
                           (3 + std::cos(turn)) * (2 + std::abs(std::sin(turn))) / (1 + rise / 10);
      if (score <= best_score * 1.01) continue;
      best_score = score;
      best = camera_towards("", eye, defect.position);
    }
  }
  return best;
}

}  // namespace

Camera close_up_camera(const Survey& survey, const Defect& defect) {
  double size_m = glm::length(defect.bounds.size()) / 2;
  // Of a long, thin patch, a length that can be made out is better than the whole.
  double area_m2 = 0;
  for (const Triangle& face : defect.patch) area_m2 += face.area();
  if (area_m2 > 0) size_m = std::min(size_m, 2 * std::sqrt(area_m2));
  const double radius_m = std::clamp(size_m, 0.3, 20.0);
  if (const auto camera = route_camera(survey, defect)) return *camera;
  if (defect.zoom && defect.eye) {
    const Vec3 target = *defect.eye + defect.zoom->first * glm::dot(defect.position - *defect.eye,
                                                                    defect.zoom->first);
    // Back along the same line, where there is room, so that the picture shows where this is.
    Ray back{*defect.eye, -defect.zoom->first,
             std::max(0.0, 3 - glm::distance(*defect.eye, target))};
    if (const auto wall = survey.drawn().first_hit(back)) back.length = wall->distance_m;
    return camera_towards("", back.at(std::max(0.0, back.length - 0.3)), target);
  }
  const double distance_m = std::clamp(2.4 * radius_m, 2.2, 12.0);
  const Vec3 from = defect.eye.value_or(defect.position + Vec3(0.6, 0.5, 0.6));
  const Vec3 wanted = defect.position + glm::normalize(from - defect.position + 1e-6) * distance_m;
  const Vec3 eye =
      vantage(survey, defect.position, wanted, distance_m).value_or(defect.eye.value_or(wanted));
  Camera camera = camera_towards("", eye, defect.position);
  camera.fov_y = std::clamp(2 * std::atan2(1.5 * radius_m, glm::distance(eye, defect.position)),
                            radians(30), radians(80));
  return camera;
}

Image contact_sheet(const std::vector<Camera>& cameras, const std::vector<Image>& frames) {
  const Camera usual;
  const int columns = std::clamp(static_cast<int>(frames.size()), 1, 4);
  const int rows = (static_cast<int>(frames.size()) + columns - 1) / columns;
  Image sheet(columns * (usual.width_px + gap_px) - gap_px,
              std::max(1, rows * (usual.height_px + gap_px) - gap_px), backing);
  parallel_for(frames.size(), [&](size_t i) {
    const Image small = frames[i].fitted(usual.width_px, usual.height_px);
    Image cell(usual.width_px, usual.height_px, backing);
    cell.paste(small, (cell.width - small.width) / 2, (cell.height - small.height) / 2);
    draw_caption(cell, fmt::format("{}  {}", i + 1, cameras[i].caption));
    const int index = static_cast<int>(i);
    sheet.paste(cell, index % columns * (cell.width + gap_px),
                index / columns * (cell.height + gap_px));
  });
  return sheet;
}

Image close_up(const Survey& survey, const Studio& studio, const Defect& defect, Camera camera,
               const Paint& paint, const std::string& caption) {
  constexpr size_t least_plain_px = 1500;
  Image image = studio.photograph(camera);
  const size_t painted_px = draw_paint(image, survey, camera, paint);
  draw_trail(image, defect.route, 3, [&](const Vec3& feet) -> std::optional<TrailPoint> {
    const Vec3 point = feet + up * 0.08;
    const auto place = camera.project(point);
    if (!place || glm::length(*place) > 2) return std::nullopt;
    return TrailPoint{(*place * Vec2(1, -1) + 1.0) * Vec2(image.width, image.height) / 2.0,
                      survey.sight().first_shown(ray_between(camera.position, point)).has_value()};
  });
  const double distance_m = std::max(0.1, glm::distance(camera.position, defect.position));
  if (defect.zoom || painted_px < least_plain_px)
    mark(image, Vec2(image.width, image.height) / 2.0, 30);
  if (defect.zoom) {
    constexpr int inset_px = 200;
    camera.width_px = camera.height_px = inset_px;
    camera.fov_y = std::min(radians(20), 2 * std::atan2(12 * defect.zoom->second, distance_m));
    image.fill(image.width - inset_px - 11, 5, inset_px + 6, inset_px + 6, {255, 64, 48, 255});
    image.paste(studio.photograph(camera), image.width - inset_px - 8, 8);
  }
  draw_caption(image, caption);
  return image;
}

}  // namespace snag
