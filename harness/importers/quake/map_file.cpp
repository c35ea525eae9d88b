#include "harness/importers/quake/map_file.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

#include "harness/core/text.hpp"

namespace snag::quake {
namespace {

constexpr size_t most_brushes = 200'000;
constexpr size_t most_sides = 1024;
constexpr int widest_patch = 127;
constexpr std::string_view blanks = " \t\r\n\f\v";

/// What a token is depends on where it stands: a texture's name may begin with a brace.
class Scanner {
 public:
  Scanner(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  /// Of the next token.
  int line() {
    skip_blanks();
    return line_;
  }
  bool at_end() {
    skip_blanks();
    return rest_.empty();
  }
  bool sees(char mark) { return !at_end() && rest_[0] == mark; }
  bool takes(char mark) {
    if (!sees(mark)) return false;
    advance(1);
    return true;
  }
  bool takes_word(std::string_view word) {
    if (at_end() || !rest_.starts_with(word) ||
        rest_.substr(0, rest_.find_first_of(" \t\r\n{")) != word)
      return false;
    advance(word.size());
    return true;
  }
  void expect(char mark) {
    if (!takes(mark)) expected(fmt::format("'{}'", mark));
  }

  /// A backslash escapes a quote, unless that ends the line, as after a Windows folder.
  std::string quoted() {
    if (!sees('"')) expected("text in quotes");
    for (size_t end = 1; (end = rest_.find('"', end)) != std::string_view::npos; ++end) {
      const size_t next = rest_.find_first_not_of(" \t", end + 1);
      if (rest_[end - 1] != '\\' || next == std::string_view::npos || rest_[next] == '\r' ||
          rest_[next] == '\n')
        return std::string(advance(end + 1).substr(1, end - 1));
    }
    fail("the file ends inside this text; expected a closing quote");
  }
  std::string name() {
    if (at_end()) expected("a texture's name");
    return sees('"') ? quoted() : std::string(advance(rest_.find_first_of(blanks)));
  }
  double number() {
    takes('+');
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) expected("a number");
    advance(end - rest_.data());
    return value;
  }
  Vec3 point() {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = number();
      if (!(std::abs(point[axis]) <= widest_map))
        fail(fmt::format("expected a coordinate within {} of the origin, not {}",
                         counted(widest_map, "unit"), point[axis]));
    }
    return point;
  }
  void skip_numbers(int count) {
    for (int i = 0; i < count; ++i) number();
  }
  void skip_group(char open, int count, char close) {
    expect(open);
    skip_numbers(count);
    expect(close);
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError({file_, line_}, cause);
  }
  [[noreturn]] void expected(const std::string& what) {
    if (at_end()) fail("the file ends early; expected " + what);
    fail(
        fmt::format("expected {}, not '{}'", what,
                    printable(rest_.substr(0, std::min<size_t>(30, rest_.find_first_of(blanks))))));
  }

