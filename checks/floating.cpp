#include <fmt/format.h>

#include "checks/props.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

struct Contact {
  const Part* part = nullptr;
  double gap_m = infinity;
  Vec3 position{0};  ///< On the prop.
};

/// The nearest approach to `prop` of each other drawn part that comes within `reach_m`.
std::vector<Contact> contacts_of(const Survey& survey, const Prop& prop, double reach_m,
                                 double enough_m) {
  std::vector<const Face*> near;
  survey.drawn().for_each_in(prop.bounds.grown(reach_m), [&](const Face& face) {
    if (face.part != prop.part) near.push_back(&face);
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

/// The gap under a group of props or, where that is a long way, to whatever is nearest.
Contact gap_of(const Survey& survey, const std::vector<const Prop*>& group,
               const std::vector<const Part*>& parts) {
  constexpr double near_m = 0.5;
  const auto is_other = [&](const Part* part) {
    return std::ranges::find(parts, part) == parts.end();
  };
  Contact drop{.position = group[0]->bounds.centre()};
  for (const Vec3& foot : feet_of(*group[0])) {
    const auto under = survey.drawn().first_shown(
        {foot, -up}, [&](const Face& face) { return is_other(face.part); });
    if (under && under->distance_m < drop.gap_m)
      drop = {under->face->part, under->distance_m, foot};
  }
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

/// Not a slab, such as an open stair's tread, nor a sheet, such as a decal.
bool may_be_a_prop(const Part& part) {
  if (!may_be_furniture(part)) return false;
  const Vec3 size = part.mesh.bounds().size();
  return size.y > 0.4 * std::max(size.x, size.z) && std::min(size.x, size.z) > 0.02;
}

/// A warning for such a part if it is perched, or touches nothing and is just off the floor.
std::optional<Defect> doubt(const Survey& survey, const Prop& part, double limit_m) {
  constexpr double near_miss_m = 0.5;
  const bool is_off = std::ranges::any_of(feet_of(part), [&](const Vec3& foot) {
    const auto support = support_under(survey, part, foot);
    return support && foot.y - support->position.y > limit_m &&
           foot.y - support->position.y < near_miss_m;
  });
  if (!is_off) return std::nullopt;
  const auto contacts = contacts_of(survey, part, limit_m - 1e-4, limit_m - 1e-4);
  if (!contacts.empty()) return perched(survey, part, contacts, limit_m);
  Defect defect = unheld(survey, {&part}, limit_m);
  defect.severity = Severity::warning;
  return defect;
}

Outcome run(const Survey& survey, const Settings& settings) {
  const auto props = props_of(survey);
  const auto others = props_of(survey, may_be_a_prop);
  const double limit_m = settings.number("limit");
  const auto doubts = parallel_gather<Defect>(others.size(), [&](size_t i, auto& out) {
    if (const auto defect = doubt(survey, others[i], limit_m)) out.push_back(*defect);
  });
  if (props.empty() && doubts.empty()) return skipped(no_props_reason);
  const double touch_m = limit_m - 1e-4;
  const auto contacts = parallel_gather<std::vector<Contact>>(
      props.size(),
      [&](size_t i, auto& out) { out.push_back(contacts_of(survey, props[i], touch_m, touch_m)); });

  // Props that touch make a group, which is held if any of them touches anything but a prop.
  std::map<const Part*, size_t> indices;
  for (const Prop& prop : props) indices.emplace(prop.part, indices.size());
  Groups touching(props.size() + 1);
  const size_t level = props.size();
  for (size_t i = 0; i < props.size(); ++i) {
    for (const Contact& contact : contacts[i])
      touching.join(i, indices.contains(contact.part) ? indices[contact.part] : level);
  }
  Outcome outcome{.samples = props.size() + others.size()};
  for (const Group& group : touching.all()) {
    std::vector<const Prop*> members;
    for (const size_t i : group) {
      if (i == level) continue;
      members.push_back(&props[i]);
      if (group.back() != level) continue;
      if (const auto defect = perched(survey, props[i], contacts[i], limit_m))
        outcome.defects.push_back(*defect);
    }
    if (group.back() != level) outcome.defects.push_back(unheld(survey, members, limit_m));
  }
  outcome.defects.insert(outcome.defects.end(), doubts.begin(), doubts.end());
  return outcome;
}

}  // namespace

Check floating_check() {
  return {
      .id = "floating",
      .summary = "Every prop touches something that holds it",
      .explanation =
          "A prop is held if it touches a floor, wall or ceiling, or another prop that is held. "
          "Props that touch only each other make one finding, with the gap under them.\n\n"
          "A flat-bottomed prop on a slope that touches only with its uphill edge is a warning. "
          "So is a part of the size of furniture, with no role, that hangs just off the floor.",
      .sample_noun = "prop",
      .settings = {{"limit", {0.01}, {0.001, 10}, "Metres; a smaller gap counts as touching"}},
      .yields_to = {"sky", "poke-through"},
      .run = run};
}

}  // namespace snag
