#include "harness/render/gl/scene.hpp"

#include <cstring>
#include <osg/BlendFunc>
#include <osg/Depth>
#include <osg/Geometry>
#include <set>

namespace snag::gl {
namespace {

/// Faces are batched by material within cubes of this size, so that those out of view are culled.
constexpr double batch_m = 24;

template <typename Array, typename Values, typename Value>
void add_vertex(osg::Array* array, const Values& values, unsigned index, const Value& absent) {
  if (array == nullptr || array->getBinding() == osg::Array::BIND_OVERALL) return;
  const Value value = values.empty() ? absent : Value(values[index]);
  auto& list = static_cast<Array*>(array)->asVector();
  std::memcpy(list.emplace_back().ptr(), &value, sizeof value);
}

/// Which arrays a batch needs, as bits. Most large meshes need few, and each is held twice.
enum Arrays : int { normals = 1, colours = 2, grain = 4, uvs = 8 };

osg::ref_ptr<osg::Geometry> empty_batch(int arrays) {
  const auto array = [&](Arrays which) {
    auto* values = new osg::Vec3Array((arrays & which) != 0 ? osg::Array::BIND_PER_VERTEX
                                                            : osg::Array::BIND_OVERALL);
    if ((arrays & which) == 0) values->push_back({0, 0, 0});
    return values;
  };
  osg::ref_ptr geometry = new osg::Geometry;
  geometry->setUseDisplayList(false);
  geometry->setUseVertexBufferObjects(true);
  geometry->setVertexArray(new osg::Vec3Array);
  geometry->setNormalArray(array(normals));
  const bool coloured = (arrays & colours) != 0;
  auto* tints =
      new osg::Vec4Array(coloured ? osg::Array::BIND_PER_VERTEX : osg::Array::BIND_OVERALL);
  if (!coloured) tints->push_back({1, 1, 1, 1});
  geometry->setColorArray(tints);
  if ((arrays & uvs) != 0)
    geometry->setTexCoordArray(0, new osg::Vec2Array, osg::Array::BIND_PER_VERTEX);
  if ((arrays & grain) != 0) geometry->setTexCoordArray(1, array(grain));
  geometry->addPrimitiveSet(new osg::DrawElementsUInt(GL_TRIANGLES));
  return geometry;
}

/// `placed` remembers where each of the mesh's vertices last went, so that triangles share them.
void add_triangle(osg::Geometry& batch, const Mesh& mesh, size_t triangle,
                  std::vector<std::pair<osg::Geometry*, unsigned>>& placed) {
  for (int corner = 0; corner < 3; ++corner) {
    const unsigned i = mesh.triangles[triangle][corner];
    if (placed[i].first != &batch) {
      placed[i] = {&batch, batch.getVertexArray()->getNumElements()};
      add_vertex<osg::Vec3Array>(batch.getVertexArray(), mesh.positions, i, glm::vec3(0));
      add_vertex<osg::Vec3Array>(batch.getNormalArray(), mesh.normals, i, glm::vec3(0));
      const std::array tint{glm::vec4(mesh.colours.empty() ? glm::vec3(1) : mesh.colours[i],
                                      mesh.alphas.empty() ? 1 : mesh.alphas[i])};
      add_vertex<osg::Vec4Array>(batch.getColorArray(), tint, 0, glm::vec4(1));
      add_vertex<osg::Vec2Array>(batch.getTexCoordArray(0), mesh.uvs, i, glm::vec2(0));
      add_vertex<osg::Vec3Array>(batch.getTexCoordArray(1), mesh.grain, i, glm::vec3(0));
    }
    static_cast<osg::DrawElementsUInt*>(batch.getPrimitiveSet(0))->push_back(placed[i].second);
  }
}

/// Waits now and then for what has been drawn. llvmpipe would queue hundreds of megabytes.
class Pacer : public osg::Drawable::DrawCallback {
 public:
  void drawImplementation(osg::RenderInfo& info, const osg::Drawable* batch) const override {
    constexpr unsigned most_queued = 300'000;
    batch->drawImplementation(info);
    queued_ += batch->asGeometry()->getPrimitiveSet(0)->getNumIndices();
    if (queued_ < most_queued) return;
    glFinish();
    queued_ = 0;
  }

