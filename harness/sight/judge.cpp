#include "harness/sight/judge.hpp"

#include <set>

#include "harness/sight/witness.hpp"

namespace snag {
namespace {

/// More open roof than this is a courtyard.
constexpr double largest_lost_tile_m2 = 30;
/// The widest panel or slab that a kit has. A wider gap is the shape of the level.
constexpr double widest_module_m = 10.5;
/// A wider gap between blocks out of doors is a joint that was meant to be seen.
constexpr double widest_outdoor_crack_m = 0.11;
/// Nobody models a vent or an arrow slit that is narrower.
constexpr double finger_m = 0.02;
/// Past this, what is overhead is no longer the eaves.
constexpr double eaves_m = 1;
constexpr double least_seen_into_m = 0.005;
/// A wall leans by under fifteen degrees, and a cliff mostly by more.
constexpr double wall_sine = 0.26;

/// The see-through face that fills an opening, if one does.
std::optional<Hit> pane_in(const Survey& survey, const Vec3& point, const Vec3& way) {
  constexpr double deepest_m = 0.5;
  const Ray ray{point - way * 0.02, way, deepest_m};
  const auto drawn = survey.drawn().first_hit(ray);
  if (!drawn || drawn->face->material->alpha == Alpha::opaque) return std::nullopt;
  return survey.sight().first_hit({ray.origin, way, drawn->distance_m + 1e-3}) ? std::nullopt
                                                                               : drawn;
}

/// One side of one opening, as an eye before it would have it.
class Case {
 public:
  Case(const Survey& survey, const Seams& seams, const Opening& opening, const Vec3& normal)
      : survey_(survey),
        seams_(seams),
        opening_(opening),
        hole_(opening.hole),
        normal_(normal),
        beyond_(survey.space().beyond(hole_.position - normal * thickness_m(), -normal)) {}

  /// The least that an eye must see through it for it to be a fault; none if it is meant.
  [[nodiscard]] std::optional<View> fault_at() {
    if (beyond_ == Place::room) {  // Through a doorway; or through a tear, on to what is under it.
      if (hole_.certain && opening_.triangle) return wrong;
      const bool is_tear = hole_.certain && hole_.kind == Hole::Kind::crack &&
                           !survey_.is_sealed() && hole_.length_m > 3 * hole_.width_m &&
                           !is_between_slats();
      return is_tear ? std::optional(View::sky) : meant;
    }
    // Looking through all of it takes the most rays, so that comes last.
    const auto least = fault_if_clear();
    return least && (hole_.kind == Hole::Kind::crack || hole_.certain ||
                     is_mostly_clear(survey_, hole_.span, normal_))
               ? least
               : meant;
  }

  [[nodiscard]] bool may_be_meant() const { return may_be_meant_; }
  [[nodiscard]] bool needs_a_roof() const { return needs_a_roof_; }

  /// Somebody shaped it: its jambs and its head are one surface, or an arch of one part. A panel
  /// that is lost leaves a plain gap between several.
  [[nodiscard]] bool is_a_doorway() const {
    constexpr double most_sill_share =
        0.4;  // Of its outline; only the floor may end in an open edge.
    if (hole_.kind == Hole::Kind::crack || !is_steep(normal_) || !opening_.closed ||
        opening_.torn_share > most_sill_share)
      return false;
    std::set<uint32_t> patches;
    std::set<const Part*> parts;
    for (const Face* side : opening_.sides) {
      if (side->triangle().normal().y > 0.5) continue;
      patches.insert(patch_of(side));
      parts.insert(side->part);
    }
    return patches.size() == 1 || (parts.size() == 1 && opening_.corners > most_plain_corners);
  }

 private:
  static constexpr std::optional<View> meant = std::nullopt;
  static constexpr std::optional<View> wrong = View::inside;

  [[nodiscard]] Place before() const { return survey_.space().beyond(hole_.position, normal_); }
  [[nodiscard]] bool is_overhead() const { return normal_.y < -0.5; }
  [[nodiscard]] bool is_underfoot() const { return normal_.y > 0.5; }

  [[nodiscard]] std::optional<View> fault_if_clear() {
    const bool is_glazed = pane_in(survey_, hole_.position, -normal_).has_value();
    if (survey_.is_sealed())
      return !is_glazed && hole_.torn && tear_at() == wrong ? wrong : View::sky;
    if (is_glazed) return window();
    if (hole_.kind == Hole::Kind::crack && is_between_slats()) return meant;
    return hole_.torn ? tear_at() : gap_at();
  }

