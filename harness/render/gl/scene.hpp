#pragma once

#include <map>
#include <osg/Group>
#include <osg/Program>
#include <osg/Texture2D>

#include "harness/render/canvas.hpp"
#include "harness/shader/program.hpp"

namespace snag::gl {

inline osg::Vec3f to_osg(const Vec3& vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

/// Turns levels into scene graphs, keeping programs and textures from one level to the next.
class SceneBuilder {
 public:
  [[nodiscard]] osg::ref_ptr<osg::Group> build(const Level& level);
  [[nodiscard]] osg::ref_ptr<osg::Program> program(const ProgramText& text);
  /// Throws with the driver's words if it has refused a program.
  void check_programs(osg::State& state) const;

 private:
  using TextureKey = std::tuple<std::shared_ptr<const Texture>, Wrap, Wrap>;

  osg::ref_ptr<osg::StateSet> state_of(const Material& material);
  osg::ref_ptr<osg::Texture2D> texture_of(const Material& material);

  std::map<std::string, osg::ref_ptr<osg::Program>> programs_;
  std::map<TextureKey, osg::ref_ptr<osg::Texture2D>> textures_;
  int texture_side_ = 0;  ///< Of the level that is being built.
};

/// Sets the uniforms that are the same for every material of a frame.
void set_frame_uniforms(osg::StateSet& state, const Frame& frame,
                        const osg::Matrixd& shadow_from_level, int shadow_px);

}  // namespace snag::gl