 private:
  mutable unsigned queued_ = 0;  ///< Corners.
};

/// The longest side that a level's textures can keep, if together they are to fit in 200 MB.
int texture_side(const Level& level) {
  constexpr int64_t most_pixels = 36'000'000;
  constexpr int least_side = 64;
  std::set<const Texture*> textures;
  for (const Material& material : level.materials) {
    if (material.texture) textures.insert(material.texture.get());
  }
  int side = 16384;
  for (; side > least_side; side /= 2) {
    int64_t pixels = 0;
    for (const Texture* texture : textures) {
      glm::ivec2 size(texture->header().width, texture->header().height);
      while (std::max(size.x, size.y) > side) size = (size + 1) / 2;
      pixels += int64_t{size.x} * size.y;
    }
    if (pixels <= most_pixels) break;
  }
  return side;
}

osg::Vec4f vec4(const Vec3& xyz, double w) { return {to_osg(xyz), static_cast<float>(w)}; }
osg::Vec2f vec2(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

osg::ref_ptr<osg::Program> SceneBuilder::program(const ProgramText& text) {
  auto& program = programs_[text.vertex + text.fragment];
  if (!program) {
    program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, text.vertex));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, text.fragment));
  }
  return program;
}

void SceneBuilder::check_programs(osg::State& state) const {
  for (const auto& [text, program] : programs_) {
    const auto* compiled = program->getPCP(state);
    if (program->getNumParents() == 0 || compiled->needsLink() || compiled->isLinked()) continue;
    std::string log;
    compiled->getInfoLog(log);
    throw std::runtime_error("the graphics driver refused a shader: " + log);
  }
}

