#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

constexpr double furthest_m = 2;

struct Extreme {
  double value = 0;
  Vec3 position{0};

  void raise(double to, const Vec3& at) {
    if (to > value) *this = {to, at};
  }
};

/// The metres that one unit of U and of V cover on a triangle; none where it has no picture.
std::optional<Vec2> picture_scale(const Mesh& mesh, size_t index) {
  if (mesh.uvs.empty()) return std::nullopt;
  const glm::uvec3& corners = mesh.triangles[index];
  const Triangle triangle = mesh.triangle(index);
  const Vec2 first = mesh.uvs[corners.y] - mesh.uvs[corners.x];
  const Vec2 second = mesh.uvs[corners.z] - mesh.uvs[corners.x];
  const double area = std::abs(first.x * second.y - first.y * second.x);
  if (area < 1e-12) return std::nullopt;
  const Vec3 a = triangle[1] - triangle[0];
  const Vec3 b = triangle[2] - triangle[0];
  return Vec2(glm::length(a * second.y - b * first.y), glm::length(b * first.x - a * second.x)) /
         area;
}

std::optional<Defect> inspect(const Survey& survey, const Part& label, const Settings& settings,
                              uint64_t& samples) {
  const auto is_other = [](const Face& face) { return face.part->role != Role::label; };
  const Box bounds = label.mesh.bounds();
  const auto nearest = survey.drawn().nearest(bounds.centre(), furthest_m, is_other);
  Defect defect{.position = bounds.centre(), .parts = {&label}, .bounds = bounds};
  if (!nearest) {
    defect.message = label.name + " is on nothing";
    return defect;
  }
  const Part* host = nearest->face->part;
  Extreme proud;
  Extreme sunk;
  Extreme widest;
  double narrowest = infinity;
  const auto read = [&](const Vec3& point, const Vec3& normal) {
    ++samples;
    const auto under = survey.drawn().nearest(point, furthest_m,
                                              [&](const Face& face) { return face.part == host; });
    if (!under) return;
    // It is sunk if the host's surface lies in front of it, facing the same way.
    const auto cover = survey.drawn().first_hit(
        {point, normal, 0.5}, [&](const Face& face) { return face.part == host; });
    (cover && cover->behind ? sunk : proud).raise(under->distance_m, point);
  };
  for (size_t i = 0; i < label.mesh.size(); ++i) {
    const Triangle triangle = label.mesh.triangle(i);
    if (triangle.area() < 1e-10) continue;
    for_each_sample(triangle, std::max(0.008, glm::length(bounds.size()) / 200),
                    [&](const Vec3& point) { read(point, triangle.normal()); });
    for (const Vec3& corner : triangle.corners) read(corner, triangle.normal());
    if (const auto scale = picture_scale(label.mesh, i)) {
      widest.raise(scale->x / scale->y, triangle.centre());
      narrowest = std::min(narrowest, scale->x / scale->y);
    }
  }
  std::vector<std::string> phrases;
  const auto judge = [&](const Extreme& worst, const char* key, const char* unit,
                         const std::string& phrase) {
    if (worst.value <= settings.number(key)) return;
    if (phrases.empty())
      std::tie(defect.position, defect.measured, defect.limit, defect.unit) =
          std::tuple(worst.position, worst.value, settings.number(key), unit);
    phrases.push_back(phrase);
  };
  judge(proud, "stand_off", "m",
        fmt::format("stands up to {} off {}", length_text(proud.value), host->name));
  judge(sunk, "sunk", "m",
        fmt::format("is sunk up to {} into {}", length_text(sunk.value), host->name));
  widest.value = widest.value / narrowest - 1;
  judge(widest, "stretch", "share",
        fmt::format("stretches its letters by up to {:.0f}%", 100 * widest.value));
  defect.message = label.name + " " + listed(phrases) + "; wrap it on its host, by arc length";
  defect.parts.push_back(host);
  defect.eye = bounds.centre() + label.mesh.triangle(label.mesh.size() / 2).normal() * 2.0;
  return phrases.empty() ? std::nullopt : std::optional(defect);
}

Outcome run(const Survey& survey, const Settings& settings) {
  Outcome outcome{.skip_reason = "no part has the role 'label'"};
  for (const Part& part : survey.level().parts) {
    if (part.role != Role::label || part.mesh.area() == 0) continue;
    if (const auto defect = inspect(survey, part, settings, outcome.samples))
      outcome.defects.push_back(*defect);
  }
  return outcome;
}

}  // namespace

Check label_fit_check() {
  return {.id = "label-fit",
          .summary = "Each label lies on its host, unstretched",
          .explanation =
              "A label's host is the part nearest its middle. All over the label, it may neither "
              "stand off the host nor sink into it, and its picture must keep the same "
              "proportions. A flat card on a drum fails the first, and a flat projection the "
              "last.",
          .sample_noun = "point",
          .settings =
              {{"stand_off", {0.01}, {0, 2}, "Metres that a label may stand off its host"},
               {"sunk", {0.0002}, {0, 2}, "Metres that it may be inside it"},
               {"stretch", {0.05}, {0, 100}, "The share by which its letters' widths may differ"}},
          .run = run};
}

}  // namespace snag
