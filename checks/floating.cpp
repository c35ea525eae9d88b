#include <fmt/format.h>

#include "checks/props.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/shapes.hpp"

namespace snag {
namespace {

struct Contact {
  const Part* part = nullptr;
  double gap_m = infinity;
  Vec3 position{0};  ///< On the prop.
};

/// The nearest approach to `prop` of each other drawn part that comes within `reach_m`.
std::vector<Contact> contacts_of(const Survey& survey, const Prop& prop, double reach_m,
                                 double enough_m, bool props_too = true) {
  std::vector<const Face*> near;
  survey.drawn().for_each_in(prop.bounds.grown(reach_m), [&](const Face& face) {
    if (face.part != prop.part && (props_too || !is_prop(*face.part))) near.push_back(&face);
  });
  std::ranges::sort(near);
  std::vector<Contact> contacts;
  for (const Face* face : near) {
    if (contacts.empty() || contacts.back().part != face->part)
      contacts.push_back({face->part, reach_m});
    Contact& contact = contacts.back();
    const Triangle other = face->triangle();
    for (const Triangle& own : prop.triangles) {
      if (contact.gap_m < enough_m) break;
      if (!own.bounds().grown(contact.gap_m).overlaps(other.bounds())) continue;
      const auto [on_prop, on_other] = closest_between(own, other);
      if (const double gap_m = glm::distance(on_prop, on_other); gap_m < contact.gap_m)
        contact = {face->part, gap_m, on_prop};
    }
  }
  std::erase_if(contacts, [&](const Contact& contact) { return contact.gap_m >= reach_m; });
  return contacts;
}

/// The least drop from the feet of a prop to any part but its `own`.
Contact drop_of(const Survey& survey, const Prop& prop, const std::vector<const Part*>& own) {
  Contact drop{.position = prop.bounds.centre()};
  for (const Vec3& foot : feet_of(prop)) {
    const auto under = survey.drawn().first_shown(
        {foot, -up}, [&](const Face& face) { return std::ranges::count(own, face.part) == 0; });
    if (under && under->distance_m < drop.gap_m)
      drop = {under->face->part, under->distance_m, foot};
  }
  return drop;
}

/// The gap under a group of props or, where that is a long way, to whatever is nearest.
Contact gap_of(const Survey& survey, const std::vector<const Prop*>& group,
               const std::vector<const Part*>& parts) {
  constexpr double near_m = 0.5;
  const auto is_other = [&](const Part* part) {
    return std::ranges::find(parts, part) == parts.end();
  };
  const Contact drop = drop_of(survey, *group[0], parts);
  Contact best = drop;
  for (const Prop* prop : group) {
    for (const Contact& contact : contacts_of(survey, *prop, near_m, 0)) {
      const bool counts = drop.gap_m > near_m || contact.part == drop.part;
      if (counts && is_other(contact.part) && contact.gap_m < best.gap_m) best = contact;
    }
  }
  return best;
}

Defect unheld(const Survey& survey, std::vector<const Prop*> group, double limit_m) {
  std::ranges::stable_sort(group, {}, [](const Prop* prop) { return prop->bounds.min.y; });
  Defect defect{.limit = limit_m};
  for (const Prop* prop : group) {
    defect.parts.push_back(prop->part);
    defect.bounds.add(prop->bounds);
  }
  const Contact gap = gap_of(survey, group, defect.parts);
  const std::string subject = part_list(defect.parts) + (group.size() == 1 ? " floats" : " float");
  defect.position = at_height(on_ground(group[0]->bounds.centre()), group[0]->bounds.min.y);
  if (gap.part == nullptr) {
    defect.message = subject + " with nothing below";
    return defect;
  }
  defect.measured = gap.gap_m;
  defect.message = fmt::format("{} {} from {}, and nothing else holds it", subject,
                               length_text(gap.gap_m), gap.part->name);
  defect.parts.push_back(gap.part);
  return defect;
}

/// A flat-bottomed prop on a slope that touches only uphill, so that its middle is in the air.
std::optional<Defect> perched(const Survey& survey, const Prop& prop,
                              const std::vector<Contact>& contacts, double limit_m) {
  const auto feet = feet_of(prop);
  Vec3 middle{0};
  Contact widest{.gap_m = 0};
  double narrowest_m = infinity;
  for (const Vec3& foot : feet) {
    const auto support = support_under(survey, prop, foot);
    if (!support || support->normal.y > std::cos(radians(3))) return std::nullopt;
    middle += foot / static_cast<double>(feet.size());
    narrowest_m = std::min(narrowest_m, foot.y - support->position.y);
    if (foot.y - support->position.y > widest.gap_m)
      widest = {support->face->part, foot.y - support->position.y, foot};
  }
  const auto under = support_under(survey, prop, middle);
  const auto is_on_the_slope = [&](const Contact& contact) { return contact.part == widest.part; };
  if (feet.size() < 3 || !under || middle.y - under->position.y < limit_m ||
      narrowest_m > 2 * limit_m || !std::ranges::all_of(contacts, is_on_the_slope))
    return std::nullopt;
  return Defect{.message = fmt::format(
                    "{} touches {} only uphill, and is {} off it downhill; sink or tilt it",
                    prop.part->name, widest.part->name, length_text(widest.gap_m)),
                .position = widest.position,
                .parts = {prop.part, widest.part},
                .measured = widest.gap_m,
                .limit = limit_m,
                .severity = Severity::warning,
                .bounds = prop.bounds};
}

/// Grass and pebbles touch a tree, but do not hold it up.
bool is_undergrowth_of(const Prop& small, const Prop& large) {
  return is_guessed_prop(*small.part) && small.bounds.size().y < large.bounds.size().y / 3 &&
         small.bounds.min.y < large.bounds.min.y && Shape(small.part->mesh).is_natural();
}

/// The same for copies of one asset, however each is placed and scaled.
std::pair<size_t, std::string> asset_of(const Part& part) {
  // Boxes are all alike, so only their names can tell a crate from a platform.
  return {part.mesh.size(),
          part.mesh.size() > triangles_in_a_box ? "" : words_of(part.name + " x").front()};
}

/// How the copies of one asset stand.
struct Copies {
  int held = 0;
  int loose = 0;
  bool has_warned = false;
};

/// Coins, clouds and platforms float on purpose, so a prop that is one only by its shape is judged
/// by its copies. None where that makes its floating meant.
std::optional<Severity> severity_of_guess(const Prop& prop, const Defect& defect,
                                          const Copies& copies) {
  constexpr double highest_slip_m = 0.9;  // Nobody misses the ground by more.
  constexpr double taller_than_a_player_m = 2.3;
  constexpr double least_seen_m = 0.03;
  constexpr double waist_m = 1;
  if (defect.measured < least_seen_m || defect.measured > highest_slip_m) return std::nullopt;
  const double height_m = prop.bounds.size().y;
  const bool is_made_to_stand = feet_of(prop).size() >= 3 && defect.measured <= highest_slip_m / 2;
  if (is_made_to_stand && height_m > waist_m) return Severity::error;
  if (copies.loose > std::max(1, copies.held)) return std::nullopt;
  if (height_m > taller_than_a_player_m ||
      (copies.held > 0 && prop.triangles.size() > triangles_in_a_box))
    return Severity::error;
  return is_made_to_stand ? std::optional(Severity::warning) : std::nullopt;
}

/// A low wall or a plinth is structure, but if it is as small as furniture it can miss its floor
/// too.
std::vector<Defect> lifted_pieces(const Survey& survey, double limit_m, uint64_t& samples) {
  const auto pieces = props_of(survey, [](const Part& part) {
    if (part.role != Role::structure || part.basis != Basis::convention || !part.kind.empty() ||
        !is_furniture_sized(part.mesh.bounds()))
      return false;
    return !Shape(part.mesh).is_sheet_or_slab();
  });
  samples += pieces.size();
  return parallel_gather<Defect>(pieces.size(), [&](size_t i, std::vector<Defect>& out) {
    if (!contacts_of(survey, pieces[i], limit_m, limit_m).empty()) return;
    Defect defect = unheld(survey, {&pieces[i]}, limit_m);
    if (severity_of_guess(pieces[i], defect, {}) == Severity::error)
      out.push_back(std::move(defect));
  });
}

Outcome run(const Survey& survey, const Settings& settings) {
  const auto props = props_of(survey);

  const double limit_m = settings.number("limit");
  const double touch_m = limit_m - 1e-4;
  const auto contacts =
      parallel_gather<std::vector<Contact>>(props.size(), [&](size_t i, auto& out) {
        // The crowns of a wood all touch, which matters only to a tree that misses the ground.
        const bool may_stop_early = is_guessed_prop(*props[i].part);
        out.push_back(contacts_of(survey, props[i], touch_m, touch_m, !may_stop_early));
        if (may_stop_early && out.back().empty())
          out.back() = contacts_of(survey, props[i], touch_m, touch_m);
      });

  // Props that touch make a group, which is held if any of them touches anything but a prop.
  std::map<const Part*, size_t> indices;
  for (const Prop& prop : props) indices.emplace(prop.part, indices.size());
  Groups touching(props.size() + 1);
  const size_t level = props.size();
  for (size_t i = 0; i < props.size(); ++i) {
    for (const Contact& contact : contacts[i]) {
      const size_t other = indices.contains(contact.part) ? indices[contact.part] : level;
      if (other == level || !is_undergrowth_of(props[other], props[i])) touching.join(i, other);
    }
  }
  std::map<std::pair<size_t, std::string>, Copies> assets;
  for (size_t i = 0; i < props.size(); ++i) {
    Copies& copies = assets[asset_of(*props[i].part)];
    ++(touching.root(i) == touching.root(level) ? copies.held : copies.loose);
  }

  Outcome outcome{.samples = props.size(), .skip_reason = no_props_reason};
  outcome.defects = lifted_pieces(survey, limit_m, outcome.samples);
  for (const Group& group : touching.all()) {
    if (group.back() == level) {
      for (const size_t i : std::span(group).first(group.size() - 1)) {
        const auto defect = perched(survey, props[i], contacts[i], limit_m);
        if (defect && !(is_guessed_prop(*props[i].part) &&
                        std::exchange(assets[asset_of(*props[i].part)].has_warned, true)))
          outcome.defects.push_back(*defect);
      }
      continue;
    }
    std::vector<const Prop*> members;
    for (const size_t i : group) members.push_back(&props[i]);
    Defect defect = unheld(survey, members, limit_m);
    std::optional severity = Severity::error;
    if (std::ranges::all_of(members, [](const Prop* prop) { return is_guessed_prop(*prop->part); }))
      severity = severity_of_guess(props[indices[defect.parts[0]]], defect,
                                   assets[asset_of(*defect.parts[0])]);
    // What physics lets fall is set a little high on purpose, so as not to start in its floor.
    constexpr double settles_m = 0.25;
    const Part* lowest = defect.parts[0];
    const std::vector own(defect.parts.begin(), defect.parts.begin() + std::ssize(members));
    if (!severity ||
        (lowest->loose && drop_of(survey, props[indices[lowest]], own).gap_m < settles_m))
      continue;
    defect.severity = *severity;
    outcome.defects.push_back(std::move(defect));
  }
  return outcome;
}

}  // namespace

Check floating_check() {
  return {
      .id = "floating",
      .summary = "Every prop touches something that holds it",
      .explanation =
          "A prop is held if it touches a floor, wall or ceiling, or another prop that is held. "
          "Props that touch only each other make one finding, with the gap under them. A rigid "
          "body may start up to 0.25 m off, as it settles.\n\n"
          "A flat-bottomed prop on a slope that touches only with its uphill edge is a warning.\n\n"
          "A part that is a prop only by its shape may be a coin or a cloud, so it is judged only "
          "within 0.9 m of the ground. It is an error if it is taller than a player, has copies "
          "that stand, or is over waist high with a flat foot just off the floor. A smaller one "
          "with such a foot is a warning.",
      .sample_noun = "prop",
      .settings = {{"limit", {0.01}, {0.001, 10}, "Metres; a smaller gap counts as touching"}},
      .yields_to = {"sky", "poke-through"},
      .run = run};
}

}  // namespace snag