osg::ref_ptr<osg::Texture2D> SceneBuilder::texture_of(const Material& material) {
  constexpr std::array wraps{osg::Texture::REPEAT, osg::Texture::CLAMP_TO_EDGE,
                             osg::Texture::MIRROR};

  auto& texture = textures_[{material.texture, material.wrap_u, material.wrap_v}];
  if (texture) return texture;
  const Image pixels = material.texture->image_within(texture_side_);
  const osg::ref_ptr image = new osg::Image;
  image->allocateImage(pixels.width, pixels.height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
  std::memcpy(image->data(), pixels.pixels.data(), pixels.pixels.size() * sizeof(Pixel));
  texture = new osg::Texture2D(image);
  texture->setInternalFormat(GL_RGBA8);
  texture->setResizeNonPowerOfTwoHint(false);
  texture->setUnRefImageDataAfterApply(true);
  texture->setWrap(osg::Texture::WRAP_S, wraps[static_cast<size_t>(material.wrap_u)]);
  texture->setWrap(osg::Texture::WRAP_T, wraps[static_cast<size_t>(material.wrap_v)]);
  return texture;
}

osg::ref_ptr<osg::StateSet> SceneBuilder::state_of(const Material& material) {
  osg::ref_ptr state = new osg::StateSet;
  state->setAttribute(program(program_for(material)));
  state->setMode(GL_CULL_FACE,
                 material.double_sided ? osg::StateAttribute::OFF : osg::StateAttribute::ON);
  state->addUniform(new osg::Uniform("snag_tint", vec4(material.colour, material.opacity)));
  state->addUniform(new osg::Uniform("snag_glow", vec4(material.glow, material.self_light)));
  state->addUniform(new osg::Uniform("snag_roughness", static_cast<float>(material.roughness)));
  state->addUniform(new osg::Uniform("snag_cutoff", static_cast<float>(material.cutoff)));
  if (material.texture) state->setTextureAttribute(0, texture_of(material));
  if (material.alpha == Alpha::blended) {
    state->setAttributeAndModes(new osg::BlendFunc);
    state->setAttribute(new osg::Depth(osg::Depth::LESS, 0, 1, false));
    state->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
  }
  return state;
}

osg::ref_ptr<osg::Group> SceneBuilder::build(const Level& level) {
  std::erase_if(textures_,
                [](const auto& entry) { return std::get<0>(entry.first).use_count() == 1; });
  texture_side_ = texture_side(level);
  std::map<std::array<int, 5>, osg::ref_ptr<osg::Geometry>> batches;
  for (const Part& part : level.parts) {
    if (!part.drawn() && !is_painted_sky(part)) continue;
    std::vector<std::pair<osg::Geometry*, unsigned>> placed(part.mesh.positions.size());
    for (size_t i = 0; i < part.mesh.size(); ++i) {
      const glm::ivec3 cube(glm::floor(part.mesh.triangle(i).centre() / batch_m + 0.3));
      const auto material = static_cast<int>(part.mesh.materials[i]);
      const int arrays = (part.mesh.normals.empty() ? 0 : normals) |
                         (part.mesh.colours.empty() && part.mesh.alphas.empty() ? 0 : colours) |
                         (level.materials[material].shader ? grain | uvs : 0) |
                         (level.materials[material].texture ? uvs : 0);
      auto& batch = batches[{material, arrays, cube.x, cube.y, cube.z}];
      if (!batch) batch = empty_batch(arrays);
      add_triangle(*batch, part.mesh, i, placed);
    }
  }
  osg::ref_ptr root = new osg::Group;
  const osg::ref_ptr pacer = new Pacer;
  std::map<int, osg::ref_ptr<osg::StateSet>> states;
  for (const auto& [key, batch] : batches) {
    const Material& material = level.materials[key[0]];
    if (!states.contains(key[0])) states[key[0]] = state_of(material);
    batch->setStateSet(states[key[0]]);
    // The second bit marks what casts shadows.
    batch->setNodeMask(material.alpha == Alpha::opaque && material.glow == Vec3(0) ? 3 : 1);
    batch->setDrawCallback(pacer);
    root->addChild(batch);
  }
  return root;
}

void set_frame_uniforms(osg::StateSet& state, const Frame& frame,
                        const osg::Matrixd& shadow_from_level, int shadow_px) {
  const auto uniform = [&](const char* name, osg::Uniform::Type type, int count = 1) {
    return state.getOrCreateUniform(name, type, count);
  };
  using enum osg::Uniform::Type;
  for (unsigned i = 0; i < lights_a_frame; ++i) {
    const Light light =
        i < frame.lights.size() ? frame.lights[i] : Light{.colour = Vec3(0), .direction = up};
    uniform("snag_lights", FLOAT_VEC4, lights_a_frame)
        ->setElement(i, light.direction ? vec4(-*light.direction, 0) : vec4(light.position, 1));
    uniform("snag_light_colours", FLOAT_VEC3, lights_a_frame)->setElement(i, to_osg(light.colour));
  }
  uniform("snag_contact_count", INT)->set(static_cast<int>(frame.contacts.size()));
  for (unsigned i = 0; i < frame.contacts.size(); ++i) {
    const Contact& contact = frame.contacts[i];
    uniform("snag_contact_rects", FLOAT_VEC4, contacts_a_frame)
        ->setElement(i, vec4({contact.centre, contact.half_m.x}, contact.half_m.y));
    uniform("snag_contact_poses", FLOAT_VEC4, contacts_a_frame)
        ->setElement(i, vec4({contact.axis, contact.base_y}, contact.size_m));
  }
  const Atmosphere& air = frame.atmosphere;
  uniform("snag_eye", FLOAT_VEC3)->set(to_osg(frame.camera.position));
  uniform("snag_pixel", FLOAT_VEC2)
      ->set(vec2(1.0 / frame.camera.width_px, 1.0 / frame.camera.height_px));
  uniform("snag_ambient", FLOAT_VEC3)->set(to_osg(air.ambient));
  uniform("snag_fog", FLOAT_VEC3)->set(to_osg(air.fog));
  uniform("snag_fog_range", FLOAT_VEC2)->set(vec2(air.fog_start_m, air.fog_end_m));
  uniform("snag_texture", INT)->set(0);
  uniform("snag_shadow_map", INT)->set(1);
  uniform("snag_shadow_from_level", FLOAT_MAT4)->set(osg::Matrixf(shadow_from_level));
  const auto& key = frame.shadow_camera;
  const double texel_m =
      key ? 2 * key->half_height_m.value_or(std::tan(key->fov_y / 2)) / shadow_px : 0;
  uniform("snag_shadow_texel", FLOAT_VEC2)->set(vec2(key ? shadow_px : 0, texel_m));
}

}  // namespace snag::gl
