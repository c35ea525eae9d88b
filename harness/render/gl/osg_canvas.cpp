#include <chrono>
#include <ctime>
#include <osg/FrameBufferObject>
#include <osg/GLExtensions>
#include <osg/PolygonOffset>
#include <osgUtil/SceneView>

#include "harness/core/random.hpp"
#include "harness/render/gl/context.hpp"
#include "harness/render/gl/scene.hpp"

namespace snag::gl {
namespace {

using Buffer = osg::FrameBufferObject;

constexpr int samples = 4;

osg::ref_ptr<Buffer> make_buffer(int width, int height, int sample_count) {
  osg::ref_ptr buffer = new Buffer;
  buffer->setAttachment(
      osg::Camera::COLOR_BUFFER0,
      osg::FrameBufferAttachment(new osg::RenderBuffer(width, height, GL_RGBA8, sample_count)));
  buffer->setAttachment(osg::Camera::DEPTH_BUFFER,
                        osg::FrameBufferAttachment(new osg::RenderBuffer(
                            width, height, GL_DEPTH_COMPONENT24, sample_count)));
  return buffer;
}

void aim(osgUtil::SceneView& view, const Camera& camera, double near_m, double far_m) {
  const auto exact = [](const Vec3& v) { return osg::Vec3d(v.x, v.y, v.z); };
  view.setViewport(0, 0, camera.width_px, camera.height_px);
  view.setViewMatrixAsLookAt(exact(camera.position), exact(camera.position + camera.forward),
                             exact(camera.top));
  if (const auto half = camera.half_height_m)
    view.setProjectionMatrixAsOrtho(-*half * camera.aspect(), *half * camera.aspect(), -*half,
                                    *half, 0, far_m);
  else
    view.setProjectionMatrixAsPerspective(degrees(camera.fov_y), camera.aspect(), near_m, far_m);
}

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

class OsgCanvas : public Canvas {
 public:
  OsgCanvas() {
    osg::setNotifyLevel(osg::FATAL);
    state_->setUseModelViewAndProjectionUniforms(true);
    state_->setUseVertexAttributeAliasing(true);
    state_->initializeExtensionProcs();
    // Mesa hands out a stub for any name, and OpenSceneGraph would prefer this one to real MSAA.
    extensions().glRenderbufferStorageMultisampleCoverageNV = nullptr;

    shadow_map_->setInternalFormat(GL_DEPTH_COMPONENT32F);
    shadow_map_->setSourceFormat(GL_DEPTH_COMPONENT);
    shadow_map_->setSourceType(GL_FLOAT);
    shadow_map_->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    shadow_map_->setFilter(osg::Texture::MAG_FILTER, osg::Texture::NEAREST);
    shadow_map_->setTextureSize(1, 1);
    view_->getGlobalStateSet()->setTextureAttribute(1, shadow_map_);

    shadow_view_->setCullMask(2);
    shadow_view_->getCamera()->setClearMask(GL_DEPTH_BUFFER_BIT);
    shadow_view_->getGlobalStateSet()->setAttributeAndModes(new osg::PolygonOffset(1.5F, 4));
    shadow_view_->getGlobalStateSet()->setAttribute(
        builder_.program({program_for({}).vertex, "#version 330\nvoid main() {}\n"}),
        osg::StateAttribute::OVERRIDE);
  }

  [[nodiscard]] std::string renderer() const override {
    const auto text = [](GLenum name) {
      return std::string(reinterpret_cast<const char*>(glGetString(name)));
    };
    const std::string version = text(GL_VERSION);
    return text(GL_RENDERER) + ", " +
           version.substr(version.find("Mesa") == std::string::npos ? 0 : version.find("Mesa"));
  }

  void load(const Level& level) override {
    const auto scene = builder_.build(level);
    view_->setSceneData(scene);
    shadow_view_->setSceneData(scene);
    shadows_from_.reset();
  }

  Image draw(const Frame& frame) override {
    const int width = frame.camera.width_px;
    const int height = frame.camera.height_px;
    if (frame.shadow_camera) draw_shadows(*frame.shadow_camera, frame.far_m);
    auto& [smooth, resolved] = buffers_[{width, height}];
    if (!smooth)
      std::tie(smooth, resolved) =
          std::pair(make_buffer(width, height, samples), make_buffer(width, height, 0));
    smooth->apply(*state_);
    draw_view(frame);
    smooth->apply(*state_, Buffer::READ_FRAMEBUFFER);
    resolved->apply(*state_, Buffer::DRAW_FRAMEBUFFER);

    extensions().glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                                   GL_NEAREST);
    resolved->apply(*state_, Buffer::READ_FRAMEBUFFER);
    Image image(width, height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    for (int y = 0; y < height / 2; ++y)
      std::swap_ranges(&image.at(0, y), &image.at(0, y) + width, &image.at(0, height - 1 - y));
    for (Pixel& pixel : image.pixels) pixel.a = 255;
    builder_.check_programs(*state_);
    return image;
  }

