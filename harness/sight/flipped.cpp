#include "harness/sight/flipped.hpp"

#include "harness/sight/witness.hpp"

namespace snag {
namespace {

constexpr size_t most_tried = 12;
/// A smaller patch is a leaf or a bolt's head, and nobody would notice which way it faces.
constexpr double least_patch_m2 = 0.01;
/// One that is set in a wall or a floor leaves a hole there, which shows at the size of a coin.
constexpr double least_inlaid_m2 = 0.001;

/// Points on the largest faces of a patch, and on a few spread through it.
std::vector<std::pair<const Face*, Vec3>> points_on(std::vector<const Face*> faces,
                                                    const Ground& ground) {
  std::ranges::stable_sort(faces, std::greater{}, [](const Face* face) {
    return std::round(face->triangle().area() * 1e6);
  });
  std::vector<std::pair<const Face*, Vec3>> points;
  for (size_t i = 0; i < faces.size();
       i += i < most_tried / 2 ? 1 : faces.size() / most_tried + 1) {
    for (const Vec3& point : targets_on(faces[i]->triangle(), ground, faces.size() < 3))
      points.emplace_back(faces[i], point);
  }
  return points;
}

/// One patch, which may be the wrong way round.
class Suspect {
 public:
  Suspect(const Survey& survey, const Patch& patch, const std::vector<const Face*>& faces,
          const std::vector<const Rim*>& rims, const EyeRange& range)
      : survey_(survey),
        patch_(patch),
        faces_(faces),
        rims_(rims),
        ground_(patch.contrary ? survey.any_ground() : survey.ground()),
        points_(points_on(faces, ground_)),
        range_(range),
        clear_m_(4 * resolution_m(survey)) {}

  [[nodiscard]] std::optional<Ray> line_through() const {
    // The search for an eye is the dearest test, so it comes last.
    const bool is_plain = patch_.inlaid || (patch_.contrary && is_hemmed_in());
    if (!is_plain && !looks_inward() && !faces_no_place()) return std::nullopt;
    const auto line = seen_from(-1);
    // A sheet with a place on both of its sides was put there so, such as a ledge seen from below;
    // and a room has the player inside it.
    return line && (is_plain || !seen_from(1)) ? line : std::nullopt;
  }

 private:
  /// A line from an eye to the front (1) or the back (-1), with nothing before it. Where the back
  /// lies on the front of another face, that is what the eye sees.
  [[nodiscard]] std::optional<Ray> seen_from(double side) const {
    std::optional<Ray> line;
    for (const auto& [face, at] : points_) {
      const Vec3 point = at;
      const Vec3 normal = face->triangle().normal() * side;
      if (side < 0 && !patch_.inlaid && !has_air_before(point, normal)) continue;
      for_each_eye_before(survey_, ground_, point, normal, range_, [&](const Vec3& eye) {
        const Ray ray = ray_between(eye, point);
        const double slack_m = clear_m_ / -glm::dot(ray.direction, normal);
        if (survey_.sight().first_hit({eye, ray.direction, ray.length - slack_m}) ||
            (side < 0 && survey_.sight().first_shown({eye, ray.direction, ray.length + slack_m})))
          return false;
        line = {eye, ray.direction};
        return true;
      });
      if (line) break;
    }
    return line;
  }

  /// Behind most faces is the solid or the void, where a ray meets the back of another, or nothing.
  [[nodiscard]] bool has_air_before(const Vec3& point, const Vec3& normal) const {
    const Vec3 across = perpendicular(normal);
    const Vec3 over = glm::cross(normal, across);
    return std::ranges::any_of(
        std::array{normal, normal - over, normal + over, normal + across * 3.0,
                   normal - across * 3.0, normal - over * 3.0, normal + over * 3.0},
        [&](const Vec3& way) {
          const auto hit =
              survey_.sight().first_hit({point + normal * clear_m_, glm::normalize(way)});
          return hit ? hit->shows() : normal.y > 0.5 && !survey_.is_sealed();
        });
  }

