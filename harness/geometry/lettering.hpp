#pragma once

// Lettering faces +Z, with its back at Z = 0 and the middle of its ink on the Z axis.

#include "harness/image/font.hpp"
#include "harness/level/mesh.hpp"

namespace snag {

inline constexpr int lettering_layers = 25;

struct LetteringSpec {
  std::string text;
  const Font* font = nullptr;
  double height_m = 0.3;  ///< Of a capital.
  double depth_m = 0.025;
  double widest_m = infinity;  ///< Wider text is condensed to this.
  MaterialId front = 0;
  MaterialId sides = 0;
};

/// Solid letters, which have no bad angle. They are centred optically: halfway between the middle
/// of their box and the middle of their area.
[[nodiscard]] Mesh make_extruded_lettering(const LetteringSpec& spec);

/// Stacked cut-outs, for materials that use lettering_cut_out() as their picture. With a `slant_m`,
/// the back layer lies that far down and right of the front one, so depth shows from straight
/// ahead.
[[nodiscard]] Mesh make_layered_lettering(const LetteringSpec& spec, double slant_m = 0);

/// White letters on nothing.
[[nodiscard]] Image lettering_cut_out(const std::string& text, const Font& font);

}  // namespace snag
