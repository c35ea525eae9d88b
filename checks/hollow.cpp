#include <fmt/format.h>

#include "checks/hollow_water.hpp"
#include "checks/props.hpp"
#include "harness/parts/shapes.hpp"

namespace snag {
namespace {

constexpr double farthest_eye_m = 25;

enum Kind : size_t { underside, side, inside_out, water };

/// A piece that goes round some space, and may be open to it.
class Shell {
 public:
  Shell(const Survey& survey, const Piece& piece, double limit_m)
      : survey_(survey),
        piece_(piece),
        mesh_(piece.part->mesh),
        limit_m_(limit_m),
        thing_(survey.things().of({piece.part, nullptr, piece.triangles[0]})),
        is_other_([&piece](const Face& face) { return !piece.has(face.part, face.index); }) {
    double rim_m = 0;
    for (const Piece::Edge& edge : piece.rim) {
      const auto [from, to] = piece.ends_of(edge);
      mouth_ += (from + to) / 2.0 * glm::distance(from, to);
      rim_m += glm::distance(from, to);
    }
    mouth_ = rim_m > 0 ? mouth_ / rim_m : piece.bounds.centre();
    Vec3 facing{0};
    for (const uint32_t index : piece.triangles) {
      const Triangle triangle = mesh_.triangle(index);
      facing += triangle.area_vector() / 2.0;
      volume_m3_ += glm::dot(triangle[0] - mouth_, triangle.area_vector()) / 6;
    }
    // A tube opens two ways, which cancel.
    if (glm::length(facing) > 0.02 * piece.area_m2) out_ = -glm::normalize(facing);
  }

  [[nodiscard]] const Thing* thing() const { return thing_; }

  [[nodiscard]] std::optional<Copy> fault() const {
    // Half a ball has 0.13, a wardrobe with no back 0.09, and a waved sheet next to none.
    constexpr double least_fullness = 0.03;
    if (std::abs(volume_m3_) < least_fullness * std::pow(piece_.area_m2, 1.5) ||
        3 * std::abs(volume_m3_) < limit_m_ * piece_.area_m2)
      return std::nullopt;
    if (volume_m3_ > 0 ? piece_.rim.empty() : thing_ == nullptr) return std::nullopt;
    if (is_a_sheet_on_purpose()) return std::nullopt;
    return volume_m3_ > 0 ? opening() : reversal();
  }

 private:
  /// A rock has no business with an open underside, even if its inside is drawn.
  [[nodiscard]] bool is_an_open_rock() const {
    const Vec3 size = piece_.bounds.size();
    return thing_ != nullptr && thing_->make == Thing::Make::natural && out_.y < -0.7 &&
           volume_m3_ > 0 && size.y < std::max(size.x, size.z) &&
           piece_.bounds.min.y <= thing_->bounds.min.y;
  }

  [[nodiscard]] const Material& material_at(uint32_t triangle) const {
    return survey_.level().materials[mesh_.materials[triangle]];
  }

  /// The boughs of a fir, a parasol or a lampshade: a stem goes up into it.
  [[nodiscard]] bool is_a_canopy() const {
    if (thing_ != nullptr && thing_->make == Thing::Make::natural &&
        piece_.bounds.min.y > thing_->bounds.min.y && is_a_tree(*thing_))
      return true;
    if (out_.y > -0.7) return false;
    const double width_m = glm::length(on_ground(piece_.bounds.size()));
    return survey_.drawn()
        .nearest(mouth_, width_m / 8,
                 [&](const Face& face) {
                   const Triangle triangle = face.triangle();
                   return is_other_(face) && is_steep(triangle.normal()) &&
                          glm::length(on_ground(triangle.bounds().size())) < width_m / 4;
                 })
        .has_value();
  }

  /// Structure that hangs over a drop, or that is mostly joined to more, is a tile of some larger
  /// surface, whose gaps are for `sky`.
  [[nodiscard]] bool stands_alone(size_t free_lips, size_t lips) const {
    constexpr double slip_m = 1;
    return 4 * free_lips >= lips &&
           survey_.drawn().first_shown(
               {mouth_ + up * 0.01, -up, mouth_.y - piece_.bounds.min.y + slip_m},
               [&](const Face& face) {
                 return is_other_(face) && !is_steep(face.triangle().normal());
               });
  }

  [[nodiscard]] bool is_a_sheet_on_purpose() const {
    if (names_a_sheet(piece_.part->name) || is_a_canopy()) return true;
    return std::ranges::any_of(piece_.spread(3), [&](uint32_t triangle) {
      const Material& material = material_at(triangle);
      return material.alpha != Alpha::opaque || (material.shader && material.shader->culls_front) ||
             (material.double_sided && !is_an_open_rock()) ||
             (thing_ != nullptr && names_a_sheet(material.name));
    });
  }

