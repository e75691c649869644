#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "compat/base/code_lexer.h"

namespace mainimage::glsl {

/// A line of one of the pieces that were lexed.
struct SourceLine {
  int piece = 0;
  int line = 0;  // From 1; 0 for nowhere.

  bool operator==(const SourceLine&) const = default;
};

using mainimage::TokenKind;

constexpr int kNoOffset = -1;

struct Token {
  std::string text;
  SourceLine place;  // For a token out of a macro, where the macro was used.
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  bool followsSpace = false;
  bool staysUnexpanded = false;  // It named a macro inside that macro's own expansion.
  /// Where it is spelled, counting through all pieces with one character between them. For a token out of a
  /// macro, that is in the definition or in an argument. Nowhere, for one that the preprocessor made up.
  int offset = kNoOffset;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
};

using Tokens = std::vector<Token>;

/// A fault in the code. Whoever knows the pieces turns it into a Diagnostic.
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

/// Throws past limits::kMaxNesting.
void checkNesting(int depth, SourceLine place);

/// Throws past limits::kMaxListLength. `what` names the list's items.
void checkListLength(std::size_t length, const char* what, SourceLine place);

}  // namespace mainimage::glsl
