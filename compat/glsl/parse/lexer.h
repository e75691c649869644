#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compat/base/code_lexer.h"

namespace mainimage::glsl {

/// A line in one of the pieces of text that were lexed.
struct SourceLine {
  int piece = 0;
  int line = 0;  // Counts from 1, and is 0 if there is no such line.

  bool operator==(const SourceLine&) const = default;
};

using mainimage::TokenKind;

constexpr int kNoOffset = -1;

struct Token {
  std::string text;
  SourceLine place;  // A token that comes from a macro has the line where the macro was used.
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  bool followsSpace = false;
  bool staysUnexpanded = false;  // It names a macro inside that macro's own expansion.
  /// The offset into all pieces concatenated, with one separator character between them. A token from a macro
  /// points into the macro's definition or argument, and one that the preprocessor generated has kNoOffset.
  int offset = kNoOffset;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
};

using Tokens = std::vector<Token>;

/// An error in the GLSL code. The caller, which knows the pieces, turns it into a Diagnostic.
class CodeError : public std::runtime_error {
 public:
  CodeError(std::string errorId, const std::string& message, SourceLine errorPlace)
      : std::runtime_error(message), id(std::move(errorId)), place(errorPlace) {}

  std::string id;
  SourceLine place;
};

/// Counts one level of recursion while it lives, and refuses input that would overflow the stack.
class NestingGuard {
 public:
  NestingGuard(int& depth, SourceLine place);
  ~NestingGuard() { --depth_; }
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;

 private:
  int& depth_;
};

/// Throws CodeError if `depth` exceeds limits::kMaxNesting.
void checkNesting(int depth, SourceLine place);

[[noreturn]] void failLimit(std::size_t limit, const char* what, SourceLine place);

/// Throws a "too-large" CodeError if `count` exceeds `limit`. `what` is the plural of the thing counted.
template <typename Count>
void checkLimit(Count count, std::size_t limit, const char* what, SourceLine place = {}) {
  if (count > static_cast<Count>(limit)) failLimit(limit, what, place);
}

/// Turns the lexemes of GLSL text into tokens, dropping spaces and comments. An Invalid token is not an error
/// yet, since it is harmless under #if 0. The text must outlive the lexer.
class Lexer {
 public:
  /// Tokens get offsets only if `offset`, that of the text's first character, is given.
  Lexer(std::string_view text, int piece, int offset = kNoOffset)
      : text_(text), lexer_(text, Language::Glsl), place_{piece, 1}, offset_(offset) {}

  /// Keeps returning End once the text is used up. Throws CodeError for a comment that never ends.
  Token next();

  /// The offset just past the last token.
  [[nodiscard]] std::size_t position() const { return lexer_.position(); }

 private:
  SourceLine lineAt(std::size_t offset);

  std::string_view text_;
  CodeLexer lexer_;
  std::size_t counted_ = 0;  // `place_` is the line at this offset.
  SourceLine place_;
  int offset_;
};

/// Returns all tokens of `text`, without the End token.
[[nodiscard]] Tokens lex(std::string_view text);

}  // namespace mainimage::glsl
