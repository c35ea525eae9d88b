#include "harness/reference/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "harness/core/text.hpp"
#include "harness/importers/godot/project.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

bool is_ours(const Path& file) {
  return file.filename() == record_file || file.filename() == ".gdignore" ||
         matches("shot-[0-9]*.png", file.filename().string());
}

bool is_reference(const Path& folder) {
  return folder.extension() == ".ref" && fs::exists(folder / record_file);
}

Path draft_of(const Path& folder) {
  return folder.parent_path() / ("." + folder.filename().string() + ".draft");
}

void flush_to_disk(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool flushed = descriptor >= 0 && fsync(descriptor) == 0;
  close(descriptor);
  if (!flushed)
    throw InputError({path.string()}, "cannot write it: " + std::generic_category().message(errno));
}

void write_draft(const Path& folder, const Snapshot& snapshot) {
  const Path draft = draft_of(folder);
  fs::remove_all(draft);
  write_snapshot(snapshot, draft, Packing::small);
  if (fs::exists(folder)) {
    for (const Path& file : fs::directory_iterator(folder)) {
      if (!is_ours(file))
        fs::copy(file, draft / file.filename(),
                 fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    }
  }
  for (const Path& file : fs::directory_iterator(draft)) {
    if (is_ours(file)) flush_to_disk(file);
  }
}

}  // namespace

Path reference_folder(const Path& references, const std::string& key) {
  const Path folder = references / Path(key).relative_path().lexically_normal();
  if (*Path(key).lexically_normal().begin() == "..")
    throw InputError("'" + key + "' is outside the project");
  // With its own ending, a folder is never taken for the level that it is named after.
  return folder.string() + ".ref";
}

bool has_references(const Path& references) {
  return fs::is_directory(references) &&
         std::any_of(fs::recursive_directory_iterator(
                         references, fs::directory_options::skip_permission_denied),
                     {}, is_reference);
}

std::vector<Path> stored_references(const Path& references) {
  std::vector<Path> folders;
  if (!fs::is_directory(references)) return folders;
  for (const Path& path : fs::recursive_directory_iterator(references)) {
    if (is_reference(path)) folders.push_back(path);
  }
  std::ranges::sort(folders);
  return folders;
}

void store_references(const std::vector<Path>& folders,
                      const std::function<Snapshot(size_t)>& snapshot_for) {
  const auto remove_drafts = [&] {
    std::error_code ignored;
    for (const Path& folder : folders) fs::remove_all(draft_of(folder), ignored);
  };
  try {
    for (size_t i = 0; i < folders.size(); ++i) write_draft(folders[i], snapshot_for(i));
    for (const Path& folder : folders) {
      if (renameat2(AT_FDCWD, draft_of(folder).c_str(), AT_FDCWD, folder.c_str(),
                    fs::exists(folder) ? RENAME_EXCHANGE : 0) != 0)
        throw InputError({folder.string()},
                         "cannot replace it: " + std::generic_category().message(errno));
    }
  } catch (...) {
    remove_drafts();
    throw;
  }
  remove_drafts();
  for (const Path& folder : folders) godot::hide_from_godot(folder);
}

void remove_reference(const Path& folder) {
  fs::remove(folder / record_file);
  for (const Path& file : std::vector<Path>(fs::directory_iterator(folder), {})) {
    if (is_ours(file)) fs::remove(file);
  }
  if (fs::is_empty(folder)) fs::remove(folder);
}

}  // namespace snag
