#include "harness/testing/fixtures.hpp"

#include "checks/catalogue.hpp"
#include "harness/core/text.hpp"
#include "harness/geometry/shapes.hpp"
#include "harness/parts/parts.hpp"
#include "harness/plan/build.hpp"

namespace snag::fixtures {

Level classified(Level level) {
  classify_parts(level);
  return level;
}

Level empty_level() {
  return {.file = "test.glb",
          .materials = {{.name = "grey"},
                        {.name = "red", .colour = {0.8, 0.1, 0.1}},
                        {.name = "two-sided", .double_sided = true},
                        {.name = "glass", .opacity = 0.3, .alpha = Alpha::blended}}};
}

std::vector<Part> room_parts(const Box& inside, const std::string& prefix) {
  Mesh box = make_box(inside, grey);
  box.flip();
  std::vector<Part> parts;
  for (const char* name :
       {"wall/west", "wall/east", "floor", "ceiling", "wall/north", "wall/south"})
    parts.push_back({.name = prefix + name,
                     .mesh = box.subset([&](size_t i) { return i / 2 == parts.size(); })});
  return parts;
}

Level box_room(double floor_y) {
  Level level = empty_level();
  level.parts = room_parts({{-2, floor_y, -2}, {2, floor_y + 3, 2}});
  return level;
}

Level two_rooms(double gap_m, double door_width_m, double door_height_m) {
  Level level = box_room();
  for (Part& part : room_parts({{2 + gap_m, 0, -2}, {6 + gap_m, 3, 2}}, "far/"))
    level.parts.push_back(part);
  for (const char* name : {"wall/east", "far/wall/west"})
    carve(part_named(level, name).mesh,
          Box{{1.9, -1, -door_width_m / 2}, {2.1 + gap_m, door_height_m, door_width_m / 2}});
  level.start = Vec3(0);
  return level;
}

Level plan_level(const std::string& text) { return build_level(read_plan(text, "test.plan.toml")); }

Part& add_box(Level& level, const std::string& name, const Box& box, Role role,
              MaterialId material) {
  return level.parts.emplace_back(
      Part{.name = name,
           .role = role,
           .mesh = make_box(box, material),
           .basis = role == Role::structure ? Basis::guessed : Basis::declared});
}

Part& add_quad(Level& level, const std::string& name, const std::vector<Vec3>& corners,
               MaterialId material) {
  add_face(level.parts.emplace_back(Part{name}).mesh, corners, material);
  return level.parts.back();
}

Part& part_named(Level& level, const std::string& name) {
  const auto part = std::ranges::find(level.parts, name, &Part::name);
  if (part == level.parts.end()) throw std::logic_error("no part " + name);
  return *part;
}

Level without(Level level, const std::string& pattern) {
  if (std::erase_if(level.parts, [&](const Part& part) { return matches(pattern, part.name); }) ==
      0)
    throw std::logic_error("no part " + pattern);
  return level;
}

Level with_collision(Level level) {
  for (const Part& part : std::vector(level.parts)) {
    if (part.role == Role::structure)
      level.parts.push_back(
          {.name = "rock/" + part.name, .role = Role::collision, .mesh = part.mesh});
  }
  return level;
}

Level transformed(Level level, const Mat4& matrix) {
  for (Part& part : level.parts) part.mesh.transform(matrix);
  if (level.start) level.start = snag::transformed(matrix, *level.start);
  level.ground.reset();
  return level;
}

void carve(Mesh& mesh, const Mat4& level_from_cube) {
  std::vector<std::pair<Vec3, Vec3>> planes;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double half : {-0.5, 0.5})
      planes.emplace_back(Vec3(level_from_cube[3]) + Vec3(level_from_cube[axis]) * half,
                          Vec3(level_from_cube[axis]) * half);
  }
  Mesh pieces;
  const Mesh untouched = mesh.subset([&](size_t i) {
    std::vector<std::vector<Vec3>> outside;
    std::vector<Triangle> rest{mesh.triangle(i)};
    for (const auto& [point, normal] : planes) {
      for (const Triangle& triangle : std::exchange(rest, {})) {
        Polygon out(triangle);
        Polygon in(triangle);
        out.keep(point, normal);
        in.keep(point, -normal);
        outside.emplace_back(out.begin(), out.end());
        for (const Vec3* corner = in.begin() + 2; corner < in.end(); ++corner)
          rest.push_back({{*in.begin(), *(corner - 1), *corner}});
      }
    }
    for (const auto& corners : rest.empty() ? decltype(outside)() : outside) {
      std::vector<Vec2> uvs;
      uvs.reserve(corners.size());
      for (const Vec3& corner : corners) uvs.push_back(mesh.uv_at(i, corner));
      add_face(pieces, corners, mesh.materials[i], uvs);
    }
    return rest.empty();
  });
  mesh = untouched;
  mesh.append(pieces);
}

void carve(Mesh& mesh, const Box& box) {
  carve(mesh, Mat4{{box.size().x, 0, 0, 0},
                   {0, box.size().y, 0, 0},
                   {0, 0, box.size().z, 0},
                   {box.centre(), 1}});
}

CheckResult run_check(const std::string& id, const Level& level, const std::string& settings) {
  const auto check = std::ranges::find(catalogue(), id, &Check::id);
  if (check == catalogue().end()) throw std::logic_error("no check " + id);
  ConfiguredCheck configured{&*check, Settings(check->settings)};
  configured.settings.read(Toml::parse(settings, "snag.toml"));
  return run_checks(Survey(classified(level)), {configured}).result.checks.at(0);
}

SceneResult run_all(const Level& level) {
  std::vector<ConfiguredCheck> checks;
  for (const Check& check : catalogue()) checks.push_back({&check, Settings(check.settings)});
  return run_checks(Survey(classified(level)), checks).result;
}

std::string complaints(const CheckResult& check) {
  std::string text = check.status == Status::pass || check.status == Status::fail
                         ? ""
                         : check.id + ": " + check.reason + "\n";
  for (const Finding& finding : check.findings) text += check.id + ": " + finding.message + "\n";
  return text;
}

std::string complaints(const SceneResult& scene) {
  std::string text;
  for (const CheckResult& check : scene.checks)
    text += check.status == Status::skipped ? "" : complaints(check);
  return text;
}

Path program() { return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "snag"; }

Path source_folder() { return program().parent_path().parent_path(); }

std::optional<Path> shared_levels() {
  const Path folder = source_folder().parent_path() / "shared" / "levels";
  return std::filesystem::is_directory(folder) ? std::optional(folder) : std::nullopt;
}

}  // namespace snag::fixtures
