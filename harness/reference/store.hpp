#pragma once

// The only code that writes to a project's references.

#include "harness/reference/snapshot.hpp"

namespace snag {

/// The folder, under `references`, of the scene with this key.
[[nodiscard]] Path reference_folder(const Path& references, const std::string& key);

/// The folders under `references` that hold a record.
[[nodiscard]] std::vector<Path> stored_references(const Path& references);

[[nodiscard]] bool has_references(const Path& references);

/// Writes every snapshot beside its folder, and only then swaps each into place in one step, so
/// that a kill or a full disk leaves the old references whole.
void store_references(const std::vector<Path>& folders,
                      const std::function<Snapshot(size_t)>& snapshot_for);

/// Removes the files of a reference, and its folder if nothing else is in it.
void remove_reference(const Path& folder);

}  // namespace snag
