#include "harness/reference/changes.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

/// What happened to one part. Neighbours to which the same happened make one change.
struct Event {
  Vec3 position;
  std::string part;
  std::string singular;
  std::string plural;
  bool drawn;
  double metres = 0;
  bool harmless = false;
  std::string new_name;
};

std::string distance_text(double metres) {
  return metres < 0.00995 ? fmt::format("{:.2g} mm", metres * 1e3)
         : metres < 0.995 ? fmt::format("{:.3g} cm", metres * 1e2)
                          : fmt::format("{:.2f} m", metres);
}

/// Whether a new role may be only snag's new opinion of the same part. A record of format 1 does
/// not say what its roles rest on, and was made with fewer conventions.
bool is_reread(const Record::PartLine& old, const Record::PartLine& now) {
  return old.role != now.role &&
         (old.basis.empty() ? now.basis != "declared"
                            : old.basis == "guessed" && now.basis == "guessed");
}

std::optional<Event> event_of(const std::string& name, const Record::PartLine& old,
                              const Record::PartLine& now, double scale, double least_m) {
  const auto event = [&](const std::string& verb, double metres = 0) {
    return Event{now.centre, name, verb, verb, !now.materials.empty(), metres};
  };
  const Vec3 move_m = (now.centre - old.centre) * scale;
  if (const double grown_m = glm::length(now.size - old.size) * scale; grown_m >= least_m)
    return event(fmt::format("turned or changed size, by {}", distance_text(grown_m)), grown_m);
  if (glm::length(move_m) >= least_m)
    return event(fmt::format("moved {} along {}", distance_text(glm::length(move_m)),
                             direction_text({}, move_m)),
                 glm::length(move_m));
  const bool reread = is_reread(old, now);
  if (now.role != old.role && !reread)
    return event(fmt::format("changed role from {} to {}", old.role, now.role));
  // A part that is not drawn has no materials on record.
  if (now.materials != old.materials &&
      !(reread && (old.materials.empty() || now.materials.empty())))
    return event(fmt::format("changed material from {} to {}", old.materials, now.materials));
  if (now.geometry != old.geometry) return event("changed shape, winding or texture mapping");
  return std::nullopt;
}

std::vector<Event> part_events(const Record& before, const Record& after, double least_m) {
  std::vector<Event> events;
  std::multimap<std::string, std::string> added;
  for (const auto& [name, part] : after.parts) {
    if (!before.parts.contains(name)) added.emplace(part.geometry, name);
  }
  for (const auto& [name, old] : before.parts) {
    if (const auto now = after.parts.find(name); now != after.parts.end()) {
      if (const auto event = event_of(name, old, now->second, after.metres_per_unit, least_m))
        events.push_back(*event);
      continue;
    }
    auto [heir, end] = added.equal_range(old.geometry);
    while (heir != end &&
           event_of(name, old, after.parts.at(heir->second), after.metres_per_unit, least_m))
      ++heir;
    if (heir == end) {
      events.push_back({old.centre, name, "is gone", "are gone", !old.materials.empty()});
      continue;
    }
    events.push_back({old.centre, name, "was renamed " + heir->second, "were renamed",
                      !old.materials.empty(), 0, true, heir->second});
    added.erase(heir);
  }
  for (const auto& [geometry, name] : added)
    events.push_back({after.parts.at(name).centre, name, "is new", "are new",
                      !after.parts.at(name).materials.empty()});
  return events;
}

void add_part_changes(const Record& before, const Record& after, double least_m,
                      std::vector<Change>& changes) {
  const auto alike = [](const Event& a, const Event& b) { return a.plural == b.plural; };
  for (auto events : cluster_items<Event>(part_events(before, after, least_m),
                                          4.5 / after.metres_per_unit, alike)) {
    std::ranges::stable_sort(events, std::greater{}, &Event::drawn);
    const Event& first = events[0];
    Change change{.position = middle_of(events).position,
                  .measured = static_cast<double>(events.size()),
                  .harmless = first.harmless};
    for (const Event& event : events) {
      change.parts.push_back(event.part);
      change.lines.push_back(event.part);
      if (!event.new_name.empty()) change.lines.push_back(event.new_name);
    }
    change.message =
        listed(change.parts, "and", 3) + " " + (events.size() == 1 ? first.singular : first.plural);
    if (first.metres > 0) std::tie(change.measured, change.unit) = std::pair(first.metres, "m");
    changes.push_back(change);
  }
}

void add_look_changes(const Record& before, const Record& after, std::vector<Change>& changes) {
  for (const auto& [name, now] : after.looks) {
    const auto old = before.looks.find(name);
    if (old == before.looks.end() || old->second == now) continue;
    Record::Look all = now;
    all.insert(old->second.begin(), old->second.end());
    std::vector<std::string> aspects;
    std::string from_to;
    for (const auto& [aspect, value] : all) {
      const bool in_both = now.contains(aspect) && old->second.contains(aspect);
      if (in_both && old->second.at(aspect) == value) continue;
      if (aspect == lights_aspect && !after.lights.empty() && before.lights == after.lights)
        continue;
      aspects.push_back(aspect);
      from_to = in_both && value.size() < 6
                    ? fmt::format(" from {} to {}", old->second.at(aspect), value)
                    : "";
    }
    if (aspects.empty()) continue;
    Change change{fmt::format("the {}'s {} changed{}", name, listed(aspects),
                              aspects.size() == 1 ? from_to : "")};
    change.look = name;
    for (const auto& [part, line] : after.parts) {
      if ((", " + line.materials + ", ").find(", " + name + ", ") == std::string::npos) continue;
      if (change.parts.empty()) change.position = line.centre;
      change.parts.push_back(part);
    }
    change.measured = static_cast<double>(change.parts.size());
    changes.push_back(change);
  }
}

