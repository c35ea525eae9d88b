#include <fmt/format.h>

#include "harness/check/check.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// Lettering made of parallel sheets, with nothing between them.
struct Stack {
  Vec3 normal;
  Vec3 front;  ///< The middle of the foremost sheet.
  Vec3 half_width;
  double step_m = 0;
  double height_m = 0;
};

std::optional<Stack> stack_of(const Mesh& mesh) {
  Stack stack{};
  std::vector<double> depths_m;
  for (size_t i = 0; i < mesh.size(); ++i) {
    const Triangle triangle = mesh.triangle(i);
    if (triangle.area() < 1e-12) continue;
    if (depths_m.empty()) stack.normal = triangle.normal();
    if (std::abs(glm::dot(triangle.normal(), stack.normal)) < 0.99) return std::nullopt;
    depths_m.push_back(glm::dot(triangle.centre(), stack.normal));
  }
  std::ranges::sort(depths_m);
  for (size_t i = 1; i < depths_m.size(); ++i)
    stack.step_m = std::max(stack.step_m, depths_m[i] - depths_m[i - 1]);
  if (stack.step_m < 5e-5) return std::nullopt;
  const Vec3 across = perpendicular(stack.normal);
  const Vec3 over = glm::cross(stack.normal, across);
  Box box;
  std::array<Box, 2> halves;  // The front sheets and the back ones, seen square on.
  for (const Vec3 point : mesh.positions) {
    const Vec3 own{glm::dot(point, across), glm::dot(point, over), glm::dot(point, stack.normal)};
    box.add(own);
    halves[2 * own.z > depths_m.front() + depths_m.back() ? 0 : 1].add({own.x, own.y, 0});
  }
  if (!halves[0].overlaps(halves[1])) return std::nullopt;
  stack.front = across * box.centre().x + over * box.centre().y + stack.normal * box.max.z;
  stack.half_width = across * (0.45 * box.size().x);
  stack.height_m = std::min(box.size().x, box.size().y);
  return stack;
}

std::optional<Defect> inspect(const Survey& survey, const Part& part, const Stack& stack,
                              const Settings& settings) {
  const double limit = std::atan2(settings.number("slip") * stack.height_m, stack.step_m);
  const double furthest_m = settings.number("reach") * stack.height_m;
  std::optional<Defect> worst;
  const auto look = [&](const Vec3& eye, const Camera* shot) {
    for (const Vec3& point :
         {stack.front, stack.front + stack.half_width, stack.front - stack.half_width}) {
      const Ray ray = ray_between(eye, point);
      const double angle = std::acos(std::clamp(-glm::dot(ray.direction, stack.normal), -1.0, 1.0));
      if (ray.length > furthest_m || angle <= limit || angle >= pi / 2 ||
          (worst && degrees(angle) <= worst->measured))
        continue;
      const auto place = shot != nullptr ? shot->project(point) : Vec2(0);
      if (!place || std::max(std::abs(place->x), std::abs(place->y)) > 1 ||
          survey.sight().first_shown(
              ray, [&](const Face& face) { return face.part->role != Role::lettering; }))
        continue;
      worst = {.message = fmt::format(
                   "the gaps between the layers of {} show from {}, at {:.0f} degrees; extrude it, "
                   "or recess it",
                   part.name, shot != nullptr ? "the shot '" + shot->caption + "'" : "the floor",
                   degrees(angle)),
               .position = point,
               .parts = {&part},
               .measured = degrees(angle),
               .limit = std::round(degrees(limit)),
               .unit = "degrees",
               .bounds = part.mesh.bounds(),
               .eye = eye,
               .zoom = {{ray.direction, stack.height_m / 16}}};
    }
  };
  for (const Stand& spot : survey.ground().spots)
    look(spot.eye(EyeRange::of(survey.level().player).standing_m), nullptr);
  for (const Camera& camera : survey.level().cameras) look(camera.position, &camera);
  return worst;
}

Outcome run(const Survey& survey, const Settings& settings) {
  Outcome outcome{.skip_reason = "no part has the role 'lettering'"};
  std::vector<std::pair<const Part*, Box>> parts;
  for (const Part& part : survey.level().parts) {
    if (part.role == Role::lettering) parts.emplace_back(&part, part.mesh.bounds());
  }
  // Each layer may be a part of its own: a copy of the last, a small step on.
  Groups layered(parts.size());
  for (size_t a = 0; a < parts.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      if (parts[a].first->mesh.size() == parts[b].first->mesh.size() &&
          glm::distance(parts[a].second.centre(), parts[b].second.centre()) <
              0.1 * parts[a].second.size().y)
        layered.join(a, b);
    }
  }
  for (const Group& group : layered.all()) {
    require_eyes(survey);
    ++outcome.samples;
    Mesh all;
    for (const size_t i : group) all.append(parts[i].first->mesh);
    const auto stack = stack_of(all);
    if (const auto defect =
            stack ? inspect(survey, *parts[group[0]].first, *stack, settings) : std::nullopt)
      outcome.defects.push_back(*defect);
  }
  return outcome;
}

}  // namespace

Check lettering_check() {
  return {.id = "lettering",
          .summary = "Layered lettering is never seen from the side",
          .explanation =
              "Letters made of stacked cut-outs look solid only from the front. Seen from far "
              "enough round, each layer slips past the next and the gaps show. Every reachable "
              "eye and every shot that sees such lettering must be within the angle that its step "
              "and its height allow. Extruded letters, and a single sheet, always pass.",
          .sample_noun = "part",
          .settings = {{"slip",
                        {0.012},
                        {0, 1},
                        "The share of its height by which one layer may slip past the next"},
                       {"reach",
                        {30},
                        {0, 1e6},
                        "How many of its own heights away the gaps can be made out"}},
          .run = run};
}

}  // namespace snag
