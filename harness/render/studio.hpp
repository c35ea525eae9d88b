#pragma once

#include "harness/render/canvas.hpp"
#include "harness/walk/survey.hpp"

namespace snag {

/// Raise this with any release that draws an unchanged level differently. Pictures of another
/// edition then give a warning, where they would fail.
inline constexpr int studio_edition = 2;

/// Lights and photographs one level. Only one studio may be in use at a time.
class Studio {
 public:
  /// Throws InputError where a material's shader does not compile.
  explicit Studio(const Survey& survey);

  /// In a film the key light changes from lamp to lamp, so there it casts no `shadows`.
  [[nodiscard]] Image photograph(const Camera& camera, bool shadows = true) const;
  /// What that photograph is drawn from.
  [[nodiscard]] Frame frame_for(const Camera& camera, bool shadows = true) const;

 private:
  const Survey& survey_;
  std::vector<Contact> contacts_;
};

[[nodiscard]] bool is_blank(const Image& image);

}  // namespace snag
