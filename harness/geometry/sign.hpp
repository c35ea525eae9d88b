#pragma once

// The one kit for every sign and label. A sign faces +Z, with its back at Z = 0.

#include <map>

#include "harness/image/font.hpp"
#include "harness/level/mesh.hpp"

namespace snag {

inline constexpr double sign_pixels_a_metre = 2000;
inline constexpr double sign_face_proud_m = 0.0004;

enum class Border { none, line, broken };
enum class Pictogram { none, man, woman, both, lift };

/// Colours are sRGB.
struct SignTheme {
  std::string font = "DejaVu Sans:bold";
  Vec3 field{1};
  Vec3 ink{0};
  Vec3 plate{1};
  Vec3 fastener{0.7};
  double thickness_m = 0.004;
  double roughness = 0.4;
  int fasteners = 4;  ///< 0, 2 or 4.
  Border border = Border::line;
  double ink_glow = 0;
  double edge_glow = 0;
  double relief = 0;  ///< Above 0 the ink is shaded as if raised; below, as if cut in.
  double mottle = 0;  ///< How uneven the field is.
};

[[nodiscard]] const std::map<std::string, SignTheme>& built_in_sign_themes();

[[nodiscard]] Pictogram pictogram_for(const std::string& words);

struct SignSpec {
  std::string words;
  Pictogram pictogram = Pictogram::none;
  SignTheme theme;
  Vec2 size_m{0.20, 0.28};
  bool worn = false;
};

/// The usual plate for these words: a lift's is long and low.
[[nodiscard]] SignSpec sign_for(const std::string& words, const SignTheme& theme, bool worn);

/// Words, pictogram and border, at `sign_pixels_a_metre`.
[[nodiscard]] Image draw_sign_face(const SignSpec& spec);

/// A plate, its face and its domed screws. A worn one lacks its last screw and hangs crooked.
[[nodiscard]] Mesh make_sign(const SignSpec& spec, MaterialId plate, MaterialId face,
                             MaterialId fastener);

/// A sheet of 48 by 5 points wrapped on the +Z side of `host`, which stands round the Y axis. Each
/// is 2 mm outside the host, and the picture is laid by arc length. Empty if the host is not under
/// it all.
[[nodiscard]] Mesh make_wrapped_label(const Mesh& host, const Vec2& size_m, double middle_y,
                                      MaterialId material);

}  // namespace snag