bool same_view(const Camera& a, const Camera& b) {
  return glm::distance(a.position, b.position) + glm::distance(a.forward, b.forward) +
                 glm::distance(a.top, b.top) + std::abs(a.fov_y - b.fov_y) <
             1e-5 &&
         a.width_px == b.width_px && a.height_px == b.height_px;
}

Change picture_change(const Snapshot& after, const Exposure& exposure,
                      const std::vector<uint32_t>& changed, size_t index_of_shot,
                      const std::string& shot) {
  std::map<uint16_t, size_t> counts;
  for (const uint32_t index : changed)
    ++counts[exposure.buffers.pixels[index].r * 256 + exposure.buffers.pixels[index].g];
  Change change{
      .measured = static_cast<double>(changed.size()), .unit = "pixels", .shot = index_of_shot};
  for (const auto& [name, part] : after.record.parts) {
    if (!part.materials.empty() && counts.contains(part_code(name))) change.parts.push_back(name);
  }
  std::ranges::stable_sort(change.parts, std::greater{},
                           [&](const std::string& name) { return counts[part_code(name)]; });
  if (!change.parts.empty()) change.position = after.record.parts.at(change.parts[0]).centre;
  change.message = fmt::format("{} differs in {}{}{}", shot, counted(changed.size(), "pixel"),
                               change.parts.empty() ? "" : ", on ", listed(change.parts, "and", 3));
  return change;
}

}  // namespace

std::string renderer_change(const Record& before, const Record& after) {
  // llvmpipe's vector width goes with the processor, and no picture may change with that.
  static const std::regex width(R"(, \d+ bits)");
  if (before.studio != after.studio) return "another version of snag drew the reference";
  if (std::regex_replace(before.renderer, width, "") ==
      std::regex_replace(after.renderer, width, ""))
    return "";
  return fmt::format("from {} to {}", before.renderer, after.renderer);
}

Comparison compare_snapshots(const Snapshot& before, const Snapshot& after,
                             const Settings& settings) {
  return compare_snapshots(
      before, after, settings.number("least_move"),
      {settings.whole("shades"), settings.whole("broad_shades"), settings.whole("least_pixels")});
}

Comparison compare_snapshots(const Snapshot& before, const Snapshot& after, double least_m,
                             const Tolerance& tolerance) {
  Comparison comparison;
  auto& changes = comparison.changes;
  add_part_changes(before.record, after.record, least_m, changes);
  add_look_changes(before.record, after.record, changes);
  const bool explained = !std::ranges::all_of(changes, &Change::harmless);
  if (after.exposures.empty()) return comparison;

  const size_t old_shots = before.record.shots.size();
  if (old_shots != after.record.shots.size())
    changes.push_back(
        {.message = fmt::format("the reference has {}, and the scene now has {}",
                                counted(old_shots, "shot"), after.record.shots.size()),
         .unit = "shots"});
  const std::string redrawn = renderer_change(before.record, after.record);
  size_t shots_redrawn = 0;
  for (size_t i = 0; i < std::min(before.exposures.size(), after.exposures.size()); ++i) {
    const auto& old = before.exposures[i];
    const auto& now = after.exposures[i];
    if (!old || !now) continue;
    const Camera& camera = after.record.shots[i].camera;
    const std::string shot = fmt::format("shot {} ({})", i + 1, camera.caption);
    const bool same_size =
        old->picture.width == now->picture.width && old->picture.height == now->picture.height;
    const auto changed =
        same_size ? changed_pixels(*old, *now, tolerance) : std::vector<uint32_t>();
    if (!same_size || !same_view(before.record.shots[i].camera, camera))
      changes.push_back({.message = "the camera of " + shot + " changed",
                         .position = camera.position,
                         .unit = "shots",
                         .shot = i,
                         .moves_camera = true});
    else if (changed.empty())
      continue;
    else if (!explained && !redrawn.empty())
      ++shots_redrawn;
    else if (!explained)
      changes.push_back(picture_change(after, *now, changed, i, shot));
    comparison.figures.push_back(
        {fmt::format("{}: {} changed", shot, counted(changed.size(), "pixel")),
         [was = old->picture, is = now->picture, changed] {
           return std::vector{heat_map(is, changed), was, is};
         },
         static_cast<int>(i) + 1});
  }
  if (shots_redrawn > 0)
    changes.push_back({.message = fmt::format("the renderer changed ({}), and so did {}; look the "
                                              "pictures over, then run 'snag approve'",
                                              redrawn, counted(shots_redrawn, "shot")),
                       .position = after.record.shots[0].camera.position,
                       .measured = static_cast<double>(shots_redrawn),
                       .unit = "shots",
                       .harmless = true});
  return comparison;
}

}  // namespace snag
