#include <fmt/format.h>

#include "checks/floating_contacts.hpp"
#include "harness/core/groups.hpp"
#include "harness/parts/parts.hpp"
#include "harness/parts/shapes.hpp"

namespace snag {
namespace {

constexpr double highest_slip_m = 0.9;  // Nobody misses the ground by more.
constexpr double taller_than_a_player_m = 2.3;
constexpr double least_seen_m = 0.03;

enum Kind : size_t { in_the_air, on_its_edge };

/// `group` has its lowest first.
Copy unheld(const std::vector<const Thing*>& group, const Contact& gap, double limit_m) {
  Defect defect{.limit = limit_m};
  std::vector<std::string> names;
  for (const Thing* prop : group) {
    add_once(defect.parts, prop->part);
    defect.bounds.add(prop->bounds);
    names.push_back(prop->name);
  }
  const std::string subject = listed(names, "and", 3) + (group.size() == 1 ? " floats" : " float");
  defect.position = at_height(on_ground(group[0]->bounds.centre()), group[0]->bounds.min.y);
  defect.message = subject + " with nothing below";
  if (gap.part != nullptr) {
    defect.measured = gap.gap_m;
    defect.message = fmt::format("{} {} from {}, and nothing else holds it", subject,
                                 length_text(gap.gap_m), gap.part->name);
    add_once(defect.parts, gap.part);
  }
  return {defect, {group[0]->asset, in_the_air}, defect.measured};
}

/// A flat-bottomed prop on a slope that touches only uphill, so that its middle is in the air.
std::optional<Copy> perched(const Survey& survey, const Thing& prop,
                            const std::vector<Contact>& contacts, double limit_m) {
  const auto feet = feet_of(prop);
  if (feet.size() < 3) return std::nullopt;
  Vec3 middle{0};
  Contact widest{.gap_m = 0};
  double narrowest_m = infinity;
  std::vector<const Part*> slopes;
  for (const Vec3& foot : feet) {
    const auto support = support_under(survey, prop, foot);
    if (!support || support->normal.y > std::cos(radians(3))) return std::nullopt;
    add_once(slopes, support->face->part);
    middle += foot / static_cast<double>(feet.size());
    narrowest_m = std::min(narrowest_m, foot.y - support->position.y);
    if (foot.y - support->position.y > widest.gap_m)
      widest = {support->face->part, nullptr, foot.y - support->position.y, foot};
  }
  const auto under = support_under(survey, prop, middle);
  const auto is_on_the_slope = [&](const Contact& contact) {
    return std::ranges::count(slopes, contact.part) > 0;
  };
  if (!under || middle.y - under->position.y < limit_m || widest.part == nullptr ||
      narrowest_m > 2 * limit_m || !std::ranges::all_of(contacts, is_on_the_slope))
    return std::nullopt;
  return Copy{{.message = fmt::format(
                   "{} touches {} only uphill, and is {} off it downhill; sink or tilt it",
                   prop.name, widest.part->name, length_text(widest.gap_m)),
               .position = widest.position,
               .parts = {prop.part, widest.part},
               .measured = widest.gap_m,
               .limit = limit_m,
               .severity = Severity::warning,
               .bounds = prop.bounds},
              {prop.asset, on_its_edge}};
}

/// Grass and pebbles touch a tree, but do not hold it up.
bool is_undergrowth_of(const Thing& small, const Thing& large) {
  return small.guessed && small.make == Thing::Make::natural &&
         small.bounds.size().y < large.bounds.size().y / 3 &&
         small.bounds.min.y < large.bounds.min.y;
}

/// The crowns of a wood all touch, and a bough may brush a wall, but a tree stands on its trunk.
std::optional<Copy> uprooted(const Survey& survey, const Thing& tree, double limit_m) {
  if (feet_of(tree).size() < 3 || !is_a_tree(tree)) return std::nullopt;
  const Contact drop = drop_of(survey, {&tree});
  if (drop.gap_m < std::max(least_seen_m, limit_m) || drop.gap_m > highest_slip_m ||
      drop.thing != nullptr)
    return std::nullopt;
  const auto holds = [&](const Contact& contact) {
    return contact.thing == nullptr || !is_undergrowth_of(*contact.thing, tree);
  };
  if (std::ranges::any_of(contacts_of(survey, tree,
                                      {.reach_m = limit_m,
                                       .enough_m = limit_m,
                                       .below_y = tree.bounds.min.y + tree.bounds.size().y / 5}),
                          holds))
    return std::nullopt;
  return unheld({&tree}, drop, limit_m);
}

/// How the copies of one asset stand.
struct Copies {
  int held = 0;
  int loose = 0;
};

/// Coins, clouds and platforms float on purpose, so a prop that is one only by its shape is judged
/// by its copies. None where that makes its floating meant.
std::optional<Severity> severity_of_guess(const Thing& prop, double gap_m, const Copies& copies) {
  constexpr double waist_m = 1;
  if (gap_m < least_seen_m || gap_m > taller_than_a_player_m) return std::nullopt;
  const double height_m = prop.bounds.size().y;
  const bool has_a_foot = feet_of(prop).size() >= 3;
  const bool is_like_what_stands =
      has_a_foot && prop.make == Thing::Make::furniture && copies.held >= std::max(1, copies.loose);
  const auto doubt = [](bool is_odd) {
    return is_odd ? std::optional(Severity::warning) : std::nullopt;
  };
  if (gap_m > highest_slip_m) return doubt(is_like_what_stands);
  const bool is_made_to_stand = has_a_foot && gap_m <= highest_slip_m / 2;
  if (is_made_to_stand && height_m > waist_m) return Severity::error;
  if (copies.loose > std::max(1, copies.held)) return std::nullopt;
  if (height_m > taller_than_a_player_m ||
      (copies.held > 0 && prop.triangles.size() > triangles_in_a_box))
    return Severity::error;
  return doubt(is_made_to_stand || is_like_what_stands);
}

/// A low wall, a plinth or a post is structure, but it can miss its floor too. So can a trunk,
/// whose crown is another part.
std::vector<Copy> lifted_structure(const Survey& survey, double limit_m, uint64_t& samples) {
  constexpr double widest_post_m = 1.5;
  const auto& parts = survey.level().parts;
  const auto pieces = parallel_gather<Thing>(parts.size(), [&](size_t i, std::vector<Thing>& out) {
    const Part& part = parts[i];
    if (part.role != Role::structure || part.basis == Basis::declared || !part.kind.empty()) return;
    const Box bounds = part.mesh.bounds();
    const bool is_a_post = bounds.size().y > taller_than_a_player_m &&
                           glm::length(on_ground(bounds.size())) < widest_post_m;
    if (bounds.empty() ||
        !(is_a_post || (part.basis == Basis::convention && is_furniture_sized(bounds))) ||
        Shape(part.mesh).is_sheet_or_slab())
      return;
    Thing piece = thing_of(part);
    piece.asset = survey.things().asset_of(part);
    if (!piece.triangles.empty()) out.push_back(std::move(piece));
  });
  samples += pieces.size();
  return parallel_gather<Copy>(pieces.size(), [&](size_t i, std::vector<Copy>& out) {
    const Thing& piece = pieces[i];
    const Contact drop = drop_of(survey, {&piece});
    if (drop.gap_m < limit_m || drop.gap_m > highest_slip_m + 0.5) return;
    const auto holds = [&](const Contact& contact) {
      const Mesh& other = contact.part->mesh;
      return other.bounds().min.y < piece.bounds.min.y + 1 || !Shape(other).is_natural();
    };
    if (std::ranges::any_of(contacts_of(survey, piece, {.reach_m = limit_m, .enough_m = limit_m}),
                            holds))
      return;
    const bool has_a_crown = piece.bounds.size().y > taller_than_a_player_m;
    const Contact gap = has_a_crown ? drop : gap_of(survey, {&piece});
    if (severity_of_guess(piece, gap.gap_m, {}) == Severity::error && !is_buried(survey, piece))
      out.push_back(unheld({&piece}, gap, limit_m));
  });
}

std::optional<Copy> afloat(const Survey& survey, std::vector<const Thing*> group,
                           const std::map<size_t, Copies>& assets, const std::vector<bool>& is_held,
                           double limit_m) {
  std::ranges::stable_sort(group, {}, [](const Thing* prop) { return prop->bounds.min.y; });
  const Thing& lowest = *group[0];
  const Contact gap = gap_of(survey, group);
  Copy fault = unheld(group, gap, limit_m);
  std::optional severity = Severity::error;
  if (std::ranges::all_of(group, &Thing::guessed)) {
    // Things that hang in the air together were not meant to stand on each other.
    if (gap.thing != nullptr && !is_held[survey.things().index_of(*gap.thing)]) return std::nullopt;
    severity = severity_of_guess(lowest, fault.defect.measured, assets.at(lowest.asset));
  }
  // What physics lets fall is set a little high on purpose, so as not to start in its floor.
  constexpr double settles_m = 0.25;
  if (!severity || (lowest.part->loose && drop_of(survey, group).gap_m < settles_m) ||
      is_buried(survey, lowest))
    return std::nullopt;
  fault.defect.severity = *severity;
  return fault;
}

Outcome run(const Survey& survey, const Settings& settings) {
  const Things& things = survey.things();
  const std::vector<Thing>& props = things.all();

  const double limit_m = settings.number("limit");
  const double touch_m = limit_m - 1e-4;
  const auto contacts = parallel_gather<std::vector<Contact>>(props.size(), [&](size_t i,
                                                                                auto& out) {
    // The crowns of a wood all touch, which matters only to a tree that misses the ground.
    const bool may_stop_early = props[i].guessed;
    out.push_back(contacts_of(
        survey, props[i], {.reach_m = touch_m, .enough_m = touch_m, .props_too = !may_stop_early}));
    if (may_stop_early && out.back().empty())
      out.back() = contacts_of(survey, props[i], {.reach_m = touch_m, .enough_m = touch_m});
  });

  // Props that touch make a group, which is held if any of them touches anything but a prop.
  Groups touching(props.size() + 1);
  const size_t level = props.size();
  for (size_t i = 0; i < props.size(); ++i) {
    for (const Contact& contact : contacts[i]) {
      if (contact.thing == nullptr)
        touching.join(i, level);
      else if (!is_undergrowth_of(*contact.thing, props[i]))
        touching.join(i, things.index_of(*contact.thing));
    }
  }
  std::map<size_t, Copies> assets;
  std::vector<bool> is_held(props.size());
  for (size_t i = 0; i < props.size(); ++i) {
    Copies& copies = assets[props[i].asset];
    is_held[i] = touching.root(i) == touching.root(level);
    ++(is_held[i] ? copies.held : copies.loose);
  }

  Outcome outcome{.samples = props.size(), .skip_reason = no_props_reason};
  std::vector<Copy> faults = lifted_structure(survey, limit_m, outcome.samples);
  for (const Group& group : touching.all()) {
    if (group.back() == level) {
      const auto found =
          parallel_gather<Copy>(group.size() - 1, [&](size_t i, std::vector<Copy>& out) {
            auto fault = uprooted(survey, props[group[i]], limit_m);
            if (!fault) fault = perched(survey, props[group[i]], contacts[group[i]], limit_m);
            if (fault) out.push_back(std::move(*fault));
          });
      faults.insert(faults.end(), found.begin(), found.end());
      continue;
    }
    std::vector<const Thing*> members;
    for (const size_t i : group) members.push_back(&props[i]);
    if (auto fault = afloat(survey, members, assets, is_held, limit_m))
      faults.push_back(std::move(*fault));
  }
  outcome.defects = gathered(faults, in_the_placing);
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
          "A tree must stand on its trunk, whatever its crown touches. "
          "A flat-bottomed prop on a slope that touches only with its uphill edge is a warning.\n\n"
          "A part that is a prop only by its shape may be a coin or a cloud, so it is judged only "
          "within 0.9 m of the ground. It is an error if it is taller than a player, has copies "
          "that stand, or is over waist high with a flat foot just off the floor. A smaller one "
          "with such a foot is a warning, as is furniture up to 2.3 m high whose copies stand. The "
          "same goes for separate pieces of a merged mesh.",
      .sample_noun = "prop",
      .settings = {{"limit", {0.01}, {0.001, 10}, "Metres; a smaller gap counts as touching"}},
      .yields_to = {"sky", "poke-through", "stray", "hollow"},
      .run = run};
}

}  // namespace snag
