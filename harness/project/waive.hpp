#pragma once

#include "harness/project/config.hpp"
#include "harness/results/results.hpp"

namespace snag {

/// A decision to live with one finding, as large as it is now.
struct NewWaiver {
  std::string scene;  ///< Its key.
  std::string check;
  Finding finding;
  std::string reason;
  std::string expires;
};

/// The text of a snag.toml with the waiver added or, where the finding has one, brought up to
/// date. Every other line is left as it is. Throws InputError, naming `file`.
[[nodiscard]] std::string with_waiver(const std::string& text, const std::string& file,
                                      const NewWaiver& waiver);

}  // namespace snag
