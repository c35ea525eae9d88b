#include <fmt/format.h>

#include "checks/movement.hpp"
#include "harness/core/groups.hpp"
#include "harness/core/text.hpp"
#include "harness/parts/parts.hpp"
#include "harness/walk/blocked.hpp"
#include "harness/walk/route.hpp"

namespace snag {
namespace {

/// A plinth or a block, which a player can walk most of the way round.
bool stands_free(const Survey& survey, uint32_t id, const std::vector<bool>& reached) {
  constexpr int headings = 16;
  constexpr double largest_m2 = 20;
  const Walkable& walkable = survey.walkable();
  if (walkable.regions[id].area_m2 > largest_m2) return false;
  const Stand& middle = middle_of(walkable.regions[id].samples);
  int open = 0;
  for (int h = 0; h < headings; ++h) {
    Ray way{middle.eye(1), at_height(heading(2 * pi * h / headings), 0), 5};
    if (const auto wall = survey.drawn().first_hit(way, is_structure))
      way.length = wall->distance_m;
    bool found = false;
    for (int i = 0; i * 0.1 < way.length && !found; ++i)
      walkable.for_each_over(on_ground(way.at(i * 0.1)), [&](uint32_t tread, size_t cell) {
        found = found || (reached[walkable.region_of[tread]] &&
                          walkable.stand(tread, cell).position.y < middle.position.y - 0.3);
      });
    open += found ? 1 : 0;
  }
  return 2 * open > headings;
}

/// The top of a block that is a prop only by its size, and may as well be a platform.
bool is_a_block(const Survey& survey, uint32_t id) {
  if (!survey.sites()[id].on_a_prop) return false;
  const Part& part = *part_at(survey, survey.walkable().regions[id].samples[0].position);
  return is_guessed_prop(part) && part.mesh.size() <= triangles_in_a_box;
}

/// Whether pickups have been laid all over the level. They then say where
/// players are meant to go, and floor that has none is likelier to be scenery.
bool is_populated(const Survey& survey) {
  constexpr int fewest_goals = 6;
  return std::ranges::count(survey.level().features, Feature::Kind::goal, &Feature::kind) >=
         fewest_goals;
}

/// Whether a blocked move shows that the floor beyond it was meant to be played on. Any way into a
/// room does. Elsewhere it takes a ramp, a stair, or a platform level with another.
bool was_meant(const Survey& survey, const Blocked& blocked, bool is_a_room) {
  using enum Blocked::Cause;
  if (is_populated(survey))
    return is_a_room && (blocked.cause == furniture || blocked.cause == lintel);
  if (blocked.cause != gap) return is_a_room || blocked.cause == ramp || blocked.cause == headroom;
  const Player& player = survey.level().player;
  return survey.sites()[blocked.from_region].is_floor() &&
         (is_a_room || (player.jumps() && std::abs(blocked.to.y - blocked.from.y) < player.step_m));
}

Defect cut_off(const Survey& survey, const Blocked& blocked, uint32_t region, bool is_a_room) {
  using enum Blocked::Cause;
  const double area_m2 = survey.walkable().regions[region].area_m2;
  Defect defect{
      .message = fmt::format("{:.0f} m² of floor cannot be reached: {}", area_m2, blocked.text()),
      .position = blocked.position,
      .parts = {blocked.part},
      .measured = blocked.measured,
      .limit = std::round(blocked.limit * 1e3) / 1e3,
      .unit = blocked.cause == ramp ? "degrees" : "m",
      .bounds = box_around(blocked.position, 0.5),
      .eye = blocked.from + up * 1.6,
      .details = {{"area", area_m2}},
      .route = route_to(survey, blocked.from_region, blocked.from)};
  // With nothing to put right that is known to be furniture, it is no different from a room that is
  // walled off.
  const bool may_be_a_wall =
      blocked.measured == 0 && survey.has_rooms_for_show() &&
      (blocked.part->role == Role::structure || is_guessed_prop(*blocked.part));
  // Unless its author has said where the player starts, and it is all indoors, a level may have
  // lost a lift or a ladder, or have a player who jumps further.
  const bool is_a_jump = blocked.cause == step || blocked.cause == gap;
  const bool has_a_start = survey.start().origin == Start::Origin::given;
  const bool may_have_a_way =
      survey.level().player.is_assumed &&
      (is_a_jump ? !has_a_start || !survey.is_sealed() : !has_a_start && !survey.is_sealed());
  if (!is_a_room || may_be_a_wall || may_have_a_way || is_populated(survey) ||
      is_player_in_doubt(survey))
    defect.severity = Severity::warning;
  return defect;
}

/// A flight whose steps are all too high is one fault, and so are copies of it.
void add_blockage(Defect blockage, std::vector<Defect>& defects) {
  constexpr double same_m = 0.02;
  const auto like = std::ranges::find_if(defects, [&](const Defect& other) {
    return blockage.measured > 0 && other.limit == blockage.limit && !other.parts.empty() &&
           std::abs(other.measured - blockage.measured) < same_m &&
           other.parts[0]->mesh.size() == blockage.parts[0]->mesh.size() &&
           (other.parts[0] == blockage.parts[0] ||
            other.parts[0]->mesh.size() > triangles_in_a_box);
  });
  if (like == defects.end()) return defects.push_back(std::move(blockage));
  const double places = ++like->details.try_emplace("places", 1).first->second;
  like->message = fmt::format("{}; it is the same in {}",
                              like->message.substr(0, like->message.find("; it is the same in")),
                              counted(static_cast<uint64_t>(places) - 1, "other place"));
  add_once(like->parts, blockage.parts[0]);
}

/// One warning for all the floor of a plan that is too high for any step.
Defect out_of_step(const Survey& survey, const std::vector<uint32_t>& ids) {
  const auto& regions = survey.walkable().regions;
  const Walkable::Region& largest =
      regions[std::ranges::max(ids, {}, [&](uint32_t id) { return regions[id].area_m2; })];
  Defect defect{.position = middle_of(largest.samples).position,
                .unit = "m²",
                .severity = Severity::warning,
                .bounds = bounds_of(largest.samples)};
  for (const uint32_t id : ids) defect.measured += regions[id].area_m2;
  defect.message = fmt::format(
      "{:.0f} m² of floor, in {}, cannot be walked to; it is scenery unless players jump or climb",
      defect.measured, counted(ids.size(), "place"));
  if (const auto floor = survey.drawn().nearest(defect.position, 0.5))
    defect.parts = {floor->face->part};
  return defect;
}

/// A space that is left between rooms which are each one mesh: whatever is under it, over it or
/// beside it lies wholly outside it, and holds floor of its own.
bool is_a_hollow(const Survey& survey, const Walkable::Region& room) {
  const Vec3 eye = middle_of(room.samples).eye(1);
  return std::ranges::all_of(
      std::array{up, -up, Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)},
      [&](const Vec3& way) {
        const auto hit = survey.drawn().first_hit({eye, way}, is_structure);
        if (!hit) return false;
        const Box box = hit->face->part->mesh.bounds();
        return !box.contains(eye) &&
               std::ranges::any_of(survey.reached_ground().spots,
                                   [&](const Stand& spot) { return box.contains(spot.eye(1)); });
      });
}

Defect sealed_off(const Survey& survey, const Walkable::Region& room) {
  const Vec3 middle = middle_of(room.samples).position;
  Defect defect{.message = fmt::format(
                    "a room of {:.0f} m² cannot be reached: no opening leads to it", room.area_m2),
                .position = middle,
                .measured = room.area_m2,
                .unit = "m²",
                .severity = survey.has_rooms_for_show() ? Severity::warning : Severity::error,
                .bounds = bounds_of(room.samples),
                .eye = room.samples.front().eye(1.6),
                .details = {{"area", room.area_m2}}};
  if (const auto floor = survey.drawn().nearest(middle, 0.5)) defect.parts = {floor->face->part};
  return defect;
}

/// Takes each obstacle as mended once it is reported, so that what lies behind it is judged too.
class Opener {
 public:
  Opener(const Survey& survey, double least_m2)
      : survey_(survey),
        regions_(survey.walkable().regions),
        reached_(survey.territory().reached),
        is_a_room_(regions_.size()) {
    const std::vector<bool> anywhere = survey.moves().flood(survey.start_regions());
    for (uint32_t id = 0; id < regions_.size(); ++id) {
      const Site& site = survey.sites()[id];
      if (anywhere[id] || regions_[id].area_m2 < least_m2 || regions_[id].deadly ||
          (!site.is_floor() && !is_a_block(survey, id)))
        continue;
      is_a_room_[id] =
          site.is_floor() && site.place == Place::room && !stands_free(survey, id, reached_);
      left_.push_back(id);
    }
    std::ranges::stable_sort(left_, std::greater{},
                             [&](uint32_t id) { return regions_[id].area_m2; });
  }