  /// The back of one of its faces is the first thing that the ray meets, with no front laid on it.
  [[nodiscard]] std::optional<Hit> back_along(const Ray& ray) const {
    const auto hit = survey_.sight().first_hit(ray);
    if (!hit || !hit->behind || is_other_(*hit->face)) return std::nullopt;
    const auto cover =
        survey_.sight().first_shown({ray.origin, ray.direction, hit->distance_m + 0.005},
                                    [&](const Face& face) { return &face != hit->face; });
    return cover ? std::nullopt : hit;
  }

  /// Through a gap that is at least the limit wide.
  [[nodiscard]] bool sees_in(const Vec3& eye, const Vec3& target) const {
    const double distance_m = glm::distance(eye, target);
    if (distance_m > farthest_eye_m || distance_m < limit_m_) return false;
    const Vec3 way = (target - eye) / distance_m;
    const Vec3 side = perpendicular(way) * (limit_m_ / 2);
    for (const Vec3& off : {Vec3(0), side, -side, glm::cross(way, side), glm::cross(side, way)}) {
      if (!back_along({eye, glm::normalize(target + off - eye)})) return false;
    }
    // What has no collider can be stood in, which is no fault of its mesh.
    return survey_.space().burial(eye) != Space::Burial::by_one_sided || volume_m3_ < 0;
  }

  /// `rim` is a point that the eye must be on the outer side of.
  [[nodiscard]] std::optional<Vec3> eye_through(const Vec3& target,
                                                const std::optional<Vec3>& rim) const {
    std::optional<Vec3> found;
    // A back may be left off where nobody goes, but nothing is inside out on purpose.
    for_each_eye(rim ? survey_.ground() : survey_.any_ground(), target, rim ? out_ : up, {},
                 {24, 1.4}, [&](const Vec3& eye) {
                   const bool is_outside =
                       rim && out_ != Vec3(0)
                           ? glm::dot(eye - *rim, out_) > 0
                           : !piece_.bounds.grown(survey_.level().player.radius_m).contains(eye);
                   if (is_outside && sees_in(eye, target)) found = eye;
                   return found.has_value();
                 });
    return found;
  }

  struct Lip {
    Vec3 position;
    std::optional<Hit> faces;  ///< What is before it, the way that the shell opens.

    [[nodiscard]] double gap_m() const { return faces ? faces->distance_m : infinity; }
  };

  /// The points of the rim that neither meet something nor are bedded in it, the widest gap first.
  [[nodiscard]] std::vector<Lip> free_lips() const {
    constexpr int most_points = 32;
    const RayScene& drawn = survey_.drawn();
    std::vector<Lip> lips;
    size_t count = 0;
    piece_.along_rim(0.2, most_points, [&](const Vec3& point, const Piece::Edge&) {
      ++count;
      const auto over = drawn.first_hit({point, up}, is_other_);
      if ((over && !over->shows()) || drawn.nearest(point, limit_m_ / 2, is_other_)) return;
      lips.push_back(
          {point, out_ == Vec3(0) ? std::nullopt : drawn.first_shown({point, out_}, is_other_)});
    });
    if (thing_ == nullptr && !stands_alone(lips.size(), count)) return {};
    std::ranges::stable_sort(lips, std::greater{},
                             [](const Lip& lip) { return std::round(lip.gap_m() * 1e3); });
    return lips;
  }

  [[nodiscard]] Copy copy_of(Defect defect, Kind kind, const Vec3& eye, const Vec3& target) const {
    defect.position = target;
    defect.parts.insert(defect.parts.begin(), piece_.part);
    defect.limit = limit_m_;
    defect.bounds = piece_.bounds;
    defect.eye = eye;
    defect.zoom = {glm::normalize(target - eye), defect.measured};
    const size_t asset =
        thing_ != nullptr ? thing_->asset : survey_.things().asset_of(*piece_.part);
    return {std::move(defect), {asset, kind, thing_ != nullptr ? 0 : piece_.triangles.size()}};
  }

  [[nodiscard]] const std::string& name() const {
    return thing_ != nullptr ? thing_->name : piece_.part->name;
  }

