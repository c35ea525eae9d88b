#include <fmt/format.h>

#include "checks/props.hpp"
#include "checks/stretch_laying.hpp"

namespace snag {
namespace {

/// The edge of a board or a step takes whatever its face leaves it, and nobody minds.
constexpr double least_width_m = 0.2;
constexpr double least_area_m2 = 0.25;
constexpr int triangles_tried = 9;

enum Kind : size_t { smeared, uneven };

using Layings = std::vector<std::optional<TextureLaying>>;

bool is_broad(const Piece& patch) {
  // Of a long strip, that is its width.
  return patch.area_m2 >= least_area_m2 && 2 * patch.area_m2 >= least_width_m * patch.rim_m();
}

/// The value that has half the weight on each side of it.
double median_of(std::vector<std::pair<double, double>> weighed) {
  std::ranges::sort(weighed);
  double left = 0;
  for (const auto& [value, weight] : weighed) left += weight / 2;
  for (const auto& [value, weight] : weighed) {
    left -= weight;
    if (left <= 0) return value;
  }
  return 0;
}

std::string ratio_text(double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 9.95 ? 1 : 0); }

class Inspector {
 public:
  Inspector(const Survey& survey, const Settings& settings)
      : survey_(survey),
        level_(survey.level()),
        stretch_limit_(settings.number("limit")),
        density_limit_(settings.number("density_limit")),
        layings_(level_.parts.size()),
        usual_density_(level_.materials.size()) {
    parallel_for(layings_.size(), [&](size_t p) {
      const Part& part = level_.parts[p];
      // Labels and signs have checks of their own, and water is drawn out by its flow.
      if (part.role != Role::structure && part.role != Role::prop && part.role != Role::door)
        return;
      for (size_t i = 0; i < part.mesh.size(); ++i) {
        const auto laying = laying_of(level_, part.mesh, i);
        if (!laying || level_.materials[part.mesh.materials[i]].alpha != Alpha::opaque) continue;
        layings_[p].resize(part.mesh.size());
        layings_[p][i] = laying;
      }
    });
    std::vector<std::vector<std::pair<double, double>>> densities(level_.materials.size());
    for (size_t p = 0; p < layings_.size(); ++p) {
      const Mesh& mesh = level_.parts[p].mesh;
      for (size_t i = 0; i < layings_[p].size(); ++i) {
        if (!layings_[p][i]) continue;
        ++samples_;
        densities[mesh.materials[i]].emplace_back(layings_[p][i]->density(),
                                                  mesh.triangle(i).area());
      }
    }
    parallel_for(densities.size(),
                 [&](size_t i) { usual_density_[i] = median_of(std::move(densities[i])); });
  }

  [[nodiscard]] uint64_t samples() const { return samples_; }

  void inspect(const Part& part, std::vector<Copy>& out) const {
    const Layings& layings = layings_of(part);
    if (layings.empty()) return;
    const auto is_smeared = [&](size_t i) {
      return layings[i] && layings[i]->stretch() > stretch_limit_;
    };
    for (const Piece& patch : pieces_of(part, is_smeared)) {
      if (is_broad(patch)) add_smear(patch, out);
    }
    for (const double power : {1.0, -1.0}) {
      const auto is_odd = [&](size_t i) {
        return layings[i] && !is_smeared(i) &&
               std::pow(layings[i]->density() / usual_density_[part.mesh.materials[i]], power) >
                   std::sqrt(density_limit_);
      };
      for (const Piece& patch : pieces_of(part, is_odd)) {
        if (is_broad(patch)) add_step(patch, out);
      }
    }
  }

 private:
  [[nodiscard]] const Layings& layings_of(const Part& part) const {
    return layings_[&part - level_.parts.data()];
  }

  /// A swatch or a gradient has nothing to smear, and stripes look the same however far they are
  /// drawn out. A picture that was painted to suit its stretch is as much finer across as it needs.
  [[nodiscard]] bool shows_a_smear(const Mesh& mesh, uint32_t triangle, double stretch) const {
    const Detail detail = detail_of(level_, mesh, triangle);
    return std::min(detail.along, detail.across) >= 2 &&
           3 * detail.across >= std::min(detail.along, 12) &&
           2 * detail.across < stretch * detail.along;
  }

