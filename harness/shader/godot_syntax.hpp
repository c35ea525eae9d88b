#pragma once

// As much of Godot's grammar as it takes to find a shader's declarations.

#include "harness/level/material.hpp"

namespace snag::godot {

/// A word, a string, or one mark of punctuation.
struct Token {
  std::string text;
  size_t file = 1;  ///< As `#line` numbers it.
  int line = 1;
  bool follows_space = true;
};

/// A function, or whatever else ends in a semicolon outside all braces.
struct Declaration {
  std::vector<Token> tokens;
  std::string function;  ///< Its name, if it is one.

  [[nodiscard]] bool mentions(std::string_view word) const {
    return std::ranges::find(tokens, word, &Token::text) != tokens.end();
  }
};

/// `code` has been preprocessed.
[[nodiscard]] std::vector<Declaration> declarations_of(const std::string& code);

/// As text, with `#line` directives that keep each token on its own line of its own file.
[[nodiscard]] std::string text_of(const std::vector<Declaration>& declarations);

/// All but the functions that none of `entries` leads to.
[[nodiscard]] std::vector<Declaration> used_by(std::vector<Declaration> declarations,
                                               const std::vector<std::string>& entries);

}  // namespace snag::godot
