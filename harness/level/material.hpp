#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "harness/core/parallel.hpp"
#include "harness/image/image.hpp"

namespace snag {

/// A picture that is computed or decoded only when something needs its pixels.
class Texture {
 public:
  /// `fingerprint` is a hash of whatever the picture is made from.
  Texture(uint64_t fingerprint, std::function<Image()> make)
      : fingerprint_(fingerprint), make_(std::move(make)) {}
  [[nodiscard]] uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] const Image& image() const { return image_.get(make_); }

 private:
  uint64_t fingerprint_;
  std::function<Image()> make_;
  Lazy<Image> image_;
};

enum class Wrap { repeat, clamp, mirror };
enum class Alpha { opaque, masked, blended };

/// The rows of a wall's picture that are edging, as texture coordinates.
struct PaintedBand {
  double foot_v = 1;
  double top_v = 0;
};

/// GLSL that defines `void surface(inout Surface s)`.
struct SurfaceShader {
  /// The user's files, numbered from 1 as the `#line` directives in `code` number them.
  std::vector<std::string> files;
  std::string code;
  std::string vertex_code;  ///< If not empty, defines `void place(inout Vertex v)`.

  bool operator==(const SurfaceShader&) const = default;
};

struct Material {
  std::string name;
  Vec3 colour{0.6};  ///< Linear; multiplies the texture.
  Vec3 glow{0};
  double roughness = 0.8;
  double self_light = 0;  ///< The share of its own colour that it glows with, pixel by pixel.
  double opacity = 1;
  Alpha alpha = Alpha::opaque;  ///< Anything else hides no sky.
  double cutoff = 0.5;          ///< For Alpha::masked.
  bool double_sided = false;
  std::shared_ptr<const Texture> texture;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  std::optional<PaintedBand> band;
  std::optional<SurfaceShader> shader;
};

}  // namespace snag