  [[nodiscard]] bool has_detail(const Mesh& mesh, uint32_t triangle, double scale) const {
    const Detail detail = detail_of(level_, mesh, triangle, scale);
    return std::min(detail.along, detail.across) >= 2;
  }

  void add(const Piece& patch, const Sighting& seen, Kind kind, Defect defect,
           std::vector<Copy>& out) const {
    defect.position = seen.point;
    defect.parts.insert(defect.parts.begin(), patch.part);
    defect.unit = "to 1";
    defect.bounds = patch.bounds;
    defect.eye = seen.eye;
    defect.zoom = {glm::normalize(seen.point - seen.eye), least_width_m};
    defect.details["area"] = seen.area_m2;
    // Twice the limit, over a square metre, catches any eye.
    if (defect.measured < 1.9 * defect.limit || seen.area_m2 < 1)
      defect.severity = Severity::warning;
    const double size = defect.measured;
    out.push_back(
        {std::move(defect),
         {survey_.things().asset_of(*patch.part), kind, patch.part->mesh.materials[seen.triangle]},
         size});
  }

  void add_smear(const Piece& patch, std::vector<Copy>& out) const {
    const auto seen = sighting_of(survey_, patch);
    if (!seen || seen->area_m2 < least_area_m2) return;
    const Mesh& mesh = patch.part->mesh;
    const Layings& layings = layings_of(*patch.part);
    int shown = 0;
    for (const uint32_t i : patch.spread(triangles_tried))
      shown += shows_a_smear(mesh, i, layings[i]->stretch()) ? 1 : 0;
    if (2 * shown < triangles_tried) return;
    std::vector<std::pair<double, double>> stretches;
    stretches.reserve(patch.triangles.size());
    for (const uint32_t i : patch.triangles)
      stretches.emplace_back(layings[i]->stretch(), mesh.triangle(i).area());
    const double stretch = median_of(stretches);
    Vec3 way =
        glm::cross(layings[seen->triangle]->dense_way, mesh.triangle(seen->triangle).normal());
    if (glm::dot(way, Vec3(0.37, 1, 0.61)) < 0) way = -way;
    add(patch, *seen, smeared,
        {.message = fmt::format(
             "the texture of '{}' is stretched {} along {} on {:.3g} m² of {}; unwrap it again",
             level_.materials[mesh.materials[seen->triangle]].name,
             stretch > 999 ? "from one row of texels" : ratio_text(stretch) + " to 1",
             direction_text(level_.space, way), seen->area_m2, patch.part->name),
         .measured = stretch,
         .limit = stretch_limit_},
        out);
  }

  /// The face of the same material that carries a patch's surface on, a way past its rim.
  [[nodiscard]] const Face* beyond(const Piece& patch, const Vec3& point, const Piece::Edge& edge,
                                   double past_m) const {
    constexpr double flush_m = 0.02;
    const Mesh& mesh = patch.part->mesh;
    const Vec3 normal = mesh.triangle(edge.triangle).normal();
    const auto [from, to] = patch.ends_of(edge);
    const Vec3 place = point + glm::normalize(glm::cross(to - from, normal)) * past_m;
    const auto hit = survey_.drawn().first_shown({place + normal * flush_m, -normal, 2 * flush_m});
    if (!hit || glm::dot(hit->normal, normal) < 0.99) return nullptr;
    const Face& face = *hit->face;
    const Layings& layings = layings_of(*face.part);
    return !layings.empty() && layings[face.index] &&
                   layings[face.index]->stretch() <= stretch_limit_ &&
                   face.part->mesh.materials[face.index] == mesh.materials[edge.triangle]
               ? &face
               : nullptr;
  }

