#pragma once

#include "harness/core/files.hpp"

namespace snag {

/// Counts a file that another program read for us among take_files_read(). The hash of a folder is
/// that of the names in it.
void note_read(const Path& path);

}  // namespace snag
