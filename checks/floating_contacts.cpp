#include "checks/floating_contacts.hpp"

namespace snag {

std::vector<Contact> contacts_of(const Survey& survey, const Thing& prop,
                                 const ContactSearch& search) {
  const FaceFilter is_other = faces_beside(survey, prop);
  Box box = prop.bounds.grown(search.reach_m);
  box.max.y = std::min(box.max.y, search.below_y);
  std::vector<std::pair<const Thing*, const Face*>> near;
  survey.drawn().for_each_in(box, [&](const Face& face) {
    const Thing* thing = survey.things().of(face);
    if (is_other(face) && (search.props_too || thing == nullptr)) near.emplace_back(thing, &face);
  });
  std::ranges::sort(near);
  std::vector<Contact> contacts;
  for (const auto& [thing, face] : near) {
    if (contacts.empty() || contacts.back().part != face->part || contacts.back().thing != thing)
      contacts.push_back({face->part, thing, search.reach_m});
    Contact& contact = contacts.back();
    const Triangle other = face->triangle();
    const Box other_bounds = other.bounds();
    for (const Triangle& own : prop.triangles) {
      if (contact.gap_m < search.enough_m) break;
      if (!own.bounds().grown(contact.gap_m).overlaps(other_bounds)) continue;
      const auto [on_prop, on_other] = closest_between(own, other);
      if (const double gap_m = glm::distance(on_prop, on_other);
          gap_m < contact.gap_m && on_prop.y < search.below_y)
        contact = {face->part, thing, gap_m, on_prop};
    }
  }
  std::erase_if(contacts, [&](const Contact& contact) { return contact.gap_m >= search.reach_m; });
  return contacts;
}

Contact drop_of(const Survey& survey, const std::vector<const Thing*>& group) {
  const FaceFilter is_other = faces_beside(survey, *group[0]);
  const Things& things = survey.things();
  Contact drop{.position = group[0]->bounds.centre()};
  for (const Vec3& foot : feet_of(*group[0])) {
    const auto under = survey.drawn().first_shown({foot + up * 1e-3, -up}, [&](const Face& face) {
      return is_other(face) && std::ranges::count(group, things.of(face)) == 0;
    });
    if (under && foot.y - under->position.y < drop.gap_m)
      drop = {under->face->part, things.of(*under->face), foot.y - under->position.y, foot};
  }
  return drop;
}

Contact gap_of(const Survey& survey, const std::vector<const Thing*>& group) {
  constexpr double near_m = 0.5;
  const Contact drop = drop_of(survey, group);
  Contact best = drop;
  for (const Thing* prop : group) {
    for (const Contact& contact :
         contacts_of(survey, *prop, {.reach_m = std::min(near_m, best.gap_m)})) {
      const bool counts =
          drop.gap_m > near_m || (contact.part == drop.part && contact.thing == drop.thing);
      if (counts && std::ranges::count(group, contact.thing) == 0 && contact.gap_m < best.gap_m)
        best = contact;
    }
  }
  return best;
}

}  // namespace snag
