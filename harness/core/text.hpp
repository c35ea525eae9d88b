#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace snag {

/// Shell-style matching (`*`, `?`, `[0-9]`) that ignores case. `*` also matches slashes.
[[nodiscard]] bool matches(const std::string& pattern, const std::string& text);
[[nodiscard]] bool matches_any(const std::vector<std::string>& patterns, const std::string& text);

[[nodiscard]] std::string lower_case(std::string text);

/// Splits a name into lower-case words: "SM_WoodCrate.001" is {"sm", "wood", "crate"}.
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

/// "a, b and c", with `last` in place of "and". Beyond `most` items, the rest are counted.
[[nodiscard]] std::string listed(const std::vector<std::string>& items,
                                 std::string_view last = "and", size_t most = 99);

/// "did you mean 'x'?" where one of `known` is close to `given`, or else "expected a, b or c".
[[nodiscard]] std::string suggestion(std::string_view given, const std::vector<std::string>& known);

/// "1 hole", "2,048 rays".
[[nodiscard]] std::string counted(uint64_t count, std::string_view noun);

/// A length to read at a glance: "0.26 m", or "1.5 mm" below two centimetres.
[[nodiscard]] std::string length_text(double metres);

/// The code points of UTF-8 text, each as text. What is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::vector<std::string> characters_of(std::string_view text);

/// Users' text with control characters, and those that XML cannot hold, shown as escapes, so that
/// it stays text.
[[nodiscard]] std::string printable(std::string_view text);

/// In quotes, for snag.toml.
[[nodiscard]] std::string toml_string(std::string_view text);

/// One word for a POSIX shell.
[[nodiscard]] std::string shell_word(const std::string& text);

/// The same on every machine and in every release.
[[nodiscard]] uint64_t stable_hash(std::string_view bytes);

}  // namespace snag