  /// False once no blocked move leads anywhere new.
  bool open_the_nearest(std::vector<Defect>& defects) {
    std::erase_if(left_, [&](uint32_t id) { return reached_[id]; });
    using Opening = std::pair<uint32_t, Blocked>;
    auto openings =
        parallel_gather<Opening>(left_.size(), [&](size_t i, std::vector<Opening>& out) {
          const uint32_t id = left_[i];
          const auto wanted = [&](const Blocked& blocked) {
            return was_meant(survey_, blocked, is_a_room_[id]);
          };
          if (const auto blocked = find_blocked(survey_, id, reached_, wanted))
            out.emplace_back(id, *blocked);
        });
    std::ranges::stable_sort(
        openings, {}, [](const Opening& one) { return std::round(one.second.length_m() * 1e3); });
    for (const auto& [id, blocked] : openings) {
      // A long way round may only lead through a room that a shorter way has just opened.
      if (reached_[id] || blocked.length_m() > openings[0].second.length_m() + 1) continue;
      if (blocked.part->role != Role::blocker || blocked.cause == Blocked::Cause::ramp)
        add_blockage(cut_off(survey_, blocked, id, is_a_room_[id]), defects);
      open(id);
    }
    return !openings.empty();
  }

  void report_the_rest(std::vector<Defect>& defects) {
    if (is_populated(survey_)) return;
    std::vector<uint32_t> aloft;
    for (const uint32_t id : left_) {
      if (reached_[id] || !is_a_room_[id] || survey_.sites()[id].shut == Shut::no) continue;
      if (!survey_.adjoins_play(id) && !is_a_hollow(survey_, regions_[id]))
        defects.push_back(sealed_off(survey_, regions_[id]));
      else if (survey_.level().ground)
        aloft.push_back(id);
      open(id);
    }
    if (!aloft.empty()) defects.push_back(out_of_step(survey_, aloft));
  }