  /// How far a crack goes on between two faces, or how far it is past a pane.
  [[nodiscard]] double thickness_m() const {
    constexpr double stride_m = 0.05;
    constexpr int most_strides = 50;
    if (const auto pane = pane_in(survey_, hole_.position, -normal_))
      return pane->distance_m + stride_m;
    if (hole_.kind != Hole::Kind::crack || hole_.torn) return 0;
    int strides = 1;
    const auto meets = [&](const Vec3& way) {
      return survey_.sight().first_hit(
          {hole_.position - normal_ * (strides * stride_m), way, 2 * hole_.reach_m});
    };
    while (strides < most_strides && meets(opening_.across) && meets(-opening_.across)) ++strides;
    return strides * stride_m;
  }

  /// How far it is from a point in a crack, over a narrow piece and another gap, to the next piece.
  [[nodiscard]] std::optional<double> pitch_m(const Vec3& point, const Vec3& way) const {
    constexpr double widest_slat_m = 0.6;
    const double stride_m = std::max(hole_.width_m / 2, 0.002);
    int changes = 0;
    for (int i = 1; i * stride_m < widest_slat_m + 2 * hole_.width_m; ++i) {
      const Ray through{point + way * (i * stride_m) + normal_ * 0.05, -normal_, 0.15};
      if (survey_.sight().first_hit(through).has_value() == (changes % 2 == 0)) ++changes;
      if (changes == 3) return i * stride_m;
    }
    return std::nullopt;
  }

  /// Planks, rails and louvres: past a narrow piece, another such gap runs beside this one.
  [[nodiscard]] bool is_between_slats() const {
    if (opening_.corners == 3) return false;
    const Triangle& run = hole_.span[0];
    return std::ranges::any_of(std::array{opening_.across, -opening_.across}, [&](const Vec3& way) {
      const auto one = pitch_m(glm::mix(run[0], run[1], 0.3), way);
      const auto other = one ? pitch_m(glm::mix(run[0], run[1], 0.7), way) : std::nullopt;
      return one && other && std::abs(*one - *other) < 0.1 * *one + hole_.width_m &&
             !(hole_.certain && beyond_ == Place::solid);
    });
  }

  /// The nook under a boulder is as closed in as a room, but the eye that looks into it is outside.
  [[nodiscard]] View sky_from_indoors() {
    needs_a_roof_ = true;
    return View::sky;
  }

  /// A window is meant, unless there is nothing outside it to look at.
  [[nodiscard]] std::optional<View> window() {
    may_be_meant_ = true;
    const bool on_to_nothing = opening_.closed && hole_.kind != Hole::Kind::crack &&
                               is_steep(normal_) && beyond_ == Place::nothing &&
                               before() == Place::room;
    return on_to_nothing ? std::optional(View::abyss) : meant;
  }

  /// Where faces end in open edges.
  [[nodiscard]] std::optional<View> tear_at() {
    const bool into_solid = beyond_ == Place::solid;
    // Leaves, signs and trim that stands off its wall have open air on both sides.
    if (!hole_.certain && beyond_ == Place::outdoors && before() != Place::room) return meant;
    if (hole_.kind == Hole::Kind::crack) {
      if (hole_.length_m < 3 * hole_.width_m) return meant;  // The open end of a moulding.
      // One that only looks into a block is seen as a dark or flickering line, if it is wide
      // enough.
      if (hole_.certain)
        return into_solid && hole_.width_m > least_seen_into_m ? View::inside : View::sky;

      return before() == Place::room ? sky_from_indoors() : View::abyss;
    }
    if (opening_.triangle) return wrong;
    if (!hole_.certain && (opening_.corners > most_plain_corners || opening_.torn_share < 0.3))
      return meant;
    if (!opening_.closed)  // A notch, in a wall or in the edge of the ground.
      return is_steep(normal_) && beyond_ != Place::outdoors && hole_.width_m < widest_module_m &&
                     (opening_.inset || is_between_walls())
                 ? std::optional(View::abyss)
                 : meant;
    if (is_overhead())
      return opening_.inset && hole_.width_m * hole_.length_m < largest_lost_tile_m2
                 ? std::optional(View::sky)
                 : meant;
    if (beyond_ == Place::outdoors) return meant;  // A doorway, or a stairwell.
    return into_solid && opening_.inset ? wrong : View::sky;
  }

