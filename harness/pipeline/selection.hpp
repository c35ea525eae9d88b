#pragma once

#include "harness/check/runner.hpp"
#include "harness/pipeline/options.hpp"

namespace snag {

/// The built-in checks, then those of the project's plug-ins. Throws InputError for a plug-in that
/// cannot be loaded or is of another version.
[[nodiscard]] std::vector<const Check*> checks_for(std::span<const Check> built_in,
                                                   const Config& config);

/// Throws InputError, with a suggestion, where there is no such check.
[[nodiscard]] const Check& check_named(const std::vector<const Check*>& checks,
                                       const std::string& id, const Source& named_at);

/// Whether the settings or the flags ask for a check to be skipped.
[[nodiscard]] bool is_left_out(const std::string& id, const Config& config,
                               const RunOptions& options);

/// The checks that must measure something, if they are run. Throws InputError for an unknown one.
[[nodiscard]] std::vector<std::string> required_checks(const Config& config,
                                                       const RunOptions& options);

/// The checks to run on a level, with their settings.
[[nodiscard]] std::vector<ConfiguredCheck> select_checks(const Config& config,
                                                         const RunOptions& options);

}  // namespace snag
