#include "compat/glsl/parse/lexer.h"

#include <fmt/format.h>

#include <utility>

#include "compat/base/limits.h"

namespace mainimage::glsl {

NestingGuard::NestingGuard(int& depth, SourceLine place) : depth_(depth) {
  checkNesting(depth + 1, place);
  ++depth_;
}

void checkNesting(int depth, SourceLine place) {
  if (depth <= limits::kMaxNesting) return;
  throw CodeError("too-deep", fmt::format("The code is nested deeper than {} levels.", limits::kMaxNesting),
                  place);
}

void failLimit(std::size_t limit, const char* what, SourceLine place) {
  throw CodeError("too-large", fmt::format("The code exceeds the limit of {} {}.", limit, what), place);
}

Token Lexer::next() {
  Token token{.startsLine = lexer_.position() == 0};
  Lexeme lexeme = lexer_.next();
  for (; lexeme.isSpaceOrComment(); lexeme = lexer_.next()) {
    if (lexeme.kind == TokenKind::UnclosedComment)
      throw CodeError("syntax", "This comment never ends: '*/' is missing.", lineAt(lexeme.offset));
    token.followsSpace = true;
    token.startsLine |= lexeme.kind == TokenKind::Newline;
  }
  token.kind = lexeme.kind;
  token.startsLine |= token.kind == TokenKind::End;
  token.place = lineAt(lexeme.offset);
  if (offset_ != kNoOffset) token.offset = offset_ + static_cast<int>(lexeme.offset);
  token.text = lexeme.text;
  if (token.kind != TokenKind::Invalid)  // Line continuations are removed from the token's text.
    std::erase_if(token.text, [](char c) { return c == '\\' || c == '\r' || c == '\n'; });
  return token;
}

SourceLine Lexer::lineAt(std::size_t offset) {
  for (; counted_ < offset; ++counted_) {
    const char c = text_[counted_];
    if (c == '\n' || (c == '\r' && text_.substr(counted_ + 1, 1) != "\n")) ++place_.line;
  }
  return place_;
}

Tokens lex(std::string_view text) {
  Tokens tokens;
  Lexer lexer(text, 0);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next())
    tokens.push_back(std::move(token));
  return tokens;
}

}  // namespace mainimage::glsl