  /// Between blocks that are whole, in a level that has an outdoors.
  [[nodiscard]] std::optional<View> gap_at() {
    const auto is_loose = [](const Face* side) { return !is_structure(*side); };
    if (hole_.kind == Hole::Kind::crack) {
      if (std::ranges::any_of(opening_.sides, is_loose) || hole_.length_m < 5 * hole_.width_m ||
          hole_.width_m > widest_outdoor_crack_m || (hole_.width_m > finger_m && is_modelled()))
        return meant;
      const Vec3 outside = hole_.position - normal_ * (thickness_m() + eaves_m);
      if (before() == Place::room && !survey_.space().roof_over(outside)) return sky_from_indoors();
      return beyond_ == Place::nothing ? std::optional(View::abyss) : meant;
    }
    if (beyond_ != Place::nothing || is_overhead() || hole_.width_m > widest_module_m) return meant;
    if (is_underfoot())
      return opening_.closed && !is_modelled() && hole_.length_m < widest_module_m
                 ? std::optional(View::abyss)
                 : meant;
    return can_be_walked_through() ? std::optional(View::abyss) : window();
  }

  /// The end of a lane is; a valley that runs off the edge of the world has only slopes beside it.
  [[nodiscard]] bool is_between_walls() const {
    return std::ranges::all_of(std::array{1.0, -1.0}, [&](double side) {
      const auto wall = survey_.sight().first_hit(
          {hole_.position + normal_ * 0.01, perpendicular(normal_) * side, hole_.length_m});
      return wall && std::abs(wall->normal.y) < wall_sine;
    });
  }

  /// All its sides are of one surface, so somebody cut it there.
  [[nodiscard]] bool is_modelled() const {
    std::set<uint32_t> patches;
    for (const Face* side : opening_.sides) patches.insert(patch_of(side));
    return patches.size() == 1;
  }

  [[nodiscard]] uint32_t patch_of(const Face* face) const {
    return seams_.patch_of[face - survey_.sight().faces().data()];
  }

  /// It comes down to a floor, and its sides are walls that an eye cannot see over.
  [[nodiscard]] bool can_be_walked_through() const {
    const Player& player = survey_.level().player;
    const Box box = hole_.bounds();
    const auto stand =
        survey_.ground().nearest(on_ground(hole_.position + normal_ * 0.5), 0.5,
                                 box.min.y - player.step_m, box.min.y + player.step_m);
    const auto is_wall = [&](double side) {
      const Vec3 middle = at_height(on_ground(hole_.position), stand->eye(player.height_m).y);
      const Ray along{middle - normal_ * 0.01, perpendicular(normal_) * side, widest_module_m};
      return survey_.sight().first_hit(along, is_structure).has_value();
    };
    return stand && is_wall(1) && is_wall(-1);
  }