  [[nodiscard]] std::optional<Copy> opening() const {
    constexpr size_t most_tried = 5;
    const auto lips = free_lips();
    for (size_t i = 0; i < lips.size(); i += lips.size() / most_tried + 1) {
      for (const double inward : {0.5, 0.15}) {
        const Vec3 target = glm::mix(lips[i].position, mouth_, inward);
        if (const auto eye = eye_through(target, lips[i].position))
          return opening_seen(lips, *eye, target);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Copy> opening_seen(const std::vector<Lip>& lips, const Vec3& eye,
                                                 const Vec3& target) const {
    const Lip& widest = lips[0];
    const bool is_under = out_.y < -0.7;
    double across_m = 0;
    for (const Lip& lip : lips) {
      for (const Lip& other : lips)
        across_m = std::max(across_m, glm::distance(lip.position, other.position));
    }
    // It was meant to meet whatever is nearer than that.
    const bool stands_off = widest.gap_m() < std::min(glm::length(piece_.bounds.size()) / 2, 2.0);
    if (material_at(piece_.triangles[0]).double_sided && !stands_off) return std::nullopt;
    const std::string way = out_ == Vec3(0) ? "" : direction_text(survey_.level().space, out_);
    Defect defect{.message = fmt::format("a player sees into {} through its open {}", name(),
                                         is_under       ? "underside"
                                         : out_.y > 0.7 ? "top"
                                         : way.empty()  ? "end"
                                                        : "back")};
    if (stands_off) {
      defect.measured = widest.gap_m();
      defect.parts = {widest.faces->face->part};
      defect.details = move_details(survey_, out_ * defect.measured);
      defect.message +=
          fmt::format(", which stands {0} off {1}; move it {0} along {2}, or close the mesh",
                      length_text(defect.measured), defect.parts[0]->name, way);
    } else {
      defect.measured = std::max(across_m, limit_m_);
      defect.message += fmt::format(", {} across{}; close the mesh", length_text(defect.measured),
                                    way.empty() ? "" : ", which faces " + way);
    }
    if (material_at(piece_.triangles[0]).double_sided) defect.severity = Severity::warning;
    return copy_of(std::move(defect), is_under ? underside : side, eye, target);
  }

  [[nodiscard]] std::optional<Copy> reversal() const {
    // A cup's lining faces inward within the cup, and a cartoon's outline round what it outlines.
    const Box inner{glm::mix(piece_.bounds.min, piece_.bounds.max, 0.1),
                    glm::mix(piece_.bounds.min, piece_.bounds.max, 0.9)};
    const Vec3 target = inner.centre();
    const auto eye = eye_through(target, std::nullopt);
    if (!eye) return std::nullopt;
    const auto seen = survey_.sight().first_shown({*eye, glm::normalize(target - *eye)});
    if (seen && is_other_(*seen->face) && survey_.things().of(*seen->face) != nullptr &&
        piece_.bounds.contains(seen->position))
      return std::nullopt;
    const double size_m = glm::length(piece_.bounds.size());
    return copy_of({.message = fmt::format(
                        "{} is inside out, so a player sees through its near side; flip its {}",
                        name(), counted(piece_.triangles.size(), "triangle")),
                    .measured = size_m,
                    .details = {{"flipped", static_cast<double>(piece_.triangles.size())}}},
                   inside_out, *eye, target);
  }

  const Survey& survey_;
  const Piece& piece_;
  const Mesh& mesh_;
  double limit_m_;
  const Thing* thing_;  ///< That it is a piece of, if any.
  FaceFilter is_other_;
  Vec3 mouth_{0};         ///< The middle of its rim.
  Vec3 out_{0};           ///< The way that it opens; zero if there is no one way.
  double volume_m3_ = 0;  ///< Negative if it faces inward.
};

Outcome run(const Survey& survey, const Settings& settings) {
  require_ground(survey);
  const double limit_m = settings.number("limit");
  const auto& pieces = survey.things().pieces();
  const auto found =
      parallel_gather<PropFault>(pieces.size(), [&](size_t i, std::vector<PropFault>& out) {
        const Role role = pieces[i].part->role;
        if (role != Role::structure && role != Role::prop) return;
        const Shell shell(survey, pieces[i], limit_m);
        if (auto fault = shell.fault()) out.push_back({shell.thing(), std::move(*fault)});
      });
  // The largest piece of a prop speaks for it.
  std::vector<Copy> faults;
  std::map<const Thing*, size_t> places;
  for (const auto& [prop, fault] : found) {
    const size_t place =
        prop == nullptr ? faults.size() : places.try_emplace(prop, faults.size()).first->second;
    if (place == faults.size())
      faults.push_back(fault);
    else if (glm::length(fault.defect.bounds.size()) >
             glm::length(faults[place].defect.bounds.size()))
      faults[place] = fault;
  }
  for (const Part& part : survey.level().parts) {
    for (Defect& edge : bare_water_edges(survey, part, limit_m))
      faults.push_back({std::move(edge), {survey.things().asset_of(part), water, faults.size()}});
  }
  return {.samples = pieces.size(), .defects = gathered(faults, in_the_asset)};
}

}  // namespace

Check hollow_check() {
  return {
      .id = "hollow",
      .summary = "No player sees into a mesh, or under the edge of water",
      .explanation =
          "A rock with no underside, or a cupboard or a cliff with no back, is sound while its "
          "open side is in the ground or against a wall. It is a finding if an eye within 25 m "
          "sees the backs of its faces through a gap of `limit` or more, whatever lies behind "
          "them. So is a prop that is inside out.\n\n"
          "A mesh that goes round no space is a sheet. So are see-through and double-sided ones, "
          "and props that are named as leaves or cloth. A double-sided rock that stands off its "
          "slope is a warning.\n\n"
          "The edge of a part with the role `water` must run into its bank or meet a wall. Where "
          "it ends over ground, and is seen from above, the finding gives the drop.",
      .sample_noun = "piece",
      .settings = {{"limit", {0.05}, {0.005, 10}, "Metres; a narrower gap passes"}},
      .yields_to = {"sky", "floating"},
      .run = run};
}

}  // namespace snag
