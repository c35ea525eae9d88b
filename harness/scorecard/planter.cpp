#include "harness/scorecard/planter.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/core/random.hpp"
#include "harness/core/text.hpp"
#include "harness/importers/import.hpp"
#include "harness/scorecard/oracle.hpp"
#include "harness/scorecard/patch.hpp"

namespace snag::scorecard {
namespace {

constexpr size_t faces_wanted = 12;
constexpr size_t props_wanted = 3;
constexpr int most_copies = 3;
constexpr double apart_m = 2;      ///< Between faults, so that none is taken for part of another.
constexpr double farthest_m = 25;  ///< From the eye that sees a fault.
/// A gap must look this wide from its eye: half a pixel of an ordinary screen.
constexpr double least_angle = 5e-4;
constexpr double least_face_m = 0.05;  ///< Across a triangle that is damaged.
constexpr double touch_m = 0.005;      ///< A prop this near something rests on it,
constexpr double clear_m = 0.02;       ///< and one this far from everything floats.

enum class Damage { removed, shrunk, flipped };
enum class Surface { ground, wall, roof };

constexpr std::array damage_names{"removed", "shrunk", "flipped"};
constexpr std::array surface_names{"ground", "wall", "roof"};

Surface surface_of(const Vec3& normal) {
  return normal.y > 0.7 ? Surface::ground : normal.y < -0.3 ? Surface::roof : Surface::wall;
}

/// The least height of a triangle, and its longest edge.
std::pair<double, double> height_and_base(const Triangle& triangle) {
  double base_m = 0;
  for (int i = 0; i < 3; ++i)
    base_m = std::max(base_m, glm::distance(triangle[i], triangle[i + 1]));
  return {2 * triangle.area() / base_m, base_m};
}

/// A fault that is yet to be proved on the file that it is written to.
struct Attempt {
  Fault fault;
  Edit edit;
  const Facet* facet = nullptr;  ///< In the sound level; none for a prop.
  double crack_m = 0;
  std::vector<std::vector<Vec3>> targets;  ///< Points in the hole, or in each crack.
};

/// Draws `edges` edges of a triangle in by the attempt's crack, from the one opposite `first`.
void shrink(Attempt& attempt, const Triangle& triangle, int first, int edges) {
  constexpr int points = 24;
  Vec3 lost{0};  // The least weight that each corner keeps anywhere in the new triangle.
  for (int i = first; i < first + edges; ++i) {
    const double edge_m = glm::distance(triangle[i + 1], triangle[i + 2]);
    lost[i % 3] = attempt.crack_m * edge_m / (2 * triangle.area());
    auto& targets = attempt.targets.emplace_back();
    for (int step = 0; step < points; ++step)
      targets.push_back(glm::mix(glm::mix(triangle[i + 1], triangle[i + 2], (step + 0.5) / points),
                                 triangle[i], lost[i % 3] / 2));
  }
  auto& corners = attempt.edit.replacement.emplace();
  for (int i = 0; i < 3; ++i) {
    corners[i].weights = lost;
    corners[i].weights[i] += 1 - lost.x - lost.y - lost.z;
  }
}

std::vector<Vec3> points_over(const Triangle& triangle) {
  constexpr int rows = 10;
  std::vector<Vec3> points;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; i + j < rows; ++j)
      points.push_back(
          Corner{(Vec3(i, j, rows - 1 - i - j) + 1.0 / 3) / double{rows}}.on(triangle));
  }
  return points;
}

class Planter {
 public:
  Planter(const Entry& entry, const Path& file, uint64_t seed)
      : entry_(entry),
        file_(file),
        level_(read_level(entry, file)),
        sight_(level_, Tracer::Of::sight),
        floor_(level_, entry.floor),
        random_(stable_hash(fmt::format("{} {}", entry.file, seed))) {
    for (const Vec3& stand : floor_.stands())
      (is_indoors(stand + up * standing_eye_m) ? indoors_ : outdoors_).push_back(stand);
  }

  /// `faces` and `props` are how many more of each are wanted.
  Copy make_copy(size_t faces, size_t props, const Path& to) {
    constexpr int most_turns = 36;
    attempts_.clear();
    for (const std::string& node : shuffled_props()) {
      if (attempts_.size() < props) lift(node);
    }
    faces += attempts_.size();
    for (int turn = 0; turn < most_turns && attempts_.size() < faces && !floor_.stands().empty();
         ++turn, ++turn_)
      damage(static_cast<Damage>(turn_ % 3), static_cast<Surface>((turn_ + turn_ / 3) % 3));
    // One fault can spoil another, as when a hole in the floor cuts off the way to its eye.
    while (!attempts_.empty() && !prove_all(to)) continue;
    Copy copy{to};
    for (const Attempt& attempt : attempts_) copy.faults.push_back(attempt.fault);
    return copy;
  }

 private:
  [[nodiscard]] bool is_indoors(const Vec3& eye) const {
    return sight_.first({eye, up}).has_value();
  }

