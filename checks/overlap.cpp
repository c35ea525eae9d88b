#include <fmt/format.h>

#include <set>

#include "checks/overlap_depth.hpp"

namespace snag {
namespace {

constexpr size_t in_a_wall = ~size_t{0};
constexpr size_t in_the_floor = in_a_wall - 1;

/// By the index of the first thing of each.
std::map<size_t, Model> furniture_of(const Things& things) {
  std::map<size_t, Model> models;
  for (const Thing& thing : things.all()) {
    models[thing.model].things.push_back(&thing);
    models[thing.model].bounds.add(thing.bounds);
  }
  for (auto& [first, model] : models)
    std::ranges::stable_sort(model.things, std::greater{}, [](const Thing* thing) {
      return std::round(1e3 * glm::length(thing->bounds.size()));
    });
  std::erase_if(models, [](const auto& entry) {
    return entry.second.things[0]->make != Thing::Make::furniture;
  });
  return models;
}

const Thing& lowest_of(const Model& model) {
  return *std::ranges::min(model.things, {},
                           [](const Thing* thing) { return thing->bounds.min.y; });
}

PropFault fault_of(const Survey& survey, const Model& model, size_t cause, const Vec3& move,
                   Defect defect) {
  const Thing& thing = *model.things[0];
  defect.parts.insert(defect.parts.begin(), thing.part);
  defect.measured = glm::length(move);
  defect.bounds.add(model.bounds);
  defect.details = move_details(survey, move);
  defect.message += fmt::format("; move it {} along {}", length_text(defect.measured),
                                direction_text(survey.level().space, move));
  if (thing.guessed) defect.severity = Severity::warning;
  return {&thing, {std::move(defect), {thing.asset, cause}, glm::length(move)}};
}

/// The nearest face that a player sees is the one that it was meant to stand before.
std::optional<PropFault> buried(const Survey& survey, const Model& model) {
  constexpr int headings = 16;
  constexpr double deepest_m = 2;  // Whatever is further in was put out of sight.
  const auto is_in = [&](const Thing* thing) { return is_buried(survey, *thing); };
  if (!std::ranges::all_of(model.things, is_in)) return std::nullopt;
  const FaceFilter is_fixed = fixed_faces(survey);
  std::optional<PropFault> best;
  for (int i = 0; i <= headings; ++i) {
    const Vec3 way = i == headings ? up : at_height(heading(2 * pi * i / headings), 0);
    const Ray ray{model.bounds.centre(), way, deepest_m + glm::length(model.bounds.size()) / 2};
    std::optional<Vec3> eye;
    std::optional<Hit> face;
    for (double from_m = 0; !eye; from_m += face->distance_m + 1e-3) {
      face = survey.drawn().first_hit({ray.at(from_m), way, std::max(0.0, ray.length - from_m)},
                                      is_fixed);
      if (!face) break;
      if (!face->behind) continue;
      eye = survey.eye_on(face->position, -face->normal, is_fixed);
      if (!eye && is_in_the_open(survey, face->position + way * 0.02)) eye = face->position + way;
    }
    if (!eye) continue;
    const Vec3 out = is_steep(face->normal) ? -face->normal : up;
    double depth_m = 0;
    for (const Thing* thing : model.things) {
      for (const Triangle& triangle : thing->triangles) {
        for (const Vec3& corner : triangle.corners)
          depth_m = std::max(depth_m, glm::dot(face->position - corner, out));
      }
    }
    if (best && depth_m > best->copy.size - 1e-3) continue;
    best = fault_of(survey, model, in_a_wall, out * depth_m,
                    {.message = fmt::format("{} is buried in {}, where nobody sees it",
                                            model.things[0]->name, face->face->part->name),
                     .position = model.bounds.centre(),
                     .parts = {face->face->part},
                     .eye = eye});
  }
  return best;
}

/// Under the floor at every foot, so that it is not merely set into a slope.
std::optional<PropFault> sunk(const Survey& survey, const Model& model, double limit_m) {
  constexpr double least_share = 0.2;  // A post's footing is less of its height.
  const double height_m = model.bounds.size().y;
  const auto feet = feet_of(lowest_of(model));
  if (feet.size() < 3) return std::nullopt;  // It was tipped over, as a wreck is.
  const FaceFilter is_fixed = fixed_faces(survey);
  std::optional<Hit> floor;
  for (const Vec3& foot : feet) {
    const Vec3 inner = glm::mix(foot, at_height(on_ground(model.bounds.centre()), foot.y), 0.02);
    const auto over = survey.drawn().first_hit(
        {inner + up * (height_m - 0.01), -up, std::max(0.0, height_m - 0.01)}, is_fixed);
    if (!over || !over->shows() || is_steep(over->normal)) return std::nullopt;
    if (!floor || over->position.y < floor->position.y) floor = over;
  }
  const double depth_m = floor->position.y - model.bounds.min.y;
  if (depth_m <= std::max(limit_m, least_share * height_m)) return std::nullopt;
  // What nobody has called furniture, and hardly shows, is an inlay.
  if (model.things[0]->guessed && depth_m > 0.9 * height_m) return std::nullopt;
  const Vec3 middle = at_height(on_ground(model.bounds.centre()), floor->position.y);
  const auto eye = survey.eye_on(floor->position, floor->normal, is_fixed);
  if (!eye && !is_in_the_open(survey, at_height(on_ground(middle), model.bounds.max.y + 0.01)))
    return std::nullopt;
  return fault_of(survey, model, in_the_floor, up * depth_m,
                  {.message = fmt::format("{} is sunk {} in {}, {:.0f}% of its height",
                                          model.things[0]->name, length_text(depth_m),
                                          floor->face->part->name, 100 * depth_m / height_m),
                   .position = middle,
                   .parts = {floor->face->part},
                   .limit = limit_m,
                   .eye = eye});
}

/// A lid, a book on its shelf and a bottle in a crate stand on no floor, and may be let into what
/// holds them.
bool stand_side_by_side(const Survey& survey, const Model& a, const Model& b) {
  constexpr double bedded_m = 0.15;
  const Thing& first = *a.things[0];
  const Thing& second = *b.things[0];
  // Nothing tells two plain blocks that make one shape from two crates.
  if ((first.guessed && first.plain) || (second.guessed && second.plain)) return false;
  // Crates at one height of a stack are side by side too.
  const double step_m = std::abs(a.bounds.min.y - b.bounds.min.y);
  if (step_m > (first.asset == second.asset ? infinity : bedded_m)) return false;
  const auto [small_m, large_m] =
      std::minmax({glm::length(a.bounds.size()), glm::length(b.bounds.size())});
  return first.asset == second.asset ||
         (5 * small_m > large_m && stands(survey, lowest_of(a)) && stands(survey, lowest_of(b)));
}

std::optional<PropFault> in_each_other(const Survey& survey, const Model& a, const Model& b,
                                       double limit_m) {
  const Box both{glm::max(a.bounds.min, b.bounds.min), glm::min(a.bounds.max, b.bounds.max)};
  if (std::min({both.size().x, both.size().y, both.size().z}) <= limit_m ||
      !stand_side_by_side(survey, a, b))
    return std::nullopt;
  // The smaller is the one to move.
  const bool is_second = glm::length(b.bounds.size()) < glm::length(a.bounds.size()) + 1e-3;
  const Model& mover = is_second ? b : a;
  const Thing& other = *(is_second ? a : b).things[0];
  // A part that is placed twice is for `z-fighting`.
  if (mover.things[0]->asset == other.asset &&
      glm::distance(a.bounds.min, b.bounds.min) + glm::distance(a.bounds.max, b.bounds.max) < 1e-3)
    return std::nullopt;
  const auto parting = parting_of(survey, mover, is_second ? a : b);
  if (!parting || glm::length(parting->move) <= limit_m) return std::nullopt;
  const FaceFilter is_fixed = fixed_faces(survey);
  std::optional<Vec3> eye;
  const Vec3 side = perpendicular(glm::normalize(parting->move));
  for (const Vec3& way : {side, -side, up, -up})
    eye = eye ? eye : survey.eye_on(parting->inside, way, is_fixed);
  if (!eye && !is_in_the_open(survey, at_height(on_ground(parting->inside),
                                                std::max(a.bounds.max.y, b.bounds.max.y) + 0.01)))
    return std::nullopt;
  PropFault fault =
      fault_of(survey, mover, other.asset, parting->move,
               {.message = fmt::format("{} stands {} into {}", mover.things[0]->name,
                                       length_text(glm::length(parting->move)), other.name),
                .position = parting->inside,
                .parts = {other.part},
                .limit = limit_m,
                .bounds = other.bounds,
                .eye = eye});
  if (other.guessed) fault.copy.defect.severity = Severity::warning;
  return fault;
}

Outcome run(const Survey& survey, const Settings& settings) {
  std::vector<Model> models;
  for (auto& [first, model] : furniture_of(survey.things())) models.push_back(std::move(model));
  if (models.empty()) return skipped("no prop is a piece of furniture");
  require_ground(survey);
  std::vector<std::pair<double, size_t>> order;
  order.reserve(models.size());
  for (const Model& model : models) order.emplace_back(model.bounds.min.x, order.size());
  std::ranges::sort(order);
  std::vector<std::pair<size_t, size_t>> pairs;
  for (size_t i = 0; i < order.size(); ++i) {
    const Box& box = models[order[i].second].bounds;
    for (size_t j = i + 1; j < order.size() && order[j].first < box.max.x; ++j) {
      if (box.overlaps(models[order[j].second].bounds))
        pairs.emplace_back(std::minmax(order[i].second, order[j].second));
    }
  }
  std::ranges::sort(pairs);

  auto faults = parallel_gather<PropFault>(models.size() + pairs.size(), [&](size_t i, auto& out) {
    std::optional<PropFault> fault;
    if (i < models.size()) {
      fault = buried(survey, models[i]);
      if (!fault) fault = sunk(survey, models[i], settings.number("sunk_limit"));
    } else {
      const auto [a, b] = pairs[i - models.size()];
      fault = in_each_other(survey, models[a], models[b], settings.number("limit"));
    }
    if (fault) out.push_back(std::move(*fault));
  });
  std::set<size_t> at_fault;
  for (const PropFault& fault : faults) at_fault.insert(fault.prop->model);
  const auto is_clear = [&](const Thing& thing) {
    const Vec3 ankle = at_height(on_ground(thing.bounds.centre()),
                                 thing.bounds.min.y + settings.number("sunk_limit"));
    return !at_fault.contains(thing.model) &&
           survey.space().burial(ankle, fixed_faces(survey)) == Space::Burial::none;
  };
  return {.samples = models.size(),
          .defects = gathered(judged_by_copies(survey.things(), is_clear, faults), in_the_placing)};
}

}  // namespace

Check overlap_check() {
  return {
      .id = "overlap",
      .summary = "No furniture stands in other furniture, in a wall or deep in the floor",
      .explanation =
          "Two pieces of furniture overlap if they share some volume, and the shortest move that "
          "parts them is over `limit`. They must stand at one height, or be copies of one asset, "
          "so "
          "a book may be let into its shelf. A chair under its table shares no volume.\n\n"
          "Furniture is buried if all of it is in the solid, within 2 m of a face that players "
          "see. It is sunk if every foot is under the floor by `sunk_limit` and a fifth of its "
          "height.\n\n"
          "Rocks, plants, cloth, the blocks of a blockout and the parts of one model are left out. "
          "For a part that is a prop only by its shape the finding is a warning. It is an error if "
          "most copies of its asset are clear, and none if most are not.",
      .sample_noun = "prop",
      .settings = {{"limit", {0.05}, {0.005, 10}, "Metres that two props may be in each other"},
                   {"sunk_limit", {0.15}, {0.005, 10}, "Metres that a prop may be in its floor"}},
      .run = run};
}

}  // namespace snag
