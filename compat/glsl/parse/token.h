#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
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
  /// The offset into all pieces, joined by one character each. A token from a macro points into the macro's
  /// definition or argument, and one that the preprocessor generated has kNoOffset.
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

}  // namespace mainimage::glsl
