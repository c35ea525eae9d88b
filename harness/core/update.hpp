#pragma once

// Changes to files that users keep, and that two commands may make at once.

#include <functional>
#include <optional>

#include "harness/core/files.hpp"

namespace snag {

/// While it lasts, any other lock on the same folder waits. It makes the folder, and no file.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

/// Replaces a file, which may be absent, with what `edit` makes of it, and says whether that
/// changed it. A link stays a link, permissions are kept, and no other update comes between the
/// reading and the writing. Throws InputError.
bool update_file(const Path& path,
                 const std::function<std::string(const std::optional<std::string>&)>& edit);

}  // namespace snag
