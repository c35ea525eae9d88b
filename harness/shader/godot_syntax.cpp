#include "harness/shader/godot_syntax.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>
#include <utility>

namespace snag::godot {
namespace {

constexpr const char* word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

std::vector<Token> tokens_of(const std::string& code) {
  std::vector<Token> tokens;
  std::istringstream lines(code);
  size_t file = 1;
  int number = 1;
  for (std::string line; std::getline(lines, line);) {
    size_t at = line.find_first_not_of(' ');
    if (at != std::string::npos && line[at] == '#') {
      std::istringstream directive(line.substr(at));
      if (std::string word; directive >> word && word == "#line") {
        directive >> number >> file;
        continue;
      }
      at = std::string::npos;
    }
    while (at != std::string::npos) {
      const size_t end = line[at] == '"'
                             ? std::min(line.find('"', at + 1), line.size()) + 1
                             : std::max(line.find_first_not_of(word_characters, at), at + 1);
      tokens.push_back({line.substr(at, end - at), file, number, at == 0 || line[at - 1] == ' '});
      at = line.find_first_not_of(' ', end);
    }
    number += number < std::numeric_limits<int>::max() ? 1 : 0;
  }
  return tokens;
}

}  // namespace

std::vector<Declaration> declarations_of(const std::string& code) {
  std::vector<Declaration> declarations;
  Declaration open;
  int depth = 0;
  for (Token& token : tokens_of(code)) {
    const std::string& text = open.tokens.emplace_back(std::move(token)).text;
    if (text == "{" && depth++ == 0 && !open.mentions("=")) {
      const auto bracket = std::ranges::find(open.tokens, "(", &Token::text);
      if (bracket != open.tokens.end() && bracket != open.tokens.begin())
        open.function = std::prev(bracket)->text;
    }
    if (text == "}") --depth;
    if (depth == 0 && (text == ";" || (text == "}" && !open.function.empty())))
      declarations.push_back(std::exchange(open, {}));
  }
  if (!open.tokens.empty()) declarations.push_back(std::move(open));  // For the compiler to refuse.
  return declarations;
}

std::string text_of(const std::vector<Declaration>& declarations) {
  std::string text = "#line 1 1\n";
  std::pair<size_t, int> place{1, 1};
  for (const Declaration& declaration : declarations) {
    for (const Token& token : declaration.tokens) {
      const std::pair own(token.file, token.line);
      if (std::exchange(place, own) != own)
        text += fmt::format("\n#line {} {}\n", token.line, token.file);
      text += (token.follows_space ? " " : "") + token.text;
    }
    text += ' ';
  }
  return text + "\n#line 1 0\n";
}

std::vector<Declaration> used_by(std::vector<Declaration> declarations,
                                 const std::vector<std::string>& entries) {
  // A function is declared before it is called, so one pass backward finds them all.
  std::set<std::string> named(entries.begin(), entries.end());
  for (size_t d = declarations.size(); d-- > 0;) {
    Declaration& one = declarations[d];
    if (!one.function.empty() && !named.contains(one.function)) one.tokens.clear();
    for (size_t i = 1; i < one.tokens.size(); ++i) {
      if (one.tokens[i].text == "(") named.insert(one.tokens[i - 1].text);
    }
  }
  std::erase_if(declarations, [](const Declaration& one) { return one.tokens.empty(); });
  return declarations;
}

}  // namespace snag::godot
