#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace snag {

using Path = std::filesystem::path;

/// The whole of a regular file. Throws InputError with the path and the cause.
[[nodiscard]] std::string read_file(const Path& path);

/// Replaces `path` whole or not at all, making its folder first. Throws InputError.
void write_file(const Path& path, std::string_view bytes);

/// Finds a file that the file `from` names. Throws InputError where `name` is a URL or, once links
/// are followed, lies outside the folder `project`.
[[nodiscard]] Path named_file(const Path& from, std::string name, const Path& project);

}  // namespace snag
