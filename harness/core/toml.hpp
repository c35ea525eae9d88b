#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/core/error.hpp"
#include "harness/core/math.hpp"

namespace snag {

struct Range {
  double min = -1e9;
  double max = 1e9;
};

/// A value in a TOML file. Every accessor throws InputError, with the line and column, where the
/// value is not what was asked for.
class Toml {
 public:
  /// With a `variant`, the table `[variant.<name>]` is laid over the root, key by key.
  [[nodiscard]] static Toml parse(const std::string& text, const std::string& file,
                                  const std::string& variant = "");

  [[nodiscard]] Source source() const;
  /// The line on which the value ends.
  [[nodiscard]] int last_line() const;
  [[noreturn]] void fail(const std::string& cause) const;

  [[nodiscard]] double number(Range range = {}) const;
  [[nodiscard]] int whole(Range range = {}) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// As YYYY-MM-DD.
  [[nodiscard]] std::string date() const;
  /// The index of this string among `choices`.
  [[nodiscard]] size_t choice(const std::vector<std::string>& choices) const;
  [[nodiscard]] Vec3 vec3(Range range = {}) const;
  /// A list of strings, or one string alone.
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] std::vector<Toml> items(std::optional<size_t> count = {}) const;

  // Tables.
  /// Rejects any key but these, with a suggestion.
  void allow(const std::vector<std::string>& keys) const;
  /// Rejects a file whose `format` is newer than `newest`. A file without one is of format 1.
  void allow_format(int newest) const;
  [[nodiscard]] std::optional<Toml> find(const std::string& key) const;
  [[nodiscard]] Toml require(const std::string& key) const;
  /// The entries of the table under `key`; none where it is absent.
  [[nodiscard]] std::vector<std::pair<std::string, Toml>> entries(const std::string& key) const;
  /// The items of the list under `key`; none where it is absent.
  [[nodiscard]] std::vector<Toml> list(const std::string& key) const;
  /// The string under `key`, or `absent`.
  [[nodiscard]] std::string text_or(const std::string& key, const std::string& absent = "") const;
  /// Overwrites `value` where the key is there.
  void read(const std::string& key, double& value, Range range) const;
  void read(const std::string& key, bool& value) const;

 private:
  struct Node;
  explicit Toml(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
  [[noreturn]] void expected(const std::string& what) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace snag
