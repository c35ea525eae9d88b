#include "harness/core/update.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace snag {
namespace {

namespace fs = std::filesystem;

/// Unlike fs::canonical, this follows a link to a file that is yet to be made.
Path followed(Path path) {
  constexpr int most_links = 40;
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == most_links) throw InputError({path.string()}, "this link leads round in a circle");
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

FolderLock::FolderLock(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  descriptor_ = error ? -1 : open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0) return;
  if (!error) error = {errno, std::generic_category()};
  close(descriptor_);
  throw InputError({folder.string()}, "cannot write to it: " + error.message());
}

FolderLock::~FolderLock() { close(descriptor_); }

bool update_file(const Path& path,
                 const std::function<std::string(const std::optional<std::string>&)>& edit) {
  const Path file = followed(path);
  const FolderLock lock(file.has_parent_path() ? file.parent_path() : ".");
  const fs::file_status status = fs::status(file);
  const auto before = fs::exists(status) ? std::optional(read_file(file)) : std::nullopt;
  const std::string after = edit(before);
  if (after == before) return false;
  write_file(file, after);
  if (before) fs::permissions(file, status.permissions());
  return true;
}

}  // namespace snag
