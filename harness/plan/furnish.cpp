#include <fmt/format.h>

#include "harness/plan/site.hpp"

namespace snag {
namespace {

/// Furniture keeps this far from the grid line, which leaves room for a strip behind it.
constexpr double clear_inset_m = strip_inset_m + 0.01;

/// What a prop must keep clear of around its square.
class Surroundings {
 public:
  Surroundings(const Site& site, const Square& home, double reach_m, double height_m)
      : site_(site), floor_y_(home.floor.from_y), height_m_(height_m) {
    for (const Square* square : site.squares_near(home.rect.centre(), reach_m)) {
      const size_t index = site.layout.index_of(*square);
      barriers_[square] = barrier_lines(site.layout, *square, clear_inset_m);
      for (const WallLine& line : barriers_[square]) {
        for (size_t i = 0; i + 1 < line.points.size(); ++i) {
          const Vec2 span = line.points[i + 1] - line.points[i];
          obstacles_.push_back({line.points[i] + span / 2.0,
                                {glm::length(span) / 2, 0},
                                -std::atan2(span.y, span.x)});
        }
      }
      obstacles_.insert(obstacles_.end(), site.furniture[index].begin(),
                        site.furniture[index].end());
      add_uneven_floor(*square);
    }
  }

  [[nodiscard]] bool fits(Footprint footprint) const {
    footprint.half_m -= 1e-6;
    const auto barriers = barriers_.find(site_.layout.at(site_.layout.cell_of(footprint.centre)));
    return barriers != barriers_.end() &&
           std::ranges::none_of(
               obstacles_, [&](const Footprint& other) { return footprint.overlaps(other); }) &&
           !is_behind(barriers->second, footprint.centre);
  }

 private:
  void add_uneven_floor(const Square& square) {
    constexpr double under_lamps_m = 0.05;
    const double half_m = site_.plan.square_m / 2;
    if (square.floor != level_at(floor_y_) ||
        square.ceiling.from_y < floor_y_ + height_m_ + under_lamps_m)
      obstacles_.push_back({square.rect.centre(), Vec2(half_m)});
    for (int side = 0; side < 4; ++side) {
      if (square.wedge_rise_m[side] > 0)
        obstacles_.push_back(
            {square.rect.centre() - in_from_side(side) * (half_m - wedge_run_m / 2),
             {half_m, wedge_run_m / 2},
             side * pi / 2});
    }
  }

