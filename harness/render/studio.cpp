#include "harness/render/studio.hpp"

#include "harness/render/choice.hpp"
#include "harness/render/shader_timing.hpp"
#include "harness/shader/operations.hpp"
#include "harness/shader/program.hpp"

namespace snag {
namespace {

constexpr Vec3 void_colour{1, 0.1, 0.85};
constexpr Vec3 sky_colour{0.6, 0.74, 0.9};

/// The smallest rectangle round a prop, to the nearest 3 degrees.
Contact contact_of(const Mesh& mesh) {
  const Box bounds = mesh.bounds();
  Contact best{.half_m = Vec2(infinity), .base_y = bounds.min.y};
  for (int angle = 0; angle < 90; angle += 3) {
    const Vec2 axis = heading(radians(angle));
    Box box;
    for (const glm::vec3& position : mesh.positions) {
      const Vec2 point = on_ground(position);
      box.add({glm::dot(point, axis), 0, glm::dot(point, facing_of(axis))});
    }
    const Vec2 half_m = on_ground(box.size()) / 2.0;
    if (half_m.x * half_m.y < (1 - tie_share) * best.half_m.x * best.half_m.y)
      best = {axis * box.centre().x + facing_of(axis) * box.centre().z, half_m, axis, bounds.min.y};
  }
  best.size_m =
      std::max(0.01, std::min({2 * best.half_m.x, 2 * best.half_m.y, 2 * bounds.size().y, 0.8}));
  return best;
}

/// A scatter of the surfaces in a camera's view, lifted a little off them.
std::vector<Vec3> points_seen(const RayScene& scene, const Camera& camera) {
  constexpr int across = 8;
  constexpr int down = 5;
  std::vector<Vec3> points;
  for (int row = 0; row < down; ++row) {
    for (int column = 0; column < across; ++column) {
      const auto hit = scene.first_shown(camera.ray(
          Vec2((2.0 * column + 1) / across - 1, (2.0 * row + 1) / down - 1) + on_ground(off_grid)));
      if (hit) points.push_back(hit->position + hit->normal * 0.02);
    }
  }
  return points;
}

/// For a level with no lights: a lamp carried above the camera, and suns that tell walls apart.
std::vector<Light> fallback_lights(const Camera& camera, bool outdoors) {
  return {{.colour = Vec3(1, 0.93, 0.82) * (outdoors ? 0.9 : 0.6),
           .direction = glm::normalize(Vec3(-0.45, -0.8, -0.3)),
           .shadows = outdoors},
          {.colour = {0.24, 0.28, 0.35},
           .direction = glm::normalize(Vec3(0.6, 0.3, 0.7)),
           .shadows = false},
          {.position = camera.position + up * 0.3, .colour = {3, 2.85, 2.6}, .shadows = false}};
}

/// Lamps may share a place, and suns have none.
Vec3 place_of(const Light& light) {
  return light.direction.value_or(light.position) + 0.01 * light.colour +
         (light.shadows ? off_grid : Vec3(0));
}

// Only the key casts shadows, so a lamp is left out unless it reaches something in view.
std::vector<Light> lights_for(const Survey& survey, const Camera& camera,
                              const std::vector<Vec3>& seen) {
  constexpr size_t most_tried = 64;
  const Level& level = survey.level();
  std::vector<Candidate<Light>> by_nearness;
  by_nearness.reserve(level.lights.size());
  for (const Light& light : level.lights)
    by_nearness.push_back({light.direction ? 0 : -glm::distance(light.position, camera.position),
                           place_of(light), light});
  std::vector<Candidate<Light>> by_strength;
  for (const Light& light : best_of(std::move(by_nearness), most_tried)) {
    double weight = light.direction && !light.shadows ? 1e-6 : 0;
    for (const Vec3& point : seen) {
      const Ray ray =
          light.direction ? Ray{point, -*light.direction} : ray_between(point, light.position);
      if (survey.sight().first_hit({point, ray.direction, std::max(0.0, ray.length - 0.3)}))
        continue;
      weight += glm::length(light.colour) / (light.direction ? 1 : ray.length * ray.length + 2);
    }
    if (weight > 0) by_strength.push_back({weight, place_of(light), light});
  }
  std::vector<Light> lights = best_of(std::move(by_strength), lights_a_frame);
  if (lights.empty()) return fallback_lights(camera, level.walked && !survey.is_sealed());
  if (const auto key = std::ranges::find_if(lights, &Light::shadows); key != lights.end())
    std::rotate(lights.begin(), key, key + 1);
  return lights;
}

/// Those that are largest in the picture.
std::vector<Contact> contacts_for(const std::vector<Contact>& contacts, const Camera& camera) {
  std::vector<Candidate<Contact>> candidates;
  candidates.reserve(contacts.size());
  for (const Contact& contact : contacts) {
    const Vec3 base = at_height(contact.centre, contact.base_y);
    const auto place = camera.project(base + off_grid);
    const bool in_view = place && std::abs(place->x) < 2;
    candidates.push_back(
        {-glm::distance(base, camera.position) / contact.size_m * (in_view ? 1 : 20),
         base + 0.01 * at_height(contact.half_m, 0), contact});
  }
  return best_of(std::move(candidates), contacts_a_frame);
}

Camera shadow_camera(const Light& key, const Box& subject) {
  constexpr double widest_m = 40;
  Camera camera = camera_towards("", key.position, key.position - up);
  camera.fov_y = radians(150);
  if (key.direction) {
    const double radius_m = std::clamp(0.58 * glm::length(subject.size()), 0.1, widest_m);
    camera =
        camera_towards("", subject.centre() - *key.direction * (2 * radius_m), subject.centre());
    camera.half_height_m = radius_m;
  }
  camera.width_px = camera.height_px = key.direction ? 1536 : 512;
  return camera;
}

}  // namespace

Studio::Studio(const Survey& survey) : survey_(survey) {
  const Level& level = survey.level();
  for (const Material& material : level.materials) {
    if (material.shader) check_compiles(material);
  }
  for (const Part& part : level.parts) {
    if (part.role == Role::prop && part.mesh.size() > 0 && level.atmosphere.contact_shadows)
      contacts_.push_back(contact_of(part.mesh));
  }
  if (std::ranges::none_of(level.materials, failed_in_timing)) {
    canvas().load(level);
    return;
  }
  Level plainer = level;
  for (Material& material : plainer.materials) {
    if (failed_in_timing(material)) material.shader.reset();
  }
  canvas().load(plainer);
}

Frame Studio::frame_for(const Camera& camera, bool shadows) const {
  const Level& level = survey_.level();
  Box bounds = survey_.drawn().bounds();
  for (const Part& part : level.parts) {
    if (is_painted_sky(part)) bounds.add(part.mesh.bounds());
  }
  const auto seen = points_seen(survey_.drawn(), camera);
  Frame frame{.camera = camera,
              .lights = lights_for(survey_, camera, seen),
              .contacts = contacts_for(contacts_, camera),
              .atmosphere = level.atmosphere};
  // Round a table top is only fog. Elsewhere the void is a colour that nothing else is.
  frame.background = !level.walked          ? tone_mapped(level.atmosphere.fog)
                     : !survey_.is_sealed() ? sky_colour
                                            : void_colour;
  if (!bounds.empty())
    frame.far_m = glm::distance(camera.position, bounds.centre()) + glm::length(bounds.size());
  if (level.walked)
    frame.atmosphere.fog_end_m = std::max(frame.atmosphere.fog_end_m, 3 * frame.far_m);

  if ((shadows || frame.lights[0].direction) && frame.lights[0].shadows && !seen.empty()) {
    // A sun's shadows are spent on the props where there is only a table top, or else on the view.
    Box subject;
    for (const Part& part : level.parts) {
      if (part.role == Role::prop && !level.walked) subject.add(part.mesh.bounds());
    }
    if (subject.empty())
      std::ranges::for_each(seen, [&](const Vec3& point) { subject.add(point); });
    frame.shadow_camera = shadow_camera(frame.lights[0], subject);
  }
  return frame;
}

Image Studio::photograph(const Camera& camera, bool shadows) const {
  const Level& level = survey_.level();
  Image image = canvas().draw(frame_for(camera, shadows));
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const glm::vec2 off =
          glm::vec2(x + 0.5, y + 0.5) / glm::vec2(image.width, image.height) * 2.0F - 1.0F;
      const float out = glm::dot(off, off) / 2;
      image.at(x, y) = {glm::vec3(image.at(x, y)) *
                                (1 - static_cast<float>(level.atmosphere.vignette) * out * out) +
                            0.5F,
                        255};
    }
  }
  return image;
}

bool is_blank(const Image& image) {
  // The vignette shades even an empty frame, but it leaves the frame the same when turned over.
  for (size_t i = 0; i < image.pixels.size() / 2; ++i) {
    if (glm::distance(glm::vec3(image.pixels[i]),
                      glm::vec3(image.pixels[image.pixels.size() - 1 - i])) > 2)
      return false;
  }
  const Pixel middle = image.at(image.width / 2, image.height / 2);
  for (int x = image.width / 3; x < image.width / 2; ++x) {
    if (glm::distance(glm::vec3(image.at(x, image.height / 2)), glm::vec3(middle)) > 2)
      return false;
  }
  return true;
}

}  // namespace snag
