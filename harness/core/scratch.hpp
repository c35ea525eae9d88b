#pragma once

#include <cstdlib>

#include "harness/core/files.hpp"

namespace snag {

/// A temporary folder that lasts as long as this object.
class Scratch {
 public:
  Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "snag-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw InputError({name}, "cannot make this folder");
    path_ = name;
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace snag
