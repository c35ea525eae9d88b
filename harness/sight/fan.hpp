#pragma once

#include "harness/sight/leak.hpp"

namespace snag {

struct FanSpec {
  std::vector<double> eye_heights_m{0.9, 1.6};
  int headings = 32;
  int pitches = 8;
  double lowest_pitch = radians(-60);
  double highest_pitch = radians(75);
  double slack_m = 0.15;  ///< How far beyond the rock a drawn face may be.

  [[nodiscard]] std::vector<glm::vec3> directions() const;
};

/// One ray of the fan that met no drawn face, or met one too far beyond the rock.
struct FanMiss {
  uint32_t spot;
  uint32_t direction;
  uint16_t height;
  bool met_a_face;

  auto operator<=>(const FanMiss&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Casts every direction from every height over every spot of the ground.
[[nodiscard]] std::vector<FanMiss> cast_fan(const Survey& survey, const FanSpec& spec);

/// The misses that are leaks, thinned to a few thousand. Left out are rays that slipped through an
/// exact seam, and rays through colliders that only stand in for furniture, stairs or railings.
[[nodiscard]] std::vector<Leak> confirm_leaks(const Survey& survey, const FanSpec& spec,
                                              const std::vector<FanMiss>& misses);

}  // namespace snag
