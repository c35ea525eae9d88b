#include "harness/render/film.hpp"

#include <map>

#include "harness/core/process.hpp"
#include "harness/image/caption.hpp"
#include "harness/render/tour.hpp"
#include "harness/walk/paths.hpp"

namespace snag {
namespace {

constexpr double pace_m_per_s = 1.7;
constexpr double eye_m = 1.6;

/// The cheapest way from `from` to the first of `goals` that it comes to, which it removes.
std::vector<size_t> way_to_nearest(const Paths& paths, size_t from,
                                   std::map<size_t, std::string>& goals, std::string& caption) {
  std::optional<size_t> goal;
  const auto tree = paths.search(from, [&](size_t node) -> std::optional<double> {
    if (goals.contains(node)) {
      caption = goals.extract(node).mapped();
      goal = node;
      return std::nullopt;
    }
    // Floor costs more for each point round it that is off the floor, so the way keeps to the
    // middle.
    double toll = 1;
    for (int i = 0; i < 16; ++i)
      toll += paths.node_at(paths.position(node) +
                            at_height(heading(i * pi / 8) * (i % 2 == 0 ? 0.3 : 0.6), 0))
                  ? 0
                  : 0.5;
    return toll;
  });
  return goal ? tree.way_to(*goal) : std::vector<size_t>();
}

struct Waypoint {
  Vec3 position;
  std::string caption;
};

std::vector<Waypoint> route_of(const Survey& survey, const Paths& paths, const Stand& start,
                               double length_m) {
  const Walkable& walkable = survey.walkable();
  std::map<size_t, std::string> all_goals;
  const auto add_goal = [&](const Vec3& point, const std::string& caption) {
    if (const auto tread = walkable.nearest(on_ground(point), 1.5, point.y - 2.2, point.y))
      all_goals.emplace(*tread, caption);
  };
  for (const Landmark& landmark : survey.level().landmarks)
    add_goal(landmark.position, landmark.caption);
  if (all_goals.size() < 2) {
    for (const Camera& camera : tour_of(survey)) add_goal(camera.position, camera.caption);
  }
  std::vector<Waypoint> route{{start.position, "The start"}};
  size_t here = paths.node_at(start.position).value_or(0);
  // A small level is walked round more than once.
  for (size_t before = 0;
       before < route.size() &&
       static_cast<double>(route.size()) * walkable.grid.raster.cell_m < length_m;) {
    before = route.size();
    for (auto goals = all_goals; !goals.empty();) {
      std::string caption;
      const auto way = way_to_nearest(paths, here, goals, caption);
      if (way.empty()) break;
      if (way.size() < 15) continue;
      for (const size_t node : std::span(way).subspan(1))
        route.push_back({paths.position(node), caption});
      here = way.back();
    }
  }
  return route;
}

/// Relaxes the route like a string, but never off the floor.
void smooth(std::vector<Waypoint>& route, const Paths& paths) {
  for (int pass = 0; pass < 40; ++pass) {
    for (size_t i = 1; i + 1 < route.size(); ++i) {
      const Vec3 relaxed =
          glm::mix(route[i].position, (route[i - 1].position + route[i + 1].position) / 2.0, 0.6);
      if (paths.node_at(relaxed)) route[i].position = relaxed;
    }
  }
}

}  // namespace

std::vector<Camera> walk_through(const Survey& survey, double seconds) {
  constexpr double fastest_turn = radians(110) / film_rate;
  const auto& start = survey.start().stand;
  if (!survey.level().walked || !start)
    throw InputError({survey.level().file}, "there is no floor to walk on for a film");
  const Paths paths(survey.walkable());
  auto route = route_of(survey, paths, *start, pace_m_per_s * seconds);
  smooth(route, paths);
  std::vector<double> along_m{0};
  for (size_t i = 1; i < route.size(); ++i)
    along_m.push_back(along_m.back() + glm::distance(route[i - 1].position, route[i].position));
  const auto at = [&](double distance_m) {
    const size_t next = std::min<size_t>(
        std::ranges::upper_bound(along_m, distance_m) - along_m.begin(), route.size() - 1);
    if (next == 0 || distance_m >= along_m.back()) return route[next];
    return Waypoint{
        glm::mix(route[next - 1].position, route[next].position,
                 (distance_m - along_m[next - 1]) / (along_m[next] - along_m[next - 1])),
        route[next].caption};
  };

  std::vector<Camera> frames;
  double walked_m = 0;
  double yaw = 0;
  double turning = 0;
  double slope = 0;
  for (int i = 0; i < round_to_int(seconds * film_rate); ++i) {
    const Waypoint here = at(walked_m);
    const Vec3 ahead = at(walked_m + 1.2).position - here.position;
    const double off = glm::length(on_ground(ahead)) > 0.05
                           ? std::remainder(std::atan2(ahead.z, ahead.x) - yaw, 2 * pi)
                           : 0.2;
    turning =
        i == 0 ? 0 : std::lerp(turning, std::clamp(0.12 * off, -fastest_turn, fastest_turn), 0.3);
    yaw += i == 0 ? off : turning;
    slope = std::lerp(slope, 0.5 * ahead.y, 0.08);
    const Vec3 eye = here.position + up * std::min(eye_m, survey.level().player.height_m - 0.15);
    frames.push_back(
        camera_towards(here.caption, eye, eye + at_height(heading(yaw), slope - 0.08)));
    // Sharp turns are taken slowly.
    walked_m += pace_m_per_s / film_rate * (i == 0 ? 1 : std::max(0.25, std::cos(off)));
  }
  return frames;
}

std::vector<Camera> swing_round(const Part& part, double seconds) {
  constexpr double widest = radians(35);
  Vec3 front{0};
  for (size_t i = 0; i < part.mesh.size(); ++i) front += part.mesh.triangle(i).area_vector();
  const double middle =
      glm::length(on_ground(front)) > 1e-6 ? std::atan2(front.z, front.x) : pi / 2;
  const Box box = part.mesh.bounds();
  std::vector<Camera> frames;
  const int count = round_to_int(seconds * film_rate);
  frames.reserve(count);
  for (int i = 0; i < count; ++i) {
    const Vec3 out = at_height(heading(middle + widest * std::sin(2 * pi * i / count)), 0.1);
    frames.push_back(camera_towards(part.name, box.centre() + out * (0.8 * glm::length(box.size())),
                                    box.centre()));
  }
  return frames;
}

void write_film(const Studio& studio, const std::vector<Camera>& frames, const Path& file) {
  if (const auto failure = run_process({{"ffmpeg", "-version"}}).failure; !failure.empty())
    throw InputError("a film needs ffmpeg, which " + failure);
  std::string pictures;
  for (const Camera& camera : frames) {
    Image image = studio.photograph(camera, false);
    draw_caption(image, camera.caption);
    pictures += encode_png(image);
  }
  const ProcessResult run = run_process({.command = {"ffmpeg",
                                                     "-loglevel",
                                                     "quiet",
                                                     "-f",
                                                     "image2pipe",
                                                     "-framerate",
                                                     std::to_string(film_rate),
                                                     "-i",
                                                     "-",
                                                     "-c:v",
                                                     "libvpx",
                                                     "-deadline",
                                                     "realtime",
                                                     "-b:v",
                                                     "1500k",
                                                     "-pix_fmt",
                                                     "yuv420p",
                                                     "-f",
                                                     "webm",
                                                     "-y",
                                                     "file:" + file.string() + ".part"},
                                         .input = std::move(pictures),
                                         .limit_s = 600});
  if (!run.failure.empty()) throw InputError({file.string()}, "ffmpeg " + run.failure);
  std::filesystem::rename(file.string() + ".part", file);
}

}  // namespace snag
