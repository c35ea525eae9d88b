#include "harness/core/text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <utf8.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace snag {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

std::u32string code_points(std::string_view text) {
  return utf8::utf8to32(utf8::replace_invalid(text));
}

bool is_unprintable(char32_t point) {
  return point < 0x20 || (point >= 0x7F && point < 0xA0) || point == 0xFFFE || point == 0xFFFF;
}

}  // namespace

bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, text); });
}

std::string lower_case(std::string text) {
  for (char& c : text) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    if (is_upper(c) || is_lower(c)) {
      if (!is_upper(previous) && !(is_lower(previous) && is_lower(c))) words.emplace_back();
      words.back() += lower_case({c});
    }
    previous = c;
  }
  return words;
}

std::string listed(const std::vector<std::string>& items, std::string_view last, size_t most) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  const bool cut = items.size() > most;
  const auto shown = static_cast<std::ptrdiff_t>(cut ? most : items.size() - 1);
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.begin() + shown, ", "), last,
                     cut ? fmt::format("{} more", items.size() - most) : items.back());
}

std::string suggestion(std::string_view given, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& word) { return edit_distance(given, word); };
  const auto best = std::ranges::min_element(known, {}, distance);
  if (best == known.end()) return "expected nothing here";
  if (distance(*best) <= std::min<size_t>(2, given.size() / 2))
    return fmt::format("did you mean '{}'?", *best);
  return "expected " + listed(known, "or", 24);
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string length_text(double metres) {
  return std::abs(metres) < 0.0195 ? fmt::format("{:.2g} mm", metres * 1000)
                                   : fmt::format("{:.2f} m", metres);
}

std::vector<std::string> characters_of(std::string_view text) {
  std::vector<std::string> characters;
  for (const char32_t point : code_points(text)) utf8::append(point, characters.emplace_back());
  return characters;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char32_t point : code_points(text)) {
    if (!is_unprintable(point))
      utf8::append(point, result);
    else
      result += point < 0x100 ? fmt::format("\\x{:02x}", uint32_t{point})
                              : fmt::format("\\u{:04x}", uint32_t{point});
  }
  return result;
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char32_t point : code_points(text)) {
    if (point == '"' || point == '\\') quoted += '\\';
    if (is_unprintable(point))
      quoted += fmt::format("\\u{:04x}", uint32_t{point});
    else
      utf8::append(point, quoted);
  }
  return quoted + "\"";
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-./,=@+:").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

uint64_t stable_hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace snag