 private:
  std::string_view advance(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void skip_blanks() {
    for (;;) {
      advance(rest_.find_first_not_of(blanks));
      if (rest_.starts_with("//") || rest_.starts_with(';')) {
        advance(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        advance(rest_.find("*/", 2));
        advance(2);
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
  const std::string& file_;
  int line_ = 1;
};

class Parser {
 public:
  Parser(std::string_view text, const std::string& file) : in_(text, file) {}

  MapFile read() {
    if (in_.takes_word("Version"))
      in_.fail("it is a Doom 3 or Quake 4 map; expected one for Quake, Quake 2 or Quake 3");
    if (!in_.sees('{')) in_.expected("the '{' that begins a Quake map");
    while (!in_.at_end()) map_.entities.push_back(entity());
    return std::move(map_);
  }

 private:
  Entity entity() {
    Entity entity{.line = in_.line()};
    in_.expect('{');
    while (!in_.takes('}')) {
      if (in_.sees('{')) {
        add_shape(entity);
      } else if (in_.sees('"')) {
        const std::string key = in_.quoted();
        entity.keys[key] = in_.quoted();
      } else {
        in_.expected("a key in quotes, a brush or '}'");
      }
    }
    return entity;
  }

  void add_shape(Entity& entity) {
    if (++shapes_ > most_brushes) in_.fail("it has over 200,000 brushes and patches");
    const int line = in_.line();
    const size_t number = entity.brushes.size() + entity.patches.size();
    in_.expect('{');
    const bool is_patch = in_.takes_word("patchDef2");
    const bool is_nested = is_patch || in_.takes_word("brushDef");
    if (is_nested) {
      note(Dialect::quake3);
      in_.expect('{');
    }
    if (is_patch) {
      std::string texture = in_.name();
      entity.patches.push_back({line, number, std::move(texture), patch_rows()});
    } else {
      entity.brushes.push_back({line, number, sides(is_nested)});
    }
    in_.expect('}');
    if (is_nested) in_.expect('}');
  }

  /// How textures are laid is read past, as their sizes are not known.
  std::vector<Side> sides(bool with_matrices) {
    std::vector<Side> sides;
    while (!in_.sees('}')) {
      if (!in_.sees('(')) in_.expected("a brush's face or '}'");
      if (sides.size() == most_sides) in_.fail("a brush has over " + counted(most_sides, "face"));
      Side& side = sides.emplace_back();
      for (Vec3& point : side.points) {
        in_.expect('(');
        point = in_.point();
        in_.expect(')');
      }
      if (with_matrices) {
        in_.expect('(');
        for (int row = 0; row < 2; ++row) in_.skip_group('(', 3, ')');
        in_.expect(')');
      }
      side.texture = in_.name();
      if (!with_matrices) {
        const bool is_valve = in_.sees('[');
        for (int axis = 0; axis < 2 && is_valve; ++axis) in_.skip_group('[', 4, ']');
        in_.skip_numbers(is_valve ? 3 : 5);
      }
      read_flags(side);
    }
    return sides;
  }

  /// Hexen 2 adds one number, which means nothing.
  void read_flags(Side& side) {
    std::vector<double> numbers;
    while (!in_.sees('(') && !in_.sees('}')) numbers.push_back(in_.number());
    if (numbers.size() < 3) return;
    note(side.texture.starts_with("common/") ? Dialect::quake3 : Dialect::quake2);
    const auto bits = [](double value) {
      return std::abs(value) < 0x1p32 ? static_cast<uint32_t>(static_cast<int64_t>(value)) : 0;
    };
    side.contents = bits(numbers[0]);
    side.flags = bits(numbers[1]);
  }

  std::vector<std::vector<Vec3>> patch_rows() {
    const auto size = [&] {
      const double count = in_.number();
      if (!(count >= 3 && count <= widest_patch && std::fmod(count, 2) == 1))
        in_.fail(fmt::format("expected a patch's size to be odd, from 3 to {}, not {}",
                             widest_patch, count));
      return static_cast<size_t>(count);
    };
    in_.expect('(');
    const size_t count = size();
    std::vector rows(count, std::vector<Vec3>(size()));
    in_.skip_numbers(3);
    in_.expect(')');
    in_.expect('(');
    for (auto& row : rows) {
      in_.expect('(');
      for (Vec3& point : row) {
        in_.expect('(');
        point = in_.point();
        in_.skip_numbers(2);
        in_.expect(')');
      }
      in_.expect(')');
    }
    in_.expect(')');
    return rows;
  }

  void note(Dialect dialect) { map_.dialect = std::max(map_.dialect, dialect); }

  Scanner in_;
  MapFile map_;
  size_t shapes_ = 0;
};

}  // namespace

std::string Entity::text(const std::string& key) const {
  const auto found = keys.find(key);
  return found == keys.end() ? "" : found->second;
}

Vec3 Entity::vector(const std::string& key) const {
  Vec3 value{0};
  std::istringstream(text(key)) >> value.x >> value.y >> value.z;
  return glm::clamp(value, -0x1p30, 0x1p30);
}

MapFile parse_map(std::string_view text, const std::string& file) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  MapFile map = Parser(text, file).read();
  constexpr std::string_view heading = "// Game: ";
  if (text.starts_with(heading))
    map.game = text.substr(heading.size(), text.find_first_of("\r\n") - heading.size());
  if (matches("quake 3*", map.game)) map.dialect = Dialect::quake3;
  if (matches("quake 2*", map.game)) map.dialect = Dialect::quake2;
  return map;
}

}  // namespace snag::quake
