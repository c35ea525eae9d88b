#pragma once

#include "harness/core/files.hpp"

namespace snag {

/// Opens the files that a level names, and no others: what is read may end up in a report.
///
/// Anything inside the project may be read. Where no snag.toml says how far the project reaches,
/// pictures, material libraries and buffers may also lie in its surroundings: the repository or
/// engine project that holds it, or else the folder above it.
class NamedFiles {
 public:
  explicit NamedFiles(Path project);

  /// The file that `from` calls `name`. Throws InputError with a cause that holds no path.
  [[nodiscard]] Path find(const Path& from, const std::string& name) const;
  /// The bytes of that file. Throws likewise.
  [[nodiscard]] std::string read(const Path& from, const std::string& name) const;

 private:
  Path project_;
  Path surroundings_;  ///< Empty if there are none.
};

/// A name that a level gives, fit for a report: of an absolute path, only the last part.
[[nodiscard]] std::string shown_name(const std::string& name);

}  // namespace snag