  /// The topmost node above a part, or the part's own, that is listed as a prop.
  [[nodiscard]] std::optional<std::string> prop_of(const Part& part) const {
    const std::string path = part.source.node + "/";
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
      if (matches_any(entry_.props, path.substr(0, end))) return path.substr(0, end);
    }
    return std::nullopt;
  }

  std::vector<std::string> shuffled_props() {
    std::set<std::string> nodes;
    for (const Part& part : level_.parts) {
      if (const auto node = prop_of(part); node && !used_props_.contains(*node))
        nodes.insert(*node);
    }
    std::vector<std::string> order(nodes.begin(), nodes.end());
    for (int i = 1; i < std::ssize(order); ++i) std::swap(order[i], order[random_.whole(0, i)]);
    return order;
  }

  [[nodiscard]] FacetTest is_under(const Level& level, const std::string& node) const {
    std::vector<bool> parts;
    for (const Part& part : level.parts) parts.push_back(prop_of(part) == node);
    return [parts](const Facet& facet) { return parts[facet.part]; };
  }

  [[nodiscard]] bool is_apart(const Fault& fault) const {
    return std::ranges::all_of(attempts_, [&](const Attempt& attempt) {
      const Fault& other = attempt.fault;
      if (fault.faces.empty()) return !fault.box.grown(apart_m).overlaps(other.box);
      if (other.faces.empty())
        return fault.distance_m(other.box.centre()) > apart_m + glm::length(other.box.size()) / 2;
      const auto [here, there] = closest_between(fault.faces[0], other.faces[0]);
      return glm::distance(here, there) > apart_m;
    });
  }

  /// A prop that is sunk in the ground is lifted higher, until it is clear of it.
  void lift(const std::string& node) {
    constexpr double highest_m = 0.8;
    const auto is_own = is_under(level_, node);
    Fault fault{.kind = "lifted", .check = "floating", .part = node};
    for (const Facet& facet : sight_.facets()) {
      if (is_own(facet)) fault.box.add(facet.corners.bounds());
    }
    if (!is_apart(fault) || clearance_m(sight_, is_own, 0, touch_m) >= touch_m) return;
    double lift_m = random_.pick(std::array{0.05, 0.1, 0.2, 0.4});
    while (clearance_m(sight_, is_own, lift_m, clear_m) < clear_m) {
      lift_m *= 2;
      if (lift_m > highest_m) return;
    }
    fault.seen = at_height(on_ground(fault.box.centre()), fault.box.min.y + lift_m);
    fault.box.max.y += lift_m;
    if (!eye_on(floor_, sight_, fault.seen, is_own)) return;
    used_props_.insert(node);
    attempts_.push_back({fault, {.node = node, .lift = lift_m / entry_.metres_per_unit()}});
  }

  /// Damages a face that a random eye sees in a random direction, if one will do.
  void damage(Damage kind, Surface surface) {
    constexpr int most_looks = 3000;
    constexpr int most_tries = 20;
    const bool inside = outdoors_.empty() || (!indoors_.empty() && random_.chance(0.5));
    const auto& stands = inside ? indoors_ : outdoors_;
    std::set<const Facet*> tried = used_facets_;
    for (int look = 0, tries = 0; look < most_looks && tries < most_tries; ++look) {
      const Vec3 eye =
          stands[random_.whole(0, static_cast<int>(stands.size()) - 1)] + up * standing_eye_m;
      const Vec3 way = sphere_direction(random_.whole(0, 99999), 100000);
      const auto strike = sight_.first({eye, way, farthest_m});
      if (!strike || surface_of(strike->normal) != surface) continue;
      const auto meets_nothing = [&](const Ray& ray) { return !sight_.first(ray, strike->facet); };
      if (!meets_nothing({eye, way}) || !tried.insert(strike->facet).second) continue;
      auto attempt = attempt_on(*strike->facet, kind);
      if (!attempt) continue;
      ++tries;
      if (!is_hemmed_in(sight_, *strike->facet) || !prove_gap(*attempt, floor_, meets_nothing))
        continue;
      attempt->fault.setting = fmt::format("{} {}", inside ? "indoor" : "outdoor",
                                           surface_names[static_cast<size_t>(surface)]);
      used_facets_.insert(strike->facet);
      attempts_.push_back(*attempt);
      return;
    }
  }

  std::optional<Attempt> attempt_on(const Facet& facet, Damage kind) {
    const Part& part = level_.parts[facet.part];
    const Triangle& triangle = facet.corners;
    const double height_m = height_and_base(triangle).first;
    Attempt attempt{{.kind = damage_names[static_cast<size_t>(kind)],
                     .check = "sky",
                     .part = part.name,
                     .faces = {triangle}},
                    {part.source.node, triangle},
                    &facet};
    if (!facet.opaque || (kind == Damage::flipped && facet.two_sided) || height_m < least_face_m ||
        prop_of(part) || matches_any(entry_.scenery, part.source.node) || !is_apart(attempt.fault))
      return std::nullopt;
    for (Vec3& corner : attempt.edit.face->corners) corner /= entry_.metres_per_unit();
    if (kind == Damage::flipped)
      attempt.edit.replacement = {{{{1, 0, 0}}, {{0, 0, 1}}, {{0, 1, 0}}}};
    if (kind != Damage::shrunk) {
      attempt.targets = {points_over(triangle)};
      return attempt;
    }
    attempt.crack_m = std::min(height_m / 10, random_.pick(std::array{0.003, 0.006, 0.015, 0.04}));
    const int first = random_.whole(0, 2);
    shrink(attempt, triangle, first, random_.chance(0.5) ? 1 : 3);
    return attempt;
  }

  /// Gives the attempt its eye and its sizes, if the void shows through it.
  bool prove_gap(Attempt& attempt, const Floor& floor, const RayTest& meets_nothing) const {
    constexpr size_t least_points = 3;
    const Triangle& triangle = attempt.facet->corners;
    const auto [height_m, base_m] = height_and_base(triangle);
    const bool is_crack = attempt.crack_m > 0;
    const auto was_stopped = [&](const Ray& ray) {
      const auto strike = sight_.first(ray);
      return strike && strike->facet == attempt.facet;
    };
    const Looking looking{
        std::min(farthest_m, (is_crack ? attempt.crack_m : height_m) / least_angle)};
    std::optional<std::pair<double, double>> longest;
    for (const auto& targets : attempt.targets) {
      const auto witness = void_witness(floor, targets, looking, was_stopped, meets_nothing);
      if (!witness || witness->seen.size() < least_points) continue;
      const auto size = width_and_length(witness->seen, triangle.normal());
      if (longest && size.second <= longest->second) continue;
      longest = size;
      attempt.fault.eye = witness->eye;
      attempt.fault.seen = witness->through;
    }
    if (!longest) return false;
    attempt.fault.sizes = {
        is_crack ? Size{"width", attempt.crack_m, attempt.crack_m}
                 : Size{"width", longest->first, height_m},
        {"length", longest->second, attempt.targets.size() > 1 ? 1.5 * base_m : base_m}};
    return true;
  }

  bool prove_lift(Attempt& attempt, const Level& level, const Tracer& sight,
                  const Floor& floor) const {
    const double lift_m = attempt.edit.lift * entry_.metres_per_unit();
    const auto is_own = is_under(level, attempt.edit.node);
    const double gap_m = clearance_m(sight, is_own, 0, lift_m);
    const auto eye = eye_on(floor, sight, attempt.fault.seen, is_own);
    if (gap_m < clear_m || !eye) return false;
    attempt.fault.eye = *eye;
    attempt.fault.setting = is_indoors(*eye) ? "indoor prop" : "outdoor prop";
    attempt.fault.sizes = {{"measured", gap_m, lift_m}};
    return true;
  }

  /// Writes the copy and reads it back. Gives up the faults that cannot be proved there, if any.
  bool prove_all(const Path& to) {
    std::vector<Edit> edits;
    for (const Attempt& attempt : attempts_) edits.push_back(attempt.edit);
    write_patched(file_, edits, to);
    const Level level = read_level(entry_, to);
    const Tracer sight(level, Tracer::Of::sight);
    const Floor floor(level, entry_.floor);
    const auto meets_nothing = [&](const Ray& ray) { return !sight.first(ray); };
    const auto fails = [&](Attempt& attempt) {
      return attempt.facet != nullptr ? !prove_gap(attempt, floor, meets_nothing)
                                      : !prove_lift(attempt, level, sight, floor);
    };
    const size_t count = attempts_.size();
    for (size_t i = count; i-- > 0;) {
      if (fails(attempts_[i])) attempts_.erase(attempts_.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return attempts_.size() == count;
  }

  const Entry& entry_;
  Path file_;
  Level level_;
  Tracer sight_;
  Floor floor_;
  Random random_;
  std::vector<Vec3> indoors_;
  std::vector<Vec3> outdoors_;
  std::vector<Attempt> attempts_;
  std::set<const Facet*> used_facets_;
  std::set<std::string> used_props_;
  int turn_ = 0;  ///< Takes each kind of damage to each kind of surface in turn.
};

}  // namespace

Level read_level(const Entry& entry, const Path& file) {
  return import_level(file, entry.import_options());
}

std::vector<Copy> plant(const Entry& entry, const Path& file, uint64_t seed, const Path& folder) {
  Planter planter(entry, file, seed);
  std::vector<Copy> copies;
  size_t faces = 0;
  size_t props = 0;
  // Another copy costs another run of snag, so it is made only where the first has little room.
  for (int i = 1; i <= most_copies && 3 * faces < 2 * faces_wanted; ++i) {
    const Copy copy = planter.make_copy(faces_wanted - faces, props_wanted - props,
                                        folder / std::to_string(i) / file.filename());
    for (const Fault& fault : copy.faults) ++(fault.faces.empty() ? props : faces);
    if (!copy.faults.empty()) copies.push_back(copy);
  }
  return copies;
}

}  // namespace snag::scorecard
