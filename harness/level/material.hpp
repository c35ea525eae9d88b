#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "harness/core/parallel.hpp"
#include "harness/image/image.hpp"

namespace snag {

class AlphaMap;

/// A picture that is computed or decoded only when something needs its pixels. One that is given a
/// header is never kept whole, as a level may have gigabytes of them.
class Texture {
 public:
  /// `fingerprint` is a hash of whatever the picture is made from.
  Texture(uint64_t fingerprint, std::function<Image()> make,
          std::optional<ImageHeader> header = std::nullopt)
      : fingerprint_(fingerprint), make_(std::move(make)), header_(header) {}
  [[nodiscard]] uint64_t fingerprint() const { return fingerprint_; }
  /// Made anew each time.
  [[nodiscard]] Image image() const;
  /// That, halved until neither side is longer than `side`.
  [[nodiscard]] Image image_within(int side) const;
  /// A copy that is kept, and is fine enough to tell colours by.
  [[nodiscard]] const Image& preview() const;
  [[nodiscard]] const AlphaMap& alphas() const;
  /// Makes the picture only if the texture was given no header.
  [[nodiscard]] ImageHeader header() const;

 private:
  uint64_t fingerprint_;
  std::function<Image()> make_;
  std::optional<ImageHeader> header_;
  Lazy<Image> preview_;
  Lazy<std::shared_ptr<const AlphaMap>> alphas_;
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
  /// If not empty, why snag cannot take it, with the file and line. It then has no code.
  std::string refusal;
  bool see_through = false;  ///< It may let light through anywhere, whatever its material says.
  bool culls_front = false;  ///< It draws the backs of faces, and not their fronts.

  bool operator==(const SurfaceShader&) const = default;
};

struct Material {
  std::string name;
  Vec3 colour{0.6};  ///< Linear; multiplies the texture.
  Vec3 glow{0};
  double roughness = 0.8;
  double self_light = 0;  ///< The share of its own colour that it glows with, pixel by pixel.
  double opacity = 1;
  Alpha alpha = Alpha::opaque;  ///< Anything else may let the sky through: see cover.hpp.
  double cutoff = 0.5;          ///< For Alpha::masked.
  bool double_sided = false;
  std::shared_ptr<const Texture> texture;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  std::optional<PaintedBand> band;
  std::optional<SurfaceShader> shader;
  std::string lost_texture;  ///< If not empty, a file that its picture needs but that was not read.
  bool unassigned = false;   ///< It stands in for a material that the file does not give.
  bool triplanar = false;    ///< Its engine lays its texture by position, whatever the mesh says.
};

}  // namespace snag
