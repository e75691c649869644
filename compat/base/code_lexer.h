// The one lexer for C-like text. It accepts any bytes and drops none, so it serves the compiler, the
// repair of damaged code and syntax highlighting alike.
#pragma once

#include <cstdint>
#include <string_view>

namespace mainimage {

enum class Language : std::uint8_t {
  Glsl,        // HLSL too. A backslash at the end of a line continues it, even inside a token.
  JavaScript,  // Only this language has string literals.
  Unknown,     // The text may be prose, so an unclosed "/*" does not start a comment.
};

enum class TokenKind : std::uint8_t {
  Name,
  Number,  // With all the letters and dots that follow, whether or not they make a valid number.
  Symbol,
  String,
  Invalid,  // One character that the language does not have.
  End,
  Space,
  Newline,
  Comment,
  UnclosedComment
};

struct Lexeme {
  TokenKind kind = TokenKind::End;
  std::string_view text;  // A view into the lexed text, including any line continuations inside the token.
  std::size_t offset = 0;

  [[nodiscard]] bool isSpaceOrComment() const { return kind > TokenKind::End; }
};

[[nodiscard]] constexpr bool isWordCharacter(char c) {
  return (c >= '0' && c <= '9') || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Takes linear time. The text must outlive the lexer.
class CodeLexer {
 public:
  CodeLexer(std::string_view text, Language language) : text_(text), language_(language) {}

  /// Keeps returning End once the text is used up.
  Lexeme next();

  /// The offset just past the last lexeme.
  [[nodiscard]] std::size_t position() const { return at_; }
  void seek(std::size_t offset) { at_ = offset; }

 private:
  [[nodiscard]] std::size_t pastContinuations(std::size_t at) const;
  [[nodiscard]] bool atEnd() const { return pastContinuations(at_) >= text_.size(); }
  [[nodiscard]] char peek() const;
  char take();
  bool accept(std::string_view characters);
  TokenKind read();
  TokenKind readBlockComment();
  TokenKind readNumber(char first);
  TokenKind readString(char quote);
  TokenKind readSymbol(char first);

  std::string_view text_;
  Language language_;
  std::size_t at_ = 0;
  bool lacksCommentEnd_ = false;  // No "*/" is left, so a later "/*" need not search for one.
};

}  // namespace mainimage