  /// A block whose fronts all look in, as a room's do.
  [[nodiscard]] bool looks_inward() const { return patch_.closed && patch_.volume_m3 < 0; }

  /// Its front is against a wall or in the solid; or in a sealed level, towards the void.
  [[nodiscard]] bool faces_no_place() const {
    constexpr double hand_m = 0.05;
    constexpr double least_sign_m2 = 0.05;
    if (patch_.area_m2 < least_sign_m2) return false;
    return std::ranges::all_of(points_, [&](const auto& point) {
      if (!is_structure(*point.first)) return false;
      const Vec3 normal = point.first->triangle().normal();
      const Vec3 before = point.second + normal * clear_m_;
      const auto wall = survey_.sight().first_hit({before, normal, hand_m});
      if (wall && glm::dot(wall->normal, normal) < -0.99) return true;
      const Place place = survey_.space().beyond(before, normal);
      if (survey_.is_sealed()) return place != Place::room;
      // Among ruins there are backs on every side, and no telling which way a face should look.
      const Place behind = survey_.space().beyond(point.second - normal * clear_m_, -normal);
      return place == Place::solid && (behind == Place::room || behind == Place::outdoors) &&
             is_hemmed_in();
    });
  }

  /// Whether turning it round would close something: a face that was flipped has others along most
  /// of its border, and the last tiles of a ruin have not.
  [[nodiscard]] bool is_hemmed_in() const {
    constexpr double touch_m = 0.05;
    constexpr double most_free_share = 0.49;  // A wall has its top free, which is under half.
    const auto is_other = [&](const Face& face) {
      return !std::ranges::binary_search(faces_, &face);
    };
    double free_m = 0;
    for (const Rim* rim : rims_) {
      if (!survey_.sight().nearest((rim->from + rim->to) / 2.0, touch_m, is_other))
        free_m += glm::distance(rim->from, rim->to);
    }
    return free_m <= most_free_share * patch_.border_m;
  }

  const Survey& survey_;
  const Patch& patch_;
  const std::vector<const Face*>& faces_;  ///< In the order of the scene.
  const std::vector<const Rim*>& rims_;
  const Ground& ground_;
  std::vector<std::pair<const Face*, Vec3>> points_;
  const EyeRange& range_;
  double clear_m_;
};

}  // namespace

Hole flipped_hole(const Survey& survey, const std::vector<const Face*>& faces,
                  const Ray& sight_line) {
  Hole hole{.kind = Hole::Kind::flipped,
            .reach_m = 0.002,
            .sight_line = sight_line,
            .shows_void = escapes(survey, sight_line)};
  for (const Face* face : faces) {
    hole.span.push_back(face->triangle());
    if (std::ranges::count(hole.parts, face->part) == 0) hole.parts.push_back(face->part);
  }
  measure_span(hole);
  return hole;
}

std::vector<Hole> find_flipped(const Survey& survey, const Seams& seams, const EyeRange& range) {
  const auto faces = survey.sight().faces();
  std::vector<std::vector<const Face*>> members(seams.patches.size());
  for (size_t i = 0; i < faces.size(); ++i) {
    const Patch& patch = seams.patches[seams.patch_of[i]];
    const double least_m2 =
        patch.inlaid && is_structure(faces[i]) ? least_inlaid_m2 : least_patch_m2;
    if (!faces[i].two_sided && patch.area_m2 >= least_m2 && !(patch.closed && patch.volume_m3 >= 0))
      members[seams.patch_of[i]].push_back(&faces[i]);
  }
  std::vector<std::vector<const Rim*>> rims(members.size());
  for (const Rim& rim : seams.rims) rims[seams.patch_of[rim.face - faces.data()]].push_back(&rim);
  return parallel_gather<Hole>(members.size(), [&](size_t p, std::vector<Hole>& out) {
    if (members[p].empty()) return;
    if (const auto line =
            Suspect(survey, seams.patches[p], members[p], rims[p], range).line_through()) {
      out.push_back(flipped_hole(survey, members[p], *line));
      out.back().certain = seams.patches[p].inlaid;
    }
  });
}

}  // namespace snag