  void add_step(const Piece& patch, std::vector<Copy>& out) const {
    constexpr double spacing_m = 0.25;
    constexpr int most_points = 64;
    constexpr double swatch_ratio = 100;  // A whole face is then on a few texels.
    struct Step {
      double ratio;
      Vec3 point;
      uint32_t own;
      const Face* other;
    };
    const Mesh& mesh = patch.part->mesh;
    std::vector<Step> steps;
    patch.along_rim(spacing_m, most_points, [&](const Vec3& point, const Piece::Edge& edge) {
      double ratio = 1;
      const Face* other = nullptr;
      for (const double past_m : {least_width_m, 0.02}) {
        other = beyond(patch, point, edge, past_m);
        if (other == nullptr) return;
        ratio = layings_of(*patch.part)[edge.triangle]->density() /
                layings_of(*other->part)[other->index]->density();
        if (std::max(ratio, 1 / ratio) <= density_limit_) return;
      }
      steps.push_back({ratio, point, edge.triangle, other});
    });
    if (steps.size() < 2) return;
    std::rotate(steps.begin(), steps.begin() + std::ssize(steps) / 2, steps.end());
    for (const Step& step : steps) {
      const auto eye = survey_.eye_on(step.point, mesh.triangle(step.own).normal());
      if (!eye) continue;
      const bool is_finer = step.ratio > 1;
      const double ratio = std::max(step.ratio, 1 / step.ratio);
      // A flat swatch of an atlas may be mapped as small as its author likes.
      if (ratio > swatch_ratio || !has_detail(mesh, step.own, is_finer ? 1 : ratio) ||
          !has_detail(step.other->part->mesh, step.other->index, is_finer ? ratio : 1))
        continue;
      add(patch, {step.point, *eye, step.own, patch.area_m2}, uneven,
          {.message = fmt::format("the texture of '{}' is {} times {} on {:.3g} m² of {} than "
                                  "beside it on {}; scale its coordinates {} by as much",
                                  step.other->material->name, ratio_text(ratio),
                                  is_finer ? "finer" : "coarser", patch.area_m2, patch.part->name,
                                  step.other->part->name, is_finer ? "down" : "up"),
           .parts = {step.other->part},
           .measured = ratio,
           .limit = density_limit_},
          out);
      return;
    }
  }

  const Survey& survey_;
  const Level& level_;
  double stretch_limit_;
  double density_limit_;
  std::vector<Layings> layings_;       ///< For each part; empty if it has no texture.
  std::vector<double> usual_density_;  ///< For each material.
  uint64_t samples_ = 0;
};

Outcome run(const Survey& survey, const Settings& settings) {
  const Inspector inspector(survey, settings);
  if (inspector.samples() == 0) return skipped("no mesh lays a texture by its own coordinates");
  require_eyes(survey);
  const auto& parts = survey.level().parts;
  const auto faults = parallel_gather<Copy>(
      parts.size(), [&](size_t i, std::vector<Copy>& out) { inspector.inspect(parts[i], out); });
  return {.samples = inspector.samples(), .defects = gathered(faults, in_the_asset)};
}

}  // namespace

Check stretch_check() {
  return {
      .id = "stretch",
      .summary = "No visible texture is smeared, or far coarser or finer than beside it",
      .explanation =
          "A texture is smeared where its texels are more than `limit` times as long as they are "
          "wide. Its density is uneven where a surface carries on, in one plane and one material, "
          "with texels over `density_limit` times the size. Either is a finding on a patch of at "
          "least 0.25 m², 0.2 m wide, that a player sees. It is an error at twice the limit over "
          "1 m², and otherwise a warning.\n\n"
          "The picture must have detail there, both ways: a swatch of a palette, a gradient, and "
          "stripes that are drawn out along their length all pass. Materials that are "
          "see-through, triplanar or drawn by a shader are left out.",
      .sample_noun = "triangle",
      .settings =
          {{"limit", {4.1}, {1.1, 1000}, "The length of a texel over its width"},
           {"density_limit", {3}, {1.1, 1000}, "The size of a texel over that of its neighbour"}},
      .yields_to = {"label-fit", "blank-material"},
      .run = run};
}

}  // namespace snag
