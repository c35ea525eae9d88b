#include "harness/core/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "harness/core/error.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const Path& path) {
  const Source source{path.string()};
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw InputError(source, "cannot read it: " + error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    throw InputError(source, "cannot read it: " + last_error());
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError(source, "this is a Git LFS pointer, not the file; run 'git lfs pull'");
  return bytes;
}

void write_file(const Path& path, std::string_view bytes) {
  const Path draft = fmt::format("{}.{}.part", path.string(), getpid());
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (!error) {
    std::ofstream out(draft, std::ios::binary);
    out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    out.close();
    if (!out) error = {errno, std::generic_category()};
  }
  if (!error) fs::rename(draft, path, error);
  if (!error) return;
  const std::string cause = error.message();
  fs::remove(draft, error);
  throw InputError({path.string()}, "cannot write it: " + cause);
}

Path named_file(const Path& from, std::string name, const Path& project) {
  if (name.find("://") != std::string::npos)
    throw InputError(fmt::format("'{}' is a URL, and snag opens only files", name));
  std::ranges::replace(name, '\\', '/');
  Path path = (from.parent_path() / name).lexically_normal();
  const Path root = fs::weakly_canonical(fs::absolute(project.empty() ? "." : project));
  const Path inside = fs::weakly_canonical(fs::absolute(path)).lexically_relative(root);
  if (inside.empty() || *inside.begin() == "..")
    throw InputError(fmt::format(
        "'{}' is outside the project ({}); put a snag.toml in a folder that holds both files", name,
        root.string()));
  return path;
}

}  // namespace snag
