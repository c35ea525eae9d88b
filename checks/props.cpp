#include "checks/props.hpp"

namespace snag {

FaceFilter fixed_faces(const Survey& survey) {
  return [&things = survey.things()](const Face& face) { return things.is_fixed(face); };
}

FaceFilter faces_beside(const Survey& survey, const Thing& prop) {
  return [&things = survey.things(), &prop](const Face& face) {
    return face.part != prop.part || (prop.is_piece && things.of(face) != &prop);
  };
}

std::vector<Vec3> feet_of(const Thing& prop) {
  constexpr size_t most = 64;
  std::vector<Vec3> feet;
  for (const Triangle& triangle : prop.triangles) {
    for (const Vec3& corner : triangle.corners) {
      if (corner.y < prop.bounds.min.y + 0.005 && std::ranges::find(feet, corner) == feet.end() &&
          feet.size() < most)
        feet.push_back(corner);
    }
  }
  return feet;
}

std::optional<Hit> support_under(const Survey& survey, const Thing& prop, const Vec3& foot) {
  const double sunk_m = std::min(0.15, prop.bounds.size().y / 2);
  const auto hit =
      survey.drawn().first_shown({foot + up * sunk_m, -up}, faces_beside(survey, prop));
  return hit && !is_steep(hit->normal) ? hit : std::nullopt;
}

bool stands(const Survey& survey, const Thing& prop) {
  return std::ranges::any_of(feet_of(prop), [&](const Vec3& foot) {
    const auto support = support_under(survey, prop, foot);
    return support && foot.y - support->position.y < 0.02;
  });
}

bool is_in_the_open(const Survey& survey, const Vec3& point) {
  return survey.level().walked && !survey.is_sealed() &&
         survey.space().at(point) == Place::outdoors;
}

bool is_buried(const Survey& survey, const Thing& prop) {
  const FaceFilter is_fixed = [&](const Face& face) {
    return survey.things().is_fixed(face) && (prop.is_piece || face.part != prop.part);
  };
  const Vec3 centre = prop.bounds.centre();
  const auto is_in_the_solid = [&](const Vec3& point) {
    const Space::Burial burial = survey.space().burial(point, is_fixed);
    return burial == Space::Burial::by_one_sided ||
           (burial != Space::Burial::none && survey.space().at(point) == Place::solid);
  };
  if (!is_in_the_solid(centre)) return false;
  // Its outermost corners, drawn in a little from any face that they lie flush with.
  constexpr int ways = 14;
  for (int i = 0; i < ways; ++i) {
    const Vec3 way = sphere_direction(i, ways);
    Vec3 outermost = centre;
    for (const Triangle& triangle : prop.triangles) {
      for (const Vec3& corner : triangle.corners)
        outermost = glm::dot(corner - outermost, way) > 0 ? corner : outermost;
    }
    const Vec3 point = glm::mix(outermost, centre, 0.02);
    if (!is_in_the_solid(point) || survey.eye_on(point, way, is_fixed)) return false;
  }
  return true;
}

std::vector<Copy> judged_by_copies(const Things& things,
                                   const std::function<bool(const Thing&)>& is_clear,
                                   std::vector<PropFault> faults) {
  std::map<size_t, std::vector<std::pair<const Thing*, bool>>> assets;
  for (const PropFault& fault : faults) {
    if (fault.copy.defect.severity == Severity::warning) assets[fault.prop->asset];
  }
  for (const Thing& thing : things.all()) {
    if (const auto asset = assets.find(thing.asset); asset != assets.end())
      asset->second.emplace_back(&thing, is_clear(thing));
  }
  std::vector<Copy> kept;
  for (PropFault& fault : faults) {
    int clear = 0;
    int caught = 0;
    for (const auto& [copy, is_free] : assets[fault.prop->asset]) {
      // One box is scaled to a crate, and another to a rung.
      const double scale = copy->bounds.size().y / fault.prop->bounds.size().y;
      if (!copy->plain || (scale > 0.5 && scale < 2)) ++(is_free ? clear : caught);
    }
    if (!fault.prop->plain && clear > std::max(1, caught))
      fault.copy.defect.severity = Severity::error;
    if (fault.copy.defect.severity == Severity::error || caught <= std::max(1, clear))
      kept.push_back(std::move(fault.copy));
  }
  return kept;
}

std::optional<Sighting> sighting_of(const Survey& survey, const Piece& piece) {
  constexpr int most_tried = 12;
  constexpr double near_enough_m = 3;
  const Mesh& mesh = piece.part->mesh;
  const auto triangles = piece.spread(most_tried);
  const double radius_m = glm::length(piece.bounds.size()) / 2;
  std::optional<Sighting> best;
  double best_view = 0;
  int seen = 0;
  for (size_t i = 0; i < triangles.size(); ++i) {
    const Triangle triangle = mesh.triangle(triangles[i]);
    const bool is_again = i > 0 && triangles[i] == triangles[i - 1];
    const Vec3 point = glm::mix(triangle.centre(), triangle[static_cast<int>(i)],
                                is_again ? 0.7 - 0.05 * static_cast<double>(i) : 0.0);
    auto eye = survey.eye_on(point, triangle.normal());
    if (!eye && survey.level().materials[mesh.materials[triangles[i]]].double_sided)
      eye = survey.eye_on(point, -triangle.normal());
    // A point that shows only through the back of another face is under the ground.
    if (!eye || survey.sight().first_hit(ray_between(*eye, glm::mix(point, *eye, 0.01)))) continue;
    // So is an eye that is in a fold of double-sided ground.
    if (survey.space().burial(*eye) != Space::Burial::none &&
        survey.space().at(*eye) != Place::room)
      continue;
    ++seen;
    // Near, square on, and with the piece all round it.
    const Ray ray = ray_between(*eye, point);
    const double view = std::abs(glm::dot(ray.direction, triangle.normal())) /
                        std::max(near_enough_m, ray.length) /
                        (radius_m + glm::distance(point, piece.bounds.centre()));
    if (view <= 1.001 * best_view) continue;
    best_view = view;
    best = {point, *eye, triangles[i]};
  }
  if (best) best->area_m2 = piece.area_m2 * seen / static_cast<double>(triangles.size());
  return best;
}

std::map<std::string, double> move_details(const Survey& survey, const Vec3& move) {
  const Vec3 in_file = survey.level().space.direction_to_file(move);
  return {{"move_x", in_file.x}, {"move_y", in_file.y}, {"move_z", in_file.z}};
}

}  // namespace snag
