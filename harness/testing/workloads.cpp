#include "harness/testing/workloads.hpp"

#include <fmt/format.h>

#include <sstream>

#include "harness/core/process.hpp"
#include "harness/core/random.hpp"
#include "harness/exporter/glb.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/plan/random_plan.hpp"
#include "harness/testing/fixtures.hpp"
#include "harness/testing/stopwatch.hpp"

namespace snag::workloads {
namespace {

/// Cuts each triangle into `n` by `n`.
Mesh subdivided(const Mesh& mesh, unsigned n) {
  Mesh fine;
  for (size_t t = 0; t < mesh.size(); ++t) {
    const Triangle triangle = mesh.triangle(t);
    for (unsigned row = 0; row <= n; ++row) {
      for (unsigned column = 0; column <= row; ++column) {
        const auto here = static_cast<unsigned>(fine.positions.size());
        const Vec3 point = (triangle[0] * (1.0 * n - row) + triangle[1] * (1.0 * row - column) +
                            triangle[2] * (1.0 * column)) /
                           (1.0 * n);
        fine.positions.emplace_back(point);
        fine.uvs.emplace_back(mesh.uv_at(t, point));
        if (column == 0) continue;
        fine.triangles.emplace_back(here - row - 1, here - 1, here);
        if (column < row) fine.triangles.emplace_back(here - row - 1, here, here - row);
      }
    }
    fine.materials.resize(fine.size(), mesh.materials[t]);
  }
  return fine;
}

/// A blockout in which half of the triangles are finely cut structure, and half are statues.
std::string dense_level(int rooms_across, int rooms_down, size_t triangles) {
  Level level = fixtures::plan_level(random_plan(5, rooms_across, rooms_down));
  const auto cuts = static_cast<unsigned>(std::sqrt(0.5 * triangles / level.drawn_triangles()));
  std::vector<Vec3> places;
  for (Part& part : level.parts) {
    const Box box = part.mesh.bounds();
    if (part.kind == "floor" && box.size().y == 0) places.push_back(box.centre());
    if (part.drawn()) part.mesh = subdivided(part.mesh, cuts);
  }
  std::vector<Vec2> profile{{0, 0}};
  for (int i = 0; i <= 100; ++i) profile.emplace_back(0.1 + 0.03 * std::sin(0.3 * i), 0.003 * i);
  profile.emplace_back(0, 0.3);
  const Mesh statue = make_lathe(profile, 100, 0);
  const size_t count = (triangles - level.drawn_triangles()) / statue.size() + 1;
  for (size_t i = 0; i < count; ++i) {
    level.parts.push_back({fmt::format("statue/{}", i), "model", Role::prop, {}, statue});
    level.parts.back().mesh.transform(
        placement(places[i * places.size() / count] + Vec3(0.01, 0, 0)));
  }
  return encode_glb(level);
}

/// Rolling hills in squares of 4 m, with a house to every 8,000 m².
std::string open_ground(int side_m) {
  const auto ground_at = [](double x, double z) {
    return Vec3(x, 15 * std::sin(x / 70) * std::cos(z / 90) + 5 * std::sin(x / 23 + z / 31), z);
  };
  Level level = fixtures::empty_level();
  Mesh mesh;
  const unsigned row = side_m / 4 + 1;
  for (unsigned z = 0; z < row; ++z) {
    for (unsigned x = 0; x < row; ++x) {
      mesh.positions.emplace_back(ground_at(4.0 * x, 4.0 * z));
      if (x == 0 || z == 0) continue;
      const unsigned here = z * row + x;
      mesh.triangles.emplace_back(here - row - 1, here - 1, here - row);
      mesh.triangles.emplace_back(here - row, here - 1, here);
    }
  }
  mesh.materials.resize(mesh.size(), fixtures::grey);
  level.parts.push_back({.name = "terrain", .mesh = std::move(mesh)});
  level.start = ground_at(side_m / 2.0, side_m / 2.0);
  Random random(1);
  for (int i = 0; i < side_m * side_m / 8000; ++i) {
    const int x = random.whole(10, side_m - 10);
    const Vec3 place = ground_at(x, random.whole(10, side_m - 10));
    fixtures::add_box(level, fmt::format("house/{}", i), {place - 4.0, place + Vec3(4, 6, 4)},
                      Role::structure);
  }
  return encode_glb(level);
}

/// A hall whose floor is strips, each with a picture of its own.
std::string textured_hall(int count) {
  constexpr int side = 4096;
  Level level = fixtures::empty_level();
  level.parts = fixtures::room_parts({{0, 0, 0}, {0.5 * count, 3, 4}});
  level = fixtures::without(level, "floor");
  for (int i = 0; i < count; ++i) {
    const auto paint = [i] { return Image(side, side, Pixel(60 + i, 120, 90, 255)); };
    level.materials.push_back(
        {.name = fmt::format("paint {}", i),
         .texture = std::make_shared<Texture>(i, paint, ImageHeader{side, side})});
    const double x = 0.5 * i;
    fixtures::add_quad(level, fmt::format("floor/{}", i),
                       {{x, 0, 0}, {x, 0, 4}, {x + 0.5, 0, 4}, {x + 0.5, 0, 0}},
                       level.materials.size() - 1);
  }
  return encode_glb(level);
}

void write_input(const std::string& name, const Path& path) {
  if (name == "room") write_file(path, "map = '''\nE..\n...\n'''\n");
  if (name == "small") write_file(path, random_plan(23, 3, 3));
  if (name == "medium") write_file(path, random_plan(24, 7, 4));
  if (name == "large") write_file(path, random_plan(25, 17, 16));
  if (name == "dense-0.5M") write_file(path, dense_level(2, 2, 500'000));
  if (name == "dense-5M") write_file(path, dense_level(8, 5, 5'000'000));
  if (name.starts_with("ground-")) write_file(path, open_ground(std::stoi(name.substr(7))));
  if (name.starts_with("textures-")) write_file(path, textured_hall(std::stoi(name.substr(9))));
  for (int i = 0; name.starts_with("scenes-") && i < std::stoi(name.substr(7)); ++i)
    write_file(path / fmt::format("{}.plan.toml", i), random_plan(1000 + i, 1, 1));
}

}  // namespace

Path input(const std::string& name) {
  Path path = output("inputs") / name;
  if (!name.starts_with("scenes-"))
    path += name.find('-') != std::string::npos ? ".glb" : ".plan.toml";
  if (!std::filesystem::exists(path)) write_input(name, path);
  return path;
}

Path output(const std::string& name) {
  return fixtures::program().parent_path() / "benchmarks" / name;
}

Words check_of(const Path& file, const Words& flags) {
  Words words{"snag", "check", file, "--no-cache", "--out", output("report")};
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

Cost cost_of(Words command, Refusal refusal) {
  if (command[0] == "snag") command[0] = fixtures::program();
  command.insert(command.begin(), {"time", "--format=\n%M %U %S"});
  ProcessResult run;
  const double seconds =
      seconds_of([&] { run = run_process({.command = command, .limit_s = 3600}); });
  if (!run.failure.empty() && run.failure != "exited with 1" &&
      (refusal == Refusal::fails || run.failure != "exited with 2"))
    throw std::runtime_error(
        fmt::format("{} {}: {}", fmt::join(command, " "), run.failure, run.output.substr(0, 500)));
  std::istringstream last_line(run.output.substr(run.output.rfind('\n', run.output.size() - 2)));
  double kilobytes = 0;
  double user_s = 0;
  double system_s = 0;
  last_line >> kilobytes >> user_s >> system_s;
  return {seconds, kilobytes / 1024, user_s + system_s};
}

}  // namespace snag::workloads
