#pragma once

#include <map>

#include "harness/importers/named_files.hpp"
#include "harness/importers/textures.hpp"

namespace snag::obj {

/// How a material lays its picture on a face's coordinates, before v is turned to run downward.
struct Laying {
  Vec2 scale{1};
  Vec2 offset{0};
};

/// Adds to a level the materials of an OBJ file.
class Materials {
 public:
  Materials(const Path& obj, const NamedFiles& files, Level& level)
      : obj_(obj), files_(files), level_(level) {}

  /// `names` is what follows `mtllib`: one name, which may hold spaces, or several.
  void read_libraries(const std::string& names);
  /// A name that no library defines is a warning, and a plain material of that name.
  [[nodiscard]] MaterialId named(const std::string& name);
  [[nodiscard]] Laying laying(MaterialId id) const { return layings_[id]; }

 private:
  void read_library(const std::string& name);
  MaterialId add(Material material, const Laying& laying = {});
  /// Null where it cannot be read, which is noted in `material`.
  SharedTexture texture(const Path& library, const std::string& name, Material& material);

  const Path& obj_;
  const NamedFiles& files_;
  Level& level_;
  std::vector<std::string> libraries_;
  std::string lost_library_;
  bool warned_of_a_name_ = false;
  std::map<std::string, MaterialId> ids_;
  std::vector<Laying> layings_;
  std::map<Path, SharedTexture> textures_;
};

/// Without the white space, and then the quotation marks, around it.
[[nodiscard]] std::string bare_name(std::string_view text);

/// Without the byte order mark that Windows editors put first.
[[nodiscard]] inline std::string_view unmarked(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace snag::obj