  std::vector<TimedPair> time(const Material& plain, const Material& shaded, double seconds,
                              double& pixels) override {
    // llvmpipe's timer queries are wrong, but with no worker threads this thread does all its work.
    const bool on_cpu = renderer().starts_with("llvmpipe") || renderer().starts_with("softpipe");
    Frame frame{.camera = camera_towards("", {0, 0.6, 1}, Vec3(0)), .lights = {{{0, 2, 1}}}};
    frame.camera.width_px = frame.camera.height_px = on_cpu ? 128 : 2048;
    pixels = 1.0 * frame.camera.width_px * frame.camera.height_px;
    const std::array scenes{builder_.build(swatch(plain)), builder_.build(swatch(shaded)),
                            builder_.build({})};
    const auto buffer = make_buffer(frame.camera.width_px, frame.camera.height_px, 0);
    buffer->apply(*state_);
    GLuint query = 0;
    extensions().glGenQueries(1, &query);
    const auto fill = [&](size_t which) {
      view_->setSceneData(scenes[which]);
      const double began = thread_seconds();
      if (!on_cpu) extensions().glBeginQuery(GL_TIME_ELAPSED, query);
      draw_view(frame);
      if (!on_cpu) extensions().glEndQuery(GL_TIME_ELAPSED);
      glFinish();
      GLuint64 nanoseconds = 0;
      if (!on_cpu) extensions().glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
      return on_cpu ? thread_seconds() - began : static_cast<double>(nanoseconds) * 1e-9;
    };
    for (size_t warm = 0; warm < 6; ++warm) fill(warm % 3);
    builder_.check_programs(*state_);
    std::vector<TimedPair> pairs;
    Random random(1);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    while (pairs.size() < 12 || std::chrono::steady_clock::now() < deadline) {
      const double overhead_s = fill(2);
      const size_t first = random.whole(0, 1);
      std::array<double, 2> times{};
      for (const size_t which : {first, 1 - first})
        times[which] = std::max(1e-9, fill(which) - overhead_s);
      pairs.push_back({times[0], times[1]});
    }
    return pairs;
  }

 private:
  osg::GLExtensions& extensions() { return *state_->get<osg::GLExtensions>(); }

  osg::ref_ptr<osgUtil::SceneView> make_view() {
    osg::ref_ptr view = new osgUtil::SceneView;
    view->setDefaults(osgUtil::SceneView::NO_SCENEVIEW_LIGHT);
    view->setState(state_);
    view->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    view->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_CULLING);
    view->setGlobalStateSet(new osg::StateSet);
    view->getGlobalStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
    return view;
  }

  /// A wall of `material` that fills the timing camera's view.
  static Level swatch(const Material& material) {
    Mesh mesh{.positions = {{-4, -4, -0.3}, {4, -4, -0.3}, {0, 6, -0.3}},
              .uvs = {{-2, 2}, {2, 2}, {0, -3}},
              .grain = {{-4, -4, 0.2}, {4, -4, 0.3}, {0, 6, 0.1}},
              .triangles = {{0, 1, 2}},
              .materials = {0}};
    return {.parts = {{.mesh = mesh}}, .materials = {material}};
  }

  void draw_view(const Frame& frame) {
    aim(*view_, frame.camera, std::max(0.03, frame.far_m * 2e-5), frame.far_m);
    view_->setClearColor({to_osg(frame.background), 1});
    set_frame_uniforms(*view_->getGlobalStateSet(), frame, shadow_from_level_,
                       shadow_map_->getTextureWidth());
    view_->cull();
    view_->draw();
  }

  void draw_shadows(const Camera& light, double far_m) {
    const std::tuple key(light.position, light.forward, light.half_height_m, light.width_px);
    if (std::exchange(shadows_from_, key) == key) return;
    if (shadow_map_->getTextureWidth() != light.width_px) {
      shadow_map_->setTextureSize(light.width_px, light.height_px);
      shadow_map_->dirtyTextureObject();
      shadow_buffer_ = new Buffer;
      shadow_buffer_->setAttachment(osg::Camera::DEPTH_BUFFER,
                                    osg::FrameBufferAttachment(shadow_map_));
    }
    shadow_buffer_->apply(*state_);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    aim(*shadow_view_, light, 0.2,
        light.half_height_m ? 4 * *light.half_height_m : std::min(far_m, 20.0));
    shadow_view_->cull();
    shadow_view_->draw();
    shadow_from_level_ = shadow_view_->getViewMatrix() * shadow_view_->getProjectionMatrix() *
                         osg::Matrixd::translate(1, 1, 1) * osg::Matrixd::scale(0.5, 0.5, 0.5);
  }

  osg::ref_ptr<osg::State> state_ = new osg::State;
  SceneBuilder builder_;
  osg::ref_ptr<osgUtil::SceneView> view_ = make_view();
  osg::ref_ptr<osgUtil::SceneView> shadow_view_ = make_view();
  osg::ref_ptr<osg::Texture2D> shadow_map_ = new osg::Texture2D;
  osg::ref_ptr<Buffer> shadow_buffer_;
  osg::Matrixd shadow_from_level_;
  std::optional<std::tuple<Vec3, Vec3, std::optional<double>, int>> shadows_from_;
  std::map<std::pair<int, int>, std::pair<osg::ref_ptr<Buffer>, osg::ref_ptr<Buffer>>> buffers_;
};

}  // namespace
}  // namespace snag::gl

extern "C" snag::Canvas* snag_open_canvas(void* osmesa) {
  snag::gl::open_context(osmesa);
  return new snag::gl::OsgCanvas;
}