  const Survey& survey_;
  const Seams& seams_;
  const Opening& opening_;
  const Hole& hole_;
  Vec3 normal_;
  Place beyond_;
  bool may_be_meant_ = false;
  bool needs_a_roof_ = false;
};

/// Whether a line of sight, which ends at a hole, is more than a fluke.
bool is_plain_view(const Survey& survey, const Ray& line, const Hole& hole, const Vec3& across) {
  if (hole.kind != Hole::Kind::crack) {
    // What is seen only through a crack is not the hole; the crack is.
    const Vec3 aside = perpendicular(line.direction) * std::min(0.08, hole.width_m / 8);
    const Vec3 over = glm::cross(line.direction, aside);
    return hole.certain ||
           std::ranges::none_of(std::array{aside, -aside, over, -over}, [&](const Vec3& off) {
             return survey.sight()
                 .first_hit({line.origin + off, line.direction, std::max(0.0, line.length - 0.1)})
                 .has_value();
           });
  }
  // The inside of a block is no bright line, as the sky is, so it takes two pixels to be noticed.
  constexpr double two_pixels = radians(0.1);
  if (hole.width_m < two_pixels * line.length &&
      view_along(survey, {line.origin, line.direction}) == View::inside)
    return false;
  if (survey.is_sealed() || !hole.torn) return true;
  // Out of doors, the sky behind a trim shows to an eye that is in the very plane of its wall.
  const Vec3 target = line.at(line.length);
  return std::ranges::any_of(std::array{0.05, -0.05}, [&](double slant) {
    const Vec3 way = glm::normalize(line.direction + across * slant);
    const Ray last{target - way * 0.3, way};
    return !survey.sight().first_hit({last.origin, way, 0.3}) &&
           view_along(survey, last) >=
               std::min(View::sky, view_along(survey, {line.origin, line.direction}));
  });
}

}  // namespace

std::vector<Hole> faults_among(const Survey& survey, const Seams& seams,
                               std::vector<Opening> openings, const EyeRange& range,
                               const KnownHoles& known) {
  struct Suspect {
    Hole hole;
    Vec3 normal;
    View least;
    const Ground* eyes;
    Vec3 across;
    bool needs_a_roof;  ///< Over an eye that sees only the sky through it.
    Ray line;           ///< From the eye as far as the hole.
  };
  const auto see = [&](Suspect& suspect, const std::function<bool(const Ray&)>& wanted) {
    const auto sighting = find_sighting(survey, *suspect.eyes, suspect.hole, suspect.normal, range,
                                        std::max(suspect.least, View::sky), wanted);
    if (!sighting || sighting->view < suspect.least) return false;
    suspect.line = sighting->line;
    suspect.hole.sight_line = {suspect.line.origin, suspect.line.direction};
    suspect.hole.shows_void = sighting->view >= View::sky;
    return true;
  };
  const auto is_news = [&](const Ray& line, const Suspect& suspect) {
    if (!is_plain_view(survey, line, suspect.hole, suspect.across)) return false;
    // An eye that is right under a crack has the roof only beside it.
    const auto is_roofed = [&](double aside_m) {
      return survey.space().roof_over(line.origin + suspect.across * aside_m).has_value();
    };
    if (suspect.needs_a_roof && line.direction.y >= 0 && !is_roofed(0) &&
        !is_roofed(widest_crack_m))
      return false;
    // What is wrong along a line that goes on through a known hole is that hole.
    return suspect.hole.certain ? known.is_first_on(line, suspect.hole)
                                : !known.let_through({line.origin, line.direction});
  };
  openings = without_repeats(std::move(openings));
  auto suspects = parallel_gather<Suspect>(openings.size(), [&](size_t i, auto& out) {
    const Opening& opening = openings[i];
    for (const Vec3& normal : {opening.normal, -opening.normal}) {
      Case one(survey, seams, opening, normal);
      if (const auto least = one.fault_at()) {
        // Builders leave out whole sides that they think nobody sees, but never part of one.
        const bool is_never_meant =
            opening.hole.certain &&
            (opening.corners == 3 || opening.hole.kind == Hole::Kind::crack);
        const Ground& eyes = is_never_meant ? survey.any_ground() : survey.ground();
        Suspect suspect{opening.hole, normal, *least, &eyes, opening.across, one.needs_a_roof()};
        suspect.hole.may_be_meant = one.may_be_meant();
        suspect.hole.doorway = one.is_a_doorway();
        suspect.hole.seen = see(suspect, [&](const Ray& line) { return is_news(line, suspect); });
        if (suspect.hole.seen || (opening.hole.certain && opening.hole.kind == Hole::Kind::crack))
          out.push_back(suspect);
        if (suspect.hole.seen) return;
      }
      // From behind, one-sided faces are not there to have a hole in; blocks have edges on that
      // side too, which only a sealed level does not look from.
      if (opening.hole.torn ? !opening.sides[0]->two_sided : !survey.is_sealed()) return;
    }
  });

  KnownHoles others;
  for (const Suspect& suspect : suspects) others.add(suspect.hole);
  return parallel_gather<Hole>(suspects.size(), [&](size_t i, std::vector<Hole>& out) {
    const auto wanted = [&](const Ray& line) {
      return is_news(line, suspects[i]) && others.is_first_on(line, others.all()[i]);
    };
    Hole& hole = suspects[i].hole;
    hole.seen = hole.seen && (wanted(suspects[i].line) || see(suspects[i], wanted));
    if (hole.seen) note_what_fills(survey, hole);
    if (!hole.seen && !(hole.certain && hole.kind == Hole::Kind::crack)) return;
    out.push_back(std::move(suspects[i].hole));
  });
}

void note_what_fills(const Survey& survey, Hole& hole) {
  constexpr double slack_m = 0.3;
  if (hole.kind == Hole::Kind::flipped) return;
  const Ray& line = hole.sight_line;
  const Vec3 normal = hole.span[0].normal();
  const double crossing_m =
      hole.kind == Hole::Kind::crack
          ? glm::dot(hole.position - line.origin, line.direction)
          : glm::dot(hole.span[0][0] - line.origin, normal) / glm::dot(line.direction, normal);
  if (const auto pane = pane_in(survey, line.at(crossing_m), line.direction);
      pane && hole.kind != Hole::Kind::crack) {
    hole.kind = Hole::Kind::glazed;
    hole.material = pane->face->material;
    std::erase(hole.parts, pane->face->part);
    hole.parts.insert(hole.parts.begin(), pane->face->part);
  } else if (hole.kind != Hole::Kind::crack) {
    hole.past_rock = survey.bare_rock()
                         .first_shown({line.at(crossing_m - slack_m), line.direction, 2 * slack_m})
                         .has_value();
  }
}

}  // namespace snag
