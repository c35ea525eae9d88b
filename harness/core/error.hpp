#pragma once

#include <stdexcept>
#include <string>

namespace snag {

/// Where something was written: a line of a text file, or a node of a scene graph.
struct Source {
  std::string file;
  int line = 0;  ///< From 1; 0 where the file has no lines.
  int column = 0;
  std::string node;

  /// "file:line:column", as compilers write it.
  [[nodiscard]] std::string text() const {
    std::string result = file;
    if (line > 0) result += ":" + std::to_string(line);
    if (column > 0) result += ":" + std::to_string(column);
    return result;
  }
};

/// Something that the user gave us cannot be used. Defects in a level are findings instead.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Source& source, const std::string& cause)
      : std::runtime_error(source.text() + ": " + cause) {}
};

}  // namespace snag
