#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "harness/core/error.hpp"

namespace snag {

using Path = std::filesystem::path;

/// The whole of a regular file. Throws InputError with the path and the cause.
[[nodiscard]] std::string read_file(const Path& path);

/// The hash of a file's bytes, or "absent".
[[nodiscard]] std::string file_hash(const Path& path);

/// Every file that read_file has been asked for since the last call, with its hash.
[[nodiscard]] std::map<std::string, std::string> take_files_read();

/// Replaces `path` whole or not at all, making its folder first. Throws InputError.
void write_file(const Path& path, std::string_view bytes);

/// Finds a file that the file `from` names. Throws InputError where `name` is a URL or, once links
/// are followed, lies outside both the folder `project` and the folder of `from`.
[[nodiscard]] Path named_file(const Path& from, std::string name, const Path& project);

/// As named_file, for a file that must exist. Errors point at `named_at`.
[[nodiscard]] Path existing_file(const Source& named_at, const Path& from, const std::string& name,
                                 const Path& project);

}  // namespace snag
