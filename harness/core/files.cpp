#include "harness/core/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <set>
#include <utility>

#include "harness/core/read_log.hpp"
#include "harness/core/text.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

constexpr const char* absent = "absent";

struct ReadLog {
  std::mutex mutex;
  std::map<std::string, std::string> hashes;
};

ReadLog& read_log() {
  static ReadLog log;
  return log;
}

void log_read(const Path& path, std::string hash) {
  const std::scoped_lock lock(read_log().mutex);
  read_log().hashes[path.string()] = std::move(hash);
}

std::string hash_text(std::string_view bytes) { return fmt::format("{:016x}", stable_hash(bytes)); }

std::string read_bytes(const Path& path) {
  const Source source{path.string()};
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw InputError(source, "cannot read it: " + error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    throw InputError(source, "cannot read it: " + last_error());
  return bytes;
}

}  // namespace

void note_read(const Path& path) { log_read(path, file_hash(path)); }

std::string file_hash(const Path& path) {
  if (std::error_code error; fs::is_directory(path, error)) {
    std::set<std::string> names;
    for (const Path& entry : fs::directory_iterator(path, error)) names.insert(entry.filename());
    return hash_text(fmt::format("{}", fmt::join(names, "/")));
  }
  try {
    return hash_text(read_bytes(path));
  } catch (const InputError&) {
    return absent;
  }
}

std::map<std::string, std::string> take_files_read() {
  const std::scoped_lock lock(read_log().mutex);
  return std::exchange(read_log().hashes, {});
}

std::string read_file(const Path& path) {
  log_read(path, absent);
  std::string bytes = read_bytes(path);
  log_read(path, hash_text(bytes));
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError({path.string()},
                     "this is a Git LFS pointer, not the file; run 'git lfs pull'");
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
  // A folder that is linked into the project brings its own files with it.
  if (const Path beside = fs::relative(fs::absolute(path), fs::absolute(from).parent_path());
      !beside.empty() && *beside.begin() != "..")
    return path;
  const Path root = fs::weakly_canonical(fs::absolute(project.empty() ? "." : project));
  const Path inside = fs::weakly_canonical(fs::absolute(path)).lexically_relative(root);
  if (inside.empty() || *inside.begin() == "..")
    throw InputError(fmt::format(
        "'{}' is outside the project; put a snag.toml in a folder that holds both files", name));
  return path;
}

Path existing_file(const Source& named_at, const Path& from, const std::string& name,
                   const Path& project) {
  try {
    Path file = named_file(from, name, project);
    log_read(file, absent);
    if (!fs::is_regular_file(file)) throw InputError("there is no file " + file.string());
    return file;
  } catch (const InputError& error) {
    throw InputError(named_at, error.what());
  }
}

}  // namespace snag