  const Site& site_;
  double floor_y_;
  double height_m_;
  std::map<const Square*, std::vector<WallLine>> barriers_;
  std::vector<Footprint> obstacles_;
};

/// The place nearest `wanted`, in distance and in angle, at which the prop fits.
std::optional<Footprint> nearest_fit(const Surroundings& surroundings, const Footprint& wanted,
                                     double reach_m) {
  constexpr double stride_m = 0.01;
  constexpr double cost_m_per_radian = 0.15;
  if (surroundings.fits(wanted)) return wanted;
  std::optional<Footprint> best;
  double best_cost_m = reach_m;
  for (const double turn_degrees : {0, 15, -15, 30, -30, 45, -45}) {
    const double turn = radians(turn_degrees);
    for (int way = 0; way < 24; ++way) {
      for (int stride = 0; stride * stride_m + std::abs(turn) * cost_m_per_radian < best_cost_m;
           ++stride) {
        const Footprint tried{wanted.centre + heading(way * pi / 12) * (stride * stride_m),
                              wanted.half_m, wanted.yaw + turn};
        if (!surroundings.fits(tried)) continue;
        best = tried;
        best_cost_m = stride * stride_m + std::abs(turn) * cost_m_per_radian;
      }
    }
  }
  return best;
}

/// The drawn parts of a model as one mesh, standing on the origin.
Mesh model_mesh(Site& site, const PropSpec& prop) {
  const Level model = site.options.read_model(
      existing_file(prop.source, site.plan.file, prop.model, site.project()));
  Mesh mesh;
  for (const Part& part : model.parts) {
    if (part.drawn()) mesh.append(part.mesh);
  }
  if (mesh.size() == 0) throw InputError(prop.source, prop.model + " draws nothing");
  for (MaterialId& material : mesh.materials) material += site.level.materials.size();
  site.level.materials.insert(site.level.materials.end(), model.materials.begin(),
                              model.materials.end());
  site.level.warnings.insert(site.level.warnings.end(), model.warnings.begin(),
                             model.warnings.end());
  for (const Omission& omission : model.omissions)
    site.level.omit(omission.what, omission.why, omission.count);
  site.level.omit("parts of models", "only what a prop's model draws is used",
                  std::ranges::count(model.parts, false, &Part::drawn));
  const Box box = mesh.bounds();
  mesh.transform(Mat4(glm::dmat3(prop.scale)) *
                 placement(-at_height(on_ground(box.centre()), box.min.y)));
  return mesh;
}

Mesh furniture_mesh(const Site& site, const PropSpec& prop, Furniture kind) {
  Vec3 size_m = usual_size_m(kind);
  size_m.x = std::min(size_m.x, site.plan.square_m - 0.4);
  size_m.z = std::min(size_m.z, site.plan.square_m - 0.4);
  return make_furniture(
      {kind, prop.size_m.value_or(size_m), paint::wood, paint::metal, paint::vat});
}

const Square& square_under(const Site& site, const PropSpec& prop) {
  const Square* square = site.layout.at(prop.at);
  if (square == nullptr || square->is_run())
    throw InputError(
        prop.source,
        fmt::format("expected level floor at column {}, row {}, but there is {}", prop.at.column,
                    prop.at.row, square == nullptr ? "rock" : "a ramp or stair"));
  if (prop.against && site.layout.at(prop.at.beyond(*prop.against)) != nullptr &&
      !square->side_ledge_y[*prop.against])
    throw InputError(prop.source,
                     fmt::format("expected a wall or a ledge to the {} of column {}, row {}",
                                 side_names[*prop.against], prop.at.column, prop.at.row));
  return *square;
}

/// The label for `host`, which still stands on the origin.
Mesh label_mesh(Site& site, const PropSpec& prop, const Mesh& host) {
  constexpr Vec2 usual_m{1.1, 0.42};
  const Vec3 size_m = host.bounds().size();
  SignSpec spec{
      .words = prop.label,
      .theme = site.plan.showcase.sign_themes.at(site.plan.theme),
      .size_m = usual_m * std::min({1.0, 0.6 * size_m.x / usual_m.x, 0.28 * size_m.y / usual_m.y})};
  spec.theme.relief = 0;
  Mesh mesh = make_wrapped_label(host, spec.size_m, 0.625 * size_m.y,
                                 sign_face_material(site, spec, site.plan.theme, prop.source));
  if (mesh.size() == 0)
    throw InputError(prop.source,
                     "expected a solid front, such as a vat's or a crate's, to wrap the label on");
  return mesh;
}

void place(Site& site, const PropSpec& prop, const std::string& kind, const std::string& name) {
  const Square& square = square_under(site, prop);
  Mesh mesh = prop.furniture ? furniture_mesh(site, prop, *prop.furniture) : model_mesh(site, prop);
  const Vec3 size_m = mesh.bounds().size();
  Footprint wanted{square.rect.centre() + prop.offset_m, on_ground(size_m) / 2.0,
                   prop.turn - prop.against.value_or(0) * pi / 2};
  if (prop.against) {
    const Vec2 in = in_from_side(*prop.against);
    wanted.centre -= in * (site.plan.square_m / 2 - clear_inset_m - wanted.reach_m(in));
  }
  const double radius_m = glm::length(wanted.half_m);
  const double play_m = 0.75 * site.plan.square_m;
  const Surroundings surroundings(
      site, square, glm::distance(wanted.centre, square.rect.centre()) + radius_m + play_m,
      size_m.y);
  const auto fit = nearest_fit(surroundings, wanted, play_m);
  if (!fit)
    throw InputError(
        prop.source,
        fmt::format("'{}' ({:.2f} by {:.2f} m, {:.2f} m tall) does not fit at column {}, row {}; "
                    "expected a smaller size or more room",
                    name, size_m.x, size_m.z, size_m.y, prop.at.column, prop.at.row));
  for (const Square* near : site.squares_near(fit->centre, radius_m + site.options.player.radius_m))
    site.furniture[site.layout.index_of(*near)].push_back(*fit);
  Mesh label = prop.label.empty() ? Mesh() : label_mesh(site, prop, mesh);
  for (Mesh* own : {&mesh, &label})
    own->transform(placement(at_height(fit->centre, square.floor.from_y), fit->yaw));
  site.level.parts.push_back({name, kind, Role::prop, prop.source, std::move(mesh), true});
  if (label.size() > 0)
    site.level.parts.push_back(
        {name + "/label", "label", Role::label, prop.source, std::move(label)});
}

}  // namespace

void furnish(Site& site) {
  std::map<std::string, int> uses;
  for (const PropSpec& prop : site.plan.props) {
    const std::string kind =
        prop.furniture ? furniture_names[static_cast<size_t>(*prop.furniture)] : "model";
    std::string name = prop.name;
    if (name.empty()) name = prop.furniture ? kind : Path(prop.model).stem().stem().string();
    if (uses[name]++ > 0) name += "/" + prop.at.text();
    if (const int repeats = uses[name + "#"]++; repeats > 0)
      name += "/" + std::to_string(repeats + 1);
    place(site, prop, kind, name);
  }
}

}  // namespace snag
