#pragma once

// The one door to OpenSceneGraph and OpenGL. What is behind it is a module, loaded on first use:
// a run without pictures never pays for loading Mesa, and either back end can be the one that
// OpenGL calls reach.

#include "harness/level/level.hpp"

namespace snag {

/// A map's sky is in pictures, so that only the void has the void's colour.
inline bool is_painted_sky(const Part& part) {
  return part.role == Role::opening && part.kind == "sky";
}

enum class Backend { automatic, osmesa, egl };

/// A prop's outline on the ground, for the soft shadow under it.
struct Contact {
  Vec2 centre;
  Vec2 half_m;
  Vec2 axis;
  double base_y;
  double size_m;
};

struct Frame {
  Camera camera;
  std::vector<Light> lights;            ///< The key light first.
  std::optional<Camera> shadow_camera;  ///< The key light's view, if it casts shadows.
  std::vector<Contact> contacts;
  Atmosphere atmosphere;
  Vec3 background{0};  ///< sRGB.
  double far_m = 100;
};

/// The seconds that two programs took to fill the same pixels, one straight after the other.
struct TimedPair {
  double plain_s;
  double shaded_s;
};

class Canvas {
 public:
  virtual ~Canvas() = default;

  /// "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6".
  [[nodiscard]] virtual std::string renderer() const = 0;
  /// Replaces what is drawn. The level need not outlive the call.
  virtual void load(const Level& level) = 0;
  [[nodiscard]] virtual Image draw(const Frame& frame) = 0;
  /// Fills `pixels` with each material in turn, in random order, for about `seconds`.
  [[nodiscard]] virtual std::vector<TimedPair> time(const Material& plain, const Material& shaded,
                                                    double seconds, double& pixels) = 0;
};

/// Chooses the back end of this process, before the first use of canvas().
void choose_backend(Backend backend);
[[nodiscard]] Backend chosen_backend();

/// The process's canvas, for use from one thread. Throws where no back end can start.
[[nodiscard]] Canvas& canvas();

}  // namespace snag