 private:
  void open(uint32_t id) {
    const std::vector<bool> beyond =
        find_beyond(survey_.level(), survey_.walkable(), survey_.moves(), id, reached_);
    for (size_t other = 0; other < beyond.size(); ++other)
      reached_[other] = reached_[other] || beyond[other];
  }

  const Survey& survey_;
  const std::vector<Walkable::Region>& regions_;
  std::vector<bool> reached_;
  std::vector<bool> is_a_room_;
  std::vector<uint32_t> left_;
};

/// Floor that may be scenery makes one warning for each kind of cause, at the largest.
void merge_warnings(std::vector<Defect>& defects) {
  merge_like(defects, "floor", [](const Defect& a, const Defect& b) {
    return a.severity == Severity::warning && b.severity == Severity::warning && a.unit == b.unit &&
           a.details.contains("area") && b.details.contains("area") &&
           (a.measured == 0) == (b.measured == 0) && std::abs(a.limit - b.limit) <= 0.3 * a.limit;
  });
}

Outcome run(const Survey& survey, const Settings& settings) {
  require_ground(survey);
  Outcome outcome{.samples = survey.walkable().regions.size()};
  if (const auto& start = survey.level().start) {
    if (const auto defect = bad_spawn(survey, *start, "the start"))
      outcome.defects.push_back(*defect);
  }
  Opener opener(survey, settings.number("least_area"));
  while (opener.open_the_nearest(outcome.defects)) {
  }
  opener.report_the_rest(outcome.defects);
  merge_warnings(outcome.defects);
  for (Defect& defect : outcome.defects) {
    if (defect.route.empty()) defect.route = route_towards(survey, defect.position);
  }
  return outcome;
}

}  // namespace

Check reach_check() {
  return {.id = "reach",
          .summary = "A player can get from the start to every room",
          .explanation =
              "The player, who is set under `[player]`, makes every [move](movement.md) from the "
              "start. Each roofed room that is left over is a finding that names what blocks the "
              "way: furniture, a low lintel, a narrow gap, a high step, a steep ramp or a long "
              "leap. A room with no opening is one too, and only a warning outdoors or in a level "
              "that names no start.\n\n"
              "Other floor is scenery, and passes, unless a ramp, a stair or a leap very nearly "
              "leads to it; that is a warning. A room behind a `blocker` passes.",
          .sample_noun = "region",
          .settings = {{"least_area",
                        {2.5},
                        {0.1, 1e6},
                        "Square metres of standing room that make a room"}},
          .yields_to = {"sky", "collision", "marker"},
          .run = run};
}

}  // namespace snag
