#include "harness/sight/fan.hpp"

namespace snag {
namespace {

constexpr size_t most_leaks = 20000;

/// A single ray can slip through an exact seam, but not together with both of its neighbours.
bool escapes_broadly(const Survey& survey, const Ray& ray, double apart_m) {
  const Vec3 across = perpendicular(ray.direction);
  const Vec3 over = glm::cross(ray.direction, across);
  return std::ranges::all_of(std::array{across * 0.8 + over * 0.6, over * 0.8 - across * 0.6},
                             [&](const Vec3& way) {
                               return escapes(survey, {ray.origin + way * apart_m, ray.direction});
                             });
}

/// Whether the rock that `ray` meets is the level's shell: the ray then comes back in through the
/// back of a wall, or else nothing is drawn near the rock and there is no floor beyond it.
bool leaves_the_shell(const Survey& survey, const Ray& ray, const Hit& rock, double slack_m) {
  const auto next =
      survey.sight().first_hit({ray.at(rock.distance_m - slack_m), ray.direction}, is_structure);
  if (next && !next->shows()) return true;
  const Vec3 beyond = rock.position - rock.normal * slack_m;
  return !survey.drawn().nearest(rock.position, 0.5) &&
         !survey.drawn().first_shown({beyond, -up, std::max(0.0, beyond.y - ray.origin.y) + 3});
}

}  // namespace

std::vector<glm::vec3> FanSpec::directions() const {
  std::vector<glm::vec3> result;
  for (int p = 0; p < pitches; ++p) {
    const double pitch = std::lerp(lowest_pitch, highest_pitch, p / std::max(1.0, pitches - 1.0));
    // Half a step off the axes, so that rays do not run along the seams of a grid.
    for (int h = 0; h < headings; ++h)
      result.emplace_back(
          at_height(heading(2 * pi * (h + 0.5) / headings) * std::cos(pitch), std::sin(pitch)));
  }
  return result;
}

// A packet holds one direction from neighbouring eyes: such rays stay together far longer than
// rays that fan out from one eye.
std::vector<FanMiss> cast_fan(const Survey& survey, const FanSpec& spec) {
  const RayScene& sight = survey.sight();
  const RayScene& rock = survey.bare_rock();
  const auto& spots = survey.ground().spots;
  const auto directions = spec.directions();
  const size_t heights = spec.eye_heights_m.size();
  const size_t eyes = spots.size() * heights;
  const size_t packets = (eyes + RayScene::packet_size - 1) / RayScene::packet_size;
  const auto slack_m = static_cast<float>(spec.slack_m);
  return parallel_gather<FanMiss>(packets, [&](size_t packet, std::vector<FanMiss>& misses) {
    const size_t first = packet * RayScene::packet_size;
    RayScene::Origins origins;
    for (size_t eye = first; eye < std::min(eyes, first + RayScene::packet_size); ++eye)
      origins.add(spots[eye / heights].eye(spec.eye_heights_m[eye % heights]));
    RayScene::Distances rocks;
    rocks.fill(std::numeric_limits<float>::max());
    for (uint32_t d = 0; d < directions.size(); ++d) {
      const auto faces = sight.first_shown(origins, directions[d]);
      if (!rock.empty()) rocks = rock.first_shown(origins, directions[d]);
      for (size_t i = 0; i < origins.count; ++i) {
        if (faces[i] - slack_m < rocks[i]) continue;
        misses.push_back({static_cast<uint32_t>((first + i) / heights), d,
                          static_cast<uint16_t>((first + i) % heights), std::isfinite(faces[i])});
      }
    }
  });
}

std::vector<Leak> confirm_leaks(const Survey& survey, const FanSpec& spec,
                                const std::vector<FanMiss>& misses) {
  const auto directions = spec.directions();
  const double apart_m = 2 * resolution_m(survey);
  // Each sort is thinned alone, so that many rays through stand-in colliders crowd out no hole.
  const auto past_rock = static_cast<size_t>(std::ranges::count_if(misses, &FanMiss::met_a_face));
  const std::array strides{(misses.size() - past_rock) / most_leaks + 1,
                           past_rock / most_leaks + 1};
  return parallel_gather<Leak>(misses.size(), [&](size_t i, std::vector<Leak>& leaks) {
    const FanMiss& miss = misses[i];
    if ((i * 0x9E3779B97F4A7C15ULL >> 32U) % strides[miss.met_a_face ? 1 : 0] != 0) return;
    const Ray ray{survey.ground().spots[miss.spot].eye(spec.eye_heights_m[miss.height]),
                  directions[miss.direction]};
    if (!miss.met_a_face) {
      if (escapes_broadly(survey, ray, apart_m)) leaks.push_back({ray});
      return;
    }
    const auto rock = survey.bare_rock().first_shown(ray);
    if (rock &&
        !survey.sight().nearest(rock->position, 0.01,
                                [&](const Face& face) {
                                  return face.two_sided ||
                                         glm::dot(face.triangle().area_vector(), ray.direction) < 0;
                                }) &&
        leaves_the_shell(survey, ray, *rock, spec.slack_m))
      leaks.push_back({.ray = ray, .rock_m = rock->distance_m});
  });
}

}  // namespace snag
