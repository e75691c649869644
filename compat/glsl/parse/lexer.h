#pragma once

#include <string_view>

#include "compat/glsl/parse/token.h"

namespace mainimage::glsl {

[[nodiscard]] bool isNameCharacter(char c);

/// Cuts text into tokens, dropping comments and joining continued lines. A character that GLSL lacks
/// becomes a Stray token, since it is harmless under #if 0. The text must outlive the lexer.
class Lexer {
 public:
  /// `offset` is that of the text's first character, if the tokens are to have theirs.
  Lexer(std::string_view text, int piece, int offset = kNoOffset)
      : text_(text), place_{piece, 1}, offset_(offset) {}

  /// End tokens follow the last one for ever. Throws CodeError for a comment that never ends.
  Token next();
  /// How much of the text has been read: up to the end of the last token.
  [[nodiscard]] std::size_t position() const { return at_; }

 private:
  [[nodiscard]] std::size_t newlineLength(std::size_t at) const;
  [[nodiscard]] std::size_t pastContinuations(std::size_t at) const;
  [[nodiscard]] char peek(int ahead = 0) const;
  [[nodiscard]] bool atEnd() const { return pastContinuations(at_) >= text_.size(); }
  void skipContinuations();
  char take();
  void skipSpace(Token& token);
  void skipBlockComment();
  void readNumber(Token& token);
  void readSymbol(Token& token);

  std::string_view text_;
  std::size_t at_ = 0;
  SourceLine place_;
  int offset_;
};

/// All tokens of `text`, without an End.
[[nodiscard]] Tokens lex(std::string_view text, int piece = 0);

}  // namespace mainimage::glsl
